#include "transcript/transcript_reader.h"

#include "base/say.h"
#include "base/text.h"
#include "transcript/lookalike.h"
#include "transcript/recorded.h"
#include "transcript/shell_line.h"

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
 * "redis /tmp/redis.sock", once "redis 127.0.0.1:6379". A port has four digits or more, so that
 * "worker:1" can be a client. */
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
static bool take_prompt(Str *text, Str *client, bool *is_pasted) {
    enum { LONGEST_PROMPT = 300 };
    Str name = {text->data, 0}, rest = *text;
    while (!take_prefix(&rest, STR(">")) && !take_prefix(&rest, STR("＞"))) {
        if (rest.length == 0 || ++name.length > LONGEST_PROMPT) return false;
        rest = (Str){rest.data + 1, rest.length - 1};
    }
    drop_suffix(&name, STR("(TX)"));
    drop_suffix(&name, STR("(subscribed mode)"));
    *is_pasted = names_a_server(name);
    if (*is_pasted) name.length = 0;
    if (name.length && !transcript_is_client_name(name)) return false;
    *client = name;
    *text = rest = lookalike_skip_blanks(rest);
    if ((take_prefix(&rest, STR("#")) || take_prefix(&rest, STR("＃"))) &&
        (!rest.length || lookalike_skip_blanks(rest).data > rest.data))
        text->length = 0;
    return true;
}

typedef struct {
    LineKind kind;
    Str text; /* as TranscriptLine has it, but a shell's line is whole */
    Str client;
    bool is_pasted;
    ShellLine shell;
} Classified;

static Classified classify(Str text, bool prompted) {
    Str bare = text_trim(lookalike_skip_blanks(text)), rest = bare;
    Classified line = {.kind = LINE_COMMAND, .text = bare, .client = STR("")};
    if (bare.length == 0 || take_prefix(&rest, STR("#")) || take_prefix(&rest, STR("＃")) ||
        take_prefix(&rest, STR("//")) || take_prefix(&rest, STR("```"))) {
        line.kind = LINE_COMMENT;
    } else if ((line.shell = shell_line_read(bare, NULL)).kind != SHELL_NOT) {
        line.kind = line.shell.kind == SHELL_COMMAND ? LINE_COMMAND : LINE_COMMENT;
        line.is_pasted = true;
    } else if (take_prompt(&line.text, &line.client, &line.is_pasted)) {
        line.kind = line.text.length ? LINE_COMMAND : LINE_EMPTY_PROMPT;
    } else if (prompted && bare.data[0] != '\033') {
        line.kind = LINE_REPLY;
        line.text = (Str){text.data, (size_t)(bare.data - text.data) + bare.length};
    }
    return line;
}

static bool has_prompts(Str text) {
    for (Str line; source_next_line(&text, &line);) {
        LineKind kind = classify(line, true).kind;
        if (kind == LINE_COMMAND || kind == LINE_EMPTY_PROMPT) return true;
    }
    return false;
}

/* Whether a reply has RESP3's shape before anything in the text has asked for it. */
static bool began_in_resp3(Str text) {
    if (!recorded_may_have_resp3(text)) return false;
    for (Str one; source_next_line(&text, &one);) {
        Classified line = classify(one, true);
        if (line.shell.resp3) return false;
        if (line.kind == LINE_REPLY && recorded_is_resp3(line.text)) return true;
        if (line.kind == LINE_COMMAND &&
            str_is((Str){line.text.data, MIN(line.text.length, 7)}, "HELLO 3"))
            return false;
    }
    return false;
}

TranscriptReader transcript_reader(Str text) {
    bool prompted = has_prompts(text);
    return (TranscriptReader){text,
                              .prompted = prompted,
                              .resp3 = prompted && began_in_resp3(text),
                              .client = g_string_new(NULL),
                              .plain = g_string_new(NULL),
                              .unshelled = g_string_new(NULL)};
}

void transcript_reader_clear(TranscriptReader *reader) {
    words_clear(&reader->words);
    g_string_free(reader->client, TRUE);
    g_string_free(reader->plain, TRUE);
    g_string_free(reader->unshelled, TRUE);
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
    if (line->problem) return;
    if (!is_plain_ascii(line->text)) {
        line->problem =
            line->text.data[0] == '\033'
                ? SENTENCE("the line starts with a terminal's colour code. Copy it as plain text")
                : lookalike_mend(line->text, reader->plain);
        if (line->problem) return;
        line->text = str_of_buffer(reader->plain);
    }
    line->problem = words_split(&reader->words, line->text, true);
    line->words = reader->words.items;
    line->word_count = reader->words.count;
    if (!line->problem && line->word_count == 0)
        line->problem = SENTENCE("there is no command here");
}

/* Each "$ redis-cli COMMAND" is a connection of its own. A backslash continues its line. */
static void read_shell_command(TranscriptReader *reader, TranscriptLine *line) {
    Str whole = line->text, more;
    while (whole.data[whole.length - 1] == '\\' && source_next_line(&reader->rest, &more)) {
        whole.length = (size_t)(more.data - whole.data) + more.length;
        reader->number++;
    }
    ShellLine shell = shell_line_read(whole, reader->unshelled);
    line->shell_text = whole;
    line->resp3 |= shell.resp3;
    line->reconnects = reader->reconnects = true;
    line->problem = shell.problem;
    if (shell.kind == SHELL_SESSION)
        line->kind = LINE_COMMENT;
    else if (!shell.problem)
        line->text = str_of_buffer(reader->unshelled);
}

bool transcript_next(TranscriptReader *reader, TranscriptLine *line) {
    Str text;
    if (!source_next_line(&reader->rest, &text)) return false;
    Classified read = classify(text, reader->prompted);
    *line = (TranscriptLine){.kind = read.kind,
                             .number = ++reader->number,
                             .text = read.text,
                             .is_pasted = read.is_pasted,
                             .resp3 = reader->resp3};
    if (read.shell.kind == SHELL_SESSION) {
        reader->reconnects = true;
        reader->session_resp3 = read.shell.resp3;
    } else if (read.shell.kind == SHELL_COMMAND) {
        read_shell_command(reader, line);
    } else if (read.kind == LINE_COMMAND && read.client.length == 0) {
        line->resp3 |= reader->session_resp3;
        line->reconnects = reader->reconnects;
        reader->reconnects = false;
    }
    if (line->kind == LINE_COMMAND) read_command(reader, line, read.client);
    line->following = reader->rest;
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

int transcript_take_replies(TranscriptReader *reader, GString *out) {
    Str passed = reader->rest, text;
    size_t margin = SIZE_MAX;
    int first_line = reader->number + 1;
    for (Str ahead = reader->rest; source_next_line(&ahead, &text);) {
        Classified line = classify(text, reader->prompted);
        if (line.kind == LINE_COMMAND || line.shell.kind != SHELL_NOT) break;
        reader->rest = ahead;
        reader->number++;
        if (line.kind != LINE_REPLY || recorded_is_remark(lookalike_skip_blanks(line.text)))
            continue;
        if (margin == SIZE_MAX) first_line = reader->number;
        margin = MIN(margin, indentation(line.text));
    }
    passed.length -= reader->rest.length;
    while (source_next_line(&passed, &text)) {
        Classified line = classify(text, true);
        Str bare = lookalike_skip_blanks(line.text);
        if (line.kind != LINE_REPLY || recorded_is_remark(bare)) continue;
        for (size_t i = indentation(line.text); i > margin; i--) g_string_append_c(out, ' ');
        recorded_append_line(out, bare);
        g_string_append_c(out, '\n');
    }
    return first_line;
}

void transcript_peek_replies(const TranscriptLine *command, GString *out) {
    TranscriptReader ahead = {.rest = command->following, .prompted = command->prompted};
    transcript_take_replies(&ahead, out);
}

void transcript_append_echo(GString *out, const TranscriptLine *line) {
    if (line->shell_text.length) {
        text_append_safe(out, line->shell_text);
        g_string_append_c(out, '\n');
        return;
    }
    if (line->kind == LINE_COMMAND) g_string_append(g_string_append(out, line->client), "> ");
    size_t start = out->len;
    text_append_safe(out, line->text);
    /* An escape means the same as the control character only inside double quotes. */
    if (line->kind == LINE_COMMAND && out->len - start != line->text.length)
        text_append_words(g_string_truncate(out, start), line->words, line->word_count);
    g_string_append_c(out, '\n');
}
