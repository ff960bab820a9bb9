#include "view/run/step_log.h"

#include "base/limits.h"
#include "base/words.h"
#include "command/reply.h"
#include "report/story.h"

enum { TEXT_BYTES = 1500, REPLY_ITEMS = 120, SENTENCE_BYTES = 2000 };

struct StepLog {
    Trace *trace;
    GPtrArray *waited_words; /* those of late replies, which a trace does not copy */
    GHashTable *sentences;   /* of the steps that were cut: Step -> text */
    size_t bytes;
};

StepLog *step_log_new(void) {
    StepLog *log = g_new(StepLog, 1);
    *log = (StepLog){.trace = trace_new(true, (Watcher){0}),
                     .waited_words = g_ptr_array_new_with_free_func(g_free),
                     .sentences = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return log;
}

void step_log_free(StepLog *log) {
    trace_free(log->trace);
    g_ptr_array_unref(log->waited_words);
    g_hash_table_unref(log->sentences);
    g_free(log);
}

static Str start_of(Str text, bool *is_cut) {
    *is_cut |= text.length > TEXT_BYTES;
    return (Str){text.data, MIN(text.length, TEXT_BYTES)};
}

/* Copies the first items of a reply so that they make a whole reply. A map keeps whole pairs. */
static void copy_reply_start(GString *out, Str *rest, int *items_left) {
    ReplyItem item = reply_next(rest);
    --*items_left;
    if (!reply_has_items(item.type)) {
        item.text.length = MIN(item.text.length, TEXT_BYTES);
        reply_text(out, item.type, item.text);
        return;
    }
    size_t opened = reply_open(out, item.type, 0), count = 0;
    for (; count < item.count && (*items_left > 0 || (item.type == REPLY_MAP && count % 2));
         count++)
        copy_reply_start(out, rest, items_left);
    reply_recount(out, opened, count);
}

static void copy_changes(StepLog *log, const Step *step) {
    size_t left_out = step->change_count - MIN(step->change_count, LIMIT_VIEW_CHANGES);
    for (size_t i = 0; i < step->change_count; i++) {
        if (i == LIMIT_VIEW_CHANGES / 2) i += left_out;
        trace_hear(log->trace, &step->changes[i]);
    }
}

/* A trace stores a name once for all the changes in a row that repeat it. */
static size_t name_bytes(Str name, Str name_before) {
    return name.data == name_before.data ? 0 : name.length;
}

static size_t bytes_of(const Step *step) {
    size_t bytes = sizeof *step + words_size(step->words, step->word_count) + step->reply.length +
                   step->text.length + step->job.length;
    const Change *before = &(Change){0};
    for (size_t i = 0; i < step->change_count; before = &step->changes[i++]) {
        const Change *change = &step->changes[i];
        bytes += sizeof *change + name_bytes(change->key, before->key) +
                 name_bytes(change->group, before->group) +
                 name_bytes(change->consumer, before->consumer) +
                 name_bytes(change->previous, before->previous);
    }
    return bytes;
}

static void keep_sentence(StepLog *log, const Step *copy, const Step *whole) {
    g_autoptr(GString) sentence = g_string_new(NULL);
    if (whole->changes_left_out)
        say_to(sentence, "This step touches {count} entries, which is too many to follow.",
               PLACE(count, whole->change_count + whole->changes_left_out));
    else
        story_append_sentence(sentence, whole);
    g_hash_table_insert(log->sentences, (Step *)copy,
                        g_strndup(sentence->str, MIN(sentence->len, SENTENCE_BYTES)));
    log->bytes += MIN(sentence->len, SENTENCE_BYTES);
}

const Step *step_log_add(StepLog *log, const Step *step) {
    Step cut = *step;
    Str words[STEP_LOG_WORDS + 1];
    cut.number = step_log_length(log) + 1;
    cut.word_count = MIN(step->word_count, G_N_ELEMENTS(words));
    bool is_cut = cut.word_count < step->word_count ||
                  step->change_count + step->changes_left_out > LIMIT_VIEW_CHANGES;
    for (size_t i = 0; i < cut.word_count; i++) words[i] = start_of(step->words[i], &is_cut);
    cut.words = words;
    if (step->kind == STEP_REPLY) {
        void *room = g_malloc(words_size(words, cut.word_count));
        g_ptr_array_add(log->waited_words, room);
        cut.words = room ? words_place(room, words, cut.word_count) : NULL;
    }
    cut.text = start_of(step->text, &is_cut);
    cut.job = start_of(step->job, &is_cut);

    g_autoptr(GString) reply = NULL;
    if (step->reply.length > REPLY_ITEMS * REPLY_HEAD) {
        reply = g_string_new(NULL);
        copy_reply_start(reply, &cut.reply, &(int){REPLY_ITEMS});
        cut.reply = str_of_buffer(reply);
        is_cut |= reply->len < step->reply.length;
    }
    copy_changes(log, step);
    trace_add(log->trace, NULL, &cut);

    const Step *copy = step_log_at(log, cut.number);
    log->bytes += bytes_of(copy);
    if (is_cut) keep_sentence(log, copy, step);
    return copy;
}

const Trace *step_log_trace(const StepLog *log) {
    return log->trace;
}

size_t step_log_length(const StepLog *log) {
    return trace_length(log->trace);
}

const Step *step_log_at(const StepLog *log, size_t number) {
    return trace_step(log->trace, number);
}

size_t step_log_bytes(const StepLog *log) {
    return log->bytes;
}

void step_log_append_sentence(GString *out, const StepLog *log, const Step *step) {
    const char *kept = g_hash_table_lookup(log->sentences, step);
    if (kept)
        g_string_append(out, kept);
    else
        story_append_sentence(out, step);
}
