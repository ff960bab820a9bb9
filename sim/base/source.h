/* A text file that a person wrote. Every such file is read here, so that a byte-order mark and
 * CRLF line ends are dealt with once. No encoding is guessed: UTF-16 says so by its mark, and any
 * other file is bytes. */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef struct Source {
    char *name; /* as the user gave it, or "stdin" */
    char *text; /* UTF-8 with no NUL and no BOM; lines end in \n */
    size_t length;
    char *not_utf8; /* NULL, or the bytes as saved; `text` then has U+FFFD for what is not UTF-8 */
    bool piped;     /* read from the standard input */
} Source;

/* "-" is the standard input. Errors are STATUS_USAGE. */
Source *source_read(const char *path, size_t limit_bytes, GError **error);
Source *source_new(const char *name, Str bytes, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* What Lua compiles: it takes bytes, so comments and strings may be in any encoding. */
Str source_bytes(const Source *source);

/* For transcripts and faults, where only a comment may be in another encoding than UTF-8.
 * source_new has already asked this of a file that is named as one of those. */
bool source_check_commands(const Source *source, GError **error);

/* "UTF-16LE" or "UTF-16BE" if the bytes start with that mark, or else NULL. */
const char *source_utf16_order(Str bytes);

/* Takes the first line off `rest`, without its \n. False when nothing is left. */
bool source_next_line(Str *rest, Str *line);

/* Line `number`, from 1, or an empty Str. It scans from the top: not for use in a loop. */
Str source_line(const Source *source, int number);

/* fail_at(error, status, source, line, sentence, places...) is fail_with for a line of a file: the
 * message is "NAME:LINE: sentence", with the line itself below. */
#define fail_at(error, status, source, line, ...)                                                  \
    source_blame(error, status, source, line, SENTENCE_AND_PLACES(__VA_ARGS__))
bool source_blame(GError **error, Status status, const Source *source, int line,
                  const char *sentence, const Place *places);
