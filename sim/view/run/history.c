#include "view/run/history.h"

#include "base/draw.h"
#include "base/text.h"
#include "model/group.h"

enum { MOST_FIELDS = 12, MOST_GROUPS = 32, MOST_CHANNELS = 8, MOST_CHARACTERS = 160 };
enum { SORTED_LANES = 100, MOST_LOOKED_AT = 64 };
/* What an array or a table's element costs besides its contents, in counting memory. */
enum { UPKEEP_BYTES = 64 };

typedef struct {
    uint64_t key;
    StreamId first, last; /* as they come in the reply */
} IdRange;

static Series *series_new(History *history) {
    history->bytes += 2 * UPKEEP_BYTES;
    return g_array_new(FALSE, FALSE, sizeof(Sample));
}

static void series_add(History *history, Series *series, size_t step, int64_t value) {
    history->bytes += sizeof(Sample);
    Sample sample = {step, value};
    g_array_append_val(series, sample);
}

static void series_change(History *history, Series *series, size_t step, int64_t value) {
    if (value != (series->len ? g_array_index(series, Sample, series->len - 1).value : 0))
        series_add(history, series, step, value);
}

size_t series_count(const Series *series, size_t step) {
    size_t low = 0, high = series ? series->len : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(series, Sample, middle).step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t series_at(const Series *series, size_t step) {
    size_t count = series_count(series, step);
    return count ? g_array_index(series, Sample, count - 1).value : 0;
}

Activity activity_of(const Actor *actor) {
    if (!actor) return ACTIVITY_ABSENT;
    if (actor->state == ACTOR_CRASHED) return ACTIVITY_CRASHED;
    if (actor->state == ACTOR_FINISHED) return ACTIVITY_FINISHED;
    if (actor_is_paused(actor)) return ACTIVITY_PAUSED;
    if (actor->state == ACTOR_WAITING) return ACTIVITY_WAITING;
    return actor->state == ACTOR_WORKING || actor->got_entries ? ACTIVITY_WORKING : ACTIVITY_READY;
}

static int life_compare(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    const EntryLife *x = a, *y = b;
    return x->key != y->key ? (x->key < y->key ? -1 : 1) : id_compare(x->id, y->id);
}

static void life_free(void *life) {
    g_array_unref(((EntryLife *)life)->events);
    g_free(life);
}

typedef struct {
    uint64_t name;
    GArray *entries; /* of EntryRef */
    Series *added;   /* a sample for each of those */
} Job;

static void job_free(void *data) {
    Job *job = data;
    g_array_unref(job->entries);
    g_array_unref(job->added);
    g_free(job);
}

static void lane_free(void *data) {
    Lane *lane = data;
    g_array_unref(lane->steps);
    g_array_unref(lane->consumer);
    g_free(lane);
}

static void channel_free(void *channel) {
    g_array_unref(((PubSubChannel *)channel)->messages);
    g_free(channel);
}

History *history_new(bool is_late) {
    History *history = g_new(History, 1);
    *history =
        (History){.lanes = g_ptr_array_new_with_free_func(lane_free),
                  .channels = g_ptr_array_new_with_free_func(channel_free),
                  .steps = step_log_new(),
                  .readers = readers_new(),
                  .lanes_by_actor = g_hash_table_new(g_str_hash, g_str_equal),
                  .measures = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                                    (GDestroyNotify)g_array_unref),
                  .jobs = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, job_free),
                  .lives = g_tree_new_full(life_compare, NULL, life_free, NULL),
                  .descriptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    history->faults = series_new(history);
    history->gaps = series_new(history);
    history->range_steps = series_new(history);
    history->ranges = g_array_new(FALSE, FALSE, sizeof(IdRange));
    if (is_late) series_add(history, history->gaps, 0, 0);
    return history;
}

void history_free(History *history) {
    if (!history) return;
    g_ptr_array_unref(history->lanes);
    g_ptr_array_unref(history->channels);
    g_array_unref(history->faults);
    g_hash_table_unref(history->lanes_by_actor);
    g_hash_table_unref(history->measures);
    g_tree_unref(history->lives);
    g_hash_table_unref(history->jobs);
    g_array_unref(history->gaps);
    g_array_unref(history->range_steps);
    g_array_unref(history->ranges);
    g_hash_table_unref(history->descriptions);
    step_log_free(history->steps);
    readers_free(history->readers);
    g_free(history);
}

size_t history_bytes(const History *history) {
    return history->bytes + step_log_bytes(history->steps) + readers_bytes(history->readers);
}

const char *history_describe(History *history, Entry entry) {
    g_autoptr(GString) text = g_string_new(NULL);
    Fields fields = entry_fields(entry);
    Str pair[2];
    for (int i = 0; i < MOST_FIELDS && fields_next(&fields, &pair[0], &pair[1]); i++)
        for (int half = 0; half < 2; half++) {
            text_append_short(text, pair[half], MOST_CHARACTERS);
            g_string_append_c(text, '\n');
        }
    if (fields.left) {
        say_to(g_string_append(text, "…\n"), "{count} more", PLACE(count, fields.left));
        g_string_append_c(text, '\n');
    }
    char *kept = g_hash_table_lookup(history->descriptions, text->str);
    if (kept) return kept;
    kept = g_strdup(text->str);
    g_hash_table_add(history->descriptions, kept);
    history->bytes += text->len + UPKEEP_BYTES;
    return kept;
}

static uint64_t measure_name(Measure measure, uint64_t key, uint64_t group) {
    return draw(key, group, measure);
}

const Series *history_measure(const History *history, Measure measure, uint64_t key,
                              uint64_t group) {
    uint64_t name = measure_name(measure, key, group);
    return g_hash_table_lookup(history->measures, &name);
}

static void note(History *history, uint64_t name, const Step *step, int64_t value) {
    Series *series = g_hash_table_lookup(history->measures, &name);
    if (!series)
        g_hash_table_insert(history->measures, g_memdup2(&name, sizeof name),
                            series = series_new(history));
    series_change(history, series, step->number, value);
}

static void measure_stream(History *history, const Stream *stream, const Step *step) {
    if (!stream) return;
    uint64_t key = str_hash(stream->key);
    note(history, measure_name(MEASURE_LENGTH, key, 0), step, (int64_t)stream->length);
    if (stream->entries_added == stream->length)
        note(history, measure_name(MEASURE_INTACT, key, 0), step, (int64_t)step->number);
    note(history, measure_name(MEASURE_ADDED, key, 0), step,
         (int64_t)MIN(stream->entries_added, INT64_MAX));

    int left = MOST_GROUPS;
    FOR_EACH (Group, group, stream->groups) {
        if (!left--) return;
        uint64_t name = str_hash(group->name);
        int64_t lag, pending = (int64_t)group->pending.length;
        int64_t most =
            series_at(history_measure(history, MEASURE_MOST_PENDING, key, name), SIZE_MAX);
        if (pending > most)
            note(history, measure_name(MEASURE_MOST_PENDING, key, name), step, pending);
        note(history, measure_name(MEASURE_PENDING, key, name), step, pending);
        note(history, measure_name(MEASURE_LAG, key, name), step, group_lag(group, &lag) ? lag : 0);
    }
}

static Job *job_named(History *history, Str text) {
    uint64_t name = str_hash(text);
    Job *job = g_hash_table_lookup(history->jobs, &name);
    if (job) return job;
    job = g_new(Job, 1);
    *job = (Job){name, g_array_new(FALSE, FALSE, sizeof(EntryRef)), series_new(history)};
    g_hash_table_insert(history->jobs, &job->name, job);
    history->bytes += sizeof *job + 2 * UPKEEP_BYTES;
    return job;
}

static void note_job(History *history, Entry entry, EntryRef name, const Step *step) {
    Fields fields = entry_fields(entry);
    for (Str field, value; fields_next(&fields, &field, &value);) {
        if (!str_equal(field, STR("job"))) continue;
        Job *job = job_named(history, value);
        g_array_append_val(job->entries, name);
        series_add(history, job->added, step->number, 0);
        return;
    }
}

const EntryRef *history_entries_of(const History *history, Str job, size_t step, size_t *count) {
    const Job *found = g_hash_table_lookup(history->jobs, &(uint64_t){str_hash(job)});
    *count = found ? series_count(found->added, step) : 0;
    return *count ? &g_array_index(found->entries, EntryRef, 0) : NULL;
}

static void add_event(History *history, EntryLife *life, EntryEvent event) {
    bool is_birth = event.change && event.change->kind == CHANGE_ADDED;
    if (!is_birth && life->events->len)
        event.age = g_array_index(life->events, EntryEvent, life->events->len - 1).age + 1;
    g_array_append_val(life->events, event);
    history->bytes += sizeof event;
}

static void see_changes(History *history, Server *server, const Step *step) {
    Stream *stream = NULL;
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        if (i == 0 || !str_equal(change->key, change[-1].key)) {
            stream = server_stream(server, change->key);
            measure_stream(history, stream, step);
        }
        EntryLife wanted = {str_hash(change->key), change->id, NULL};
        EntryLife *life = g_tree_lookup(history->lives, &wanted);
        if (!life) {
            life = g_memdup2(&wanted, sizeof wanted);
            life->events = g_array_new(FALSE, FALSE, sizeof(EntryEvent));
            g_tree_insert(history->lives, life, life);
            history->bytes += sizeof *life + 2 * UPKEEP_BYTES;
        }
        EntryEvent event = {.step = step, .change = change};

        Entry entry = {0};
        if (change->kind == CHANGE_ADDED && stream) entry = stream_find(stream, change->id);
        if (entry.node) {
            event.fields = history_describe(history, entry);
            note_job(history, entry, (EntryRef){life->key, life->id}, step);
        }
        add_event(history, life, event);
    }
    /* XGROUP and XSETID change a stream but none of its entries. */
    for (size_t i = 1; step->wrote && !step->change_count && i < MIN(step->word_count, 3); i++)
        measure_stream(history, server_stream(server, step->words[i]), step);
}

/* The step at which the actor was last handed the entry, among its last events; or 0. */
static size_t last_handed(const EntryLife *life, const char *actor) {
    for (guint i = life->events->len; i-- > 0 && life->events->len - i <= MOST_LOOKED_AT;) {
        const EntryEvent *event = &g_array_index(life->events, EntryEvent, i);
        if (event->change && change_hands_entry(event->change->kind) &&
            !strcmp(event->step->actor, actor))
            return event->step->number;
    }
    return 0;
}

/* An effect, or a service that fails, names a job, and a job may have been added twice or
 * forwarded. The effect goes to the entry of that job which its actor was handed last; failing
 * that, to the newest. */
static void see_effect(History *history, const Step *step) {
    if ((step->kind != STEP_EFFECT && step->kind != STEP_FAULT) || !step->job.length) return;
    size_t count, latest = 0;
    const EntryRef *entries = history_entries_of(history, step->job, step->number, &count);
    EntryLife *chosen = NULL;
    for (size_t i = count - MIN(count, MOST_LOOKED_AT); i < count; i++) {
        EntryLife *life =
            g_tree_lookup(history->lives, &(EntryLife){entries[i].key, entries[i].id, NULL});
        size_t handed = last_handed(life, step->actor);
        if (handed < latest) continue;
        latest = handed;
        chosen = life;
    }
    if (chosen) add_event(history, chosen, (EntryEvent){.step = step});
}

static void see_actor(History *history, World *world, const Step *step) {
    const Actor *actor = world_find_actor(world, step->actor);
    Lane *lane = g_hash_table_lookup(history->lanes_by_actor, step->actor);
    if (!actor || step->kind == STEP_NOTE || (!*step->actor && !step->word_count)) return;
    if (!lane) {
        lane = g_new(Lane, 1);
        *lane = (Lane){step->actor, series_new(history), series_new(history)};
        GPtrArray *lanes = history->lanes;
        guint at = lanes->len;
        while (at > 1 && lanes->len < SORTED_LANES &&
               strverscmp(((Lane *)lanes->pdata[at - 1])->actor, lane->actor) > 0)
            at--;
        g_ptr_array_insert(lanes, (int)at, lane);
        g_hash_table_insert(history->lanes_by_actor, (char *)step->actor, lane);
    }
    series_add(history, lane->steps, step->number, activity_of(actor));
    /* All three have the consumer as their fourth word. */
    if (step->word_count > 3 &&
        (str_is(step->words[0], "XREADGROUP") || str_is(step->words[0], "XCLAIM") ||
         str_is(step->words[0], "XAUTOCLAIM")))
        series_change(history, lane->consumer, step->number, (int64_t)str_hash(step->words[3]));
}

static void see_publish(History *history, const Step *step) {
    if (step->word_count != 3 || !step->reply.length || !str_is(step->words[0], "PUBLISH")) return;
    Str rest = step->reply;
    ReplyItem heard = reply_next(&rest);
    if (heard.type != REPLY_INT) return;
    GPtrArray *channels = history->channels;
    guint i = 0;
    while (i < channels->len &&
           !str_equal(((PubSubChannel *)channels->pdata[i])->name, step->words[1]))
        i++;
    if (i == MOST_CHANNELS) return;
    if (i == channels->len)
        g_ptr_array_add(channels, g_memdup2(&(PubSubChannel){step->words[1], series_new(history)},
                                            sizeof(PubSubChannel)));
    series_add(history, ((PubSubChannel *)channels->pdata[i])->messages, step->number,
               heard.integer);
}

/* These two commands change nothing, so only their reply tells which entries they found. */
static void see_range(History *history, const Step *step, size_t number) {
    if (step->kind != STEP_COMMAND || !step->reply.length ||
        (!str_is(step->words[0], "XRANGE") && !str_is(step->words[0], "XREVRANGE")))
        return;
    Str rest = step->reply;
    size_t count = reply_next(&rest).count;
    if (count == 0) return;
    IdRange range = {.key = str_hash(step->words[1])};
    for (size_t i = 0; i < count; i++) {
        Str entry = reply_take(&rest);
        reply_next(&entry);
        if (i == 0 || i + 1 == count) id_parse(reply_next(&entry).text, 0, &range.last);
        if (i == 0) range.first = range.last;
    }
    series_add(history, history->range_steps, number, 0);
    g_array_append_val(history->ranges, range);
    history->bytes += sizeof range;
}

bool history_is_in_range(const History *history, uint64_t key, StreamId id, size_t step) {
    size_t count = series_count(history->range_steps, step);
    if (!count || g_array_index(history->range_steps, Sample, count - 1).step != step) return false;
    const IdRange *range = &g_array_index(history->ranges, IdRange, count - 1);
    return range->key == key && id_compare(id, range->first) * id_compare(id, range->last) <= 0;
}

void history_add(History *history, World *world, const Step *whole) {
    const Step *step = step_log_add(history->steps, whole);
    if (whole->changes_left_out || step->change_count < whole->change_count)
        series_add(history, history->gaps, step->number, 0);
    see_changes(history, world->server, step);
    see_effect(history, step);
    see_range(history, whole, step->number);
    readers_add(history->readers, world, whole, step->number);
    see_actor(history, world, step);
    see_publish(history, step);
    if (step->kind == STEP_FAULT) series_add(history, history->faults, step->number, step->fault);
}

const Lane *history_lane(const History *history, const char *actor) {
    return g_hash_table_lookup(history->lanes_by_actor, actor);
}

const EntryEvent *history_life(const History *history, uint64_t key, StreamId id, size_t step,
                               size_t *count) {
    const EntryLife *life = g_tree_lookup(history->lives, &(EntryLife){key, id, NULL});
    *count = 0;
    if (!life) return NULL;
    const EntryEvent *events = &g_array_index(life->events, EntryEvent, 0);
    size_t past = 0;
    for (size_t leap = (size_t)1 << g_bit_storage(life->events->len); leap; leap /= 2)
        if (past + leap <= life->events->len && events[past + leap - 1].step->number <= step)
            past += leap;
    if (past) *count = events[past - 1].age + 1;
    return events + past - *count;
}

bool history_knows_all(const History *history, uint64_t key, StreamId id, size_t step) {
    size_t count, gaps = series_count(history->gaps, step);
    const EntryEvent *life = history_life(history, key, id, step, &count);
    return gaps == 0 || (count && life->change->kind == CHANGE_ADDED &&
                         series_count(history->gaps, life->step->number) == gaps);
}

bool history_neighbour(const History *history, uint64_t key, StreamId *id, int direction) {
    EntryLife from = {key, *id, NULL};
    GTreeNode *node = direction > 0 ? g_tree_upper_bound(history->lives, &from)
                                    : g_tree_lower_bound(history->lives, &from);
    if (direction < 0) node = node ? g_tree_node_previous(node) : g_tree_node_last(history->lives);
    const EntryLife *life = node ? g_tree_node_value(node) : NULL;
    if (!life || life->key != key) return false;
    *id = life->id;
    return true;
}
