/* Fuzzes replay tokens. The input's first byte picks the format, and a script or a lab. The rest is
 * a token's content from the seed on, which is sealed here, since no fuzzer would guess a checksum.
 * A token that is accepted must be written again as the same schedule, and must play. */
#include "base/varint.h"
#include "lab/load.h"
#include "lab/run.h"
#include "lab/token.h"
#include "same_fault.h"

#define WORK "redis.call('XREAD', 'BLOCK', 9, 'STREAMS', 'jobs', '$') redis.call('DEL', 'jobs') "

static void assert_written_again(const Schedule *schedule, const Lab *lab) {
    g_autofree char *token = token_write(schedule, lab);
    g_autoptr(Schedule) again = token_read(token, lab, NULL);
    g_assert_true(again && again->seed == schedule->seed && again->jobs == schedule->jobs);
    g_assert_true(again->setting == schedule->setting);
    g_assert_true(json_object_size(schedule->values) ? json_equal(schedule->values, again->values)
                                                     : !again->values);
    g_assert_cmpuint(again->faults->len, ==, schedule->faults->len);
    for (guint i = 0; i < again->faults->len; i++)
        assert_same_fault(&g_array_index(schedule->faults, Fault, i),
                          &g_array_index(again->faults, Fault, i));
}

static Target *open_target(bool is_lab) {
    if (!is_lab)
        return target_new(TARGET_SCRIPT, NULL,
                          source_new("a.lua", STR("sim.spawn('a', function() " WORK "end)"), NULL));
    Lab *lab = lab_load("tests/fuzz/lab", NULL);
    if (!lab) g_error("run this from the top of the repository");
    return target_new(TARGET_LAB, lab, source_new("a.lua", STR(WORK "send()"), NULL));
}

/* How every token of the lab starts: with its mark and its version. */
static GString *start_content(const Lab *lab) {
    g_autoptr(Schedule) schedule = schedule_new(0);
    g_autofree char *token = token_write(schedule, lab);
    gsize length;
    const uint8_t *start = g_base64_decode_inplace(
        g_strdelimit(g_strdelimit(token + strlen("r1"), "-", '+'), "_", '/'), &length);
    const uint8_t *end = start;
    varint_take(&end);
    varint_take(&end);
    return g_string_new_len((const char *)start, end - start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *as_typed = g_strndup((const char *)data, size);
    schedule_free(token_read(as_typed, NULL, NULL));
    if (size == 0) return 0;

    static Target *targets[2];
    bool is_lab = data[0] & 2;
    if (!targets[is_lab]) targets[is_lab] = open_target(is_lab);
    Target *target = targets[is_lab];
    g_autoptr(GString) content = start_content(target->lab);
    g_string_append_len(content, (const char *)data + 1, (gssize)size - 1);
    g_autofree char *token = token_seal(1 + data[0] % 2, str_of_buffer(content));
    g_autoptr(GError) error = NULL;
    g_autoptr(Schedule) schedule = token_read(token, target->lab, &error);
    g_assert_true(!schedule != !error);
    if (!schedule) return 0;
    assert_written_again(schedule, target->lab);
    run_free(run_play(target, schedule, &(RunOptions){.keep_steps = true}));
    return 0;
}
