/* RESP, the protocol that Redis clients speak: bytes to the words of a command, and replies to
 * bytes. No I/O happens here. */
#pragma once

#include "base/words.h"

typedef enum {
    RESP_REQUEST,    /* `words` holds a command, or nothing if the request was empty */
    RESP_INCOMPLETE, /* call again with the same input and more behind it */
    RESP_MALFORMED,  /* `problem` says why; nothing after it can be trusted */
    RESP_HTTP,       /* a web browser, perhaps sent here by a hostile page */
} RespOutcome;

/* Starts as {0}. It remembers how much of an incomplete request was sound, so a large one costs the
 * same however thinly it arrives. */
typedef struct {
    Words words;
    char problem[48];
    size_t sound_bytes, words_owed;
} RespParser;

/* Takes one request off the front of `input`. The words may point into the input. */
RespOutcome resp_parse(RespParser *parser, Str *input);
void resp_parser_clear(RespParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RespParser, resp_parser_clear)

/* Appends any number of replies (command/reply.h) in RESP2 or RESP3. */
void resp_encode(GString *out, Str replies, bool resp3);
