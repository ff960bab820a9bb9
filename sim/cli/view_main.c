/* streamlab-view: the program behind `streamlab view` and `streamlab serve --view`. */

#include "base/file.h"
#include "base/limits.h"
#include "cli/view.h"
#include "view/export/export.h"
#include "view/window/window.h"

enum { EXPORT_WIDTH = 1280, EXPORT_HEIGHT = 800 };

static Recording *open_recording(char **arguments, GError **error) {
    const ViewOptions *options = &view_options;
    uint64_t seed = 1;
    if (!cli_number("--seed", options->seed, 0, INT64_MAX, &seed, error)) return NULL;
    if (options->seed && options->replay) {
        fail_with(error, STATUS_USAGE, "A replay token has its own seed: leave out --seed.");
        return NULL;
    }
    if (options->port) return recording_live();
    return recording_open(arguments[0], arguments[0] ? arguments[1] : NULL, seed, options->replay,
                          error);
}

static Listener *open_to_clients(Recording *recording, GError **error) {
    uint64_t port = 0;
    if (!cli_number("--port", view_options.port, 0, UINT16_MAX, &port, error)) return NULL;
    recording->real_clock = g_strcmp0(view_options.clock, "manual") != 0;
    Listener *listener =
        listener_new(recording->world, (uint16_t)port, recording->real_clock, error);
    if (!listener) return NULL;
    recording->address = LISTENER_HOST;
    recording->port = listener_port(listener);
    serve_announce(listener);
    return listener;
}

static bool read_size(const char *text, int *width, int *height, GError **error) {
    if (!text) return true;
    g_auto(GStrv) sides = g_strsplit(text, "x", 2);
    uint64_t wide, high;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, WINDOW_LEAST_WIDTH, LIMIT_PICTURE_SIDE, &wide,
                                    NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, WINDOW_LEAST_HEIGHT, LIMIT_PICTURE_SIDE, &high,
                                    NULL))
        return fail_with(error, STATUS_USAGE,
                         "--size takes a width and a height, from {least_width}x{least_height} to "
                         "{most}x{most}, not '{size}'.",
                         PLACE(least_width, WINDOW_LEAST_WIDTH),
                         PLACE(least_height, WINDOW_LEAST_HEIGHT), PLACE(most, LIMIT_PICTURE_SIDE),
                         PLACE(size, text));
    *width = (int)wide;
    *height = (int)high;
    return true;
}

static bool set_look(Viewer *viewer, GError **error) {
    const char *theme = view_options.theme ? view_options.theme : "light";
    uint64_t percent = 100;
    if (!cli_number("--zoom", view_options.zoom, VIEWER_LEAST_ZOOM, VIEWER_MOST_ZOOM, &percent,
                    error))
        return false;
    viewer->zoom = (int)percent;
    viewer->no_controls = view_options.no_controls;
    viewer->dark = !strcmp(theme, "dark");
    return viewer->dark || !strcmp(theme, "light") ||
           fail_with(error, STATUS_USAGE, "--theme takes light or dark, not '{theme}'.",
                     PLACE(theme, theme));
}

static bool set_place(Viewer *viewer, uint64_t step, GError **error) {
    const char *why = view_options.why;
    if (!cli_number("--step", view_options.step, 0, recording_last(viewer->recording), &step,
                    error))
        return false;
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = (int64_t)step});
    EntryName entry;
    return !why || (entry_name_parse(str_of(why), &entry) && viewer_find_entry(viewer, entry)) ||
           fail_with(error, STATUS_USAGE, "--why: no entry of this run has the ID '{id}'.",
                     PLACE(id, why));
}

/* It opens at the start, unless there is an error to show. */
static bool show_window(Viewer *viewer, Listener *listener, GError **error) {
    const Recording *recording = viewer->recording;
    int width = 0, height = 0;
    return read_size(view_options.size, &width, &height, error) &&
           set_place(viewer,
                     recording->run && recording->run->error ? recording_last(recording) : 0,
                     error) &&
           window_run(viewer, listener, width, height, error);
}

static bool write_picture(Viewer *viewer, const char *path, GError **error) {
    const Recording *recording = viewer->recording;
    int width = EXPORT_WIDTH, height = EXPORT_HEIGHT;
    ExportFormat format;
    if (!export_format(path, &format, error) ||
        !read_size(view_options.size, &width, &height, error))
        return false;
    size_t step = MIN(format == EXPORT_GIF ? NO_TROUBLE : recording_trouble(recording, 0),
                      recording_last(recording));
    if (!set_place(viewer, step, error)) return false;
    if (recording->run && recording->run->error) cli_report(recording->run->error);
    g_autoptr(GBytes) picture = export_picture(viewer, format, width, height);
    return file_replace(path, (Str){g_bytes_get_data(picture, NULL), g_bytes_get_size(picture)},
                        error);
}

static Status view(char **arguments, GError **error) {
    Recording *recording = open_recording(arguments, error);
    if (!recording) return status_of(*error);
    g_autoptr(Viewer) viewer = viewer_new(recording);
    g_autoptr(Listener) listener = recording->world ? open_to_clients(recording, error) : NULL;
    if (recording->world && !listener) return status_of(*error);
    const char *path = view_options.export;
    bool shown = set_look(viewer, error) &&
                 (path ? write_picture(viewer, path, error) : show_window(viewer, listener, error));
    return shown ? STATUS_OK : status_of(*error);
}

int main(int argc, char **argv) {
    Verb verb = verb_view;
    verb.run = view;
    return cli_run(&verb, argc, argv);
}
