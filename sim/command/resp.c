/* A request is either an array of counted words, as libraries send it,
 *
 *     *2\r\n$4\r\nXLEN\r\n$4\r\njobs\r\n
 *
 * or one line with redis-cli's quoting, as a person types it into telnet. */
#include "command/resp.h"

#include "base/limits.h"
#include "command/reply.h"

static RespOutcome malformed(RespParser *parser, const char *problem) {
    g_strlcpy(parser->problem, problem, sizeof parser->problem);
    return RESP_MALFORMED;
}

static void skip(Str *input, size_t length) {
    *input = (Str){input->data + length, input->length - length};
}

/* Any web page can make a browser POST lines of its choosing to a loopback port. They always come
 * after a request line and a Host header. */
static bool is_http(const Words *words) {
    const Str *word = words->items;
    if (words->count == 0) return false;
    if (str_is(word[0], "POST") || str_is(word[0], "HOST:")) return true;
    return words->count == 3 && word[1].length > 0 && word[1].data[0] == '/' &&
           (str_is(word[2], "HTTP/1.0") || str_is(word[2], "HTTP/1.1"));
}

static RespOutcome parse_line(RespParser *parser, Str *input) {
    size_t reach = MIN(input->length, LIMIT_INLINE_REQUEST_BYTES);
    const char *end = memchr(input->data + parser->sound_bytes, '\n', reach - parser->sound_bytes);
    parser->sound_bytes = end ? 0 : reach;
    if (!end && reach < LIMIT_INLINE_REQUEST_BYTES) return RESP_INCOMPLETE;
    if (!end) return malformed(parser, "too big inline request");

    Str line = {input->data, (size_t)(end - input->data)};
    if (words_split(&parser->words, line, false))
        return malformed(parser, "unbalanced quotes in request");
    skip(input, line.length + 1);
    return is_http(&parser->words) ? RESP_HTTP : RESP_REQUEST;
}

/* Takes a line such as "$12\r\n", whose first byte the caller has checked. */
static inline RespOutcome take_number(Str *rest, int64_t *number) {
    size_t end = 1;
    while (end < rest->length && end <= INT_TEXT_MAX && rest->data[end] > ' ') end++;
    if (end == rest->length) return RESP_INCOMPLETE;
    if (rest->data[end] != '\r' || !str_to_int((Str){rest->data + 1, end - 1}, number))
        return RESP_MALFORMED;
    if (end + 1 == rest->length) return RESP_INCOMPLETE;
    if (rest->data[end + 1] != '\n') return RESP_MALFORMED;
    skip(rest, end + 2);
    return RESP_REQUEST;
}

/* `room` is how many more bytes the request may have. */
static RespOutcome take_word(RespParser *parser, Str *rest, int64_t room, Str *word) {
    if (rest->length == 0) return RESP_INCOMPLETE;
    if (rest->data[0] != '$') {
        g_snprintf(parser->problem, sizeof parser->problem, "expected '$', got '%c'",
                   g_ascii_isprint(rest->data[0]) ? rest->data[0] : ' ');
        return RESP_MALFORMED;
    }
    int64_t length;
    RespOutcome outcome = take_number(rest, &length);
    if (outcome == RESP_INCOMPLETE) return outcome;
    if (outcome == RESP_MALFORMED || length < 0 || length > room)
        return malformed(parser, "invalid bulk length");

    *word = (Str){rest->data, (size_t)length};
    if (rest->length < word->length + 2) return RESP_INCOMPLETE;
    if (memcmp(word->data + length, "\r\n", 2) != 0)
        return malformed(parser, "a bulk string must end in CRLF");
    skip(rest, word->length + 2);
    return RESP_REQUEST;
}

/* Goes on from `sound_bytes` until no word is owed. */
static RespOutcome take_words(RespParser *parser, Str input) {
    parser->words.count = 0;
    Str rest = input, word;
    skip(&rest, parser->sound_bytes);
    for (; parser->words_owed > 0; parser->words_owed--) {
        int64_t room = LIMIT_REQUEST_BYTES - (int64_t)parser->sound_bytes;
        RespOutcome outcome = take_word(parser, &rest, room, &word);
        if (outcome != RESP_REQUEST) return outcome;
        words_add(&parser->words, word);
        parser->sound_bytes = input.length - rest.length;
    }
    return RESP_REQUEST;
}

static RespOutcome parse_array(RespParser *parser, Str *input) {
    /* The input may have moved since the first words were seen, so once the last one is here the
     * request is read again from its start. */
    RespOutcome outcome = parser->words_owed ? take_words(parser, *input) : RESP_REQUEST;
    if (outcome != RESP_REQUEST) return outcome;

    Str rest = *input;
    int64_t count;
    outcome = take_number(&rest, &count);
    if (outcome == RESP_INCOMPLETE) return outcome;
    if (outcome == RESP_MALFORMED || count > LIMIT_REQUEST_WORDS)
        return malformed(parser, "invalid multibulk length");

    parser->sound_bytes = input->length - rest.length;
    parser->words_owed = (size_t)MAX(count, 0);
    outcome = take_words(parser, *input);
    if (outcome != RESP_REQUEST) return outcome;
    skip(input, parser->sound_bytes);
    parser->sound_bytes = 0;
    return RESP_REQUEST;
}

RespOutcome resp_parse(RespParser *parser, Str *input) {
    if (input->length == 0) return RESP_INCOMPLETE;
    return input->data[0] == '*' ? parse_array(parser, input) : parse_line(parser, input);
}

void resp_parser_clear(RespParser *parser) {
    words_clear(&parser->words);
}

/* Each of these writes at `at` and returns where it stopped. */

static inline char *put_bytes(char *at, Str bytes) {
    memcpy(at, bytes.data, bytes.length);
    return at + bytes.length;
}

static inline char *put_line(char *at, char mark, Str text) {
    *at++ = mark;
    return put_bytes(put_bytes(at, text), STR("\r\n"));
}

static inline char *put_number(char *at, char mark, int64_t number) {
    *at++ = mark;
    return put_bytes(at + int_to_text(number, at), STR("\r\n"));
}

static inline char *put_resp2(char *at, const ReplyItem *item) {
    switch (item->type) {
    case REPLY_NIL: return put_number(at, '$', -1);
    case REPLY_NIL_ARRAY: return put_number(at, '*', -1);
    case REPLY_INT: return put_number(at, ':', item->integer);
    case REPLY_STATUS: return put_line(at, '+', item->text);
    case REPLY_ERROR: return put_line(at, '-', item->text);
    case REPLY_BULK:
    case REPLY_DOUBLE:
    case REPLY_VERBATIM:
        at = put_number(at, '$', (int64_t)item->text.length);
        return put_bytes(put_bytes(at, item->text), STR("\r\n"));
    default: return put_number(at, '*', (int64_t)item->count);
    }
}

static inline char *put_resp3(char *at, const ReplyItem *item) {
    switch (item->type) {
    case REPLY_NIL:
    case REPLY_NIL_ARRAY: return put_line(at, '_', STR(""));
    case REPLY_DOUBLE: return put_line(at, ',', item->text);
    case REPLY_VERBATIM:
        at = put_number(at, '=', (int64_t)(strlen("txt:") + item->text.length));
        return put_bytes(put_bytes(put_bytes(at, STR("txt:")), item->text), STR("\r\n"));
    case REPLY_MAP: return put_number(at, '%', (int64_t)item->count / 2);
    case REPLY_SET: return put_number(at, '~', (int64_t)item->count);
    case REPLY_PUSH: return put_number(at, '>', (int64_t)item->count);
    default: return put_resp2(at, item);
    }
}

void resp_encode(GString *out, Str replies, bool resp3) {
    const size_t most_framing = INT_TEXT_MAX + sizeof "=\r\ntxt:\r\n";
    while (replies.length > 0) {
        ReplyItem item = reply_next(&replies);
        char *at = buffer_extend(out, item.text.length + most_framing);
        at = reply_is_in_resp3(&item, resp3) ? put_resp3(at, &item) : put_resp2(at, &item);
        out->len = (size_t)(at - out->str);
    }
}
