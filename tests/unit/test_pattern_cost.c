/* A count of steps is worth something only if it follows the very search that Lua will make. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <lualib.h>

#include "base/draw.h"
#include "base/pattern_cost.h"
#include "lua/stack.h"

static void append_random(GString *out, const char *const *parts, size_t count, int64_t most) {
    static uint64_t ordinal;
    for (int64_t left = draw_between(draw(1, 0, ordinal++), 0, most); left > 0; left--)
        g_string_append(out, parts[draw(1, 0, ordinal++) % count]);
}

/* Calls a function of Lua's own string library. False if it raised an error. */
static bool ask_lua(lua_State *L, const char *function, const Search *search, bool replaces) {
    lua_settop(L, 1);
    lua_getfield(L, 1, function);
    api_push(L, search->subject);
    api_push(L, search->pattern);
    if (replaces) lua_pushliteral(L, "");
    return lua_pcall(L, 2 + replaces, 2, 0) == LUA_OK;
}

static void it_finds_what_lua_finds(G_GNUC_UNUSED void **state) {
    static const char *const bytes[] = {"a", "a", "b", "B", "1", " ", "(", ")", "]", "-", "^"};
    static const char *const parts[] = {
        "a", "b", ".",  ".",  "*",  "+",    "-",     "?",    "(",    ")",     "()",    "(.)",
        "^", "$", "%a", "%D", "%s", "%1",   "%2",    "%b()", "%baa", "[ab]",  "[^a]",  "[a-c]",
        "[", "]", "%",  "%(", "%u", "[]a]", "[%d-]", "[^]]", "[a-]", "%f[a]", "%f[%W]"};
    lua_State *L = luaL_newstate();
    luaopen_string(L);
    g_autoptr(GString) subject = g_string_new(NULL);
    g_autoptr(GString) pattern = g_string_new(NULL);
    int found = 0;
    for (int i = 0; i < 100000; i++) {
        append_random(g_string_truncate(subject, 0), bytes, G_N_ELEMENTS(bytes), 12);
        append_random(g_string_assign(pattern, i % 2 ? "a?" : "^"), parts, G_N_ELEMENTS(parts), 5);
        Search first = {str_of_buffer(subject), str_of_buffer(pattern), .may_anchor = true,
                        .most_matches = 1,      .most_steps = 1000000,  .last_end = SIZE_MAX};
        Search all = first;
        all.most_matches = INT64_MAX;
        pattern_cost(&first);
        pattern_cost(&all);
        if (ask_lua(L, "gsub", &all, true)) assert_int_equal(all.matches, lua_tointeger(L, -1));
        if (!ask_lua(L, "find", &first, false)) continue;
        assert_int_equal(first.matches, !lua_isnil(L, -1));
        if (first.matches) assert_int_equal(first.last_end, lua_tointeger(L, -1));
        found += first.matches > 0;
    }
    assert_true(found > 10000);
    lua_close(L);
}

static int64_t cost_on_letters(const char *pattern, size_t length, int64_t most_steps) {
    g_autofree char *subject = g_strnfill(length, 'a');
    return pattern_cost(&(Search){str_of(subject), str_of(pattern), .may_anchor = true,
                                  .most_matches = 1, .most_steps = most_steps,
                                  .last_end = SIZE_MAX});
}

static void the_count_grows_as_the_search_does_and_stops_at_the_most(G_GNUC_UNUSED void **state) {
    assert_in_range(cost_on_letters("^.-b", 1000, INT64_MAX), 1000, 4000);
    assert_in_range(cost_on_letters(".-b", 1000, INT64_MAX), 500000, 2000000);
    assert_in_range(cost_on_letters("a*a*a*a*a*a*a*a*b", 1000, 5000), 5000, 5100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_lua_finds),
        cmocka_unit_test(the_count_grows_as_the_search_does_and_stops_at_the_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
