#include "lua/library_cost.h"

#include "base/pattern_cost.h"
#include "lua/stage.h"

/* How much of the library's work is worth one instruction. */
enum { SCANNED_BYTES = 8, REPEATS = 16 };

/* Each function here has Lua's own as its first upvalue. That also complains of bad arguments. */
static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* A little is only noted, and charged when the budget next looks. */
static void charge(lua_State *L, lua_Unsigned instructions) {
    enum { LITTLE = 4096 };
    size_t *owed = &vm_of(L)->usage->allocated_bytes;
    if (instructions < LITTLE && *owed / BYTES_PER_INSTRUCTION < LITTLE)
        *owed += (size_t)instructions * BYTES_PER_INSTRUCTION;
    else
        budget_spend_instructions(L, (int64_t)MIN(instructions, INT64_MAX / 4));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

/* table.concat, insert, move, remove and unpack read each item with lua_geti, and the linker hands
 * those calls to this function (--wrap). */
int __real_lua_geti(lua_State *L, int index, lua_Integer key);

int __wrap_lua_geti(lua_State *L, int index, lua_Integer key) {
    charge(L, 1);
    return __real_lua_geti(L, index, key);
}

/* After an error has been caught, Lua goes through every call on the stack. */
G_GNUC_NORETURN void __real_luaD_throw(lua_State *L, int status);

G_GNUC_NORETURN void __wrap_luaD_throw(lua_State *L, int status) {
    lua_Debug frame;
    for (int depth = 64; status != LUA_YIELD && lua_getstack(L, depth, &frame); depth *= 2)
        budget_owe_copying(L, (size_t)depth * BYTES_PER_INSTRUCTION);
    __real_luaD_throw(L, status);
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* Empty if the argument is neither a string nor a number. */
static Str text_at(lua_State *L, int index) {
    Str text;
    text.data = lua_tolstring(L, index, &text.length);
    return text.data ? text : STR("");
}

static lua_Integer integer_at(lua_State *L, int index, lua_Integer otherwise) {
    return lua_isnoneornil(L, index) ? otherwise : lua_tointeger(L, index);
}

/* The offset of a position in a string, which counts from 1, or back from -1. */
static size_t offset_at(lua_State *L, int index, lua_Integer otherwise, size_t length) {
    lua_Integer position = integer_at(L, index, otherwise), last = (lua_Integer)length;
    if (position < 0) position += last + 1;
    return (size_t)CLAMP(position, 1, last + 2) - 1;
}

/* Patterns. */

static G_GNUC_NORETURN void stop_search(lua_State *L) {
    stage_blame_runaway(vm_of(L)->stage,
                        "this search takes more steps than the budget of instructions has left. "
                        "Does its pattern backtrack? One that starts with ^ is tried only once.");
}

static void charge_search(lua_State *L, int64_t steps, int64_t left) {
    enum { LONG_SEARCH = 100000 }; /* a shorter one is not what spent the budget */
    if (steps > left && steps > LONG_SEARCH) stop_search(L);
    /* The count was cut short, so the search must not start. */
    if (steps > left) budget_spend_instructions(L, steps);
    charge(L, (lua_Unsigned)steps);
}

static void charge_pattern(lua_State *L, Search *search) {
    search->most_steps = budget_instructions_left(L);
    charge_search(L, pattern_cost(search), search->most_steps);
}

/* The first two arguments are a subject and a pattern. */
static Search search_of(lua_State *L) {
    return (Search){.subject = text_at(L, 1),
                    .pattern = text_at(L, 2),
                    .may_anchor = true,
                    .most_matches = 1,
                    .last_end = SIZE_MAX};
}

static int string_match(lua_State *L) {
    Search search = search_of(L);
    search.start = offset_at(L, 3, 1, search.subject.length);
    charge_pattern(L, &search);
    return call_original(L);
}

static bool is_plain_text(Str pattern) {
    for (size_t i = 0; i < pattern.length; i++)
        if (pattern.data[i] && strchr("^$*+?.([%-", pattern.data[i])) return false;
    return true;
}

static int string_find(lua_State *L) {
    Str subject = text_at(L, 1), sought = text_at(L, 2);
    charge(L, sought.length / SCANNED_BYTES);
    if (!lua_toboolean(L, 4) && !is_plain_text(sought)) return string_match(L);
    int64_t left = budget_instructions_left(L);
    size_t start = offset_at(L, 3, 1, subject.length);
    charge_search(L, plain_search_cost(subject, sought, start, left), left);
    return call_original(L);
}

static int string_gsub(lua_State *L) {
    Search search = search_of(L);
    search.most_matches = integer_at(L, 4, LUA_MAXINTEGER);
    charge_pattern(L, &search);
    /* Each match goes through the whole replacement, even one that adds nothing, like "%0%0". */
    if (lua_type(L, 3) == LUA_TSTRING)
        charge(L, (lua_Unsigned)search.matches * (lua_rawlen(L, 3) / 2));
    return call_original(L);
}

/* Its upvalues are Lua's own iterator, and a Search that keeps in step with it. */
static int next_match(lua_State *L) {
    charge_pattern(L, lua_touserdata(L, lua_upvalueindex(2)));
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_call(L, 0, LUA_MULTRET);
    return lua_gettop(L);
}

/* Lua's iterator keeps the subject and the pattern from being collected. */
static int string_gmatch(lua_State *L) {
    Search search = search_of(L);
    search.may_anchor = false;
    search.start = offset_at(L, 3, 1, search.subject.length);
    call_original(L);
    *(Search *)lua_newuserdatauv(L, sizeof search, 0) = search;
    lua_pushcclosure(L, next_match, 2);
    return 1;
}

/* The rest. */

/* Repeating nothing allocates nothing. Otherwise memory runs out before time does. */
static int string_rep(lua_State *L) {
    lua_Integer count = MAX(0, lua_tointeger(L, 2));
    bool is_empty = text_at(L, 1).length + text_at(L, 3).length == 0;
    if (is_empty) charge(L, (lua_Unsigned)count / REPEATS);
    int results = call_original(L);
    if (!is_empty) charge(L, (lua_Unsigned)count / REPEATS);
    return results;
}

/* It may read all of each string that it is given. */
static int reads_arguments(lua_State *L) {
    size_t bytes = 0;
    for (int i = lua_gettop(L); i > 0; i--)
        bytes += SCANNED_BYTES + (lua_type(L, i) == LUA_TSTRING ? lua_rawlen(L, i) : 0);
    charge(L, bytes / SCANNED_BYTES);
    return call_original(L);
}

/* It reads its first argument, a format, and returns as much as it has read besides. */
static int reads_format(lua_State *L) {
    charge(L, text_at(L, 1).length);
    return call_original(L);
}

/* It goes through a string from one position to another: by default just the first. */
static int reads_range(lua_State *L) {
    size_t length = text_at(L, 1).length, first = offset_at(L, 2, 1, length);
    size_t last = offset_at(L, 3, integer_at(L, 2, 1), length);
    charge(L, last > first ? (last - first) / 2 : 0);
    return call_original(L);
}

static int utf8_len(lua_State *L) {
    size_t length = text_at(L, 1).length;
    size_t first = offset_at(L, 2, 1, length), last = offset_at(L, 3, -1, length);
    charge(L, last > first ? (last - first) / 2 : 0);
    return call_original(L);
}

/* It passes over so many characters, but never more than the string has. */
static int utf8_offset(lua_State *L) {
    lua_Integer length = (lua_Integer)text_at(L, 1).length;
    lua_Integer count = CLAMP(lua_tointeger(L, 2), -length, length);
    charge(L, (lua_Unsigned)ABS(count) / 2);
    return call_original(L);
}

void library_cost_install(lua_State *L) {
    static const struct {
        const char *library, *name;
        lua_CFunction function;
    } paying[] = {
        {"string", "find", string_find},     {"string", "match", string_match},
        {"string", "gmatch", string_gmatch}, {"string", "gsub", string_gsub},
        {"string", "rep", string_rep},       {"string", "format", reads_arguments},
        {"string", "pack", reads_arguments}, {"string", "packsize", reads_format},
        {"string", "unpack", reads_format},  {"string", "byte", reads_range},
        {"utf8", "codepoint", reads_range},  {"utf8", "len", utf8_len},
        {"utf8", "offset", utf8_offset},     {"_G", "tonumber", reads_arguments},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paying); i++) {
        lua_getglobal(L, paying[i].library);
        lua_getfield(L, -1, paying[i].name);
        lua_pushcclosure(L, paying[i].function, 1);
        lua_setfield(L, -2, paying[i].name);
        lua_pop(L, 1);
    }
}
