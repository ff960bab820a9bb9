#include "command/script/engine.h"

#include <setjmp.h>

#include "base/arena.h"
#include "base/limits.h"
#include "command/reply.h"
#include "command/script/private.h"

enum { HOOK_INSTRUCTIONS = 100 };

/* One for the process, made when the first script comes: an explorer makes thousands of servers a
 * second, and no script ever runs inside another. */
static struct {
    Arena *arena;
    lua_State *L;
    GString *scratch;

    /* Of the job in hand. */
    ScriptBudget *budget;
    ScriptRun *script;
    Str body;
    GString *out;
    jmp_buf stop;
    ScriptEnd end;
} engine;

ScriptRun *engine_script(void) {
    return engine.script;
}

GString *engine_scratch(void) {
    return g_string_truncate(engine.scratch, 0);
}

void sha1_text(Str text, char sha[SHA_LENGTH + 1]) {
    g_autofree char *digits =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)text.data, text.length);
    memcpy(sha, digits, SHA_LENGTH + 1);
}

/* The budget. */

/* Nothing needs tidying, since the next job puts the image back. */
void engine_stop(ScriptEnd why) {
    engine.end = why;
    longjmp(engine.stop, 1);
}

int64_t engine_instructions_left(void) {
    return engine.budget->most_instructions - engine.budget->instructions;
}

void engine_spend(int64_t instructions) {
    size_t *allocated = &arena_usage(engine.arena)->allocated_bytes;
    instructions += (int64_t)(*allocated / COPIED_BYTES);
    *allocated %= COPIED_BYTES;
    engine.budget->instructions += MIN(instructions, engine_instructions_left() + 1);
    if (engine_instructions_left() < 0) engine_stop(SCRIPT_OUT_OF_INSTRUCTIONS);
}

static void count_instructions(G_GNUC_UNUSED lua_State *L, G_GNUC_UNUSED lua_Debug *frame) {
    engine_spend(HOOK_INSTRUCTIONS);
}

static void *allocate(void *arena, void *block, size_t old_bytes, size_t new_bytes) {
    block = arena_resize(arena, block, old_bytes, new_bytes);
    if (new_bytes && (!block || (int64_t)arena_growth(arena) > engine.budget->most_bytes))
        engine_stop(SCRIPT_OUT_OF_MEMORY);
    return block;
}

/* The build gives cjson these three for malloc, realloc and free. A block begins with its size. */

void *cjson_realloc(void *block, size_t bytes) {
    size_t *head = block ? (size_t *)block - 2 : NULL;
    bytes = MIN(bytes, SIZE_MAX / 2) + 2 * sizeof *head;
    head = allocate(engine.arena, head, head ? *head : 0, bytes);
    *head = bytes;
    return head + 2;
}

void *cjson_malloc(size_t bytes) {
    return cjson_realloc(NULL, bytes);
}

void cjson_free(void *block) {
    if (block) arena_resize(engine.arena, (size_t *)block - 2, ((size_t *)block)[-2], 0);
}

/* Jobs. */

static void start_engine(void) {
    Arena *arena = engine.arena = arena_new((size_t)(2 * LIMIT_EVAL_MEMORY_BYTES));
    if (!arena) engine_stop(SCRIPT_OUT_OF_MEMORY);
    engine.scratch = g_string_new(NULL);
    engine.L = lua_newstate(allocate, arena);
    environment_open(engine.L);
    lua_gc(engine.L, LUA_GCCOLLECT, 0);
    lua_sethook(engine.L, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    arena_save(arena, (Str){(const char *)engine.L, 0});
}

static ScriptEnd perform(lua_CFunction job, ScriptBudget *budget, GString *out) {
    size_t start = out->len;
    engine.budget = budget;
    engine.out = out;
    if (setjmp(engine.stop)) {
        g_string_truncate(engine.out, start);
        return engine.end;
    }
    if (!engine.arena) start_engine();
    arena_restore(engine.arena);
    arena_usage(engine.arena)->allocated_bytes = 0;
    if (lua_cpcall(engine.L, job, NULL) != 0)
        reply_error(g_string_truncate(out, start), "ERR %s", str_at(engine.L, -1).data);
    engine_spend(0);
    return SCRIPT_ENDED;
}

int engine_load_text(lua_State *L, Str text, const char *name) {
    engine_spend((int64_t)text.length / 2);
    /* Behind a blank, the mark of compiled code is only a syntax error. */
    if (text.length && text.data[0] == LUA_SIGNATURE[0]) text = STR(" " LUA_SIGNATURE);
    /* Lua 5.1's parser can lose the name to the collector. */
    lua_pushstring(L, name);
    int status = luaL_loadbuffer(L, text.data, text.length, name);
    lua_remove(L, -2);
    return status;
}

static int append_code(G_GNUC_UNUSED lua_State *L, const void *bytes, size_t length, void *code) {
    buffer_add(code, bytes, length);
    return 0;
}

static int compile(lua_State *L) {
    if (engine_load_text(L, engine.body, "@user_script") != 0)
        return luaL_error(L, "Error compiling script (new function): %s", lua_tostring(L, -1));
    GString *code = engine_scratch();
    lua_dump(L, append_code, code);
    reply_bulk(engine.out, str_of_buffer(code));
    return 0;
}

ScriptEnd engine_compile(Str body, ScriptBudget *budget, GString *out) {
    engine.body = body;
    return perform(compile, budget, out);
}

/* Pushes the text of the error at index 1, which may be any value. */
static void push_error_text(lua_State *L) {
    if (lua_istable(L, 1)) {
        lua_getfield(L, 1, "err");
        if (!lua_isstring(L, -1)) lua_pushliteral(L, "ERR unknown error");
        return;
    }
    lua_pushliteral(L, "ERR ");
    lua_getglobal(L, "tostring");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_concat(L, 2);
}

/* Called where an error that nothing catches is raised. Adds the script and the line. */
static int locate_error(lua_State *L) {
    push_error_text(L);
    lua_Debug frame;
    for (int level = 1; level <= 2 && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (level == 1 && strcmp(frame.what, "C") == 0) continue;
        lua_pushfstring(L, "%s script: %s, on %s:%d.", lua_tostring(L, -1), engine.script->sha,
                        frame.source, frame.currentline);
        break;
    }
    convert_note_error(L, 1, str_at(L, -1));
    return 1;
}

static void set_list(lua_State *L, const char *name, const Str *words, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_str(L, words[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, name);
}

static int run_script(lua_State *L) {
    const ScriptRun *run = engine.script;
    environment_push_globals(L);
    set_list(L, "KEYS", run->words, run->key_count);
    set_list(L, "ARGV", run->words + run->key_count, run->count - run->key_count);
    lua_pushcfunction(L, locate_error);
    if (luaL_loadbuffer(L, run->code.data, run->code.length, "@user_script") != 0) lua_error(L);
    if (lua_pcall(L, 0, 1, -2) == 0)
        convert_pop_reply(L, engine.out);
    else
        reply_error(engine.out, "%s", str_at(L, -1).data);
    return 0;
}

ScriptEnd engine_run(ScriptRun *run, GString *out) {
    engine.script = run;
    return perform(run_script, run->budget, out);
}
