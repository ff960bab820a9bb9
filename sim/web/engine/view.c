/* The viewer, with a canvas for its window. */
#include "lab/target.h"
#include "view/control/keyboard.h"
#include "view/control/pointer.h"
#include "view/panes/layout.h"
#include "web/engine/canvas.h"
#include "web/engine/request.h"

static Viewer *viewer;
static Scene *scene; /* on the screen now */
static Hit dragged;

json_t *answer_view_open(const json_t *request, GError **error) {
    Recording *recording =
        recording_open(request_text(request, "what"), request_text(request, "file"), 1,
                       request_text(request, "token"), error);
    if (!recording) return NULL;
    g_clear_pointer(&scene, scene_free);
    g_clear_pointer(&viewer, viewer_free);
    dragged = (Hit){0};
    viewer = viewer_new(recording);
    viewer->no_controls = request_flag(request, "noControls");
    viewer_do(viewer,
              (Intent){.kind = INTENT_GO, .amount = (int64_t)request_number(request, "step")});
    if (request_flag(request, "atTrouble") && recording_trouble(recording, 0) != NO_TROUBLE)
        viewer_do(viewer, (Intent){.kind = INTENT_FAILURE});
    return json_object();
}

/* The page has a text field for the prompt, so that every input method works. */
static void set_prompt(const char *text) {
    if (!viewer->prompt) return;
    g_string_truncate(viewer->prompt, 0);
    keyboard_type(viewer, text);
}

static void handle(const json_t *event) {
    const char *kind = request_text(event, "kind"), *text = request_text(event, "text");
    if (!strcmp(kind, "press")) keyboard_press(viewer, text);
    if (!strcmp(kind, "type")) keyboard_type(viewer, text);
    if (!strcmp(kind, "prompt")) set_prompt(text);
    if (!strcmp(kind, "release")) dragged = (Hit){0};
    if (!strcmp(kind, "point"))
        pointer_move(viewer, scene, &dragged, request_number(event, "x"),
                     request_number(event, "y"), request_flag(event, "pressed"));
    if (!strcmp(kind, "wheel"))
        pointer_turn_wheel(viewer, scene, (int64_t)request_number(event, "notchesUp"),
                           request_flag(event, "zooms"));
}

/* For a screen reader, and for a screen too small to read the picture's own words. */
static json_t *tell_step(void) {
    const Recording *recording = viewer->recording;
    const Step *step = recording_step(recording, viewer->step);
    const Failure *failure = recording_failure(recording, viewer->step);
    g_autoptr(GString) told = g_string_new(NULL);
    if (step) step_log_append_sentence(told, recording->history->steps, step);
    if (failure) g_string_append_printf(told, " %s", failure->message);
    return json_safe(told->str);
}

/* Lets time pass, obeys what was done meanwhile, and paints. */
json_t *answer_view_frame(const json_t *request, GError **error) {
    if (!viewer) {
        fail_with(error, STATUS_BROKEN, "The viewer had to stop. Close it, and open it again.");
        return NULL;
    }
    viewer->dark = request_flag(request, "dark");
    viewer->full_screen = request_flag(request, "fullScreen");
    viewer_tick(viewer, request_number(request, "elapsedMs"));
    const json_t *events = json_object_get(request, "events");
    for (size_t i = 0; i < json_array_size(events); i++) handle(json_array_get(events, i));
    int wait_ms = viewer_tick(viewer, 0);

    scene_free(scene);
    scene =
        layout_scene(viewer, &canvas_measurer, (int)request_number(request, "width"),
                     (int)request_number(request, "height"), request_number(request, "density"));
    canvas_paint(scene, viewer->dark);

    const Hit *hit = scene_hit_at(scene, viewer->pointer_x, viewer->pointer_y);
    g_autofree char *copied = g_steal_pointer(&viewer->clipboard);
    bool has_open = viewer->help || viewer->prompt || viewer->actor || viewer->selection.key;
    return json_pack(
        "{si sI sI so so* so* so* sb sb sb sb sb sb}", "waitMs", wait_ms, "step",
        (json_int_t)viewer->step, "lastStep", (json_int_t)recording_last(viewer->recording),
        "sentence", tell_step(), "notice", json_safe(viewer->notice), "prompt",
        viewer->prompt ? json_string(viewer->prompt->str) : NULL, "copied", json_safe(copied),
        "playing", viewer->playing, "dark", viewer->dark, "fullScreen", viewer->full_screen, "quit",
        viewer->quit, "hasOpen", has_open, "canClick",
        hit && hit->intent.kind != INTENT_NONE && hit->intent.kind != INTENT_SCROLL);
}

/* The token of what is shown, forks and all. */
json_t *answer_view_replay(G_GNUC_UNUSED const json_t *request, G_GNUC_UNUSED GError **error) {
    g_autofree char *token = target_token(viewer->recording->target, viewer->recording->schedule);
    return json_pack("{ss sI}", "token", token, "step", (json_int_t)viewer->step);
}
