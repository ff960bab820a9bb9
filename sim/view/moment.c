/* Taking a moment: which keys are in it, and the shelves that are not streams. */
#include "view/moment.h"

#include "base/text.h"
#include "model/keyspace.h"

enum { SMALL_KEYSPACE = 256, NAME_CHARACTERS = 60 };

static const char *keep(Moment *moment, Str bytes) {
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_short(text, bytes, NAME_CHARACTERS);
    return g_string_chunk_insert(moment->strings, text->str);
}

Name moment_name(Moment *moment, Str name) {
    return (Name){name.length ? keep(moment, name) : "\"\"", str_hash(name)};
}

static void want(GPtrArray *values, Value *value) {
    if (value &&
        (value->type == TYPE_STREAM || value->type == TYPE_LIST || value->type == TYPE_ZSET) &&
        !g_ptr_array_find(values, value, NULL))
        g_ptr_array_add(values, value);
}

static void want_named(GPtrArray *values, Keyspace *keyspace, const Step *step) {
    if (step->change_count) want(values, keyspace_find(keyspace, step->changes[0].key));
    for (size_t i = 1; !step->change_count && i < MIN(step->word_count, 3); i++)
        want(values, keyspace_find(keyspace, step->words[i]));
}

/* The keys worth a shelf, those used lately first. Listing every key at every step would make a
 * large keyspace slow to step through, so there only the former appear. */
static GPtrArray *choose_keys(const Sitting *sitting) {
    Keyspace *keyspace = server_keyspace(sitting->world->server);
    GPtrArray *values = g_ptr_array_new();
    for (size_t back = 0; back < MIN(sitting->step, MOMENT_RECENT_STEPS); back++)
        want_named(values, keyspace, trace_step(sitting->trace, sitting->step - back));
    if (keyspace_length(keyspace) <= SMALL_KEYSPACE) {
        g_autoptr(GPtrArray) all = keyspace_list(keyspace);
        for (guint i = 0; i < all->len; i++) want(values, all->pdata[i]);
    }
    for (guint i = 1; i < values->len; i++)
        if (str_hash(((Value *)values->pdata[i])->key) == sitting->lens.key)
            g_ptr_array_insert(values, 0, g_ptr_array_steal_index(values, i));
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

static void take_value(Moment *moment, const Sitting *sitting, const Value *value,
                       GPtrArray *groups) {
    if (value->type == TYPE_STREAM) {
        Shelf *shelf = add_shelf(moment, SHELF_STREAM, value->key, value->stream->length);
        tape_take(moment, sitting, shelf, value->stream, groups);
    } else if (value->type == TYPE_LIST) {
        Shelf *shelf = add_shelf(moment, SHELF_LIST, value->key, list_length(value->list));
        for (size_t i = 0; i < MIN(shelf->length, MOMENT_ITEMS); i++)
            add_chip(moment, shelf, list_at(value->list, i), "");
    } else {
        Shelf *shelf = add_shelf(moment, SHELF_ZSET, value->key, zset_length(value->zset));
        for (size_t i = 0; i < MIN(shelf->length, MOMENT_ITEMS); i++) {
            char score[SCORE_TEXT_MAX];
            score_to_text(zset_at(value->zset, i)->score, score);
            add_chip(moment, shelf, zset_at(value->zset, i)->name, score);
        }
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
        add_chip(moment, shelf, trace_step(sitting->trace, sent.step)->words[2],
                 sent.value ? heard : "lost");
    }
    if (g_array_index(channel->messages, Sample, count - 1).step != sitting->step &&
        shelf->name.hash != sitting->lens.key)
        return;
    for (guint i = 0; i < moment->shelves->len; i++)
        g_array_index(moment->shelves, Shelf, i).priority++;
    shelf->priority = 0;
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
    for (guint i = 0; i < MIN(values->len, MOMENT_KEYS); i++)
        take_value(moment, sitting, values->pdata[i], groups);
    moment->more_shelves = values->len - moment->shelves->len;
    for (guint i = 0; i < sitting->history->channels->len; i++)
        take_channel(moment, sitting, sitting->history->channels->pdata[i]);
    g_array_sort(moment->shelves, shelf_compare);
    g_array_sort(moment->rows, row_compare);
    cast_take(moment, sitting, groups);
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
