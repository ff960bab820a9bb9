/* The head of a stream's panel: its length, pending count and lag, each with a plot. */
#include "view/panes/panes.h"

enum { PLOT_WIDTH = 56, PLOT_COLUMNS = 56 };

/* The run's steps go across it, as on the timeline; it is drawn as far as the present one. */
static void draw_plot(Frame *frame, Rect rect, const Series *series, Ink ink) {
    size_t last = MAX(recording_last(frame->recording), 1), now = frame->snapshot->step;
    GArray *heights = g_array_new(FALSE, FALSE, sizeof(double));
    double most = 1;
    for (size_t i = 0; i < PLOT_COLUMNS; i++) {
        size_t from = last * i / PLOT_COLUMNS, to = last * (i + 1) / PLOT_COLUMNS;
        double value = (double)MAX(series_at(series, MIN(to, now)), 0);
        most = MAX(most, MAX(value, (double)series_at(series, to)));
        if (from <= now) g_array_append_val(heights, value);
    }
    guint drawn = heights->len;
    for (guint i = 0; i < drawn; i++) g_array_index(heights, double, i) /= most;
    Rect future = rect_cut_right(&rect, rect.w * (PLOT_COLUMNS - drawn) / PLOT_COLUMNS);
    scene_box(frame->scene, rect_cut_bottom(&future, 1), (Look){.fill = INK_LINE});
    scene_plot(frame->scene, rect, heights, ink);
}

static void draw_figure(Frame *frame, Rect *row, const char *name, const char *value,
                        const Series *series, Ink ink, bool plotted) {
    if (plotted) {
        draw_plot(frame, rect_centre(rect_cut_right(row, PLOT_WIDTH), PLOT_WIDTH, 20), series, ink);
        rect_cut_right(row, 8);
    }
    scene_right(frame->scene, row, FONT_TITLE, INK_TEXT, value, 6);
    scene_right(frame->scene, row, FONT_SMALL, INK_MUTED, name, 22);
}

void pane_figures(Frame *frame, Rect row, const KeyView *key_view) {
    Scene *scene = frame->scene;
    const History *history = frame->recording->history;
    uint64_t key = key_view->name.hash;
    part_expiry(frame, &row, key_view);
    bool plotted = row.w > (key_view->length < 10000 ? 560 : 720);
    if (key_view->group_count) {
        const GroupView *group = &key_view->groups[key_view->main_group];
        draw_figure(frame, &row, scene_say(scene, "lag"), part_lag(frame, group),
                    history_measure(history, MEASURE_LAG, key, group->name.hash), INK_NOW, plotted);
        const char *name = scene_say(scene, "pending");
        if (key_view->all_groups > 1)
            name = scene_say(scene, "{group}: pending",
                             PLACE(group, scene_safe(scene, str_of(group->name.text), 10)));
        draw_figure(frame, &row, name, scene_count(scene, group->pending),
                    history_measure(history, MEASURE_PENDING, key, group->name.hash), INK_PENDING,
                    plotted);
    }
    draw_figure(frame, &row, scene_say(scene, "length"), scene_count(scene, key_view->length),
                history_measure(history, MEASURE_LENGTH, key, 0), INK_MUTED, plotted);
    scene_left(scene, &row, FONT_TITLE, INK_TEXT, key_view->name.text, 10);
    if (row.w > 50) scene_left(scene, &row, FONT_SMALL, INK_MUTED, scene_say(scene, "stream"), 0);
}
