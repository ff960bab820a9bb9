/* A lab: its folder, and what its lab.lua declares. docs/writing-a-lab.md describes both. */
#pragma once

#include "base/source.h"
#include "world/fault.h"

typedef enum { LAB_CODE, LAB_TYPE, LAB_PREDICT, LAB_BREAK, LAB_KINDS } LabKind;
extern const char *const lab_kind_names[LAB_KINDS];

typedef struct {
    char *name;  /* short and stable: what JSON and a mistake's first line call it */
    char *title; /* what holds when it passes: "a live worker keeps its job" */
    char *hint;  /* or NULL */
    int points;
    bool progress; /* unless these pass, no check earns points */
} Check;

typedef struct LabCode LabCode;

typedef struct {
    char *folder;
    char *name; /* the folder's: "13-xclaim" */
    char *title;
    LabKind kind;
    uint32_t version;
    char **hints;      /* ends in NULL */
    GPtrArray *checks; /* of Check */
    Source *expected;  /* expected.txt, or NULL */
    LabCode *code;
} Lab;

bool lab_is_at(const char *folder);
/* The folders of the labs inside `course`, in order, or `course` alone if it is a lab. NULL is the
 * built-in course. */
char **lab_list(const char *course);

/* The folder that a number, a name or a path stands for: in the current workspace's course, else in
 * the built-in one. A miss suggests the nearest name. */
char *lab_find(const char *name, GError **error);
/* The path of the lecture demo, or of their folder, that a name stands for wherever streamlab is:
 * "xclaim", "xclaim.lua", "labs/demos/xclaim.lua", "labs/demos". NULL if there is none, or if the
 * working folder has a file of that name or an answer to the lab of that name. */
char *demo_find(const char *name);
/* What to type for it: its number if that finds it, else its name, else its folder. */
char *lab_argument(const Lab *lab);

/* An error in the lab is STATUS_BROKEN. */
Lab *lab_load(const char *folder, GError **error);
/* lab_find, then lab_load. */
Lab *lab_open(const char *name, GError **error);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* What an answer's file name ends in: ".lua", ".redis" or ".faults". */
const char *lab_suffix(const Lab *lab);
/* "13-xclaim.lua", and the path of "starter.lua". The caller frees them. */
char *lab_answer_name(const Lab *lab);
char *lab_starter_path(const Lab *lab);
/* A file in its folder. An error is STATUS_BROKEN. */
Source *lab_read(const Lab *lab, const char *file, GError **error);
/* What a student starts from. Only a predict lab's varies with the seed. */
Source *lab_starter(Lab *lab, uint64_t seed, GError **error);
/* The paths in its "solutions" or "mistakes", in order. */
char **lab_files(const Lab *lab, const char *subfolder);
