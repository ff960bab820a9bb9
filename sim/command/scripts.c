/* EVAL, EVALSHA and SCRIPT. A script's commands run one after another with nothing between them,
 * as EXEC's do, and as with EXEC an error undoes nothing. command/script/ runs the Lua. */
#include "command/scripts.h"

#include "base/limits.h"
#include "base/words.h"
#include "command/call.h"
#include "command/memory.h"
#include "command/run.h"
#include "command/script_cache.h"
#include "command/statistics.h"

#define ERROR_NO_SCRIPT "NOSCRIPT No matching script. Please use EVAL."

static ScriptCache *cache_of(Server *server) {
    if (!server->scripts) server->scripts = script_cache_new();
    return server->scripts;
}

/* The budget. */

static ScriptBudget budget_for(const Client *client) {
    if (client->restricted)
        return (ScriptBudget){LIMIT_LAB_INSTRUCTIONS, LIMIT_LAB_MEMORY_BYTES, 0};
    return (ScriptBudget){LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE, LIMIT_EVAL_MEMORY_BYTES, 0};
}

/* Tells of the work that was done. Fails if the engine had to stop it. */
static bool settle_budget(Call *call, const ScriptBudget *budget, ScriptEnd end) {
    const ScriptListener *listener = &call->server->script_listener;
    if (call->client->owner && listener->worked)
        listener->worked(call->client->owner, budget->instructions, end);
    if (end == SCRIPT_OUT_OF_INSTRUCTIONS)
        reply_error(call->out,
                    "ERR the script passed streamlab's limit of %d million instructions, and went "
                    "no further. Redis would run it on, and answer BUSY to everyone else",
                    (int)(budget->most_instructions / MILLION));
    if (end == SCRIPT_OUT_OF_MEMORY)
        reply_error(call->out,
                    "ERR the script passed streamlab's limit of %d MiB, and went no further",
                    (int)(budget->most_bytes / MIB));
    return end == SCRIPT_ENDED;
}

/* Loading. */

static bool read_flags(Call *call, Str list, ScriptFlags *flags) {
    g_autofree char *text = g_strndup(list.data, list.length);
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    static const char *const known[] = {
        "no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys", NULL};
    for (char **name = names; *name; name++) {
        if (!g_strv_contains(known, *name)) {
            reply_error(call->out, "ERR Unexpected flag in script shebang: %s", *name);
            return false;
        }
        flags->no_writes |= strcmp(*name, "no-writes") == 0;
        flags->allows_oom |= strcmp(*name, "allow-oom") == 0;
    }
    return true;
}

/* Takes a first line such as "#!lua flags=no-writes" off the body, but for its line break. */
static bool read_shebang(Call *call, Str *body, ScriptFlags *flags) {
    *flags = (ScriptFlags){.is_declared = body->length >= 2 && memcmp(body->data, "#!", 2) == 0};
    if (!flags->is_declared) return true;
    const char *end = memchr(body->data, '\n', body->length);
    if (!end) return call_fail(call, "ERR Invalid script shebang");
    Str line = {body->data, (size_t)(end - body->data)};
    *body = (Str){end, body->length - line.length};

    g_auto(Words) words = {0};
    if (words_split(&words, line, false))
        return call_fail(call, "ERR Invalid engine in script shebang");
    if (!str_equal(words.items[0], STR("#!lua"))) {
        reply_error(call->out, "ERR Unexpected engine in script shebang: %.*s",
                    STR_ARG(words.items[0]));
        return false;
    }
    for (size_t i = 1; i < words.count; i++) {
        Str word = words.items[i], name = STR("flags=");
        if (word.length < name.length || memcmp(word.data, name.data, name.length) != 0) {
            reply_error(call->out, "ERR Unknown lua shebang option: %.*s", STR_ARG(word));
            return false;
        }
        if (!read_flags(call, (Str){word.data + name.length, word.length - name.length}, flags))
            return false;
    }
    return true;
}

/* The script with this body, which is compiled if it is new. NULL once it has replied an error. */
static Script *load(Call *call, Str body, bool evictable) {
    char sha[SHA_LENGTH + 1];
    sha1_text(body, sha);
    ScriptCache *cache = cache_of(call->server);
    Script *script = script_cache_find(cache, str_of(sha));
    ScriptFlags flags;
    if (script || !read_shebang(call, &body, &flags)) return script;

    size_t start = call->out->len;
    ScriptBudget budget = budget_for(call->client);
    if (!settle_budget(call, &budget, engine_compile(body, &budget, call->out))) return NULL;
    ReplyItem code = reply_next(&(Str){call->out->str + start, call->out->len - start});
    if (code.type == REPLY_ERROR) return NULL;
    script = script_cache_add(cache, sha, flags, body, code.text, evictable);
    g_string_truncate(call->out, start);
    return script;
}

static bool declares_growth(ScriptFlags flags) {
    return flags.is_declared && !flags.no_writes && !flags.allows_oom;
}

/* Running. */

typedef struct {
    ScriptRun run; /* first, so that the engine's pointer to it is a pointer to this */
    Call *call;
    bool is_read_only;
    /* `maxmemory` stops a script only before its first write, so as not to leave it half done. */
    bool lacks_memory;
} Evaluation;

/* Replies with the error if a script may not send this command. */
static bool may_send(const Evaluation *evaluation, const Command *command, size_t count,
                     GString *reply) {
    if (!command) {
        reply_error(reply, "ERR Unknown Redis command called from script");
    } else if (!command_takes(command, count)) {
        reply_error(reply, "ERR Wrong number of args calling Redis command from script");
    } else if (command->flags & COMMAND_NO_SCRIPT) {
        reply_error(reply, "ERR This Redis command is not allowed from script");
    } else if (evaluation->run.is_restricted && command->flags & COMMAND_ADMIN) {
        g_autofree char *name = command_redis_name(command);
        reply_error(reply,
                    "ERR ACL failure in script: User student has no permissions to run the '%s' "
                    "command",
                    name);
    } else if (evaluation->is_read_only && command->flags & (COMMAND_WRITE | COMMAND_PUBLISHES)) {
        reply_error(reply, "ERR Write commands are not allowed from read-only scripts.");
    } else if (evaluation->lacks_memory && command->flags & COMMAND_GROWS) {
        reply_error(reply, ERROR_OUT_OF_MEMORY);
    }
    if (reply->len == 0) return true;
    Str error = str_of_buffer(reply);
    statistics_count_refusal(evaluation->call->server, command, reply_next(&error).text);
    return false;
}

/* The command runs as the caller's own, but its reply goes to the script and it never blocks. */
static bool run_for_script(Evaluation *evaluation, const Command *command, const Str *words,
                           size_t count, GString *reply) {
    Client *client = evaluation->call->client;
    const Client before = *client;
    client->inbox = reply;
    client->reply_limit = (size_t)evaluation->run.budget->most_bytes;
    client->resp3 = evaluation->run.resp3;
    client->transaction.executing = client->is_in_script = true;
    client->server->withheld_from = REPL_ALL & ~evaluation->run.repl;

    bool wrote = client_run(client, command, words, count);
    if (command->flags & COMMAND_WRITE) evaluation->lacks_memory = false;

    client->server->withheld_from = 0;
    client->is_in_script = false;
    client->inbox = before.inbox;
    client->reply_limit = before.reply_limit;
    client->resp3 = before.resp3;
    client->transaction.executing = before.transaction.executing;
    return wrote;
}

static bool send_for_script(ScriptRun *run, const Str *words, size_t count, GString *reply) {
    Evaluation *evaluation = (Evaluation *)run;
    Call *call = evaluation->call;
    const Command *command = command_of_words(words, count);
    bool wrote = may_send(evaluation, command, count, reply) &&
                 run_for_script(evaluation, command, words, count, reply);
    call->wrote |= wrote;
    if ((int64_t)reply->len > run->budget->most_bytes) return false;
    const ScriptListener *listener = &call->server->script_listener;
    return !call->client->owner || !listener->sent ||
           listener->sent(call->client->owner, words, count, str_of_buffer(reply), wrote);
}

static void count_error(ScriptRun *run, Str text) {
    statistics_count_error(((Evaluation *)run)->call->server, text);
}

static void evaluate(Call *call, Script *script, size_t key_count, bool is_read_only) {
    Server *server = call->server;
    Client *client = call->client;
    if (is_read_only && script->flags.is_declared && !script->flags.no_writes) {
        call_fail(call, "ERR Can not execute a script with write flag using *_ro command.");
        return;
    }
    bool lacks_memory = !script->flags.allows_oom && memory_is_full(server);
    /* Only inside EXEC: elsewhere the server has refused the command already. */
    if (lacks_memory && declares_growth(script->flags)) {
        call_fail(call, "OOM allow-oom flag is not set on the script, can not run it when used "
                        "memory > 'maxmemory'");
        return;
    }
    script_cache_note_use(server->scripts, script);
    ScriptBudget budget = budget_for(client);
    Evaluation evaluation = {{.code = script->code,
                              .sha = script->sha,
                              .words = call->words + 3,
                              .key_count = key_count,
                              .count = call->count - 3,
                              .random = &server->scripts->random,
                              .budget = &budget,
                              .call = send_for_script,
                              .made_error = count_error,
                              .is_restricted = client->restricted,
                              .repl = REPL_ALL},
                             call,
                             is_read_only || script->flags.no_writes,
                             lacks_memory};
    call->logged = true; /* each of its commands logs itself */
    if (client->owner && server->script_listener.begins)
        server->script_listener.begins(client->owner);
    unsigned database = client->database; /* a script's SELECT ends with it */
    settle_budget(call, &budget, engine_run(&evaluation.run, call->out));
    client->database = database;
}

static bool read_key_count(Call *call, size_t *key_count) {
    int64_t count;
    if (!call_int(call, 2, &count)) return false;
    *key_count = (size_t)count;
    if (count < 0) return call_fail(call, "ERR Number of keys can't be negative");
    return *key_count <= call->count - 3 ||
           call_fail(call, "ERR Number of keys can't be greater than number of args");
}

static void eval(Call *call) {
    size_t key_count;
    if (!read_key_count(call, &key_count)) return;
    Script *script = load(call, call->words[1], true);
    if (script) evaluate(call, script, key_count, str_is(call->words[0], "EVAL_RO"));
}

static void evalsha(Call *call) {
    size_t key_count = 0;
    if (call->words[1].length == SHA_LENGTH && !read_key_count(call, &key_count)) return;
    Script *script = script_cache_find(cache_of(call->server), call->words[1]);
    if (script)
        evaluate(call, script, key_count, str_is(call->words[0], "EVALSHA_RO"));
    else
        call_fail(call, ERROR_NO_SCRIPT);
}

bool script_would_grow(const Server *server, const Command *command, const Str *words) {
    if (!(command->flags & COMMAND_RUNS_SCRIPT)) return false;
    Str body = words[1];
    if (command->run == evalsha) {
        const Script *script = server->scripts ? script_cache_find(server->scripts, body) : NULL;
        return script && declares_growth(script->flags);
    }
    g_autoptr(GString) ignored = g_string_new(NULL); /* the error comes when the script runs */
    ScriptFlags flags;
    return read_shebang(&(Call){.out = ignored}, &body, &flags) && declares_growth(flags);
}

/* SCRIPT. */

static void script_load(Call *call) {
    const Script *script = load(call, call->words[2], false);
    if (script) reply_bulk(call->out, str_of(script->sha));
}

static void script_exists(Call *call) {
    reply_array(call->out, call->count - 2);
    for (size_t i = 2; i < call->count; i++)
        reply_int(call->out, script_cache_find(cache_of(call->server), call->words[i]) != NULL);
}

static void script_flush(Call *call) {
    Str mode = call->count == 2 ? STR("SYNC") : call->words[2];
    if (call->count > 3 || !(str_is(mode, "SYNC") || str_is(mode, "ASYNC"))) {
        call_fail(call, "ERR SCRIPT FLUSH only support SYNC|ASYNC option");
        return;
    }
    script_cache_flush(cache_of(call->server));
    reply_ok(call->out);
}

/* A script takes no time, so nobody can find one running. */
static void script_kill(Call *call) {
    call_fail(call, "NOTBUSY No scripts in execution right now.");
}

static void script_debug(Call *call) {
    if (call->client->transaction.executing)
        call_fail(call, "ERR SCRIPT DEBUG must be called outside a pipeline");
    else if (str_is(call->words[2], "NO"))
        reply_ok(call->out);
    else if (str_is(call->words[2], "YES") || str_is(call->words[2], "SYNC"))
        call_fail(call, "ERR streamlab has no script debugger. A script's commands are steps");
    else
        call_fail(call, "ERR Use SCRIPT DEBUG YES/SYNC/NO");
}

static const Command subcommands[] = {
    {"SCRIPT DEBUG", script_debug, 3, COMMAND_NO_SCRIPT, "NO", "Leave the debugger off.", NULL},
    {"SCRIPT EXISTS", script_exists, -3, COMMAND_NO_SCRIPT, "sha1 [sha1 ...]",
     "Ask which of these scripts the server knows.", NULL},
    {"SCRIPT FLUSH", script_flush, -2, COMMAND_NO_SCRIPT | COMMAND_ADMIN, "[ASYNC|SYNC]",
     "Forget every script.", NULL},
    {"SCRIPT HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {"SCRIPT KILL", script_kill, 2, COMMAND_NO_SCRIPT, "", "Stop the script that is running.",
     NULL},
    {"SCRIPT LOAD", script_load, 3, COMMAND_NO_SCRIPT, "script",
     "Keep a script for EVALSHA, and get its SHA-1.", NULL},
    {0},
};

const Command script_commands[] = {
    {"EVAL", eval, -3, COMMAND_RUNS_SCRIPT | COMMAND_NO_SCRIPT,
     "script numkeys [key ...] [arg ...]",
     "Run a Lua 5.1 script, with no other command in between.", NULL},
    {"EVALSHA", evalsha, -3, COMMAND_RUNS_SCRIPT | COMMAND_NO_SCRIPT,
     "sha1 numkeys [key ...] [arg ...]", "Run a script that the server knows already.", NULL},
    {"EVAL_RO", eval, -3, COMMAND_RUNS_SCRIPT | COMMAND_NO_SCRIPT,
     "script numkeys [key ...] [arg ...]", "Run a script that may not write.", NULL},
    {"EVALSHA_RO", evalsha, -3, COMMAND_RUNS_SCRIPT | COMMAND_NO_SCRIPT,
     "sha1 numkeys [key ...] [arg ...]",
     "Run a script that the server knows already, and that may not write.", NULL},
    {"SCRIPT", NULL, -2, 0, "subcommand ...", "Load and forget scripts.", subcommands},
    {0},
};
