/* Reading the table that lab.lua returns. What is read goes straight into the Lab, which owns it
 * even if an error cuts the reading short. */
#include "base/limits.h"
#include "base/text.h"
#include "lab/code.h"
#include "world/plan.h"

/* A table has no line numbers, so the error points at the first line that has `needle`. */
static int refuse(lua_State *L, const char *needle, const char *message) {
    const char *text = vm_of(L)->program->source->text;
    const char *returned = strstr(text, "\nreturn {"),
               *found = strstr(returned ? returned : text, needle);
    if (!found) found = strstr(text, needle);
    if (!found) found = returned ? returned + 1 : text;
    int line = 1;
    for (; text < found; text++) line += *text == '\n';
    lua_pushfstring(L, "lab.lua:%d: %s", line, message);
    return lua_error(L);
}

/* Pushes a field of the table on top, if it is there. */
static bool push_field(lua_State *L, const char *name, int type, bool required) {
    int found = lua_getfield(L, -1, name);
    if (found == type) return true;
    if (found != LUA_TNIL || required)
        refuse(L, name, lua_pushfstring(L, "'%s' must be a %s", name, lua_typename(L, type)));
    lua_pop(L, 1);
    return false;
}

static void require_function(lua_State *L, const char *name) {
    push_field(L, name, LUA_TFUNCTION, true);
    lua_pop(L, 1);
}

static char *read_text(lua_State *L, const char *name, bool required) {
    if (!push_field(L, name, LUA_TSTRING, required)) return NULL;
    char *text = g_utf8_make_valid(lua_tostring(L, -1), -1);
    lua_pop(L, 1);
    return text;
}

static int read_number(lua_State *L, const char *name, int least, int otherwise) {
    if (!push_field(L, name, LUA_TNUMBER, false)) return otherwise;
    lua_Integer number = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : -1;
    if (number < least || number > LIMIT_LAB_JOBS)
        refuse(L, name,
               lua_pushfstring(L, "'%s' must be a whole number from %d to %d", name, least,
                               LIMIT_LAB_JOBS));
    lua_pop(L, 1);
    return (int)number;
}

/* A misspelt key would otherwise be a rule that is silently never checked. */
static void allow_keys(lua_State *L, const char *const *keys) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "?";
        if (g_strv_contains(keys, key)) continue;
        const char *nearest = text_nearest(key, keys);
        refuse(L, key,
               nearest ? lua_pushfstring(L, "unknown key '%s'; did you mean '%s'?", key, nearest)
                       : lua_pushfstring(L, "unknown key '%s'", key));
    }
}

/* Calls `read` with each item of the list `name` on top of the stack. */
static void read_list(lua_State *L, const char *name, int type, void (*read)(lua_State *, void *),
                      void *into) {
    if (!push_field(L, name, LUA_TTABLE, false)) return;
    luaL_checkstack(L, 12, NULL);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        if (lua_type(L, -1) != type)
            refuse(L, name,
                   lua_pushfstring(L, "each of '%s' must be a %s", name, lua_typename(L, type)));
        read(L, into);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}

/* A fault on a misspelt or renamed service would never strike, and let wrong answers pass. */
static void require_action(lua_State *L, const char *written, const char *action) {
    if (!*action || action_is_built_in(action)) return;
    const Lab *lab = lua_touserdata(L, 1); /* declare_lab's argument */
    for (char **service = lab->code->services; *service; service++)
        if (g_ascii_strcasecmp(*service, action) == 0) return;
    refuse(L, written,
           lua_pushfstring(L, "'%s' is neither a command nor one of the lab's services", action));
}

/* "crash alice|bob before|after ack" stands for four faults. */
static void add_faults(lua_State *L, const char *written, const char *text, GArray *faults) {
    size_t bar = strcspn(text, "|:");
    if (text[bar] != '|') {
        Fault fault;
        GError *error = NULL;
        if (!fault_parse(str_of(text), &fault, &error)) {
            lua_pushstring(L, error->message);
            g_error_free(error);
            refuse(L, written, lua_tostring(L, -1));
        }
        require_action(L, written, fault.action);
        g_array_append_val(faults, fault);
        return;
    }
    size_t start = bar, end = bar + strcspn(text + bar, " :");
    while (start > 0 && text[start - 1] != ' ') start--;
    luaL_checkstack(L, 6, NULL);
    for (size_t at = start, length; at < end; at += length + 1) {
        length = strcspn(text + at, "| :");
        lua_pushlstring(L, text, start);
        lua_pushlstring(L, text + at, length);
        lua_pushstring(L, text + end);
        lua_concat(L, 3);
        add_faults(L, written, lua_tostring(L, -1), faults);
        lua_pop(L, 1);
    }
}

static void read_fault(lua_State *L, void *faults) {
    add_faults(L, lua_tostring(L, -1), lua_tostring(L, -1), faults);
}

static void read_setting(lua_State *L, void *into) {
    GArray *settings = into;
    guint index = settings->len;
    Setting *setting = &g_array_index(g_array_set_size(settings, index + 1), Setting, index);
    setting->schedule = schedule_new(1);
    setting->schedule->setting = index;
    setting->schedule->seed = (uint64_t)read_number(L, "seed", 0, 1);
    setting->name = read_text(L, "name", index >= SETTING_DIRECTED);
    setting->jobs = (uint32_t)read_number(L, "jobs", 1, 0);
    read_list(L, "faults", LUA_TSTRING, read_fault, setting->schedule->faults);
}

static void read_settings(lua_State *L, LabCode *code) {
    static const char *const names[] = {[SETTING_STORY] = "story", [SETTING_PLAIN] = "setting"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!push_field(L, names[i], LUA_TTABLE, false)) lua_newtable(L);
        read_setting(L, code->settings);
        lua_pop(L, 1);
    }
    read_list(L, "directed", LUA_TTABLE, read_setting, code->settings);
    Setting *settings = &g_array_index(code->settings, Setting, 0);
    for (guint i = 0; i < code->settings->len; i++)
        if (!settings[i].jobs) settings[i].jobs = settings[SETTING_PLAIN].jobs;
}

static Check *add_check(Lab *lab, const char *name, const char *title) {
    Check *check = g_new(Check, 1);
    *check = (Check){.name = g_strdup(name), .title = g_strdup(title)};
    g_ptr_array_add(lab->checks, check);
    return check;
}

static void read_check(lua_State *L, void *into) {
    Lab *lab = into;
    allow_keys(L, (const char *[]){"name", "title", "hint", "points", "progress", "judge", NULL});
    if (lab->kind != LAB_PREDICT) require_function(L, "judge");
    Check *check = add_check(lab, NULL, NULL);
    check->name = read_text(L, "name", true);
    check->title = read_text(L, "title", true);
    check->hint = read_text(L, "hint", false);
    check->points = read_number(L, "points", 0, 1);
    lua_getfield(L, -1, "progress");
    check->progress = lua_toboolean(L, -1);
    lua_pop(L, 1);
    for (guint i = 0; i + 1 < lab->checks->len; i++)
        if (strcmp(((Check *)lab->checks->pdata[i])->name, check->name) == 0)
            refuse(L, check->name, lua_pushfstring(L, "two checks are named '%s'", check->name));
}

static void read_checks(lua_State *L, Lab *lab) {
    add_check(lab, "runs", "it runs without an error")->progress = true;
    if (lab->kind == LAB_CODE) {
        Check *story = add_check(lab, "story", "the story ends as expected");
        push_field(L, "story", LUA_TTABLE, true);
        story->points = read_number(L, "points", 0, 2);
        lua_pop(L, 1);
    }
    lab->code->own_checks = lab->checks->len;
    read_list(L, "checks", LUA_TTABLE, read_check, lab);

    bool has_progress = false;
    for (size_t i = lab->code->own_checks; i < lab->checks->len; i++)
        has_progress |= ((Check *)lab->checks->pdata[i])->progress;
    if (lab->checks->len == lab->code->own_checks)
        refuse(L, "checks", "'checks' must list a check");
    if (lab->kind == LAB_CODE && !has_progress)
        refuse(L, "checks", "one check must have progress = true, or doing nothing earns points");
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
    if (!push_field(L, "services", LUA_TTABLE, false)) return;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1))
            refuse(L, "services", "'services' must map names to functions");
        append(&code->services, lua_tostring(L, -2));
    }
    lua_pop(L, 1);
}

/* A break lab's settings are its checks: each is one run, with the faults of one section. */
static void read_sections(lua_State *L, Lab *lab) {
    LabCode *code = lab->code;
    code->lends = g_new0(char *, 1);
    code->victims = g_new0(char *, 1);
    read_list(L, "lends", LUA_TSTRING, read_string, &code->lends);
    read_list(L, "victims", LUA_TSTRING, read_string, &code->victims);
    if (!*code->lends)
        refuse(L, "lends", "'lends' must list the kinds of fault that a student may use");
    if (code->settings->len > SETTING_DIRECTED)
        refuse(L, "directed", "a break lab has no directed schedules");
    for (size_t i = code->own_checks; i < lab->checks->len; i++) {
        Setting section = *lab_setting(lab, SETTING_PLAIN);
        section.name = g_strdup(((Check *)lab->checks->pdata[i])->name);
        section.schedule = schedule_copy(section.schedule);
        section.schedule->setting = code->settings->len;
        g_array_append_val(code->settings, section);
    }
}

const char *const lab_kind_names[LAB_KINDS] = {"code", "type", "predict", "break"};

static LabKind read_kind(lua_State *L) {
    if (!push_field(L, "kind", LUA_TSTRING, false)) return LAB_CODE;
    size_t kind = 0;
    while (kind < LAB_KINDS && strcmp(lab_kind_names[kind], lua_tostring(L, -1)) != 0) kind++;
    if (kind == LAB_KINDS) refuse(L, "kind", "'kind' is code, type, predict or break");
    lua_pop(L, 1);
    return (LabKind)kind;
}

int declare_lab(lua_State *L) {
    Lab *lab = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    allow_keys(L,
               (const char *[]){"title", "kind", "version", "hints", "setting", "story", "directed",
                                "faults", "most_faults", "least_jobs", "services", "play",
                                "outcome", "checks", "problem", "lends", "victims", NULL});
    lab->title = read_text(L, "title", true);
    lab->kind = read_kind(L);
    lab->version = (uint32_t)read_number(L, "version", 1, 1);
    lab->hints = g_new0(char *, 1);
    read_list(L, "hints", LUA_TSTRING, read_string, &lab->hints);

    require_function(L, lab->kind == LAB_PREDICT ? "problem" : "play");
    if (lab->kind == LAB_CODE) require_function(L, "outcome");
    read_services(L, lab->code);
    read_settings(L, lab->code);
    read_list(L, "faults", LUA_TSTRING, read_fault, lab->code->allowed);
    lab->code->most_faults = read_number(L, "most_faults", 1, 3);
    lab->code->least_jobs = (uint32_t)read_number(L, "least_jobs", 1, 1);
    read_checks(L, lab);
    if (lab->kind == LAB_BREAK) read_sections(L, lab);
    return 0;
}
