/* The replica, in one line: its link, and what a failover would lose at this step. */
#include "view/panes/panes.h"

enum { HEIGHT = 38, CHIP_HEIGHT = 24, CHIP_GAP = 6, MORE_WIDTH = 44 };

static Sign standing(const Frame *frame, const ReplicaStatus *status) {
    if (status->awaits_copy)
        return (Sign){ICON_HOURGLASS, INK_PENDING, scene_say(frame->scene, "awaits a full copy")};
    if (status->writes == 0)
        return (Sign){ICON_CHECK, INK_DONE, scene_say(frame->scene, "has every write")};
    return (Sign){
        ICON_HOURGLASS, INK_PENDING,
        part_counted(frame, status->writes, "lacks {count} write", "lacks {count} writes")};
}

static const char *lack_text(const Frame *frame, const Lack *lack) {
    static const char *const phrases[] = {
        [CHANGE_LOST] = SENTENCE("{entry} added"),
        [CHANGE_UNDELIVERED] = SENTENCE("{entry} delivered"),
        [CHANGE_UNACKED] = SENTENCE("{entry} no longer pending"),
        [CHANGE_UNCLAIMED] = SENTENCE("{entry} changed hands"),
        [CHANGE_RESTORED] = SENTENCE("{entry} removed"),
    };
    const char *label = part_label(frame, lack->entry.fields);
    return scene_say(frame->scene, phrases[lack->kind],
                     PLACE(entry, *label ? label : part_id(frame, lack->entry.id)));
}

static void draw_lacks(Frame *frame, Rect row, const ReplicaView *replica) {
    Scene *scene = frame->scene;
    size_t shown = 0;
    for (; shown < MIN(replica->lack_count, SNAPSHOT_LACKS); shown++) {
        const Lack *lack = &replica->lacks[shown];
        const char *text = lack_text(frame, lack);
        double width = scene_measure(scene, FONT_SMALL, text) + 16;
        if (width + (shown + 1 < replica->lack_count ? MORE_WIDTH : 0) > row.w) break;
        Rect chip = rect_centre(rect_cut_left(&row, width), width, CHIP_HEIGHT);
        rect_cut_left(&row, CHIP_GAP);
        scene_box(scene, chip, part_unreplicated((Look){.radius = 6}));
        scene_text(scene, chip, ALIGN_CENTRE, FONT_SMALL, INK_TEXT, text);
        scene_hit(scene, chip,
                  (Intent){.kind = INTENT_SELECT, .key = lack->entry.key, .id = lack->entry.id});
    }
    if (shown < replica->lack_count)
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   scene_format(scene, "+%s", scene_count(scene, replica->lack_count - shown)));
}

void pane_replica(Frame *frame, Rect *room) {
    Scene *scene = frame->scene;
    const ReplicaView *replica = &frame->snapshot->replica;
    if (!replica->exists) return;
    Rect band = rect_cut_top(room, HEIGHT), row = rect_inset(band, PADDING, 0);
    rect_cut_top(room, CHIP_GAP);
    part_panel(frame, band);
    bool is_new = frame->landed && frame->step && frame->step->kind == STEP_FAULT &&
                  frame->step->fault == FAULT_FAILOVER;
    scene_left(scene, &row, FONT_LABEL, INK_TEXT,
               scene_say(scene, is_new ? SENTENCE("New replica") : SENTENCE("Replica")), GAP);
    Sign sign = standing(frame, &replica->status);
    scene_icon(scene, rect_cut_left(&row, 14), 14, sign.icon, sign.ink);
    rect_cut_left(&row, 5);
    scene_left(scene, &row, FONT_LABEL, sign.ink, sign.word, GAP);
    bool is_held = replica->status.held_ms > 0;
    const char *time = part_time(frame, is_held ? replica->status.held_ms : replica->status.lag_ms);
    scene_right(
        scene, &row, FONT_SMALL, is_held ? INK_WRONG : INK_MUTED,
        scene_say(scene,
                  is_held ? SENTENCE("held back for {time}") : SENTENCE("replication lag {time}"),
                  PLACE(time, time)),
        GAP);
    draw_lacks(frame, row, replica);
}
