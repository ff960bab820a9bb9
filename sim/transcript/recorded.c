#include "transcript/recorded.h"

#include "base/say.h"
#include "base/text.h"
#include "model/id.h"

static bool starts_with(Str text, Str prefix) {
    return text.length >= prefix.length && str_equal((Str){text.data, prefix.length}, prefix);
}

static Str after(Str text, size_t count) {
    return (Str){text.data + count, text.length - count};
}

/* How many bytes at the start of the text are among these. */
static size_t span(Str text, const char *bytes) {
    size_t count = 0;
    while (count < text.length && text.data[count] && strchr(bytes, text.data[count])) count++;
    return count;
}

/* A line without the "1) 2) " before its item. */
static Str item_of(Str line) {
    for (;;) {
        line = after(line, span(line, " "));
        size_t digits = span(line, "0123456789");
        if (!digits || !starts_with(after(line, digits), STR(") "))) return line;
        line = after(line, digits + 2);
    }
}

static Str unquoted(Str item) {
    bool is_quoted = item.length > 1 && item.data[0] == '"' && item.data[item.length - 1] == '"';
    return is_quoted ? (Str){item.data + 1, item.length - 2} : item;
}

static bool read_id(Str text, StreamId *id) {
    return text.length && memchr(text.data, '-', text.length) && id_parse(text, 0, id);
}

bool recorded_is_remark(Str line) {
    size_t digits = starts_with(line, STR("(")) ? span(after(line, 1), "0123456789.") : 0;
    return (digits && str_equal(after(line, 1 + digits), STR("s)"))) ||
           starts_with(line, STR("Reading messages...")) ||
           starts_with(line, STR("-> Redirected to slot")) ||
           starts_with(line, STR("Warning: Using a password"));
}

static const char *const resp3_signs[] = {"1# ", "1~ ", "(double) ", "(empty hash)", NULL};

bool recorded_is_resp3(Str line) {
    for (const char *const *sign = resp3_signs; *sign; sign++)
        if (starts_with(item_of(line), str_of(*sign))) return true;
    return false;
}

bool recorded_may_have_resp3(Str text) {
    for (const char *const *sign = resp3_signs; *sign; sign++)
        if (memmem(text.data, text.length, *sign, strlen(*sign))) return true;
    return false;
}

void recorded_append_line(GString *out, Str line) {
    Str item = item_of(line);
    g_string_append_len(out, line.data, item.data - line.data);
    StreamId id;
    g_auto(Words) words = {0};
    if (str_equal(item, STR("(empty list or set)"))) /* before redis-cli 6 */
        g_string_append(out, "(empty array)");
    else if (read_id(item, &id)) /* as Redis's own first tutorial has them */
        text_append_quoted(out, item);
    else if (starts_with(item, STR("\"")) && g_strstr_len(item.data, (gssize)item.length, "\\x") &&
             !words_split(&words, item, false) && words.count == 1)
        text_append_quoted(out, words.items[0]); /* "\xe4\xbd\xa0" is our "你" */
    else
        g_string_append_len(out, item.data, (gssize)item.length);
}

/* Whether the recorded line is the given one, perhaps with the author's note behind it. */
static bool is_annotated(Str recorded, Str given) {
    if (!starts_with(recorded, given)) return false;
    Str rest = after(recorded, given.length);
    Str note = after(rest, span(rest, " \t"));
    return rest.length == 0 || (note.length < rest.length &&
                                (starts_with(note, STR("#")) || starts_with(note, STR("//")) ||
                                 starts_with(note, STR("<-")) || starts_with(note, STR("←"))));
}

/* Web pages lose a reply's indentation, and some versions quote fewer of its items. */
static bool lines_agree(Str recorded, Str given, bool is_pasted) {
    if (is_annotated(recorded, given)) return true;
    if (!is_pasted) return false;
    for (;;) {
        recorded = text_trim(recorded);
        given = text_trim(given);
        size_t number = span(given, "0123456789");
        if (!number || !starts_with(after(given, number), STR(") "))) break;
        if (!starts_with(recorded, (Str){given.data, number + 1})) return false;
        recorded = after(recorded, number + 1);
        given = after(given, number + 1);
    }
    return is_annotated(recorded, given) || is_annotated(recorded, unquoted(given));
}

static bool is_ellipsis(Str line) {
    Str item = item_of(line);
    return str_equal(item, STR("...")) || str_equal(item, STR("…")) ||
           str_equal(item, STR("[...]")) || str_equal(item, STR("(...)"));
}

static size_t count_lines(Str text) {
    size_t count = 0;
    for (Str line; source_next_line(&text, &line);) count++;
    return count;
}

/* One line of "..." stands for as many lines as are missing. */
static bool agree_by_line(Str recorded, Str given, bool is_pasted) {
    bool may_skip = true;
    for (Str wanted, line; source_next_line(&recorded, &wanted);) {
        if (may_skip && is_ellipsis(wanted)) {
            may_skip = false;
            size_t kept = count_lines(recorded);
            for (size_t left = count_lines(given); left > kept; left--)
                source_next_line(&given, &line);
        } else if (!source_next_line(&given, &line) || !lines_agree(wanted, line, is_pasted)) {
            return false;
        }
    }
    return given.length == 0;
}

/* With --raw, or into a pipe, redis-cli prints the bare values. Nil is a blank line. */
static bool agree_raw(Str recorded, Str given) {
    for (Str line, wanted; source_next_line(&given, &line);) {
        Str item = item_of(line);
        if (str_equal(item, STR("(nil)")) || str_equal(item, STR("(empty array)"))) continue;
        if (starts_with(item, STR("(integer) "))) item = after(item, strlen("(integer) "));
        if (starts_with(item, STR("(error) "))) item = after(item, strlen("(error) "));
        g_auto(Words) words = {0};
        bool is_quoted = starts_with(item, STR("\"")) && !words_split(&words, item, false);
        if (is_quoted) item = words.items[0];
        if (item.length == 0) continue;
        StreamId id;
        if (!source_next_line(&recorded, &wanted)) return false;
        if (!str_equal(read_id(item, &id) ? unquoted(wanted) : wanted, item)) return false;
    }
    return recorded.length == 0;
}

bool recorded_agrees(const TranscriptLine *command, Str recorded, Str given) {
    if (str_equal(recorded, given) || agree_by_line(recorded, given, command->is_pasted))
        return true;
    if (!command->is_pasted) return false;
    /* redis-cli shows nothing while it waits, and leaves at QUIT without showing the reply. */
    if (!recorded.length &&
        (str_equal(given, STR("(blocked)\n")) || str_is(command->words[0], "QUIT")))
        return true;
    return (recorded.length || command->shell_text.length) && agree_raw(recorded, given);
}

bool recorded_explain_foreign_id(GString *out, const char *margin, const TranscriptLine *command,
                                 Str recorded, Str given) {
    enum { HOUR_MS = 3600 * 1000 };
    const uint64_t earliest_clock_ms = 1000000000000; /* 2001: a smaller ID came from no clock */
    Str their_text = unquoted(text_trim(recorded));
    StreamId theirs, ours;
    if (!str_is(command->words[0], "XADD") || !read_id(their_text, &theirs) ||
        !read_id(unquoted(text_trim(given)), &ours) || theirs.ms < earliest_clock_ms ||
        MAX(theirs.ms, ours.ms) - MIN(theirs.ms, ours.ms) < HOUR_MS)
        return false;
    size_t star = 2;
    while (star < command->word_count && !str_equal(command->words[star], STR("*"))) star++;
    if (star >= command->word_count) return false;

    g_autoptr(GString) mended = g_string_new(NULL);
    for (size_t i = 0; i < command->word_count; i++)
        text_append_word(g_string_append(mended, i ? " " : ""),
                         i == star ? their_text : command->words[i]);
    say_to(out,
           "{margin}The ID {id} at line {line} was made by the clock of the author's server.\n"
           "{margin}Here * makes other IDs, so commands and replies that use the author's differ.\n"
           "{margin}To follow along, write each recorded ID in place of its *:\n"
           "{margin}    {command}\n",
           PLACE(margin, margin), PLACE(id, their_text), PLACE(line, command->number),
           PLACE(command, mended->str));
    return true;
}
