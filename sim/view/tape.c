/* A stream's part of a moment. Its tape is the live entries and, in their old places, those that
 * were deleted or trimmed. Only a few of them fit on a screen, so cells are picked outwards from
 * the places that matter: what is selected, what was touched lately, and where each group stands.
 */
#include "view/moment.h"

enum { MOST_ANCHORS = 4 + MOMENT_BLAMED + 2 * MOMENT_GROUPS, MOST_STRANGERS = 64 };

typedef struct {
    Moment *moment;
    const Sitting *sitting;
    Shelf *shelf;
    const Stream *stream;
    const Group *groups[MOMENT_GROUPS];
    int group_count;
    size_t intact_step; /* earlier losses were those of another stream with this key */
} Tape;

static const Event *life_of(const Tape *tape, StreamId id, size_t *count) {
    return history_life(tape->sitting->history, tape->shelf->name.hash, id, tape->sitting->step,
                        count);
}

/* How an entry that is not live went. BODY_GONE if this stream never lost it in plain sight. */
static Body fate_of(const Tape *tape, StreamId id) {
    size_t count;
    const Event *life = life_of(tape, id, &count);
    while (count-- && life[count].step->number > tape->intact_step) {
        if (life[count].change->kind == CHANGE_DELETED) return BODY_DELETED;
        if (life[count].change->kind == CHANGE_TRIMMED) return BODY_TRIMMED;
    }
    return BODY_GONE;
}

/* Moves to the next place on the tape, up (+1) or down (-1). */
static bool move(const Tape *tape, StreamId *id, int direction) {
    Entry live =
        direction > 0 ? stream_seek_after(tape->stream, *id) : stream_seek_back(tape->stream, *id);
    if (direction < 0 && live.node && id_equal(live.id, *id)) entry_previous(&live);
    StreamId ghost = *id;
    for (int i = 0; i < MOST_STRANGERS; i++) {
        if (!history_neighbour(tape->sitting->history, tape->shelf->name.hash, &ghost, direction) ||
            (live.node && id_compare(ghost, live.id) * direction >= 0) ||
            id_compare(ghost, tape->stream->last_id) > 0)
            break;
        if (fate_of(tape, ghost) == BODY_GONE) continue;
        *id = ghost;
        return true;
    }
    if (live.node) *id = live.id;
    return live.node;
}

Token moment_token(const Sitting *sitting, const Stream *stream, StreamId id) {
    Entry entry = stream_find(stream, id);
    Token token = {str_hash(stream->key), id, "", !entry.node};
    size_t count;
    const Event *life = history_life(sitting->history, token.key, id, sitting->step, &count);
    if (count && life->fields)
        token.fields = life->fields;
    else if (entry.node) /* it came here by RENAME, or before the history began */
        token.fields = history_describe(sitting->history, entry);
    return token;
}

static Mark mark_of(const Tape *tape, const Group *group, const Cell *cell) {
    bool present = cell->body == BODY_PRESENT;
    if (pending_find(&group->pending, cell->id)) return present ? MARK_PENDING : MARK_ORPHANED;
    if (present && id_compare(cell->id, group->position) > 0) return MARK_UNREAD;
    size_t count;
    const Event *life = life_of(tape, cell->id, &count);
    while (count--) {
        const Change *change = life[count].change;
        if (!str_equal(change->group, group->name)) continue;
        if (change->kind == CHANGE_ACKED) return MARK_ACKED;
        if (change->kind == CHANGE_DROPPED) return MARK_DROPPED;
        if (change->kind == CHANGE_DELIVERED && change->deliveries == 0) return MARK_UNTRACKED;
    }
    if (!history_knows_all(tape->sitting->history, tape->shelf->name.hash, cell->id,
                           tape->sitting->step))
        return MARK_FORGOTTEN;
    return present ? MARK_SKIPPED : MARK_MISSED;
}

static const char *owner_of(const Tape *tape, const Pending *pending) {
    return pending && pending->owner ? moment_name(tape->moment, pending->owner->name).text : NULL;
}

static void fill_cell(const Tape *tape, Cell *cell) {
    Token token = moment_token(tape->sitting, tape->stream, cell->id);
    cell->fields = token.fields;
    cell->body = token.gone ? fate_of(tape, cell->id) : BODY_PRESENT;
    const Node *node = stream_node_at(tape->stream, cell->id);
    if (node && id_compare(node->key, cell->id) <= 0) {
        cell->node = node->ordinal + 1;
        cell->node_live = node->live;
    }
    for (int i = 0; i < tape->group_count; i++) {
        cell->marks[i] = mark_of(tape, tape->groups[i], cell);
        cell->owners[i] = owner_of(tape, pending_find(&tape->groups[i]->pending, cell->id));
    }
}

/* The last change to this stream lately, or with `of_group` the last that concerns a group. */
static const Change *last_change(const Tape *tape, bool of_group) {
    size_t now = tape->sitting->step;
    for (size_t back = 0; back < MIN(now, MOMENT_RECENT_STEPS); back++) {
        const Step *step = step_log_at(tape->sitting->history->steps, now - back);
        for (size_t i = step->change_count; i-- > 0 && step->change_count - i < MOST_STRANGERS;)
            if (str_equal(step->changes[i].key, tape->stream->key) &&
                (!of_group || step->changes[i].group.length))
                return &step->changes[i];
    }
    return NULL;
}

/* The first groups by name, and always the main one: that which was asked for, or used last. */
static void take_groups(Tape *tape) {
    Shelf *shelf = tape->shelf;
    const Change *last = last_change(tape, true);
    const Group *last_used = last ? group_find(tape->stream, last->group) : NULL;
    shelf->all_groups = g_tree_nnodes(tape->stream->groups);
    tape->group_count = shelf->group_count = MIN(shelf->all_groups, MOMENT_GROUPS);
    GTreeNode *at = g_tree_node_first(tape->stream->groups);
    for (int i = 0; i < tape->group_count; i++, at = g_tree_node_next(at)) {
        const Group *group = g_tree_node_value(at);
        if (last_used && i == MOMENT_GROUPS - 1 && str_compare(last_used->name, group->name) > 0)
            group = last_used;
        tape->groups[i] = group;
    }
    for (int i = 0; last && i < tape->group_count; i++)
        if (str_equal(tape->groups[i]->name, last->group)) shelf->main_group = i;

    for (int i = 0; i < tape->group_count; i++) {
        const Group *group = tape->groups[i];
        GroupView *view = &shelf->groups[i];
        *view = (GroupView){moment_name(tape->moment, group->name), group->position,
                            group->pending.length, 0};
        if (!group_lag(group, &view->lag)) view->lag = UNKNOWN;
        if (view->name.hash == tape->sitting->lens.group) shelf->main_group = i;
    }
}

static size_t find_anchors(const Tape *tape, StreamId anchors[MOST_ANCHORS]) {
    size_t count = 0;
    const Lens *lens = &tape->sitting->lens;
    if (lens->key == tape->shelf->name.hash && !id_equal(lens->id, ID_MIN))
        anchors[count++] = lens->id;
    const Blame *blame = &tape->sitting->blame;
    for (size_t i = 0; i < blame->count; i++)
        if (blame->entries[i].key == tape->shelf->name.hash)
            anchors[count++] = blame->entries[i].id;
    const Change *last = last_change(tape, false);
    if (last) anchors[count++] = last->id;
    for (int i = 0; i < tape->group_count; i++) anchors[count++] = tape->groups[i]->position;
    for (int i = 0; i < tape->group_count; i++) {
        const Pending *oldest = pending_first(&tape->groups[i]->pending).pending;
        if (oldest) anchors[count++] = oldest->id;
    }
    anchors[count++] = tape->stream->last_id;
    if (tape->group_count == 0) anchors[count++] = tape->stream->first_id;
    return count;
}

static bool is_on_tape(const Tape *tape, StreamId id) {
    for (int i = 0; i < tape->group_count; i++)
        if (pending_find(&tape->groups[i]->pending, id)) return true;
    return stream_find(tape->stream, id).node || fate_of(tape, id) != BODY_GONE;
}

static void pick(GArray *cells, StreamId id) {
    for (guint i = 0; i < cells->len; i++)
        if (id_equal(g_array_index(cells, Cell, i).id, id)) return;
    Cell cell = {.id = id, .priority = (int)cells->len};
    if (cells->len < MOMENT_CELLS) g_array_append_val(cells, cell);
}

/* Breadth first: the anchors, then their neighbours, then theirs. */
static void pick_cells(const Tape *tape) {
    GArray *cells = tape->shelf->cells;
    StreamId anchors[MOST_ANCHORS];
    size_t count = find_anchors(tape, anchors);
    for (size_t i = 0; i < count; i++)
        if (is_on_tape(tape, anchors[i]) || move(tape, &anchors[i], +1) ||
            move(tape, &anchors[i], -1))
            pick(cells, anchors[i]);
    for (guint i = 0; i < cells->len && cells->len < MOMENT_CELLS; i++)
        for (int direction = +1; direction >= -1; direction -= 2) {
            StreamId id = g_array_index(cells, Cell, i).id;
            if (move(tape, &id, direction)) pick(cells, id);
        }
}

static int cell_compare(const void *a, const void *b) {
    return id_compare(((const Cell *)a)->id, ((const Cell *)b)->id);
}

/* Finds what lies between the cells, in one walk along the nodes. */
static void place_cells(const Tape *tape) {
    GArray *cells = tape->shelf->cells;
    const Node *node = tape->stream->first_node;
    uint64_t passed = 0;
    uint32_t slot = 0;
    for (guint i = 0; i < cells->len; i++) {
        Cell *cell = &g_array_index(cells, Cell, i);
        for (; node && id_compare(node->last_id, cell->id) < 0; node = node->next, slot = 0) {
            if (slot == 0) passed += node->live;
            for (; slot && slot < node->slots; slot++) passed += node_is_live(node, slot);
        }
        for (uint32_t end = node ? node_seek(node, cell->id) : 0; slot < end; slot++)
            passed += node_is_live(node, slot);
        cell->rank = passed;
        StreamId before = cell->id, after = cell->id;
        cell->follows = !move(tape, &before, -1) || (i > 0 && id_compare(before, cell[-1].id) <= 0);
        if (i + 1 == cells->len) tape->shelf->complete = !move(tape, &after, +1);
    }
}

static void add_row(const Tape *tape, int group, const Pending *pending, int priority) {
    Row row = {moment_token(tape->sitting, tape->stream, pending->id),
               tape->shelf->name,
               tape->shelf->groups[group].name,
               owner_of(tape, pending),
               pending->delivered_ms,
               pending->deliveries,
               priority};
    g_array_append_val(tape->moment->rows, row);
}

/* The head of the pending list, and before all else the rows of the first two cells picked. */
static void take_rows(const Tape *tape, int group) {
    const PendingList *list = &tape->groups[group]->pending;
    tape->moment->pending += list->length;
    const Pending *urgent[2] = {NULL};
    for (guint i = 0; i < MIN(tape->shelf->cells->len, G_N_ELEMENTS(urgent)); i++) {
        urgent[i] = pending_find(list, g_array_index(tape->shelf->cells, Cell, i).id);
        if (urgent[i])
            add_row(tape, group, urgent[i],
                    tape->shelf->priority || group != tape->shelf->main_group);
    }
    PendingCursor cursor = pending_first(list);
    for (int i = 0; cursor.pending && i < MOMENT_ROWS; i++, pending_next(&cursor))
        if (cursor.pending != urgent[0] && cursor.pending != urgent[1])
            add_row(tape, group, cursor.pending, 2 + i);
}

void tape_take(Moment *moment, const Sitting *sitting, Shelf *shelf, const Stream *stream,
               GPtrArray *groups) {
    const Series *intact = history_measure(sitting->history, MEASURE_INTACT, shelf->name.hash, 0);
    Tape tape = {moment, sitting, shelf, stream,
                 .intact_step = (size_t)series_at(intact, sitting->step)};
    take_groups(&tape);
    pick_cells(&tape);
    for (int i = 0; i < tape.group_count; i++) {
        take_rows(&tape, i);
        g_ptr_array_add(groups, (void *)tape.groups[i]);
    }
    g_array_sort(shelf->cells, cell_compare);
    shelf->complete = true;
    place_cells(&tape);
    for (guint i = 0; i < shelf->cells->len; i++)
        fill_cell(&tape, &g_array_index(shelf->cells, Cell, i));
}
