/* The layout: which pane goes where, at any size.
 *
 *     header
 *     headline                 | command and reply
 *     replica, if there is one |
 *     streams and other keys   | script
 *     consumers | pending list | outcome
 *     toolbar and timeline
 */
#include "view/panes/layout.h"
#include "view/panes/panes.h"

#include <math.h>

/* In points. The design's size, the least that still holds everything, and the least with a side.
 */
enum { WIDTH = 1280, HEIGHT = 720, LEAST_WIDTH = 800, LEAST_HEIGHT = 450, SIDE_FROM = 1040 };
/* A window manager may ignore a window's least size. Below this scale the picture is cropped. */
#define LEAST_SCALE 0.5
enum { PENDING_FROM = 620 }; /* of the left column, which an open entry narrows */
enum { HEADER_HEIGHT = 52, LOWER_HEIGHT = 124, LEAST_LOWER_HEIGHT = 104 };

/* A larger picture first gains a tenth more room, and then larger letters. A smaller one first
 * loses a sixth of its room, then a little of its letters' size, and then the side column. */
static double choose_scale(const Viewer *viewer, double width, double height, double density) {
    double fit = MIN(width / WIDTH, height / HEIGHT);
    double scale = MAX(CLAMP(fit * 1.2, 0.85 * density, density), fit / 1.1) * viewer->zoom / 100;
    scale = MIN(scale, MIN(width / LEAST_WIDTH, height / LEAST_HEIGHT));
    /* In twentieths, so that resizing does not load every font anew at each pixel. */
    return MAX(floor(scale * 20 + 0.001) / 20, LEAST_SCALE);
}

/* The least power of ten, from 10,000, above which the clock's digits are the same all run long. */
static uint64_t choose_id_span(const Recording *recording, const Snapshot *snapshot) {
    const Step *last = recording_step(recording, recording_last(recording));
    uint64_t start_ms = (uint64_t)MAX(snapshot->wall_ms - snapshot->now_ms, 0), span_ms = 10000;
    uint64_t end_ms = start_ms + (uint64_t)MAX(last ? last->time_ms : 0, snapshot->now_ms);
    while (start_ms / span_ms != end_ms / span_ms) span_ms *= 10;
    return span_ms;
}

static bool has_groups(const Snapshot *snapshot) {
    for (guint i = 0; i < snapshot->keys->len; i++)
        if (g_array_index(snapshot->keys, KeyView, i).group_count) return true;
    return false;
}

static void draw_world(Frame *frame, Rect room) {
    const Snapshot *snapshot = frame->snapshot;
    pane_replica(frame, &room);
    bool groups = has_groups(snapshot), lower = groups || snapshot->cards->len;
    double kept = lower ? CLAMP(room.h * 0.36, LEAST_LOWER_HEIGHT, 260) : 0;
    pane_keys(frame, &room, room.h - kept, room.h - MIN(kept, LOWER_HEIGHT));
    if (room.h < 2 * CAPTION_HEIGHT + PADDING) return;
    if (!lower) {
        part_vacancy(frame, room, scene_say(frame->scene, "No consumer group yet"), "");
        return;
    }
    if (groups && room.w >= PENDING_FROM) {
        double share = snapshot->cards->len > 8 ? 0.44 : 0.52;
        pane_pending(frame, rect_cut_right(&room, round(room.w * share)));
        rect_cut_right(&room, GAP);
    }
    pane_consumers(frame, room);
}

/* Until the step's entries have arrived, the world shows the snapshot before, with its clock
 * running up to the step's. The world as it will be is laid out on the side, for where they are
 * going. */
static void draw_moving_world(Frame *frame, Rect room, const Snapshot *before, double progress) {
    const Scene *scene = frame->scene;
    g_autoptr(Scene) unseen = scene_new(scene->measurer, scene->width, scene->height, scene->scale);
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    Frame after = *frame;
    after.scene = unseen;
    after.spots = spots;
    draw_world(&after, room);

    int64_t passed_ms = (int64_t)((double)(after.now_ms - before->now_ms) * progress);
    frame->now_ms = before->now_ms + passed_ms;
    frame->wall_ms = before->wall_ms + passed_ms;
    frame->snapshot = before;
    frame->landed = false;
    draw_world(frame, room);
    motion_draw(frame, &after, progress);
    frame->snapshot = after.snapshot;
}

static void draw_body(Frame *frame, Rect room, const Snapshot *before) {
    bool wide = frame->scene->width >= SIDE_FROM;
    bool inspecting = !id_equal(frame->viewer->selection.id, ID_MIN);
    const Target *target = frame->recording->target;
    double share =
        wide && target && target_is_program(target) ? 0.38 : 0.335; /* code has longer lines */
    if (wide || inspecting) {
        Rect side = rect_cut_right(&room, round(MIN(room.w * share, 720)));
        rect_cut_right(&room, GAP);
        (wide ? pane_side : pane_entry)(frame, side);
    }
    pane_headline(frame, &room, !wide);
    if (before)
        draw_moving_world(frame, room, before, viewer_progress(frame->viewer));
    else
        draw_world(frame, room);
}

Scene *layout_scene(Viewer *viewer, Measurer *measurer, int width, int height, double density) {
    double scale = choose_scale(viewer, width, height, density);
    g_autoptr(Snapshot) snapshot =
        recording_snapshot(viewer->recording, viewer->step, viewer->selection);
    g_autoptr(Snapshot) before =
        viewer_progress(viewer) < 1
            ? recording_snapshot(viewer->recording, viewer->step - 1, viewer->selection)
            : NULL;
    g_autoptr(GArray) spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    Frame frame = {.scene = scene_new(measurer, MAX(width / scale, LEAST_WIDTH),
                                      MAX(height / scale, LEAST_HEIGHT), scale),
                   .viewer = viewer,
                   .recording = viewer->recording,
                   .step = recording_step(viewer->recording, viewer->step),
                   .snapshot = snapshot,
                   .landed = true,
                   .now_ms = snapshot->now_ms,
                   .wall_ms = snapshot->wall_ms,
                   .id_span_ms = choose_id_span(viewer->recording, snapshot),
                   .spots = spots};

    Rect room = rect_inset((Rect){0, 0, frame.scene->width, frame.scene->height}, 16, 0);
    Rect header = rect_cut_top(&room, HEADER_HEIGHT);
    rect_cut_bottom(&room, GAP);
    pane_timeline(&frame, &room);
    rect_cut_bottom(&room, GAP);
    draw_body(&frame, room, before);
    pane_header(&frame, header);
    if (viewer->help) pane_help(&frame);
    return frame.scene;
}
