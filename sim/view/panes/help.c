/* The keys, and what the signs mean. */
#include "view/control/keyboard.h"
#include "view/panes/panes.h"

enum { ROW = 28, CAPS_WIDTH = 96, ROWS = 9, LEGEND_ROW = 26 };

/* The signs that the legend explains. */
static const EntryState legend_states[] = {ENTRY_UNREAD,   ENTRY_READ,   ENTRY_PENDING,
                                           ENTRY_ORPHANED, ENTRY_ACKED,  ENTRY_UNTRACKED,
                                           ENTRY_DROPPED,  ENTRY_SKIPPED};
static const Activity legend_activities[] = {ACTIVITY_READY,  ACTIVITY_WORKING, ACTIVITY_WAITING,
                                             ACTIVITY_PAUSED, ACTIVITY_CRASHED, ACTIVITY_FINISHED};

static void draw_cap(Scene *scene, Rect *caps, const char *cap) {
    double width = MAX(scene_measure(scene, FONT_LABEL, cap) + 12, 24);
    Rect rect = rect_centre(rect_cut_left(caps, width), width, 22);
    rect_cut_left(caps, 4);
    scene_box(scene, rect, (Look){.fill = INK_WELL, .edge = INK_LINE, .radius = 5});
    scene_text(scene, rect, ALIGN_CENTRE, FONT_LABEL, INK_TEXT, cap);
}

static void draw_group(Scene *scene, Rect room, const BindingGroup *group) {
    scene_text(scene, rect_cut_top(&room, ROW + 4), ALIGN_LEFT, FONT_STRONG, INK_TEXT,
               scene_say(scene, group->title));
    Rect caps = {0};
    for (const Binding *binding = group->bindings; binding->key; binding++) {
        if (binding->help) {
            Rect row = rect_cut_top(&room, ROW);
            bool alone = !binding[1].cap || binding[1].help;
            caps = rect_cut_left(&row, room.w > 300 ? CAPS_WIDTH + 8 : alone ? 58 : CAPS_WIDTH);
            scene_text(scene, row, ALIGN_LEFT, room.w > 320 ? FONT_BODY : FONT_SMALL, INK_TEXT,
                       scene_say(scene, binding->help));
        }
        if (binding->cap) draw_cap(scene, &caps, binding->cap);
    }
}

static void draw_sign(Scene *scene, Rect *row, Sign sign) {
    scene_icon(scene, rect_cut_left(row, 14), 14, sign.icon, sign.ink);
    rect_cut_left(row, 5);
    scene_left(scene, row, FONT_SMALL, INK_TEXT, sign.word, 14);
}

static Rect legend_row(Scene *scene, Rect *room, const char *title) {
    Rect row = rect_cut_top(room, LEGEND_ROW);
    scene_text(scene, rect_cut_left(&row, 70), ALIGN_LEFT, FONT_LABEL, INK_TEXT, title);
    return row;
}

void pane_help(Frame *frame) {
    Scene *scene = frame->scene;
    scene_veil(scene);
    Rect dialog = rect_centre((Rect){0, 0, scene->width, scene->height},
                              MIN(scene->width - 16, 1120), (ROWS + 1) * ROW + 3 * LEGEND_ROW + 64);
    scene_box(scene, dialog, (Look){.fill = INK_PANEL, .edge = INK_LINE, .radius = 14});
    Rect inside = rect_inset(dialog, dialog.w > 900 ? 28 : 14, 18),
         keys = rect_cut_top(&inside, (ROWS + 1) * ROW + 16);
    double width = keys.w / BINDING_GROUPS;
    for (int i = 0; i < BINDING_GROUPS; i++) {
        Rect column = rect_cut_left(&keys, width);
        rect_cut_right(&column, 6);
        draw_group(scene, column, &binding_groups[i]);
    }
    scene_box(scene, rect_cut_top(&inside, 1), (Look){.fill = INK_LINE});
    rect_cut_top(&inside, 10);

    Rect row = legend_row(scene, &inside, scene_say(scene, "Entries"));
    for (size_t i = 0; i < G_N_ELEMENTS(legend_states); i++)
        draw_sign(scene, &row, part_entry_state(frame, legend_states[i]));
    row = legend_row(scene, &inside, scene_say(scene, "Actors"));
    for (size_t i = 0; i < G_N_ELEMENTS(legend_activities); i++)
        draw_sign(scene, &row, part_activity(frame, legend_activities[i]));
    row = legend_row(scene, &inside, scene_say(scene, "Groups"));
    draw_sign(
        scene, &row,
        (Sign){ICON_POSITION, INK_TEXT,
               scene_say(scene,
                         "a group's or a reader's position: the next read begins to its right")});
}
