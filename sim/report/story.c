#include "report/story.h"

#include "base/say.h"
#include "base/text.h"
#include "base/translation.h"
#include "command/reply.h"
#include "lab/step_text.h"
#include "report/change_text.h"
#include "report/command_summary.h"

enum { ACTION_COLUMNS = 48 };
const StoryColumns STORY_USUAL_COLUMNS = {
    .time = 5, .actor = 8, .line = 7, .action = ACTION_COLUMNS};
/* In characters. A command may overrun its column, since the cause may be in its last option. */
enum { NAME_MOST = 24, VALUE_MOST = 40, REPLY_MOST = 60, COMMAND_MOST = 78, TEXT_MOST = 200 };

static char *shortened(Str text, size_t most) {
    GString *out = g_string_new(NULL);
    text_append_short(out, text, most);
    return g_string_free(out, FALSE);
}

/* On one line: [a, [b, c]]. */
static void append_item(GString *out, Str *rest, size_t stop_at) {
    ReplyItem item = reply_next(rest);
    if (item.type == REPLY_INT) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, item.integer);
    } else if (item.type == REPLY_NIL || item.type == REPLY_NIL_ARRAY) {
        g_string_append(out, "nil");
    } else if (!reply_has_items(item.type)) {
        text_append_short(out, item.text, item.type == REPLY_ERROR ? TEXT_MOST : VALUE_MOST);
    } else {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < item.count && out->len < stop_at; i++)
            append_item(g_string_append(out, i ? ", " : ""), rest, stop_at);
        g_string_append(out, out->len < stop_at ? "]" : "...]");
    }
}

static bool is_named(const Step *step, const char *command) {
    return step->word_count && str_is(step->words[0], command);
}

/* A range is too long to show, and what matters is where it began and ended. */
static void append_range(GString *out, Str entries, size_t count) {
    StreamId first = ID_MIN, last = ID_MIN;
    for (size_t i = 0; i < count; i++) {
        Str entry = reply_take(&entries);
        reply_next(&entry);
        id_parse(reply_next(&entry).text, 0, &last);
        if (i == 0) first = last;
    }
    change_text_append_entries(out, count, first, last);
}

/* One group or consumer of XINFO, by its name and the figures that people ask it for. */
static void append_figures(GString *out, Str fields) {
    const char *separator = " (";
    for (reply_next(&fields); fields.length;) {
        Str name = reply_next(&fields).text, value = reply_take(&fields);
        if (str_is(name, "NAME")) {
            append_item(out, &value, SIZE_MAX);
        } else if (str_is(name, "PENDING") || str_is(name, "LAG") || str_is(name, "IDLE")) {
            g_string_append_printf(out, "%s%.*s ", separator, (int)name.length, name.data);
            append_item(out, &value, SIZE_MAX);
            separator = ", ";
        }
    }
    g_string_append_c(out, ')');
}

/* Shown whole, the reply of XINFO GROUPS or CONSUMERS would be cut within the first of them. */
static void append_info_list(GString *out, Str list) {
    while (list.length && out->len < COMMAND_MOST)
        append_figures(g_string_append(out, out->len ? ", " : ""), reply_take(&list));
    if (list.length) g_string_append(out, ", ...");
}

static bool is_info_list(const Step *step) {
    return is_named(step, "XINFO") && step->word_count > 1 &&
           (str_is(step->words[1], "GROUPS") || str_is(step->words[1], "CONSUMERS"));
}

static char *reply_text_of(const Step *step) {
    Str rest = step->reply;
    ReplyItem first = reply_next(&rest);
    if (first.type == REPLY_NIL_ARRAY && step->kind == STEP_REPLY) return say("nil (timed out)");
    if (first.type == REPLY_NIL_ARRAY && is_named(step, "EXEC"))
        return say("nil (a watched key had changed)");
    g_autoptr(GString) text = g_string_new(NULL);
    if (first.count > 1 && (is_named(step, "XRANGE") || is_named(step, "XREVRANGE"))) {
        append_range(text, rest, first.count);
    } else if (first.count && is_info_list(step)) {
        append_info_list(text, rest);
    } else {
        rest = step->reply;
        append_item(text, &rest, REPLY_MOST);
    }
    const char *phrase = "{reply}";
    if (first.type == REPLY_ERROR) phrase = SENTENCE("error: {reply}");
    if (first.type == REPLY_BULK && is_named(step, "XADD"))
        phrase = SENTENCE("{reply} (a duplicate: nothing was added)");
    return say(phrase, PLACE(reply, text->str));
}

/* EXEC goes on after an error, so its changes alone would pass for success. NULL if it had none. */
static char *error_within(const Step *step) {
    Str rest = step->reply;
    for (size_t left = is_named(step, "EXEC") ? reply_next(&rest).count : 0; left > 0; left--) {
        Str one = reply_take(&rest);
        ReplyItem item = reply_next(&one);
        if (item.type == REPLY_ERROR) return shortened(item.text, TEXT_MOST);
    }
    return NULL;
}

/* The first word, and the second too if it tells which command or job this is. */
static char *action_name(const Step *step) {
    bool has_subcommand =
        step->word_count > 1 && (is_named(step, "XGROUP") || is_named(step, "XINFO"));
    Str second = has_subcommand ? step->words[1] : step->job;
    GString *name = g_string_new(NULL);
    text_append_short(name, step->words[0], NAME_MOST);
    if (second.length) text_append_short(g_string_append_c(name, ' '), second, NAME_MOST);
    return g_string_free(name, FALSE);
}

static void append_command_sentence(GString *out, const Step *step, const char *actor) {
    if (step->change_count) {
        change_text_append_sentences(out, step, actor);
        g_autofree char *error = error_within(step);
        if (error)
            say_to(text_append_space(out), "One of the commands fails: {error}",
                   PLACE(error, error));
        return;
    }
    if (step->word_count && command_summary_append(out, step, actor)) return;
    const char *sentence = SENTENCE("{actor} sends {command} and gets {reply}");
    if (step->kind == STEP_REPLY)
        sentence = SENTENCE("{actor} stops waiting in {command} and gets {reply}");
    if (step->word_count == 0) sentence = SENTENCE("{actor} receives {reply}");
    if (step->reply.length == 0) sentence = SENTENCE("{actor} waits in {command}");
    g_autofree char *command = step->word_count ? action_name(step) : g_strdup("");
    g_autofree char *reply = step->reply.length ? reply_text_of(step) : g_strdup("");
    say_to(out, sentence, PLACE(actor, actor), PLACE(command, command), PLACE(reply, reply));
}

static bool is_command(const Step *step) {
    return step->kind == STEP_COMMAND || step->kind == STEP_REPLY;
}

static bool has_full_stop(const char *text) {
    static const char *const stops[] = {".", "!", "?", "。", "！", "？"};
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
        if (g_str_has_suffix(text, stops[i])) return true;
    return false;
}

void story_append_sentence(GString *out, const Step *step) {
    size_t start = out->len;
    g_autofree char *actor =
        *step->actor ? shortened(str_of(step->actor), NAME_MOST) : say("The client");
    if (is_command(step)) {
        append_command_sentence(out, step, actor);
    } else {
        g_autoptr(GString) own = g_string_new(NULL);
        step_append_own_text(own, step);
        g_autofree char *text = shortened(str_of_buffer(own), TEXT_MOST);
        g_autofree char *call = step->kind == STEP_SERVICE ? action_name(step) : g_strdup("");
        g_autofree char *action = shortened(step->action, TEXT_MOST);
        say_to(out, step_sentence(step), PLACE(actor, actor), PLACE(call, call), PLACE(text, text),
               STEP_PLACES(step, action));
    }
    /* A sentence that ends in a reply or a text may have its full stop already. */
    if (out->len > start && step->kind != STEP_PRINT && !has_full_stop(out->str)) {
        g_autofree char *bare = g_strdup(out->str + start);
        say_to(g_string_truncate(out, start), "{sentence}.", PLACE(sentence, bare));
    }
    if (step->kind == STEP_FAULT && step->change_count)
        change_text_append_sentences(text_append_space(out), step, actor);
}

/* Words first..end, as far as they fit. None is cut unseen, or CLAIM 300000 could read as 3000. */
static void append_words(GString *out, const Step *step, size_t first, size_t end, size_t most) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (size_t i = first; i < end; i++) {
        Str start = {step->words[i].data, MIN(step->words[i].length, 4 * (size_t)TEXT_MOST)};
        text_append_word(g_string_truncate(word, 0), start);
        size_t before = out->len;
        text_append_short(g_string_append(out, i ? " " : ""), str_of_buffer(word), most / 2);
        size_t room = i + 1 < end ? most - strlen(" ...") : most;
        if (text_columns(str_of_buffer(out)) <= room) continue;
        g_string_append(g_string_truncate(out, before), " ...");
        return;
    }
}

static void append_command(GString *out, const Step *step, bool in_full) {
    size_t count = step->word_count, streams = step_find_streams(step);
    /* An entry's fields seldom matter, and neither do a read's keys. */
    size_t most = in_full ? TEXT_MOST : is_named(step, "XADD") ? ACTION_COLUMNS : COMMAND_MOST;
    g_autoptr(GString) text = g_string_new(NULL);
    append_words(text, step, 0, count, most);
    if (streams && !in_full && text->len > ACTION_COLUMNS) {
        append_words(g_string_truncate(text, 0), step, 0, streams, most);
        append_words(g_string_append(text, " ..."), step, (streams + count + 1) / 2, count,
                     text->len + most);
    }
    g_string_append(out, text->str);
}

/* Ends the cell that began at `start`, and widens its column if the cell did not fit. */
static void pad_from(GString *out, size_t start, size_t *columns) {
    size_t used = text_columns((Str){out->str + start, out->len - start});
    *columns = MAX(*columns, used);
    g_string_append_printf(out, "%*s", (int)(*columns - used + 2), "");
}

static void append_result(GString *out, const Step *step) {
    if (step->change_count) {
        change_text_append_row(out, step);
        g_autofree char *error = error_within(step);
        if (error)
            say_to(g_string_append(out, translation_of(SENTENCE("; "))), "error: {reply}",
                   PLACE(reply, error));
    } else {
        g_autofree char *reply = step->reply.length ? reply_text_of(step) : say("waits");
        g_string_append(out, reply);
    }
}

static void append_text(GString *out, const Step *step) {
    const char *phrase = step->kind == STEP_PRINT   ? SENTENCE("prints: {text}")
                         : step->kind == STEP_ERROR ? SENTENCE("error: {text}")
                         : step->kind == STEP_NOTE  ? "-- {text}"
                                                    : "{text}";
    g_autoptr(GString) whole = g_string_new(NULL);
    step_append_text(whole, step);
    g_autofree char *text =
        shortened(str_of_buffer(whole), step->kind == STEP_ERROR ? COMMAND_MOST : 5 * TEXT_MOST);
    say_to(out, phrase, PLACE(text, text));
}

/* Returns the columns, as wide as this row needed them. */
static StoryColumns append_row(GString *out, const Step *step, StoryColumns columns, bool in_full) {
    size_t start = out->len;
    g_string_append_printf(out, "%*" G_GINT64_FORMAT, (int)columns.time, step->time_ms / 1000);
    columns.time = out->len - start;
    g_string_append_printf(out, ".%03d s  ", (int)(step->time_ms % 1000));
    start = out->len;
    if (step->kind != STEP_NOTE) text_append_short(out, str_of(step->actor), NAME_MOST);
    pad_from(out, start, &columns.actor);
    start = out->len;
    if (step->line > 0 && step->kind != STEP_NOTE)
        say_to(out, "line {line}", PLACE(line, step->line));
    pad_from(out, start, &columns.line);

    start = out->len;
    if (step->kind == STEP_SERVICE) {
        g_autofree char *call = action_name(step);
        g_string_append(out, call);
        if (step->ms) pad_from(out, start, &columns.action);
    } else if (step->word_count) {
        if (step->in_script) say_to(out, "script: ");
        append_command(out, step, in_full);
        pad_from(out, start, &columns.action);
    }
    if (is_command(step))
        append_result(out, step);
    else
        append_text(out, step);
    if (step->kind == STEP_FAULT && step->change_count)
        change_text_append_row(g_string_append(out, translation_of(SENTENCE(": "))), step);
    g_string_append_c(out, '\n');
    return columns;
}

StoryColumns story_columns(const GPtrArray *steps) {
    StoryColumns columns = STORY_USUAL_COLUMNS;
    g_autoptr(GString) row = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++)
        columns = append_row(g_string_truncate(row, 0), steps->pdata[i], columns, false);
    return columns;
}

void story_append_command(GString *out, const Step *step) {
    append_command(out, step, false);
}

void story_append_row(GString *out, const Step *step, StoryColumns columns) {
    append_row(out, step, columns, false);
}

void story_append_full_row(GString *out, const Step *step) {
    append_row(out, step, STORY_USUAL_COLUMNS, true);
}
