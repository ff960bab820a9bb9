/* Fuzzes replay tokens of both formats. The input is a format and a token's content, which is
 * sealed here, since no fuzzer would guess a checksum. A token that is accepted must be written
 * again as the same schedule, and must play. */
#include "lab/run.h"
#include "lab/token.h"
#include "same_fault.h"

static void assert_written_again(const Schedule *schedule) {
    g_autofree char *token = token_write(schedule, NULL);
    g_autoptr(Schedule) again = token_read(token, NULL, NULL);
    g_assert_true(again && again->seed == schedule->seed && again->jobs == schedule->jobs);
    g_assert_true(again->setting == schedule->setting);
    g_assert_true(json_object_size(schedule->values) ? json_equal(schedule->values, again->values)
                                                     : !again->values);
    g_assert_cmpuint(again->faults->len, ==, schedule->faults->len);
    for (guint i = 0; i < again->faults->len; i++)
        assert_same_fault(&g_array_index(schedule->faults, Fault, i),
                          &g_array_index(again->faults, Fault, i));
}

static void play(const Schedule *schedule) {
    static Target *target;
    if (!target)
        target =
            target_new(TARGET_SCRIPT, NULL,
                       source_new("workers.lua",
                                  STR("local function work()\n"
                                      "  redis.call('XADD', 'jobs', '*', 'n', 1)\n"
                                      "  redis.call('XREAD', 'BLOCK', 9, 'STREAMS', 'jobs', '$')\n"
                                      "end\n"
                                      "sim.spawn('a', work) sim.spawn('b', work)\n"),
                                  NULL));
    run_free(run_play(target, schedule, &(RunOptions){.keep_steps = true}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *as_typed = g_strndup((const char *)data, size);
    schedule_free(token_read(as_typed, NULL, NULL));
    if (size == 0) return 0;

    g_autofree char *token = token_seal(1 + data[0] % 2, (Str){(const char *)data + 1, size - 1});
    g_autoptr(GError) error = NULL;
    g_autoptr(Schedule) schedule = token_read(token, NULL, &error);
    g_assert_true(!schedule != !error);
    if (!schedule) return 0;
    assert_written_again(schedule);
    play(schedule);
    return 0;
}
