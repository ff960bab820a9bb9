/* What the files of the engine share. A Lua error, and the end of the budget, leave a function by
 * longjmp, so none of them may own memory while it calls Lua. */
#pragma once

#include <lua5.1/lauxlib.h>
#include <lua5.1/lualib.h>

#include "command/script/engine.h"

/* engine.c */

/* The script that is running. */
ScriptRun *engine_script(void);
/* Ends the script, past any pcall, if this overdraws its budget. */
void engine_spend(int64_t instructions);
int64_t engine_instructions_left(void);
G_GNUC_NORETURN void engine_stop(ScriptEnd why);
/* An empty buffer, which lasts until it is next asked for. */
GString *engine_scratch(void);
/* luaL_loadbuffer, but never of compiled code, which could do anything. */
int engine_load_text(lua_State *L, Str text, const char *name);

/* How many bytes, when copied and when looked at, are worth one instruction. */
enum { COPIED_BYTES = 64, SCANNED_BYTES = 8 };

/* environment.c */

/* Gives a new state its globals. */
void environment_open(lua_State *L);
/* Pushes the table behind them, which scripts can read and cannot change. */
void environment_push_globals(lua_State *L);
/* Pushes the table behind a read-only one, or nil if the value is none. */
bool environment_push_real(lua_State *L, int index);
/* Raises an error unless the first argument is a table that the script may change. */
void environment_check_writable(lua_State *L);

/* cost.c, redis_table.c, struct.c and msgpack.c, for environment_open. */
void cost_install(lua_State *L);
void redis_table_open(lua_State *L);
int struct_open(lua_State *L);
int msgpack_open(lua_State *L);

/* convert.c */

/* Takes one reply off `rest` and pushes it. */
void convert_push_reply(lua_State *L, Str *rest);
/* Pops what the script returned and appends it as a reply. */
void convert_pop_reply(lua_State *L, GString *out);
/* The value at this index is becoming an error reply with this text. */
void convert_note_error(lua_State *L, int index, Str text);
/* Pushes {err = text}, with the code ERR if the text is a single word. */
void convert_push_error(lua_State *L, Str text);

static inline void push_str(lua_State *L, Str text) {
    lua_pushlstring(L, text.data, text.length);
}

/* Empty if the value is neither a string nor a number. */
static inline Str str_at(lua_State *L, int index) {
    Str text;
    text.data = lua_tolstring(L, index, &text.length);
    return text.data ? text : STR("");
}

/* Puts `function` in the place of library.name, which becomes its first upvalue. */
static inline void wrap_function(lua_State *L, const char *library, const char *name,
                                 lua_CFunction function) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, function, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/* For such a function. The original also complains of bad arguments. */
static inline int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}
