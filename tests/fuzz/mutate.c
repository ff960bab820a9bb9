/* How the harnesses vary an input. Changing bytes finds the faults of a parser, but seldom leaves
 * a command that gets past one; so half the time a whole word or line is changed instead. */
#include "base/draw.h"
#include "base/str.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const char *const extremes[] = {
    "0",
    "1",
    "-1",
    "2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "\"\"",
    "0-0",
    "18446744073709551615",
    "18446744073709551615-18446744073709551615",
    "1700000000000-0",
    "1e308",
    "$",
    "+",
    "-",
    ">",
    "*",
    "~",
};

/* The longest run around a drawn place that has none of the `ends`. */
static Str piece_of(Str text, uint64_t drawn, const char *ends) {
    size_t start = drawn % text.length, end = start;
    while (start > 0 && !strchr(ends, text.data[start - 1])) start--;
    while (end < text.length && !strchr(ends, text.data[end])) end++;
    return (Str){text.data + start, end - start};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (size == 0 || draw(seed, 0, 0) % 2) return LLVMFuzzerMutate(data, size, most);
    Str text = {(char *)data, size};
    const char *ends = draw(seed, 0, 1) % 3 ? " \n" : "\n";
    Str target = piece_of(text, draw(seed, 0, 2), ends);
    Str other = piece_of(text, draw(seed, 0, 3), ends);
    if (ends[0] == ' ' && draw(seed, 0, 4) % 2)
        other = str_of(extremes[draw(seed, 0, 5) % G_N_ELEMENTS(extremes)]);

    /* The other piece goes in front of the target, or in its place. */
    g_autoptr(GString) changed = g_string_new_len(text.data, (gssize)size);
    gssize place = target.data - text.data;
    if (draw(seed, 0, 6) % 2)
        g_string_insert_c(changed, place, ends[0]);
    else
        g_string_erase(changed, place, (gssize)target.length);
    g_string_insert_len(changed, place, other.data, (gssize)other.length);
    size = MIN(changed->len, most);
    memcpy(data, changed->str, size);
    return size;
}
