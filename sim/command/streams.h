/* What the handlers of the stream commands share. As in command/call.h, false means that the error
 * has been sent. */
#pragma once

#include "command/call.h"
#include "model/delivery.h"
#include "model/removal.h"

#define ERROR_BAD_ID "ERR Invalid stream ID specified as stream command argument"

/* Word `index` as "ms-seq" or "ms". */
bool call_id(Call *call, size_t index, StreamId *id);
/* The same, or `-` or `+`. */
bool call_id_or_end(Call *call, size_t index, uint64_t missing_seq, StreamId *id);
/* An end of a range: the same, or "(ID" to leave that ID out. */
bool call_range_start(Call *call, size_t index, StreamId *id);
bool call_range_end(Call *call, size_t index, StreamId *id);

/* Some words that are all IDs. They are read before anything is changed. */
typedef struct {
    size_t first, count; /* which words */
    StreamId *ids;
    StreamId few[4];
} IdList;

bool call_ids(Call *call, IdList *list);
void id_list_clear(IdList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IdList, id_list_clear)

/* KEEPREF, DELREF or ACKED. */
bool policy_parse(Str word, ReferencePolicy *policy);

/* The stream that word `index` names; for a missing key, call_stream gives NULL and
 * call_existing_stream fails. */
bool call_stream(Call *call, size_t index, Stream **stream);
bool call_existing_stream(Call *call, size_t index, Stream **stream);
Stream *call_create_stream(Call *call, Str key);
/* The group that words 1 and 2 name, with the error that the pending-list commands give. */
bool call_group(Call *call, Group **group);
/* The group that word 3 names, with the error that XGROUP and XINFO give. */
bool call_group_of(Call *call, const Stream *stream, Group **group);

/* A Reader whose entries go into a call's reply. */
typedef struct {
    Reader reader;
    Call *call;
} Replier;

/* An ID and its fields. The result is for reply_recount. */
size_t reply_entry(GString *out, Entry entry);
/* An array of at most `most` entries, from this one as far as the ID `end`. Says how many. */
size_t reply_entries(GString *out, Entry from, StreamId end, size_t most, bool backwards);

/* Deliveries depend on the time, so the append-only file gets their results, as in Redis. */
void log_pending(Call *call, const Group *group, const Delivery *delivery);
void log_position(Call *call, const Group *group);
void log_consumer(Call *call, const Group *group, const Consumer *consumer);
