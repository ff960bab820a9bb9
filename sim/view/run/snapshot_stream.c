/* A stream's part of a snapshot. It has a cell for each live entry and, in their old places, for
 * those that were deleted or trimmed. Only a few fit on a screen, so cells are picked outwards from
 * the IDs that matter, the anchors: what is selected or blamed, what was touched lately, and where
 * each group stands. */
#include "view/run/snapshot_parts.h"

enum {
    MOST_ANCHORS = 4 + SNAPSHOT_BLAMED + SNAPSHOT_READERS + 2 * SNAPSHOT_GROUPS,
    MOST_LOOKED_AT = 64,
    MOST_READS = 256
};

typedef struct {
    Snapshot *snapshot;
    const SnapshotSource *source;
    KeyView *key_view;
    const Stream *stream;
    const Group *groups[SNAPSHOT_GROUPS];
    int group_count;
    ReaderPosition readers[SNAPSHOT_READERS];
    size_t intact_step; /* the last at which it had lost nothing; earlier losses were another
                           stream's, with this key */
} StreamCopy;

static const EntryEvent *life_of(const StreamCopy *copy, StreamId id, size_t *count) {
    return history_life(copy->source->history, copy->key_view->name.hash, id, copy->source->step,
                        count);
}

/* Why an entry is no longer live. BODY_GONE if the history has no XDEL, trim or loss of it. */
static Body fate_of(const StreamCopy *copy, StreamId id) {
    size_t count;
    const EntryEvent *life = life_of(copy, id, &count);
    while (count--) {
        if (!life[count].change) continue;
        /* A stream that a failover has cut short looks as if it had never lost anything. */
        if (life[count].change->kind == CHANGE_LOST) return BODY_LOST;
        if (life[count].step->number <= copy->intact_step) break;
        if (life[count].change->kind == CHANGE_DELETED) return BODY_DELETED;
        if (life[count].change->kind == CHANGE_TRIMMED) return BODY_TRIMMED;
    }
    return BODY_GONE;
}

/* Moves to the next ID that can have a cell, up (+1) or down (-1). */
static bool move(const StreamCopy *copy, StreamId *id, int direction) {
    Entry live =
        direction > 0 ? stream_seek_after(copy->stream, *id) : stream_seek_back(copy->stream, *id);
    if (direction < 0 && live.node && id_equal(live.id, *id)) entry_previous(&live);
    StreamId lost = *id;
    for (int i = 0; i < MOST_LOOKED_AT; i++) {
        if (!history_neighbour(copy->source->history, copy->key_view->name.hash, &lost,
                               direction) ||
            (live.node && id_compare(lost, live.id) * direction >= 0))
            break;
        Body fate = fate_of(copy, lost);
        if (fate != BODY_LOST && id_compare(lost, copy->stream->last_id) > 0) break;
        if (fate == BODY_GONE) continue;
        *id = lost;
        return true;
    }
    if (live.node) *id = live.id;
    return live.node;
}

EntryView entry_view_of(const SnapshotSource *source, const Stream *stream, StreamId id) {
    Entry entry = stream_find(stream, id);
    EntryView view = {str_hash(stream->key), id, "", !entry.node};
    size_t count;
    const EntryEvent *life = history_life(source->history, view.key, id, source->step, &count);
    if (count && life->fields)
        view.fields = life->fields;
    else if (entry.node) /* it came here by RENAME, or before the history began */
        view.fields = history_describe(source->history, entry);
    return view;
}

/* For an entry that is not to come, and that the history does not show being given out. */
static EntryState state_if_never_given(const StreamCopy *copy, const EntryCell *cell) {
    if (cell->body == BODY_LOST) return ENTRY_LOST;
    if (!history_knows_all(copy->source->history, copy->key_view->name.hash, cell->id,
                           copy->source->step))
        return ENTRY_FORGOTTEN;
    return cell->body == BODY_PRESENT ? ENTRY_SKIPPED : ENTRY_MISSED;
}

static EntryState state_of(const StreamCopy *copy, const Group *group, const EntryCell *cell) {
    bool present = cell->body == BODY_PRESENT;
    if (pending_find(&group->pending, cell->id)) return present ? ENTRY_PENDING : ENTRY_ORPHANED;
    if (present && id_compare(cell->id, group->position) > 0) return ENTRY_UNREAD;
    size_t count;
    const EntryEvent *life = life_of(copy, cell->id, &count);
    while (count--) {
        const Change *change = life[count].change;
        if (!change || !str_equal(change->group, group->name)) continue;
        if (change->kind == CHANGE_UNDELIVERED) break;
        if (change->kind == CHANGE_ACKED) return ENTRY_ACKED;
        if (change->kind == CHANGE_DROPPED) return ENTRY_DROPPED;
        if (change->kind == CHANGE_DELIVERED && change->deliveries == 0) return ENTRY_UNTRACKED;
    }
    return state_if_never_given(copy, cell);
}

/* Many clients may have read the entry, so only its last events are looked at. */
static EntryState reader_state_of(const StreamCopy *copy, const ReaderPosition *reader,
                                  const EntryCell *cell, int *times) {
    size_t count, first;
    const EntryEvent *life = life_of(copy, cell->id, &count);
    first = count - MIN(count, MOST_READS);
    for (size_t i = first; i < count; i++)
        *times += life[i].change && life[i].change->kind == CHANGE_READ &&
                  !strcmp(life[i].step->actor, reader->actor);
    if (*times) {
        if (first) *times = 1; /* the true number is not known, and 1 is not drawn */
        return ENTRY_READ;
    }
    if (cell->body == BODY_PRESENT && id_compare(cell->id, reader->position) > 0)
        return ENTRY_UNREAD;
    return first ? ENTRY_FORGOTTEN : state_if_never_given(copy, cell);
}

static const char *owner_of(const StreamCopy *copy, const Pending *pending) {
    return pending && pending->owner ? snapshot_name(copy->snapshot, pending->owner->name).text
                                     : NULL;
}

static void fill_cell(const StreamCopy *copy, EntryCell *cell) {
    EntryView view = entry_view_of(copy->source, copy->stream, cell->id);
    cell->fields = view.fields;
    cell->body = view.gone ? fate_of(copy, cell->id) : BODY_PRESENT;
    const Node *node = stream_node_at(copy->stream, cell->id);
    if (node && id_compare(node->key, cell->id) <= 0) {
        cell->node = node->ordinal + 1;
        cell->node_live = node->live;
    }
    for (int i = 0; i < copy->group_count; i++) {
        cell->states[i] = state_of(copy, copy->groups[i], cell);
        cell->owners[i] = owner_of(copy, pending_find(&copy->groups[i]->pending, cell->id));
    }
    for (int i = 0; i < copy->key_view->reader_count; i++)
        cell->reader_states[i] =
            reader_state_of(copy, &copy->readers[i], cell, &cell->times_read[i]);
}

/* The last change to this stream lately, or with `of_group` the last that concerns a group. */
static const Change *last_change(const StreamCopy *copy, bool of_group) {
    size_t now = copy->source->step;
    for (size_t back = 0; back < MIN(now, SNAPSHOT_RECENT_STEPS); back++) {
        const Step *step = step_log_at(copy->source->history->steps, now - back);
        for (size_t i = step->change_count; i-- > 0 && step->change_count - i < MOST_LOOKED_AT;)
            if (str_equal(step->changes[i].key, copy->stream->key) &&
                (!of_group || step->changes[i].group.length))
                return &step->changes[i];
    }
    return NULL;
}

/* The first groups by name, and always the main one: that which was asked for, or used last. */
static void take_groups(StreamCopy *copy) {
    KeyView *key_view = copy->key_view;
    const Change *last = last_change(copy, true);
    const Group *last_used = last ? group_find(copy->stream, last->group) : NULL;
    key_view->all_groups = g_tree_nnodes(copy->stream->groups);
    copy->group_count = key_view->group_count = MIN(key_view->all_groups, SNAPSHOT_GROUPS);
    GTreeNode *at = g_tree_node_first(copy->stream->groups);
    for (int i = 0; i < copy->group_count; i++, at = g_tree_node_next(at)) {
        const Group *group = g_tree_node_value(at);
        if (last_used && i == SNAPSHOT_GROUPS - 1 && str_compare(last_used->name, group->name) > 0)
            group = last_used;
        copy->groups[i] = group;
    }
    for (int i = 0; last && i < copy->group_count; i++)
        if (str_equal(copy->groups[i]->name, last->group)) key_view->main_group = i;

    for (int i = 0; i < copy->group_count; i++) {
        const Group *group = copy->groups[i];
        GroupView *view = &key_view->groups[i];
        *view = (GroupView){snapshot_name(copy->snapshot, group->name), group->position,
                            group->pending.length, 0};
        if (!group_lag(group, &view->lag)) view->lag = UNKNOWN;
        if (view->name.hash == copy->source->selection.group) key_view->main_group = i;
    }
}

static void take_readers(StreamCopy *copy) {
    KeyView *key_view = copy->key_view;
    key_view->reader_count = readers_at(copy->source->history->readers, key_view->name.hash,
                                        copy->source->step, copy->readers, SNAPSHOT_READERS);
    for (int i = 0; i < key_view->reader_count; i++) {
        const ReaderPosition *reader = &copy->readers[i];
        g_autofree char *name = *reader->actor ? g_strdup(reader->actor) : say("client");
        key_view->readers[i] =
            (ReaderView){snapshot_name(copy->snapshot, str_of(name)), reader->position};
    }
}

static size_t find_anchors(const StreamCopy *copy, StreamId anchors[MOST_ANCHORS]) {
    size_t count = 0;
    const Selection *selection = &copy->source->selection;
    if (selection->key == copy->key_view->name.hash && !id_equal(selection->id, ID_MIN))
        anchors[count++] = selection->id;
    const Blame *blame = &copy->source->blame;
    for (size_t i = 0; i < blame->count; i++)
        if (blame->entries[i].key == copy->key_view->name.hash)
            anchors[count++] = blame->entries[i].id;
    const Change *last = last_change(copy, false);
    if (last) anchors[count++] = last->id;
    for (int i = 0; i < copy->group_count; i++) anchors[count++] = copy->groups[i]->position;
    for (int i = 0; i < copy->key_view->reader_count; i++)
        anchors[count++] = copy->readers[i].position;
    for (int i = 0; i < copy->group_count; i++) {
        const Pending *oldest = pending_first(&copy->groups[i]->pending).pending;
        if (oldest) anchors[count++] = oldest->id;
    }
    anchors[count++] = copy->stream->last_id;
    if (copy->group_count == 0) anchors[count++] = copy->stream->first_id;
    return count;
}

static bool has_cell(const StreamCopy *copy, StreamId id) {
    for (int i = 0; i < copy->group_count; i++)
        if (pending_find(&copy->groups[i]->pending, id)) return true;
    return stream_find(copy->stream, id).node || fate_of(copy, id) != BODY_GONE;
}

static void pick(GArray *cells, StreamId id) {
    for (guint i = 0; i < cells->len; i++)
        if (id_equal(g_array_index(cells, EntryCell, i).id, id)) return;
    EntryCell cell = {.id = id, .priority = (int)cells->len};
    if (cells->len < SNAPSHOT_CELLS) g_array_append_val(cells, cell);
}

/* Breadth first: the anchors, then their neighbours, then theirs. */
static void pick_cells(const StreamCopy *copy) {
    GArray *cells = copy->key_view->cells;
    StreamId anchors[MOST_ANCHORS];
    size_t count = find_anchors(copy, anchors);
    for (size_t i = 0; i < count; i++)
        if (has_cell(copy, anchors[i]) || move(copy, &anchors[i], +1) ||
            move(copy, &anchors[i], -1))
            pick(cells, anchors[i]);
    for (guint i = 0; i < cells->len && cells->len < SNAPSHOT_CELLS; i++)
        for (int direction = +1; direction >= -1; direction -= 2) {
            StreamId id = g_array_index(cells, EntryCell, i).id;
            if (move(copy, &id, direction)) pick(cells, id);
        }
}

static int cell_compare(const void *a, const void *b) {
    return id_compare(((const EntryCell *)a)->id, ((const EntryCell *)b)->id);
}

/* Finds what lies between the cells, in one walk along the nodes. */
static void place_cells(const StreamCopy *copy) {
    GArray *cells = copy->key_view->cells;
    const Node *node = copy->stream->first_node;
    uint64_t passed = 0;
    uint32_t slot = 0;
    for (guint i = 0; i < cells->len; i++) {
        EntryCell *cell = &g_array_index(cells, EntryCell, i);
        for (; node && id_compare(node->last_id, cell->id) < 0; node = node->next, slot = 0) {
            if (slot == 0) passed += node->live;
            for (; slot && slot < node->slots; slot++) passed += node_is_live(node, slot);
        }
        for (uint32_t end = node ? node_seek(node, cell->id) : 0; slot < end; slot++)
            passed += node_is_live(node, slot);
        cell->rank = passed;
        StreamId before = cell->id, after = cell->id;
        cell->follows = !move(copy, &before, -1) || (i > 0 && id_compare(before, cell[-1].id) <= 0);
        if (i + 1 == cells->len) copy->key_view->complete = !move(copy, &after, +1);
    }
}

static void add_row(const StreamCopy *copy, int group, const Pending *pending, int priority) {
    Row row = {entry_view_of(copy->source, copy->stream, pending->id),
               copy->key_view->name,
               copy->key_view->groups[group].name,
               owner_of(copy, pending),
               pending->delivered_ms,
               pending->deliveries,
               priority};
    g_array_append_val(copy->snapshot->rows, row);
}

/* The head of the pending list, and before all else the rows of the first two cells picked. */
static void take_rows(const StreamCopy *copy, int group) {
    const PendingList *list = &copy->groups[group]->pending;
    copy->snapshot->pending += list->length;
    const Pending *urgent[2] = {NULL};
    for (guint i = 0; i < MIN(copy->key_view->cells->len, G_N_ELEMENTS(urgent)); i++) {
        urgent[i] = pending_find(list, g_array_index(copy->key_view->cells, EntryCell, i).id);
        if (urgent[i])
            add_row(copy, group, urgent[i],
                    copy->key_view->priority || group != copy->key_view->main_group);
    }
    PendingCursor cursor = pending_first(list);
    for (int i = 0; cursor.pending && i < SNAPSHOT_ROWS; i++, pending_next(&cursor))
        if (cursor.pending != urgent[0] && cursor.pending != urgent[1])
            add_row(copy, group, cursor.pending, 2 + i);
}

void snapshot_add_stream(Snapshot *snapshot, const SnapshotSource *source, KeyView *key_view,
                         const Stream *stream, GPtrArray *groups) {
    const Series *intact = history_measure(source->history, MEASURE_INTACT, key_view->name.hash, 0);
    StreamCopy copy = {snapshot, source, key_view, stream,
                       .intact_step = (size_t)series_at(intact, source->step)};
    take_groups(&copy);
    take_readers(&copy);
    pick_cells(&copy);
    for (int i = 0; i < copy.group_count; i++) {
        take_rows(&copy, i);
        g_ptr_array_add(groups, (void *)copy.groups[i]);
    }
    g_array_sort(key_view->cells, cell_compare);
    key_view->complete = true;
    place_cells(&copy);
    for (guint i = 0; i < key_view->cells->len; i++)
        fill_cell(&copy, &g_array_index(key_view->cells, EntryCell, i));
}
