#include "lab/declare.h"

#include "base/file.h"
#include "base/phrasebook.h"
#include "lab/code.h"
#include "lab/fields.h"
#include "lab/kinds.h"
#include "lab/values.h"

enum { USUAL_SCHEDULES = 1500 };

static void read_schedule(lua_State *L, const LabCode *code, Schedule *schedule) {
    schedule->seed = (uint64_t)fields_count(L, "seed", 0, 1);
    bounds_read_schedule(L, schedule->faults, code->services);
}

static void read_setting(lua_State *L, void *into) {
    LabCode *code = into;
    guint index = code->settings->len;
    LabSetting *setting =
        &g_array_index(g_array_set_size(code->settings, index + 1), LabSetting, index);
    setting->schedule = schedule_new(1);
    setting->schedule->setting = index;
    bool is_marked_hidden = lua_getfield(L, -1, "hidden") == LUA_TBOOLEAN && lua_toboolean(L, -1);
    lua_pop(L, 1);
    if (is_marked_hidden && index >= SETTING_DIRECTED)
        refuse_field(L, "hidden",
                     "students can read lab.lua, so nothing in it is hidden. Move this schedule to "
                     "hidden.lua, beside lab.lua, which returns a list like 'directed'");
    setting->name = fields_text(L, "name", index >= SETTING_DIRECTED);
    setting->jobs = (uint32_t)fields_count(L, "jobs", 1, 0);
    read_schedule(L, code, setting->schedule);
}

/* A student's copy of the lab lacks it, so its replay token must hold all of it. It is therefore no
 * setting of its own, but the plain one with other values. */
static void read_hidden_schedule(lua_State *L, void *into) {
    LabCode *code = into;
    Schedule *schedule = schedule_new(1);
    g_ptr_array_add(code->hidden, schedule);
    schedule->setting = SETTING_PLAIN;
    schedule->values = lua_istable(L, -1) ? values_from_lua(L, -1) : NULL;
    if (!json_is_object(schedule->values))
        raise_in(L,
                 "schedule {number} of hidden.lua must be a table of names that hold only numbers, "
                 "strings, booleans and tables of these",
                 PLACE(number, code->hidden->len));
    schedule->jobs = (uint32_t)fields_count(L, "jobs", 1, 0);
    read_schedule(L, code, schedule);
    static const char *const kept_elsewhere[] = {"name", "seed", "jobs", "faults", "hidden"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept_elsewhere); i++)
        json_object_del(schedule->values, kept_elsewhere[i]);
    const char *name = bounds_exceeded(&code->bounds, schedule->values);
    if (name)
        raise_in(L, "in schedule {number} of hidden.lua, '{name}' lies outside the lab's range",
                 PLACE(number, code->hidden->len), PLACE(name, name));
}

/* The state that every run starts from has been copied by now. So hidden.lua leaves no trace in it,
 * and a run is the same in the teacher's copy of the lab and in the student's. */
static void read_hidden(lua_State *L, Lab *lab) {
    if (lab->code->skips_hidden || !file_is_in(lab->folder, LAB_HIDDEN_FILE)) return;
    program_load_module(L, "hidden", NULL);
    lua_call(L, 0, 1);
    bool is_list = lua_istable(L, -1);
    if (is_list && lua_rawlen(L, -1) == 0) { /* one schedule with no list around it, perhaps */
        lua_pushnil(L);
        is_list = !lua_next(L, -2);
    }
    if (!is_list) raise_in(L, "hidden.lua must end by returning a list of schedules");
    if (!lab->kind->is_explored && lua_rawlen(L, -1))
        raise_in(L, "only a code lab can have a hidden.lua");
    fields_each(L, read_hidden_schedule, lab->code);
}

static void read_settings(lua_State *L, LabCode *code) {
    static const char *const names[] = {[SETTING_STORY] = "story", [SETTING_PLAIN] = "setting"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!fields_push(L, names[i], LUA_TTABLE, false)) lua_newtable(L);
        read_setting(L, code);
        lua_pop(L, 1);
    }
    fields_list(L, "directed", LUA_TTABLE, read_setting, code);
    LabSetting *settings = &g_array_index(code->settings, LabSetting, 0);
    for (guint i = 0; i < code->settings->len; i++)
        if (!settings[i].jobs) settings[i].jobs = settings[SETTING_PLAIN].jobs;
}

static Check *add_check(Lab *lab, const char *name, const char *title) {
    Check *check = g_new(Check, 1);
    *check = (Check){.name = g_strdup(name), .title = title ? say(title) : NULL};
    g_ptr_array_add(lab->checks, check);
    return check;
}

static void read_check(lua_State *L, void *into) {
    Lab *lab = into;
    fields_allow(L, (const char *[]){"name", "title", "hint", "points", "progress", "judge", NULL},
                 false);
    if (!lab->kind->mark_worksheet) fields_require_function(L, "judge");
    Check *check = add_check(lab, NULL, NULL);
    check->name = fields_text(L, "name", true);
    check->title = fields_text(L, "title", true);
    check->hint = fields_text(L, "hint", false);
    check->points = fields_count(L, "points", 0, 1);
    check->progress = fields_flag(L, "progress");
    for (guint i = 0; i + 1 < lab->checks->len; i++)
        if (strcmp(((Check *)lab->checks->pdata[i])->name, check->name) == 0)
            refuse_field(L, "name", "two checks are named '{name}'", PLACE(name, check->name));
}

static void read_checks(lua_State *L, Lab *lab) {
    add_check(lab, "runs", SENTENCE("it runs without an error"))->progress = true;
    if (lab->kind->has_story) {
        Check *story = add_check(lab, "story", SENTENCE("the story ends as expected"));
        fields_push(L, "story", LUA_TTABLE, true);
        story->points = fields_count(L, "points", 0, 2);
        lua_pop(L, 1);
    }
    lab->code->first_declared_check = lab->checks->len;
    g_assert(lab->code->first_declared_check ==
             1 + (lab->kind->has_story ? CHECK_STORY : CHECK_RUNS));
    fields_list(L, "checks", LUA_TTABLE, read_check, lab);

    bool has_progress = false;
    for (size_t i = lab->code->first_declared_check; i < lab->checks->len; i++)
        has_progress |= ((Check *)lab->checks->pdata[i])->progress;
    if (lab->checks->len == lab->code->first_declared_check)
        refuse_field(L, "checks", "'checks' must list a check");
    if (lab->kind->is_program && !has_progress)
        refuse_field(L, "checks",
                     "one check must have progress = true, or doing nothing earns points");
}

static void append(char ***list, const char *text) {
    guint length = g_strv_length(*list);
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(text);
    (*list)[length + 1] = NULL;
}

static void read_string(lua_State *L, void *list) {
    append(list, lua_tostring(L, -1));
}

static void read_services(lua_State *L, LabCode *code) {
    code->services = g_new0(char *, 1);
    if (!fields_push(L, "services", LUA_TTABLE, false)) return;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1))
            refuse_item(L, "'services' must map names to functions");
        append(&code->services, lua_tostring(L, -2));
    }
    lua_pop(L, 1);
}

/* A break lab's settings are its checks: each is one run, with the faults of one section. */
static void read_sections(lua_State *L, Lab *lab) {
    LabCode *code = lab->code;
    code->lends = g_new0(char *, 1);
    code->victims = g_new0(char *, 1);
    fields_list(L, "lends", LUA_TSTRING, read_string, &code->lends);
    fields_list(L, "victims", LUA_TSTRING, read_string, &code->victims);
    if (!*code->lends)
        refuse_field(L, "lends", "'lends' must list the kinds of fault that a student may use");
    if (code->settings->len > SETTING_DIRECTED)
        refuse_field(L, "directed", "a break lab has no directed schedules");
    for (size_t i = code->first_declared_check; i < lab->checks->len; i++) {
        LabSetting section = *lab_setting(lab, SETTING_PLAIN);
        section.name = g_strdup(((Check *)lab->checks->pdata[i])->name);
        section.schedule = schedule_copy(section.schedule);
        section.schedule->setting = code->settings->len;
        g_array_append_val(code->settings, section);
    }
}

static const LabKind *read_kind(lua_State *L) {
    const LabKind *kind = lab_kinds;
    if (!fields_push(L, "kind", LUA_TSTRING, false)) return kind;
    while (kind->name && strcmp(kind->name, lua_tostring(L, -1)) != 0) kind++;
    lua_pop(L, 1);
    if (!kind->name) refuse_field(L, "kind", "'kind' is code, type, predict or break");
    return kind;
}

static void translate(Lab *lab) {
    phrasebook_replace(&lab->title);
    for (char **hint = lab->hints; *hint; hint++) phrasebook_replace(hint);
    for (size_t i = lab->code->first_declared_check; i < lab->checks->len; i++) {
        Check *check = lab->checks->pdata[i];
        phrasebook_replace(&check->title);
        phrasebook_replace(&check->hint);
    }
}

int declare_lab(lua_State *L) {
    Lab *lab = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    fields_allow(L,
                 (const char *[]){"title",     "kind",     "version", "hints",       "setting",
                                  "story",     "directed", "faults",  "most_faults", "least_jobs",
                                  "schedules", "services", "play",    "outcome",     "checks",
                                  "problem",   "lends",    "victims", "ranges",      "figures",
                                  "is_fair",   NULL},
                 false);
    lab->title = fields_text(L, "title", true);
    lab->kind = read_kind(L);
    lab->version = (uint32_t)fields_count(L, "version", 1, 1);
    lab->hints = g_new0(char *, 1);
    fields_list(L, "hints", LUA_TSTRING, read_string, &lab->hints);

    for (const char *const *name = lab->kind->functions; *name; name++)
        fields_require_function(L, *name);
    read_services(L, lab->code);
    read_settings(L, lab->code);
    bounds_read(L, &lab->code->bounds, lab->code->services);
    if (fields_push(L, "is_fair", LUA_TFUNCTION, false)) lua_pop(L, 1);
    lab->code->schedules = (size_t)fields_count(L, "schedules", 1, USUAL_SCHEDULES);
    lab->code->least_jobs = (uint32_t)fields_count(L, "least_jobs", 1, 1);
    read_checks(L, lab);
    if (lab->kind->has_sections) read_sections(L, lab);
    read_hidden(L, lab);
    translate(lab);
    return 0;
}
