/* What Lua code can call. docs/lua.md is the reference. */
#pragma once

#include "lua/process.h"

void api_open_redis(lua_State *L);    /* redis.call, redis.pcall */
void api_open_entries(lua_State *L);  /* redis.entries and the other readers of replies */
void api_open_process(lua_State *L);  /* print, math.random, and sim's own-process half */
void api_open_scenario(lua_State *L); /* sim.spawn, sim.crash, sim.fault ... */
void api_open_services(lua_State *L, char **names);

/* Adds functions to the global table of that name, made if need be; NULL is the globals. */
void api_add(lua_State *L, const char *table, const luaL_Reg *functions);

static inline void api_push(lua_State *L, Str text) {
    lua_pushlstring(L, text.data, text.length);
}

static inline Str api_check_str(lua_State *L, int index) {
    Str text;
    text.data = luaL_checklstring(L, index, &text.length);
    return text;
}

/* Empty if the argument is nil. */
static inline Str api_opt_str(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? STR("") : api_check_str(L, index);
}

/* A duration in milliseconds. A fraction is rounded up. */
int64_t api_check_ms(lua_State *L, int index);

/* A name that no actor has yet; the Lua actor that has this name. */
const char *api_check_new_name(lua_State *L, int index);
Actor *api_check_actor(lua_State *L, int index);

/* Raises the error's message as a Lua error, and frees it. */
G_GNUC_NORETURN void api_raise(lua_State *L, GError *error);

/* raise_in(L, sentence, places...) raises a Lua error, as luaL_error does. */
#define raise_in(L, ...) api_raise_sentence(L, SENTENCE_AND_PLACES(__VA_ARGS__))
G_GNUC_NORETURN int api_raise_sentence(lua_State *L, const char *sentence, const Place *places);

/* The arguments, as the words of a command. They last as long as the arguments do. */
void api_read_words(lua_State *L, Words *words);
/* One whole reply as a Lua value, as in Redis's own scripting. */
void api_push_reply(lua_State *L, Str reply);

/* The lab's side of a service call. Its functions are the table in the registry under this key. */
#define SERVICES_KEY "services"
extern const luaL_Reg service_functions[]; /* sim.work, sim.fail, sim.reject */
/* Runs the process's service call until it waits (false) or is over (true). */
bool service_resume(Process *process);
/* Takes the step that tells of the process's service call, if it is in one and has not yet. */
void service_announce(Process *process, Str job, int64_t ms);
void service_abandon(Process *process);
