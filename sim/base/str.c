#include "base/str.h"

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
    uint64_t hash = str_hash(*(const Str *)key);
    return (guint)(hash ^ hash >> 32);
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

size_t uint_to_text(uint64_t value, char *text) {
    /* Every entry ID in every reply comes through here, so digits are written two at a time. */
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    bool is_long = value >= 1000000000000;
    size_t length = is_long ? 13 : 1;
    for (uint64_t power = is_long ? 10000000000000 : 10; length < 20 && value >= power; power *= 10)
        length++;
    char *at = text + length;
    for (; value >= 10; value /= 100) memcpy(at -= 2, pairs + 2 * (value % 100), 2);
    if (at > text) *text = (char)('0' + value);
    return length;
}

size_t int_to_text(int64_t value, char *text) {
    if (value >= 0) return uint_to_text((uint64_t)value, text);
    text[0] = '-';
    return 1 + uint_to_text(0 - (uint64_t)value, text + 1);
}
