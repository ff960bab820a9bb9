/* The keys, one under another. When they do not all fit, streams are first drawn tighter; then
 * those used least lately are named in a row at the bottom, where a click brings one back. */
#include "view/panes/panes.h"

enum { CHIPS_HEIGHT = 58, OTHERS_HEIGHT = 26, KEY_GAP = 8, WIDEST_CHIP = 150 };

static const KeyView *key_view_at(const Frame *frame, guint index) {
    return &g_array_index(frame->snapshot->keys, KeyView, index);
}

static int rows_of(const KeyView *key_view, StreamFit fit) {
    return MIN(fit.rows, key_view->group_count + key_view->reader_count);
}

static double height_of(const KeyView *key_view, StreamFit fit) {
    fit.rows = rows_of(key_view, fit);
    return KEY_GAP + (key_view->kind == KEY_VIEW_STREAM ? pane_stream_height(fit) : CHIPS_HEIGHT);
}

static bool has_others(const Frame *frame, int limit) {
    return frame->snapshot->more_keys || (guint)limit < frame->snapshot->keys->len;
}

/* The height of the keys whose priority is under `limit`, and of the row for the others. */
static double total_height(const Frame *frame, StreamFit fit, int limit) {
    double height = has_others(frame, limit) ? OTHERS_HEIGHT + KEY_GAP : 0;
    for (guint i = 0; i < frame->snapshot->keys->len; i++)
        if (key_view_at(frame, i)->priority < limit)
            height += height_of(key_view_at(frame, i), fit);
    return height;
}

/* Keys and IDs differ at their ends, so what is too long loses its middle. */
static void draw_chip_line(Scene *scene, Rect row, Font font, Ink ink, const char *text) {
    double width = MIN(scene_measure(scene, font, text), row.w);
    scene_name(scene, rect_centre(row, width, row.h), font, ink, text);
}

static void draw_chips(Frame *frame, Rect room, const KeyView *key_view) {
    static const char *const kinds[] = {
        [KEY_VIEW_LIST] = SENTENCE("list · {count}"),
        [KEY_VIEW_ZSET] = SENTENCE("sorted set · {count}"),
        [KEY_VIEW_CHANNEL] = SENTENCE("channel · {count} sent"),
        [KEY_VIEW_HASH] = SENTENCE("hash · {count}"),
        [KEY_VIEW_SET] = SENTENCE("set · {count}"),
        [KEY_VIEW_STRINGS] = SENTENCE("string keys · {count}"),
    };
    Scene *scene = frame->scene;
    Rect row = part_panel(frame, room), gutter = rect_cut_left(&row, 132);
    rect_cut_right(&gutter, GAP);
    scene_text(scene, rect_cut_bottom(&gutter, 16), ALIGN_LEFT, FONT_SMALL, INK_MUTED,
               scene_say(scene, kinds[key_view->kind],
                         PLACE(count, scene_count(scene, key_view->length))));
    scene_text(scene, gutter, ALIGN_LEFT, FONT_STRONG, INK_TEXT, key_view->name.text);
    part_expiry(frame, &row, key_view);
    guint shown = 0;
    for (; shown < key_view->chips->len; shown++) {
        const Chip *chip = &g_array_index(key_view->chips, Chip, shown);
        double width = MAX(scene_measure(scene, FONT_LABEL, chip->text),
                           scene_measure(scene, FONT_ID, chip->note));
        const char *left = chip->expires_ms ? part_time_left(frame, chip->expires_ms) : "";
        double left_width = *left ? scene_measure(scene, FONT_SMALL, left) + 24 : 0;
        width = CLAMP(width + 20, 56, WIDEST_CHIP) + left_width;
        if (width > row.w - (shown + 1 < key_view->length ? 90 : 0)) break;
        Rect rect = rect_cut_left(&row, width), inside = rect_inset(rect, 6, 3);
        rect_cut_left(&row, 6);
        /* A channel's messages are only a memory: Redis has none of them. */
        scene_box(
            scene, rect,
            (Look){.edge = INK_FAINT, .radius = 7, .dashed = key_view->kind == KEY_VIEW_CHANNEL});
        if (*left)
            scene_sign(scene, rect_cut_right(&inside, left_width), ICON_HOURGLASS, FONT_SMALL,
                       INK_PENDING, left);
        if (*chip->note)
            draw_chip_line(scene, rect_cut_bottom(&inside, 15), FONT_ID, INK_MUTED, chip->note);
        draw_chip_line(scene, inside, FONT_LABEL, INK_TEXT, chip->text);
    }
    if (key_view->chips->len == 0)
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   scene_say(frame->scene, "Too many to list"));
    else if (shown < key_view->length)
        scene_text(scene, row, ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   scene_say(scene,
                             key_view->kind == KEY_VIEW_CHANNEL ? SENTENCE("{count} earlier")
                                                                : SENTENCE("{count} more"),
                             PLACE(count, scene_count(scene, key_view->length - shown))));
}

static void draw_others(Frame *frame, Rect row, int limit) {
    Scene *scene = frame->scene;
    size_t unnamed = frame->snapshot->more_keys;
    rect_cut_left(&row, PADDING);
    scene_left(scene, &row, FONT_SMALL, INK_MUTED, scene_say(frame->scene, "Also"), 8);
    for (guint i = 0; i < frame->snapshot->keys->len; i++) {
        const KeyView *key_view = key_view_at(frame, i);
        if (key_view->priority < limit) continue;
        const char *text =
            scene_format(scene, "%s · %s", scene_safe(scene, str_of(key_view->name.text), 24),
                         scene_count(scene, key_view->length));
        double width = scene_measure(scene, FONT_SMALL, text) + 20;
        if (width > row.w - 110) {
            unnamed++;
            continue;
        }
        Rect chip = rect_cut_left(&row, width);
        rect_cut_left(&row, 6);
        scene_box(scene, chip, (Look){.fill = INK_PANEL, .edge = INK_LINE, .radius = chip.h / 2});
        scene_text(scene, chip, ALIGN_CENTRE, FONT_SMALL, INK_TEXT, text);
        scene_hit(scene, chip, (Intent){.kind = INTENT_SELECT, .key = key_view->name.hash});
    }
    if (unnamed)
        scene_left(scene, &row, FONT_SMALL, INK_MUTED,
                   part_counted(frame, unnamed, "{count} more key", "{count} more keys"), 0);
}

static const char *invitation(const Frame *frame) {
    const Recording *recording = frame->recording;
    if (frame->viewer->no_controls) return "";
    if (recording->world)
        return scene_say(frame->scene, "Try:  redis-cli -p {port} XADD jobs '*' n 1",
                         PLACE(port, recording->port));
    if (!recording->what)
        return scene_say(frame->scene, "Press Enter and type a command, such as  XADD jobs * n 1");
    if (frame->viewer->step) return "";
    if (recording_trouble(recording, 0) != NO_TROUBLE)
        return scene_say(frame->scene,
                         "Press → to take a step, Space to play, or F to see what fails");
    return scene_say(frame->scene, "Press → to take a step, or Space to play");
}

static void draw_nothing(Frame *frame, Rect *room, double most_height) {
    double height = MIN(most_height, pane_stream_height((StreamFit){STREAM_GRAND, 1}));
    Rect panel = rect_cut_top(room, frame->snapshot->cards->len ? height : room->h);
    rect_cut_top(room, GAP);
    part_vacancy(frame, panel, scene_say(frame->scene, "No stream yet"), invitation(frame));
}

/* How many of the keys, by priority, it takes to show every blamed entry; at least one. */
static int least_limit(const Frame *frame) {
    int limit = 1;
    for (guint i = 0; i < frame->snapshot->keys->len; i++)
        if (blame_has_key(&frame->snapshot->blame, key_view_at(frame, i)->name.hash))
            limit = MAX(limit, key_view_at(frame, i)->priority + 1);
    return limit;
}

/* Gives up keys before groups, and groups only when a single stream is too tall. */
static StreamFit choose_fit(const Frame *frame, double fair_height, double most_height,
                            int *limit) {
    StreamFit fit = {STREAM_TIGHT, SNAPSHOT_GROUPS + SNAPSHOT_READERS};
    *limit = (int)frame->snapshot->keys->len;
    while (*limit > least_limit(frame) && total_height(frame, fit, *limit) > most_height) --*limit;
    while (*limit > 1 && total_height(frame, (StreamFit){STREAM_TIGHT, 1}, *limit) > most_height)
        --*limit;
    fit.size = STREAM_GRAND;
    while (fit.size < STREAM_TIGHT && total_height(frame, fit, *limit) > fair_height) fit.size++;
    while (fit.rows > 1 && total_height(frame, fit, *limit) > most_height) fit.rows--;
    return fit;
}

void pane_keys(Frame *frame, Rect *room, double fair_height, double most_height) {
    const GArray *keys = frame->snapshot->keys;
    if (keys->len == 0) {
        draw_nothing(frame, room, fair_height);
        return;
    }
    /* Blamed entries may take the room of whatever lies below. */
    int limit = least_limit(frame);
    if (limit > 1)
        most_height =
            CLAMP(total_height(frame, (StreamFit){STREAM_TIGHT, 1}, limit), most_height, room->h);
    StreamFit fit = choose_fit(frame, fair_height, most_height, &limit);
    for (guint i = 0; i < keys->len; i++) {
        const KeyView *key_view = key_view_at(frame, i);
        if (key_view->priority >= limit) continue;
        Rect rect = rect_cut_top(room, height_of(key_view, fit) - KEY_GAP);
        rect_cut_top(room, KEY_GAP);
        if (key_view->kind == KEY_VIEW_STREAM)
            pane_stream(frame, rect, key_view, (StreamFit){fit.size, rows_of(key_view, fit)});
        else
            draw_chips(frame, rect, key_view);
    }
    if (has_others(frame, limit) && room->h >= OTHERS_HEIGHT) {
        draw_others(frame, rect_cut_top(room, OTHERS_HEIGHT), limit);
        rect_cut_top(room, KEY_GAP);
    }
    rect_cut_top(room, GAP - KEY_GAP);
}
