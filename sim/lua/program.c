#include "lua/program.h"

#include "base/limits.h"
#include "lua/api.h"
#include "lua/sandbox.h"

/* Lua collects whenever its heap has doubled, which for a small heap is all the time. A block that
 * nobody touches makes the heap look bigger. */
enum { BALLAST_BYTES = 192 * KIB - 64 /* with its header, just within a block size */ };

/* Not the file's name: that would move the heap, and a run must not depend on where a file is. */
static const char *chunk_name(const Program *program) {
    return program->role == ROLE_LAB ? "=lab.lua" : "=script";
}

static void vm_free(void *data) {
    Vm *vm = data;
    arena_free(vm->arena);
    g_free(vm);
}

Program *program_new(const Source *source, Role role) {
    Program *program = g_new(Program, 1);
    *program = (Program){.source = source,
                         .role = role,
                         .modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)source_free),
                         .neighbours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                             (GDestroyNotify)program_free),
                         .idle = g_ptr_array_new_with_free_func(vm_free)};
    return program;
}

void program_free(Program *program) {
    if (!program) return;
    g_ptr_array_unref(program->idle);
    g_hash_table_unref(program->neighbours);
    g_hash_table_unref(program->modules);
    g_free(program);
}

static void compile(lua_State *L, const Source *source, const char *chunk) {
    Str code = source_bytes(source);
    size_t skipped = code.data[0] == '#' ? strcspn(code.data, "\n") : 0;
    if (luaL_loadbufferx(L, code.data + skipped, code.length - skipped, chunk, "t") != LUA_OK)
        lua_error(L);
}

/* A script names only Lua files that lie beside it: any other path could leak a file's lines. */
static const Source *read_beside(lua_State *L, const char *file, const char *library) {
    Program *program = vm_of(L)->program;
    if (strchr(file, '/') || !g_str_has_suffix(file, ".lua"))
        luaL_error(L, "'%s' must be the name of a .lua file in this file's folder", file);
    Source *source = g_hash_table_lookup(program->modules, file);
    if (source) return source;

    char *folder = g_path_get_dirname(program->source->name);
    char *path = g_build_filename(folder, file, NULL);
    if (library && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_free(path);
        path = g_build_filename(library, file, NULL);
    }
    GError *error = NULL;
    source = source_read(path, LIMIT_SCRIPT_BYTES, &error);
    g_free(folder);
    g_free(path);
    if (!source) api_raise(L, error);
    g_hash_table_insert(program->modules, g_strdup(file), source);
    return source;
}

void program_load_module(lua_State *L, const char *name, const char *library) {
    const char *chunk = lua_pushfstring(L, "=%s.lua", name);
    compile(L, read_beside(L, chunk + 1, library), chunk);
    lua_remove(L, -2);
}

Program *program_neighbour(lua_State *L, const char *file) {
    Program *program = vm_of(L)->program;
    Program *neighbour = g_hash_table_lookup(program->neighbours, file);
    if (neighbour) return neighbour;
    neighbour = program_new(read_beside(L, file, NULL),
                            program->role == ROLE_LAB ? ROLE_STUDENT : program->role);
    neighbour->services = program->services;
    g_hash_table_insert(program->neighbours, g_strdup(file), neighbour);
    return neighbour;
}

const Source *program_source_of(const Program *program, const char *chunk) {
    if (strcmp(chunk, chunk_name(program) + 1) == 0) return program->source;
    return g_hash_table_lookup(program->modules, chunk);
}

static void alarm_budget(void *vm) {
    budget_look_soon(((Vm *)vm)->stage);
}

static int panic(lua_State *L) {
    stage_stop_on_error(vm_of(L)->stage, L);
}

static int furnish(lua_State *L) {
    const Program *program = vm_of(L)->program;
    sandbox_open(L);
    api_open_redis(L);
    api_open_entries(L);
    api_open_process(L);
    if (program->role != ROLE_STUDENT) api_open_scenario(L);
    if (program->role == ROLE_STUDENT) api_open_services(L, program->services);
    compile(L, program->source, chunk_name(program));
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

    /* A state boots for the first run that needs it, and that run must not be the poorer. */
    Spent spent = vm->stage->spent[vm->program->role];
    lua_pushcfunction(thread, furnish);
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
            stage_stop(stage, STATUS_BROKEN, "this machine has no memory for another actor");
        vm = g_new(Vm, 1);
        *vm = (Vm){.program = program, .arena = arena, .usage = arena_usage(arena)};
        *vm->usage = (Usage){.alarm = alarm_budget, .context = vm};
    }
    vm->stage = stage;
    g_ptr_array_add(stage->vms, vm);
    if (vm->thread)
        arena_restore(vm->arena);
    else
        boot(vm);
    vm->usage->allocated_bytes = 0;
    return vm;
}

void vm_give_back(Vm *vm) {
    if (vm->thread)
        g_ptr_array_add(vm->program->idle, vm);
    else
        vm_free(vm);
}
