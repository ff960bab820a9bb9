#include "transcript/transcript_reader.h"

#include "base/text.h"
#include "transcript/lookalike.h"

static bool take_prefix(Str *text, Str prefix) {
    if (text->length < prefix.length || memcmp(text->data, prefix.data, prefix.length) != 0)
        return false;
    *text = (Str){text->data + prefix.length, text->length - prefix.length};
    return true;
}

static bool drop_suffix(Str *text, Str suffix) {
    if (text->length < suffix.length) return false;
    size_t kept = text->length - suffix.length;
    if (memcmp(text->data + kept, suffix.data, suffix.length) != 0) return false;
    text->length = kept;
    return true;
}

static size_t drop_digits(Str *text) {
    size_t length = text->length;
    while (text->length && g_ascii_isdigit(text->data[text->length - 1])) text->length--;
    return length - text->length;
}

/* Whether it is all letters, digits and these marks. */
static bool is_made_of(Str text, const char *marks) {
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at))
        if (!g_unichar_isalnum(g_utf8_get_char(at)) && !strchr(marks, *at)) return false;
    return true;
}

/* What redis-cli and Redis's documentation call the server: "redis", "127.0.0.1:6379[1]",
 * "redis /tmp/redis.sock". A port has four digits or more, so that "worker:1" can be a client. */
static bool names_a_server(Str name) {
    Str bare = name;
    if (drop_suffix(&bare, STR("]")) && drop_digits(&bare) && drop_suffix(&bare, STR("[")))
        name = bare;
    if (str_is(name, "REDIS") || str_is(name, "NOT CONNECTED")) return true;
    if (take_prefix(&name, STR("redis ")) && memchr(name.data, '/', name.length))
        return is_made_of(name, "_.-/");
    size_t digits = drop_digits(&name);
    return digits && drop_suffix(&name, STR(":")) && name.length && is_made_of(name, "_.:-[]") &&
           (digits >= 4 || g_ascii_isdigit(name.data[0]));
}

bool transcript_is_client_name(Str name) {
    return name.length && g_unichar_isalpha(g_utf8_get_char(name.data)) &&
           is_made_of(name, "_.:-") && !names_a_server(name);
}

/* If the text starts with a prompt, takes it off and gives the client's name. */
static bool take_prompt(Str *text, Str *client) {
    enum { LONGEST_PROMPT = 300 };
    Str name = {text->data, 0}, rest = *text;
    while (!take_prefix(&rest, STR(">")) && !take_prefix(&rest, STR("＞"))) {
        if (rest.length == 0 || ++name.length > LONGEST_PROMPT) return false;
        rest = (Str){rest.data + 1, rest.length - 1};
    }
    drop_suffix(&name, STR("(TX)"));
    drop_suffix(&name, STR("(subscribed mode)"));
    if (names_a_server(name)) name.length = 0;
    if (name.length && !transcript_is_client_name(name)) return false;
    *client = name;
    *text = rest = lookalike_skip_blanks(rest);
    if (take_prefix(&rest, STR("#")) &&
        (!rest.length || lookalike_skip_blanks(rest).data > rest.data))
        text->length = 0;
    return true;
}

/* Says what kind of line it is, and trims it to its text. */
static LineKind classify(Str *text, Str *client, bool prompted) {
    Str bare = text_trim(lookalike_skip_blanks(*text)), rest = bare;
    LineKind kind = LINE_COMMAND;
    if (bare.length == 0 || take_prefix(&rest, STR("#")) || take_prefix(&rest, STR("//")))
        kind = LINE_COMMENT;
    else if (take_prompt(&bare, client))
        kind = bare.length ? LINE_COMMAND : LINE_EMPTY_PROMPT;
    else if (prompted && bare.data[0] != '\033')
        kind = LINE_REPLY;
    if (kind == LINE_REPLY)
        text->length = (size_t)(bare.data - text->data) + bare.length;
    else
        *text = bare;
    return kind;
}

TranscriptReader transcript_reader(Str text) {
    TranscriptReader reader = {text, .client = g_string_new(NULL), .plain = g_string_new(NULL)};
    for (Str line, client; !reader.prompted && source_next_line(&text, &line);) {
        LineKind kind = classify(&line, &client, true);
        reader.prompted = kind == LINE_COMMAND || kind == LINE_EMPTY_PROMPT;
    }
    return reader;
}

void transcript_reader_clear(TranscriptReader *reader) {
    words_clear(&reader->words);
    g_string_free(reader->client, TRUE);
    g_string_free(reader->plain, TRUE);
}

static bool is_plain_ascii(Str text) {
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isprint(text.data[i])) return false;
    return true;
}

static void read_command(TranscriptReader *reader, TranscriptLine *line, Str client) {
    g_string_append_len(g_string_truncate(reader->client, 0), client.data, (gssize)client.length);
    line->client = reader->client->str;
    line->prompted = reader->prompted;
    if (!is_plain_ascii(line->text)) {
        line->problem = line->text.data[0] == '\033'
                            ? "the line starts with a terminal's colour code. Copy it as plain text"
                            : lookalike_mend(line->text, reader->plain);
        if (line->problem) return;
        line->text = str_of_buffer(reader->plain);
    }
    line->problem = words_split(&reader->words, line->text, true);
    line->words = reader->words.items;
    line->word_count = reader->words.count;
    g_assert(line->problem || line->word_count > 0);
}

bool transcript_next(TranscriptReader *reader, TranscriptLine *line) {
    Str text, client = STR("");
    if (!source_next_line(&reader->rest, &text)) return false;
    LineKind kind = classify(&text, &client, reader->prompted);
    *line = (TranscriptLine){.kind = kind, .number = ++reader->number, .text = text};
    if (kind == LINE_COMMAND) read_command(reader, line, client);
    return true;
}

bool transcript_next_command(TranscriptReader *reader, TranscriptLine *line) {
    while (transcript_next(reader, line))
        if (line->kind == LINE_COMMAND) return true;
    return false;
}

static size_t indentation(Str line) {
    enum { TAB_COLUMNS = 8 };
    size_t columns = 0;
    const char *text = lookalike_skip_blanks(line).data;
    for (const char *at = line.data; at < text; at = g_utf8_next_char(at))
        columns += *at == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    return columns;
}

/* redis-cli writes "\xe4\xbd\xa0" where we write "你". */
static void append_requoted(GString *out, Str text) {
    size_t start = 0;
    while (start < text.length && strchr("0123456789) ", text.data[start])) start++;
    Str item = {text.data + start, text.length - start};
    g_auto(Words) words = {0};
    bool escaped = item.length && item.data[0] == '"' && memmem(item.data, item.length, "\\x", 2) &&
                   !words_split(&words, item, false) && words.count == 1;
    g_string_append_len(out, text.data, (gssize)(escaped ? start : text.length));
    if (escaped) text_append_quoted(out, words.items[0]);
}

int transcript_take_replies(TranscriptReader *reader, GString *out) {
    Str passed = reader->rest, ahead = reader->rest, text, client;
    size_t margin = SIZE_MAX;
    int first_line = reader->number + 1;
    for (LineKind kind; source_next_line(&ahead, &text) &&
                        (kind = classify(&text, &client, reader->prompted)) != LINE_COMMAND;) {
        reader->rest = ahead;
        reader->number++;
        if (kind != LINE_REPLY) continue;
        if (margin == SIZE_MAX) first_line = reader->number;
        margin = MIN(margin, indentation(text));
    }
    passed.length -= reader->rest.length;
    while (source_next_line(&passed, &text)) {
        if (classify(&text, &client, true) != LINE_REPLY) continue;
        for (size_t i = indentation(text); i > margin; i--) g_string_append_c(out, ' ');
        append_requoted(out, lookalike_skip_blanks(text));
        g_string_append_c(out, '\n');
    }
    return first_line;
}

void transcript_append_echo(GString *out, const TranscriptLine *line) {
    if (line->kind == LINE_COMMAND) g_string_append(g_string_append(out, line->client), "> ");
    size_t start = out->len;
    text_append_safe(out, line->text);
    /* An escape means the same as the control character only inside double quotes. */
    if (line->kind == LINE_COMMAND && out->len - start != line->text.length)
        text_append_words(g_string_truncate(out, start), line->words, line->word_count);
    g_string_append_c(out, '\n');
}
