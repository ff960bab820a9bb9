/* The commands that work on a key of any type. */
#include "base/glob.h"
#include "base/limits.h"
#include "command/call.h"
#include "command/select.h"
#include "command/waiters.h"

static Value *find(Call *call, size_t index) {
    return keyspace_find(call->server->keyspace, call->words[index]);
}

static void del(Call *call) {
    int64_t deleted = 0;
    for (size_t i = 1; i < call->count; i++) {
        Value *value = find(call, i);
        deleted += value != NULL;
        if (value) call_delete(call, value);
    }
    call_count_changes(call, (uint64_t)deleted);
    reply_int(call->out, deleted);
}

static void exists(Call *call) {
    int64_t found = 0;
    for (size_t i = 1; i < call->count; i++) found += find(call, i) != NULL;
    reply_int(call->out, found);
}

static void type(Call *call) {
    const Value *value = find(call, 1);
    reply_text(call->out, REPLY_STATUS, str_of(value ? value_type_name(value->type) : "none"));
}

static void rename_key(Call *call) {
    Value *value = find(call, 1), *former = find(call, 2);
    if (!value) {
        call_fail(call, ERROR_NO_KEY);
        return;
    }
    if (value != former) {
        if (former) server_displace(call->server, former);
        waiters_cancel_alarm(call->server, call->words[1]);
        value = keyspace_rename(call->server->keyspace, value, call->words[2]);
        call_created(call, value);
        call_changed(call, call->words[1]);
        if (value->type == TYPE_STREAM) waiters_signal(call->server, call->words[1]);
    }
    reply_ok(call->out);
}

static bool parse_copy_options(Call *call, unsigned *database, bool *replaces) {
    for (size_t i = 3; i < call->count; i++) {
        if (str_is(call->words[i], "REPLACE"))
            *replaces = true;
        else if (!str_is(call->words[i], "DB") || ++i == call->count)
            return call_fail(call, ERROR_SYNTAX);
        else if (!call_database(call, i, database))
            return false;
    }
    return *database != call->server->database || !str_equal(call->words[1], call->words[2]) ||
           call_fail(call, "ERR source and destination objects are the same");
}

static void copy(Call *call) {
    Server *server = call->server;
    unsigned database = server->database;
    bool replaces = false;
    if (!parse_copy_options(call, &database, &replaces)) return;
    const Value *value = find(call, 1);
    /* A few words can double the data, so what a student sends is no bound on it. */
    if (value && call->client->restricted &&
        (server->copied_bytes += value_bytes(value)) > LIMIT_LAB_TRAFFIC_BYTES) {
        reply_error(call->out, "ERR COPY has passed streamlab's limit of %d MiB in all",
                    (int)(LIMIT_LAB_TRAFFIC_BYTES / MIB));
        return;
    }
    unsigned own = database_enter(server, database);
    Value *former = find(call, 2);
    if (value && (!former || replaces)) {
        waiters_before_consumers_command(server);
        if (former) server_displace(server, former);
        call_created(call, keyspace_add_copy(server->keyspace, call->words[2], value));
        /* client_run does these two only for the caller's own database. */
        waiters_after_write(server);
        if (server->config.max_memory) keyspace_count(server->keyspace, call->words[2]);
    }
    database_enter(server, own);
    reply_int(call->out, call->wrote);
}

static void keys(Call *call) {
    g_autoptr(GPtrArray) values = keyspace_list(call->server->keyspace);
    size_t opened = reply_array(call->out, 0), count = 0;
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        if (!glob_matches(call->words[1], value->key)) continue;
        reply_bulk(call->out, value->key);
        count++;
    }
    reply_recount(call->out, opened, count);
}

static void dbsize(Call *call) {
    reply_int(call->out, (int64_t)keyspace_length(call->server->keyspace));
}

static void delete_all(Server *server, void *call) {
    g_autoptr(GPtrArray) values = keyspace_list(server->keyspace);
    for (guint i = 0; i < values->len; i++) call_delete(call, values->pdata[i]);
    call_count_changes(call, values->len);
}

static void flushdb(Call *call) {
    if (call->count > 2 ||
        (call->count == 2 && !str_is(call->words[1], "SYNC") && !str_is(call->words[1], "ASYNC"))) {
        call_fail(call, ERROR_SYNTAX);
        return;
    }
    delete_all(call->server, call);
    call->wrote = true;
    reply_ok(call->out);
}

/* With save points, Redis also empties the snapshot at once. */
static void flushall(Call *call) {
    const Storage *storage = &call->server->storage;
    flushdb(call);
    if (call->wrote) databases_visit(call->server, delete_all, call);
    if (call->wrote && call->server->config.save_point_count && storage->save)
        storage->save(storage->disk);
}

typedef struct {
    bool if_none, if_any, if_later, if_sooner; /* NX, XX, GT and LT */
} Condition;

static bool parse_condition(Call *call, Condition *condition) {
    for (size_t i = 3; i < call->count; i++) {
        Str word = call->words[i];
        bool *flag = str_is(word, "NX")   ? &condition->if_none
                     : str_is(word, "XX") ? &condition->if_any
                     : str_is(word, "GT") ? &condition->if_later
                     : str_is(word, "LT") ? &condition->if_sooner
                                          : NULL;
        if (!flag) {
            reply_error(call->out, "ERR Unsupported option %.*s", STR_ARG(word));
            return false;
        }
        *flag = true;
    }
    if (condition->if_none && (condition->if_any || condition->if_later || condition->if_sooner))
        return call_fail(call,
                         "ERR NX and XX, GT or LT options at the same time are not compatible");
    return !(condition->if_later && condition->if_sooner) ||
           call_fail(call, "ERR GT and LT options at the same time are not compatible");
}

static bool holds(const Condition *condition, const Value *value, int64_t at_ms) {
    if (!value->expires) return !condition->if_any && !condition->if_later;
    return !condition->if_none && (!condition->if_later || at_ms > value->expires_ms) &&
           (!condition->if_sooner || at_ms < value->expires_ms);
}

static void expire_after(Call *call, int64_t from_ms, int64_t unit_ms) {
    Condition condition = {0};
    int64_t at_ms;
    if (!parse_condition(call, &condition) || !call_int(call, 2, &at_ms)) return;
    if (__builtin_mul_overflow(at_ms, unit_ms, &at_ms) ||
        __builtin_add_overflow(at_ms, from_ms, &at_ms)) {
        g_autofree char *name = command_redis_name(call->command);
        reply_error(call->out, "ERR invalid expire time in '%s' command", name);
        return;
    }
    Value *value = find(call, 1);
    if (value && holds(&condition, value, at_ms)) {
        call_changed(call, value->key);
        if (at_ms <= call->now_ms)
            call_delete(call, value);
        else
            keyspace_expire(call->server->keyspace, value, at_ms);
    }
    reply_int(call->out, call->wrote);
}

static void expire(Call *call) {
    expire_after(call, call->now_ms, 1000);
}

static void pexpire(Call *call) {
    expire_after(call, call->now_ms, 1);
}

static void expireat(Call *call) {
    expire_after(call, 0, 1000);
}

static void pexpireat(Call *call) {
    expire_after(call, 0, 1);
}

static void time_to_live(Call *call, uint64_t unit_ms) {
    const Value *value = find(call, 1);
    if (!value || !value->expires) {
        reply_int(call->out, value ? -1 : -2);
        return;
    }
    uint64_t left_ms = (uint64_t)(value->expires_ms - call->now_ms);
    reply_int(call->out, (int64_t)((left_ms + unit_ms / 2) / unit_ms));
}

static void ttl(Call *call) {
    time_to_live(call, 1000);
}

static void pttl(Call *call) {
    time_to_live(call, 1);
}

static void persist(Call *call) {
    Value *value = find(call, 1);
    if (value && value->expires) {
        keyspace_persist(call->server->keyspace, value);
        call_changed(call, value->key);
    }
    reply_int(call->out, call->wrote);
}

const Command key_commands[] = {
    {"DEL", del, -2, COMMAND_WRITE, "key [key ...]",
     "Remove keys. A stream takes its groups with it.", NULL},
    {"UNLINK", del, -2, COMMAND_WRITE, "key [key ...]",
     "The same as DEL. Redis frees the memory in the background.", NULL},
    {"EXISTS", exists, -2, 0, "key [key ...]", "Count how many of these keys exist.", NULL},
    {"TYPE", type, 2, 0, "key", "Name the type of a key's value.", NULL},
    {"RENAME", rename_key, 3, COMMAND_WRITE | COMMAND_CONSUMERS, "key new-key",
     "Give a value another key, replacing what was there.", NULL},
    {"KEYS", keys, 2, 0, "pattern", "List the keys that match a pattern such as jobs:*.", NULL},
    {"DBSIZE", dbsize, 1, 0, "", "Count the keys.", NULL},
    {"FLUSHDB", flushdb, -1, COMMAND_WRITE | COMMAND_ADMIN, "[SYNC|ASYNC]", "Remove every key.",
     NULL},
    {"FLUSHALL", flushall, -1, COMMAND_WRITE | COMMAND_ADMIN, "[SYNC|ASYNC]",
     "Remove every key of every database.", NULL},
    {"COPY", copy, -3, COMMAND_WRITE | COMMAND_GROWS | COMMAND_CONSUMERS,
     "source destination [DB index] [REPLACE]",
     "Copy a value to another key. A stream brings its groups.", NULL},
    {"EXPIREAT", expireat, -3, COMMAND_WRITE, "key unix-seconds [NX|XX|GT|LT]",
     "Remove the whole key at this time.", NULL},
    {"PEXPIREAT", pexpireat, -3, COMMAND_WRITE, "key unix-ms [NX|XX|GT|LT]",
     "As EXPIREAT, in milliseconds.", NULL},
    {"EXPIRE", expire, -3, COMMAND_WRITE, "key seconds [NX|XX|GT|LT]",
     "Remove the whole key after this many seconds.", NULL},
    {"PEXPIRE", pexpire, -3, COMMAND_WRITE, "key ms [NX|XX|GT|LT]",
     "Remove the whole key after this many milliseconds.", NULL},
    {"TTL", ttl, 2, 0, "key", "The seconds a key has left; -1 if it stays, -2 if it is gone.",
     NULL},
    {"PTTL", pttl, 2, 0, "key", "As TTL, in milliseconds.", NULL},
    {"PERSIST", persist, 2, COMMAND_WRITE, "key", "Cancel a key's expiry.", NULL},
    {0},
};
