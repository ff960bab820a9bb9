#include "lab/api_lab.h"

#include "base/draw.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "lab/code.h"
#include "model/group.h"

static World *world_of(lua_State *L) {
    return vm_of(L)->stage->world;
}

/* A lab can put a file of its own in the place of these modules, for the whole library. Any other
 * name may have been the lab's before it was the library's, so then each gets its own. */
static const char *const replaceable[] = {"cast",   "check",  "dead",  "downstream",
                                          "insist", "ledger", "typed", NULL};

/* Whether the library is asking for a module that has a mere namesake in the lab's folder. */
static bool has_namesake(lua_State *L, const char *name, const char *library) {
    const Program *program = vm_of(L)->program;
    lua_Debug caller;
    if (g_strv_contains(replaceable, name) || !lua_getstack(L, 1, &caller)) return false;
    lua_getinfo(L, "S", &caller);
    const Source *asking = program_source_of(program, caller.short_src);
    if (!asking) return false;
    g_autofree char *asking_folder = g_path_get_dirname(asking->name);
    g_autofree char *lab_folder = g_path_get_dirname(program->source->name);
    g_autofree char *file = g_strconcat(name, ".lua", NULL);
    return strcmp(asking_folder, library) == 0 && file_is_in(lab_folder, file);
}

static int require(lua_State *L) {
    static char *library;
    if (!library) library = kit_path("labs/lib");
    const char *name = luaL_checkstring(L, 1);
    bool is_apart = has_namesake(L, name, library);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, is_apart ? "library modules" : "modules");
    if (lua_getfield(L, -1, name) != LUA_TNIL) return 1;
    (is_apart ? program_load_from_library : program_load_module)(L, name, library);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, name);
    return 1;
}

/* sim.draw(purpose, ordinal, low, high, favours_ends) */
static int sim_draw(lua_State *L) {
    const World *world = world_of(L);
    if (!vm_of(L)->stage->lab) return raise_in(L, "there is no seed yet: draw inside play");
    uint64_t drawn =
        draw(world->seed, str_hash(api_check_str(L, 1)), (uint64_t)luaL_checkinteger(L, 2));
    lua_Integer low = luaL_checkinteger(L, 3), high = luaL_checkinteger(L, 4);
    luaL_argcheck(L, low <= high, 4, SENTENCE("interval is empty"));
    lua_pushinteger(L,
                    (lua_toboolean(L, 5) ? draw_favouring_ends : draw_between)(drawn, low, high));
    return 1;
}

static int sim_elapsed(lua_State *L) {
    lua_pushinteger(L, world_of(L)->now_ms);
    return 1;
}

/* sim.task(name, function, ...): an actor that shares the lab's variables. */
static int sim_task(lua_State *L) {
    const char *name = api_check_new_name(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    int moved = lua_gettop(L) - 1;
    lua_State *thread = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    luaL_checkstack(thread, moved, NULL);
    lua_xmove(L, thread, moved);
    process_adopt(vm_of(L)->stage, name, thread);
    return 0;
}

static int sim_peek(lua_State *L) {
    Stage *stage = vm_of(L)->stage;
    api_read_words(L, &stage->words);
    GString *reply = g_string_truncate(stage->scratch, 0);
    if (!world_peek(stage->world, stage->words.items, stage->words.count, reply))
        return raise_in(L, "sim.peek is for commands that only look");
    Str rest = str_of_buffer(reply);
    if (reply_next(&rest).type != REPLY_ERROR) {
        api_push_reply(L, str_of_buffer(reply));
        return 1;
    }
    lua_pushboolean(L, false);
    return 1;
}

/* sim.pending(stream, group). Goals ask again and again, so it goes straight to the model. */
static int sim_pending(lua_State *L) {
    Stream *stream = server_stream(world_of(L)->server, api_check_str(L, 1));
    size_t count = 0;
    if (stream && lua_toboolean(L, 2)) {
        const Group *group = group_find(stream, api_check_str(L, 2));
        count = group ? group->pending.length : 0;
    } else if (stream) {
        FOR_EACH (Group, group, stream->groups) count += group->pending.length;
    }
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

/* sim.table(items, keys): an empty table with room for them, which need not grow in every run. */
static int sim_table(lua_State *L) {
    lua_Integer items = luaL_checkinteger(L, 1), keys = luaL_checkinteger(L, 2);
    lua_createtable(L, (int)CLAMP(items, 0, LIMIT_LAB_JOBS), (int)CLAMP(keys, 0, LIMIT_LAB_JOBS));
    return 1;
}

static int sim_poisoned(lua_State *L) {
    lua_pushboolean(L, plan_poisons(world_of(L), luaL_checkinteger(L, 1)));
    return 1;
}

/* Ends the faults, and returns once the last pause, delay or downtime is over. */
static int sim_calm(lua_State *L) {
    World *world = process_acting(L, "sim.calm")->stage->world;
    plan_calm(world);
    return process_sleep(L, MAX(0, world->plan->trouble_until_ms - world->now_ms));
}

/* The actor's most commands in one second that did nothing, and the step of the last of them. */
static int sim_fruitless(lua_State *L) {
    const IdlePolls *polls = &api_check_actor(L, 1)->polls;
    lua_pushinteger(L, polls->peak);
    lua_pushinteger(L, (lua_Integer)polls->peak_step);
    return 2;
}

static int stop_awaiting_cue(lua_State *L, G_GNUC_UNUSED int status,
                             G_GNUC_UNUSED lua_KContext phase) {
    Actor *actor = process_of(L)->actor;
    actor->awaits_cue = false;
    actor->last_cue_step = actor->world->steps;
    return 0;
}

/* sim.wait(ms): as sim.sleep, but a `cue` fault can end it early. */
static int sim_wait(lua_State *L) {
    int64_t ms = api_check_ms(L, 1);
    Process *process = process_acting(L, "sim.wait");
    process->actor->awaits_cue = true;
    return process_then(L, thread_sleep(process->waits_in, ms), stop_awaiting_cue);
}

static int sim_setbacks(lua_State *L) {
    const GArray *setbacks = world_of(L)->plan->setbacks;
    lua_createtable(L, (int)setbacks->len, 0);
    for (guint i = 0; i < setbacks->len; i++) {
        const Setback *setback = &g_array_index(setbacks, Setback, i);
        lua_createtable(L, 0, 4);
        lua_pushstring(L, fault_kind_name(setback->kind));
        lua_setfield(L, -2, "fault");
        lua_pushstring(L, setback->actor);
        lua_setfield(L, -2, "actor");
        lua_pushinteger(L, setback->from_ms);
        lua_setfield(L, -2, "time");
        lua_pushinteger(L, setback->until_ms);
        lua_setfield(L, -2, "ends");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int sim_run(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, RUN_KEY);
    return 1;
}

static int sim_has_ranges(lua_State *L) {
    lua_pushboolean(L, lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY) == LUA_TTABLE &&
                           lua_getfield(L, -1, "ranges") != LUA_TNIL);
    return 1;
}

static int sim_step(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)world_of(L)->steps);
    return 1;
}

void api_open_lab(lua_State *L) {
    api_add(L, NULL, (luaL_Reg[]){{"require", require}, {NULL, NULL}});
    api_add(L, "sim", service_functions);
    api_add(L, "sim",
            (luaL_Reg[]){{"draw", sim_draw},
                         {"elapsed", sim_elapsed},
                         {"task", sim_task},
                         {"peek", sim_peek},
                         {"pending", sim_pending},
                         {"table", sim_table},
                         {"poisoned", sim_poisoned},
                         {"calm", sim_calm},
                         {"fruitless", sim_fruitless},
                         {"step", sim_step},
                         {"wait", sim_wait},
                         {"setbacks", sim_setbacks},
                         {"run", sim_run},
                         {"has_ranges", sim_has_ranges},
                         {NULL, NULL}});
    lua_getglobal(L, "sim");
    lua_pushlightuserdata(L, NULL); /* only sim.spawn knows what it stands for */
    lua_setfield(L, -2, "student");
    lua_pop(L, 1);
}
