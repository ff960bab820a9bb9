#include "lua/globals.h"

#include "lua/advice.h"
#include "lua/budget.h"

/* Compiles in a state of its own, so that the actor's memory is the same whoever asked before. */
static bool compiles(const char *prefix, Str code) {
    g_autoptr(GString) text =
        g_string_append_len(g_string_new(prefix), code.data, (gssize)code.length);
    lua_State *scratch = luaL_newstate();
    g_assert(scratch);
    int status = luaL_loadbufferx(scratch, text->str, text->len, "=", "t");
    lua_close(scratch);
    return status == LUA_OK;
}

static bool is_identifier(Str name) {
    for (size_t i = 0; i < name.length; i++)
        if (!g_ascii_isalnum(name.data[i]) && name.data[i] != '_') return false;
    return true;
}

/* Lua's own compiler decides. With a constant of that name declared above it, a file compiles only
 * if nothing in it assigns to the name where it means the global. */
static bool assigns(Program *program, const Source *source, Str name) {
    if (!is_identifier(name)) return false;
    g_autofree char *key = g_strconcat(name.data, " ", source->name, NULL);
    if (g_hash_table_contains(program->assigned_globals, key)) return true;
    g_autofree char *constant = g_strconcat("local ", name.data, " <const> = nil;", NULL);
    if (compiles(constant, program_code(source)) || !compiles(constant, STR(""))) return false;
    return g_hash_table_add(program->assigned_globals, g_steal_pointer(&key));
}

/* The file of the function that reads the global. */
static const Source *reading_source(lua_State *L) {
    const Program *program = vm_of(L)->program;
    lua_Debug frame;
    bool is_known = lua_getstack(L, 1, &frame) && lua_getinfo(L, "S", &frame);
    const Source *source = is_known ? program_source_of(program, frame.short_src) : NULL;
    return source ? source : program->source;
}

/* The globals' __index. Its upvalue is the set of names that may be read while they are nil. */
static int read_unknown(lua_State *L) {
    enum { COMPILING_INSTRUCTIONS = 500 };
    if (lua_type(L, 2) != LUA_TSTRING || lua_rawlen(L, 2) == 0) return 0;
    Str name = api_check_str(L, 2);
    int allowed = lua_upvalueindex(1);
    if (lua_getfield(L, allowed, name.data) != LUA_TNIL) return 0;

    const Source *source = reading_source(L);
    budget_spend_instructions(L,
                              COMPILING_INSTRUCTIONS + (int64_t)(source->length + name.length) / 4);
    if (!assigns(vm_of(L)->program, source, name))
        return raise_with_advice(L, advice_undeclared, "'{name}' is not declared",
                                 PLACE(name, name.data));
    lua_pushboolean(L, true);
    lua_setfield(L, allowed, name.data);
    return 0;
}

void globals_guard(lua_State *L, const char *const *allowed) {
    lua_pushglobaltable(L);
    lua_createtable(L, 0, 1);
    lua_newtable(L);
    for (; *allowed; allowed++) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, *allowed);
    }
    lua_pushcclosure(L, read_unknown, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}
