#include "model/store/listpack.h"

static size_t number_bytes(int64_t n) {
    if (n >= 0 && n <= 127) return 2;
    uint64_t size = (uint64_t)(n < 0 ? ~n : n);
    return size < 1U << 12   ? 3
           : size < 1U << 15 ? 4
           : size < 1U << 23 ? 5
           : size < 1U << 31 ? 6
                             : 10;
}

static size_t text_bytes(Str text) {
    int64_t number;
    if (str_to_int(text, &number)) return number_bytes(number);
    size_t size = text.length + (text.length < 64 ? 1 : text.length < 4096 ? 2 : 5);
    return size + (size <= 127 ? 1 : size <= 16383 ? 2 : size <= 2097151 ? 3 : 4);
}

size_t listpack_head_bytes(const Str *words, size_t count) {
    enum { FRAME_BYTES = 7 };
    size_t size = FRAME_BYTES + number_bytes((int64_t)count / 2) + number_bytes(0);
    for (size_t i = 0; i < count; i += 2) size += text_bytes(words[i]);
    return size;
}

size_t listpack_counts_bytes(uint32_t live, uint32_t deleted) {
    return number_bytes(live) + number_bytes(deleted);
}

size_t listpack_entry_bytes(StreamId key, StreamId id, const Str *words, size_t count,
                            bool shares_names) {
    int64_t fields = (int64_t)count / 2;
    size_t size = number_bytes(0) + number_bytes((int64_t)(id.ms - key.ms)) +
                  number_bytes((int64_t)(id.seq - key.seq));
    size += shares_names ? number_bytes(fields + 3)
                         : number_bytes(fields) + number_bytes(2 * fields + 4);
    for (size_t i = shares_names; i < count; i += 1U + shares_names) size += text_bytes(words[i]);
    return size;
}
