/* What a story is about: a job, the entries that carry it, or both. Shown a run's steps in order,
 * it tells how each one bears on it. */
#pragma once

#include "lab/entry_name.h"

/* A producer's retry or a dead letter puts one job into a second entry. */
enum { SUBJECT_MOST_ENTRIES = 4 };

typedef struct {
    Str job; /* its business key, or empty */
    EntryName entries[SUBJECT_MOST_ENTRIES];
    size_t entry_count;
    const Step *added; /* the first entry's XADD, once it has been seen */
} Subject;

typedef enum {
    BEARS_NOT,
    BEARS_ON_STREAM, /* it moved a group, or removed the whole key, and so touched no one entry */
    BEARS_BY_NAME,   /* a command that names or returns it, or work on the job */
    BEARS_BY_CHANGE, /* it was added, handed out, acknowledged and so on */
} Bearing;

/* The entry has no key, and the job is NULL, if it is unknown. */
Subject subject_of(EntryName entry, const char *job);
static inline bool subject_is_known(const Subject *subject) {
    return subject->job.length || subject->entry_count;
}

Bearing subject_see(Subject *subject, const Step *step);
