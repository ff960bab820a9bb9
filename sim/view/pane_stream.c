/* One stream: its numbers and their plots, its tape, and under the tape a row for each group that
 * shows what each entry is to that group. */
#include <math.h>

#include "view/frame.h"

enum { HEAD = 34, NODE_LABEL = 19, NODE_EDGE = 3, CELL_GAP = 10, FOLD = 54, WIDEST_CELL = 112 };
enum { PLOT_WIDTH = 56, PLOT_COLUMNS = 56 };

static double cell_height(StreamFit fit) {
    return fit.tight ? 42 : 58;
}

static double row_height(StreamFit fit) {
    return fit.tight ? 30 : 42;
}

static double node_label_height(StreamFit fit) {
    return fit.tight ? NODE_EDGE : NODE_LABEL;
}

double pane_stream_height(StreamFit fit) {
    return 2 * (PADDING - 4) + HEAD + node_label_height(fit) + cell_height(fit) + NODE_EDGE + 4 +
           fit.groups * row_height(fit);
}

/* A place along the tape: a cell, or a fold that stands for the entries left out there. */
typedef struct {
    const Cell *cell;
    uint64_t folded;
    double x, width;
} Column;

typedef struct {
    Frame *frame;
    const Shelf *shelf;
    StreamFit fit;
    Column columns[2 * MOMENT_CELLS + 1];
    int count;
} Strip;

static void add_column(Strip *strip, double *x, Column column) {
    column.x = *x;
    *x += column.width + CELL_GAP;
    strip->columns[strip->count++] = column;
}

/* Lays out that many of the cells, and returns where they end. */
static double place_columns(Strip *strip, double x, double cell_width, int cells) {
    const Shelf *shelf = strip->shelf;
    uint64_t shown_to = 0;
    bool joined = true;
    strip->count = 0;
    for (guint i = 0; i < shelf->cells->len; i++) {
        const Cell *cell = &g_array_index(shelf->cells, Cell, i);
        joined &= cell->follows && cell->priority < cells;
        if (cell->priority >= cells) continue;
        if (!joined)
            add_column(strip, &x, (Column){.folded = cell->rank - shown_to, .width = FOLD});
        add_column(strip, &x, (Column){.cell = cell, .width = cell_width});
        shown_to = cell->rank + (cell->body == BODY_PRESENT);
        joined = true;
    }
    if (!joined || !shelf->complete)
        add_column(strip, &x, (Column){.folded = shelf->length - shown_to, .width = FOLD});
    return x - CELL_GAP;
}

/* Cells are sized for all the entries that the run will add, so that they stay where they are. */
static void lay_out(Strip *strip, Rect room) {
    const Frame *frame = strip->frame;
    const GArray *cells = strip->shelf->cells;
    double least = 60;
    for (guint i = 0; i < cells->len; i++) {
        const char *id = part_id(frame, g_array_index(cells, Cell, i).id);
        least = MAX(least, scene_measure(frame->scene, FONT_ID, id) + 8);
    }
    const Series *added =
        history_measure(frame->film->history, MEASURE_ADDED, strip->shelf->name.hash, 0);
    double ever = MAX(MAX((double)series_at(added, SIZE_MAX), cells->len), 1);
    double width = floor((room.w + CELL_GAP) / ever) - CELL_GAP;
    width = width < least ? MAX(least, 72) : MIN(width, MAX(WIDEST_CELL, least));
    width = MIN(width, MIN(150, room.w - 2 * (FOLD + CELL_GAP)));
    int shown = (int)cells->len;
    while (place_columns(strip, room.x, width, shown) > room.x + room.w && shown > 1) shown--;
}

static Rect column_in(const Column *column, Rect row) {
    return (Rect){column->x, row.y, column->width, row.h};
}

/* A tray under each run of cells that share a storage node. */
static void draw_nodes(const Strip *strip, Rect tape) {
    Scene *scene = strip->frame->scene;
    for (int first = 0, last; first < strip->count; first = last + 1) {
        const Cell *cell = strip->columns[last = first].cell;
        if (!cell || !cell->node) continue;
        for (int i = first; i < strip->count; i++)
            if (strip->columns[i].cell && strip->columns[i].cell->node == cell->node) last = i;
        double x = strip->columns[first].x, top = node_label_height(strip->fit);
        Rect tray = {x - NODE_EDGE, tape.y - top,
                     strip->columns[last].x + strip->columns[last].width - x + 2 * NODE_EDGE,
                     tape.h + top + NODE_EDGE};
        scene_box(scene, tray, (Look){.fill = INK_WELL, .radius = 9});
        if (strip->fit.tight) continue;
        Rect label = rect_inset(rect_cut_top(&tray, top), 8, 0);
        const char *text =
            scene_format(scene, "storage node · %s",
                         part_counted(strip->frame, cell->node_live, "entry", "entries"));
        if (scene_measure(scene, FONT_SMALL, text) > label.w) text = "node";
        scene_text(scene, label, ALIGN_LEFT, FONT_SMALL, INK_MUTED, text);
    }
}

static void draw_fold(const Strip *strip, Rect rect, uint64_t folded) {
    Scene *scene = strip->frame->scene;
    Rect both = rect_centre(rect, rect.w, folded ? 32 : 16);
    scene_icon(scene, rect_cut_top(&both, 16), 16, ICON_MORE, INK_MUTED);
    if (folded)
        scene_text(scene, both, ALIGN_CENTRE, FONT_SMALL, INK_MUTED,
                   folded < 1000000 ? scene_count(scene, folded)
                                    : scene_format(scene, "%.1fM", (double)folded / 1e6));
}

static void draw_cell(const Strip *strip, Rect rect, const Cell *cell) {
    static const char *const fates[] = {NULL, "deleted", "trimmed", "gone"};
    Frame *frame = strip->frame;
    uint64_t key = strip->shelf->name.hash;
    bool present = cell->body == BODY_PRESENT, selected = part_selected(frame, key, cell->id);
    bool touched = part_touched(frame, key, 0, cell->id);
    Look look = {.fill = present ? INK_PANEL : INK_NONE,
                 .edge = INK_FAINT,
                 .radius = 7,
                 .thick = touched || selected,
                 .dashed = !present};
    if (touched) look.edge = INK_NOW;
    if (touched && present) look.fill = INK_NOW_SOFT;
    if (selected) look.edge = INK_TEXT;
    scene_box(frame->scene, rect, look);
    scene_hit(frame->scene, rect, (Intent){.kind = INTENT_SELECT, .key = key, .id = cell->id});
    part_spot(frame, (Spot){SPOT_CELL, key, 0, cell->id, rect});

    Rect inside = rect_inset(rect, 4, strip->fit.tight ? 3 : 7);
    scene_text(frame->scene, rect_cut_bottom(&inside, 16), ALIGN_CENTRE, FONT_ID, INK_MUTED,
               part_id(frame, cell->id));
    const char *label = present ? part_label(frame, cell->fields) : fates[cell->body];
    Font font =
        scene_measure(frame->scene, FONT_STRONG, label) <= inside.w ? FONT_STRONG : FONT_LABEL;
    scene_text(frame->scene, inside, ALIGN_CENTRE, present ? font : FONT_SMALL,
               present ? INK_TEXT : INK_MUTED, label);
}

static void draw_mark(const Strip *strip, Rect rect, const Cell *cell, int group) {
    Frame *frame = strip->frame;
    uint64_t key = strip->shelf->name.hash, name = strip->shelf->groups[group].name.hash;
    Mark mark = cell->marks[group];
    Sign sign = part_mark(mark);
    if (mark == MARK_PENDING || mark == MARK_ORPHANED)
        sign.word = cell->owners[group] ? cell->owners[group] : "released";
    Look look = {.fill = sign.ink == INK_MUTED ? INK_NONE : theme_soft(sign.ink), .radius = 7};
    if (mark == MARK_UNREAD) look.edge = INK_LINE;
    if (part_touched(frame, key, name, cell->id)) look.edge = sign.ink, look.thick = true;
    scene_box(frame->scene, rect, look);
    scene_sign(frame->scene, rect_inset(rect, 3, 0), sign.icon,
               sign.ink == INK_MUTED || mark == MARK_ACKED ? FONT_SMALL : FONT_LABEL, sign.ink,
               sign.word);
    scene_hit(frame->scene, rect, (Intent){.kind = INTENT_SELECT, .key = key, .id = cell->id});
    part_spot(frame, (Spot){SPOT_MARK, key, name, cell->id, rect});
}

/* Between the last entry that the group has been given and the first that it has not. */
static void draw_position(const Strip *strip, Rect row, StreamId position) {
    double x = row.x - CELL_GAP / 2.0;
    for (int i = 0; i < strip->count; i++) {
        const Column *column = &strip->columns[i];
        if (!column->cell) continue;
        int order = id_compare(column->cell->id, position);
        if (order <= 0) x = column->x + column->width + CELL_GAP / 2.0;
        if (order == 0) break;
        if (order > 0 && i > 0 && !column[-1].cell && !id_equal(position, ID_MIN))
            x = column[-1].x + FOLD / 2.0;
        if (order > 0) break;
    }
    Scene *scene = strip->frame->scene;
    scene->layer = LAYER_MARKERS;
    scene_box(scene, (Rect){x - 1.5, row.y + 1, 3, row.h}, (Look){.fill = INK_TEXT, .radius = 1.5});
    scene_icon(scene, (Rect){x - 5.5, row.y - 3, 11, 11}, 11, ICON_POSITION, INK_TEXT);
    scene->layer = LAYER_PAGE;
}

static const char *lag_text(const Frame *frame, const GroupView *group) {
    return group->lag == UNKNOWN ? "nil" : scene_count(frame->scene, (uint64_t)group->lag);
}

static void draw_group(const Strip *strip, Rect gutter, Rect row, int index) {
    Frame *frame = strip->frame;
    Scene *scene = frame->scene;
    const Shelf *shelf = strip->shelf;
    const GroupView *group = &shelf->groups[index];
    scene_hit(scene, gutter,
              (Intent){.kind = INTENT_SELECT, .key = shelf->name.hash, .group = group->name.hash});
    if (!strip->fit.tight) {
        const char *numbers =
            scene_format(scene, "%s pending · lag %s", scene_count(scene, group->pending),
                         lag_text(frame, group));
        bool fits = scene_measure(scene, FONT_SMALL, numbers) <= gutter.w;
        scene_text(scene, rect_cut_bottom(&gutter, 16), ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   shelf->all_groups > 1 && fits ? numbers : "group");
    }
    scene_text(scene, gutter, ALIGN_LEFT, FONT_STRONG, INK_TEXT, group->name.text);
    for (int i = 0; i < strip->count; i++)
        if (strip->columns[i].cell)
            draw_mark(strip, column_in(&strip->columns[i], row), strip->columns[i].cell, index);
    draw_position(strip, row, group->position);
}

/* The run's steps go across it, as on the timeline; it is drawn as far as the present one. */
static void draw_plot(Frame *frame, Rect rect, const Series *series, Ink ink) {
    size_t last = MAX(film_last(frame->film), 1), now = frame->moment->step;
    double values[PLOT_COLUMNS], most = 1;
    guint drawn = 0;
    for (size_t i = 0; i < PLOT_COLUMNS; i++) {
        size_t from = last * i / PLOT_COLUMNS, to = last * (i + 1) / PLOT_COLUMNS;
        most = MAX(most, (double)series_at(series, to));
        if (from > now) continue;
        values[drawn++] = (double)series_at(series, MIN(to, now));
        most = MAX(most, values[i]);
    }
    GArray *heights = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < drawn; i++) values[i] = MAX(values[i], 0) / most;
    g_array_append_vals(heights, values, drawn);
    Rect future = rect_cut_right(&rect, rect.w * (PLOT_COLUMNS - drawn) / PLOT_COLUMNS);
    scene_box(frame->scene, rect_cut_bottom(&future, 1), (Look){.fill = INK_LINE});
    scene_plot(frame->scene, rect, heights, ink);
}

static void draw_figure(Frame *frame, Rect *row, const char *name, const char *value,
                        const Series *series, Ink ink, bool plotted) {
    if (plotted) {
        draw_plot(frame, rect_centre(rect_cut_right(row, PLOT_WIDTH), PLOT_WIDTH, 20), series, ink);
        rect_cut_right(row, 8);
    }
    scene_right(frame->scene, row, FONT_TITLE, INK_TEXT, value, 6);
    scene_right(frame->scene, row, FONT_SMALL, INK_MUTED, name, 22);
}

static void draw_head(Frame *frame, Rect row, const Shelf *shelf, int groups_shown) {
    Scene *scene = frame->scene;
    const History *history = frame->film->history;
    uint64_t key = shelf->name.hash;
    bool plotted = row.w > (shelf->length < 10000 ? 560 : 720);
    if (shelf->group_count) {
        const GroupView *group = &shelf->groups[shelf->main_group];
        draw_figure(frame, &row, "lag", lag_text(frame, group),
                    history_measure(history, MEASURE_LAG, key, group->name.hash), INK_NOW, plotted);
        const char *name = "pending";
        if (shelf->all_groups > 1)
            name =
                scene_format(scene, "%s: pending", scene_safe(scene, str_of(group->name.text), 10));
        draw_figure(frame, &row, name, scene_count(scene, group->pending),
                    history_measure(history, MEASURE_PENDING, key, group->name.hash), INK_PENDING,
                    plotted);
    }
    draw_figure(frame, &row, "length", scene_count(scene, shelf->length),
                history_measure(history, MEASURE_LENGTH, key, 0), INK_MUTED, plotted);
    if (shelf->all_groups > groups_shown && row.w > 200)
        scene_right(scene, &row, FONT_SMALL, INK_MUTED,
                    scene_format(scene, "%d of %d groups", groups_shown, shelf->all_groups), 22);
    scene_left(scene, &row, FONT_TITLE, INK_TEXT, shelf->name.text, 10);
    if (row.w > 50) scene_left(scene, &row, FONT_SMALL, INK_MUTED, "stream", 0);
}

void pane_stream(Frame *frame, Rect room, const Shelf *shelf, StreamFit fit) {
    Rect inside = part_panel(frame, room), head = rect_cut_top(&inside, HEAD);
    rect_cut_bottom(&head, 6);
    draw_head(frame, head, shelf, fit.groups);

    Rect gutter =
        rect_cut_left(&inside, shelf->all_groups > 1 && inside.w > 700 && !fit.tight ? 120 : 72);
    rect_cut_left(&inside, GAP + 2);
    rect_cut_right(&inside, NODE_EDGE);
    rect_cut_top(&inside, node_label_height(fit));
    Rect tape = rect_cut_top(&inside, cell_height(fit));
    rect_cut_top(&inside, NODE_EDGE + 2);
    scene_text(frame->scene, (Rect){gutter.x, tape.y, gutter.w, tape.h}, ALIGN_LEFT, FONT_SMALL,
               INK_MUTED, "entries");

    Strip strip = {.frame = frame, .shelf = shelf, .fit = fit};
    lay_out(&strip, tape);
    if (strip.count == 0)
        scene_text(frame->scene, tape, ALIGN_LEFT, FONT_BODY, INK_MUTED, "none yet");
    draw_nodes(&strip, tape);
    for (int i = 0; i < strip.count; i++) {
        const Column *column = &strip.columns[i];
        if (column->cell)
            draw_cell(&strip, column_in(column, tape), column->cell);
        else
            draw_fold(&strip, column_in(column, tape), column->folded);
    }
    int first = MAX(0, shelf->main_group - fit.groups + 1);
    for (int i = first; i < first + fit.groups; i++) {
        Rect row = rect_cut_top(&inside, row_height(fit));
        rect_cut_top(&row, fit.tight ? 4 : 6);
        draw_group(&strip, (Rect){gutter.x, row.y, gutter.w, row.h}, row, i);
    }
}
