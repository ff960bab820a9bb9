/* The heap, the max tree, the search and parallel work, beside what is too simple to be wrong. */
#include "base/heap.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "model/store/max_tree.h"
#include "model/store/search.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct {
    HeapIndex heap_index;
    int due;
    bool is_in;
} Item;

static bool is_due_first(const void *a, const void *b) {
    int first = ((const Item *)a)->due, second = ((const Item *)b)->due;
    return first != second ? first < second : a < b;
}

static void a_heap_gives_the_soonest_whatever_is_taken_out(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Item items[100] = {0};
    Heap heap = {.is_before = is_due_first};
    for (int step = 0; step < 20000; step++) {
        Item *item =
            step % 3 || !heap.count ? &items[g_rand_int_range(random, 0, 100)] : heap_first(&heap);
        if (!item->is_in) item->due = g_rand_int_range(random, 0, 50);
        (item->is_in ? heap_remove : heap_add)(&heap, item);
        item->is_in = !item->is_in;

        const Item *soonest = NULL;
        for (item = items; item < items + G_N_ELEMENTS(items); item++)
            if (item->is_in && (!soonest || is_due_first(item, soonest))) soonest = item;
        assert_ptr_equal(heap_first(&heap), soonest);
    }
    heap_clear(&heap);
}

static void a_max_tree_finds_the_next_that_is_higher(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int places = 1; places <= 70; places++) {
        uint32_t plain[72];
        memset(plain, 0xff, sizeof plain);
        MaxTree tree = {0};
        for (int step = 0; step < 500; step++) {
            size_t place = (size_t)g_rand_int_range(random, 0, places);
            max_tree_set(&tree, place, plain[place] = (uint32_t)g_rand_int_range(random, -1, 20));
            size_t from = (size_t)g_rand_int_range(random, 0, places + 2), next = from;
            uint64_t level = (uint64_t)g_rand_int_range(random, -1, 20);
            while (plain[next] != MAX_TREE_HIGHEST && plain[next] <= level) next++;
            assert_int_equal(max_tree_next(&tree, from, level), next);
        }
        max_tree_clear(&tree);
        assert_int_equal(max_tree_get(&tree, 0), MAX_TREE_HIGHEST);
    }
}

typedef struct {
    size_t count, place;
} Sought;

static bool is_before(const void *context, size_t item) {
    const Sought *sought = context;
    assert_true(item < sought->count);
    return item < sought->place;
}

static void a_search_ends_right_from_any_guess(G_GNUC_UNUSED void **state) {
    for (size_t count = 0; count < 40; count++)
        for (size_t place = 0; place <= count; place++)
            for (size_t guess = 0; guess <= count; guess++)
                assert_int_equal(search_from(guess, count, is_before, &(Sought){count, place}),
                                 place);
}

enum { PIECES = 200 };

static bool square_until(void *last, size_t piece, void *result) {
    *(size_t *)result = (piece + 1) * (piece + 1);
    return piece < *(size_t *)last;
}

static void parallel_work_does_every_piece_up_to_the_one_that_stops_it(G_GNUC_UNUSED void **state) {
    for (size_t cores = 1; cores <= 3; cores++) {
        size_t last = 150;
        g_autofree size_t *squares =
            parallel_run(&(Pieces){PIECES, sizeof(size_t), cores, square_until, &last});
        for (size_t i = 0; i <= last; i++) assert_int_equal(squares[i], (i + 1) * (i + 1));
        if (cores == 1) assert_int_equal(squares[last + 1], 0);
    }
}

static bool die_unless_parent(void *parent, G_GNUC_UNUSED size_t piece, void *result) {
    *(pid_t *)result = getpid();
    if (getpid() != *(pid_t *)parent) raise(SIGKILL);
    g_usleep(100);
    return true;
}

static void a_process_that_dies_leaves_no_half_result(G_GNUC_UNUSED void **state) {
    pid_t parent = getpid();
    g_autofree pid_t *done_by =
        parallel_run(&(Pieces){PIECES, sizeof(pid_t), 2, die_unless_parent, &parent});
    size_t done = 0;
    for (size_t i = 0; i < PIECES; i++) {
        assert_true(done_by[i] == parent || done_by[i] == 0);
        done += done_by[i] == parent;
    }
    assert_true(done >= PIECES - 1);
}

static bool need_much_memory(G_GNUC_UNUSED void *context, G_GNUC_UNUSED size_t piece,
                             void *result) {
    g_usleep(100);
    parallel_reserve(LIMIT_PARALLEL_BYTES + 1);
    *(pid_t *)result = getpid();
    return true;
}

static void pieces_that_need_much_memory_are_left_to_the_first_process(G_GNUC_UNUSED void **state) {
    g_autofree pid_t *done_by =
        parallel_run(&(Pieces){PIECES, sizeof(pid_t), 2, need_much_memory, NULL});
    for (size_t i = 0; i < PIECES; i++) assert_int_equal(done_by[i], getpid());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_gives_the_soonest_whatever_is_taken_out),
        cmocka_unit_test(a_max_tree_finds_the_next_that_is_higher),
        cmocka_unit_test(a_search_ends_right_from_any_guess),
        cmocka_unit_test(parallel_work_does_every_piece_up_to_the_one_that_stops_it),
        cmocka_unit_test(a_process_that_dies_leaves_no_half_result),
        cmocka_unit_test(pieces_that_need_much_memory_are_left_to_the_first_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
