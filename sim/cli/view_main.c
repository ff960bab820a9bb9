/* streamlab-view: the program behind `streamlab view` and `streamlab serve --view`. */
#include <stdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "cli/view.h"
#include "view/export.h"
#include "view/window.h"

enum { EXPORT_WIDTH = 1280, EXPORT_HEIGHT = 800 };

static Film *open_film(char **arguments, GError **error) {
    const ViewOptions *options = &view_options;
    uint64_t seed = 1, port = 0;
    if (!cli_number("--seed", options->seed, 0, INT64_MAX, &seed, error) ||
        !cli_number("--port", options->port, 0, UINT16_MAX, &port, error))
        return NULL;
    if (options->seed && options->replay) {
        status_fail(error, STATUS_USAGE, "A replay token has its own seed: leave out --seed.");
        return NULL;
    }
    if (!options->port)
        return film_open(arguments[0], arguments[0] ? arguments[1] : NULL, seed, options->replay,
                         error);
    Film *film = film_live((uint16_t)port, g_strcmp0(options->clock, "manual") != 0, error);
    if (film) printf("Listening on " LISTENER_HOST ":%u\n", listener_port(film->listener));
    fflush(stdout);
    return film;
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
        return status_fail(error, STATUS_USAGE,
                           "--size takes a width and a height, from %dx%d to %dx%d, not '%s'.",
                           WINDOW_LEAST_WIDTH, WINDOW_LEAST_HEIGHT, LIMIT_PICTURE_SIDE,
                           LIMIT_PICTURE_SIDE, text);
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
           status_fail(error, STATUS_USAGE, "--theme takes light or dark, not '%s'.", theme);
}

static bool set_place(Viewer *viewer, uint64_t step, GError **error) {
    const char *why = view_options.why;
    if (!cli_number("--step", view_options.step, 0, film_last(viewer->film), &step, error))
        return false;
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = (int64_t)step});
    EntryName entry;
    return !why || (entry_name_parse(str_of(why), &entry) && viewer_find_entry(viewer, entry)) ||
           status_fail(error, STATUS_USAGE, "--why: no entry of this run has the ID '%s'.", why);
}

/* It opens at the start, unless there is an error to show. */
static bool show_window(Viewer *viewer, GError **error) {
    const Film *film = viewer->film;
    int width = 0, height = 0;
    return read_size(view_options.size, &width, &height, error) &&
           set_place(viewer, film->run && film->run->error ? film_last(film) : 0, error) &&
           window_run(viewer, width, height, error);
}

static bool write_picture(Viewer *viewer, const char *path, GError **error) {
    const Film *film = viewer->film;
    int width = EXPORT_WIDTH, height = EXPORT_HEIGHT;
    ExportFormat format;
    if (!export_format(path, &format, error) ||
        !read_size(view_options.size, &width, &height, error))
        return false;
    size_t step = MIN(format == EXPORT_GIF ? NO_TROUBLE : film_trouble(film, 0), film_last(film));
    if (!set_place(viewer, step, error)) return false;
    if (film->run && film->run->error) cli_report(film->run->error);
    g_autoptr(GBytes) picture = export_picture(viewer, format, width, height);
    return file_replace(path, (Str){g_bytes_get_data(picture, NULL), g_bytes_get_size(picture)},
                        error);
}

static Status view(char **arguments, GError **error) {
    Film *film = open_film(arguments, error);
    if (!film) return status_of(*error);
    g_autoptr(Viewer) viewer = viewer_new(film);
    const char *path = view_options.export;
    bool shown = set_look(viewer, error) &&
                 (path ? write_picture(viewer, path, error) : show_window(viewer, error));
    return shown ? STATUS_OK : status_of(*error);
}

int main(int argc, char **argv) {
    Verb verb = verb_view;
    verb.run = view;
    return cli_run(&verb, argc, argv);
}
