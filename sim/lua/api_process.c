#include "lua/api_process.h"

#include "base/draw.h"
#include "base/phrasebook.h"
#include "lua/inspect.h"
#include "lua/process.h"

static int sim_now(lua_State *L) {
    const World *world = vm_of(L)->stage->world;
    lua_pushinteger(L, WORLD_EPOCH_MS + world->now_ms);
    return 1;
}

static int sim_sleep(lua_State *L) {
    int64_t ms = api_check_ms(L, 1);
    /* As with a command, so that a student's loop around sleep(0) lets time pass. */
    bool is_student = process_acting(L, "sim.sleep")->actor->untrusted;
    return process_sleep(L, MAX(ms, is_student));
}

static int sim_name(lua_State *L) {
    api_push(L, str_of(process_of(L)->actor->name));
    return 1;
}

static int sim_stopping(lua_State *L) {
    lua_pushboolean(L, process_of(L)->actor->stopping);
    return 1;
}

static int print(lua_State *L) {
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        inspect_push(L, i);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    Str text = api_check_str(L, -1);
    budget_spend_output(L, text.length);
    /* A lab can read what was printed, so only a script's lines change with the language. */
    if (vm_of(L)->program->role == ROLE_SCENARIO) text = phrasebook_find_said(text);

    Stage *stage = vm_of(L)->stage;
    stage_print(stage, text);
    if (!stage->current) return 0;
    process_locate(stage->current, L);
    world_record(stage->world, stage->current->actor, &(Step){.kind = STEP_PRINT, .text = text});
    return process_pass(L);
}

/* Each actor has a sequence of its own, which goes on after a restart. */
static int math_random(lua_State *L) {
    Process *process = process_of(L);
    uint64_t purpose = str_hash(STR("random")) ^ process->actor->name_hash ^ process->salt;
    uint64_t drawn = draw(process->stage->world->seed, purpose, process->draws++);
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, (double)(drawn >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    bool any_integer = count == 1 && high == 0;
    luaL_argcheck(L, low <= high || any_integer, count, "interval is empty");
    lua_pushinteger(L, draw_between(drawn, low, high));
    return 1;
}

static int math_randomseed(lua_State *L) {
    if (lua_isnoneornil(L, 1)) return 0;
    Process *process = process_of(L);
    process->salt = str_hash(api_check_str(L, 1));
    process->draws = 0;
    return 0;
}

void api_open_process(lua_State *L) {
    api_add(L, NULL, (luaL_Reg[]){{"print", print}, {NULL, NULL}});
    api_add(L, "math",
            (luaL_Reg[]){{"random", math_random}, {"randomseed", math_randomseed}, {NULL, NULL}});
    api_add(L, "sim",
            (luaL_Reg[]){{"now", sim_now},
                         {"sleep", sim_sleep},
                         {"name", sim_name},
                         {"stopping", sim_stopping},
                         {NULL, NULL}});
}
