/* A list is a sorted array cut into blocks, so that an insertion or a removal anywhere moves at
 * most one block's worth. No block is empty, unless it is the only one. */
#include "model/store/pending_list.h"

#include "model/store/search.h"

enum { BLOCK_MOST = 512, BLOCK_LEAST = 6 };

struct PendingBlock {
    SortKey ceiling; /* nothing here is above it, and everything later is */
    uint32_t *places;
    uint32_t length, capacity;
    int64_t earliest_ms; /* nothing here was delivered before; 0 until a search has been through */
};

static inline Pending *item(const PendingList *list, uint32_t block, uint32_t offset) {
    return &list->pool->items[list->blocks[block].places[offset]].pending;
}

static inline SortKey key_of(const PendingList *list, const Pending *pending) {
    if (list->order == ORDER_BY_ID) return key_of_id(pending->id);
    return (SortKey){pending->owner ? (uint64_t)pending->delivered_ms + 1 : 0, pending->turn};
}

PendingCursor pending_first(const PendingList *list) {
    return (PendingCursor){list->length ? item(list, 0, 0) : NULL, list, 0, 0};
}

Pending *pending_last(const PendingList *list) {
    uint32_t last = list->block_count - 1;
    return list->length ? item(list, last, list->blocks[last].length - 1) : NULL;
}

/* A cursor that has run off its block goes on to the next. */
static inline PendingCursor cursor_at(const PendingList *list, uint32_t block, uint32_t offset) {
    if (offset < list->blocks[block].length)
        return (PendingCursor){item(list, block, offset), list, block, offset};
    block++;
    return (PendingCursor){block < list->block_count ? item(list, block, 0) : NULL, list, block, 0};
}

void pending_next(PendingCursor *cursor) {
    *cursor = cursor_at(cursor->list, cursor->block, cursor->offset + 1);
}

typedef struct {
    uint32_t block, offset;
} BlockPlace;

typedef struct {
    const PendingList *list;
    SortKey key;
    uint32_t block;
} PendingSearch;

static inline bool block_is_before(const void *context, size_t block) {
    const PendingSearch *search = context;
    return key_is_below(search->list->blocks[block].ceiling, search->key);
}

static inline bool item_is_before(const void *context, size_t offset) {
    const PendingSearch *search = context;
    const PendingList *list = search->list;
    return key_is_below(key_of(list, item(list, search->block, (uint32_t)offset)), search->key);
}

/* Where this key is, or would go. Work mostly leaves at the front and joins at the back. */
static inline BlockPlace locate(const PendingList *list, SortKey key) {
    SortKey floor = list->length ? key_of(list, item(list, 0, 0)) : key;
    if (!key_is_below(floor, key)) return (BlockPlace){0, 0};
    const PendingBlock *blocks = list->blocks;
    uint32_t last = list->block_count - 1;
    if (key_is_below(blocks[last].ceiling, key)) return (BlockPlace){last, blocks[last].length};

    PendingSearch search = {.list = list, .key = key};
    size_t guess = search_guess(key, floor, blocks[last].ceiling, last);
    search.block = (uint32_t)search_from(guess, last, block_is_before, &search);
    const PendingBlock *block = &blocks[search.block];
    guess =
        search_guess(key, search.block ? block[-1].ceiling : floor, block->ceiling, block->length);
    return (BlockPlace){search.block,
                        (uint32_t)search_from(guess, block->length, item_is_before, &search)};
}

PendingCursor pending_seek(const PendingList *list, StreamId id) {
    g_assert(list->order == ORDER_BY_ID);
    if (list->length == 0) return pending_first(list);
    BlockPlace spot = locate(list, key_of_id(id));
    return cursor_at(list, spot.block, spot.offset);
}

Pending *pending_find(const PendingList *list, StreamId id) {
    Pending *pending = pending_seek(list, id).pending;
    return pending && id_equal(pending->id, id) ? pending : NULL;
}

/* The offset of the first entry from the cursor on that stops the search, or the block's length. */
static uint32_t search_block(PendingCursor from, StreamId end, int64_t now_ms,
                             int64_t min_idle_ms) {
    PendingBlock *block = &from.list->blocks[from.block];
    if (block->earliest_ms && now_ms - block->earliest_ms < min_idle_ms) return block->length;
    int64_t earliest_ms = INT64_MAX;
    for (uint32_t offset = from.offset; offset < block->length; offset++) {
        const Pending *pending = item(from.list, from.block, offset);
        if (is_idle_for_xpending(pending, min_idle_ms, now_ms) || id_compare(pending->id, end) > 0)
            return offset;
        earliest_ms = MIN(earliest_ms, pending->delivered_ms);
    }
    if (from.offset == 0) block->earliest_ms = earliest_ms;
    return block->length;
}

void pending_skip_fresh(PendingCursor *cursor, StreamId end, int64_t now_ms, int64_t min_idle_ms) {
    for (uint32_t block = UINT32_MAX; cursor->pending && cursor->block != block;) {
        block = cursor->block;
        if (id_compare(cursor->pending->id, end) > 0) return;
        *cursor = cursor_at(cursor->list, block, search_block(*cursor, end, now_ms, min_idle_ms));
    }
}

void pending_backdate(PendingList *list, const Pending *pending) {
    list->blocks[locate(list, key_of_id(pending->id)).block].earliest_ms = 0;
}

static void resize_block(PendingBlock *block, uint32_t capacity) {
    block->capacity = CLAMP(capacity, BLOCK_LEAST, BLOCK_MOST);
    block->places = g_renew(uint32_t, block->places, block->capacity);
}

static PendingBlock *add_block(PendingList *list, uint32_t index, uint32_t capacity) {
    list->blocks = g_renew(PendingBlock, list->blocks, list->block_count + 1);
    PendingBlock *block = list->blocks + index;
    memmove(block + 1, block, (list->block_count++ - index) * sizeof *block);
    *block = (PendingBlock){0};
    resize_block(block, capacity);
    return block;
}

/* Splits the full block that the spot is in, and returns where the spot is then. Appending starts a
 * new block instead of halving, so that a list that only grows at its end wastes no room. */
static BlockPlace split_block(PendingList *list, BlockPlace spot) {
    uint32_t kept = spot.offset == BLOCK_MOST ? BLOCK_MOST : BLOCK_MOST / 2;
    PendingBlock *right = add_block(list, spot.block + 1, BLOCK_MOST - kept), *left = right - 1;
    right->length = BLOCK_MOST - kept;
    right->ceiling = left->ceiling;
    memcpy(right->places, left->places + kept, right->length * sizeof *right->places);
    left->length = kept;
    left->ceiling = key_of(list, item(list, spot.block, kept - 1));
    resize_block(left, kept);
    return spot.offset < kept ? spot : (BlockPlace){spot.block + 1, spot.offset - kept};
}

void pending_insert(PendingList *list, const Pending *pending) {
    SortKey key = key_of(list, pending);
    BlockPlace spot = locate(list, key);
    if (list->block_count == 0) add_block(list, 0, BLOCK_LEAST);
    if (list->blocks[spot.block].length == BLOCK_MOST) spot = split_block(list, spot);
    PendingBlock *block = &list->blocks[spot.block];
    if (block->length == block->capacity) resize_block(block, block->capacity * 5 / 4 + 8);
    if (key_is_below(block->ceiling, key)) block->ceiling = key;
    block->earliest_ms = 0;

    uint32_t *place = block->places + spot.offset, behind = block->length++ - spot.offset;
    if (behind) memmove(place + 1, place, behind * sizeof *place);
    *place = pending_pool_place(list->pool, pending);
    list->length++;
}

void pending_remove(PendingList *list, const Pending *pending) {
    BlockPlace spot = locate(list, key_of(list, pending));
    if (list->length == 0 || cursor_at(list, spot.block, spot.offset).pending != pending) return;
    PendingBlock *block = &list->blocks[spot.block];
    uint32_t *place = block->places + spot.offset, behind = --block->length - spot.offset;
    if (behind) memmove(place, place + 1, behind * sizeof *place);
    list->length--;
    if (block->length > 0 || list->block_count == 1) return;
    g_free(block->places);
    memmove(block, block + 1, (--list->block_count - spot.block) * sizeof *block);
}

void pending_clear(PendingList *list) {
    for (uint32_t i = 0; i < list->block_count; i++) g_free(list->blocks[i].places);
    g_free(list->blocks);
    *list = (PendingList){.pool = list->pool, .order = list->order};
}
