/* The viewer's three figures for `make bench`, one a line: name, value, unit. Run it from the top
 * of the checkout. Times are of the processor, so that other work on the machine does not count. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <time.h>

#include "view/painter/painter.h"
#include "view/panes/layout.h"
#include "view/window/window.h"

enum { WIDTH = 1280, HEIGHT = 800, FRAMES = 400, JUMPS = 20, CYCLES = 33334, PAUSE_MS = 2000 };

static double ms_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1000 + (double)now.tv_nsec / 1e6;
}

/* This thread's. While the watchdog's timer is set, the process's clock moves in steps of 4 ms. */
static double cpu_ms(void) {
    return ms_on(CLOCK_THREAD_CPUTIME_ID);
}

static Viewer *open_viewer(const char *path) {
    g_autoptr(GError) error = NULL;
    Recording *recording = recording_open(path, NULL, 1, NULL, &error);
    if (!recording) g_error("%s", error->message);
    return viewer_new(recording);
}

static void draw_frame(Viewer *viewer, Shaper *shaper) {
    g_autoptr(Scene) scene = layout_scene(viewer, &shaper->measurer, WIDTH, HEIGHT, 1);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    paint_scene(image, shaper, scene, false);
    cairo_surface_destroy(image);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Twenty consumers in three groups, playing. */
static void time_frames(Shaper *shaper) {
    g_autoptr(Viewer) viewer = open_viewer("tests/scenes/crowd.lua");
    viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = 100});
    draw_frame(viewer, shaper);
    viewer_do(viewer, (Intent){.kind = INTENT_PLAY});
    double times_ms[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        double start_ms = cpu_ms();
        viewer_tick(viewer, 100);
        draw_frame(viewer, shaper);
        times_ms[i] = cpu_ms() - start_ms;
    }
    qsort(times_ms, FRAMES, sizeof *times_ms, compare_times);
    printf("frame, median\t%.1f\tms\n", times_ms[FRAMES / 2]);
    printf("frame, 99th percentile\t%.1f\tms\n", times_ms[FRAMES * 99 / 100]);
}

/* The slowest of jumps all over a run of 100,000 steps, until its frame is painted. */
static void time_jumps(Shaper *shaper, const char *kind, const char *pattern, const char *text) {
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(pattern, &path, NULL), NULL);
    g_file_set_contents(path, text, -1, NULL);
    g_autoptr(Viewer) viewer = open_viewer(path);
    g_remove(path);
    g_assert(recording_last(viewer->recording) > 3 * CYCLES && !viewer->recording->run->error);
    double worst_ms = 0;
    for (int i = JUMPS; i > 0; i--) {
        double start_ms = cpu_ms();
        viewer_do(viewer, (Intent){.kind = INTENT_GO, .amount = 3L * CYCLES * i / JUMPS});
        draw_frame(viewer, shaper);
        worst_ms = MAX(worst_ms, cpu_ms() - start_ms);
    }
    printf("jump in a %s of 100,000 steps, slowest\t%.0f\tms\n", kind, worst_ms);
}

static void time_all_jumps(Shaper *shaper) {
    g_autofree char *script = g_strdup_printf(
        "redis.call('XGROUP', 'CREATE', 's', 'g', '$', 'MKSTREAM')\n"
        "for n = 1, %d do\n"
        "  local id = redis.call('XADD', 's', '*', 'n', n, 'to', 'ann')\n"
        "  redis.call('XREADGROUP', 'GROUP', 'g', 'c', 'COUNT', 1, 'STREAMS', 's', '>')\n"
        "  redis.call('XACK', 's', 'g', id)\n"
        "end\n",
        CYCLES);
    time_jumps(shaper, "script", "XXXXXX.lua", script);
    g_autoptr(GString) transcript = g_string_new("XGROUP CREATE s g $ MKSTREAM\n");
    for (int n = 1; n <= CYCLES; n++)
        g_string_append_printf(
            transcript,
            "XADD s %d-0 n %d to ann\nXREADGROUP GROUP g c COUNT 1 STREAMS s >\nXACK s g %d-0\n", n,
            n, n);
    time_jumps(shaper, "transcript", "XXXXXX.redis", transcript->str);
}

static gboolean quit(void *viewer) {
    ((Viewer *)viewer)->quit = true;
    return G_SOURCE_REMOVE;
}

/* From a thread, so as not to wake the window. The first spell lets it settle. */
static void *watch_pause(void *viewer) {
    g_usleep(PAUSE_MS * 1000L);
    double *used_ms = g_new(double, 1), start_ms = ms_on(CLOCK_PROCESS_CPUTIME_ID);
    g_usleep(PAUSE_MS * 1000L);
    *used_ms = ms_on(CLOCK_PROCESS_CPUTIME_ID) - start_ms;
    g_idle_add(quit, viewer);
    return used_ms;
}

/* This needs a display, if only Xvfb's: SDL can sleep on nothing else. */
static void time_pause(void) {
    g_autoptr(Viewer) viewer = open_viewer("labs/demos/xclaim.lua");
    GThread *watcher = g_thread_new("watcher", watch_pause, viewer);
    bool shown = window_run(viewer, NULL, WIDTH, HEIGHT, NULL);
    g_autofree double *used_ms = g_thread_join(watcher);
    if (shown)
        printf("processor use while paused\t%.1f\t%%\n", 100 * *used_ms / PAUSE_MS);
    else
        fputs("Processor use while paused is not measured: there is no display.\n", stderr);
}

int main(void) {
    g_autoptr(Shaper) shaper = shaper_new();
    time_frames(shaper);
    time_all_jumps(shaper);
    time_pause();
    return 0;
}
