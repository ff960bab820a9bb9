#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

#include "base/limits.h"
#include "base/os.h"

/* In memory that the processes share. */
typedef struct {
    atomic_size_t next_piece;
    atomic_size_t reserved_bytes; /* by all the copies */
    char results[];               /* and behind them a flag for each piece: it was handed back */
} Shared;

/* One process's part in a parallel_run. */
typedef struct {
    const Pieces *pieces;
    Shared *shared;
    size_t piece; /* the one in hand */
    size_t reserved_bytes;
} Participant;

static bool keeps_to_one_core;
static Participant *this_copy; /* NULL in the first process */

size_t parallel_cores(void) {
    return keeps_to_one_core ? 1 : os_cores();
}

void parallel_keep_to_one_core(void) {
    keeps_to_one_core = true;
}

static char *handed_back(const Participant *self) {
    return self->shared->results + self->pieces->count * self->pieces->result_bytes;
}

void parallel_reserve(size_t bytes) {
    if (!this_copy || bytes <= this_copy->reserved_bytes) return;
    size_t more = bytes - this_copy->reserved_bytes;
    this_copy->reserved_bytes = bytes;
    if (atomic_fetch_add(&this_copy->shared->reserved_bytes, more) + more <= LIMIT_PARALLEL_BYTES)
        return;
    handed_back(this_copy)[this_copy->piece] = true;
    os_exit_now(EXIT_SUCCESS, "");
}

/* A result is published whole, so that a process that dies leaves zeros. */
static void do_piece(const Participant *self) {
    const Pieces *pieces = self->pieces;
    g_autofree void *result = g_malloc0(pieces->result_bytes);
    bool goes_on = pieces->work(pieces->context, self->piece, result);
    memcpy(self->shared->results + self->piece * pieces->result_bytes, result,
           pieces->result_bytes);
    if (!goes_on) self->shared->next_piece = pieces->count;
}

static void take_pieces(Participant *self) {
    while ((self->piece = self->shared->next_piece++) < self->pieces->count) do_piece(self);
}

static void work_as_copy(void *self) {
    this_copy = self;
    take_pieces(self);
}

void *parallel_run(const Pieces *pieces) {
    size_t result_bytes = pieces->count * pieces->result_bytes;
    size_t shared_bytes = sizeof(Shared) + result_bytes + pieces->count;
    Participant self = {.pieces = pieces, .shared = os_shared_new(shared_bytes)};
    size_t cores = MIN(MIN(parallel_cores(), pieces->most_cores), LIMIT_PARALLEL_PROCESSES);
    bool kept_to_one_core = keeps_to_one_core;
    keeps_to_one_core |= cores > 1;

    int copies[LIMIT_PARALLEL_PROCESSES];
    for (size_t i = 1; i < cores; i++) copies[i] = os_child_start(work_as_copy, &self);
    take_pieces(&self);
    for (size_t i = 1; i < cores; i++) os_child_wait(copies[i]);
    for (self.piece = 0; self.piece < pieces->count; self.piece++)
        if (handed_back(&self)[self.piece]) do_piece(&self);

    keeps_to_one_core = kept_to_one_core;
    void *results = g_memdup2(self.shared->results, result_bytes);
    os_shared_free(self.shared, shared_bytes);
    return results;
}
