#include "lua/service.h"

#include "lua/advice.h"

#include "base/phrasebook.h"
#include "lua/boot.h"
#include "lua/process.h"
#include "lua/serialise.h"
#include "world/service.h"

/* The caller's side. */

static int return_results(lua_State *L, G_GNUC_UNUSED int status,
                          G_GNUC_UNUSED lua_KContext context) {
    const ServiceCall *call = &process_of(L)->waits_in->service;
    if (!call->failed) return deserialise(L, str_of_buffer(call->data));
    api_push(L, str_of_buffer(call->data));
    return lua_error(L);
}

static int call_service(lua_State *L) {
    Str name;
    name.data = lua_tolstring(L, lua_upvalueindex(1), &name.length);
    Thread *thread = process_acting(L, name.data)->waits_in;
    GString *arguments = service_arguments(thread);
    serialise_data(L, 1, arguments);
    budget_spend_traffic(L, arguments->len);
    return process_then(L, thread_call_service(thread, name), return_results);
}

void api_open_services(lua_State *L, char **names) {
    for (; names && *names; names++) {
        api_push(L, str_of(*names));
        lua_pushcclosure(L, call_service, 1);
        lua_setglobal(L, *names);
    }
}

/* The lab's side. */

static int keep_results(lua_State *L, G_GNUC_UNUSED int status,
                        G_GNUC_UNUSED lua_KContext context) {
    serialise_data(L, 1, g_string_truncate(process_of(L)->waits_in->service.data, 0));
    return 0;
}

static int run_service(lua_State *L) {
    const ServiceCall *call = &process_of(L)->waits_in->service;
    lua_getfield(L, LUA_REGISTRYINDEX, SERVICES_KEY);
    api_push(L, call->action.name);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    lua_callk(L, deserialise(L, str_of_buffer(call->data)), LUA_MULTRET, 0, keep_results);
    return keep_results(L, LUA_OK, 0);
}

static void prepare_coroutine(Process *process) {
    lua_State *lab = process->stage->lab->state;
    /* One that was left in the middle of a call, by a crash or a failure, cannot run another. */
    if (process->service_coroutine && lua_status(process->service_coroutine) != LUA_OK) {
        luaL_unref(lab, LUA_REGISTRYINDEX, process->service_coroutine_ref);
        process->service_coroutine = NULL;
    }
    if (!process->service_coroutine) {
        process->service_coroutine = lua_newthread(lab);
        process->service_coroutine_ref = luaL_ref(lab, LUA_REGISTRYINDEX);
    }
    lua_pushcfunction(process->service_coroutine, run_service);
}

/* The caller may belong to another driver, and then gets a process just for its services. */
static bool serve(void *stage, Thread *thread, bool from_start) {
    Process *process = thread->service.runner ? thread->service.runner : process_new(stage, thread);
    if (from_start) prepare_coroutine(process);
    return process_resume(process, process->service_coroutine, 0);
}

void stage_host_lab(Stage *stage, Program *lab) {
    stage->lab = program_take(lab, stage);
    stage->world->is_lab = true;
    stage->world->lab = (WorldLab){serve, stage};
}

static Process *caller_of(lua_State *L) {
    Process *process = process_of(L);
    if (L != process->service_coroutine) raise_in(L, "only a service can do this");
    return process;
}

/* sim.fail(message, job): the caller gets the message as an error that it may catch. */
static int sim_fail(lua_State *L) {
    Thread *thread = caller_of(L)->waits_in;
    Str message = api_check_str(L, 1), job = api_opt_str(L, 2);
    service_fail(thread, message, job);
    return lua_yield(L, 0);
}

/* sim.reject(message): the caller misused the service. No pcall hides that. */
static int sim_reject(lua_State *L) {
    Process *process = caller_of(L);
    const char *problem = phrasebook_find(str_of(luaL_checkstring(L, 1))).data;
    const char *sentence = SENTENCE("bad argument to {service}: {problem}");
    const Place places[] = {
        PLACE(service, process->waits_in->service.action.name), PLACE(problem, problem), {0}};
    if (!process->coroutine && process->actor->source)
        stage_blame_actor(process->stage, process->actor, STATUS_WRONG, sentence, places);
    if (process->coroutine) process->stage->running = process->coroutine;
    Vm *vm = vm_of(process->stage->running);
    g_string_assign(vm->raised, problem);
    vm->advice = advice_rejected;
    stage_blame_sentence(process->stage, false, sentence, places);
}

/* sim.work(ms, job): the call takes this long. */
static int sim_work(lua_State *L) {
    Thread *thread = caller_of(L)->waits_in;
    int64_t ms = api_check_ms(L, 1);
    return process_then(L, service_work(thread, ms, api_opt_str(L, 2)), process_return_nothing);
}

const luaL_Reg service_functions[] = {
    {"work", sim_work}, {"fail", sim_fail}, {"reject", sim_reject}, {NULL, NULL}};
