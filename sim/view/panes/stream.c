/* One stream: its entries in a row of cells, and under that a row for each group that shows what
 * each entry is to that group, and one for each plain XREAD reader. */
#include <math.h>

#include "view/panes/panes.h"

enum { HEAD = 34, NODE_EDGE = 3, CELL_GAP = 10, NARROW_CELL = 72, WIDEST_CELL = 150 };

static const struct {
    double node_label, cell, row, row_gap; /* heights */
    double cell_width;                     /* where there is room */
} sizes[] = {
    [STREAM_GRAND] = {22, 74, 52, 8, WIDEST_CELL},
    [STREAM_PLAIN] = {19, 58, 42, 6, 112},
    [STREAM_TIGHT] = {NODE_EDGE, 42, 31, 5, 112},
};

double pane_stream_height(StreamFit fit) {
    return 2 * PANEL_MARGIN + HEAD + sizes[fit.size].node_label + sizes[fit.size].cell + NODE_EDGE +
           4 + fit.rows * sizes[fit.size].row;
}

/* A place along the row: a cell, or a fold that stands for the entries left out there. */
typedef struct {
    const EntryCell *cell;
    uint64_t folded;
    double x, width;
} CellColumn;

typedef struct {
    Frame *frame;
    const KeyView *key_view;
    StreamFit fit;
    CellColumn columns[2 * SNAPSHOT_CELLS + 1];
    int count;
} StreamLayout;

static void add_column(StreamLayout *layout, double *x, CellColumn column) {
    column.x = *x;
    *x += column.width + CELL_GAP;
    layout->columns[layout->count++] = column;
}

static const char *fold_text(const StreamLayout *layout, uint64_t folded) {
    return folded ? scene_count(layout->frame->scene, folded) : "";
}

static CellColumn fold_of(const StreamLayout *layout, uint64_t folded) {
    double width = scene_measure(layout->frame->scene, FONT_SMALL, fold_text(layout, folded));
    return (CellColumn){.folded = folded, .width = MAX(ceil(width), 16)};
}

/* Lays out that many of the cells, and returns where they end. */
static double place_columns(StreamLayout *layout, double x, double cell_width, int cells) {
    const KeyView *key_view = layout->key_view;
    uint64_t shown_to = 0;
    bool joined = true;
    layout->count = 0;
    for (guint i = 0; i < key_view->cells->len; i++) {
        const EntryCell *cell = &g_array_index(key_view->cells, EntryCell, i);
        joined &= cell->follows && cell->priority < cells;
        if (cell->priority >= cells) continue;
        if (!joined) add_column(layout, &x, fold_of(layout, cell->rank - shown_to));
        add_column(layout, &x, (CellColumn){.cell = cell, .width = cell_width});
        shown_to = cell->rank + (cell->body == BODY_PRESENT);
        joined = true;
    }
    if (!joined || !key_view->complete)
        add_column(layout, &x, fold_of(layout, key_view->length - shown_to));
    return x - CELL_GAP;
}

/* Cells are sized for all the entries that the run will add, so that they stay where they are. */
static void lay_out(StreamLayout *layout, Rect room) {
    const Frame *frame = layout->frame;
    const GArray *cells = layout->key_view->cells;
    double least = 60;
    for (guint i = 0; i < cells->len; i++) {
        const char *id = part_id(frame, g_array_index(cells, EntryCell, i).id);
        least = MAX(least, scene_measure(frame->scene, FONT_ID, id) + 8);
    }
    const Series *added =
        history_measure(frame->recording->history, MEASURE_ADDED, layout->key_view->name.hash, 0);
    double ever = MAX(MAX((double)series_at(added, SIZE_MAX), cells->len), 1);
    double width = floor((room.w + CELL_GAP) / ever) - CELL_GAP;
    width = width < least ? MAX(least, NARROW_CELL)
                          : MIN(width, MAX(sizes[layout->fit.size].cell_width, least));
    width = MIN(width, WIDEST_CELL);
    int shown = (int)cells->len;
    while (place_columns(layout, room.x, width, shown) > room.x + room.w && shown > 1) shown--;
}

static Rect column_in(const CellColumn *column, Rect row) {
    return (Rect){column->x, row.y, column->width, row.h};
}

/* A tray under each run of cells that share a storage node. */
static void draw_nodes(const StreamLayout *layout, Rect cells) {
    Scene *scene = layout->frame->scene;
    for (int first = 0, last; first < layout->count; first = last + 1) {
        const EntryCell *cell = layout->columns[last = first].cell;
        if (!cell || !cell->node) continue;
        for (int i = first; i < layout->count; i++)
            if (layout->columns[i].cell && layout->columns[i].cell->node == cell->node) last = i;
        double x = layout->columns[first].x, top = sizes[layout->fit.size].node_label;
        Rect tray = {x - NODE_EDGE, cells.y - top,
                     layout->columns[last].x + layout->columns[last].width - x + 2 * NODE_EDGE,
                     cells.h + top + NODE_EDGE};
        bool labelled = layout->fit.size != STREAM_TIGHT;
        scene_box(scene, tray, (Look){.fill = labelled ? INK_WELL : INK_LINE, .radius = 9});
        if (!labelled) continue;
        Rect label = rect_inset(rect_cut_top(&tray, top), 8, 0);
        const char *text =
            part_counted(layout->frame, cell->node_live, "storage node · {count} entry",
                         "storage node · {count} entries");
        if (scene_measure(scene, FONT_SMALL, text) > label.w) text = scene_say(scene, "node");
        scene_text(scene, label, ALIGN_LEFT, FONT_SMALL, INK_MUTED, text);
    }
}

static void draw_fold(const StreamLayout *layout, Rect rect, uint64_t folded) {
    Scene *scene = layout->frame->scene;
    Rect both = rect_centre(rect, rect.w, folded ? 32 : 16);
    scene_icon(scene, rect_cut_top(&both, 16), 16, ICON_MORE, INK_MUTED);
    scene_text(scene, both, ALIGN_CENTRE, FONT_SMALL, INK_MUTED, fold_text(layout, folded));
}

static void draw_cell(const StreamLayout *layout, Rect rect, const EntryCell *cell) {
    static const char *const fates[] = {[BODY_DELETED] = SENTENCE("deleted"),
                                        [BODY_TRIMMED] = SENTENCE("trimmed"),
                                        [BODY_LOST] = SENTENCE("lost"),
                                        [BODY_GONE] = SENTENCE("gone")};
    Frame *frame = layout->frame;
    uint64_t key = layout->key_view->name.hash;
    bool present = cell->body == BODY_PRESENT, selected = part_selected(frame, key, cell->id);
    bool touched =
        part_touched(frame, key, 0, cell->id) ||
        (present && frame->landed &&
         history_is_in_range(frame->recording->history, key, cell->id, frame->viewer->step));
    Look look = {.fill = present ? INK_PANEL : INK_NONE,
                 .edge = INK_FAINT,
                 .radius = 7,
                 .thick = touched || selected,
                 .dashed = !present};
    if (touched) look.edge = INK_NOW;
    if (touched && present) look.fill = INK_NOW_SOFT;
    if (cell->replica_lacks) look = part_unreplicated(look);
    if (cell->body == BODY_LOST) look.edge = INK_WRONG;
    if (blame_has(&frame->snapshot->blame, key, cell->id))
        look = (Look){INK_WRONG_SOFT, INK_WRONG, look.radius, true, look.dashed};
    if (selected) look.edge = INK_TEXT;
    scene_box(frame->scene, rect, look);
    scene_hit(frame->scene, rect, (Intent){.kind = INTENT_SELECT, .key = key, .id = cell->id});
    part_spot(frame, (Spot){SPOT_CELL, key, 0, cell->id, rect});

    bool grand = layout->fit.size == STREAM_GRAND;
    Rect inside = rect_inset(rect, 4, (rect.h - 36) / 3.5);
    const char *id = part_id(frame, cell->id);
    Font font =
        grand && scene_measure(frame->scene, FONT_CODE, id) <= inside.w ? FONT_CODE : FONT_ID;
    scene_text(frame->scene, rect_cut_bottom(&inside, font_height(font)), ALIGN_CENTRE, font,
               INK_MUTED, id);
    const char *label =
        present ? part_label(frame, cell->fields) : scene_say(frame->scene, fates[cell->body]);
    if (cell->body == BODY_LOST && *cell->fields)
        label =
            scene_say(frame->scene, "lost: {entry}", PLACE(entry, part_label(frame, cell->fields)));
    font = grand ? FONT_TITLE : FONT_STRONG;
    if (scene_measure(frame->scene, font, label) > inside.w) font = FONT_STRONG;
    if (scene_measure(frame->scene, font, label) > inside.w) font = FONT_LABEL;
    if (!present) font = inside.w > 80 ? FONT_BODY : FONT_SMALL;
    scene_text(frame->scene, inside, ALIGN_CENTRE, font, present ? INK_TEXT : INK_MUTED, label);
}

static void draw_state(const StreamLayout *layout, Rect rect, const EntryCell *cell,
                       EntryState state, Sign sign, bool touched, bool replica_lacks) {
    Scene *scene = layout->frame->scene;
    Look look = {.fill = sign.ink == INK_MUTED ? INK_NONE : theme_soft(sign.ink), .radius = 7};
    if (state == ENTRY_UNREAD) look.edge = INK_LINE;
    if (touched) look.edge = sign.ink, look.thick = true;
    scene_box(scene, rect, replica_lacks ? part_unreplicated(look) : look);
    bool large = rect.w >= 96 && rect.h >= 36,
         quiet = sign.ink == INK_MUTED || state == ENTRY_ACKED || state == ENTRY_READ;
    Font font = large ? (quiet ? FONT_BODY : FONT_STRONG) : (quiet ? FONT_SMALL : FONT_LABEL);
    /* An owner's name, or how often it was read, says as much as the icon and needs the room more.
     */
    if ((state == ENTRY_PENDING || state == ENTRY_READ) &&
        scene_measure(scene, font, sign.word) + font_height(font) + 9 > rect.w)
        sign.icon = ICON_NONE;
    scene_sign(scene, rect_inset(rect, 3, 0), sign.icon, font, sign.ink, sign.word);
    scene_hit(scene, rect,
              (Intent){.kind = INTENT_SELECT, .key = layout->key_view->name.hash, .id = cell->id});
}

static void draw_group_state(const StreamLayout *layout, Rect rect, const EntryCell *cell,
                             int group) {
    Frame *frame = layout->frame;
    uint64_t key = layout->key_view->name.hash, name = layout->key_view->groups[group].name.hash;
    EntryState state = cell->states[group];
    Sign sign = part_entry_state(frame, state);
    if (state == ENTRY_PENDING || state == ENTRY_ORPHANED)
        sign.word = cell->owners[group] ? cell->owners[group] : scene_say(frame->scene, "released");
    draw_state(layout, rect, cell, state, sign, part_touched(frame, key, name, cell->id),
               cell->replica_lacks_state[group]);
    part_spot(frame, (Spot){SPOT_STATE, key, name, cell->id, rect});
}

static void draw_reader_state(const StreamLayout *layout, Rect rect, const EntryCell *cell,
                              int reader) {
    Frame *frame = layout->frame;
    const KeyView *key_view = layout->key_view;
    EntryState state = cell->reader_states[reader];
    Sign sign = part_entry_state(frame, state);
    if (cell->times_read[reader] > 1)
        sign.word =
            scene_say(frame->scene, "read {count}×", PLACE(count, cell->times_read[reader]));
    bool touched = state == ENTRY_READ && part_touched(frame, key_view->name.hash, 0, cell->id) &&
                   str_hash(str_of(frame->step->actor)) == key_view->readers[reader].name.hash;
    draw_state(layout, rect, cell, state, sign, touched, false);
}

/* Between the last entry that the next read leaves out and the first that it takes. */
static void draw_position(const StreamLayout *layout, Rect row, StreamId position) {
    double x = row.x - CELL_GAP / 2.0;
    for (int i = 0; i < layout->count; i++) {
        const CellColumn *column = &layout->columns[i];
        if (!column->cell) continue;
        int order = id_compare(column->cell->id, position);
        if (order <= 0) x = column->x + column->width + CELL_GAP / 2.0;
        if (order == 0) break;
        if (order > 0 && i > 0 && !column[-1].cell && !id_equal(position, ID_MIN))
            x = column[-1].x + column[-1].width / 2;
        if (order > 0) break;
    }
    Scene *scene = layout->frame->scene;
    scene->layer = LAYER_MARKERS;
    scene_box(scene, (Rect){x - 1.5, row.y, 3, row.h - 1}, (Look){.fill = INK_TEXT, .radius = 1.5});
    scene_icon(scene, (Rect){x - 5.5, row.y - 2, 11, 11}, 11, ICON_POSITION, INK_TEXT);
    scene->layer = LAYER_PAGE;
}

static void draw_group(const StreamLayout *layout, Rect gutter, Rect row, int index) {
    Frame *frame = layout->frame;
    Scene *scene = frame->scene;
    const KeyView *key_view = layout->key_view;
    const GroupView *group = &key_view->groups[index];
    scene_hit(
        scene, gutter,
        (Intent){.kind = INTENT_SELECT, .key = key_view->name.hash, .group = group->name.hash});
    if (layout->fit.size != STREAM_TIGHT) {
        const char *numbers = scene_say(scene, "{pending} pending · lag {lag}",
                                        PLACE(pending, scene_count(scene, group->pending)),
                                        PLACE(lag, part_lag(frame, group)));
        bool fits = scene_measure(scene, FONT_SMALL, numbers) <= gutter.w;
        scene_text(scene, rect_cut_bottom(&gutter, 16), ALIGN_LEFT, FONT_SMALL, INK_MUTED,
                   key_view->all_groups > 1 && fits ? numbers : scene_say(scene, "group"));
    }
    scene_name(scene, gutter, FONT_STRONG, INK_TEXT, group->name.text);
    for (int i = 0; i < layout->count; i++)
        if (layout->columns[i].cell)
            draw_group_state(layout, column_in(&layout->columns[i], row), layout->columns[i].cell,
                             index);
    draw_position(layout, row, group->position);
}

static void draw_reader(const StreamLayout *layout, Rect gutter, Rect row, int index) {
    Scene *scene = layout->frame->scene;
    const ReaderView *reader = &layout->key_view->readers[index];
    if (layout->fit.size != STREAM_TIGHT)
        scene_text(scene, rect_cut_bottom(&gutter, 16), ALIGN_LEFT, FONT_SMALL, INK_MUTED, "XREAD");
    scene_name(scene, gutter, FONT_BODY, INK_TEXT, reader->name.text);
    for (int i = 0; i < layout->count; i++)
        if (layout->columns[i].cell)
            draw_reader_state(layout, column_in(&layout->columns[i], row), layout->columns[i].cell,
                              index);
    draw_position(layout, row, reader->position);
}

void pane_stream(Frame *frame, Rect room, const KeyView *key_view, StreamFit fit) {
    Rect inside = part_panel(frame, room), head = rect_cut_top(&inside, HEAD);
    rect_cut_bottom(&head, 6);
    pane_figures(frame, head, key_view);

    Rect gutter = rect_cut_left(
        &inside, key_view->all_groups > 1 && inside.w > 700 && fit.size != STREAM_TIGHT ? 120 : 72);
    rect_cut_left(&inside, GAP + 2);
    rect_cut_right(&inside, NODE_EDGE);
    rect_cut_top(&inside, sizes[fit.size].node_label);
    Rect cells = rect_cut_top(&inside, sizes[fit.size].cell);
    rect_cut_top(&inside, NODE_EDGE + 2);
    int hidden = key_view->all_groups - MIN(fit.rows, key_view->group_count);
    scene_text(frame->scene, (Rect){gutter.x, cells.y, gutter.w, cells.h}, ALIGN_LEFT, FONT_SMALL,
               INK_MUTED,
               hidden ? part_counted(frame, (uint64_t)hidden, "+{count} group", "+{count} groups")
                      : scene_say(frame->scene, "entries"));

    StreamLayout layout = {.frame = frame, .key_view = key_view, .fit = fit};
    lay_out(&layout, cells);
    if (layout.count == 0)
        scene_text(frame->scene, cells, ALIGN_LEFT, FONT_BODY, INK_MUTED,
                   scene_say(frame->scene, "none yet"));
    draw_nodes(&layout, cells);
    for (int i = 0; i < layout.count; i++) {
        const CellColumn *column = &layout.columns[i];
        if (column->cell)
            draw_cell(&layout, column_in(column, cells), column->cell);
        else
            draw_fold(&layout, column_in(column, cells), column->folded);
    }
    int first = MAX(0, key_view->main_group - fit.rows + 1);
    for (int i = first; i < first + fit.rows; i++) {
        Rect row = rect_cut_top(&inside, sizes[fit.size].row);
        rect_cut_top(&row, sizes[fit.size].row_gap);
        Rect name = {gutter.x, row.y, gutter.w, row.h};
        if (i < key_view->group_count)
            draw_group(&layout, name, row, i);
        else
            draw_reader(&layout, name, row, i - key_view->group_count);
    }
}
