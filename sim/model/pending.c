/* A list is a sorted array cut into blocks, so that an insertion or a removal anywhere moves at
 * most one block's worth. No block is empty, unless it is the only one. */
#include "model/pending.h"

enum { BLOCK_MOST = 512, BLOCK_LEAST = 14 };

struct PendingBlock {
    uint32_t length, capacity;
    uint32_t places[];
};

Pending *pending_pool_take(PendingPool *pool) {
    if (pool->vacant) {
        Pending *pending = &pool->items[pool->vacant - 1];
        pool->vacant = (uint32_t)pending->turn;
        return pending;
    }
    if (pool->used == pool->capacity) {
        pool->capacity += MAX(16, pool->capacity / 8);
        pool->items = g_renew(Pending, pool->items, pool->capacity);
    }
    return &pool->items[pool->used++];
}

void pending_pool_give_back(PendingPool *pool, Pending *pending) {
    pending->turn = pool->vacant;
    pool->vacant = (uint32_t)(pending - pool->items) + 1;
}

static inline Pending *item(const PendingList *list, const PendingBlock *block, uint32_t offset) {
    return &list->pool->items[block->places[offset]];
}

static inline bool is_before(const PendingList *list, const Pending *a, const Pending *b) {
    if (list->order == ORDER_BY_ID) return id_compare(a->id, b->id) < 0;
    if (!a->owner != !b->owner) return !a->owner;
    return a->delivered_ms != b->delivered_ms ? a->delivered_ms < b->delivered_ms
                                              : a->turn < b->turn;
}

PendingCursor pending_first(const PendingList *list) {
    return (PendingCursor){list->length ? item(list, list->blocks[0], 0) : NULL, list, 0, 0};
}

Pending *pending_last(const PendingList *list) {
    if (list->length == 0) return NULL;
    const PendingBlock *block = list->blocks[list->block_count - 1];
    return item(list, block, block->length - 1);
}

void pending_next(PendingCursor *cursor) {
    const PendingList *list = cursor->list;
    if (++cursor->offset == list->blocks[cursor->block]->length) {
        cursor->block++;
        cursor->offset = 0;
    }
    cursor->pending = cursor->block < list->block_count
                          ? item(list, list->blocks[cursor->block], cursor->offset)
                          : NULL;
}

/* The first that is not before the probe. Work mostly leaves at the front and joins at the back. */
static inline PendingCursor locate(const PendingList *list, const Pending *probe) {
    PendingCursor cursor = pending_first(list);
    if (!cursor.pending || !is_before(list, cursor.pending, probe)) return cursor;
    if (is_before(list, pending_last(list), probe)) return (PendingCursor){.list = list};

    for (uint32_t high = list->block_count - 1; cursor.block < high;) {
        uint32_t middle = (cursor.block + high) / 2;
        const PendingBlock *block = list->blocks[middle];
        if (is_before(list, item(list, block, block->length - 1), probe))
            cursor.block = middle + 1;
        else
            high = middle;
    }
    const PendingBlock *block = list->blocks[cursor.block];
    for (uint32_t high = block->length - 1; cursor.offset < high;) {
        uint32_t middle = (cursor.offset + high) / 2;
        if (is_before(list, item(list, block, middle), probe))
            cursor.offset = middle + 1;
        else
            high = middle;
    }
    cursor.pending = item(list, block, cursor.offset);
    return cursor;
}

PendingCursor pending_seek(const PendingList *list, StreamId id) {
    g_assert(list->order == ORDER_BY_ID);
    return locate(list, &(Pending){.id = id});
}

Pending *pending_find(const PendingList *list, StreamId id) {
    Pending *pending = pending_seek(list, id).pending;
    return pending && id_equal(pending->id, id) ? pending : NULL;
}

static PendingBlock *resize_block(PendingBlock *block, uint32_t capacity) {
    block = g_realloc(block, sizeof *block + capacity * sizeof block->places[0]);
    block->capacity = capacity;
    return block;
}

static PendingBlock *add_block(PendingList *list, uint32_t index, uint32_t capacity) {
    list->blocks = g_renew(PendingBlock *, list->blocks, list->block_count + 1);
    memmove(list->blocks + index + 1, list->blocks + index,
            (list->block_count++ - index) * sizeof *list->blocks);
    list->blocks[index] = resize_block(NULL, capacity);
    list->blocks[index]->length = 0;
    return list->blocks[index];
}

/* Splits the cursor's full block and keeps the cursor at the same place. Appending starts a new
 * block instead of halving, so that a list that only grows at its end wastes no room. */
static void split_block(PendingList *list, PendingCursor *cursor) {
    PendingBlock *left = list->blocks[cursor->block];
    uint32_t kept = cursor->offset == BLOCK_MOST ? BLOCK_MOST : BLOCK_MOST / 2;
    PendingBlock *right = add_block(list, cursor->block + 1, BLOCK_MOST);
    right->length = BLOCK_MOST - kept;
    memcpy(right->places, left->places + kept, right->length * sizeof right->places[0]);
    left->length = kept;
    if (cursor->offset >= kept) {
        cursor->block++;
        cursor->offset -= kept;
    }
}

void pending_insert(PendingList *list, const Pending *pending) {
    PendingCursor cursor = locate(list, pending);
    if (list->block_count == 0) add_block(list, 0, BLOCK_LEAST);
    if (!cursor.pending) {
        cursor.block = list->block_count - 1;
        cursor.offset = list->blocks[cursor.block]->length;
    }
    if (list->blocks[cursor.block]->length == BLOCK_MOST) split_block(list, &cursor);
    PendingBlock *block = list->blocks[cursor.block];
    if (block->length == block->capacity)
        block = list->blocks[cursor.block] =
            resize_block(block, MIN(block->capacity * 3 / 2, BLOCK_MOST));

    uint32_t *place = block->places + cursor.offset, behind = block->length++ - cursor.offset;
    if (behind) memmove(place + 1, place, behind * sizeof *place);
    *place = (uint32_t)(pending - list->pool->items);
    list->length++;
}

void pending_remove(PendingList *list, const Pending *pending) {
    PendingCursor cursor = locate(list, pending);
    g_assert(cursor.pending == pending);
    PendingBlock *block = list->blocks[cursor.block];
    uint32_t *place = block->places + cursor.offset, behind = --block->length - cursor.offset;
    if (behind) memmove(place, place + 1, behind * sizeof *place);
    list->length--;
    if (block->length > 0 || list->block_count == 1) return;
    g_free(block);
    memmove(list->blocks + cursor.block, list->blocks + cursor.block + 1,
            (--list->block_count - cursor.block) * sizeof *list->blocks);
}

void pending_clear(PendingList *list) {
    for (uint32_t i = 0; i < list->block_count; i++) g_free(list->blocks[i]);
    g_free(list->blocks);
    *list = (PendingList){.pool = list->pool, .order = list->order};
}
