#include "lua/api_say.h"

#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/po.h"
#include "lua/stage.h"

enum { MOST_PLACES = 24, MOST_BYTES = MIB };

/* Leaves the name and its value's text on the stack, which keeps them alive. */
static Place take_place(lua_State *L, Str name) {
    const char *key = lua_pushlstring(L, name.data, name.length);
    if (lua_isnil(L, 2) || lua_getfield(L, 2, key) == LUA_TNIL)
        raise_in(L, "nothing is given for the place '{name}' in: {sentence}", PLACE(name, name),
                 PLACE(sentence, lua_tostring(L, 1)));
    if (lua_type(L, -1) == LUA_TNUMBER && !lua_isinteger(L, -1)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE]; /* 2.5, but 30 and not 30.0 */
        lua_pushstring(L, g_ascii_formatd(digits, sizeof digits, "%.14g", lua_tonumber(L, -1)));
    } else if (lua_type(L, -1) != LUA_TSTRING) {
        luaL_tolstring(L, -1, NULL);
    }
    return place_text(key, api_check_str(L, -1));
}

int sim_say(lua_State *L) {
    const char *sentence = luaL_checkstring(L, 1);
    lua_settop(L, 2);
    Place places[MOST_PLACES + 1];
    size_t count = 0, bytes = 0;
    for (const char *at = sentence; (at = strchr(at, '{')); at++) {
        Str mark = po_place_at(at);
        if (!mark.length || at[1] == '*') continue;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        places[count] = take_place(L, po_place_name(mark));
        bytes += places[count++].text.length;
        if (count > MOST_PLACES || bytes > MOST_BYTES)
            return raise_in(L, "a sentence may have {count} places, which hold 1 MiB together",
                            PLACE(count, MOST_PLACES));
    }
    places[count] = (Place){0};

    GString *english = g_string_truncate(vm_of(L)->stage->scratch, 0);
    say_append_english(english, sentence, places);
    phrasebook_add(str_of_buffer(english), sentence, places);
    lua_pushlstring(L, english->str, english->len);
    return 1;
}
