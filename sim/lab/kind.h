/* What sets one kind of lab apart from the others. kinds.c has the table. Other code asks a lab's
 * kind for one of these facts, and never which kind it is. */
#pragma once

#include "base/source.h"

typedef struct Lab Lab;
typedef struct Playing Playing; /* a run in progress: see run.h */

typedef struct {
    const char *name;             /* as `kind` in lab.lua has it */
    const char *const *suffixes;  /* of an answer's file, the usual one first; ends in NULL */
    const char *const *functions; /* those that lab.lua must have; ends in NULL */

    bool is_program;   /* the answer is a program, which the lab starts as `sim.student` */
    bool has_story;    /* the outcome of one schedule is compared with expected.txt */
    bool is_explored;  /* `check` searches its schedules, and shrinks one that fails */
    bool has_sections; /* each check is a run of its own, with one section of the answer */

    /* Each function may be NULL. One that returns false has set the run's error. */

    /* For a lab that asks questions: the file to fill in, and the marking of it. The marking is the
     * whole run, so such a lab has no `play` and no judges. */
    char *(*write_worksheet)(Lab *lab, uint64_t seed, GError **error);
    void (*mark_worksheet)(const Playing *playing);

    bool (*before_play)(const Playing *playing);
    bool (*after_play)(const Playing *playing); /* if `play` came to its end */
    void (*after_judges)(const Playing *playing);
} LabKind;
