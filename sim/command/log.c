#include "command/log.h"

static size_t header_bytes(size_t number) {
    char digits[INT_TEXT_MAX];
    return strlen("*\r\n") + int_to_text((int64_t)number, digits);
}

/* By the length of the command in RESP. */
static void move_offset(Call *call, const Str *words, size_t count) {
    Server *server = call->server;
    if (server->withheld_from & REPL_REPLICA) return;
    server->offset += header_bytes(count);
    for (size_t i = 0; i < count; i++)
        server->offset += header_bytes(words[i].length) + words[i].length + strlen("\r\n");
    if (call->client) call->client->write_offset = server->offset;
}

static void pass_on(const Server *server, const Str *words, size_t count, int64_t at_ms) {
    char digits[INT_TEXT_MAX];
    g_autofree Str *prefixed = server->database ? g_new(Str, count + 2) : NULL;
    if (prefixed) {
        prefixed[0] = STR("SELECT");
        prefixed[1] = (Str){digits, int_to_text(server->database, digits)};
        memcpy(prefixed + 2, words, count * sizeof *words);
        words = prefixed;
        count += 2;
    }
    if (server->storage.append && server->config.append_only && !(server->withheld_from & REPL_AOF))
        server->storage.append(server->storage.disk, words, count, at_ms);
    if (server->replica && !(server->withheld_from & REPL_REPLICA))
        server->replica->send(server->replica->context, words, count, at_ms);
}

void call_log(Call *call, const Str *words, size_t count) {
    if (!call_is_logged(call)) return;
    move_offset(call, words, count);
    pass_on(call->server, words, count, AT_REPLAY);
}

void call_log_as_sent(Call *call) {
    if (!call_is_logged(call)) return;
    move_offset(call, call->words, call->count);
    pass_on(call->server, call->words, call->count, call->now_ms);
}

void call_log_setting(Call *call) {
    pass_on(call->server, call->words, call->count, call->now_ms);
}

/* Nobody listens at the replica, so only the offset needs to get there. */
void call_log_message(Call *call) {
    const ReplicaLink *replica = call->server->replica;
    if (!replica) return;
    move_offset(call, call->words, call->count);
    replica->send(replica->context, (Str[]){STR("PING")}, 1, AT_REPLAY);
}
