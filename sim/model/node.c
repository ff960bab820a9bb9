/* A slot is a byte of flags, the ID (its ms counted from the node's key), and the fields. An entry
 * with the same names as the node's first stores only its values, as in Redis. Numbers and lengths
 * take seven bits a byte. */
#include "model/node.h"

#include "base/search.h"

enum { SLOT_LIVE = 1, SLOT_SHARES_NAMES = 2 };
enum { NUMBER_MAX_BYTES = 10 };

typedef struct {
    uint32_t slot;
    StreamId highest;
} Forgotten;

static uint8_t *put_number(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

static uint8_t *put_text(uint8_t *at, Str text) {
    at = put_number(at, text.length);
    return at + str_place(at, text).length;
}

static inline uint64_t take_number(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

static inline Str take_text(const uint8_t **at) {
    size_t length = take_number(at);
    *at += length;
    return (Str){(const char *)*at - length, length};
}

/* What Redis's own encoding, the listpack, would take. */

static size_t redis_number_bytes(int64_t n) {
    if (n >= 0 && n <= 127) return 2;
    uint64_t size = (uint64_t)(n < 0 ? ~n : n);
    return size < 1U << 12   ? 3
           : size < 1U << 15 ? 4
           : size < 1U << 23 ? 5
           : size < 1U << 31 ? 6
                             : 10;
}

static size_t redis_text_bytes(Str text) {
    int64_t number;
    if (str_to_int(text, &number)) return redis_number_bytes(number);
    size_t size = text.length + (text.length < 64 ? 1 : text.length < 4096 ? 2 : 5);
    return size + (size <= 127 ? 1 : size <= 16383 ? 2 : size <= 2097151 ? 3 : 4);
}

size_t node_redis_size(const Node *node) {
    return node->redis_bytes + redis_number_bytes(node->live) + redis_number_bytes(node->deleted);
}

/* Makes sure that these words fit, with a slot's head, and returns where they go. */
static uint8_t *make_room(Node *node, const Str *words, size_t count) {
    size_t needed = node->used + 1 + (3 + count) * NUMBER_MAX_BYTES;
    for (size_t i = 0; i < count; i++) needed += words[i].length;
    if (needed > node->capacity) {
        node->capacity = MAX(needed, MAX(2 * node->capacity, 1000));
        node->bytes = g_realloc(node->bytes, node->capacity);
    }
    return node->bytes + node->used;
}

Node *node_new(StreamId key, const Str *words, size_t count) {
    enum { LISTPACK_FRAME_BYTES = 7 };
    Node *node = g_new(Node, 1);
    *node = (Node){.key = key, .shared_fields = count / 2};
    node->redis_bytes =
        LISTPACK_FRAME_BYTES + redis_number_bytes((int64_t)count / 2) + redis_number_bytes(0);
    uint8_t *at = make_room(node, words, count);
    for (size_t i = 0; i < count; i += 2) {
        at = put_text(at, words[i]);
        node->redis_bytes += redis_text_bytes(words[i]);
    }
    node->used = (size_t)(at - node->bytes);
    return node;
}

Node *node_copy(const Node *node) {
    Node *copy = g_memdup2(node, sizeof *node);
    copy->capacity = node->used;
    copy->slot_capacity = node->slots;
    copy->bytes = g_memdup2(node->bytes, node->used);
    copy->starts = g_memdup2(node->starts, node->slots * sizeof *node->starts);
    if (node->forgotten) copy->forgotten = g_array_copy(node->forgotten);
    return copy;
}

void node_free(Node *node) {
    g_clear_pointer(&node->forgotten, g_array_unref);
    g_free(node->starts);
    g_free(node->bytes);
    g_free(node);
}

size_t node_bytes(const Node *node) {
    return sizeof *node + node->used + node->slots * sizeof *node->starts;
}

static bool shares_names(const Node *node, const Str *words, size_t count) {
    if (count / 2 != node->shared_fields) return false;
    const uint8_t *at = node->bytes;
    for (size_t i = 0; i < count; i += 2)
        if (!str_equal(take_text(&at), words[i])) return false;
    return true;
}

void node_append(Node *node, StreamId id, const Str *words, size_t count) {
    if (node->slots == node->slot_capacity) {
        node->slot_capacity = MAX(100, 2 * node->slot_capacity);
        node->starts = g_renew(uint32_t, node->starts, node->slot_capacity);
    }
    node->starts[node->slots++] = (uint32_t)node->used;
    node->live++;
    node->last_id = node->ceiling = id;

    bool shared = shares_names(node, words, count);
    int64_t fields = (int64_t)count / 2;
    uint8_t *at = make_room(node, words, count);
    *at++ = SLOT_LIVE | (shared ? SLOT_SHARES_NAMES : 0);
    at = put_number(put_number(at, id.ms - node->key.ms), id.seq);
    if (!shared) at = put_number(at, (uint64_t)fields);
    size_t size = redis_number_bytes(0) + redis_number_bytes((int64_t)(id.ms - node->key.ms)) +
                  redis_number_bytes((int64_t)(id.seq - node->key.seq));
    size += shared ? redis_number_bytes(fields + 3)
                   : redis_number_bytes(fields) + redis_number_bytes(2 * fields + 4);
    for (size_t i = shared; i < count; i += 1U + shared) {
        at = put_text(at, words[i]);
        size += redis_text_bytes(words[i]);
    }
    node->used = (size_t)(at - node->bytes);
    node->redis_bytes += size;
}

void node_seal(Node *node) {
    node->bytes = g_realloc(node->bytes, node->capacity = node->used);
    node->starts = g_renew(uint32_t, node->starts, node->slot_capacity = node->slots);
}

bool node_is_live(const Node *node, uint32_t slot) {
    return node->bytes[node->starts[slot]] & SLOT_LIVE;
}

void node_delete(Node *node, uint32_t slot) {
    g_assert(node_is_live(node, slot));
    node->bytes[node->starts[slot]] ^= SLOT_LIVE;
    node->live--;
    node->deleted++;
    while (node->first_live < node->slots && !node_is_live(node, node->first_live))
        node->first_live++;
}

static void note_forgotten(Node *node) {
    if (!node->forgotten) node->forgotten = g_array_new(FALSE, FALSE, sizeof(Forgotten));
    g_array_append_vals(node->forgotten, &(Forgotten){node->slots, node->last_id}, 1);
    for (guint i = 0; i < node->forgotten->len; i++) {
        Forgotten *gap = &g_array_index(node->forgotten, Forgotten, i);
        gap->slot = MIN(gap->slot, node->slots);
    }
}

void node_lower_ceiling(Node *node, StreamId ceiling) {
    uint32_t slots_before = node->slots;
    while (node->slots > 0 && id_compare(node_id(node, node->slots - 1), ceiling) > 0) {
        g_assert(!node_is_live(node, node->slots - 1));
        node->slots--;
    }
    if (node->slots < slots_before) note_forgotten(node);
    node->first_live = MIN(node->first_live, node->slots);
    node->ceiling = ceiling;
}

uint32_t node_seek_forgotten(const Node *node, StreamId id) {
    for (guint i = 0; node->forgotten && i < node->forgotten->len; i++) {
        const Forgotten *gap = &g_array_index(node->forgotten, Forgotten, i);
        if (id_compare(gap->highest, id) >= 0) return gap->slot;
    }
    return node->slots;
}

StreamId node_id(const Node *node, uint32_t slot) {
    const uint8_t *at = node->bytes + node->starts[slot] + 1;
    uint64_t ms = node->key.ms + take_number(&at);
    return (StreamId){ms, take_number(&at)};
}

typedef struct {
    const Node *node;
    StreamId id;
} Search;

static inline bool slot_is_before(const void *context, size_t slot) {
    const Search *search = context;
    return id_compare(node_id(search->node, (uint32_t)slot), search->id) < 0;
}

uint32_t node_seek(const Node *node, StreamId id) {
    size_t guess = id_guess_place(id, node->key, node->ceiling, node->slots);
    /* Its bytes are on their way while its start is looked up. */
    if (guess) __builtin_prefetch(node->bytes + node->used * guess / node->slots);
    return (uint32_t)search_from(guess, node->slots, slot_is_before, &(Search){node, id});
}

Fields node_fields(const Node *node, uint32_t slot) {
    const uint8_t *at = node->bytes + node->starts[slot];
    bool shared = *at++ & SLOT_SHARES_NAMES;
    take_number(&at);
    take_number(&at);
    size_t count = shared ? node->shared_fields : take_number(&at);
    return (Fields){count, at, shared ? node->bytes : NULL};
}

bool fields_next(Fields *fields, Str *name, Str *value) {
    if (fields->left == 0) return false;
    fields->left--;
    *name = take_text(fields->shared_names ? &fields->shared_names : &fields->at);
    *value = take_text(&fields->at);
    return true;
}
