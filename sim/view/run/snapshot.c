/* Taking a snapshot: which keys are in it, and the keys that are not streams. */
#include "view/run/snapshot_parts.h"

#include "base/text.h"
#include "model/keyspace.h"

enum { SMALL_KEYSPACE = 256, SMALL_HASH = 512, NAME_CHARACTERS = 60 };
enum { STRINGS_HASH = 1 }; /* their key has no key to be known by */

static const char *keep(Snapshot *snapshot, Str bytes) {
    if (bytes.length == 0) return "\"\"";
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_short(text, bytes, NAME_CHARACTERS);
    snapshot->bytes += text->len;
    return g_string_chunk_insert(snapshot->strings, text->str);
}

Name snapshot_name(Snapshot *snapshot, Str name) {
    return (Name){keep(snapshot, name), str_hash(name)};
}

bool blame_has(const Blame *blame, uint64_t key, StreamId id) {
    for (size_t i = 0; i < blame->count; i++)
        if (blame->entries[i].key == key && id_equal(blame->entries[i].id, id)) return true;
    return false;
}

bool blame_has_key(const Blame *blame, uint64_t key) {
    for (size_t i = 0; i < blame->count; i++)
        if (blame->entries[i].key == key) return true;
    return false;
}

static void want(GPtrArray *values, Value *value) {
    if (value && !g_ptr_array_find(values, value, NULL)) g_ptr_array_add(values, value);
}

static void want_named(GPtrArray *values, Keyspace *keyspace, const Step *step) {
    if (step->change_count) want(values, keyspace_find(keyspace, step->changes[0].key));
    for (size_t i = 1; !step->change_count && i < MIN(step->word_count, 3); i++)
        want(values, keyspace_find(keyspace, step->words[i]));
}

/* Checkpoints and dedup keys give way to keys that hold messages. Strings come last. */
static int rank_of(const Value *value) {
    return value->type == TYPE_STRING ? 2 : value->type == TYPE_HASH || value->type == TYPE_SET;
}

static int rank_compare(const void *a, const void *b) {
    return rank_of(*(Value *const *)a) - rank_of(*(Value *const *)b);
}

/* Listing every key at every step would make a large keyspace slow to step through. */
static bool lists_every_key(const SnapshotSource *source) {
    return keyspace_length(server_keyspace(source->world->server)) <= SMALL_KEYSPACE;
}

static void bring_forward(GPtrArray *values, uint64_t key) {
    for (guint i = 1; i < values->len; i++) {
        const Value *value = values->pdata[i];
        if (value->type != TYPE_STRING && str_hash(value->key) == key)
            g_ptr_array_insert(values, 0, g_ptr_array_steal_index(values, i));
    }
}

/* A blamed stream may not have been used lately, but the life of its entry still has its key. */
static void want_blamed(GPtrArray *values, Keyspace *keyspace, const SnapshotSource *source) {
    for (size_t i = 0, count; i < source->blame.count; i++) {
        EntryRef entry = source->blame.entries[i];
        const EntryEvent *life =
            history_life(source->history, entry.key, entry.id, source->step, &count);
        if (count) want(values, keyspace_find(keyspace, life->change->key));
    }
}

/* The keys to show: the selected one, those that are blamed, then the others by rank, and within a
 * rank those used lately first. */
static GPtrArray *choose_keys(const SnapshotSource *source) {
    Keyspace *keyspace = server_keyspace(source->world->server);
    GPtrArray *values = g_ptr_array_new();
    for (size_t back = 0; back < MIN(source->step, SNAPSHOT_RECENT_STEPS); back++)
        want_named(values, keyspace, step_log_at(source->history->steps, source->step - back));
    want_blamed(values, keyspace, source);
    if (lists_every_key(source)) {
        g_autoptr(GPtrArray) all = keyspace_list(keyspace);
        for (guint i = 0; i < all->len; i++) want(values, all->pdata[i]);
    }
    g_ptr_array_sort(values, rank_compare);
    for (size_t i = source->blame.count; i-- > 0;)
        bring_forward(values, source->blame.entries[i].key);
    bring_forward(values, source->selection.key);
    return values;
}

static void key_view_clear(void *data) {
    KeyView *key_view = data;
    g_array_unref(key_view->chips);
    g_array_unref(key_view->cells);
}

static KeyView *add_key_view(Snapshot *snapshot, KeyViewKind kind, Str name, uint64_t length) {
    KeyView key_view = {.kind = kind,
                        .name = snapshot_name(snapshot, name),
                        .priority = (int)snapshot->keys->len,
                        .length = length,
                        .chips = g_array_new(FALSE, FALSE, sizeof(Chip)),
                        .cells = g_array_new(FALSE, FALSE, sizeof(EntryCell))};
    g_array_append_val(snapshot->keys, key_view);
    return &g_array_index(snapshot->keys, KeyView, snapshot->keys->len - 1);
}

static Chip *add_chip(Snapshot *snapshot, KeyView *key_view, Str text, const char *note) {
    Chip chip = {keep(snapshot, text), g_string_chunk_insert(snapshot->strings, note), 0};
    g_array_append_val(key_view->chips, chip);
    return &g_array_index(key_view->chips, Chip, key_view->chips->len - 1);
}

static int64_t expiry_of(const Value *value) {
    return value->expires ? value->expires_ms : 0;
}

static void put_first(Snapshot *snapshot, KeyView *key_view) {
    for (guint i = 0; i < snapshot->keys->len; i++)
        g_array_index(snapshot->keys, KeyView, i).priority++;
    key_view->priority = 0;
}

/* For the key that was added last. */
static void take_field(void *context, Str name, Str value) {
    Snapshot *snapshot = context;
    KeyView *key_view = &g_array_index(snapshot->keys, KeyView, snapshot->keys->len - 1);
    if (key_view->chips->len == SNAPSHOT_ITEMS) return;
    if (key_view->kind == KEY_VIEW_SET)
        add_chip(snapshot, key_view, name, "");
    else
        add_chip(snapshot, key_view, value, keep(snapshot, name));
}

/* These can only be walked whole, and a set is sorted first, so a large one shows just its size. */
static void take_hash_or_set(Snapshot *snapshot, const Value *value) {
    bool is_set = value->type == TYPE_SET;
    size_t length = hash_length(is_set ? value->set->members : value->hash);
    add_key_view(snapshot, is_set ? KEY_VIEW_SET : KEY_VIEW_HASH, value->key, length);
    if (length <= SMALL_HASH)
        hash_each(is_set ? set_in_order(value->set) : value->hash, take_field, snapshot);
}

/* They share a key, since a run may leave a marker for every job. */
static void take_strings(Snapshot *snapshot, const SnapshotSource *source, Value **values,
                         size_t count) {
    g_autofree char *title = lists_every_key(source) ? say("Strings") : say("Used lately");
    KeyView *key_view = add_key_view(snapshot, KEY_VIEW_STRINGS, str_of(title), count);
    key_view->name.hash = STRINGS_HASH;
    for (size_t i = 0; i < MIN(count, SNAPSHOT_ITEMS); i++)
        add_chip(snapshot, key_view, *values[i]->string, keep(snapshot, values[i]->key))
            ->expires_ms = expiry_of(values[i]);
    if (source->selection.key == STRINGS_HASH) put_first(snapshot, key_view);
}

static void take_value(Snapshot *snapshot, const SnapshotSource *source, const Value *value,
                       GPtrArray *groups) {
    if (value->type == TYPE_STREAM) {
        KeyView *key_view =
            add_key_view(snapshot, KEY_VIEW_STREAM, value->key, value->stream->length);
        snapshot_add_stream(snapshot, source, key_view, value->stream, groups);
    } else if (value->type == TYPE_LIST) {
        KeyView *key_view =
            add_key_view(snapshot, KEY_VIEW_LIST, value->key, list_length(value->list));
        for (size_t i = 0; i < MIN(key_view->length, SNAPSHOT_ITEMS); i++)
            add_chip(snapshot, key_view, list_at(value->list, i), "");
    } else if (value->type == TYPE_ZSET) {
        KeyView *key_view =
            add_key_view(snapshot, KEY_VIEW_ZSET, value->key, zset_length(value->zset));
        for (size_t i = 0; i < MIN(key_view->length, SNAPSHOT_ITEMS); i++) {
            char score[SCORE_TEXT_MAX];
            score_to_text(zset_at(value->zset, i)->score, score);
            add_chip(snapshot, key_view, zset_at(value->zset, i)->name, score);
        }
    } else {
        take_hash_or_set(snapshot, value);
    }
    g_array_index(snapshot->keys, KeyView, snapshot->keys->len - 1).expires_ms = expiry_of(value);
}

/* Redis keeps nothing of a channel, so its messages come from the trace, newest first. */
static void take_channel(Snapshot *snapshot, const SnapshotSource *source,
                         const PubSubChannel *channel) {
    size_t count = series_count(channel->messages, source->step);
    if (count == 0) return;
    KeyView *key_view = add_key_view(snapshot, KEY_VIEW_CHANNEL, channel->name, count);
    for (size_t i = 1; i <= MIN(count, SNAPSHOT_ITEMS); i++) {
        Sample sent = g_array_index(channel->messages, Sample, count - i);
        g_autofree char *heard =
            sent.value ? say("heard by {count}", PLACE(count, sent.value)) : say("lost");
        add_chip(snapshot, key_view, step_log_at(source->history->steps, sent.step)->words[2],
                 heard);
    }
    if (g_array_index(channel->messages, Sample, count - 1).step == source->step ||
        key_view->name.hash == source->selection.key)
        put_first(snapshot, key_view);
}

static int key_view_compare(const void *a, const void *b) {
    const KeyView *x = a, *y = b;
    return x->kind != y->kind ? (int)x->kind - (int)y->kind : strcmp(x->name.text, y->name.text);
}

static int row_compare(const void *a, const void *b) {
    const Row *x = a, *y = b;
    int order = strcmp(x->stream.text, y->stream.text);
    if (!order) order = strcmp(x->group.text, y->group.text);
    return order ? order : id_compare(x->entry.id, y->entry.id);
}

Snapshot *snapshot_take(const SnapshotSource *source) {
    Snapshot *snapshot = g_rc_box_new(Snapshot);
    *snapshot = (Snapshot){.step = source->step,
                           .wall_ms = WORLD_EPOCH_MS,
                           .blame = source->blame,
                           .keys = g_array_new(FALSE, FALSE, sizeof(KeyView)),
                           .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                           .cards = g_array_new(FALSE, FALSE, sizeof(Card)),
                           .strings = g_string_chunk_new(1024)};
    g_array_set_clear_func(snapshot->keys, key_view_clear);
    if (!source->world) return snapshot;
    snapshot->now_ms = source->world->now_ms;
    snapshot->wall_ms = world_wall_ms(source->world);

    g_autoptr(GPtrArray) values = choose_keys(source);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    guint others = values->len;
    while (others && ((Value *)values->pdata[others - 1])->type == TYPE_STRING) others--;
    for (guint i = 0; i < MIN(others, SNAPSHOT_KEYS); i++)
        take_value(snapshot, source, values->pdata[i], groups);
    snapshot->more_keys = others - snapshot->keys->len;
    if (others < values->len)
        take_strings(snapshot, source, (Value **)values->pdata + others, values->len - others);
    for (guint i = 0; i < source->history->channels->len; i++)
        take_channel(snapshot, source, source->history->channels->pdata[i]);
    g_array_sort(snapshot->keys, key_view_compare);
    g_array_sort(snapshot->rows, row_compare);
    snapshot_add_cards(snapshot, source, groups);
    snapshot_add_replica(snapshot, source);
    snapshot->bytes += snapshot->rows->len * sizeof(Row) + snapshot->cards->len * sizeof(Card) +
                       snapshot->keys->len * (sizeof(KeyView) + SNAPSHOT_CELLS * sizeof(EntryCell));
    return snapshot;
}

static void snapshot_clear(void *data) {
    Snapshot *snapshot = data;
    g_array_unref(snapshot->keys);
    g_array_unref(snapshot->rows);
    g_array_unref(snapshot->cards);
    g_string_chunk_free(snapshot->strings);
    g_free(snapshot->outcome);
}

void snapshot_release(Snapshot *snapshot) {
    if (snapshot) g_rc_box_release_full(snapshot, snapshot_clear);
}

const KeyView *snapshot_key_view(const Snapshot *snapshot, uint64_t key) {
    for (guint i = 0; i < snapshot->keys->len; i++)
        if (g_array_index(snapshot->keys, KeyView, i).name.hash == key)
            return &g_array_index(snapshot->keys, KeyView, i);
    return NULL;
}

const EntryCell *snapshot_cell(const Snapshot *snapshot, uint64_t key, StreamId id) {
    const KeyView *key_view = snapshot_key_view(snapshot, key);
    for (guint i = 0; key_view && i < key_view->cells->len; i++)
        if (id_equal(g_array_index(key_view->cells, EntryCell, i).id, id))
            return &g_array_index(key_view->cells, EntryCell, i);
    return NULL;
}
