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

/* Laxer than Redis's other integers: blanks and a plus sign may lead, and so may zeros. */
static bool parse_part(const char *at, const char *end, uint64_t *value) {
    int64_t ordinary;
    if (at < end && *at == '-' && str_to_int((Str){at, (size_t)(end - at)}, &ordinary))
        return false;
    while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r'))) at++;
    bool negative = at < end && *at == '-';
    if (negative || (at < end && *at == '+')) at++;
    if (at == end) return false;
    uint64_t number = 0;
    for (; at < end; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit > 9 || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = negative ? 0 - number : number;
    return true;
}

bool id_parse(Str text, uint64_t missing_seq, StreamId *id) {
    if (text.length == 0 || text.length > ID_INPUT_MAX) return false;
    const char *end = text.data + strnlen(text.data, text.length);
    const char *dash = memchr(text.data, '-', (size_t)(end - text.data));
    id->seq = missing_seq;
    return parse_part(text.data, dash ? dash : end, &id->ms) &&
           (!dash || parse_part(dash + 1, end, &id->seq));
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
