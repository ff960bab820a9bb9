/* The header and the toolbar. A button stands for a key, and does what that key does. */
#include <math.h>

#include "view/control/keyboard.h"
#include "view/panes/panes.h"

enum { BUTTON_HEIGHT = 30, BUTTON_GAP = 5 };

typedef struct {
    const char *key;
    Icon icon;
    const char *label; /* or "" */
    Ink ink;
    bool hidden;
} Button;

static double button_width(const Scene *scene, const Button *button, bool labelled) {
    if (!*button->label || (button->icon && !labelled)) return 34;
    return MAX(ceil(scene_measure(scene, FONT_SMALL, button->label)) + (button->icon ? 39 : 20),
               34);
}

static void draw_button(Frame *frame, Rect place, const Button *button, bool labelled,
                        Intent intent) {
    Rect rect = rect_centre(place, place.w, BUTTON_HEIGHT);
    bool pointed = rect_has(rect, frame->viewer->pointer_x, frame->viewer->pointer_y);
    bool primary = intent.kind == INTENT_PLAY;
    Ink ink = button->ink ? button->ink : INK_TEXT;
    Look look = {.fill = primary ? INK_NOW : theme_soft(ink),
                 .edge = pointed ? INK_FAINT : INK_NONE,
                 .radius = 8};
    scene_box(frame->scene, rect, look);
    scene_sign(frame->scene, rect, button->icon, FONT_SMALL, primary ? INK_PANEL : ink,
               labelled || !button->icon ? button->label : "");
    scene_hit(frame->scene, rect, intent);
}

static double row_width(const Scene *scene, const Button *buttons, size_t count, bool labelled) {
    double width = 0;
    for (size_t i = 0; i < count; i++)
        if (!buttons[i].hidden) width += button_width(scene, &buttons[i], labelled) + BUTTON_GAP;
    return width;
}

static void draw_buttons(Frame *frame, Rect *row, const Button *buttons, size_t count,
                         bool labelled) {
    for (size_t i = 0; i < count; i++) {
        double width = button_width(frame->scene, &buttons[i], labelled);
        if (buttons[i].hidden || width > row->w + 0.001) continue;
        Intent intent = binding_find(buttons[i].key)->intent;
        if (intent.kind == INTENT_SPEED) intent.amount = 0;
        draw_button(frame, rect_cut_left(row, width), &buttons[i], labelled, intent);
        rect_cut_left(row, BUTTON_GAP);
    }
}

static void draw_buttons_right(Frame *frame, Rect *row, const Button *buttons, size_t count,
                               bool labelled) {
    Rect place =
        rect_cut_right(row, row_width(frame->scene, buttons, count, labelled) - BUTTON_GAP);
    draw_buttons(frame, &place, buttons, count, labelled);
    rect_cut_right(row, GAP);
}

/* The end of what has been typed stays in sight. */
static void draw_prompt(Frame *frame, Rect row) {
    Scene *scene = frame->scene;
    const GString *prompt = frame->viewer->prompt;
    scene_box(scene, row, (Look){.fill = INK_PANEL, .edge = INK_NOW, .radius = 8, .thick = true});
    row = rect_inset(row, 10, 0);
    scene_icon(scene, rect_cut_left(&row, 14), 14, ICON_PROMPT, INK_NOW);
    rect_cut_left(&row, 8);
    const char *typed = scene_safe(scene, str_of_buffer(prompt), 4 * prompt->len + 4);
    glong hidden = MAX(g_utf8_strlen(typed, -1) - (glong)(row.w / 7), 0);
    typed = g_utf8_offset_to_pointer(typed, hidden);
    while (*typed && scene_measure(scene, FONT_CODE, typed) > row.w - 4)
        typed = g_utf8_next_char(typed);
    scene_left(scene, &row, FONT_CODE, INK_TEXT, typed, 1);
    scene_box(scene, rect_centre(rect_cut_left(&row, 2), 2, 18), (Look){.fill = INK_NOW});
    if (prompt->len == 0)
        scene_text(
            scene, rect_inset(row, 6, 0), ALIGN_LEFT, FONT_SMALL, INK_MUTED,
            scene_say(
                scene,
                "XADD jobs * n 1,  or as someone:  bob> XLEN jobs.   Enter sends, Esc closes."));
}

void pane_toolbar(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    const Viewer *viewer = frame->viewer;
    const Recording *recording = frame->recording;
    const char *victim = viewer_victim(viewer);
    const Button moving[] = {
        {"Home", ICON_FIRST, .label = ""},
        {"Left", ICON_BACK, .label = ""},
        {" ", viewer->playing ? ICON_PAUSE : ICON_PLAY, .label = ""},
        {"Right", ICON_FORWARD, .label = ""},
        {"End", ICON_LAST, .label = ""},
        {".", ICON_NONE,
         .label = scene_format(scene, "%s×",
                               viewer->speed < 0 ? "½" : scene_count(scene, 1U << viewer->speed))},
        {"n", ICON_BOLT, .label = scene_say(scene, "Next fault"),
         .hidden = !recording->history->faults->len},
        {"f", ICON_CROSS, .label = scene_say(scene, "Failure"), .ink = INK_WRONG,
         .hidden = recording_trouble(recording, 0) == NO_TROUBLE},
    };
    const Button forking[] = {
        {"c", ICON_BOLT,
         .label = victim && *victim ? scene_say(scene, "Crash {actor}",
                                                PLACE(actor, scene_safe(scene, str_of(victim), 10)))
                                    : scene_say(scene, "Crash")},
        {"p", ICON_PAUSE, .label = scene_say(scene, "Pause")},
        {"a", ICON_CLOCK, .label = scene_say(scene, "+1 s")},
        {"Return", ICON_PROMPT, .label = scene_say(scene, "Command")},
        {"u", ICON_UNDO, .label = "", .hidden = !recording->undone->len},
        {"y", ICON_NONE, .label = scene_say(scene, "Copy"), .hidden = recording->world},
        {"s", ICON_NONE, .label = scene_say(scene, "Save"), .hidden = recording->world},
    };
    const char *count = scene_say(scene,
                                  recording->is_cut ? SENTENCE("Step {step} of the first {last}")
                                                    : SENTENCE("Step {step} of {last}"),
                                  PLACE(step, scene_count(scene, viewer->step)),
                                  PLACE(last, scene_count(scene, recording_last(recording))));
    double spare = room.w - scene_measure(scene, FONT_BODY, count) - 3 * GAP -
                   row_width(scene, forking, G_N_ELEMENTS(forking), true);
    draw_buttons(frame, &room, moving, G_N_ELEMENTS(moving),
                 spare >= row_width(scene, moving, G_N_ELEMENTS(moving), true));
    rect_cut_left(&room, GAP - BUTTON_GAP);
    if (viewer->prompt) {
        draw_prompt(frame, room);
        return;
    }
    draw_buttons_right(frame, &room, forking, G_N_ELEMENTS(forking),
                       spare >= row_width(scene, moving, G_N_ELEMENTS(moving), false));
    scene_left(scene, &room, FONT_BODY, INK_TEXT, count, GAP);
    if (room.w > 70)
        scene_right(scene, &room, FONT_SMALL, INK_MUTED,
                    recording->world ? scene_say(scene, "Now") : scene_say(scene, "Fork here"), 0);
}

/* What the button under the pointer does, and its key. */
static const char *find_tip(const Frame *frame) {
    const Hit *hit = scene_hit_at(frame->scene, frame->viewer->pointer_x, frame->viewer->pointer_y);
    for (int i = 0; hit && i < BINDING_GROUPS; i++) {
        const char *help = NULL;
        for (const Binding *binding = binding_groups[i].bindings; binding->key; binding++) {
            if (binding->help) help = binding->help;
            if (binding->cap && binding->intent.kind == hit->intent.kind &&
                binding->intent.amount == hit->intent.amount && !hit->intent.actor)
                return scene_say(frame->scene, "{action}  ({key})",
                                 PLACE(action, scene_say(frame->scene, help)),
                                 PLACE(key, binding->cap));
        }
    }
    return NULL;
}

static void draw_title(Frame *frame, Rect *row) {
    Scene *scene = frame->scene;
    const Recording *recording = frame->recording;
    g_autofree char *file =
        recording->what ? g_path_get_basename(recording->target->source->name) : NULL;
    const char *title =
        recording->world ? scene_say(scene, "Live server") : scene_say(scene, "Sandbox");
    if (recording->what) title = recording->target->lab ? recording->target->lab->name : file;
    Rect logo = rect_centre(rect_cut_left(row, 28), 28, 28);
    scene_box(scene, logo, (Look){.fill = INK_NOW, .radius = 7});
    scene_icon(scene, logo, 18, ICON_LOGO, INK_PANEL);
    rect_cut_left(row, 10);
    scene_left(scene, row, FONT_STRONG, INK_TEXT, scene_safe(scene, str_of(title), 32), GAP);
    if (recording->what && recording->undone->len) {
        Rect pill = rect_centre(rect_cut_left(row, 84), 84, 24);
        scene_box(scene, pill, (Look){.fill = INK_NOW_SOFT, .radius = 12});
        scene_sign(scene, pill, ICON_FORK, FONT_SMALL, INK_NOW, scene_say(scene, "forked"));
        rect_cut_left(row, GAP);
    }
}

void pane_header(Frame *frame, Rect room) {
    const Button buttons[] = {
        {"-", ICON_DASH, .label = "", .ink = INK_MUTED},
        {"+", ICON_PLUS, .label = "", .ink = INK_MUTED},
        {"t", ICON_CONTRAST, .label = "", .ink = INK_MUTED},
        {"?", ICON_NONE, .label = scene_say(frame->scene, "Keys  ?"), .ink = INK_MUTED}};
    Scene *scene = frame->scene;
    const Recording *recording = frame->recording;
    if (!frame->viewer->no_controls) {
        draw_buttons_right(frame, &room, buttons, G_N_ELEMENTS(buttons), true);
        rect_cut_right(&room, GAP);
    }
    scene_right(scene, &room, FONT_CLOCK, INK_TEXT, part_time(frame, frame->now_ms), 8);
    scene_icon(scene, rect_cut_right(&room, 18), 18, ICON_CLOCK, INK_MUTED);
    rect_cut_right(&room, 2 * GAP);
    draw_title(frame, &room);

    const char *notice = frame->viewer->notice, *remark = find_tip(frame);
    if (notice) {
        notice = scene_safe(scene, str_of(notice), 300);
        double width = MIN(scene_measure(scene, FONT_BODY, notice) + 2 * PADDING, room.w);
        Rect pill = rect_centre(room, width, BUTTON_HEIGHT);
        scene_box(scene, pill, (Look){.fill = INK_TEXT, .radius = 15});
        scene_text(scene, rect_inset(pill, PADDING - 1, 0), ALIGN_CENTRE, FONT_BODY, INK_PANEL,
                   notice);
        return;
    }
    if (!remark && recording->world)
        remark = scene_format(scene, "%s:%d", recording->address, recording->port);
    if (!remark && recording->target->lab && frame->step)
        remark = scene_safe(scene, str_of(recording->target->lab->title), 120);
    if (remark) scene_text(scene, room, ALIGN_LEFT, FONT_BODY, INK_MUTED, remark);
}
