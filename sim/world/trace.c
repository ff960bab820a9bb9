#include "world/trace.h"

#include "base/limits.h"
#include "base/words.h"

/* Blocks double in size. After a long run malloc then keeps the memory for the next one, where it
 * would hand many small blocks back to the system. */
enum { FIRST_BLOCK_BYTES = 60 * KIB, MOST_DOUBLINGS = 8 };

/* A kept step and all it points to are copied into blocks that never move. */
struct Trace {
    bool keep;
    Watcher watcher;
    GPtrArray *steps, *blocks;
    char *free_at;
    size_t free_bytes;
    GString *heard; /* of Change */
    Change last;    /* its names are reused: most changes repeat them */
};

static inline void *take(Trace *trace, size_t bytes) {
    bytes = (bytes + 7) & ~(size_t)7;
    if (G_UNLIKELY(bytes > trace->free_bytes)) {
        trace->free_bytes =
            MAX(bytes, (size_t)FIRST_BLOCK_BYTES << MIN(trace->blocks->len, MOST_DOUBLINGS));
        trace->free_at = g_malloc(trace->free_bytes);
        g_ptr_array_add(trace->blocks, trace->free_at);
    }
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
                     .watcher = watcher,
                     .steps = g_ptr_array_sized_new(256),
                     .blocks = g_ptr_array_new_with_free_func(g_free),
                     .heard = g_string_sized_new(KIB)};
    return trace;
}

void trace_free(Trace *trace) {
    if (!trace) return;
    g_ptr_array_unref(trace->steps);
    g_ptr_array_unref(trace->blocks);
    g_string_free(trace->heard, TRUE);
    g_free(trace);
}

void trace_hear(Trace *trace, const Change *change) {
    Change kept = *change;
    kept.key = copy_name(trace, change->key, &trace->last.key);
    kept.group = copy_name(trace, change->group, &trace->last.group);
    kept.consumer = copy_name(trace, change->consumer, &trace->last.consumer);
    kept.previous = copy_name(trace, change->previous, &trace->last.previous);
    buffer_add(trace->heard, &kept, sizeof kept);
}

static const Str *copy_words(Trace *trace, const Step *step) {
    return step->word_count ? words_place(take(trace, words_size(step->words, step->word_count)),
                                          step->words, step->word_count)
                            : NULL;
}

static Step *keep(Trace *trace, const Step *step) {
    Step *kept = copy_bytes(trace, step, sizeof *step);
    if (step->kind != STEP_REPLY) kept->words = copy_words(trace, step);
    kept->reply = copy(trace, step->reply);
    kept->text = copy(trace, step->text);
    kept->job = copy(trace, step->job);
    kept->changes = copy_bytes(trace, step->changes, step->change_count * sizeof(Change));
    g_ptr_array_add(trace->steps, kept);
    return kept;
}

void trace_add(Trace *trace, World *world, Step *step) {
    step->changes = (const Change *)(void *)trace->heard->str;
    step->change_count = trace->heard->len / sizeof(Change);
    trace->heard->len = 0;
    if (trace->keep) step = keep(trace, step);
    if (trace->watcher.see) trace->watcher.see(trace->watcher.context, world, step);
    if (!trace->keep && trace->blocks->len > 1) {
        g_ptr_array_set_size(trace->blocks, 0);
        trace->free_bytes = 0;
        trace->last = (Change){0};
    }
}

size_t trace_length(const Trace *trace) {
    return trace->steps->len;
}

const Step *trace_step(const Trace *trace, size_t number) {
    g_assert(number >= 1 && number <= trace->steps->len);
    return trace->steps->pdata[number - 1];
}
