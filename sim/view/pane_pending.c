/* The pending lists of the groups in sight, as one table. */
#include <math.h>

#include "view/frame.h"

enum { ROW_HEIGHT = 30, TIGHT_ROW_HEIGHT = 23, HEADING_HEIGHT = 20 };

typedef struct {
    Rect entry, group, owner, deliveries, bar, idle;
} Columns;

static Columns cut_columns(Rect row, bool with_group) {
    double width = row.w;
    Columns columns = {.entry = rect_cut_left(&row, MAX(width * 0.19, 72))};
    if (with_group) columns.group = rect_cut_left(&row, width * 0.17);
    columns.owner = rect_cut_left(&row, width * 0.19);
    columns.deliveries = rect_cut_left(&row, width > 380 ? 72 : 38);
    columns.idle = rect_cut_right(&row, 62);
    columns.bar = row;
    rect_cut_right(&columns.entry, 6);
    rect_cut_right(&columns.group, 6);
    rect_cut_right(&columns.owner, 6);
    return columns;
}

static void draw_heading(Frame *frame, Rect row, bool with_group) {
    Columns at = cut_columns(row, with_group);
    const char *titles[] = {"entry", "group", "owner", at.deliveries.w > 60 ? "deliveries" : "sent",
                            "idle"};
    Rect rects[] = {at.entry, at.group, at.owner, at.deliveries, at.bar.w > 30 ? at.bar : at.idle};
    for (size_t i = 0; i < G_N_ELEMENTS(rects); i++)
        scene_text(frame->scene, rects[i], ALIGN_LEFT, FONT_SMALL, INK_MUTED, titles[i]);
}

/* Idle time has no ceiling, so the bar slows as it fills: it is half full after a third of the
 * run, or after 5 s in a longer one. The number beside it is exact. */
static double fullness(const Frame *frame, int64_t idle_ms) {
    const Step *last = film_step(frame->film, film_last(frame->film));
    double half_ms = last && frame->film->run ? CLAMP((double)last->time_ms / 3, 100, 5000) : 5000;
    return (double)idle_ms / ((double)idle_ms + half_ms);
}

static void draw_idle(Frame *frame, const Columns *at, const Row *row, Ink ink) {
    Scene *scene = frame->scene;
    if (!row->owner) {
        scene_text(scene, at->idle, ALIGN_RIGHT, FONT_SMALL, INK_MUTED, "claimable");
        return;
    }
    int64_t idle_ms = MAX(frame->wall_ms - row->delivered_ms, 0);
    Rect bar = rect_centre(at->bar, at->bar.w, 10);
    scene_box(scene, bar, (Look){.fill = INK_LINE, .radius = 5});
    if (idle_ms)
        scene_box(scene, rect_cut_left(&bar, MAX(bar.w * fullness(frame, idle_ms), 4)),
                  (Look){.fill = ink, .radius = 5});
    scene_text(scene, at->idle, ALIGN_RIGHT, FONT_LABEL, INK_TEXT,
               idle_ms < 60000
                   ? part_time(frame, idle_ms)
                   : scene_format(scene, "%s min", scene_count(scene, (uint64_t)idle_ms / 60000)));
}

static void draw_row(Frame *frame, Rect rect, const Row *row, bool with_group) {
    Scene *scene = frame->scene;
    const Token *entry = &row->entry;
    bool selected = part_selected(frame, entry->key, entry->id);
    bool touched = part_touched(frame, entry->key, row->group.hash, entry->id);
    if (touched || selected)
        scene_box(scene, rect_inset(rect, -6, 1),
                  (Look){.fill = touched ? INK_NOW_SOFT : INK_NONE,
                         .edge = selected ? INK_TEXT : INK_NONE,
                         .radius = 6});
    scene_hit(scene, rect, (Intent){.kind = INTENT_SELECT, .key = entry->key, .id = entry->id});

    Columns at = cut_columns(rect, with_group);
    if (entry->gone) scene_icon(scene, rect_cut_right(&at.owner, 14), 14, ICON_WARNING, INK_WRONG);
    scene_text(scene, at.entry, ALIGN_LEFT, FONT_CODE, entry->gone ? INK_WRONG : INK_TEXT,
               part_id(frame, entry->id));
    scene_text(scene, at.group, ALIGN_LEFT, FONT_BODY, INK_MUTED, row->group.text);
    scene_text(scene, at.owner, ALIGN_LEFT, FONT_BODY, row->owner ? INK_TEXT : INK_MUTED,
               row->owner ? row->owner : "nobody");
    scene_text(scene, at.deliveries, ALIGN_LEFT, row->deliveries > 1 ? FONT_STRONG : FONT_BODY,
               INK_TEXT, scene_format(scene, "%" G_GINT64_FORMAT "×", row->deliveries));
    draw_idle(frame, &at, row, entry->gone ? INK_WRONG : INK_PENDING);
}

/* Whether the row is among the `places` that matter most. */
static bool is_shown(const GArray *rows, guint index, guint places) {
    int priority = g_array_index(rows, Row, index).priority;
    guint ahead = 0;
    for (guint i = 0; i < rows->len && ahead < places; i++) {
        int other = g_array_index(rows, Row, i).priority;
        ahead += other < priority || (other == priority && i < index);
    }
    return ahead < places;
}

void pane_pending(Frame *frame, Rect room) {
    const Moment *moment = frame->moment;
    const GArray *rows = moment->rows;
    Rect inside = part_panel(frame, room), caption = rect_cut_top(&inside, CAPTION_HEIGHT);
    int groups = 0;
    for (guint i = 0; i < moment->shelves->len; i++)
        groups += g_array_index(moment->shelves, Shelf, i).group_count;
    if (rows->len && inside.h >= HEADING_HEIGHT + 2 * TIGHT_ROW_HEIGHT)
        draw_heading(frame, rect_cut_top(&inside, HEADING_HEIGHT), groups > 1);
    double height = rows->len * ROW_HEIGHT <= inside.h ? ROW_HEIGHT : TIGHT_ROW_HEIGHT;
    guint places = MIN(rows->len, (guint)floor(inside.h / height));
    part_caption(frame, &caption, "Pending list",
                 places < moment->pending ? scene_format(frame->scene, "%u of %s", places,
                                                         scene_count(frame->scene, moment->pending))
                                          : "delivered, not yet acknowledged");
    if (rows->len == 0) part_empty(frame, inside, "Nothing is pending");
    for (guint i = 0; i < rows->len; i++)
        if (is_shown(rows, i, places))
            draw_row(frame, rect_cut_top(&inside, height), &g_array_index(rows, Row, i),
                     groups > 1);
}
