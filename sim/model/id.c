#include "model/id.h"

/* Redis refuses a longer ID before it looks at the digits. */
#define ID_INPUT_MAX 127

size_t id_to_text(StreamId id, char text[ID_TEXT_MAX]) {
    size_t length = uint_to_text(id.ms, text);
    text[length++] = '-';
    length += uint_to_text(id.seq, text + length);
    text[length] = '\0';
    return length;
}

/* Takes digits off the front, and returns where they end; NULL if there is none or too many. */
static inline const char *take_digits(const char *at, const char *end, uint64_t *value) {
    const char *start = at;
    uint64_t number = 0;
    for (unsigned digit; at < end && (digit = (unsigned)(*at - '0')) <= 9; at++) {
        if (number >= UINT64_MAX / 10 && (number > UINT64_MAX / 10 || digit > UINT64_MAX % 10))
            return NULL;
        number = number * 10 + digit;
    }
    *value = number;
    return at > start ? at : NULL;
}

/* Laxer than Redis's other integers: blanks, a sign and zeros may lead. Only a sequence can have a
 * minus sign, and then it wraps round, unless it is written as an ordinary negative number. */
static inline const char *take_part(const char *at, const char *end, bool is_seq, uint64_t *value) {
    if (at < end && g_ascii_isdigit(*at)) return take_digits(at, end, value);
    int64_t ordinary;
    if (str_to_int((Str){at, (size_t)(end - at)}, &ordinary)) return NULL;
    while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r'))) at++;
    bool negative = is_seq && at < end && *at == '-';
    if (negative || (at < end && *at == '+')) at++;
    at = take_digits(at, end, value);
    if (at && negative) *value = 0 - *value;
    return at;
}

bool id_parse(Str text, uint64_t missing_seq, StreamId *id) {
    if (text.length == 0 || text.length > ID_INPUT_MAX) return false;
    const char *end = text.data + text.length, *at = take_part(text.data, end, false, &id->ms);
    id->seq = missing_seq;
    if (at && at < end && *at == '-') at = take_part(at + 1, end, true, &id->seq);
    return at == end;
}

bool id_increment(StreamId *id) {
    if (id_equal(*id, ID_MAX)) return false;
    if (++id->seq == 0) id->ms++;
    return true;
}

bool id_decrement(StreamId *id) {
    if (id_equal(*id, ID_MIN)) return false;
    if (id->seq-- == 0) id->ms--;
    return true;
}
