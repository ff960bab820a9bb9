/* Sharing numbered pieces of work among the machine's cores. The other cores run copies of this
 * process, so a piece sees all that the caller has, and can change nothing there but its result. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count, result_bytes;
    size_t most_cores;
    /* Fills in the result, which starts as zeros. False if no more pieces should be begun. */
    bool (*work)(void *context, size_t piece, void *result);
    void *context;
} Pieces;

/* Returns the array of results, for the caller to free. A piece that was not begun, or whose
 * process died, has zeros. This process does its share. */
void *parallel_run(const Pieces *pieces);

/* How many cores this process may use. */
size_t parallel_cores(void);
/* Call it in a process that works beside others. */
void parallel_keep_to_one_core(void);

/* A piece says that it is about to hold this much memory in all. The copies have
 * LIMIT_PARALLEL_BYTES between them. One that would pass that ends here, and leaves its piece for
 * the first process to do once it is alone. So more cores never need much more memory. */
void parallel_reserve(size_t bytes);
