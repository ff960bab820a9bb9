#include "base/arena.h"

#include "base/os.h"

/* Blocks come in sizes: steps of 16 bytes up to 512, then four to each doubling. */
enum { STEP = 16, SMALL = 512, LARGE = 1 << 18, SIZES = SMALL / STEP + 4 * 24 };

/* An image leaves out what is free, where that is at least this long. */
enum { LEAST_GAP = 256 };

#define FIRST_BYTES ((size_t)1 << 19)
/* What an arena keeps between two uses, so that an ordinary run need not ask the system again. */
#define KEPT_BYTES ((size_t)1 << 22)
#define MOST_BLOCK_BYTES ((size_t)1 << 31)

/* Stands at the start of the memory that it describes, so the image includes it. */
typedef struct {
    char *top;
    void *free[SIZES]; /* for each size, a list threaded through the free blocks */
} Store;

typedef struct {
    char *start, *end;
} ByteSpan;

struct Arena {
    Store *store;
    size_t mapped_bytes, most_bytes;
    Usage usage;
    size_t saved_bytes; /* how much was in use when the image was taken */
    GString *image;
    GArray *spans; /* of ByteSpan: where the image's bytes belong */
};

Arena *arena_new(size_t bytes) {
    Store *store = os_region_new(FIRST_BYTES, bytes);
    if (!store) return NULL;
    store->top = (char *)store + (sizeof *store + STEP - 1) / STEP * STEP;
    Arena *arena = g_new(Arena, 1);
    *arena = (Arena){store, FIRST_BYTES, bytes, .image = g_string_new(NULL),
                     .spans = g_array_new(FALSE, FALSE, sizeof(ByteSpan))};
    return arena;
}

void arena_free(Arena *arena) {
    os_region_free(arena->store, arena->mapped_bytes);
    g_string_free(arena->image, TRUE);
    g_array_unref(arena->spans);
    g_free(arena);
}

/* Rounds *bytes up to a block size, and returns that size's number. */
static inline size_t round_up(size_t *bytes) {
    size_t last = *bytes - 1;
    if (G_LIKELY(last < SMALL)) {
        *bytes = (last | (STEP - 1)) + 1;
        return last / STEP;
    }
    size_t shift = g_bit_storage(last) - 3; /* leaves its top three bits: 4 to 7 */
    *bytes = ((last >> shift) + 1) << shift;
    return SMALL / STEP + 4 * (shift - 7) + (last >> shift) - 4;
}

static bool grow_to(Arena *arena, size_t bytes) {
    if (bytes <= arena->mapped_bytes) return true;
    size_t wanted = MIN((size_t)1 << g_bit_storage(bytes - 1), arena->most_bytes);
    if (bytes > wanted || !os_region_resize(arena->store, arena->mapped_bytes, wanted))
        return false;
    arena->mapped_bytes = wanted;
    return true;
}

static G_GNUC_NO_INLINE void *allocate_slowly(Arena *arena, size_t bytes) {
    Store *store = arena->store;
    void *block = NULL;
    if (bytes < MOST_BLOCK_BYTES) {
        void **list = &store->free[round_up(&bytes)];
        if ((block = *list)) {
            *list = *(void **)block;
        } else if (grow_to(arena, (size_t)(store->top - (char *)store) + bytes)) {
            block = store->top;
            store->top += bytes;
        }
    }
    arena->usage.exhausted |= !block;
    if ((!block || bytes > LARGE) && arena->usage.alarm) arena->usage.alarm(arena->usage.context);
    return block;
}

static inline void *allocate(Arena *arena, size_t bytes) {
    arena->usage.allocated_bytes += bytes;
    if (G_UNLIKELY(bytes > SMALL)) return allocate_slowly(arena, bytes);
    Store *store = arena->store;
    void **list = &store->free[round_up(&bytes)], *block = *list;
    if (block) {
        *list = *(void **)block;
        return block;
    }
    if (store->top + bytes > (char *)store + arena->mapped_bytes)
        return allocate_slowly(arena, bytes);
    store->top += bytes;
    return store->top - bytes;
}

static inline void release(Arena *arena, void *block, size_t bytes) {
    void **list = &arena->store->free[round_up(&bytes)];
    *(void **)block = *list;
    *list = block;
}

static G_GNUC_NO_INLINE void *move(Arena *arena, void *block, size_t old_bytes, size_t new_bytes) {
    void *moved = allocate(arena, new_bytes);
    if (!moved) return NULL;
    memcpy(moved, block, MIN(old_bytes, new_bytes));
    release(arena, block, old_bytes);
    return moved;
}

void *arena_resize(void *arena, void *block, size_t old_bytes, size_t new_bytes) {
    if (new_bytes)
        return block ? move(arena, block, old_bytes, new_bytes) : allocate(arena, new_bytes);
    if (block) release(arena, block, old_bytes);
    return NULL;
}

static size_t used_bytes(const Arena *arena) {
    return (size_t)(arena->store->top - (char *)arena->store);
}

size_t arena_growth(const Arena *arena) {
    return arena->saved_bytes ? used_bytes(arena) - arena->saved_bytes : 0;
}

void arena_shrink(Arena *arena) {
    size_t kept = MAX(KEPT_BYTES, (size_t)1 << g_bit_storage(arena->saved_bytes));
    if (arena->mapped_bytes > kept && os_region_resize(arena->store, arena->mapped_bytes, kept))
        arena->mapped_bytes = kept;
}

Usage *arena_usage(Arena *arena) {
    return &arena->usage;
}

static gint compare_spans(gconstpointer first, gconstpointer second) {
    const ByteSpan *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* Takes every free block out of use, and adds it to `gaps`. */
static void retire_free_blocks(Store *store, GArray *gaps) {
    for (size_t bytes = 1; bytes < MOST_BLOCK_BYTES; bytes++) {
        void **list = &store->free[round_up(&bytes)];
        for (char *block; (block = *list); *list = *(void **)block)
            g_array_append_vals(gaps, &(ByteSpan){block, block + bytes}, 1);
    }
}

static void save_span(Arena *arena, ByteSpan span) {
    ByteSpan *last =
        arena->spans->len ? &g_array_index(arena->spans, ByteSpan, arena->spans->len - 1) : NULL;
    if (last && span.start - last->end < LEAST_GAP)
        last->end = span.end;
    else
        g_array_append_val(arena->spans, span);
}

void arena_save(Arena *arena, Str unused) {
    Store *store = arena->store;
    arena->saved_bytes = used_bytes(arena);
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(ByteSpan));
    g_array_append_vals(gaps, &(ByteSpan){(char *)unused.data, (char *)unused.data + unused.length},
                        1);
    g_array_append_vals(gaps, &(ByteSpan){store->top, store->top}, 1);
    retire_free_blocks(store, gaps);
    g_array_sort(gaps, compare_spans);

    char *at = (char *)store;
    for (guint i = 0; i < gaps->len; i++) {
        const ByteSpan *gap = &g_array_index(gaps, ByteSpan, i);
        if (gap->start > at) save_span(arena, (ByteSpan){at, gap->start});
        at = gap->end;
    }
    for (guint i = 0; i < arena->spans->len; i++) {
        const ByteSpan *span = &g_array_index(arena->spans, ByteSpan, i);
        buffer_add(arena->image, span->start, (size_t)(span->end - span->start));
    }
}

void arena_restore(Arena *arena) {
    arena_shrink(arena);
    arena->usage.exhausted = false;
    const char *from = arena->image->str;
    for (guint i = 0; i < arena->spans->len; i++) {
        const ByteSpan *span = &g_array_index(arena->spans, ByteSpan, i);
        memcpy(span->start, from, (size_t)(span->end - span->start));
        from += span->end - span->start;
    }
}
