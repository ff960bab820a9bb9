/* A service: a function that a lab lends the student, such as send_mail. It runs in the lab's own
 * state on copied arguments, but on the caller's time: if the caller crashes, it goes no further.
 */
#include "base/text.h"
#include "lua/api.h"
#include "lua/parcel.h"

/* The caller's side. */

enum { PHASE_BEFORE, PHASE_ENTER, PHASE_SERVED, PHASE_RETURN };

static int proceed(lua_State *L, G_GNUC_UNUSED int status, lua_KContext phase) {
    Process *process = process_of(L);
    switch (phase) {
    case PHASE_BEFORE:
        plan_meet(process->actor, ANCHOR_BEFORE, &process->action);
        if (process_is_held(process)) return process_wait(L, 0, PHASE_ENTER, proceed);
        G_GNUC_FALLTHROUGH;
    case PHASE_ENTER:
        process->trouble = plan_begin(process->actor, &process->action);
        process->service = SERVICE_CALLED;
        return lua_yieldk(L, 0, PHASE_SERVED, proceed);
    case PHASE_SERVED:
        if (process_is_held(process)) return process_wait(L, 0, PHASE_SERVED, proceed);
        plan_meet(process->actor, ANCHOR_AFTER, &process->action);
        if (process_is_held(process)) return process_wait(L, 0, PHASE_RETURN, proceed);
        G_GNUC_FALLTHROUGH;
    default: break;
    }
    int count = parcel_unpack(L, str_of_buffer(process->service_parcel));
    return process->service_failed ? lua_error(L) : count;
}

static int call_service(lua_State *L) {
    Str name;
    name.data = lua_tolstring(L, lua_upvalueindex(1), &name.length);
    Process *process = process_acting(L, name.data);
    process->action = (Action){.name = name, .is_service = true};
    parcel_pack_data(L, 1, g_string_truncate(process->service_parcel, 0));
    budget_spend_traffic(L, process->service_parcel->len);
    return proceed(L, LUA_OK, PHASE_BEFORE);
}

void api_open_services(lua_State *L, char **names) {
    for (; names && *names; names++) {
        api_push(L, str_of(*names));
        lua_pushcclosure(L, call_service, 1);
        lua_setglobal(L, *names);
    }
}

/* The lab's side. */

void service_announce(Process *process, Str job, int64_t ms) {
    if (process->service == SERVICE_NONE || process->service_worked) return;
    Stage *stage = process->stage;
    process->service_worked = true;
    char text[INT_TEXT_MAX + sizeof "takes  ms"] = "takes ";
    size_t length = strlen(text);
    length += int_to_text(ms, text + length);
    memcpy(text + length, " ms", sizeof " ms");
    world_record(stage->world, process->actor,
                 &(Step){.kind = STEP_SERVICE,
                         .words = &process->action.name,
                         .word_count = 1,
                         .job = job,
                         .text = ms ? str_of(text) : STR("")});
}

static int served(lua_State *L, G_GNUC_UNUSED int status, G_GNUC_UNUSED lua_KContext phase) {
    parcel_pack_data(L, 1, g_string_truncate(process_of(L)->service_parcel, 0));
    return 0;
}

static int serve(lua_State *L) {
    Process *process = process_of(L);
    lua_getfield(L, LUA_REGISTRYINDEX, SERVICES_KEY);
    api_push(L, process->action.name);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    lua_callk(L, parcel_unpack(L, str_of_buffer(process->service_parcel)), LUA_MULTRET, 0, served);
    return served(L, LUA_OK, 0);
}

/* A thread that was left in the middle of a call cannot serve another. */
void service_abandon(Process *process) {
    process->service = SERVICE_NONE;
    if (!process->server_thread || lua_status(process->server_thread) == LUA_OK) return;
    luaL_unref(process->stage->lab->state, LUA_REGISTRYINDEX, process->server_thread_ref);
    process->server_thread = NULL;
}

bool service_resume(Process *process) {
    Stage *stage = process->stage;
    if (process->service == SERVICE_CALLED) {
        if (!process->server_thread) {
            process->server_thread = lua_newthread(stage->lab->state);
            process->server_thread_ref = luaL_ref(stage->lab->state, LUA_REGISTRYINDEX);
        }
        process->service = SERVICE_RUNNING;
        process->service_worked = process->service_failed = false;
        process->actor->state = ACTOR_WORKING;
        lua_pushcfunction(process->server_thread, serve);
    }
    if (!stage_resume(stage, process->server_thread, 0) && !process->service_failed) return false;
    if (process->actor->state == ACTOR_CRASHED) return false;
    process->actor->state = ACTOR_RUNNING;
    service_announce(process, STR(""), 0);
    service_abandon(process);
    return true;
}

static Process *caller_of(lua_State *L) {
    Process *process = process_of(L);
    if (L != process->server_thread) luaL_error(L, "only a service can do this");
    return process;
}

/* sim.fail(message, job): the caller gets the message as an error that it may catch. */
static int sim_fail(lua_State *L) {
    Process *process = caller_of(L);
    Str message = api_check_str(L, 1), job = api_opt_str(L, 2);
    service_announce(process, job, 0);
    GString *told = process->stage->scratch;
    g_string_printf(told, "gets an error from %.*s: %.*s", STR_ARG(process->action.name),
                    STR_ARG(message));
    world_record(
        process->stage->world, process->actor,
        &(Step){.kind = STEP_FAULT, .fault = FAULT_FAIL, .text = str_of_buffer(told), .job = job});
    lua_settop(L, 1);
    parcel_pack_data(L, 1, g_string_truncate(process->service_parcel, 0));
    process->service_failed = true;
    return lua_yield(L, 0);
}

/* sim.reject(message): the caller misused the service. No pcall hides that. */
static int sim_reject(lua_State *L) {
    Process *process = caller_of(L);
    process->stage->running = process->thread;
    stage_stop_lua(process->stage, "bad argument to %.*s: %s", STR_ARG(process->action.name),
                   luaL_checkstring(L, 1));
}

enum { WORK_HALFWAY, WORK_DONE };

static int work(lua_State *L, G_GNUC_UNUSED int status, lua_KContext phase) {
    Process *process = process_of(L);
    if (phase == WORK_HALFWAY) {
        plan_meet(process->actor, ANCHOR_DURING, &process->action);
        return process_wait(L, process->work_left_ms, WORK_DONE, work);
    }
    if (!process->trouble.fails) return 0;
    lua_pushliteral(L, "UNAVAILABLE the service failed, and nothing was done");
    lua_replace(L, 1);
    return sim_fail(L);
}

/* sim.work(ms, job): the call takes this long. Faults strike during a call's first stretch. */
static int sim_work(lua_State *L) {
    Process *process = caller_of(L);
    int64_t ms = api_check_ms(L, 1);
    Str job = api_opt_str(L, 2);
    if (process->service_worked) return process_sleep(L, ms);
    ms += process->trouble.extra_ms;
    service_announce(process, job, ms);
    if (!process->stage->world->plan->awaiting[ANCHOR_DURING])
        return process_wait(L, ms, WORK_DONE, work);
    process->work_left_ms = ms - ms / 2;
    return process_wait(L, ms / 2, WORK_HALFWAY, work);
}

const luaL_Reg service_functions[] = {
    {"work", sim_work}, {"fail", sim_fail}, {"reject", sim_reject}, {NULL, NULL}};
