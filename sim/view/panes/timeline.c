/* The whole run, step by step from left to right: a lane for each actor, marks for faults and for
 * what failed, and a scrubber. */
#include <math.h>

#include "view/panes/panes.h"

enum { TOOLBAR_HEIGHT = 32, RULER_HEIGHT = 22, LANE_HEIGHT = 17, THIN_LANE = 3, NAMES_WIDTH = 72 };
enum { MARKER = 18 };

typedef struct {
    Frame *frame;
    Rect track;
    size_t last;    /* step */
    size_t buckets; /* a step each, or a few points' worth of steps */
} Axis;

static double x_of(const Axis *axis, size_t step) {
    return axis->track.x + axis->track.w * (double)step / (double)MAX(axis->last, 1);
}

/* Bucket b holds the steps after edge b - 1, up to and including edge b. */
static size_t edge(const Axis *axis, size_t bucket) {
    return axis->last * bucket / MAX(axis->buckets, 1);
}

static void draw_span(const Axis *axis, Rect lane, size_t from, size_t to, Activity activity) {
    if (activity == ACTIVITY_ABSENT || activity == ACTIVITY_FINISHED) return;
    Ink ink = part_activity(axis->frame, activity).ink;
    Rect rect = {x_of(axis, from), lane.y, x_of(axis, to) - x_of(axis, from), lane.h};
    /* Told apart by shape as well: a line, a bar, a hollow bar, a dashed one. */
    Look look = {.fill = INK_LINE};
    double height = activity == ACTIVITY_WAITING ? 3 : 1;
    if (ink != INK_MUTED) {
        bool working = activity == ACTIVITY_WORKING;
        look = (Look){.fill = theme_soft(ink),
                      .edge = working ? INK_NONE : ink,
                      .radius = 3,
                      .dashed = activity == ACTIVITY_CRASHED};
        height = 11;
        if (lane.h < 9) look = (Look){.fill = working ? INK_NOW_SOFT : ink};
    }
    scene_box(axis->frame->scene, rect_centre(rect, rect.w, MIN(height, lane.h - 1)), look);
}

static void draw_lane(const Axis *axis, Rect rect, const Lane *lane) {
    Scene *scene = axis->frame->scene;
    World *live = axis->frame->recording->world;
    size_t from = 0, seen = 0, end = axis->last;
    if (live && !world_find_actor(live, lane->actor))
        end = g_array_index(lane->steps, Sample, lane->steps->len - 1).step;
    for (size_t bucket = 1; bucket <= axis->buckets; bucket++) {
        size_t step = edge(axis, bucket);
        Activity activity = (Activity)series_at(lane->steps, from);
        if (bucket < axis->buckets && series_at(lane->steps, step) == activity) continue;
        draw_span(axis, rect, MIN(from, end), MIN(step, end), activity);
        from = step;
    }
    scene->layer = LAYER_MARKERS;
    double pitch = axis->track.w / (double)MAX(axis->buckets, 1),
           side = MIN(pitch >= 9 ? 7 : 2, rect.h - 1);
    for (size_t bucket = 1; bucket <= axis->buckets; bucket++) {
        size_t step = edge(axis, bucket), count = series_count(lane->steps, step);
        if (count == seen) continue;
        seen = count;
        const Step *latest = recording_step(axis->frame->recording,
                                            g_array_index(lane->steps, Sample, count - 1).step);
        Ink ink = step > axis->frame->viewer->step ? INK_FAINT
                  : latest->change_count           ? INK_NOW
                                                   : INK_MUTED;
        Rect at = {x_of(axis, step), rect.y, 0, rect.h};
        scene_box(scene, rect_centre(at, side, MIN(7, rect.h - 1)),
                  (Look){.fill = ink, .radius = side > 4 ? side / 2 : 0});
    }
    scene->layer = LAYER_PAGE;
}

static void draw_lanes(const Axis *axis, Rect names, Rect room, double height) {
    const Frame *frame = axis->frame;
    const GPtrArray *lanes = frame->recording->history->lanes;
    const Lane *current =
        frame->step ? history_lane(frame->recording->history, frame->step->actor) : NULL;
    guint places = MIN(lanes->len, (guint)((room.h + 0.001) / height)), index = 0;
    if (current) g_ptr_array_find((GPtrArray *)lanes, current, &index);
    guint first = places ? MIN(index - index % places, lanes->len - places) : 0;
    for (guint i = first; i < first + places; i++) {
        const Lane *lane = lanes->pdata[i];
        Rect rect = rect_cut_top(&room, height),
             name = rect_centre(rect, names.w, font_height(FONT_SMALL));
        bool is_current = current && i == index;
        draw_lane(axis, rect, lane);
        /* Of lanes too thin for a name each, the current one has its name. */
        name.x = names.x;
        name.y = CLAMP(name.y, names.y, names.y + names.h - name.h);
        if (height >= name.h || is_current)
            scene_name(frame->scene, name, is_current ? FONT_LABEL : FONT_SMALL,
                       is_current ? INK_TEXT : INK_MUTED,
                       *lane->actor ? scene_safe(frame->scene, str_of(lane->actor), 40)
                                    : scene_say(frame->scene, "client"));
    }
}

/* Draws a mark unless one of those before it is in the way. */
static void draw_marker(const Axis *axis, Rect ruler, GArray *taken, size_t step, Icon icon,
                        Look look) {
    Rect rect = rect_centre((Rect){x_of(axis, step), ruler.y, 0, ruler.h}, MARKER, MARKER);
    for (guint i = 0; i < taken->len; i++)
        if (fabs(g_array_index(taken, double, i) - rect.x) < MARKER) return;
    g_array_append_val(taken, rect.x);
    look.radius = MARKER / 2.0;
    scene_box(axis->frame->scene, rect, look);
    scene_icon(axis->frame->scene, rect, 11, icon, look.edge ? look.edge : INK_PANEL);
    scene_hit(axis->frame->scene, rect, (Intent){.kind = INTENT_GO, .amount = (int64_t)step});
}

static void draw_markers(const Axis *axis, Rect ruler) {
    const Recording *recording = axis->frame->recording;
    const Series *faults = recording->history->faults;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t step = recording_trouble(recording, 0); step != NO_TROUBLE;
         step = recording_trouble(recording, step + 1))
        draw_marker(axis, ruler, taken, step, ICON_CROSS, (Look){.fill = INK_WRONG});
    for (size_t bucket = 1, seen = 0; bucket <= axis->buckets; bucket++) {
        size_t count = series_count(faults, edge(axis, bucket));
        if (count == seen) continue;
        Sample fault = g_array_index(faults, Sample, seen);
        seen = count;
        Ink ink = fault.value == FAULT_FREEZE ? INK_MUTED : INK_WRONG;
        draw_marker(axis, ruler, taken, fault.step, ink == INK_WRONG ? ICON_BOLT : ICON_CLOCK,
                    (Look){.fill = theme_soft(ink), .edge = ink});
    }
}

static void draw_scrubber(const Axis *axis, Rect ruler, double bottom) {
    Scene *scene = axis->frame->scene;
    const Viewer *viewer = axis->frame->viewer;
    double x =
        x_of(axis, viewer->step) - (1 - viewer_progress(viewer)) * (x_of(axis, 1) - x_of(axis, 0));
    Rect rail = rect_centre(ruler, ruler.w, 5);
    scene_box(scene, rail, (Look){.fill = INK_LINE, .radius = 2.5});
    scene_box(scene, rect_cut_left(&rail, x - rail.x), (Look){.fill = INK_NOW, .radius = 2.5});
    scene_hit(scene, (Rect){ruler.x, ruler.y, ruler.w, bottom - ruler.y},
              (Intent){.kind = INTENT_SCRUB, .amount = (int64_t)axis->last});
    scene->layer = LAYER_MARKERS;
    double middle = ruler.y + ruler.h / 2;
    scene_box(scene, (Rect){x - 1, middle, 2, bottom - middle}, (Look){.fill = INK_NOW});
    if (!viewer->no_controls)
        scene_box(scene, (Rect){x - 8, middle - 8, 16, 16},
                  (Look){.fill = INK_PANEL, .edge = INK_NOW, .radius = 8, .thick = true});
    draw_markers(axis, ruler);
    scene->layer = LAYER_PAGE;
}

void pane_timeline(Frame *frame, Rect *room) {
    guint lanes = frame->recording->history->lanes->len;
    double height = frame->scene->height;
    double most =
        height < 560 ? 0 : MIN(floor((height - 420) / 3.5 / LANE_HEIGHT), 10) * LANE_HEIGHT;
    double lane_height = CLAMP(floor(most / MAX(lanes, 1)), THIN_LANE, LANE_HEIGHT);
    double lanes_height = MIN(lanes * lane_height, most);
    double toolbar_height = frame->viewer->no_controls ? 0 : TOOLBAR_HEIGHT + 4;
    Rect inside = part_panel(frame, rect_cut_bottom(room, 2 * PANEL_MARGIN + toolbar_height +
                                                              RULER_HEIGHT + lanes_height));
    Rect toolbar = rect_cut_top(&inside, toolbar_height);
    if (toolbar_height) pane_toolbar(frame, rect_cut_top(&toolbar, TOOLBAR_HEIGHT));

    Rect names = rect_cut_left(&inside, most ? NAMES_WIDTH : 0);
    inside = rect_inset(inside, 10, 0);
    Rect ruler = rect_cut_top(&inside, RULER_HEIGHT);
    rect_cut_top(&names, RULER_HEIGHT);
    size_t last = recording_last(frame->recording);
    Axis axis = {frame, ruler, last, MIN(last, (size_t)(ruler.w / (lanes > 8 ? 8 : 4)))};
    draw_lanes(&axis, names, inside, lane_height);
    draw_scrubber(&axis, ruler, inside.y + inside.h);
}
