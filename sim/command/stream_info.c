/* XINFO: everything that a stream knows about itself. */
#include "command/streams.h"
#include "model/store/radix.h"

/* A map that counts its own fields. */
typedef struct {
    GString *out;
    size_t opened, fields;
} Map;

static Map map_open(GString *out) {
    return (Map){out, reply_open(out, REPLY_MAP, 0), 0};
}

/* Appends the name, and returns where its value goes. */
static GString *field(Map *map, const char *name) {
    reply_recount(map->out, map->opened, 2 * ++map->fields);
    reply_bulk(map->out, str_of(name));
    return map->out;
}

static void reply_count(GString *out, uint64_t count) {
    reply_int(out, (int64_t)count);
}

static void reply_if_known(GString *out, bool known, int64_t number) {
    if (known)
        reply_int(out, number);
    else
        reply_nil(out);
}

static void add_progress(Map *map, const Group *group) {
    int64_t lag = 0;
    bool lag_is_known = group_lag(group, &lag);
    reply_id(field(map, "last-delivered-id"), group->position);
    reply_if_known(field(map, "entries-read"), group->entries_read != UNKNOWN, group->entries_read);
    reply_if_known(field(map, "lag"), lag_is_known, lag);
}

static void reply_pending(Call *call, const PendingList *list, size_t most, bool with_owner) {
    GString *out = call->out;
    size_t count = MIN(list->length, most);
    reply_array(out, count);
    for (PendingCursor c = pending_first(list); count > 0; count--, pending_next(&c)) {
        if (client_reply_overflows(call->client)) return;
        reply_array(out, with_owner ? 4 : 3);
        reply_id(out, c.pending->id);
        if (with_owner) reply_bulk(out, c.pending->owner ? c.pending->owner->name : STR(""));
        reply_int(out, c.pending->delivered_ms);
        reply_int(out, c.pending->deliveries);
    }
}

static void reply_full_group(Call *call, const Group *group, size_t most) {
    GString *out = call->out;
    Map map = map_open(out);
    reply_bulk(field(&map, "name"), group->name);
    add_progress(&map, group);
    reply_count(field(&map, "pel-count"), group->pending.length);
    reply_count(field(&map, "nacked-count"), group->released);
    field(&map, "pending");
    reply_pending(call, &group->pending, most, true);
    reply_array(field(&map, "consumers"), (size_t)g_tree_nnodes(group->consumers));
    FOR_EACH (Consumer, consumer, group->consumers) {
        Map inner = map_open(out);
        reply_bulk(field(&inner, "name"), consumer->name);
        reply_int(field(&inner, "seen-time"), consumer->seen_ms);
        reply_int(field(&inner, "active-time"), consumer->active_ms);
        reply_count(field(&inner, "pel-count"), consumer->pending.length);
        field(&inner, "pending");
        reply_pending(call, &consumer->pending, most, false);
    }
}

static void add_counters(Map *map, Stream *stream, int64_t now_ms) {
    Idempotence *memory = &stream->idempotence;
    reply_count(field(map, "length"), stream->length);
    reply_count(field(map, "radix-tree-keys"), stream_node_count(stream));
    reply_count(field(map, "radix-tree-nodes"), stream_radix_nodes(stream));
    reply_id(field(map, "last-generated-id"), stream->last_id);
    reply_id(field(map, "max-deleted-entry-id"), stream->max_deleted_id);
    reply_count(field(map, "entries-added"), stream->entries_added);
    reply_id(field(map, "recorded-first-entry-id"), stream->first_id);
    reply_int(field(map, "idmp-duration"), memory->limits.duration_s);
    reply_int(field(map, "idmp-maxsize"), memory->limits.max_size);
    reply_count(field(map, "pids-tracked"), idempotence_sweep(memory, now_ms));
    reply_int(field(map, "iids-tracked"), memory->tracked);
    reply_int(field(map, "iids-added"), memory->added);
    reply_int(field(map, "iids-duplicates"), memory->duplicates);
}

static void reply_entry_or_nil(GString *out, Entry entry) {
    if (entry.node)
        reply_entry(out, entry);
    else
        reply_nil(out);
}

static bool parse_full(Call *call, size_t *most) {
    enum { DEFAULT_COUNT = 10 };
    const Str *words = call->words;
    if ((call->count != 4 && call->count != 6) || !str_is(words[3], "FULL") ||
        (call->count == 6 && !str_is(words[4], "COUNT")))
        return call_fail_subcommand(call);
    int64_t count = -1;
    if (call->count == 6 && !call_int(call, 5, &count)) return false;
    *most = count < 0 ? DEFAULT_COUNT : count == 0 ? SIZE_MAX : (size_t)count;
    return true;
}

static void info_stream(Call *call) {
    Stream *stream;
    size_t most = 0;
    bool full = call->count > 3;
    if (!call_existing_stream(call, 2, &stream) || (full && !parse_full(call, &most))) return;
    Map map = map_open(call->out);
    add_counters(&map, stream, call->now_ms);
    Entry first = stream_seek(stream, ID_MIN);
    if (full) {
        reply_entries(field(&map, "entries"), first, ID_MAX, most, false);
        reply_array(field(&map, "groups"), (size_t)g_tree_nnodes(stream->groups));
        FOR_EACH (Group, group, stream->groups) reply_full_group(call, group, most);
    } else {
        reply_int(field(&map, "groups"), g_tree_nnodes(stream->groups));
        reply_entry_or_nil(field(&map, "first-entry"), first);
        reply_entry_or_nil(field(&map, "last-entry"), stream_seek_back(stream, ID_MAX));
    }
}

static void info_groups(Call *call) {
    Stream *stream;
    if (!call_existing_stream(call, 2, &stream)) return;
    reply_array(call->out, (size_t)g_tree_nnodes(stream->groups));
    FOR_EACH (Group, group, stream->groups) {
        Map map = map_open(call->out);
        reply_bulk(field(&map, "name"), group->name);
        reply_int(field(&map, "consumers"), g_tree_nnodes(group->consumers));
        reply_count(field(&map, "pending"), group->pending.length);
        add_progress(&map, group);
    }
}

static void info_consumers(Call *call) {
    Stream *stream;
    Group *group;
    if (!call_existing_stream(call, 2, &stream) || !call_group_of(call, stream, &group)) return;
    reply_array(call->out, (size_t)g_tree_nnodes(group->consumers));
    FOR_EACH (Consumer, consumer, group->consumers) {
        Map map = map_open(call->out);
        reply_bulk(field(&map, "name"), consumer->name);
        reply_count(field(&map, "pending"), consumer->pending.length);
        reply_int(field(&map, "idle"), MAX(call->now_ms - consumer->seen_ms, 0));
        reply_int(field(&map, "inactive"),
                  consumer->active_ms < 0 ? -1 : call->now_ms - consumer->active_ms);
    }
}

static const Command subcommands[] = {
    {"XINFO STREAM", info_stream, -3, COMMAND_CONSUMERS, "key [FULL [COUNT count]]",
     "Show a stream's counters and ends; with FULL, its entries, groups and consumers.", NULL},
    {"XINFO GROUPS", info_groups, 3, 0, "key", "Show each group's position, pending count and lag.",
     NULL},
    {"XINFO CONSUMERS", info_consumers, 4, COMMAND_CONSUMERS, "key group",
     "Show each consumer's pending count, and how long it has been quiet.", NULL},
    {"XINFO HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {0},
};

const Command stream_info_commands[] = {
    {"XINFO", NULL, -2, 0, "subcommand ...", "Look inside a stream.", subcommands},
    {0},
};
