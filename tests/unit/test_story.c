/* Steps in words. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lab/run.h"
#include "report/story.h"

static void each_step_is_one_plain_sentence(G_GNUC_UNUSED void **state) {
    static const char *const steps[][2] = {
        {"> XGROUP CREATE s g 0 MKSTREAM", "The client creates the group g on s."},
        {"al> XREADGROUP GROUP g al BLOCK 0 STREAMS s >", "al waits for an entry."},
        {"> XADD s 1 n 1", "The client adds 1-0."},
        {"", "al is handed 1-0."},
        {"> SIM CRASH al", "al crashes."},
        {"bo> XCLAIM s g bo 5000 1", "bo tries to claim, and gets nothing."},
        {"> SIM ADVANCE 6s", "The client lets time pass: 6s."},
        {"bo> XPENDING s g", "bo searches the pending list, and finds 1 entry."},
        {"bo> XCLAIM s g bo 5000 1", "bo claims 1-0 from al, idle for 6000 ms."},
        {"bo> XACKDEL s g IDS 1 1", "bo acknowledges 1-0, and deletes 1-0."},
        {"bo> XREADGROUP GROUP g bo STREAMS s 0",
         "bo asks for its own pending entries, and has no more."},
        {"bo> XLEN",
         "bo sends XLEN and gets error: ERR wrong number of arguments for 'xlen' command."},
        {"bo> ECHO \"\\x1b[2J\"", "bo sends ECHO and gets \\x1b[2J."},
        {"> SIM RESTART", "The server is killed, and restarts."},
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        g_string_append_printf(text, "%s\n", steps[i][0]);
    g_autoptr(Target) target =
        target_new(TARGET_TRANSCRIPT, NULL, source_new("t", str_of_buffer(text), NULL));
    g_autoptr(Run) run = run_play(target, NULL, &(RunOptions){.keep_steps = true});
    assert_int_equal(trace_length(run->trace), G_N_ELEMENTS(steps));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        story_append_sentence(g_string_truncate(text, 0), trace_step(run->trace, i + 1));
        assert_string_equal(text->str, steps[i][1]);
    }
}

static void a_long_read_keeps_its_options_whole(G_GNUC_UNUSED void **state) {
    g_auto(Words) words = {0};
    words_split(&words, STR("XREADGROUP GROUP mail alice COUNT 10 BLOCK 1000 STREAMS jobs >"),
                false);
    g_autoptr(GString) row = g_string_new(NULL);
    story_append_row(row,
                     &(Step){.actor = "alice", .words = words.items, .word_count = words.count});
    assert_non_null(strstr(row->str, " XREADGROUP ... COUNT 10 BLOCK 1000 ... > "));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_step_is_one_plain_sentence),
                                       cmocka_unit_test(a_long_read_keeps_its_options_whole)};
    return cmocka_run_group_tests_name("story", tests, NULL, NULL);
}
