/* Taking a moment: which keys are in it, and the shelves that are not streams. */
#include "view/moment.h"

#include "base/text.h"
#include "model/keyspace.h"

enum { SMALL_KEYSPACE = 256, SMALL_HASH = 512, NAME_CHARACTERS = 60 };
enum { STRINGS_HASH = 1 }; /* their shelf has no key to be known by */

static const char *keep(Moment *moment, Str bytes) {
    if (bytes.length == 0) return "\"\"";
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_short(text, bytes, NAME_CHARACTERS);
    moment->bytes += text->len;
    return g_string_chunk_insert(moment->strings, text->str);
}

Name moment_name(Moment *moment, Str name) {
    return (Name){keep(moment, name), str_hash(name)};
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
static bool lists_every_key(const Sitting *sitting) {
    return keyspace_length(server_keyspace(sitting->world->server)) <= SMALL_KEYSPACE;
}

static void bring_forward(GPtrArray *values, uint64_t key) {
    for (guint i = 1; i < values->len; i++) {
        const Value *value = values->pdata[i];
        if (value->type != TYPE_STRING && str_hash(value->key) == key)
            g_ptr_array_insert(values, 0, g_ptr_array_steal_index(values, i));
    }
}

/* A blamed stream may not have been used lately, but the life of its entry still has its key. */
static void want_blamed(GPtrArray *values, Keyspace *keyspace, const Sitting *sitting) {
    for (size_t i = 0, count; i < sitting->blame.count; i++) {
        EntryRef entry = sitting->blame.entries[i];
        const Event *life =
            history_life(sitting->history, entry.key, entry.id, sitting->step, &count);
        if (count) want(values, keyspace_find(keyspace, life->change->key));
    }
}

/* The keys to show: the selected one, those that are blamed, then the others by rank, and within a
 * rank those used lately first. */
static GPtrArray *choose_keys(const Sitting *sitting) {
    Keyspace *keyspace = server_keyspace(sitting->world->server);
    GPtrArray *values = g_ptr_array_new();
    for (size_t back = 0; back < MIN(sitting->step, MOMENT_RECENT_STEPS); back++)
        want_named(values, keyspace, step_log_at(sitting->history->steps, sitting->step - back));
    want_blamed(values, keyspace, sitting);
    if (lists_every_key(sitting)) {
        g_autoptr(GPtrArray) all = keyspace_list(keyspace);
        for (guint i = 0; i < all->len; i++) want(values, all->pdata[i]);
    }
    g_ptr_array_sort(values, rank_compare);
    for (size_t i = sitting->blame.count; i-- > 0;)
        bring_forward(values, sitting->blame.entries[i].key);
    bring_forward(values, sitting->lens.key);
    return values;
}

static void shelf_clear(void *data) {
    Shelf *shelf = data;
    g_array_unref(shelf->chips);
    g_array_unref(shelf->cells);
}

static Shelf *add_shelf(Moment *moment, ShelfKind kind, Str name, uint64_t length) {
    Shelf shelf = {.kind = kind,
                   .name = moment_name(moment, name),
                   .priority = (int)moment->shelves->len,
                   .length = length,
                   .chips = g_array_new(FALSE, FALSE, sizeof(Chip)),
                   .cells = g_array_new(FALSE, FALSE, sizeof(Cell))};
    g_array_append_val(moment->shelves, shelf);
    return &g_array_index(moment->shelves, Shelf, moment->shelves->len - 1);
}

static void add_chip(Moment *moment, Shelf *shelf, Str text, const char *note) {
    Chip chip = {keep(moment, text), g_string_chunk_insert(moment->strings, note)};
    g_array_append_val(shelf->chips, chip);
}

static void put_first(Moment *moment, Shelf *shelf) {
    for (guint i = 0; i < moment->shelves->len; i++)
        g_array_index(moment->shelves, Shelf, i).priority++;
    shelf->priority = 0;
}

/* For the shelf that was added last. */
static void take_field(void *context, Str name, Str value) {
    Moment *moment = context;
    Shelf *shelf = &g_array_index(moment->shelves, Shelf, moment->shelves->len - 1);
    if (shelf->chips->len == MOMENT_ITEMS) return;
    if (shelf->kind == SHELF_SET)
        add_chip(moment, shelf, name, "");
    else
        add_chip(moment, shelf, value, keep(moment, name));
}

/* These can only be walked whole, and a set is sorted first, so a large one shows just its size. */
static void take_hash_or_set(Moment *moment, const Value *value) {
    bool is_set = value->type == TYPE_SET;
    size_t length = hash_length(is_set ? value->set->members : value->hash);
    add_shelf(moment, is_set ? SHELF_SET : SHELF_HASH, value->key, length);
    if (length <= SMALL_HASH)
        hash_each(is_set ? set_in_order(value->set) : value->hash, take_field, moment);
}

/* They share a shelf, since a run may leave a marker for every job. */
static void take_strings(Moment *moment, const Sitting *sitting, Value **values, size_t count) {
    Shelf *shelf = add_shelf(moment, SHELF_STRINGS,
                             lists_every_key(sitting) ? STR("Strings") : STR("Used lately"), count);
    shelf->name.hash = STRINGS_HASH;
    for (size_t i = 0; i < MIN(count, MOMENT_ITEMS); i++)
        add_chip(moment, shelf, *values[i]->string, keep(moment, values[i]->key));
    if (sitting->lens.key == STRINGS_HASH) put_first(moment, shelf);
}

static void take_value(Moment *moment, const Sitting *sitting, const Value *value,
                       GPtrArray *groups) {
    if (value->type == TYPE_STREAM) {
        Shelf *shelf = add_shelf(moment, SHELF_STREAM, value->key, value->stream->length);
        tape_take(moment, sitting, shelf, value->stream, groups);
    } else if (value->type == TYPE_LIST) {
        Shelf *shelf = add_shelf(moment, SHELF_LIST, value->key, list_length(value->list));
        for (size_t i = 0; i < MIN(shelf->length, MOMENT_ITEMS); i++)
            add_chip(moment, shelf, list_at(value->list, i), "");
    } else if (value->type == TYPE_ZSET) {
        Shelf *shelf = add_shelf(moment, SHELF_ZSET, value->key, zset_length(value->zset));
        for (size_t i = 0; i < MIN(shelf->length, MOMENT_ITEMS); i++) {
            char score[SCORE_TEXT_MAX];
            score_to_text(zset_at(value->zset, i)->score, score);
            add_chip(moment, shelf, zset_at(value->zset, i)->name, score);
        }
    } else {
        take_hash_or_set(moment, value);
    }
}

/* Redis keeps nothing of a channel, so its messages come from the trace, newest first. */
static void take_channel(Moment *moment, const Sitting *sitting, const Channel *channel) {
    size_t count = series_count(channel->messages, sitting->step);
    if (count == 0) return;
    Shelf *shelf = add_shelf(moment, SHELF_CHANNEL, channel->name, count);
    for (size_t i = 1; i <= MIN(count, MOMENT_ITEMS); i++) {
        Sample sent = g_array_index(channel->messages, Sample, count - i);
        g_autofree char *heard = g_strdup_printf("heard by %" G_GINT64_FORMAT, sent.value);
        add_chip(moment, shelf, step_log_at(sitting->history->steps, sent.step)->words[2],
                 sent.value ? heard : "lost");
    }
    if (g_array_index(channel->messages, Sample, count - 1).step == sitting->step ||
        shelf->name.hash == sitting->lens.key)
        put_first(moment, shelf);
}

static int shelf_compare(const void *a, const void *b) {
    const Shelf *x = a, *y = b;
    return x->kind != y->kind ? (int)x->kind - (int)y->kind : strcmp(x->name.text, y->name.text);
}

static int row_compare(const void *a, const void *b) {
    const Row *x = a, *y = b;
    int order = strcmp(x->stream.text, y->stream.text);
    if (!order) order = strcmp(x->group.text, y->group.text);
    return order ? order : id_compare(x->entry.id, y->entry.id);
}

Moment *moment_take(const Sitting *sitting) {
    Moment *moment = g_rc_box_new(Moment);
    *moment = (Moment){.step = sitting->step,
                       .wall_ms = WORLD_EPOCH_MS,
                       .blame = sitting->blame,
                       .shelves = g_array_new(FALSE, FALSE, sizeof(Shelf)),
                       .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
                       .cards = g_array_new(FALSE, FALSE, sizeof(Card)),
                       .strings = g_string_chunk_new(1024)};
    g_array_set_clear_func(moment->shelves, shelf_clear);
    if (!sitting->world) return moment;
    moment->now_ms = sitting->world->now_ms;
    moment->wall_ms = world_wall_ms(sitting->world);

    g_autoptr(GPtrArray) values = choose_keys(sitting);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    guint others = values->len;
    while (others && ((Value *)values->pdata[others - 1])->type == TYPE_STRING) others--;
    for (guint i = 0; i < MIN(others, MOMENT_KEYS); i++)
        take_value(moment, sitting, values->pdata[i], groups);
    moment->more_shelves = others - moment->shelves->len;
    if (others < values->len)
        take_strings(moment, sitting, (Value **)values->pdata + others, values->len - others);
    for (guint i = 0; i < sitting->history->channels->len; i++)
        take_channel(moment, sitting, sitting->history->channels->pdata[i]);
    g_array_sort(moment->shelves, shelf_compare);
    g_array_sort(moment->rows, row_compare);
    cast_take(moment, sitting, groups);
    moment->bytes += moment->rows->len * sizeof(Row) + moment->cards->len * sizeof(Card) +
                     moment->shelves->len * (sizeof(Shelf) + MOMENT_CELLS * sizeof(Cell));
    return moment;
}

static void moment_clear(void *data) {
    Moment *moment = data;
    g_array_unref(moment->shelves);
    g_array_unref(moment->rows);
    g_array_unref(moment->cards);
    g_string_chunk_free(moment->strings);
    g_free(moment->outcome);
}

void moment_release(Moment *moment) {
    if (moment) g_rc_box_release_full(moment, moment_clear);
}

const Shelf *moment_shelf(const Moment *moment, uint64_t key) {
    for (guint i = 0; i < moment->shelves->len; i++)
        if (g_array_index(moment->shelves, Shelf, i).name.hash == key)
            return &g_array_index(moment->shelves, Shelf, i);
    return NULL;
}

const Cell *moment_cell(const Moment *moment, uint64_t key, StreamId id) {
    const Shelf *shelf = moment_shelf(moment, key);
    for (guint i = 0; shelf && i < shelf->cells->len; i++)
        if (id_equal(g_array_index(shelf->cells, Cell, i).id, id))
            return &g_array_index(shelf->cells, Cell, i);
    return NULL;
}
