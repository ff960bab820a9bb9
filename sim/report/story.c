#include "report/story.h"

#include "base/text.h"
#include "command/reply.h"
#include "report/gist.h"

enum { ACTOR_COLUMNS = 8, LINE_COLUMNS = 9, DEED_COLUMNS = 48, NAME_MOST = 24, TEXT_MOST = 200 };

static void append_name(GString *out, Str name) {
    text_append_short(out, name, NAME_MOST);
}

static void append_id(GString *out, StreamId id) {
    char text[ID_TEXT_MAX];
    id_to_text(id, text);
    g_string_append(out, text);
}

static void append_idle(GString *out, int64_t ms) {
    if (ms < 10000)
        g_string_append_printf(out, "%d ms", (int)ms);
    else
        g_string_append_printf(out, "%.1f s", (double)ms / 1000);
}

/* How to say each change: in a row, in a sentence, and what follows the entries in either. */
static const struct {
    const char *past, *present, *after;
} phrases[] = {
    [CHANGE_ADDED] = {"added", "adds", ""},
    [CHANGE_READ] = {"read", "reads", ""},
    [CHANGE_DELIVERED] = {"got", "is handed", ""},
    [CHANGE_REDELIVERED] = {"got", "is handed", " again"},
    [CHANGE_CLAIMED] = {"took", "claims", ""},
    [CHANGE_ACKED] = {"acknowledged", "acknowledges", ""},
    [CHANGE_RELEASED] = {"released", "releases", ""},
    [CHANGE_DROPPED] = {"dropped", "drops", " from the pending list, unacknowledged"},
    [CHANGE_DELETED] = {"deleted", "deletes", ""},
    [CHANGE_TRIMMED] = {"trimmed", "trims", ""},
};

static void append_kind(GString *out, const Step *step, const Change *first, bool present) {
    size_t count = 0, bodiless = 0;
    const Change *last = first;
    for (const Change *change = first; change < step->changes + step->change_count; change++) {
        if (change->kind != first->kind) continue;
        last = change;
        count++;
        bodiless += change->has_no_body;
    }
    g_string_append(out, present ? phrases[first->kind].present : phrases[first->kind].past);
    if (count > 2) g_string_append_printf(out, " %zu entries,", count);
    append_id(g_string_append_c(out, ' '), first->id);
    if (count > 1) append_id(g_string_append(out, count > 2 ? " to " : " and "), last->id);
    g_string_append(out, phrases[first->kind].after);

    if (bodiless == count)
        g_string_append(out, ", with no body");
    else if (bodiless)
        g_string_append_printf(out, ", %zu with no body", bodiless);
    if (first->kind == CHANGE_DELIVERED && first->deliveries == 0)
        g_string_append(out, ", with no pending entry (NOACK)");
    if (first->kind != CHANGE_CLAIMED || first->previous.length == 0) return;
    append_name(g_string_append(out, " from "), first->previous);
    if (first->idle_ms >= 0) append_idle(g_string_append(out, ", idle for "), first->idle_ms);
}

static void append_changes(GString *out, const Step *step, bool present) {
    unsigned told = 0;
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        if (told >> change->kind & 1) continue;
        if (told) g_string_append(out, present ? ", and " : "; ");
        told |= 1U << change->kind;
        append_kind(out, step, change, present);
    }
}

/* On one line: [a, [b, c]]. */
static void append_item(GString *out, Str *rest, size_t stop_at) {
    ReplyItem item = reply_next(rest);
    if (item.type == REPLY_INT) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, item.integer);
    } else if (item.type <= REPLY_NIL_ARRAY) {
        g_string_append(out, "nil");
    } else if (!reply_has_items(item.type)) {
        text_append_short(out, item.text, item.type == REPLY_ERROR ? TEXT_MOST : 40);
    } else {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < item.count && out->len < stop_at; i++)
            append_item(g_string_append(out, i ? ", " : ""), rest, stop_at);
        g_string_append(out, out->len < stop_at ? "]" : "...]");
    }
}

static void append_reply(GString *out, const Step *step) {
    Str rest = step->reply;
    ReplyType type = reply_next(&rest).type;
    rest = step->reply;
    if (type == REPLY_NIL_ARRAY && step->kind == STEP_REPLY)
        g_string_append(out, "nil (timed out)");
    else
        append_item(g_string_append(out, type == REPLY_ERROR ? "error: " : ""), &rest,
                    out->len + 60);
}

static const char *name_of(const Step *step) {
    return *step->actor ? step->actor : "The client";
}

static void append_command_sentence(GString *out, const Step *step) {
    if (step->change_count) {
        append_changes(out, step, true);
        return;
    }
    if (step->word_count == 0) {
        append_reply(g_string_append(out, "receives "), step);
        return;
    }
    if (gist_append(out, step)) return;
    g_string_append(out, !step->reply.length        ? "waits in "
                         : step->kind == STEP_REPLY ? "stops waiting in "
                                                    : "sends ");
    append_name(out, step->words[0]);
    if (step->word_count > 1 &&
        (str_is(step->words[0], "XGROUP") || str_is(step->words[0], "XINFO")))
        append_name(g_string_append_c(out, ' '), step->words[1]);
    if (step->reply.length) append_reply(g_string_append(out, " and gets "), step);
}

static void append_call(GString *out, const Step *step) {
    append_name(out, step->words[0]);
    if (step->job.length) append_name(g_string_append_c(out, ' '), step->job);
}

void story_append_sentence(GString *out, const Step *step) {
    bool stands_alone = step->kind == STEP_NOTE || (step->kind == STEP_FAULT && !*step->actor &&
                                                    step->fault > FAULT_LOSE_REPLY);
    size_t start = out->len;
    if (!stands_alone) append_name(out, str_of(name_of(step)));
    if (step->kind <= STEP_REPLY) {
        append_command_sentence(g_string_append_c(out, ' '), step);
    } else if (step->kind == STEP_SERVICE) {
        append_call(g_string_append(out, " calls "), step);
        if (step->text.length) g_string_append_printf(out, ", which %.*s", STR_ARG(step->text));
    } else {
        g_string_append(out, stands_alone                ? ""
                             : step->kind == STEP_PRINT  ? " prints: "
                             : step->kind == STEP_ERROR  ? " stops with an error: "
                             : step->kind == STEP_EFFECT ? ": "
                                                         : " ");
        text_append_short(out, step->text, TEXT_MOST);
        if (step->kind == STEP_FAULT && stands_alone)
            out->str[start] = g_ascii_toupper(out->str[start]);
    }
    if (out->len > start && step->kind != STEP_PRINT && !strchr(".!?", out->str[out->len - 1]))
        g_string_append_c(out, '.');
}

/* Words first..end, each cut to what could ever be shown. */
static void append_some(GString *out, const Step *step, size_t first, size_t end) {
    for (size_t i = first; i < MIN(end, first + TEXT_MOST); i++) {
        Str word = {step->words[i].data, MIN(step->words[i].length, 4 * (size_t)TEXT_MOST)};
        text_append_word(g_string_append(out, i ? " " : ""), word);
    }
}

/* A read that is too long gives up its group, then its keys: its options and IDs say more. */
static void append_command(GString *out, const Step *step, size_t most) {
    size_t count = step->word_count, streams = count;
    size_t options = count > 4 && str_is(step->words[1], "GROUP") ? 4 : 1;
    if (str_is(step->words[0], "XREADGROUP") || str_is(step->words[0], "XREAD"))
        for (streams = options; streams < count && !str_is(step->words[streams], "STREAMS");)
            streams++;

    g_autoptr(GString) text = g_string_new(NULL);
    append_some(text, step, 0, count);
    if (text->len > most && streams < count) {
        append_some(g_string_truncate(text, 0), step, 0, 1);
        append_some(g_string_append(text, options > 1 ? " ..." : ""), step, options, streams);
        size_t before_keys = text->len;
        append_some(text, step, streams, count);
        if (text->len > most)
            append_some(g_string_append(g_string_truncate(text, before_keys), " ..."), step,
                        (streams + count + 1) / 2, count);
    }
    text_append_short(out, str_of_buffer(text), most);
}

static void pad_from(GString *out, size_t start, size_t columns) {
    size_t used = text_columns((Str){out->str + start, out->len - start});
    for (used = MIN(used, columns); used < columns + 2; used++) g_string_append_c(out, ' ');
}

static void append_row(GString *out, const Step *step, size_t most) {
    g_string_append_printf(out, "%5" G_GINT64_FORMAT ".%03d s  ", step->time_ms / 1000,
                           (int)(step->time_ms % 1000));
    size_t start = out->len;
    if (step->kind != STEP_NOTE) append_name(out, str_of(step->actor));
    pad_from(out, start, ACTOR_COLUMNS);
    start = out->len;
    if (step->line > 0 && step->kind != STEP_NOTE)
        g_string_append_printf(out, "line %d", step->line);
    pad_from(out, start, LINE_COLUMNS - 2);

    start = out->len;
    if (step->kind == STEP_SERVICE) {
        append_call(out, step);
        if (step->text.length) pad_from(out, start, DEED_COLUMNS);
    } else if (step->word_count) {
        append_command(out, step, most);
        pad_from(out, start, DEED_COLUMNS);
    }
    if (step->kind > STEP_REPLY) {
        g_string_append(out, step->kind == STEP_PRINT   ? "prints: "
                             : step->kind == STEP_ERROR ? "error: "
                             : step->kind == STEP_NOTE  ? "-- "
                                                        : "");
        text_append_short(out, step->text,
                          step->kind == STEP_ERROR ? DEED_COLUMNS + 30 : 5 * TEXT_MOST);
    } else if (step->change_count) {
        append_changes(out, step, false);
    } else if (step->reply.length) {
        append_reply(out, step);
    } else {
        g_string_append(out, "waits");
    }
    g_string_append_c(out, '\n');
}

void story_append_row(GString *out, const Step *step) {
    append_row(out, step, DEED_COLUMNS);
}

void story_append_full_row(GString *out, const Step *step) {
    append_row(out, step, TEXT_MOST);
}
