/* The selected entry: its fields, and its whole life, the part still to come included. */
#include "lab/step_text.h"
#include "view/panes/panes.h"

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
                       scene_say(scene, "and more fields"));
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

static Sign tell(const Frame *frame, const EntryEvent *event) {
    static const Sign signs[] = {
        [CHANGE_ADDED] = {ICON_PLUS, INK_NOW, SENTENCE("added")},
        [CHANGE_READ] = {ICON_FORWARD, INK_NOW, SENTENCE("read by {actor}")},
        [CHANGE_DELIVERED] = {ICON_CLOCK, INK_PENDING, SENTENCE("delivered to {consumer}")},
        [CHANGE_REDELIVERED] = {ICON_CLOCK, INK_PENDING, SENTENCE("delivered again to {consumer}")},
        [CHANGE_CLAIMED] = {ICON_CLOCK, INK_PENDING, SENTENCE("claimed by {consumer}")},
        [CHANGE_ACKED] = {ICON_CHECK, INK_DONE, SENTENCE("acked by {actor}")},
        [CHANGE_RELEASED] = {ICON_UNDO, INK_PENDING, SENTENCE("released by {actor}")},
        [CHANGE_DROPPED] = {ICON_CROSS, INK_WRONG, SENTENCE("dropped, unacknowledged")},
        [CHANGE_DELETED] = {ICON_CROSS, INK_WRONG, SENTENCE("deleted")},
        [CHANGE_TRIMMED] = {ICON_CROSS, INK_WRONG, SENTENCE("trimmed")},
        [CHANGE_LOST] = {ICON_CROSS, INK_WRONG, SENTENCE("lost in a failover")},
        [CHANGE_UNDELIVERED] = {ICON_UNDO, INK_WRONG, SENTENCE("new again after a failover")},
        [CHANGE_UNACKED] = {ICON_UNDO, INK_WRONG, SENTENCE("pending again after a failover")},
        [CHANGE_UNCLAIMED] = {ICON_UNDO, INK_WRONG,
                              SENTENCE("a failover undid its change of owner")},
        [CHANGE_RESTORED] = {ICON_UNDO, INK_WRONG, SENTENCE("brought back by a failover")},
    };
    Scene *scene = frame->scene;
    const Change *change = event->change;
    const char *actor = *event->step->actor ? scene_safe(scene, str_of(event->step->actor), 24)
                                            : scene_say(scene, "a client");
    if (!change && event->step->kind == STEP_FAULT)
        return (Sign){ICON_BOLT, INK_WRONG, part_sentence(frame, event->step)};
    g_autoptr(GString) effect = g_string_new(NULL);
    step_append_own_text(effect, event->step);
    if (!change)
        return (Sign){ICON_DOT, INK_DONE,
                      scene_say(scene, "{actor}: {effect}", PLACE(actor, actor),
                                PLACE(effect, scene_safe(scene, str_of_buffer(effect), 120)))};
    Sign sign = signs[change->kind];
    if (change->kind == CHANGE_CLAIMED && change->previous.length)
        sign.word = SENTENCE("claimed by {consumer} from {previous}");
    sign.word = scene_say(scene, sign.word, PLACE(actor, actor),
                          PLACE(consumer, scene_safe(scene, change->consumer, 24)),
                          PLACE(previous, scene_safe(scene, change->previous, 24)));
    return sign;
}

static const char *detail(const Frame *frame, const EntryEvent *event, bool future) {
    Scene *scene = frame->scene;
    const Change *change = event->change;
    const char *text =
        scene_say(scene, future ? SENTENCE("later: step {step}") : SENTENCE("step {step}"),
                  PLACE(step, scene_count(scene, event->step->number)));
    if (!change && event->step->kind == STEP_FAULT) return text;
    if (!change)
        return scene_format(scene, "%s · %s", text, scene_say(scene, "seen by the outside world"));
    if (change->group.length)
        text = scene_format(
            scene, "%s · %s", text,
            scene_say(scene, "group {group}", PLACE(group, scene_safe(scene, change->group, 24))));
    if (change->previous.length && change->idle_ms >= 0)
        text = scene_format(
            scene, "%s · %s", text,
            scene_say(scene, "idle {time}", PLACE(time, part_time(frame, change->idle_ms))));
    return text;
}

static void draw_event(Frame *frame, Rect row, const EntryEvent *event) {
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
    scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED, detail(frame, event, future));
}

void pane_entry(Frame *frame, Rect room) {
    Scene *scene = frame->scene;
    const Selection *selection = &frame->viewer->selection;
    const History *history = frame->recording->history;
    Rect inside = part_panel(frame, room), head = rect_cut_top(&inside, 30);
    Rect close = rect_cut_right(&head, 24);
    if (!frame->viewer->no_controls) scene_icon(scene, close, 14, ICON_CROSS, INK_MUTED);
    scene_hit(scene, close, (Intent){.kind = INTENT_CLOSE});
    char id[ID_TEXT_MAX];
    id_to_text(selection->id, id);
    scene_text(scene, head, ALIGN_LEFT, FONT_TITLE, INK_TEXT, id);
    rect_cut_top(&inside, 6);

    size_t past, count;
    const EntryEvent *life =
        history_life(history, selection->key, selection->id, frame->viewer->step, &past);
    const EntryEvent *last_life =
        history_life(history, selection->key, selection->id, SIZE_MAX, &count);
    if (last_life != life) count = past; /* the ID is used again later, by another entry */
    const EntryCell *cell = snapshot_cell(frame->snapshot, selection->key, selection->id);
    draw_fields(frame, &inside, cell ? cell->fields : life && life->fields ? life->fields : "");
    scene_box(scene, rect_cut_top(&inside, 1), (Look){.fill = INK_LINE});
    rect_cut_top(&inside, 8);

    size_t places = (size_t)(MAX(inside.h - CAPTION_HEIGHT, 0) / EVENT_HEIGHT);
    size_t first = count > places ? MIN(past - MIN(past, (places + 1) / 2), count - places) : 0;
    part_caption(frame, &inside, scene_say(scene, "Its life"),
                 count > places               ? part_range(frame, first, first + places, count)
                 : frame->viewer->no_controls ? ""
                                              : scene_say(scene, "click to go there"));
    for (size_t i = first; life && i < MIN(count, first + places); i++)
        draw_event(frame, rect_cut_top(&inside, EVENT_HEIGHT), &life[i]);
}
