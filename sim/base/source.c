#include "base/source.h"

#include "base/file.h"
#include "base/text.h"

Source *source_read(const char *path, size_t limit_bytes, GError **error) {
    bool piped = strcmp(path, "-") == 0;
    g_autoptr(GBytes) bytes = file_read(path, limit_bytes, error);
    Source *source = bytes ? source_new(piped ? "stdin" : path, str_of_bytes(bytes), error) : NULL;
    if (source) source->piped = piped;
    return source;
}

const char *source_utf16_order(Str bytes) {
    if (bytes.length < 2) return NULL;
    if (memcmp(bytes.data, "\xff\xfe", 2) == 0) return "UTF-16LE";
    return memcmp(bytes.data, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

static GString *with_plain_line_ends(Str bytes) {
    GString *text = g_string_sized_new(bytes.length);
    for (const char *at = bytes.data, *end = at + bytes.length; at < end; at++)
        if (*at != '\r' || at + 1 == end || at[1] != '\n')
            g_string_append_c(text, *at == '\r' ? '\n' : *at);
    return text;
}

Source *source_new(const char *name, Str bytes, GError **error) {
    const char *utf16 = source_utf16_order(bytes);
    g_autofree char *converted = utf16 ? g_convert(bytes.data, (gssize)bytes.length, "UTF-8", utf16,
                                                   NULL, &bytes.length, NULL)
                                       : NULL;
    if (converted) bytes.data = converted;
    if ((utf16 && !converted) || memchr(bytes.data, '\0', bytes.length)) {
        fail_with(
            error, STATUS_USAGE,
            "{file}: this is not plain text. It may be a word processor's document, or UTF-16 "
            "that is damaged or has no byte-order mark. Save it as plain text in UTF-8.",
            PLACE(file, name));
        return NULL;
    }
    if (bytes.length >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0)
        bytes = (Str){bytes.data + 3, bytes.length - 3};

    GString *text = with_plain_line_ends(bytes);
    g_autoptr(Source) source = g_new0(Source, 1);
    source->name = g_strdup(name);
    source->length = text->len;
    source->text = g_string_free(text, FALSE);
    if (!g_utf8_validate_len(source->text, source->length, NULL)) {
        source->not_utf8 = source->text;
        source->text = g_utf8_make_valid(source->not_utf8, -1);
        source->length = strlen(source->text);
    }
    bool commands = file_has_suffix(name, ".redis") || file_has_suffix(name, ".faults");
    return !commands || source_check_commands(source, error) ? g_steal_pointer(&source) : NULL;
}

Str source_bytes(const Source *source) {
    return source->not_utf8 ? str_of(source->not_utf8) : (Str){source->text, source->length};
}

/* The line up to its "#" or "//" comment, which starts a word and is not between quotes. */
static Str before_comment(Str line) {
    char quote = '\0';
    for (size_t i = 0; i < line.length; i++) {
        const char *at = line.data + i;
        bool starts_word = i == 0 || g_ascii_isspace(at[-1]);
        if (!quote && starts_word && (*at == '#' || (at[0] == '/' && at[1] == '/')))
            return (Str){line.data, i};
        if (quote && *at == '\\')
            i++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    return line;
}

bool source_check_commands(const Source *source, GError **error) {
    Str rest = source_bytes(source), line;
    for (int number = 1; source->not_utf8 && source_next_line(&rest, &line); number++)
        if (!g_utf8_validate_len(line.data, before_comment(line).length, NULL))
            return fail_at(error, STATUS_USAGE, source, number,
                           "this is not UTF-8 text, which matters outside a comment. Save the file "
                           "as UTF-8, not as GBK, Shift JIS or ANSI.");
    return true;
}

void source_free(Source *source) {
    if (!source) return;
    g_free(source->name);
    g_free(source->text);
    g_free(source->not_utf8);
    g_free(source);
}

bool source_next_line(Str *rest, Str *line) {
    if (rest->length == 0) return false;
    const char *end = memchr(rest->data, '\n', rest->length);
    *line = (Str){rest->data, end ? (size_t)(end - rest->data) : rest->length};
    size_t taken = line->length + (end != NULL);
    *rest = (Str){rest->data + taken, rest->length - taken};
    return true;
}

Str source_line(const Source *source, int number) {
    Str rest = {source->text, source->length}, line;
    for (int at = 1; source_next_line(&rest, &line); at++)
        if (at == number) return line;
    return STR("");
}

bool source_blame(GError **error, Status status, const Source *source, int line,
                  const char *sentence, const Place *places) {
    g_autoptr(GString) message = g_string_new(source->name);
    if (line > 0) g_string_append_printf(message, ":%d", line);
    say_append(g_string_append(message, ": "), sentence, places);

    Str code = text_trim(source_line(source, line));
    if (code.length) {
        g_string_append_printf(message, "\n%6d | ", line);
        text_append_short(message, code, 160);
    }
    /* In Shift JIS and GBK, half of a character can be Lua's \ or ]. */
    if (source->not_utf8 && status != STATUS_USAGE)
        say_to(g_string_append_c(message, '\n'),
               "This file is not UTF-8, and is read byte by byte. If the line looks right, save "
               "the file as UTF-8.");
    return fail_with(error, status, "{message}", PLACE(message, message->str));
}
