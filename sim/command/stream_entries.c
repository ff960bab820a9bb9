/* Counting, listing and deleting a stream's entries. */
#include "command/streams.h"

static void xlen(Call *call) {
    Stream *stream;
    if (call_stream(call, 1, &stream)) reply_int(call->out, stream ? (int64_t)stream->length : 0);
}

static void range(Call *call, bool backwards) {
    StreamId low, high;
    if (!call_range_start(call, backwards ? 3 : 2, &low) ||
        !call_range_end(call, backwards ? 2 : 3, &high))
        return;
    int64_t most = INT64_MAX;
    for (size_t i = 4; i < call->count; i += 2) {
        if (i + 1 == call->count || !str_is(call->words[i], "COUNT")) {
            call_fail(call, ERROR_SYNTAX);
            return;
        }
        if (!call_int(call, i + 1, &most)) return;
    }
    Stream *stream;
    if (!call_stream(call, 1, &stream)) return;
    if (!stream)
        reply_array(call->out, 0);
    else if (most <= 0)
        reply_nil_array(call->out);
    else if (backwards)
        reply_entries(call->out, stream_seek_back(stream, high), low, (size_t)most, true);
    else
        reply_entries(call->out, stream_seek(stream, low), high, (size_t)most, false);
}

static void xrange(Call *call) {
    range(call, false);
}

static void xrevrange(Call *call) {
    range(call, true);
}

static DeleteResult delete_entry(Call *call, Stream *stream, StreamId id, ReferencePolicy policy) {
    DeleteResult result = stream_delete(stream, id, policy, call->now_ms);
    if (result == DELETE_DONE) call_changed(call, stream->key);
    call->wrote |= policy == REFERENCES_DELETE; /* it reaches pending lists even with no entry */
    return result;
}

static void xdel(Call *call) {
    Stream *stream;
    g_auto(IdList) list = {.first = 2, .count = call->count - 2};
    if (!call_stream(call, 1, &stream) || (stream && !call_ids(call, &list))) return;
    int64_t deleted = 0;
    for (size_t i = 0; stream && i < list.count; i++)
        deleted += delete_entry(call, stream, list.ids[i], REFERENCES_KEEP) == DELETE_DONE;
    call_count_changes(call, (uint64_t)deleted);
    reply_int(call->out, deleted);
}

/* The options of XDELEX and XACKDEL, from word `at` on. */
static bool parse_deletion(Call *call, size_t at, ReferencePolicy *policy, IdList *list) {
    for (bool has_policy = false; at < call->count;) {
        if (!has_policy && policy_parse(call->words[at], policy)) {
            has_policy = true;
            at++;
            continue;
        }
        if (at + 1 == call->count || !str_is(call->words[at], "IDS"))
            return call_fail(call, ERROR_SYNTAX);
        int64_t count;
        if (!str_to_int(call->words[at + 1], &count) || count < 1)
            return call_fail(call, "ERR Number of IDs must be a positive integer");
        *list = (IdList){.first = at + 2, .count = (size_t)count};
        if (list->count > call->count - list->first)
            return call_fail(call, "ERR The `numids` parameter must match the number of arguments");
        at = list->first + list->count;
    }
    return list->count || call_fail(call, "ERR IDS option is required");
}

static void xdelex(Call *call) {
    Stream *stream;
    ReferencePolicy policy = REFERENCES_KEEP;
    g_auto(IdList) list = {0};
    if (!call_stream(call, 1, &stream) || !parse_deletion(call, 2, &policy, &list)) return;
    if (stream && !call_ids(call, &list)) return;
    reply_array(call->out, list.count);
    /* Redis logs it only if it deletes an entry, whatever DELREF did to the pending lists. */
    call->logged = true;
    for (size_t i = 0; i < list.count; i++) {
        DeleteResult result =
            stream ? delete_entry(call, stream, list.ids[i], policy) : DELETE_ABSENT;
        if (result == DELETE_DONE) call->logged = false;
        call_count_changes(call, result == DELETE_DONE);
        reply_int(call->out, result);
    }
}

static void xackdel(Call *call) {
    Stream *stream;
    ReferencePolicy policy = REFERENCES_KEEP;
    g_auto(IdList) list = {0};
    if (!call_stream(call, 1, &stream) || !parse_deletion(call, 3, &policy, &list)) return;
    Group *group = stream ? group_find(stream, call->words[2]) : NULL;
    if (group && !call_ids(call, &list)) return;
    reply_array(call->out, list.count);
    for (size_t i = 0; i < list.count; i++) {
        DeleteResult result = DELETE_ABSENT;
        if (group && acknowledge_entry(group, list.ids[i], call->now_ms)) {
            call->wrote = true;
            call_count_changes(call, 1);
            result = delete_entry(call, stream, list.ids[i], policy);
            if (result == DELETE_ABSENT) result = DELETE_DONE;
        }
        reply_int(call->out, result);
    }
}

static bool parse_counters(Call *call, StreamId last_id, int64_t *added, StreamId *max_deleted_id) {
    for (size_t i = 3; i < call->count; i += 2) {
        bool more = i + 1 < call->count;
        if (more && str_is(call->words[i], "ENTRIESADDED")) {
            if (!call_int(call, i + 1, added)) return false;
            if (*added < 0) return call_fail(call, "ERR entries_added must be positive");
        } else if (more && str_is(call->words[i], "MAXDELETEDID")) {
            if (!call_id(call, i + 1, max_deleted_id)) return false;
            if (id_compare(last_id, *max_deleted_id) < 0)
                return call_fail(call, "ERR The ID specified in XSETID is smaller than the "
                                       "provided max_deleted_entry_id");
        } else {
            return call_fail(call, ERROR_SYNTAX);
        }
    }
    return true;
}

static void xsetid(Call *call) {
    static const char *const errors[] = {
        [SETID_BELOW_DELETED] =
            "ERR The ID specified in XSETID is smaller than current max_deleted_entry_id",
        [SETID_BELOW_LAST_ENTRY] =
            "ERR The ID specified in XSETID is smaller than the target stream top item",
        [SETID_FEWER_THAN_LENGTH] =
            "ERR The entries_added specified in XSETID is smaller than the target stream length",
    };
    StreamId last_id, max_deleted_id = ID_MIN;
    int64_t added = -1;
    Stream *stream;
    if (!call_id(call, 2, &last_id) || !parse_counters(call, last_id, &added, &max_deleted_id) ||
        !call_existing_stream(call, 1, &stream))
        return;
    SetIdResult result = stream_set_id(stream, last_id, added, max_deleted_id);
    call->wrote = result == SETID_DONE;
    if (call->wrote)
        reply_ok(call->out);
    else
        call_fail(call, errors[result]);
}

#define DELETION_SYNTAX "[KEEPREF|DELREF|ACKED] IDS count id [id ...]"

const Command stream_entry_commands[] = {
    {"XLEN", xlen, 2, 0, "key", "Count the entries, read or not.", NULL},
    {"XRANGE", xrange, -4, 0, "key start end [COUNT count]",
     "List the entries between two IDs; - and + are the ends, and ( leaves an ID out.", NULL},
    {"XREVRANGE", xrevrange, -4, 0, "key end start [COUNT count]",
     "List the entries between two IDs, newest first.", NULL},
    {"XDEL", xdel, -3, COMMAND_WRITE, "key id [id ...]",
     "Delete entries, even if a group has not finished with them.", NULL},
    {"XDELEX", xdelex, -5, COMMAND_WRITE, "key " DELETION_SYNTAX,
     "Delete entries, choosing what to do about groups that still need them.", NULL},
    {"XACKDEL", xackdel, -6, COMMAND_WRITE, "key group " DELETION_SYNTAX,
     "Acknowledge entries and delete them, in one step.", NULL},
    {"XSETID", xsetid, -3, COMMAND_WRITE | COMMAND_GROWS,
     "key last-id [ENTRIESADDED count] [MAXDELETEDID id]",
     "Overwrite a stream's last ID and its counters.", NULL},
    {0},
};
