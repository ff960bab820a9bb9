#include "base/str.h"

#include <xxhash.h>

bool str_capitalises_to(Str word, const char *capitals) {
    for (size_t i = 0; i < word.length; i++) {
        char c = word.data[i];
        if ((c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c) != capitals[i]) return false;
    }
    return true;
}

int str_compare(Str a, Str b) {
    size_t shared = MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

uint64_t str_hash(Str s) {
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < s.length; i++) hash = (hash ^ (uint8_t)s.data[i]) * 0x100000001b3;
    return hash;
}

Str *str_new(Str s) {
    Str *copy = g_malloc(sizeof *copy + s.length + 1);
    char *bytes = (char *)(copy + 1);
    if (s.length) memcpy(bytes, s.data, s.length);
    bytes[s.length] = '\0';
    *copy = (Str){bytes, s.length};
    return copy;
}

guint str_key_hash(gconstpointer key) {
    const Str *text = key;
    return (guint)XXH3_64bits(text->data, text->length);
}

gboolean str_key_equal(gconstpointer a, gconstpointer b) {
    return str_equal(*(const Str *)a, *(const Str *)b);
}

gint str_key_compare(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return str_compare(*(const Str *)a, *(const Str *)b);
}

bool str_to_int(Str s, int64_t *value) {
    bool negative = s.length > 0 && s.data[0] == '-';
    size_t first = negative, digits = s.length - first;
    if (digits == 0 || digits > 19 || (s.data[first] == '0' && s.length > 1)) return false;
    uint64_t size = 0;
    for (size_t i = first; i < s.length; i++) {
        if (s.data[i] < '0' || s.data[i] > '9') return false;
        size = size * 10 + (uint64_t)(s.data[i] - '0');
    }
    if (size > (uint64_t)INT64_MAX + negative) return false;
    *value = (int64_t)(negative ? 0 - size : size);
    return true;
}

static size_t count_digits(uint64_t value) {
    static const uint64_t powers[] = {1,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000,
                                      10000000000000000,
                                      100000000000000000,
                                      1000000000000000000,
                                      10000000000000000000U};
    /* A bit is worth 0.301 digits, so the count of bits leaves only one digit in doubt. */
    size_t bits = 64 - (size_t)__builtin_clzll(MAX(value, 1)), sure = bits * 1233 / 4096;
    return sure + (MAX(value, 1) >= powers[sure]);
}

/* Every ID in every reply comes through here, which is why it is not snprintf. */
size_t uint_to_text(uint64_t value, char *text) {
#define TENS(digit)                                                                                \
    digit "0" digit "1" digit "2" digit "3" digit "4" digit "5" digit "6" digit "7" digit          \
          "8" digit "9"
    static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
        TENS("6") TENS("7") TENS("8") TENS("9");
    size_t length = count_digits(value);
    char *at = text + length;
    for (; value >= 10000; value /= 10000) {
        uint32_t four = (uint32_t)(value % 10000);
        memcpy(at -= 2, pairs + 2 * (four % 100), 2);
        memcpy(at -= 2, pairs + 2 * (four / 100), 2);
    }
    for (; value >= 10; value /= 100) memcpy(at -= 2, pairs + 2 * (value % 100), 2);
    if (at > text) text[0] = (char)('0' + value);
    return length;
}

size_t int_to_text(int64_t value, char *text) {
    if (value >= 0) return uint_to_text((uint64_t)value, text);
    text[0] = '-';
    return 1 + uint_to_text(0 - (uint64_t)value, text + 1);
}
