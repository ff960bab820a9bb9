#include "lab/lab.h"

#include "base/file.h"
#include "base/limits.h"
#include "lab/code.h"
#include "lab/lines.h"
#include "lab/problem.h"

static void check_free(void *data) {
    Check *check = data;
    g_free(check->name);
    g_free(check->title);
    g_free(check->hint);
    g_free(check);
}

static void setting_clear(void *data) {
    Setting *setting = data;
    g_free(setting->name);
    schedule_free(setting->schedule);
}

static void keep_hidden(lua_State *L) {
    char *folder = g_path_get_dirname(vm_of(L)->program->source->name);
    bool has_hidden = file_is_in(folder, LAB_HIDDEN_FILE);
    g_free(folder);
    lua_newtable(L);
    if (has_hidden) {
        program_load_module(L, "hidden", NULL);
        lua_call(L, 0, 1);
        if (!lua_istable(L, -1))
            raise_in(L, "hidden.lua must end by returning a list of schedules");
        lua_remove(L, -2);
    }
    lua_setfield(L, LUA_REGISTRYINDEX, HIDDEN_KEY);
}

/* Runs lab.lua. What it has built by then is what every schedule starts from. */
static int run_lab_file(lua_State *L, bool watches_lines) {
    api_open_lab(L);
    api_open_events(L);
    if (watches_lines)
        lines_call_watched(L);
    else
        lua_call(L, 0, 1);
    if (!lua_istable(L, -1)) raise_in(L, "lab.lua must end by returning a table");
    lua_getfield(L, -1, "services");
    lua_setfield(L, LUA_REGISTRYINDEX, SERVICES_KEY);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    keep_hidden(L);
    return 1;
}

static int prepare(lua_State *L) {
    return run_lab_file(L, false);
}

static int prepare_watching_lines(lua_State *L) {
    return run_lab_file(L, true);
}

static void declare(Stage *stage, void *context) {
    Lab *lab = context;
    lua_State *thread = program_take(lab->code->program, stage)->thread;
    lua_settop(thread, 0);
    lua_pushcfunction(thread, declare_lab);
    lua_pushlightuserdata(thread, lab);
    stage_call(stage, thread, 1, 0);
}

Source *lab_read(const Lab *lab, const char *file, GError **error) {
    g_autofree char *path = g_build_filename(lab->folder, file, NULL);
    g_autoptr(GError) cause = NULL;
    Source *source = source_read(path, LIMIT_SCRIPT_BYTES, &cause);
    if (!source) fail_with(error, STATUS_BROKEN, "{cause}", PLACE(cause, cause->message));
    return source;
}

static bool load(Lab *lab, lua_CFunction run_file, GError **error) {
    LabCode *code = lab->code;
    if (!(code->source = lab_read(lab, "lab.lua", error))) return false;
    code->program = api_new_program(code->source, ROLE_LAB);
    code->program->prepare = run_file;

    g_autoptr(World) world = world_new(NULL, NULL);
    Stage *stage = stage_new(world);
    bool declared = stage_guard(stage, declare, lab);
    if (!declared) g_propagate_error(error, g_steal_pointer(&stage->error));
    stage_free(stage);
    code->program->services = code->services; /* for the files that it spawns */
    if (!declared) return false;

    /* A lab that is still being written can be run, to see what to put there. */
    if (lab->kind == LAB_CODE) lab->expected = lab_read(lab, "expected.txt", NULL);
    return true;
}

static Lab *load_with(const char *folder, lua_CFunction run_file, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autoptr(Lab) lab = g_new0(Lab, 1);
    lab->folder = g_strdup(folder);
    lab->name = g_path_get_basename(whole);
    lab->checks = g_ptr_array_new_with_free_func(check_free);
    lab->code = g_new0(LabCode, 1);
    lab->code->settings = g_array_new(FALSE, TRUE, sizeof(Setting));
    g_array_set_clear_func(lab->code->settings, setting_clear);
    lab->code->hidden = g_ptr_array_new_with_free_func((GDestroyNotify)schedule_free);
    bounds_init(&lab->code->bounds);
    return load(lab, run_file, error) ? g_steal_pointer(&lab) : NULL;
}

Lab *lab_load(const char *folder, GError **error) {
    Lab *lab = load_with(folder, prepare, NULL);
    return lab ? lab : load_with(folder, prepare_watching_lines, error);
}

Lab *lab_open(const char *name, GError **error) {
    g_autofree char *folder = lab_find(name, error);
    return folder ? lab_load(folder, error) : NULL;
}

void lab_free(Lab *lab) {
    if (!lab) return;
    program_free(lab->code->program);
    source_free(lab->code->source);
    g_strfreev(lab->code->services);
    g_strfreev(lab->code->lends);
    g_strfreev(lab->code->victims);
    g_array_unref(lab->code->settings);
    g_ptr_array_unref(lab->code->hidden);
    bounds_clear(&lab->code->bounds);
    g_free(lab->code);
    source_free(lab->expected);
    g_ptr_array_unref(lab->checks);
    g_strfreev(lab->hints);
    g_free(lab->title);
    g_free(lab->name);
    g_free(lab->folder);
    g_free(lab);
}

size_t lab_own_check(const Lab *lab, const char *name) {
    for (size_t i = lab->code->own_checks; i < lab->checks->len; i++)
        if (strcmp(((Check *)lab->checks->pdata[i])->name, name) == 0) return i;
    return 0;
}

const char *lab_suffix(const Lab *lab) {
    return lab->kind == LAB_CODE ? ".lua" : lab->kind == LAB_BREAK ? ".faults" : ".redis";
}

char *lab_answer_name(const Lab *lab) {
    return g_strconcat(lab->name, lab_suffix(lab), NULL);
}

char *lab_starter_path(const Lab *lab) {
    g_autofree char *name = g_strconcat("starter", lab_suffix(lab), NULL);
    return g_build_filename(lab->folder, name, NULL);
}

Source *lab_starter(Lab *lab, uint64_t seed, GError **error) {
    g_autofree char *path = lab_starter_path(lab);
    if (lab->kind != LAB_PREDICT) return lab_read(lab, strrchr(path, '/') + 1, error);
    g_autofree char *worksheet = problem_worksheet(lab, seed, error);
    return worksheet ? source_new(path, str_of(worksheet), error) : NULL;
}
