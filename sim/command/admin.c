/* The commands about the server itself. */
#include "command/call.h"
#include "command/settings.h"
#include "command/statistics.h"

static void ping(Call *call) {
    if (call->count > 2) {
        call_fail_arity(call);
    } else if (call->client->subscriptions && !call->client->resp3) {
        /* Shaped like a message, which is all that a subscriber expects. */
        reply_array(call->out, 2);
        reply_bulk(call->out, STR("pong"));
        reply_bulk(call->out, call->count == 2 ? call->words[1] : STR(""));
    } else if (call->count == 2) {
        reply_bulk(call->out, call->words[1]);
    } else {
        reply_text(call->out, REPLY_STATUS, STR("PONG"));
    }
}

static void echo(Call *call) {
    reply_bulk(call->out, call->words[1]);
}

static void tell_time(Call *call) {
    char digits[INT_TEXT_MAX];
    reply_array(call->out, 2);
    reply_bulk(call->out, (Str){digits, int_to_text(call->now_ms / 1000, digits)});
    reply_bulk(call->out, (Str){digits, int_to_text(call->now_ms % 1000 * 1000, digits)});
}

static void take_snapshot(const Server *server) {
    if (server->storage.save) server->storage.save(server->storage.disk);
}

static void save(Call *call) {
    take_snapshot(call->server);
    reply_ok(call->out);
}

static void bgsave(Call *call) {
    if (call->count > 2 || (call->count == 2 && !str_is(call->words[1], "SCHEDULE"))) {
        call_fail(call, ERROR_SYNTAX);
        return;
    }
    take_snapshot(call->server);
    reply_text(call->out, REPLY_STATUS,
               call->client->transaction.executing ? STR("Background saving scheduled")
                                                   : STR("Background saving started"));
}

static void memory_usage(Call *call) {
    for (size_t i = 3; i < call->count; i += 2) {
        int64_t samples = -1;
        bool is_option = i + 1 < call->count && str_is(call->words[i], "SAMPLES");
        if (is_option && !call_int(call, i + 1, &samples)) return;
        if (samples < 0) {
            call_fail(call, ERROR_SYNTAX);
            return;
        }
    }
    const Value *value = keyspace_find(call->server->keyspace, call->words[2]);
    if (value)
        reply_int(call->out, (int64_t)value_bytes(value));
    else
        reply_nil(call->out);
}

static const Command config_subcommands[] = {
    {"CONFIG GET", settings_get, -3, COMMAND_NO_SCRIPT, "pattern [pattern ...]",
     "Show the settings whose names match.", NULL},
    {"CONFIG SET", settings_set, -4, COMMAND_ADMIN | COMMAND_NO_SCRIPT,
     "name value [name value ...]", "Change settings: all of them, or none if one is wrong.", NULL},
    {"CONFIG RESETSTAT", statistics_reset, 2, COMMAND_ADMIN | COMMAND_NO_SCRIPT, "",
     "Start INFO's counts again from 0.", NULL},
    {"CONFIG HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {0},
};

static const Command memory_subcommands[] = {
    {"MEMORY USAGE", memory_usage, -3, 0, "key [SAMPLES count]",
     "Estimate the bytes that a key takes.", NULL},
    {"MEMORY HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {0},
};

const Command admin_commands[] = {
    {"PING", ping, -1, COMMAND_SUBSCRIBED, "[message]", "Check that the server answers.", NULL},
    {"ECHO", echo, 2, 0, "message", "Send the message back.", NULL},
    {"TIME", tell_time, 1, 0, "", "The server's clock, as seconds and microseconds.", NULL},
    {"SAVE", save, 1, COMMAND_ADMIN | COMMAND_NO_MULTI | COMMAND_NO_SCRIPT, "",
     "Write a snapshot to the disk.", NULL},
    {"BGSAVE", bgsave, -1, COMMAND_ADMIN | COMMAND_NO_SCRIPT, "[SCHEDULE]",
     "Write a snapshot to the disk without making clients wait.", NULL},
    {"CONFIG", NULL, -2, 0, "subcommand ...", "Read and change the settings.", config_subcommands},
    {"MEMORY", NULL, -2, 0, "subcommand ...", "Ask about memory.", memory_subcommands},
    {0},
};
