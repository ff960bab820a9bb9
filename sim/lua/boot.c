#include "lua/boot.h"

#include "base/limits.h"

/* Lua collects whenever its heap has doubled, which for a small heap is all the time. A block that
 * nobody touches makes the heap look bigger. */
enum { BALLAST_BYTES = 192 * KIB - 64 /* with its header, just within a block size */ };

static void alarm_budget(void *vm) {
    budget_look_soon(((Vm *)vm)->stage);
}

static int panic(lua_State *L) {
    stage_stop_on_error(vm_of(L)->stage, L);
}

static int load_everything(lua_State *L) {
    const Program *program = vm_of(L)->program;
    program->open_libraries(L);
    program_load(L);
    if (program->prepare) program->prepare(L);
    return 1;
}

/* Lua's table of strings grows by being built anew. Strings that are soon collected have it do that
 * before the image is taken, and not in every run. */
static void make_room_for_strings(lua_State *L) {
    enum { ROOM = 200 };
    lua_createtable(L, ROOM, 0);
    for (int i = 1; i <= ROOM; i++) {
        lua_pushlstring(L, (const char *)&i, sizeof i);
        lua_rawseti(L, -2, i);
    }
    lua_pop(L, 1);
}

static void boot(Vm *vm) {
    lua_State *L = vm->state = lua_newstate(arena_resize, vm->arena);
    *(Vm **)lua_getextraspace(L) = vm;
    lua_atpanic(L, panic);
    budget_watch(L);
    Str ballast = {lua_newuserdatauv(L, BALLAST_BYTES, 0), BALLAST_BYTES};
    lua_State *thread = lua_newthread(L);

    /* Booting is free. Otherwise the first run to need a state would have less budget than the
     * rest. */
    Spent spent = vm->stage->spent[vm->program->role];
    lua_pushcfunction(thread, load_everything);
    stage_call(vm->stage, thread, 0, 1);
    vm->stage->spent[vm->program->role] = spent;

    lua_gc(L, LUA_GCCOLLECT);
    make_room_for_strings(L);
    lua_gc(L, LUA_GCCOLLECT);
    arena_save(vm->arena, ballast);
    vm->thread = thread;
}

Vm *program_take(Program *program, Stage *stage) {
    Vm *vm;
    if (program->idle->len) {
        vm = g_ptr_array_steal_index(program->idle, program->idle->len - 1);
    } else {
        Arena *arena = arena_new((size_t)budget_of(program->role)->memory_bytes);
        if (!arena)
            stage_stop(stage, STATUS_BROKEN,
                       SENTENCE("this machine has no memory for another actor"));
        vm = g_new(Vm, 1);
        *vm = (Vm){.program = program,
                   .arena = arena,
                   .usage = arena_usage(arena),
                   .raised = g_string_new(NULL),
                   .raised_as_shown = g_string_new(NULL)};
        *vm->usage = (Usage){.alarm = alarm_budget, .context = vm};
    }
    vm->stage = stage;
    vm->held_bytes = 0;
    vm->advice = NULL;
    g_ptr_array_add(stage->vms, vm);
    if (vm->thread)
        arena_restore(vm->arena);
    else
        boot(vm);
    vm->usage->allocated_bytes = 0;
    return vm;
}
