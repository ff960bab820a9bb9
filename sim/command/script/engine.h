/* Compiling and running the scripts of EVAL. Redis runs Lua 5.1, so this folder does too; actors
 * are Lua 5.4. scripts/lua51.mk tells how the two live in one program.
 *
 * Every script starts from the same image of one Lua state, so it finds nothing that an earlier one
 * left, and does the same on any machine. Its work is counted, not timed.
 *
 * engine.c keeps the state and the budget, environment.c the globals, cost.c the price of Lua's own
 * library, redis_table.c the `redis` table, and convert.c turns replies into values and back.
 * struct.c and msgpack.c are two more libraries that Redis gives a script. */
#pragma once

#include "base/str.h"

enum { SHA_LENGTH = 40 };

/* Where redis.set_repl sends a script's writes. */
enum { REPL_AOF = 1, REPL_REPLICA = 2, REPL_ALL = REPL_AOF | REPL_REPLICA };

typedef enum { SCRIPT_ENDED, SCRIPT_OUT_OF_INSTRUCTIONS, SCRIPT_OUT_OF_MEMORY } ScriptEnd;

typedef struct {
    int64_t most_instructions, most_bytes;
    int64_t instructions; /* so far; the work of commands and of Lua's library counts too */
} ScriptBudget;

typedef struct ScriptRun ScriptRun;

struct ScriptRun {
    Str code; /* from engine_compile */
    const char *sha;
    const Str *words; /* KEYS, then ARGV */
    size_t key_count, count;
    uint64_t *random; /* the state of math.random, which outlasts the script */
    ScriptBudget *budget;

    /* Runs a command and appends its reply. False if there is no memory for more of them. */
    bool (*call)(ScriptRun *run, const Str *words, size_t count, GString *reply);
    /* Hears of each error in the script's reply, but for those that a command gave it. */
    void (*made_error)(ScriptRun *run, Str text);
    bool is_restricted; /* its caller may not send the commands that are COMMAND_ADMIN */

    /* The script sets these two. */
    bool resp3;
    unsigned repl;
};

/* Each of these two appends one reply to `out`, unless it runs out of something. The reply of the
 * first is the compiled script as a bulk string, or else the error. */
ScriptEnd engine_compile(Str body, ScriptBudget *budget, GString *out);
ScriptEnd engine_run(ScriptRun *run, GString *out);

/* As 40 small hexadecimal digits and a NUL. */
void sha1_text(Str text, char sha[SHA_LENGTH + 1]);
