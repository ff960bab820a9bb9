#include "base/source.h"

#include <errno.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/text.h"

Source *source_read(const char *path, size_t limit_bytes, GError **error) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[16 * KIB];
    size_t got;
    while (file && bytes->len <= limit_bytes && (got = fread(block, 1, sizeof block, file)) > 0)
        buffer_add(bytes, block, got);
    int cause = !file || ferror(file) ? errno : 0;
    if (file && !piped) fclose(file);

    Source *source = NULL;
    if (cause)
        status_fail(error, STATUS_USAGE, "%s: cannot read it: %s", path, g_strerror(cause));
    else if (bytes->len > limit_bytes)
        status_fail(error, STATUS_USAGE,
                    "%s: larger than the limit of %zu MiB. Is this the right file?", path,
                    limit_bytes / MIB);
    else
        source = source_new(piped ? "stdin" : path, str_of_buffer(bytes), error);
    if (source) source->piped = piped;
    return source;
}

Source *source_new(const char *name, Str bytes, GError **error) {
    if (bytes.length >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0)
        bytes = (Str){bytes.data + 3, bytes.length - 3};
    const char *valid_end = bytes.data;
    bool valid = g_utf8_validate_len(bytes.data, bytes.length, &valid_end);

    GString *text = g_string_sized_new(bytes.length);
    int line = 1;
    for (const char *at = bytes.data; at < valid_end; at++) {
        if (*at == '\r' && at + 1 < valid_end && at[1] == '\n') continue;
        g_string_append_c(text, *at == '\r' ? '\n' : *at);
        line += *at == '\r' || *at == '\n';
    }
    if (!valid) {
        g_string_free(text, TRUE);
        status_fail(error, STATUS_USAGE,
                    "%s:%d: this is not UTF-8 text (byte 0x%02x). Save the file as plain text in "
                    "UTF-8, not as UTF-16 (\"Unicode\"), GBK or ANSI.",
                    name, line, (unsigned char)*valid_end);
        return NULL;
    }
    Source *source = g_new0(Source, 1);
    source->name = g_strdup(name);
    source->length = text->len;
    source->text = g_string_free(text, FALSE);
    return source;
}

void source_free(Source *source) {
    if (!source) return;
    g_free(source->name);
    g_free(source->text);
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

bool source_fail(GError **error, Status status, const Source *source, int line, const char *format,
                 ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(error, status, source, line, "{text}", PLACE(text, text));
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
    return fail_with(error, status, "{message}", PLACE(message, message->str));
}
