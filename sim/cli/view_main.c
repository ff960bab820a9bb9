/* streamlab-view: the program behind `streamlab view` and `streamlab serve --view`. */
#include <stdio.h>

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
    viewer->dark = !strcmp(theme, "dark");
    return viewer->dark || !strcmp(theme, "light") ||
           status_fail(error, STATUS_USAGE, "--theme takes light or dark, not '%s'.", theme);
}

/* A window opens at the start, unless there is an error to show. A picture is of the end. */
static bool set_place(Viewer *viewer, GError **error) {
    const ViewOptions *options = &view_options;
    const Film *film = viewer->film;
    size_t trouble = MIN(film_trouble(film, 0), film_last(film));
    uint64_t step = options->export || (film->run && film->run->error) ? trouble : 0;
    if (!cli_number("--step", options->step, 0, film_last(film), &step, error)) return false;
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = (int64_t)step});

    StreamId id;
    return !options->why ||
           (id_parse(str_of(options->why), 0, &id) && viewer_find_entry(viewer, id)) ||
           status_fail(error, STATUS_USAGE, "--why: no entry of this run has the ID '%s'.",
                       options->why);
}

static Status view(char **arguments, GError **error) {
    const char *export = view_options.export;
    int width = export ? EXPORT_WIDTH : 0, height = export ? EXPORT_HEIGHT : 0;
    Film *film =
        read_size(view_options.size, &width, &height, error) ? open_film(arguments, error) : NULL;
    if (!film) return status_of(*error);
    g_autoptr(Viewer) viewer = viewer_new(film);
    bool shown = set_look(viewer, error) && set_place(viewer, error) &&
                 (export ? export_picture(viewer, export, width, height, error)
                         : window_run(viewer, width, height, error));
    return shown ? STATUS_OK : status_of(*error);
}

int main(int argc, char **argv) {
    Verb verb = verb_view;
    verb.run = view;
    return cli_run(&verb, argc, argv);
}
