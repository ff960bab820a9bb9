#include "command/settings.h"

#include "base/glob.h"
#include "base/say.h"
#include "command/call.h"

#include <inttypes.h>

typedef struct Parameter Parameter;
struct Parameter {
    const char *name;
    /* Returns what is wrong with the text, for the caller to free, or NULL. */
    char *(*read)(const Parameter *parameter, Str text, Config *config);
    void (*show)(const Parameter *parameter, const Config *config, GString *text);
    size_t offset; /* these three are for numbers */
    int64_t least, most;
};

static char *store_number(const Parameter *parameter, int64_t number, Config *config) {
    if (number < parameter->least || number > parameter->most)
        return g_strdup_printf("argument must be between %" PRId64 " and %" PRId64 " inclusive",
                               parameter->least, parameter->most);
    G_STRUCT_MEMBER(int64_t, config, parameter->offset) = number;
    return NULL;
}

static char *read_number(const Parameter *parameter, Str text, Config *config) {
    int64_t number;
    return str_to_int(text, &number) ? store_number(parameter, number, config)
                                     : g_strdup("argument couldn't be parsed into an integer");
}

static char *parse_size(Str text, uint64_t *bytes) {
    static const struct {
        const char *name;
        uint64_t bytes;
    } units[] = {{"", 1},        {"B", 1},        {"K", 1000},       {"KB", 1 << 10},
                 {"M", 1000000}, {"MB", 1 << 20}, {"G", 1000000000}, {"GB", 1 << 30}};
    g_autofree char *copy = g_strndup(text.data, text.length);
    const char *unit = copy + strspn(copy, "0123456789");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (str_is(str_of(unit), units[i].name)) {
            *bytes = strtoull(copy, NULL, 10) * units[i].bytes;
            return NULL;
        }
    return g_strdup("argument must be a memory value");
}

static char *read_size(const Parameter *parameter, Str text, Config *config) {
    uint64_t bytes = 0;
    char *problem = parse_size(text, &bytes);
    return problem ? problem : store_number(parameter, (int64_t)bytes, config);
}

static void show_number(const Parameter *parameter, const Config *config, GString *text) {
    g_string_append_printf(text, "%" PRId64, G_STRUCT_MEMBER(int64_t, config, parameter->offset));
}

static char *read_save(G_GNUC_UNUSED const Parameter *parameter, Str text, Config *config) {
    g_autofree char *copy = g_strndup(text.data, text.length);
    g_auto(GStrv) numbers = g_strsplit(copy, " ", 2 * SAVE_POINTS_MAX);
    config->save_point_count = 0;
    for (char **pair = numbers; *pair; pair += 2) {
        SavePoint *point = &config->save_points[config->save_point_count++];
        if (!pair[1] ||
            !g_ascii_string_to_signed(pair[0], 10, 1, INT64_MAX, &point->seconds, NULL) ||
            !g_ascii_string_to_signed(pair[1], 10, 0, INT64_MAX, &point->changes, NULL))
            return g_strdup("Invalid save parameters");
    }
    return NULL;
}

static void show_save(G_GNUC_UNUSED const Parameter *parameter, const Config *config,
                      GString *text) {
    for (size_t i = 0; i < config->save_point_count; i++)
        g_string_append_printf(text, "%s%" PRId64 " %" PRId64, i ? " " : "",
                               config->save_points[i].seconds, config->save_points[i].changes);
}

static char *read_append_only(G_GNUC_UNUSED const Parameter *parameter, Str text, Config *config) {
    config->append_only = str_is(text, "YES");
    return config->append_only || str_is(text, "NO") ? NULL
                                                     : g_strdup("argument must be 'yes' or 'no'");
}

static void show_append_only(G_GNUC_UNUSED const Parameter *parameter, const Config *config,
                             GString *text) {
    g_string_append(text, config->append_only ? "yes" : "no");
}

static const char *const fsync_names[] = {"everysec", "always", "no"};

static bool is_name(Str text, const char *name) {
    return text.length == strlen(name) && g_ascii_strncasecmp(text.data, name, text.length) == 0;
}

static char *read_fsync(G_GNUC_UNUSED const Parameter *parameter, Str text, Config *config) {
    for (config->fsync = 0; config->fsync < G_N_ELEMENTS(fsync_names); config->fsync++)
        if (is_name(text, fsync_names[config->fsync])) return NULL;
    return g_strdup("argument(s) must be one of the following: everysec, always, no");
}

static void show_fsync(G_GNUC_UNUSED const Parameter *parameter, const Config *config,
                       GString *text) {
    g_string_append(text, fsync_names[config->fsync]);
}

static char *read_max_memory(G_GNUC_UNUSED const Parameter *parameter, Str text, Config *config) {
    return parse_size(text, &config->max_memory);
}

static void show_max_memory(G_GNUC_UNUSED const Parameter *parameter, const Config *config,
                            GString *text) {
    g_string_append_printf(text, "%" PRIu64, config->max_memory);
}

static char *read_policy(G_GNUC_UNUSED const Parameter *parameter, Str text,
                         G_GNUC_UNUSED Config *config) {
    if (is_name(text, "noeviction")) return NULL;
    return g_strdup("streamlab evicts no keys, so its only policy is noeviction");
}

static void show_policy(G_GNUC_UNUSED const Parameter *parameter,
                        G_GNUC_UNUSED const Config *config, GString *text) {
    g_string_append(text, "noeviction");
}

/* redis-cli --stat asks how many databases there are, and aborts if it is not told. */
static char *read_databases(G_GNUC_UNUSED const Parameter *parameter, G_GNUC_UNUSED Str text,
                            G_GNUC_UNUSED Config *config) {
    return g_strdup("can't set immutable config");
}

static void show_databases(G_GNUC_UNUSED const Parameter *parameter,
                           G_GNUC_UNUSED const Config *config, GString *text) {
    g_string_append_printf(text, "%d", DATABASES);
}

static const Parameter parameters[] = {
    {"appendfsync", read_fsync, .show = show_fsync},
    {"appendonly", read_append_only, .show = show_append_only},
    {"databases", read_databases, .show = show_databases},
    {"maxmemory", read_max_memory, .show = show_max_memory},
    {"maxmemory-policy", read_policy, .show = show_policy},
    {"save", read_save, .show = show_save},
    {"stream-idmp-duration", read_number, show_number, offsetof(Config, idempotence.duration_s), 1,
     IDEMPOTENCE_MOST_SECONDS},
    {"stream-idmp-maxsize", read_number, show_number, offsetof(Config, idempotence.max_size), 1,
     IDEMPOTENCE_MOST_RECORDS},
    {"stream-node-max-bytes", read_size, show_number, offsetof(Config, node.max_bytes), 0,
     INT64_MAX},
    {"stream-node-max-entries", read_number, show_number, offsetof(Config, node.max_entries), 0,
     INT64_MAX},
};

#define PARAMETERS G_N_ELEMENTS(parameters)

/* How the call first names the parameter: as it was typed, unless by a pattern. Empty if it
 * doesn't.
 */
static Str name_asked(const Call *call, const Parameter *parameter) {
    for (size_t i = 2; i < call->count; i++) {
        Str word = call->words[i];
        if (is_name(word, parameter->name)) return word;
        g_autofree char *pattern = g_ascii_strdown(word.data, (gssize)word.length);
        if (strpbrk(pattern, "*?[") && glob_matches(str_of(pattern), str_of(parameter->name)))
            return str_of(parameter->name);
    }
    return STR("");
}

void settings_get(Call *call) {
    g_autoptr(GString) text = g_string_new(NULL);
    size_t opened = reply_open(call->out, REPLY_MAP, 0), count = 0;
    for (const Parameter *parameter = parameters; parameter < parameters + PARAMETERS;
         parameter++) {
        Str name = name_asked(call, parameter);
        if (name.length == 0) continue;
        parameter->show(parameter, &call->server->config, g_string_truncate(text, 0));
        reply_bulk(call->out, name);
        reply_bulk(call->out, str_of_buffer(text));
        count += 2;
    }
    reply_recount(call->out, opened, count);
}

static bool refuse(Call *call, Str name, const char *problem) {
    reply_error(call->out, "ERR CONFIG SET failed (possibly related to argument '%.*s') - %s",
                STR_ARG(name), problem);
    return false;
}

/* Every name is checked before any value. No name may come twice, so `named` is long enough. */
static bool find_parameters(Call *call, const Parameter *named[PARAMETERS]) {
    bool seen[PARAMETERS] = {0};
    for (size_t i = 2; i < call->count; i += 2) {
        size_t found = 0;
        while (found < PARAMETERS && !is_name(call->words[i], parameters[found].name)) found++;
        if (found == PARAMETERS) {
            reply_error(call->out,
                        "ERR Unknown option or number of arguments for CONFIG SET - '%.*s'",
                        STR_ARG(call->words[i]));
            return false;
        }
        if (seen[found]) return refuse(call, call->words[i], "duplicate parameter");
        seen[found] = true;
        *named++ = &parameters[found];
    }
    return true;
}

void settings_set(Call *call) {
    Server *server = call->server;
    const Parameter *named[PARAMETERS + 1] = {0};
    if (call->count % 2) {
        call_fail(call, ERROR_SYNTAX);
        return;
    }
    if (!find_parameters(call, named)) return;
    Config config = server->config;
    for (size_t i = 0; named[i]; i++) {
        g_autofree char *problem = named[i]->read(named[i], call->words[3 + 2 * i], &config);
        if (problem) {
            refuse(call, str_of(named[i]->name), problem);
            return;
        }
    }
    /* The parameters shape what later commands do, so a replay needs them. */
    call_log_setting(call);
    server_configure(server, &config);
    if (server->storage.configured) server->storage.configured(server->storage.disk);
    reply_ok(call->out);
}
