/* A lab: its folder, and what its lab.lua declares. docs/writing-a-lab.md describes both. */
#pragma once

#include <jansson.h>

#include "base/source.h"
#include "lab/kind.h"
#include "world/fault.h"

typedef struct {
    char *name;  /* short and stable: what JSON and a mistake's first line call it */
    char *title; /* what holds when it passes: "a live worker keeps its job" */
    char *hint;  /* or NULL */
    int points;
    bool progress; /* unless these pass, no check earns points */
} Check;

typedef struct LabCode LabCode;

struct Lab {
    char *folder;
    char *name; /* the folder's: "13-xclaim" */
    char *title;
    const LabKind *kind;
    uint32_t version;
    char **hints;      /* ends in NULL */
    GPtrArray *checks; /* of Check */
    Source *expected;  /* expected.txt, or NULL */
    bool is_packed;    /* it is the students' edition: see edition.h */
    json_t *brought;   /* the worker that it was made for (brought.h), or NULL */
    LabCode *code;
};

/* A lab of which nothing has been read yet. load.h fills it in. */
Lab *lab_new(const char *folder);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* The index of the check of that name that lab.lua declares, or 0. */
size_t lab_own_check(const Lab *lab, const char *name);

/* What an answer's file name usually ends in: ".lua", ".redis" or ".faults". */
const char *lab_suffix(const Lab *lab);
/* The path of "starter.lua", or of the starter with another suffix. The caller frees them. */
char *lab_starter_path(const Lab *lab);
char *lab_starter_path_in(const Lab *lab, const char *suffix);
/* A file in its folder. An error is STATUS_BROKEN. */
Source *lab_read(const Lab *lab, const char *file, GError **error);
/* What a student starts from. Only a predict lab's varies with the seed. */
Source *lab_starter(Lab *lab, uint64_t seed, GError **error);
/* The paths in its "solutions" or "mistakes": by language, and then by name. */
char **lab_files(const Lab *lab, const char *subfolder);
