/* What is read goes straight into the Bounds, which own it even if an error cuts the reading short.
 */
#include "lab/bounds.h"

#include "base/limits.h"
#include "lab/fields.h"
#include "lab/values.h"
#include "world/anchor.h"

enum { USUAL_MOST_FAULTS = 3 };

static void range_clear(void *data) {
    Range *range = data;
    g_free(range->name);
    json_decref(range->choices);
}

void bounds_init(Bounds *bounds) {
    *bounds = (Bounds){.ranges = g_array_new(FALSE, TRUE, sizeof(Range)),
                       .faults = g_array_new(FALSE, FALSE, sizeof(AllowedFault)),
                       .quotas = g_array_new(FALSE, FALSE, sizeof(Quota))};
    g_array_set_clear_func(bounds->ranges, range_clear);
}

void bounds_clear(Bounds *bounds) {
    g_array_unref(bounds->ranges);
    g_array_unref(bounds->faults);
    g_array_unref(bounds->quotas);
    g_clear_pointer(&bounds->figures, g_array_unref);
}

static void add_figure(Bounds *bounds, const char *name, int64_t value, bool must_be_stated) {
    Figure figure = {ABS(value), g_intern_string(name), must_be_stated};
    if (bounds->figures) g_array_append_val(bounds->figures, figure);
}

/* Faults. */

typedef struct {
    char **services;
    GArray *schedule; /* of Fault; NULL when it is the lab's own list that is being read */
    Bounds *bounds;
    bool is_open; /* the handout sets no bound */
    int item;     /* where on the stack the written fault is, above its index and its list */
} FaultReader;

/* A fault on a misspelt or renamed service would never strike, and let wrong answers pass. */
static bool is_action(const char *action, char **services) {
    for (; *services; services++)
        if (g_ascii_strcasecmp(*services, action) == 0) return true;
    return !*action || action_is_built_in(action);
}

static Fault parse(lua_State *L, const FaultReader *reader, const char *text) {
    Fault fault;
    GError *error = NULL;
    if (fault_parse(str_of(text), &fault, &error) && !is_action(fault.action, reader->services))
        fail_with(&error, STATUS_BROKEN,
                  "'{action}' is neither a command nor one of the lab's services",
                  PLACE(action, fault.action));
    if (!error) return fault;
    lua_pushstring(L, error->message);
    g_error_free(error);
    lua_replace(L, reader->item);
    lua_settop(L, reader->item);
    refuse_item(L, "{problem}", PLACE(problem, lua_tostring(L, -1)));
}

/* The offset of the first `mark` that is not in the fault's command, or else the text's length. */
static size_t find_mark(const char *text, const char *mark) {
    const char *found = strstr(text, mark), *command = strstr(text, ": ");
    return found && (!command || found < command) ? (size_t)(found - text) : strlen(text);
}

/* Pushes the text, with `part` in place of the word that lies around this offset. */
static const char *push_with(lua_State *L, const char *text, size_t offset, Str part) {
    size_t start = offset;
    while (start > 0 && text[start - 1] != ' ') start--;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushlstring(L, text, start);
    api_push(L, part);
    lua_pushstring(L, text + offset + strcspn(text + offset, " :"));
    lua_concat(L, 3);
    return lua_tostring(L, -1);
}

/* The text with one end in place of each range, such as "1ms..6s". */
static const char *push_end(lua_State *L, const char *text, bool is_top) {
    size_t dots = find_mark(text, ".."), start = dots;
    if (!text[dots]) return text;
    while (start > 0 && text[start - 1] != ' ') start--;
    Str end = is_top ? (Str){text + dots + 2, strcspn(text + dots + 2, " :")}
                     : (Str){text + start, dots - start};
    return push_end(L, push_with(L, text, dots, end), is_top);
}

static void allow(lua_State *L, const FaultReader *reader, const char *text) {
    Bounds *bounds = reader->bounds;
    AllowedFault allowed = {.quota = bounds->quotas->len - 1};
    allowed.least = parse(L, reader, push_end(L, text, false));
    allowed.most = parse(L, reader, push_end(L, text, true));
    if (allowed.least.ms > allowed.most.ms || allowed.least.nth > allowed.most.nth ||
        allowed.most.repeats) {
        lua_settop(L, reader->item);
        refuse_item(L, "write a range with its lower end first, and leave 'times' to 'in_a_row'");
    }
    g_array_append_val(bounds->faults, allowed);
    const char *name = fault_kind_name(allowed.most.kind);
    add_figure(bounds, name, allowed.least.ms, false);
    add_figure(bounds, name, allowed.most.ms, !reader->is_open);
}

/* "crash alice|bob before|after ack" stands for four faults. */
static void expand(lua_State *L, const FaultReader *reader, const char *text) {
    size_t bar = find_mark(text, "|"), at = bar;
    if (!text[bar] && reader->schedule) {
        Fault fault = parse(L, reader, text);
        g_array_append_val(reader->schedule, fault);
    } else if (!text[bar]) {
        allow(L, reader, text);
    } else {
        while (at > 0 && text[at - 1] != ' ') at--;
        for (size_t length; at <= bar || text[at - 1] == '|'; at += length + 1) {
            length = strcspn(text + at, "| :");
            expand(L, reader, push_with(L, text, bar, (Str){text + at, length}));
        }
    }
}

static void read_written(lua_State *L, void *context) {
    FaultReader *reader = context;
    if (lua_type(L, -1) != LUA_TSTRING) refuse_item(L, "a fault must be a string");
    reader->item = lua_gettop(L);
    expand(L, reader, lua_tostring(L, -1));
}

void bounds_read_schedule(lua_State *L, GArray *faults, char **services) {
    fields_list(L, "faults", LUA_TSTRING, read_written,
                &(FaultReader){.services = services, .schedule = faults});
}

/* An item of the lab's list: a fault, or a table of faults with the limits that they share. */
static void read_allowed(lua_State *L, void *context) {
    FaultReader reader = *(FaultReader *)context;
    Bounds *bounds = reader.bounds;
    Quota quota = {.most = bounds->most_faults};
    if (lua_istable(L, -1)) {
        fields_allow(L, (const char *[]){"most", "in_a_row", "open", NULL}, true);
        reader.is_open = fields_flag(L, "open");
        quota.in_a_row = fields_count(L, "in_a_row", 1, 0);
        if (quota.in_a_row > LIMIT_FAULTS)
            refuse_field(L, "in_a_row", "at most {most} faults can come in a row",
                         PLACE(most, LIMIT_FAULTS));
        int most = fields_count(L, "most", 1, 0);
        quota.most = most ? most : bounds->most_faults * MAX(quota.in_a_row, 1);
        add_figure(bounds, "most", most, !reader.is_open);
        add_figure(bounds, "in_a_row", quota.in_a_row, !reader.is_open);
    }
    g_array_append_val(bounds->quotas, quota);
    if (lua_istable(L, -1))
        fields_each(L, read_written, &reader);
    else
        read_written(L, &reader);
}

/* Ranges and figures. */

static bool read_end(lua_State *L, int which, int64_t *end) {
    lua_rawgeti(L, -1, which);
    bool is_whole = lua_isinteger(L, -1);
    *end = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return is_whole && *end >= -LIMIT_DURATION_MS && *end <= LIMIT_DURATION_MS;
}

/* The range's name and its table are on top. */
static void read_range(lua_State *L, Bounds *bounds) {
    if (lua_type(L, -2) != LUA_TSTRING || !lua_istable(L, -1))
        refuse_item(L, "'ranges' must map names to tables, as in backlog = { 0, 70 }");
    fields_allow(L, (const char *[]){"each", "open", "one_of", NULL}, true);
    g_array_set_size(bounds->ranges, bounds->ranges->len + 1);
    Range *range = &g_array_index(bounds->ranges, Range, bounds->ranges->len - 1);
    range->name = g_utf8_make_valid(lua_tostring(L, -2), -1);
    range->is_for_each = fields_flag(L, "each");
    if (fields_push(L, "one_of", LUA_TTABLE, false)) {
        range->choices = values_from_lua(L, -1);
        lua_pop(L, 1);
        if (json_array_size(range->choices) == 0)
            refuse_field(L, "one_of", "'one_of' must list numbers, strings, booleans or tables");
    } else if (!read_end(L, 1, &range->least) || !read_end(L, 2, &range->most) ||
               range->least > range->most) {
        refuse_item(L, "a range is two whole numbers, the lower one first");
    }
    if (strcmp(range->name, "jobs") == 0 &&
        (range->least < 1 || range->most > LIMIT_LAB_JOBS || range->is_for_each))
        refuse_item(L, "'jobs' must be a plain range within 1 to {most}",
                    PLACE(most, LIMIT_LAB_JOBS));
    add_figure(bounds, range->name, range->least, false);
    add_figure(bounds, range->name, range->most, !fields_flag(L, "open"));
}

static int compare_ranges(const void *a, const void *b) {
    return strcmp(((const Range *)a)->name, ((const Range *)b)->name);
}

/* The figure's name and its value are on top: a whole number, or a list of them. */
static void read_figure(lua_State *L, Bounds *bounds) {
    const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "figures";
    lua_Integer count = lua_istable(L, -1) ? (lua_Integer)lua_rawlen(L, -1) : 0;
    for (int i = 1; i <= count; i++) {
        int64_t value;
        if (!read_end(L, i, &value)) count = 0;
        add_figure(bounds, name, count ? value : 0, true);
    }
    if (count) return;
    if (!lua_isinteger(L, -1) || lua_tointeger(L, -1) < -LIMIT_DURATION_MS)
        refuse_item(L, "a figure is a whole number, or a list of them");
    add_figure(bounds, name, lua_tointeger(L, -1), true);
}

static void read_named(lua_State *L, const char *name, void (*read)(lua_State *, Bounds *),
                       Bounds *bounds) {
    if (!fields_push(L, name, LUA_TTABLE, false)) return;
    if (!bounds->figures) bounds->figures = g_array_new(FALSE, FALSE, sizeof(Figure));
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) read(L, bounds);
    lua_pop(L, 1);
}

void bounds_read(lua_State *L, Bounds *bounds, char **services) {
    read_named(L, "ranges", read_range, bounds);
    g_array_sort(bounds->ranges, compare_ranges);
    read_named(L, "figures", read_figure, bounds);
    bounds->most_faults = fields_count(L, "most_faults", 1, USUAL_MOST_FAULTS);
    add_figure(bounds, "most_faults", bounds->most_faults, false);
    fields_list(L, "faults", LUA_TNONE, read_allowed,
                &(FaultReader){.services = services, .bounds = bounds});
}

static bool is_between_ends(const Range *range, const json_t *number) {
    return json_is_integer(number) && json_integer_value(number) >= range->least &&
           json_integer_value(number) <= range->most;
}

static bool is_within(const Range *range, const json_t *value) {
    for (size_t i = 0; i < json_array_size(range->choices); i++)
        if (json_equal(value, json_array_get(range->choices, i))) return true;
    if (range->choices) return false;
    if (!range->is_for_each) return is_between_ends(range, value);
    return is_between_ends(range, json_array_get(value, 0)) &&
           is_between_ends(range, json_array_get(value, 1));
}

const char *bounds_exceeded(const Bounds *bounds, const json_t *values) {
    for (guint i = 0; i < bounds->ranges->len; i++) {
        const Range *range = &g_array_index(bounds->ranges, Range, i);
        const json_t *value = json_object_get(values, range->name);
        if (value && !is_within(range, value)) return range->name;
    }
    return NULL;
}
