#include "lab/subject.h"

#include "command/reply.h"

Subject subject_of(EntryName entry, const char *job) {
    return (Subject){
        .job = str_of(job ? job : ""), .entries = {entry}, .entry_count = entry.key.data != NULL};
}

static bool has_word(const Step *step, Str word) {
    for (size_t i = 1; word.length && i < step->word_count; i++)
        if (str_equal(step->words[i], word)) return true;
    return false;
}

#define IS_COMMAND(step, ...) is_command(step, (const char *const[]){__VA_ARGS__, NULL})
static bool is_command(const Step *step, const char *const *names) {
    if (step->kind != STEP_COMMAND) return false;
    while (*names && !str_is(step->words[0], *names)) names++;
    return *names != NULL;
}

static bool changes(const Step *step, EntryName entry) {
    for (size_t i = 0; i < step->change_count; i++)
        if (change_is_to(&step->changes[i], entry)) return true;
    return false;
}

static bool returns(const Step *step, Str id) {
    Str rest = step->reply;
    for (size_t left = rest.length ? reply_next(&rest).count : 0; left > 0; left--) {
        Str entry = reply_take(&rest);
        if (reply_next(&entry).count && str_equal(reply_next(&entry).text, id)) return true;
    }
    return false;
}

/* A claim that came to nothing, a range that holds the entry, a note of its ID in another key. */
static bool names(const Step *step, EntryName entry) {
    if (step->kind != STEP_COMMAND || step->word_count < 2) return false;
    char text[ID_TEXT_MAX];
    Str id = {text, id_to_text(entry.id, text)};
    bool is_its_stream = str_equal(step->words[1], entry.key);
    if (IS_COMMAND(step, "XRANGE", "XREVRANGE")) return is_its_stream && returns(step, id);
    if (!has_word(step, id)) return false;
    /* To these an ID is only a position. */
    if (IS_COMMAND(step, "XREAD", "XREADGROUP", "XGROUP", "XTRIM")) return false;
    if (IS_COMMAND(step, "XADD") && step->change_count)
        return !id_equal(step->changes[0].id, entry.id);
    bool is_stream_command = g_ascii_toupper(step->words[0].data[0]) == 'X';
    return is_its_stream || !is_stream_command;
}

static bool reshapes(const Step *step, Str key) {
    if (!step->wrote) return false;
    return IS_COMMAND(step, "FLUSHALL", "FLUSHDB") ||
           (IS_COMMAND(step, "XGROUP") && str_equal(step->words[2], key)) ||
           (IS_COMMAND(step, "XSETID", "XCFGSET", "SET", "EXPIRE", "PEXPIRE") &&
            str_equal(step->words[1], key)) ||
           (IS_COMMAND(step, "DEL", "UNLINK", "RENAME") && has_word(step, key));
}

static void follow_new_entry(Subject *subject, const Step *step) {
    if (!step->change_count || step->changes[0].kind != CHANGE_ADDED) return;
    for (size_t i = 0; i < subject->entry_count; i++) {
        if (!change_is_to(&step->changes[0], subject->entries[i])) continue;
        if (i == 0) subject->added = step;
        return;
    }
    if (has_word(step, subject->job) && subject->entry_count < SUBJECT_MOST_ENTRIES)
        subject->entries[subject->entry_count++] =
            (EntryName){step->changes[0].key, step->changes[0].id};
}

static bool is_about_job(const Subject *subject, const Step *step) {
    /* With only an entry to go by, its job's key is one of the words of its XADD. */
    if (!subject->job.length) return subject->added && has_word(subject->added, step->job);
    return str_equal(step->job, subject->job) || has_word(step, subject->job);
}

Bearing subject_see(Subject *subject, const Step *step) {
    follow_new_entry(subject, step);
    for (size_t i = 0; i < subject->entry_count; i++)
        if (changes(step, subject->entries[i])) return BEARS_BY_CHANGE;
    for (size_t i = 0; i < subject->entry_count; i++)
        if (names(step, subject->entries[i])) return BEARS_BY_NAME;
    if (is_about_job(subject, step)) return BEARS_BY_NAME;
    if (subject->entry_count && reshapes(step, subject->entries[0].key)) return BEARS_ON_STREAM;
    return BEARS_NOT;
}
