#include "lua/api_scenario.h"

#include "base/limits.h"
#include "lua/api_say.h"
#include "lua/process.h"
#include "lua/serialise.h"

const char *api_check_new_name(lua_State *L, int index) {
    Stage *stage = process_of(L)->stage;
    Str name = api_check_str(L, index);
    bool is_plain =
        name.length > 0 && name.length <= 64 && g_utf8_validate_len(name.data, name.length, NULL);
    for (size_t i = 0; i < name.length; i++) is_plain &= !g_ascii_iscntrl(name.data[i]);
    luaL_argcheck(L, is_plain, index, SENTENCE("a name is up to 64 bytes of printable text"));
    if (world_find_actor(stage->world, name.data))
        raise_in(L, "there is already an actor named '{name}'; sim.restart starts it again",
                 PLACE(name, name));
    if (stage->processes->len >= LIMIT_ACTORS)
        stage_blame(stage, "too many actors: the limit is {count}.", PLACE(count, LIMIT_ACTORS));
    return name.data;
}

static int sim_spawn(lua_State *L) {
    Stage *stage = process_of(L)->stage;
    const char *name = api_check_new_name(L, 1);
    bool is_forked = lua_isfunction(L, 2);
    Program *program = vm_of(L)->program;
    if ((stage->student || stage->guest) && lua_islightuserdata(L, 2))
        program = stage->student;
    else if (lua_type(L, 2) == LUA_TSTRING)
        program = program_neighbour(L, lua_tostring(L, 2));
    else if (!is_forked)
        return luaL_typeerror(L, 2, "function or file name");

    budget_spend_action(L);
    GString *bytes = g_string_truncate(stage->scratch, 0);
    if (is_forked)
        serialise_fork(L, 2, bytes);
    else
        serialise_data(L, 3, bytes);
    if (!program) {
        g_assert(stage->guest); /* the student's file is in another language */
        stage->guest->language->spawn(stage->guest, stage, name, str_of_buffer(bytes));
        return 0;
    }
    Process *process = process_spawn(stage, name, program);
    process->is_forked = is_forked;
    buffer_add(process->arguments, bytes->str, bytes->len);
    return 0;
}

Actor *api_check_actor(lua_State *L, int index) {
    const char *name = luaL_checkstring(L, index);
    Actor *actor = world_find_actor(vm_of(L)->stage->world, name);
    if (!actor || !actor->driver->runs_program)
        raise_in(L, "there is no actor named '{name}'", PLACE(name, name));
    return actor;
}

static int strike(lua_State *L, const char *what, Fault fault) {
    Actor *victim = api_check_actor(L, 1);
    plan_strike(process_acting(L, what)->stage->world, &fault, victim);
    return process_pass(L);
}

static int sim_crash(lua_State *L) {
    return strike(L, "sim.crash", (Fault){.kind = FAULT_CRASH, .ms = -1});
}

static int sim_pause(lua_State *L) {
    return strike(L, "sim.pause", (Fault){.kind = FAULT_PAUSE, .ms = api_check_ms(L, 2)});
}

static int sim_stop(lua_State *L) {
    return strike(L, "sim.stop", (Fault){.kind = FAULT_STOP});
}

static int sim_restart(lua_State *L) {
    Actor *actor = api_check_actor(L, 1);
    process_acting(L, "sim.restart");
    if (actor_is_down(actor)) actor_restart(actor);
    return 0;
}

static int sim_state(lua_State *L) {
    static const char *const names[] = {[ACTOR_RUNNING] = "running",
                                        [ACTOR_WORKING] = "working",
                                        [ACTOR_WAITING] = "waiting",
                                        [ACTOR_CRASHED] = "crashed",
                                        [ACTOR_FINISHED] = "finished"};
    const Actor *actor = api_check_actor(L, 1);
    bool is_paused = actor_is_paused(actor) && !actor_is_down(actor);
    lua_pushstring(L, is_paused ? "paused" : names[actor->state]);
    return 1;
}

static int sim_fault(lua_State *L) {
    Fault fault;
    GError *error = NULL;
    World *world = process_acting(L, "sim.fault")->stage->world;
    if (!fault_parse(api_check_str(L, 1), &fault, &error)) api_raise(L, error);
    if (world->plan->faults->len >= LIMIT_FAULTS)
        return raise_in(L, "too many faults: the limit is {count}", PLACE(count, LIMIT_FAULTS));
    plan_add(world, &fault);
    return process_pass(L);
}

static int sim_replica(lua_State *L) {
    int64_t lag_ms = api_check_ms(L, 1);
    world_set_replica(process_acting(L, "sim.replica")->stage->world, lag_ms);
    return 0;
}

static int sim_note(lua_State *L) {
    Str text = api_check_str(L, 1);
    Process *process = process_of(L);
    budget_spend_output(L, text.length);
    process_locate(process, L);
    world_record(process->stage->world, process->actor, &(Step){.kind = STEP_NOTE, .text = text});
    return process_pass(L);
}

void api_open_scenario(lua_State *L) {
    api_add(L, "sim",
            (luaL_Reg[]){{"spawn", sim_spawn},
                         {"crash", sim_crash},
                         {"restart", sim_restart},
                         {"pause", sim_pause},
                         {"stop", sim_stop},
                         {"state", sim_state},
                         {"fault", sim_fault},
                         {"replica", sim_replica},
                         {"note", sim_note},
                         {"say", sim_say},
                         {NULL, NULL}});
}
