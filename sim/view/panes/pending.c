/* The pending lists of the groups in sight, as one table. A run that never has many entries pending
 * gives each two lines, and its idle bar the whole width. */
#include <math.h>

#include "view/panes/panes.h"

enum { TALL_ROW = 60, PLAIN_ROW = 30, TIGHT_ROW = 23, HEADING = 20, IDLE_WIDTH = 62 };

typedef struct {
    Frame *frame;
    const Row *rows[SNAPSHOT_KEYS * SNAPSHOT_GROUPS * (SNAPSHOT_ROWS + 2)];
    guint count;
    bool with_group;
    double entry_width, group_width, owner_width, deliveries_width;
} Table;

static const char *owner_text(const Table *table, const Row *row) {
    return row->owner ? row->owner : scene_say(table->frame->scene, "nobody");
}

/* Idle time has no ceiling, so the bar slows as it fills: it is half full after a third of the
 * run, or after 5 s in a longer one. The number beside it is exact. */
static double fullness(const Frame *frame, int64_t idle_ms) {
    const Step *last = recording_step(frame->recording, recording_last(frame->recording));
    double half_ms =
        last && frame->recording->run ? CLAMP((double)last->time_ms / 3, 100, 5000) : 5000;
    return (double)idle_ms / ((double)idle_ms + half_ms);
}

static void draw_idle(Frame *frame, Rect rect, const Row *row, bool tall) {
    Scene *scene = frame->scene;
    if (!row->owner) {
        scene_text(scene, rect, ALIGN_RIGHT, FONT_SMALL, INK_MUTED,
                   tall ? scene_say(frame->scene, "released: anyone may claim it")
                        : scene_say(frame->scene, "released"));
        return;
    }
    int64_t idle_ms = MAX(frame->wall_ms - row->delivered_ms, 0);
    if (tall) scene_left(scene, &rect, FONT_SMALL, INK_MUTED, scene_say(scene, "idle"), 8);
    scene_text(scene, rect_cut_right(&rect, IDLE_WIDTH + (tall ? 22 : 0)), ALIGN_RIGHT,
               tall ? FONT_STRONG : FONT_LABEL, INK_TEXT, part_time(frame, idle_ms));
    Rect bar = rect_centre(rect, rect.w, tall ? 14 : 10);
    scene_box(scene, bar, (Look){.fill = INK_LINE, .radius = 7});
    if (idle_ms)
        scene_box(scene, rect_cut_left(&bar, MAX(bar.w * fullness(frame, idle_ms), 4)),
                  (Look){.fill = row->entry.gone ? INK_WRONG : INK_PENDING, .radius = 7});
}

static void draw_id(Frame *frame, Rect rect, const EntryView *entry) {
    if (entry->gone)
        scene_icon(frame->scene, rect_cut_left(&rect, 13), 13, ICON_WARNING, INK_WRONG);
    if (entry->gone) rect_cut_left(&rect, 4);
    scene_name(frame->scene, rect, FONT_CODE, entry->gone ? INK_WRONG : INK_MUTED,
               part_id(frame, entry->id));
}

static void draw_tall_row(const Table *table, Rect rect, const Row *row) {
    Frame *frame = table->frame;
    Scene *scene = frame->scene;
    rect = rect_inset(rect, 0, 7);
    draw_idle(frame, rect_cut_bottom(&rect, 22), row, true);
    scene_right(
        scene, &rect, row->deliveries > 1 ? FONT_LABEL : FONT_SMALL,
        row->deliveries > 1 ? INK_TEXT : INK_MUTED,
        part_counted(frame, (uint64_t)row->deliveries, "{count} delivery", "{count} deliveries"),
        GAP);
    const char *owner =
        table->with_group ? scene_format(scene, "%s · %s", row->group.text, owner_text(table, row))
                          : owner_text(table, row);
    scene_name(scene,
               rect_cut_right(&rect, MIN(scene_measure(scene, FONT_STRONG, owner), rect.w * 0.5)),
               FONT_STRONG, INK_PENDING, owner);
    rect_cut_right(&rect, 8);
    Rect label = rect;
    rect_cut_right(&label, table->entry_width);
    const char *text = part_label(frame, row->entry.fields);
    if (label.w >= MIN(scene_measure(scene, FONT_STRONG, text), 60))
        rect_cut_left(&rect, scene_text(scene, label, ALIGN_LEFT, FONT_STRONG, INK_TEXT, text) + 8);
    draw_id(frame, rect, &row->entry);
}

static Rect cut_column(Rect *row, double width) {
    Rect column = rect_cut_left(row, width);
    rect_cut_right(&column, 8);
    return column;
}

static void draw_plain_row(const Table *table, Rect rect, const Row *row) {
    Scene *scene = table->frame->scene;
    draw_id(table->frame, cut_column(&rect, table->entry_width), &row->entry);
    scene_name(scene, cut_column(&rect, table->group_width), FONT_SMALL, INK_MUTED,
               row->group.text);
    scene_name(scene, cut_column(&rect, table->owner_width), FONT_LABEL, INK_PENDING,
               owner_text(table, row));
    scene_text(scene, cut_column(&rect, table->deliveries_width), ALIGN_LEFT,
               row->deliveries > 1 ? FONT_LABEL : FONT_SMALL, INK_TEXT,
               scene_count(scene, (uint64_t)row->deliveries));
    draw_idle(table->frame, rect, row, false);
}

static void draw_heading(const Table *table, Rect row) {
    const char *titles[] = {SENTENCE("entry"), SENTENCE("group"), SENTENCE("owner"),
                            table->deliveries_width > 60 ? SENTENCE("deliveries")
                                                         : SENTENCE("times"),
                            SENTENCE("idle")};
    double widths[] = {table->entry_width, table->group_width, table->owner_width,
                       table->deliveries_width, row.w};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        scene_text(table->frame->scene, cut_column(&row, widths[i]), ALIGN_LEFT, FONT_SMALL,
                   INK_MUTED, scene_say(table->frame->scene, titles[i]));
}

/* Each column is as wide as what is in it, within a share of the whole. */
static void size_columns(Table *table, double width) {
    const Scene *scene = table->frame->scene;
    double entry = 36, group = 40, owner = 40;
    for (guint i = 0; i < table->count; i++) {
        const Row *row = table->rows[i];
        entry = MAX(entry, scene_measure(scene, FONT_CODE, part_id(table->frame, row->entry.id)) +
                               17 * row->entry.gone);
        group = MAX(group, scene_measure(scene, FONT_SMALL, row->group.text));
        owner = MAX(owner, scene_measure(scene, FONT_LABEL, owner_text(table, row)));
    }
    table->entry_width = MIN(entry + 10, width * 0.29);
    table->group_width = table->with_group ? MIN(group + 10, width * 0.17) : 0;
    table->owner_width = MIN(owner + 10, width * 0.22);
    table->deliveries_width =
        width - table->entry_width - table->group_width - table->owner_width > 200 ? 72 : 44;
}

/* Keeps the `places` rows that matter most, in their order. */
static void choose_rows(Table *table, const GArray *rows, guint places) {
    for (guint i = 0; i < rows->len && table->count < places; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        guint ahead = 0;
        for (guint j = 0; j < rows->len && ahead < places; j++) {
            int other = g_array_index(rows, Row, j).priority;
            ahead += other < row->priority || (other == row->priority && j < i);
        }
        if (ahead < places) table->rows[table->count++] = row;
    }
}

/* The most rows that the groups in sight can have at any step, so that rows keep their height. */
static double most_rows(const Frame *frame, int *groups) {
    double most = 0;
    for (guint i = 0; i < frame->snapshot->keys->len; i++) {
        const KeyView *key_view = &g_array_index(frame->snapshot->keys, KeyView, i);
        for (int g = 0; g < key_view->group_count; g++, ++*groups)
            most += (double)series_at(history_measure(frame->recording->history,
                                                      MEASURE_MOST_PENDING, key_view->name.hash,
                                                      key_view->groups[g].name.hash),
                                      SIZE_MAX);
    }
    return MAX(most, frame->snapshot->rows->len);
}

static void draw_row(const Table *table, Rect rect, const Row *row) {
    Frame *frame = table->frame;
    const EntryView *entry = &row->entry;
    Look look = {.radius = 7};
    if (part_touched(frame, entry->key, row->group.hash, entry->id)) look.fill = INK_NOW_SOFT;
    if (part_selected(frame, entry->key, entry->id)) look.edge = INK_TEXT;
    scene_box(frame->scene, rect_inset(rect, -7, 1), look);
    scene_hit(frame->scene, rect,
              (Intent){.kind = INTENT_SELECT, .key = entry->key, .id = entry->id});
    (rect.h > PLAIN_ROW ? draw_tall_row : draw_plain_row)(table, rect, row);
}

void pane_pending(Frame *frame, Rect room) {
    const Snapshot *snapshot = frame->snapshot;
    Rect inside = part_panel(frame, room), caption = rect_cut_top(&inside, CAPTION_HEIGHT);
    int groups = 0;
    double most = most_rows(frame, &groups);
    double height = most * TALL_ROW <= inside.h              ? TALL_ROW
                    : most * PLAIN_ROW + HEADING <= inside.h ? PLAIN_ROW
                                                             : TIGHT_ROW;
    Rect heading = rect_cut_top(
        &inside, height < TALL_ROW && inside.h >= HEADING + 2 * TIGHT_ROW ? HEADING : 0);
    Table table = {.frame = frame, .with_group = groups > 1};
    choose_rows(&table, snapshot->rows, (guint)floor(inside.h / height));
    size_columns(&table, inside.w);

    const char *remark =
        caption.w > 300 ? scene_say(frame->scene, "delivered, not yet acknowledged") : "";
    if (table.count < snapshot->pending)
        remark = scene_say(frame->scene, "{shown} of {count}", PLACE(shown, table.count),
                           PLACE(count, scene_count(frame->scene, snapshot->pending)));
    part_caption(frame, &caption, scene_say(frame->scene, "Pending list"), remark);
    if (snapshot->pending == 0)
        part_empty(frame, inside, scene_say(frame->scene, "Nothing is pending"));
    if (table.count && heading.h) draw_heading(&table, heading);
    for (guint i = 0; i < table.count; i++)
        draw_row(&table, rect_cut_top(&inside, height), table.rows[i]);
}
