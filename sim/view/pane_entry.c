/* The selected entry: its fields, and its whole life, the part still to come included. */
#include "view/frame.h"

enum { FIELD_HEIGHT = 21, EVENT_HEIGHT = 42 };

static void draw_fields(Frame *frame, Rect *room, const char *fields) {
    Scene *scene = frame->scene;
    g_auto(GStrv) halves = g_strsplit(fields, "\n", -1);
    double name_width = 0;
    for (char **pair = halves; pair[0] && pair[1]; pair += 2)
        name_width = MAX(name_width, scene_measure(scene, FONT_CODE, *pair));
    name_width = MIN(name_width, room->w * 0.3);
    Rect share = *room;
    share.h *= 0.42;
    for (char **pair = halves; pair[0] && pair[1]; pair += 2) {
        bool more = pair[2] && pair[3];
        if (more && share.h < 2 * FIELD_HEIGHT) {
            scene_text(scene, rect_cut_top(&share, FIELD_HEIGHT), ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                       "and more fields");
            break;
        }
        scene_text(scene, (Rect){share.x, share.y, name_width, scene_leading(FONT_BODY)},
                   ALIGN_LEFT, FONT_CODE, INK_MUTED, pair[0]);
        Rect value = share;
        rect_cut_left(&value, name_width + GAP);
        rect_cut_bottom(&value, more ? FIELD_HEIGHT : 0);
        scene_paragraph(scene, &value, FONT_BODY, INK_TEXT, 3, pair[1]);
        rect_cut_top(&share, MAX(value.y - share.y + 1, FIELD_HEIGHT));
    }
    rect_cut_top(room, share.y - room->y + 8);
}

static Sign tell(const Frame *frame, const Event *event) {
    Scene *scene = frame->scene;
    const Change *change = event->change;
    const char *actor =
        *event->step->actor ? scene_safe(scene, str_of(event->step->actor), 24) : "a client";
    const char *now = scene_safe(scene, change->consumer, 24),
               *before = scene_safe(scene, change->previous, 24);
    switch (change->kind) {
    case CHANGE_ADDED: return (Sign){ICON_PLUS, INK_NOW, "added"};
    case CHANGE_READ:
        return (Sign){ICON_FORWARD, INK_NOW, scene_format(scene, "read by %s", actor)};
    case CHANGE_DELIVERED:
        return (Sign){ICON_CLOCK, INK_PENDING, scene_format(scene, "delivered to %s", now)};
    case CHANGE_REDELIVERED:
        return (Sign){ICON_CLOCK, INK_PENDING, scene_format(scene, "delivered again to %s", now)};
    case CHANGE_CLAIMED:
        return (Sign){
            ICON_CLOCK, INK_PENDING,
            scene_format(scene, "claimed by %s%s%s", now, *before ? " from " : "", before)};
    case CHANGE_ACKED:
        return (Sign){ICON_CHECK, INK_DONE, scene_format(scene, "acked by %s", actor)};
    case CHANGE_RELEASED:
        return (Sign){ICON_UNDO, INK_PENDING, scene_format(scene, "released by %s", actor)};
    case CHANGE_DROPPED: return (Sign){ICON_CROSS, INK_WRONG, "dropped, unacknowledged"};
    case CHANGE_DELETED: return (Sign){ICON_CROSS, INK_WRONG, "deleted"};
    default: return (Sign){ICON_CROSS, INK_WRONG, "trimmed"};
    }
}

static const char *detail(const Frame *frame, const Event *event) {
    Scene *scene = frame->scene;
    const Change *change = event->change;
    const char *text = scene_format(scene, "step %s", scene_count(scene, event->step->number));
    if (change->group.length)
        text = scene_format(scene, "%s · group %s", text, scene_safe(scene, change->group, 24));
    if (change->previous.length && change->idle_ms >= 0)
        text = scene_format(scene, "%s · idle %s", text, part_time(frame, change->idle_ms));
    return text;
}

static void draw_event(Frame *frame, Rect row, const Event *event) {
    Scene *scene = frame->scene;
    size_t number = event->step->number;
    bool future = number > frame->viewer->step;
    Sign sign = tell(frame, event);
    if (number == frame->viewer->step)
        scene_box(scene, rect_inset(row, -8, 0), (Look){.fill = INK_NOW_SOFT, .radius = 6});
    scene_hit(scene, row, (Intent){.kind = INTENT_GO, .amount = (int64_t)number});
    row = rect_inset(row, 0, 3);
    Rect top = rect_cut_top(&row, 20);
    scene_icon(scene, rect_cut_left(&top, 16), 16, sign.icon, future ? INK_FAINT : sign.ink);
    rect_cut_left(&top, 10);
    rect_cut_left(&row, 26);
    scene_right(scene, &top, FONT_ID, INK_MUTED, part_time(frame, event->step->time_ms), 8);
    scene_text(scene, top, ALIGN_LEFT, FONT_BODY, future ? INK_MUTED : INK_TEXT, sign.word);
    scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
               scene_format(scene, "%s%s", future ? "later: " : "", detail(frame, event)));
}

void pane_entry(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    const Lens *lens = &frame->viewer->lens;
    const History *history = frame->film->history;
    Rect inside = part_panel(frame, room), head = rect_cut_top(&inside, 30);
    Rect close = rect_cut_right(&head, 24);
    if (!frame->viewer->no_controls) scene_icon(scene, close, 14, ICON_CROSS, INK_MUTED);
    scene_hit(scene, close, (Intent){.kind = INTENT_CLOSE});
    char id[ID_TEXT_MAX];
    id_to_text(lens->id, id);
    scene_text(scene, head, ALIGN_LEFT, FONT_TITLE, INK_TEXT, id);
    rect_cut_top(&inside, 6);

    size_t past, count;
    const Event *life = history_life(history, lens->key, lens->id, frame->viewer->step, &past);
    const Event *last_life = history_life(history, lens->key, lens->id, SIZE_MAX, &count);
    if (last_life != life) count = past; /* the ID is used again later, by another entry */
    const Cell *cell = moment_cell(frame->moment, lens->key, lens->id);
    draw_fields(frame, &inside, cell ? cell->fields : life && life->fields ? life->fields : "");
    scene_box(scene, rect_cut_top(&inside, 1), (Look){.fill = INK_LINE});
    rect_cut_top(&inside, 8);

    size_t places = (size_t)(MAX(inside.h - CAPTION_HEIGHT, 0) / EVENT_HEIGHT);
    size_t first = count > places ? MIN(past - MIN(past, (places + 1) / 2), count - places) : 0;
    part_caption(frame, &inside, "Its life",
                 count > places
                     ? scene_format(scene, "%zu–%zu of %zu", first + 1, first + places, count)
                 : frame->viewer->no_controls ? ""
                                              : "click to go there");
    for (size_t i = first; life && i < MIN(count, first + places); i++)
        draw_event(frame, rect_cut_top(&inside, EVENT_HEIGHT), &life[i]);
}
