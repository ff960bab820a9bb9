/* Reading a transcript, as people type and paste it, one line at a time. docs/transcripts.md has
 * the format. */
#pragma once

#include "base/source.h"
#include "base/words.h"

typedef enum {
    LINE_COMMENT, /* or a blank line, or a shell's line that sends nothing */
    LINE_COMMAND,
    LINE_REPLY, /* recorded, so of no account when playing */
    LINE_EMPTY_PROMPT,
} LineKind;

/* It points into the reader, and lasts until the reader's next line. */
typedef struct {
    LineKind kind;
    int number;
    Str text; /* a command's is without its prompt; only a reply's keeps its indentation */

    /* For a command. */
    bool prompted;
    const char *client; /* "" is the default client */
    const Str *words;
    size_t word_count;
    const char *problem; /* why it cannot be sent, or NULL */
    bool is_pasted;      /* its prompt is a real redis-cli's or a shell's */
    bool reconnects;     /* another redis-cli sends it than sent the one before */
    bool resp3;          /* a new connection speaks RESP3 */
    Str shell_text;      /* the whole of a "$ redis-cli COMMAND" line; otherwise empty */
    Str following;       /* the rest of the transcript */
} TranscriptLine;

typedef struct {
    Str rest;
    int number;         /* of the line last read */
    bool prompted;      /* so a line with no prompt is a reply */
    bool resp3;         /* the replies show RESP3, though nothing asks for it */
    bool session_resp3; /* the last redis-cli was started with -3 */
    bool reconnects;    /* the default client's next command does */
    Words words;
    GString *client, *plain, *unshelled;
} TranscriptReader;

TranscriptReader transcript_reader(Str text);
void transcript_reader_clear(TranscriptReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TranscriptReader, transcript_reader_clear)

/* False at the end. */
bool transcript_next(TranscriptReader *reader, TranscriptLine *line);
bool transcript_next_command(TranscriptReader *reader, TranscriptLine *line);

/* Passes over all up to the next command, and appends the replies recorded there in the form that
 * playing gives them. Returns the line on which they start. The last command's line stays valid. */
int transcript_take_replies(TranscriptReader *reader, GString *out);

/* What the transcript records below a command, as transcript_take_replies gives it. */
void transcript_peek_replies(const TranscriptLine *command, GString *out);

/* Whether "NAME>" is read as a prompt of a client of that name. */
bool transcript_is_client_name(Str name);

/* A command or a comment as `run` prints it: safe text, with its \n. */
void transcript_append_echo(GString *out, const TranscriptLine *line);
