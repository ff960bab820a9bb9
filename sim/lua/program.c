#include "lua/program.h"

#include "base/limits.h"

/* Not the file's name: that would move the heap, and a run must not depend on where a file is. */
static const char *chunk_name(const Program *program) {
    return program->role == ROLE_LAB ? "=lab.lua" : "=script";
}

static void vm_free(void *data) {
    Vm *vm = data;
    arena_free(vm->arena);
    g_string_free(vm->raised, TRUE);
    g_string_free(vm->raised_as_shown, TRUE);
    g_free(vm);
}

Program *program_new(const Source *source, Role role, void (*open_libraries)(lua_State *L)) {
    Program *program = g_new(Program, 1);
    *program = (Program){
        .source = source,
        .role = role,
        .open_libraries = open_libraries,
        .assigned_globals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .modules =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_free),
        .neighbours =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)program_free),
        .idle = g_ptr_array_new_with_free_func(vm_free)};
    return program;
}

void program_free(Program *program) {
    if (!program) return;
    g_ptr_array_unref(program->idle);
    g_hash_table_unref(program->neighbours);
    g_hash_table_unref(program->modules);
    g_hash_table_unref(program->assigned_globals);
    g_free(program);
}

Str program_code(const Source *source) {
    Str code = source_bytes(source);
    size_t skipped = code.data[0] == '#' ? strcspn(code.data, "\n") : 0;
    return (Str){code.data + skipped, code.length - skipped};
}

static void compile(lua_State *L, const Source *source, const char *chunk) {
    Str code = program_code(source);
    if (luaL_loadbufferx(L, code.data, code.length, chunk, "t") != LUA_OK) lua_error(L);
}

void program_load(lua_State *L) {
    const Program *program = vm_of(L)->program;
    compile(L, program->source, chunk_name(program));
}

/* Frees the path. The program keeps the file under the name that Lua will report. */
static const Source *read_and_keep(lua_State *L, char *path, const char *chunk) {
    GError *error = NULL;
    Source *source = source_read(path, LIMIT_SCRIPT_BYTES, &error);
    g_free(path);
    if (!source) api_raise(L, error);
    g_hash_table_insert(vm_of(L)->program->modules, g_strdup(chunk), source);
    return source;
}

/* A script names only Lua files that lie beside it: any other path could leak a file's lines. */
static const Source *read_beside(lua_State *L, const char *file, const char *library) {
    Program *program = vm_of(L)->program;
    if (strchr(file, '/') || !g_str_has_suffix(file, ".lua"))
        raise_in(L, "'{file}' must be the name of a .lua file in this file's folder",
                 PLACE(file, file));
    Source *source = g_hash_table_lookup(program->modules, file);
    if (source) return source;

    char *folder = g_path_get_dirname(program->source->name);
    char *path = g_build_filename(folder, file, NULL);
    if (library && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_free(path);
        path = g_build_filename(library, file, NULL);
    }
    g_free(folder);
    return read_and_keep(L, path, file);
}

void program_load_module(lua_State *L, const char *name, const char *library) {
    const char *chunk = lua_pushfstring(L, "=%s.lua", name);
    compile(L, read_beside(L, chunk + 1, library), chunk);
    lua_remove(L, -2);
}

void program_load_from_library(lua_State *L, const char *name, const char *library) {
    const char *chunk = lua_pushfstring(L, "=lib/%s.lua", name);
    const Source *source = g_hash_table_lookup(vm_of(L)->program->modules, chunk + 1);
    if (!source)
        source = read_and_keep(L, g_strconcat(library, "/", name, ".lua", NULL), chunk + 1);
    compile(L, source, chunk);
    lua_remove(L, -2);
}

Program *program_neighbour(lua_State *L, const char *file) {
    Program *program = vm_of(L)->program;
    Program *neighbour = g_hash_table_lookup(program->neighbours, file);
    if (neighbour) return neighbour;
    neighbour = program_new(read_beside(L, file, NULL),
                            program->role == ROLE_LAB ? ROLE_STUDENT : program->role,
                            program->open_libraries);
    neighbour->services = program->services;
    g_hash_table_insert(program->neighbours, g_strdup(file), neighbour);
    return neighbour;
}

const Source *program_source_of(const Program *program, const char *chunk) {
    if (strcmp(chunk, chunk_name(program) + 1) == 0) return program->source;
    return g_hash_table_lookup(program->modules, chunk);
}

void vm_give_back(Vm *vm) {
    if (!vm->thread) {
        vm_free(vm);
        return;
    }
    arena_shrink(vm->arena);
    g_ptr_array_add(vm->program->idle, vm);
}
