/* A slot is a byte of flags, the ID (its ms counted from the node's key), and the fields. An entry
 * with the same names as the node's first stores only its values, as in Redis. Numbers and lengths
 * are varints. */
#include "model/store/node.h"

#include "base/varint.h"
#include "model/store/listpack.h"
#include "model/store/search.h"

enum { SLOT_LIVE = 1, SLOT_SHARES_NAMES = 2 };

/* Where node_lower_ceiling cut slots off, and the highest ID among them. */
typedef struct {
    uint32_t slot;
    StreamId highest;
} Forgotten;

static uint8_t *put_text(uint8_t *at, Str text) {
    at = varint_put(at, text.length);
    return at + str_place(at, text).length;
}

static inline Str take_text(const uint8_t **at) {
    size_t length = varint_take(at);
    *at += length;
    return (Str){(const char *)*at - length, length};
}

size_t node_redis_size(const Node *node) {
    return node->redis_bytes + listpack_counts_bytes(node->live, node->deleted);
}

/* Makes sure that these words fit, with a slot's head, and returns where they go. */
static uint8_t *make_room(Node *node, const Str *words, size_t count) {
    size_t needed = node->used + 1 + (3 + count) * VARINT_MAX_BYTES;
    for (size_t i = 0; i < count; i++) needed += words[i].length;
    if (needed > node->capacity) {
        node->capacity = MAX(needed, MAX(2 * node->capacity, 1000));
        node->bytes = g_realloc(node->bytes, node->capacity);
    }
    return node->bytes + node->used;
}

Node *node_new(StreamId key, const Str *words, size_t count) {
    Node *node = g_new(Node, 1);
    *node = (Node){.key = key, .shared_fields = count / 2};
    node->redis_bytes = listpack_head_bytes(words, count);
    uint8_t *at = make_room(node, words, count);
    for (size_t i = 0; i < count; i += 2) at = put_text(at, words[i]);
    node->used = (size_t)(at - node->bytes);
    return node;
}

Node *node_copy(const Node *node) {
    Node *copy = g_memdup2(node, sizeof *node);
    copy->pending_slots = 0;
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
    uint8_t *at = make_room(node, words, count);
    *at++ = SLOT_LIVE | (shared ? SLOT_SHARES_NAMES : 0);
    at = varint_put(varint_put(at, id.ms - node->key.ms), id.seq);
    if (!shared) at = varint_put(at, count / 2);
    for (size_t i = shared; i < count; i += 1U + shared) at = put_text(at, words[i]);
    node->used = (size_t)(at - node->bytes);
    node->redis_bytes += listpack_entry_bytes(node->key, id, words, count, shared);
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
    node->pending_slots = MIN(node->pending_slots, node->slots);
    node->ceiling = ceiling;
}

StreamId node_id(const Node *node, uint32_t slot) {
    const uint8_t *at = node->bytes + node->starts[slot] + 1;
    uint64_t ms = node->key.ms + varint_take(&at);
    return (StreamId){ms, varint_take(&at)};
}

typedef struct {
    const Node *node;
    StreamId id;
} SlotSearch;

static inline bool slot_is_before(const void *context, size_t slot) {
    const SlotSearch *search = context;
    return id_compare(node_id(search->node, (uint32_t)slot), search->id) < 0;
}

uint32_t node_seek(const Node *node, StreamId id) {
    size_t guess = search_guess_id(id, node->key, node->ceiling, node->slots);
    /* In a long stream neither `starts` nor `bytes` is in the cache: fetch both at once. */
    if (guess) __builtin_prefetch(node->bytes + node->used * guess / node->slots);
    return (uint32_t)search_from(guess, node->slots, slot_is_before, &(SlotSearch){node, id});
}

uint32_t node_slots_below(const Node *node, StreamId id) {
    uint32_t end = node_seek(node, id);
    for (guint i = 0; node->forgotten && i < node->forgotten->len; i++) {
        const Forgotten *gap = &g_array_index(node->forgotten, Forgotten, i);
        if (id_compare(gap->highest, id) >= 0) return MIN(end, gap->slot);
    }
    return end;
}

Fields node_fields(const Node *node, uint32_t slot) {
    const uint8_t *at = node->bytes + node->starts[slot];
    bool shared = *at++ & SLOT_SHARES_NAMES;
    varint_take(&at);
    varint_take(&at);
    size_t count = shared ? node->shared_fields : varint_take(&at);
    return (Fields){count, at, shared ? node->bytes : NULL};
}

bool fields_next(Fields *fields, Str *name, Str *value) {
    if (fields->left == 0) return false;
    fields->left--;
    *name = take_text(fields->shared_names ? &fields->shared_names : &fields->at);
    *value = take_text(&fields->at);
    return true;
}
