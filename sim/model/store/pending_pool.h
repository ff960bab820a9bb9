/* Where a group's pending entries live. Each is stored once, and its lists name it by a 32-bit
 * place in the pool. That is how a million fit in under 64 bytes each. */
#pragma once

#include "model/pending.h"

typedef union {
    Pending pending;
    uint32_t next_vacant; /* as `first_vacant` */
} PoolItem;

typedef struct {
    PoolItem *items;
    uint32_t used, capacity;
    uint32_t first_vacant; /* 1 + a place that was given back, or 0 if there is none */
} PendingPool;

static inline uint32_t pending_pool_place(const PendingPool *pool, const Pending *pending) {
    return (uint32_t)((const PoolItem *)pending - pool->items);
}

/* This may move the others: a pointer to a Pending lasts until the pool's next one is taken. */
static inline Pending *pending_pool_take(PendingPool *pool) {
    if (pool->first_vacant) {
        PoolItem *item = &pool->items[pool->first_vacant - 1];
        pool->first_vacant = item->next_vacant;
        return &item->pending;
    }
    if (pool->used == pool->capacity) {
        pool->capacity += MAX(16, pool->capacity / 16);
        pool->items = g_renew(PoolItem, pool->items, pool->capacity);
    }
    return &pool->items[pool->used++].pending;
}

static inline void pending_pool_give_back(PendingPool *pool, const Pending *pending) {
    uint32_t place = pending_pool_place(pool, pending);
    pool->items[place].next_vacant = pool->first_vacant;
    pool->first_vacant = place + 1;
}
