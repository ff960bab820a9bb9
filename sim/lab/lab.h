/* A lab: its folder, and what its lab.lua declares. docs/writing-a-lab.md describes both. */
#pragma once

#include "base/source.h"
#include "world/fault.h"

typedef enum { LAB_CODE, LAB_TYPE, LAB_PREDICT, LAB_BREAK } LabKind;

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

/* The folders of the labs inside `course`, in order; NULL is the built-in course. */
char **lab_list(const char *course);

/* The folder that a number, a name or a path stands for. A miss suggests the nearest name. */
char *lab_find(const char *name, GError **error);

/* An error in the lab is STATUS_BROKEN. */
Lab *lab_load(const char *folder, GError **error);
/* lab_find, then lab_load. */
Lab *lab_open(const char *name, GError **error);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* What an answer's file name ends in: ".lua", ".redis" or ".faults". */
const char *lab_suffix(const Lab *lab);
/* The paths in its "solutions" or "mistakes", in order. */
char **lab_files(const Lab *lab, const char *subfolder);
