/* An entry is a key and an ID: two streams may well each have an entry 1700000000000-0. */
#pragma once

#include "world/trace.h"

typedef struct {
    Str key; /* its data is NULL if only the ID was given */
    StreamId id;
} EntryName;

/* Reads "ID" or "KEY:ID". The key points into the text. */
bool entry_name_parse(Str text, EntryName *name);

static inline bool change_is_to(const Change *change, EntryName entry) {
    return id_equal(change->id, entry.id) && str_equal(change->key, entry.key);
}

/* The EntryNames of a run that fit the name, oldest first. Their keys point into the trace. */
GArray *entries_named(const Trace *trace, EntryName name);
/* Completes the name as the first of those. False, with no change, if there is none. */
bool entry_find(const Trace *trace, EntryName *name);
