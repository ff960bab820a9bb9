/* The cards of a moment. Redis knows consumers, which are only names; the world knows actors, which
 * can wait and crash. A card joins a consumer to the actor that reads under its name. */
#include "view/moment.h"

typedef struct {
    Moment *moment;
    const Sitting *sitting;
    const Step *step; /* or NULL */
} Cast;

static Card *find_card(const Moment *moment, uint64_t name) {
    for (guint i = 0; i < moment->cards->len; i++)
        if (g_array_index(moment->cards, Card, i).name.hash == name)
            return &g_array_index(moment->cards, Card, i);
    return NULL;
}

static Card *card_for(Moment *moment, Str name) {
    Card *found = find_card(moment, str_hash(name));
    if (found) return found;
    Card card = {.name = moment_name(moment, name)};
    g_array_append_val(moment->cards, card);
    return &g_array_index(moment->cards, Card, moment->cards->len - 1);
}

static void add_consumer(const Cast *cast, const Group *group, const Consumer *consumer) {
    Card *card = card_for(cast->moment, consumer->name);
    card->is_consumer = true;
    PendingCursor cursor = pending_first(&consumer->pending);
    for (size_t i = card->pending; cursor.pending && i < MOMENT_HELD; i++, pending_next(&cursor))
        card->held[i] = moment_token(cast->sitting, group->stream, cursor.pending->id);
    card->pending += consumer->pending.length;
}

/* The first consumers by name, and always the one that this step gives an entry to. */
static void add_consumers(const Cast *cast, const Group *group) {
    const Consumer *current = NULL;
    if (cast->step && cast->step->change_count)
        current = consumer_find(group, cast->step->changes[0].consumer);
    if (current) add_consumer(cast, group, current);
    size_t left = (size_t)g_tree_nnodes(group->consumers) - (current != NULL);
    GTreeNode *at = g_tree_node_first(group->consumers);
    for (; at && cast->moment->cards->len < MOMENT_CARDS; at = g_tree_node_next(at)) {
        if (g_tree_node_value(at) == current) continue;
        add_consumer(cast, group, g_tree_node_value(at));
        left--;
    }
    cast->moment->more_cards += left;
}

static void add_actor(const Cast *cast, const Actor *actor) {
    Moment *moment = cast->moment;
    const Lane *lane = history_lane(cast->sitting->history, actor->name);
    Card *card = find_card(moment, str_hash(str_of(actor->name)));
    if (!card && lane) card = find_card(moment, (uint64_t)series_at(lane->consumer, moment->step));
    if (card && card->actor && strcmp(card->actor, actor->name) != 0) {
        /* Two share the name: the one that was born with it keeps it. */
        if (card->name.hash != str_hash(str_of(actor->name))) card = NULL;
    }
    if (!card && (actor->staff || !*actor->name || moment->more_cards)) return;
    if (!card) card = card_for(moment, str_of(actor->name));
    card->actor = g_string_chunk_insert(moment->strings, actor->name);
    card->activity = activity_of(actor);
}

static int card_compare(const void *a, const void *b) {
    return strverscmp(((const Card *)a)->name.text, ((const Card *)b)->name.text); /* w2, w10 */
}

void cast_take(Moment *moment, const Sitting *sitting, const GPtrArray *groups) {
    Cast cast = {moment, sitting,
                 sitting->step ? step_log_at(sitting->history->steps, sitting->step) : NULL};
    for (guint i = 0; i < groups->len; i++) add_consumers(&cast, groups->pdata[i]);

    const GPtrArray *actors = sitting->world->actors;
    for (guint i = 0; i < MIN(actors->len, MOMENT_CARDS); i++) add_actor(&cast, actors->pdata[i]);
    if (actors->len > MOMENT_CARDS) {
        const Actor *current =
            cast.step ? world_find_actor(sitting->world, cast.step->actor) : NULL;
        if (current) add_actor(&cast, current);
        for (guint i = 0; i < moment->cards->len; i++) {
            const Actor *namesake =
                world_find_actor(sitting->world, g_array_index(moment->cards, Card, i).name.text);
            if (namesake) add_actor(&cast, namesake);
        }
        if (!moment->more_cards)
            moment->more_cards = actors->len - MIN(actors->len, moment->cards->len);
    }
    g_array_sort(moment->cards, card_compare);
}
