#include "lab/load.h"

#include "base/phrasebook.h"
#include "lab/api_events.h"
#include "lab/api_lab.h"
#include "lab/code.h"
#include "lab/declare.h"
#include "lab/edition.h"
#include "lab/lines.h"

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
    phrasebook_open(lab->folder);
    lua_State *thread = program_take(lab->code->program, stage)->thread;
    lua_settop(thread, 0);
    lua_pushcfunction(thread, declare_lab);
    lua_pushlightuserdata(thread, lab);
    stage_call(stage, thread, 1, 0);
}

static bool load(Lab *lab, lua_CFunction run_file, GError **error) {
    LabCode *code = lab->code;
    if (!code->source && !(code->source = lab_read(lab, "lab.lua", error))) return false;
    code->program = api_new_program(code->source, ROLE_LAB);
    code->program->prepare = run_file;

    g_autoptr(World) world = world_new(NULL, NULL);
    Stage *stage = stage_new(world);
    bool declared = stage_guard(stage, declare, lab);
    if (!declared) g_propagate_error(error, g_steal_pointer(&stage->error));
    stage_free(stage);
    code->program->services = code->services; /* for the files that it spawns */
    if (!declared || !edition_read(lab, error)) return false;

    /* A lab that is still being written can be run, to see what to put there. */
    if (lab->kind->has_story) lab->expected = lab_read(lab, "expected.txt", NULL);
    return true;
}

static Lab *load_with(const char *folder, lua_CFunction run_file, bool skips_hidden,
                      GError **error) {
    g_autoptr(Lab) lab = lab_new(folder);
    lab->code->skips_hidden = skips_hidden;
    return load(lab, run_file, error) ? g_steal_pointer(&lab) : NULL;
}

/* Watching lines is slow, so it is done only to place an error. */
Lab *lab_load(const char *folder, GError **error) {
    Lab *lab = load_with(folder, prepare, false, NULL);
    return lab ? lab : load_with(folder, prepare_watching_lines, false, error);
}

Lab *lab_load_without_hidden(const char *folder, GError **error) {
    return load_with(folder, prepare, true, error);
}

Lab *lab_load_source(const char *folder, Source *source, GError **error) {
    g_autoptr(Lab) lab = lab_new(folder);
    lab->code->source = source;
    return load(lab, prepare, error) ? g_steal_pointer(&lab) : NULL;
}
