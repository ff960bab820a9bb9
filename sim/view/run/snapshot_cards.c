/* The cards of a snapshot. Redis knows consumers, which are only names; the world knows actors,
 * which can wait and crash. A card joins a consumer to the actor that reads under its name. */
#include "view/run/snapshot_parts.h"

typedef struct {
    Snapshot *snapshot;
    const SnapshotSource *source;
    const Step *step; /* or NULL */
} CardMaker;

static Card *find_card(const Snapshot *snapshot, uint64_t name) {
    for (guint i = 0; i < snapshot->cards->len; i++)
        if (g_array_index(snapshot->cards, Card, i).name.hash == name)
            return &g_array_index(snapshot->cards, Card, i);
    return NULL;
}

static Card *card_for(Snapshot *snapshot, Str name) {
    Card *found = find_card(snapshot, str_hash(name));
    if (found) return found;
    Card card = {.name = snapshot_name(snapshot, name)};
    g_array_append_val(snapshot->cards, card);
    return &g_array_index(snapshot->cards, Card, snapshot->cards->len - 1);
}

static void add_consumer(const CardMaker *maker, const Group *group, const Consumer *consumer) {
    Card *card = card_for(maker->snapshot, consumer->name);
    card->is_consumer = true;
    PendingCursor cursor = pending_first(&consumer->pending);
    for (size_t i = card->pending; cursor.pending && i < SNAPSHOT_HELD; i++, pending_next(&cursor))
        card->held[i] = entry_view_of(maker->source, group->stream, cursor.pending->id);
    card->pending += consumer->pending.length;
}

/* The first consumers by name, and always the one that this step gives an entry to. */
static void add_consumers(const CardMaker *maker, const Group *group) {
    const Consumer *current = NULL;
    if (maker->step && maker->step->change_count)
        current = consumer_find(group, maker->step->changes[0].consumer);
    if (current) add_consumer(maker, group, current);
    size_t left = (size_t)g_tree_nnodes(group->consumers) - (current != NULL);
    GTreeNode *at = g_tree_node_first(group->consumers);
    for (; at && maker->snapshot->cards->len < SNAPSHOT_CARDS; at = g_tree_node_next(at)) {
        if (g_tree_node_value(at) == current) continue;
        add_consumer(maker, group, g_tree_node_value(at));
        left--;
    }
    maker->snapshot->more_cards += left;
}

static void add_actor(const CardMaker *maker, const Actor *actor) {
    Snapshot *snapshot = maker->snapshot;
    const Lane *lane = history_lane(maker->source->history, actor->name);
    Card *card = find_card(snapshot, str_hash(str_of(actor->name)));
    if (!card && lane)
        card = find_card(snapshot, (uint64_t)series_at(lane->consumer, snapshot->step));
    if (card && card->actor && strcmp(card->actor, actor->name) != 0) {
        /* Two share the name: the one that was born with it keeps it. */
        if (card->name.hash != str_hash(str_of(actor->name))) card = NULL;
    }
    if (!card && (actor->staff || !*actor->name || snapshot->more_cards)) return;
    if (!card) card = card_for(snapshot, str_of(actor->name));
    card->actor = g_string_chunk_insert(snapshot->strings, actor->name);
    card->activity = activity_of(actor);
    card->is_stopping = actor->stopping && card->activity != ACTIVITY_FINISHED;
}

static int card_compare(const void *a, const void *b) {
    return strverscmp(((const Card *)a)->name.text, ((const Card *)b)->name.text); /* w2, w10 */
}

void snapshot_add_cards(Snapshot *snapshot, const SnapshotSource *source, const GPtrArray *groups) {
    CardMaker maker = {snapshot, source,
                       source->step ? step_log_at(source->history->steps, source->step) : NULL};
    for (guint i = 0; i < groups->len; i++) add_consumers(&maker, groups->pdata[i]);

    const GPtrArray *actors = source->world->actors;
    for (guint i = 0; i < MIN(actors->len, SNAPSHOT_CARDS); i++)
        add_actor(&maker, actors->pdata[i]);
    if (actors->len > SNAPSHOT_CARDS) {
        const Actor *current =
            maker.step ? world_find_actor(source->world, maker.step->actor) : NULL;
        if (current) add_actor(&maker, current);
        for (guint i = 0; i < snapshot->cards->len; i++) {
            const Actor *namesake =
                world_find_actor(source->world, g_array_index(snapshot->cards, Card, i).name.text);
            if (namesake) add_actor(&maker, namesake);
        }
        if (!snapshot->more_cards)
            snapshot->more_cards = actors->len - MIN(actors->len, snapshot->cards->len);
    }
    g_array_sort(snapshot->cards, card_compare);
}
