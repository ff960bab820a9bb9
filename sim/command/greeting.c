/* What libraries and test harnesses send on their own when they arrive, tidy up and leave. */
#include "command/clients.h"
#include "command/monitor.h"
#include "command/pubsub.h"
#include "command/select.h"
#include "command/transaction.h"

/* Like a Redis with no password set, it knows one user, for whom any password will do. */
static bool authenticate(Call *call, Str user) {
    return str_equal(user, STR("default")) ||
           call_fail(call, "WRONGPASS invalid username-password pair or user is disabled.");
}

static void auth(Call *call) {
    if (call->count == 2)
        call_fail(call, "ERR AUTH <password> called without any password configured for the "
                        "default user. Are you sure your configuration is correct?");
    else if (call->count > 3)
        call_fail(call, ERROR_SYNTAX);
    else if (authenticate(call, call->words[1]))
        reply_ok(call->out);
}

static bool apply_hello_options(Call *call) {
    const Str *user = NULL, *name = NULL;
    for (size_t i = 2; i < call->count; i++) {
        if (str_is(call->words[i], "AUTH") && i + 2 < call->count) {
            user = &call->words[i + 1];
            i += 2;
        } else if (str_is(call->words[i], "SETNAME") && i + 1 < call->count) {
            name = &call->words[++i];
            if (!clients_check_label(call, STR("Client names"), *name)) return false;
        } else {
            reply_error(call->out, "ERR Syntax error in HELLO option '%.*s'",
                        STR_ARG(call->words[i]));
            return false;
        }
    }
    if (user && !authenticate(call, *user)) return false;
    if (name) clients_set_label(&call->client->profile.name, *name);
    return true;
}

static void hello(Call *call) {
    int64_t version = call->client->resp3 ? 3 : 2;
    if (call->count > 1 &&
        !call_int_or(call, 1, &version, "ERR Protocol version is not an integer or out of range"))
        return;
    if (version != 2 && version != 3) {
        call_fail(call, "NOPROTO unsupported protocol version");
        return;
    }
    if (!apply_hello_options(call)) return;
    call->client->resp3 = version == 3;

    GString *out = call->out;
    reply_open(out, REPLY_MAP, 14);
    reply_bulk(out, STR("server")), reply_bulk(out, STR("redis"));
    reply_bulk(out, STR("version")), reply_bulk(out, STR(REDIS_VERSION));
    reply_bulk(out, STR("proto")), reply_int(out, version);
    reply_bulk(out, STR("id")), reply_int(out, (int64_t)call->client->id);
    reply_bulk(out, STR("mode")), reply_bulk(out, STR("standalone"));
    reply_bulk(out, STR("role")), reply_bulk(out, STR("master"));
    reply_bulk(out, STR("modules")), reply_array(out, 0);
}

static void select_database(Call *call) {
    unsigned number;
    if (!call_database(call, 1, &number)) return;
    call->client->database = number;
    reply_ok(call->out);
}

static void quit(Call *call) {
    reply_ok(call->out);
    clients_close(call->client);
}

static void reset(Call *call) {
    transaction_end(call->client);
    pubsub_forget(call->client);
    clients_set_label(&call->client->profile.name, STR(""));
    monitor_forget(call->client);
    call->client->database = 0;
    call->client->resp3 = false;
    reply_text(call->out, REPLY_STATUS, STR("RESET"));
}

/* No function can be loaded, so there is never one to remove. */
static void function_flush(Call *call) {
    Str mode = call->count == 3 ? call->words[2] : STR("SYNC");
    if (call->count > 3)
        call_fail_subcommand(call);
    else if (str_is(mode, "SYNC") || str_is(mode, "ASYNC"))
        reply_ok(call->out);
    else
        call_fail(call, "ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
}

static const Command function_subcommands[] = {
    {"FUNCTION FLUSH", function_flush, -2, COMMAND_NO_SCRIPT, "[ASYNC|SYNC]",
     "Remove all functions; the model never has any.", NULL},
    {"FUNCTION HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {0},
};

const Command greeting_commands[] = {
    {"HELLO", hello, -1, COMMAND_NO_SCRIPT, "[version [AUTH user password] [SETNAME name]]",
     "Choose RESP2 or RESP3, and learn what the server is.", NULL},
    {"AUTH", auth, -2, COMMAND_NO_SCRIPT, "[user] password",
     "Log in; the user 'default' needs no password.", NULL},
    {"SELECT", select_database, 2, 0, "index", "Choose a database, from 0 to 15.", NULL},
    {"QUIT", quit, -1, COMMAND_IMMEDIATE | COMMAND_SUBSCRIBED | COMMAND_NO_SCRIPT, "",
     "Close the connection.", NULL},
    {"RESET", reset, 1, COMMAND_IMMEDIATE | COMMAND_SUBSCRIBED | COMMAND_NO_SCRIPT, "",
     "Make the connection as it was when it opened.", NULL},
    {"FUNCTION", NULL, -2, 0, "subcommand", "Tidy up for a test harness.", function_subcommands},
    {0},
};
