#include "command/call.h"

#include "command/waiters.h"
#include "command/watch.h"

bool call_fail(Call *call, const char *error) {
    reply_text(call->out, REPLY_ERROR, str_of(error));
    return false;
}

bool call_fail_arity(Call *call) {
    g_autofree char *error = command_arity_error(call->command);
    return call_fail(call, error);
}

bool call_fail_subcommand(Call *call) {
    g_autofree char *family = g_ascii_strup(call->words[0].data, (gssize)call->words[0].length);
    reply_error(call->out,
                "ERR unknown subcommand or wrong number of arguments for '%.*s'. Try %s HELP.",
                STR_ARG(call->words[1]), family);
    return false;
}

bool call_int_or(Call *call, size_t index, int64_t *value, const char *error) {
    return str_to_int(call->words[index], value) || call_fail(call, error);
}

bool call_int(Call *call, size_t index, int64_t *value) {
    return call_int_or(call, index, value, ERROR_NOT_INTEGER);
}

bool call_timeout(Call *call, size_t index, int64_t *ms) {
    if (!call_int_or(call, index, ms, "ERR timeout is not an integer or out of range"))
        return false;
    if (*ms < 0) return call_fail(call, "ERR timeout is negative");
    return *ms <= INT64_MAX - call->now_ms || call_fail(call, "ERR timeout is out of range");
}

bool call_find(Call *call, Str key, ValueType type, Value **value) {
    *value = keyspace_find(call->server->keyspace, key);
    return !*value || (*value)->type == type || call_fail(call, ERROR_WRONG_TYPE);
}

Value *call_put(Call *call, Str key, ValueType type, void *object) {
    Value *former = keyspace_find(call->server->keyspace, key);
    if (former) server_displace(call->server, former);
    Value *value = keyspace_add(call->server->keyspace, key, type, object);
    call_created(call, value);
    return value;
}

void call_created(Call *call, const Value *value) {
    call_changed(call, value->key);
    if (value->type == TYPE_LIST || value->type == TYPE_STREAM)
        waiters_signal(call->server, value->key);
}

void call_delete(Call *call, Value *value) {
    call->wrote = true;
    server_delete(call->server, value);
}

void call_changed(Call *call, Str key) {
    call->wrote = true;
    watch_touch(call->server, key);
}

void server_displace(Server *server, Value *value) {
    watch_touch(server, value->key);
    if (value->type == TYPE_STREAM) waiters_signal(server, value->key);
    keyspace_remove(server->keyspace, value);
}

void server_delete(Server *server, Value *value) {
    waiters_cancel_alarm(server, value->key);
    server_displace(server, value);
}
