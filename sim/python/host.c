#include "python/host.h"

#include <jansson.h>

#include "base/kit.h"
#include "base/limits.h"
#include "base/os.h"
#include "python/confinement.h"

static bool order(Host *host, Record record, int descriptor) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    record_put(bytes, record);
    return os_send_with_descriptor(host->socket, str_of_buffer(bytes), descriptor);
}

void host_stop(Host *host) {
    if (!host) return;
    int pid = host->pid;
    order(host, (Record){.kind = ORDER_QUIT}, -1);
    peer_free(host);
    os_child_wait(pid);
}

/* Only what finds Python and its packages: the user's other variables may hold secrets. */
static char **make_environment(void) {
    static const char *const kept[] = {"PATH", "HOME", "PYENV_VERSION", "LD_LIBRARY_PATH"};
    char **environment = g_strdupv((char *[]){"PYTHONHASHSEED=0", "PYTHONUTF8=1", "TZ=UTC",
                                              "LC_ALL=C", "MALLOC_ARENA_MAX=1", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (g_getenv(kept[i]))
            environment = g_environ_setenv(environment, kept[i], g_getenv(kept[i]), TRUE);
    return environment;
}

/* NULL unless that is a Python with redis-py. */
static Host *try_python(const char *python, Record *hello) {
    g_autofree char *found = g_find_program_in_path(python);
    g_autofree char *program = found ? g_canonicalize_filename(found, NULL) : NULL;
    g_autofree char *script = kit_path("sim/python/adapter/start.py");
    g_auto(GStrv) environment = make_environment();
    int ends[2];
    if (!found || !os_socket_pair(ends, PEER_QUIET_MS)) return NULL;
    int pid = os_program_start((char *[]){program, "-B", script, NULL}, environment, ends[1]);
    os_close(ends[1]);
    if (!pid) os_close(ends[0]);
    Host *host = pid ? peer_new(ends[0], pid, LIMIT_HUNG_CPU_MS) : NULL;
    if (host && peer_take(host, hello, NULL) && hello->kind == HOST_HELLO) return host;
    host_stop(host);
    return NULL;
}

static Host *find_python(Record *hello, GError **error) {
    static const char *const usual[] = {"python3", "/usr/bin/python3"};
    static size_t first; /* those before it have been tried in vain */
    const char *named = g_getenv(PYTHON_VARIABLE);
    Host *host = named ? try_python(named, hello) : NULL;
    while (!named && first < G_N_ELEMENTS(usual) && !(host = try_python(usual[first], hello)))
        first++;
    if (!host && named)
        fail_with(error, STATUS_USAGE,
                  "{variable} names {python}, which is not Python 3.10 or later with redis-py. "
                  "Install redis-py there with 'pip install redis', or unset the variable.",
                  PLACE(variable, PYTHON_VARIABLE), PLACE(python, named));
    else if (!host)
        fail_with(error, STATUS_USAGE,
                  "A Python answer needs Python 3.10 or later, with redis-py. Install them:\n"
                  "    sudo apt install python3 python3-redis\n"
                  "or set {variable} to a Python that has redis-py. Lua answers need neither.",
                  PLACE(variable, PYTHON_VARIABLE));
    return host;
}

/* The host has read nothing of the student's yet, so its hello can be believed. */
static bool make_sandbox(Confinement *sandbox, const Guest *guest, Str hello, GError **error) {
    json_auto_t *said = json_loadb(hello.data, hello.length, 0, NULL);
    const json_t *folders = json_object_get(said, "folders");
    g_autofree char **readable = g_new0(char *, json_array_size(folders) + 1);
    for (size_t i = 0; i < json_array_size(folders); i++)
        readable[i] = (char *)json_string_value(json_array_get(folders, i));
    const char *lacking = confinement_make(sandbox, readable);
    if (!lacking) return true;
    if (guest->must_be_confined)
        return fail_with(error, STATUS_USAGE,
                         "This system has no {feature}, so a Python file cannot be confined, and "
                         "it was not run. Grade on Linux 5.13 or later, with Landlock enabled.",
                         PLACE(feature, lacking));
    return g_strcmp0(g_getenv(TRUST_VARIABLE), "1") == 0 ||
           fail_with(error, STATUS_USAGE,
                     "This system has no {feature}, so a Python file cannot be confined: it could "
                     "read and change all that you can. If you trust the file, run the command "
                     "again with {variable}=1 before it.",
                     PLACE(feature, lacking), PLACE(variable, TRUST_VARIABLE));
}

static void send_setup(Host *host, const Guest *guest, const Confinement *sandbox) {
    json_t *services = json_array();
    for (char **name = guest->services; name && *name; name++)
        json_array_append_new(services, json_string(*name));
    g_autofree char *file = g_filename_display_basename(guest->source->name);
    json_auto_t *setup = json_pack("{ss so sI sI sI}", "file", file, "services", services,
                                   "most_steps", (json_int_t)LIMIT_PYTHON_STEPS_AT_ONCE,
                                   "memory_bytes", (json_int_t)LIMIT_PYTHON_MEMORY_BYTES,
                                   "cpu_seconds", (json_int_t)LIMIT_PYTHON_CPU_S);
    if (guest->brought) json_object_set(setup, "brought", guest->brought);
    g_autofree char *text = json_dumps(setup, 0);
    order(host, (Record){ORDER_SETUP, .payload = str_of(text)}, sandbox->files);
    peer_put(host, (Record){ORDER_FILTER, .payload = str_of_buffer(sandbox->host_calls)});
    peer_put(host, (Record){ORDER_FILTER, .payload = str_of_buffer(sandbox->life_calls)});
    peer_put(host, (Record){ORDER_FILE, .payload = {guest->source->text, guest->source->length}});
}

/* A link could lead to any of the user's files, so none is followed. */
static Source *find_on_disk(const Guest *guest, const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autofree char *folder = g_path_get_dirname(guest->source->name);
    g_string_append(whole, folder);
    for (char **part = parts; *part; part++) {
        g_string_append_printf(whole, "/%s", *part);
        if (g_file_test(whole->str, G_FILE_TEST_IS_SYMLINK)) return NULL;
    }
    if (!g_file_test(whole->str, G_FILE_TEST_IS_REGULAR)) return NULL;
    return source_read(whole->str, LIMIT_ANSWER_BYTES, NULL);
}

static Source *find_file(const Guest *guest, const char *stem, const char *ending) {
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    return guest->find_file ? guest->find_file(guest->find_context, path)
                            : find_on_disk(guest, path);
}

/* Answers with NAME/__init__.py, NAME.py or neither. Returns whether it sent a file. */
static bool send_module(Host *host, const Guest *guest, Str name, bool has_room) {
    g_autofree char *stem = g_strndup(name.data, name.length);
    bool is_sought = has_room && g_utf8_validate(stem, -1, NULL) &&
                     g_regex_match_simple("^\\w+(\\.\\w+)*\\z", stem, 0, 0);
    g_strdelimit(stem, ".", '/');
    g_autoptr(Source) package = is_sought ? find_file(guest, stem, "/__init__.py") : NULL;
    g_autoptr(Source) plain = is_sought && !package ? find_file(guest, stem, ".py") : NULL;
    const Source *found = package ? package : plain;
    peer_put(host, found ? (Record){ORDER_FILE, 0, package != NULL, {found->text, found->length}}
                         : (Record){.kind = ORDER_NO_FILE});
    return found != NULL;
}

static bool set_up(Host *host, const Guest *guest, Str hello, GError **error) {
    g_auto(Confinement) sandbox = {0};
    if (!make_sandbox(&sandbox, guest, hello, error)) return false;
    send_setup(host, guest, &sandbox);
    Record record;
    for (int modules = 0; peer_take(host, &record, error);) {
        if (record.kind != HOST_WANTS_MODULE) return true;
        modules += send_module(host, guest, record.payload, modules < LIMIT_PYTHON_MODULES);
    }
    return false;
}

Host *host_start(const Guest *guest, GError **error) {
    Record hello;
    Host *host = find_python(&hello, error);
    if (!host || set_up(host, guest, hello.payload, error)) return host;
    host_stop(host);
    return NULL;
}

Peer *host_fork(Host *host, GError **error) {
    int ends[2];
    if (!os_socket_pair(ends, PEER_QUIET_MS)) {
        fail_with(error, STATUS_BROKEN, "no verdict: too many files are open.");
        return NULL;
    }
    order(host, (Record){.kind = ORDER_FORK}, ends[1]);
    os_close(ends[1]);
    return peer_new(ends[0], 0, LIMIT_STUCK_CPU_MS);
}

void host_kill(Host *host, Peer *life) {
    g_assert(host || !life); /* a host outlasts its lives */
    if (life && life->pid) order(host, (Record){ORDER_KILL, .number = life->pid}, -1);
    peer_free(life);
}
