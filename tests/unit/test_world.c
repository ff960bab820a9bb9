/* The event queue, the fault grammar, replay tokens and the arena, on seeded random input. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"
#include "base/draw.h"
#include "base/limits.h"
#include "base/text.h"
#include "lab/token.h"
#include "world/timers.h"

static int64_t pick(int64_t low, int64_t high) {
    static uint64_t ordinal;
    return draw_between(draw(7, 0, ordinal++), low, high);
}

static void timers_come_out_by_time_then_rank_then_arrival(G_GNUC_UNUSED void **state) {
    Timers timers = {0};
    for (uint64_t i = 0; i < 5000; i++)
        timers_add(&timers,
                   (Timer){.at_ms = pick(0, 40), .rank = (uint64_t)pick(0, 3), .ticket = i});
    int64_t last = -1;
    for (int i = 0; i < 5000; i++) {
        Timer timer = timers_take(&timers);
        int64_t order = (timer.at_ms * 4 + (int64_t)timer.rank) * 5000 + (int64_t)timer.ticket;
        assert_true(order > last);
        last = order;
    }
    assert_int_equal(timers_next_ms(&timers), INT64_MAX);
    timers_clear(&timers);
}

static Fault random_fault(void) {
    static const char *const actors[] = {"", "worker:1", "张: 三"}, *const actions[] = {"XACK",
                                                                                        "delivery"};
    for (;;) {
        Fault fault = {.kind = (FaultKind)pick(0, FAULT_KINDS - 1),
                       .anchor = (Anchor)pick(0, ANCHOR_KINDS - 1),
                       .actor = actors[pick(0, 2)],
                       .nth = pick(1, 100000)};
        fault.action = fault.anchor <= ANCHOR_AFTER ? actions[pick(0, 1)] : "";
        fault.command = fault_has_command(fault.kind) ? "bob> XTRIM a:b MAXLEN 0" : "";
        fault.repeats = pick(0, 1) * pick(0, 20);
        bool lasts = fault.kind <= FAULT_PAUSE || fault.kind == FAULT_SLOW ||
                     fault.kind == FAULT_CLOCK || fault.kind == FAULT_FREEZE;
        fault.ms = lasts ? pick(-2, 2) * pick(1, 3) * (pick(0, 1) ? 1 : 30000) : 0;
        if (fault.kind != FAULT_POISON && !fault_problem(&fault)) return fault;
    }
}

static void assert_same_fault(const Fault *a, const Fault *b) {
    assert_int_equal(a->kind, b->kind);
    assert_int_equal(a->anchor, b->anchor);
    assert_int_equal(a->nth, b->nth);
    assert_int_equal(a->ms, b->ms);
    assert_int_equal(a->repeats, b->repeats);
    assert_string_equal(a->actor, b->actor);
    assert_string_equal(a->action, b->action);
    assert_string_equal(a->command, b->command);
}

static void a_written_fault_reads_back(G_GNUC_UNUSED void **state) {
    for (int i = 0; i < 3000; i++) {
        Fault fault = random_fault(), again;
        g_autoptr(GString) text = g_string_new(NULL);
        fault_append(text, &fault);
        if (!fault_parse(str_of_buffer(text), &again, NULL)) fail_msg("%s", text->str);
        assert_same_fault(&fault, &again);
    }
}

static void a_colon_in_a_name_is_not_printed_as_a_command(G_GNUC_UNUSED void **state) {
    const char *written = "do after \"a:b\" 1: PING";
    Fault fault;
    assert_true(fault_parse(str_of(written), &fault, NULL));
    g_autoptr(GString) text = g_string_new(NULL);
    fault_append(text, &fault);
    assert_string_equal(text->str, written);
}

static void a_senseless_fault_says_why(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {{"explode alice", "must start with one of crash"},
                                           {"crash alice", "say when"},
                                           {"crash at 1s", "name the actor"},
                                           {"pause alice after XACK", "say how long"},
                                           {"fail alice after send_mail", "'during'"},
                                           {"crash alice before delivery", "only 'after'"},
                                           {"crash alice after XACK 0", "out of range"},
                                           {"kill at 1s please", "left over"},
                                           {"crash \"\\xff\" at 1s", "not text"},
                                           {"crash \"a\\x00b\" at 1s", "not text"},
                                           {"do at 1s: ECHO \033", "cannot be shown"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Fault fault;
        g_autoptr(GError) error = NULL;
        assert_false(fault_parse(str_of(cases[i][0]), &fault, &error));
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

static void a_token_reads_back_and_any_changed_character_is_noticed(G_GNUC_UNUSED void **state) {
    for (int i = 0; i < 300; i++) {
        g_autoptr(Schedule) schedule = schedule_new((uint64_t)pick(0, INT64_MAX));
        for (int64_t count = pick(0, 4); count > 0; count--) {
            Fault fault = random_fault();
            g_array_append_val(schedule->faults, fault);
        }
        if (pick(0, 1)) schedule->values = json_pack("{s[ii]ss}", "gap", 0, i, "to", "张");
        g_autofree char *token = token_write(schedule, NULL);
        g_autoptr(Schedule) again = token_read(token, NULL, NULL);
        assert_non_null(again);
        assert_int_equal(again->seed, schedule->seed);
        assert_true(schedule->values ? json_equal(again->values, schedule->values)
                                     : !again->values);
        assert_int_equal(again->faults->len, schedule->faults->len);
        for (guint j = 0; j < again->faults->len; j++)
            assert_same_fault(&g_array_index(schedule->faults, Fault, j),
                              &g_array_index(again->faults, Fault, j));

        char *character = token + pick(0, (int64_t)strlen(token) - 1);
        *character = *character == 'A' ? 'B' : 'A';
        assert_null(token_read(token, NULL, NULL));
    }
}

static void blocks_never_overlap_and_a_restore_undoes_everything(G_GNUC_UNUSED void **state) {
    enum { BLOCKS = 200 };
    Arena *arena = arena_new(64 * MIB);
    char *kept = arena_resize(arena, NULL, 0, 8), *blocks[BLOCKS] = {NULL};
    size_t sizes[BLOCKS] = {0};
    memcpy(kept, "before", 7);
    arena_save(arena, (Str){arena_resize(arena, NULL, 0, 1000), 1000});
    void *first = arena_resize(arena, NULL, 0, 40);

    for (int round = 0; round < 20000; round++) {
        int i = (int)pick(0, BLOCKS - 1);
        size_t size = (size_t)pick(0, 1 << pick(0, 14)), shared = MIN(size, sizes[i]);
        blocks[i] = arena_resize(arena, blocks[i], sizes[i], size);
        assert_true(shared == 0 || (blocks[i][0] == (char)i && blocks[i][shared - 1] == (char)i));
        if ((sizes[i] = size)) memset(blocks[i], i, size);
    }
    assert_null(arena_resize(arena, NULL, 0, 64 * MIB));
    memcpy(kept, "after", 6);
    arena_restore(arena);
    assert_string_equal(kept, "before");
    assert_ptr_equal(arena_resize(arena, NULL, 0, 40), first);
    arena_free(arena);
}

static void integers_are_written_as_printf_writes_them(G_GNUC_UNUSED void **state) {
    for (int i = 0; i < 20000; i++) {
        uint64_t value = i < 1100 ? (uint64_t)i : draw_mix((uint64_t)i) >> pick(0, 63);
        char text[INT_TEXT_MAX];
        text[uint_to_text(value, text)] = '\0';
        g_autofree char *expected = g_strdup_printf("%" G_GUINT64_FORMAT, value);
        assert_string_equal(text, expected);
    }
}

static void a_number_gains_a_digit_at_each_power_of_ten(G_GNUC_UNUSED void **state) {
    char text[INT_TEXT_MAX];
    uint64_t power = 1;
    for (size_t zeros = 1; zeros <= 19; zeros++) {
        power *= 10;
        assert_int_equal(uint_to_text(power - 1, text), zeros);
        assert_int_equal(uint_to_text(power, text), zeros + 1);
    }
    assert_int_equal(uint_to_text(UINT64_MAX, text), 20);
}

static void every_byte_of_a_word_is_copied_and_compared(G_GNUC_UNUSED void **state) {
    g_autofree char *letters = g_ascii_strup("abcdefghijklmnopqrstuvwxyz", -1);
    for (size_t length = 0; length <= strlen(letters); length++) {
        char copy[32] = "";
        bytes_copy(copy, letters, length);
        assert_int_equal(strlen(copy), length);
        assert_memory_equal(copy, letters, length);
        assert_true(bytes_equal(copy, letters, length));
        for (size_t i = 0; i < length; i++) {
            copy[i] = '?';
            assert_false(bytes_equal(copy, letters, length));
            copy[i] = letters[i];
        }
    }
}

static void durations_are_read_as_people_write_them(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *text;
        int64_t ms;
    } good[] = {{"250", 250},   {"250ms", 250},  {"1.5s", 1500},
                {"-5S", -5000}, {"+2m", 120000}, {"1h", 3600000}};
    static const char *const bad[] = {"",        "s", "1.5", "5 s", "1d", "99999999999999999999",
                                      "9999999h"};
    int64_t ms;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        assert_true(text_to_duration(str_of(good[i].text), &ms));
        assert_int_equal(ms, good[i].ms);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(text_to_duration(str_of(bad[i]), &ms));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_come_out_by_time_then_rank_then_arrival),
        cmocka_unit_test(a_written_fault_reads_back),
        cmocka_unit_test(a_senseless_fault_says_why),
        cmocka_unit_test(a_colon_in_a_name_is_not_printed_as_a_command),
        cmocka_unit_test(a_token_reads_back_and_any_changed_character_is_noticed),
        cmocka_unit_test(blocks_never_overlap_and_a_restore_undoes_everything),
        cmocka_unit_test(integers_are_written_as_printf_writes_them),
        cmocka_unit_test(a_number_gains_a_digit_at_each_power_of_ten),
        cmocka_unit_test(every_byte_of_a_word_is_copied_and_compared),
        cmocka_unit_test(durations_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests_name("world", tests, NULL, NULL);
}
