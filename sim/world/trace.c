#include "world/trace.h"

#include "base/draw.h"
#include "base/limits.h"
#include "base/words.h"

/* Blocks double in size. After a long run malloc then keeps the memory for the next one, where it
 * would hand many small blocks back to the system. */
enum { FIRST_BLOCK_BYTES = 60 * KIB, MOST_DOUBLINGS = 8 };

/* A long run is mostly polls that find nothing. Past this many steps, one that is just like an
 * earlier one is kept as a reference to that. */
enum { PLAIN_STEPS = 10000, REMEMBERED_POLLS = 1021 };

typedef struct {
    Step *step;        /* an earlier one, if this is a repeat */
    int64_t repeat_ms; /* the time of the repeat, or NO_REPEAT */
} Slot;

enum { NO_REPEAT = -1 };

/* A kept step and all it points to are copied into blocks that never move. */
struct Trace {
    bool keep;
    Watcher watcher;
    GString *slots; /* of Slot */
    GPtrArray *blocks;
    char *free_at;
    size_t free_bytes, taken_bytes;
    GString *heard; /* of Change */
    size_t most_heard_bytes, left_out;
    Change last;  /* its names are reused: most changes repeat them */
    Step **polls; /* the latest with each hash; NULL until it is needed */
};

static inline void *take(Trace *trace, size_t bytes) {
    bytes = (bytes + 7) & ~(size_t)7;
    if (G_UNLIKELY(bytes > trace->free_bytes)) {
        trace->free_bytes =
            MAX(bytes, (size_t)FIRST_BLOCK_BYTES << MIN(trace->blocks->len, MOST_DOUBLINGS));
        trace->free_at = g_malloc(trace->free_bytes);
        g_ptr_array_add(trace->blocks, trace->free_at);
    }
    trace->taken_bytes += bytes;
    trace->free_bytes -= bytes;
    trace->free_at += bytes;
    return trace->free_at - bytes;
}

static inline void *copy_bytes(Trace *trace, const void *bytes, size_t length) {
    return length ? memcpy(take(trace, length), bytes, length) : NULL;
}

static inline Str copy(Trace *trace, Str text) {
    return text.length ? (Str){copy_bytes(trace, text.data, text.length), text.length} : STR("");
}

static Str copy_name(Trace *trace, Str name, Str *last) {
    if (name.length == 0) return STR("");
    if (!str_equal(name, *last)) *last = copy(trace, name);
    return *last;
}

Trace *trace_new(bool keep, Watcher watcher) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.keep = keep,
                     .most_heard_bytes = SIZE_MAX,
                     .watcher = watcher,
                     .slots = g_string_sized_new(255 * sizeof(Slot)),
                     .blocks = g_ptr_array_new_with_free_func(g_free),
                     .heard = g_string_sized_new(KIB)};
    return trace;
}

void trace_free(Trace *trace) {
    if (!trace) return;
    g_string_free(trace->slots, TRUE);
    g_ptr_array_unref(trace->blocks);
    g_string_free(trace->heard, TRUE);
    g_free(trace->polls);
    g_free(trace);
}

void trace_limit_changes(Trace *trace, size_t most) {
    trace->most_heard_bytes = most * sizeof(Change);
}

static void copy_names(Trace *trace, Change *change) {
    change->key = copy_name(trace, change->key, &trace->last.key);
    change->group = copy_name(trace, change->group, &trace->last.group);
    change->consumer = copy_name(trace, change->consumer, &trace->last.consumer);
    change->previous = copy_name(trace, change->previous, &trace->last.previous);
}

void trace_hear(Trace *trace, const Change *change) {
    if (G_UNLIKELY(trace->heard->len >= trace->most_heard_bytes)) {
        trace->heard->len -= sizeof(Change);
        trace->left_out++;
    }
    Change kept = *change;
    copy_names(trace, &kept);
    buffer_add(trace->heard, &kept, sizeof kept);
}

bool trace_holds_changes(const Trace *trace) {
    return trace->heard->len > 0;
}

static const Str *copy_words(Trace *trace, const Step *step) {
    return step->word_count ? words_place(take(trace, words_size(step->words, step->word_count)),
                                          step->words, step->word_count)
                            : NULL;
}

static Step *copy_step(Trace *trace, const Step *step) {
    Step *kept = copy_bytes(trace, step, sizeof *step);
    if (step->kind != STEP_REPLY) kept->words = copy_words(trace, step);
    kept->reply = copy(trace, step->reply);
    kept->text = copy(trace, step->text);
    kept->action = copy(trace, step->action);
    kept->job = copy(trace, step->job);
    kept->changes = copy_bytes(trace, step->changes, step->change_count * sizeof(Change));
    return kept;
}

static bool is_idle_poll(const Step *step) {
    return (step->kind == STEP_COMMAND || step->kind == STEP_REPLY) && step->word_count &&
           !step->wrote && !step->change_count;
}

static bool is_same_poll(const Step *a, const Step *b) {
    if (a->kind != b->kind || a->actor != b->actor || a->line != b->line ||
        a->source != b->source || a->in_script != b->in_script || a->word_count != b->word_count ||
        !str_equal(a->reply, b->reply))
        return false;
    for (size_t i = 0; i < a->word_count; i++)
        if (!str_equal(a->words[i], b->words[i])) return false;
    return true;
}

/* The earlier poll that the step repeats, or else a copy of it. */
static Step *find_or_copy_poll(Trace *trace, const Step *step) {
    if (!trace->polls) trace->polls = g_new0(Step *, REMEMBERED_POLLS);
    size_t last = step->word_count - 1;
    uint64_t hash = draw(step->actor_index * 2 + (step->kind == STEP_REPLY),
                         (uint64_t)step->line * 64 + last, str_hash(step->words[MIN(1, last)]));
    Step **poll = &trace->polls[hash % REMEMBERED_POLLS];
    if (!*poll || !is_same_poll(*poll, step)) *poll = copy_step(trace, step);
    return *poll;
}

static void keep(Trace *trace, const Step *step) {
    bool may_repeat = trace_length(trace) >= PLAIN_STEPS && is_idle_poll(step);
    Step *kept = (may_repeat ? find_or_copy_poll : copy_step)(trace, step);
    Slot slot = {kept, kept->number == step->number ? NO_REPEAT : step->time_ms};
    buffer_add(trace->slots, &slot, sizeof slot);
}

void trace_add(Trace *trace, World *world, Step *step) {
    step->changes = (const Change *)(void *)trace->heard->str;
    step->change_count = trace->heard->len / sizeof(Change);
    step->changes_left_out = trace->left_out;
    trace->heard->len = trace->left_out = 0;
    if (trace->keep) keep(trace, step);
    if (trace->keep && trace->watcher.see) step = (Step *)trace_step(trace, trace_length(trace));
    if (trace->watcher.see) trace->watcher.see(trace->watcher.context, world, step);
    if (!trace->keep && trace->blocks->len > 1) {
        g_ptr_array_set_size(trace->blocks, 0);
        trace->free_bytes = trace->taken_bytes = 0;
        trace->last = (Change){0};
    }
}

size_t trace_bytes(const Trace *trace) {
    /* What has been heard is about to be copied. */
    return trace->taken_bytes + trace->slots->len + trace->heard->allocated_len + trace->heard->len;
}

size_t trace_length(const Trace *trace) {
    return trace->slots->len / sizeof(Slot);
}

static Slot *slot_of(const Trace *trace, size_t number) {
    g_assert(number >= 1 && number <= trace_length(trace));
    return (Slot *)(void *)trace->slots->str + number - 1;
}

const Step *trace_skim(const Trace *trace, size_t number) {
    return slot_of(trace, number)->step;
}

const Step *trace_step(const Trace *trace, size_t number) {
    Slot *slot = slot_of(trace, number);
    if (G_LIKELY(slot->repeat_ms == NO_REPEAT)) return slot->step;
    /* A repeat is written out when it is first asked for. Nobody can tell, so the trace is const.
     */
    slot->step = copy_bytes((Trace *)trace, slot->step, sizeof(Step));
    slot->step->number = number;
    slot->step->time_ms = slot->repeat_ms;
    slot->repeat_ms = NO_REPEAT;
    return slot->step;
}

int64_t trace_time_ms(const Trace *trace, size_t number) {
    const Slot *slot = slot_of(trace, number);
    return slot->repeat_ms == NO_REPEAT ? slot->step->time_ms : slot->repeat_ms;
}

bool trace_is_repeat(const Trace *trace, size_t number) {
    return slot_of(trace, number)->repeat_ms != NO_REPEAT;
}

Trace *trace_extract(GPtrArray *steps) {
    Trace *trace = trace_new(true, (Watcher){0});
    for (guint i = 0; i < steps->len; i++) {
        Step step = *(const Step *)steps->pdata[i];
        step.actor = copy_bytes(trace, step.actor, strlen(step.actor) + 1);
        if (step.kind == STEP_REPLY) step.words = copy_words(trace, &step);
        Step *kept = steps->pdata[i] = copy_step(trace, &step);
        for (size_t j = 0; j < kept->change_count; j++)
            copy_names(trace, (Change *)&kept->changes[j]);
    }
    return trace;
}

size_t step_find_streams(const Step *step) {
    const Str *words = step->words;
    size_t count = step->word_count;
    if (!count || (!str_is(words[0], "XREADGROUP") && !str_is(words[0], "XREAD"))) return 0;
    /* A group and a consumer may be named STREAMS too. */
    size_t at = count > 4 && str_is(words[1], "GROUP") ? 4 : 1;
    while (at < count && !str_is(words[at], "STREAMS")) at++;
    return at < count ? at : 0;
}
