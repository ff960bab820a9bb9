/* How far the student has got in the workspace that is the current folder. */
#pragma once

#include "explore/verdict.h"

typedef enum {
    MARK_MISSING,   /* there is no answer file */
    MARK_UNTOUCHED, /* it is still the starter, but for comments and spacing */
    MARK_FAILS,
    MARK_PASSES,
    MARK_UNREADABLE,
    MARK_BROKEN,     /* the lab is */
    MARK_NO_VERDICT, /* a Python answer could not be run, or is not repeatable */
} MarkKind;

/* Something kept the answer from being judged, and `check` will say what. */
static inline bool mark_is_trouble(MarkKind kind) {
    return kind == MARK_UNREADABLE || kind == MARK_BROKEN || kind == MARK_NO_VERDICT;
}

static inline bool mark_is_not_begun(MarkKind kind) {
    return kind == MARK_MISSING || kind == MARK_UNTOUCHED;
}

typedef struct {
    MarkKind kind;
    int score, max_score; /* for MARK_FAILS and MARK_PASSES; both 0 if it was not scored */
} Mark;

typedef struct {
    char *folder;
    const char *name;
    Lab *lab;     /* NULL if it does not load */
    char *answer; /* the file's name; NULL likewise */
    Mark mark;
} Standing;

/* A Standing for each lab of the course. Answers are checked on all cores, and only if they or
 * their labs have changed since the verdict was last remembered. */
GArray *progress_assess(uint64_t seed, size_t schedules, GError **error);

/* Whether the current folder has an answer to any of them. */
bool progress_is_in_workspace(const GArray *standings);

/* The first lab from `start` on, going round, that is not passed; NULL if all are. */
const Standing *progress_next(const GArray *standings, guint start);

/* Keeps the mark, if the verdict is on the workspace's answer. `schedules` is its budget. */
void progress_remember(const Verdict *verdict, size_t schedules);
