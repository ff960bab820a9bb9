#include "base/crew.h"

#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_in_crew;

/* In memory that the processes share. */
typedef struct {
    atomic_size_t taken;
    char results[];
} Board;

size_t crew_cores(void) {
    static size_t count;
    cpu_set_t cores;
    if (!count)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    return is_in_crew ? 1 : count;
}

void crew_join(int parent_pid) {
    is_in_crew = true;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent_pid) _exit(EXIT_FAILURE);
}

static void work_through(const Pieces *pieces, Board *board) {
    g_autofree void *result = g_malloc(pieces->result_bytes);
    for (size_t piece; (piece = atomic_fetch_add(&board->taken, 1)) < pieces->count;) {
        bool goes_on =
            pieces->work(pieces->context, piece, memset(result, 0, pieces->result_bytes));
        memcpy(board->results + piece * pieces->result_bytes, result, pieces->result_bytes);
        if (!goes_on) board->taken = pieces->count;
    }
}

void *crew_share(const Pieces *pieces) {
    size_t bytes = pieces->count * pieces->result_bytes;
    Board *board = mmap(NULL, sizeof *board + bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(board != MAP_FAILED);
    size_t cores = MIN(crew_cores(), pieces->most_cores);
    g_autofree pid_t *others = g_new0(pid_t, cores);
    pid_t parent = getpid();
    for (size_t i = 1; i < cores; i++) {
        if ((others[i] = fork()) != 0) continue;
        crew_join(parent);
        work_through(pieces, board);
        _exit(EXIT_SUCCESS);
    }
    bool was_in_crew = is_in_crew;
    is_in_crew |= cores > 1;
    work_through(pieces, board);
    is_in_crew = was_in_crew;
    for (size_t i = 1; i < cores; i++)
        if (others[i] > 0) waitpid(others[i], NULL, 0);

    void *results = g_memdup2(board->results, bytes);
    munmap(board, sizeof *board + bytes);
    return results;
}
