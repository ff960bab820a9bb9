#include "script/arena.h"

#include <sys/mman.h>

/* Blocks come in sizes: steps of 16 bytes up to 512, then four to each doubling. */
enum { STEP = 16, SMALL = 512, LARGE = 1 << 18, SIZES = SMALL / STEP + 4 * 24 };

#define FIRST_BYTES ((size_t)1 << 19)
#define ALIGNMENT ((uintptr_t)1 << 32)

/* Stands at the start of the memory that it describes, so the image includes it. */
typedef struct {
    char *top;
    void *free[SIZES]; /* for each size, a list threaded through the free blocks */
} Heap;

struct Arena {
    Heap *heap;
    size_t mapped_bytes, most_bytes;
    Usage usage;
    GString *image;
    size_t gap_start, gap_end; /* the part of the arena that the image leaves out */
};

static void *map_aligned(size_t bytes) {
    static uintptr_t next;
    enum { PLACES = 1 << 15 }; /* as many as a 47-bit address space has */
    for (int tries = 0; tries < PLACES; tries++) {
        void *wanted = (void *)((next++ % PLACES + 1) * ALIGNMENT);
        void *got = mmap(wanted, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (got == MAP_FAILED) break;
        if (got == wanted) return got;
        munmap(got, bytes);
    }
    return NULL;
}

Arena *arena_new(size_t bytes) {
    Heap *heap = map_aligned(FIRST_BYTES);
    if (!heap) return NULL;
    heap->top = (char *)heap + (sizeof *heap + STEP - 1) / STEP * STEP;
    Arena *arena = g_new(Arena, 1);
    *arena = (Arena){heap, FIRST_BYTES, bytes, .image = g_string_new(NULL)};
    return arena;
}

void arena_free(Arena *arena) {
    munmap(arena->heap, arena->mapped_bytes);
    g_string_free(arena->image, TRUE);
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

/* Nothing else is mapped within 4 GiB, so the arena can grow where it is. */
static bool reach(Arena *arena, size_t bytes) {
    if (bytes <= arena->mapped_bytes) return true;
    size_t wanted = MIN((size_t)1 << g_bit_storage(bytes - 1), arena->most_bytes);
    if (bytes > wanted || mremap(arena->heap, arena->mapped_bytes, wanted, 0) == MAP_FAILED)
        return false;
    arena->mapped_bytes = wanted;
    return true;
}

static G_GNUC_NO_INLINE void *allocate_slowly(Arena *arena, size_t bytes) {
    Heap *heap = arena->heap;
    void *block = NULL;
    if (bytes < ALIGNMENT) {
        void **list = &heap->free[round_up(&bytes)];
        if ((block = *list)) {
            *list = *(void **)block;
        } else if (reach(arena, (size_t)(heap->top - (char *)heap) + bytes)) {
            block = heap->top;
            heap->top += bytes;
        }
    }
    arena->usage.exhausted |= !block;
    if ((!block || bytes > LARGE) && arena->usage.alarm) arena->usage.alarm(arena->usage.context);
    return block;
}

static inline void *allocate(Arena *arena, size_t bytes) {
    arena->usage.allocated_bytes += bytes;
    if (G_UNLIKELY(bytes > SMALL)) return allocate_slowly(arena, bytes);
    void **list = &arena->heap->free[(bytes - 1) / STEP], *block = *list;
    if (!block) return allocate_slowly(arena, bytes);
    *list = *(void **)block;
    return block;
}

static inline void release(Arena *arena, void *block, size_t bytes) {
    void **list = &arena->heap->free[round_up(&bytes)];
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

Usage *arena_usage(Arena *arena) {
    return &arena->usage;
}

void arena_save(Arena *arena, Str unused) {
    const char *start = (const char *)arena->heap;
    arena->gap_start = (size_t)(unused.data - start);
    arena->gap_end = arena->gap_start + unused.length;
    buffer_add(arena->image, start, arena->gap_start);
    buffer_add(arena->image, start + arena->gap_end,
               (size_t)(arena->heap->top - start) - arena->gap_end);
}

void arena_restore(Arena *arena) {
    char *start = (char *)arena->heap;
    arena->usage.exhausted = false;
    memcpy(start, arena->image->str, arena->gap_start);
    memcpy(start + arena->gap_end, arena->image->str + arena->gap_start,
           arena->image->len - arena->gap_start);
}
