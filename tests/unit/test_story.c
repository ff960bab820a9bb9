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
        {"bo> XACKDEL s g IDS 1 1", "bo acknowledges 1-0. bo deletes 1-0."},
        {"bo> XREADGROUP GROUP g bo STREAMS s 0",
         "bo asks for its own pending entries, and has no more."},
        {"bo> XLEN",
         "bo sends XLEN and gets error: ERR wrong number of arguments for 'xlen' command."},
        {"bo> ECHO \"\\x1b[2J\"", "bo sends ECHO and gets \\x1b[2J."},
        {"bo> XGROUP DELCONSUMER s g al", "bo removes the consumer al."},
        {"bo> XGROUP DELCONSUMER s g al",
         "bo would remove the consumer al, but there is none of that name."},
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

/* The row of a transcript's last step ends in `ending`. */
static void assert_last_row(const char *transcript, const char *ending) {
    g_autoptr(Target) target =
        target_new(TARGET_TRANSCRIPT, NULL, source_new("t", str_of(transcript), NULL));
    g_autoptr(Run) run = run_play(target, NULL, &(RunOptions){.keep_steps = true});
    g_autoptr(GString) row = g_string_new(NULL);
    story_append_row(row, trace_step(run->trace, trace_length(run->trace)), STORY_USUAL_COLUMNS);
    g_strchomp(row->str);
    assert_string_equal(g_strrstr(row->str, "  ") + 2, ending);
}

#define THREE_ENTRIES "XGROUP CREATE s g 0 MKSTREAM\nXADD s 1 n 1\nXADD s 2 n 2\nXADD s 3 n 3\n"
#define READ_ONE(name) "XREADGROUP GROUP g " name " COUNT 1 STREAMS s >\nSIM ADVANCE 1s\n"

static void what_is_said_of_entries_holds_for_each(G_GNUC_UNUSED void **state) {
    assert_last_row(THREE_ENTRIES READ_ONE("al") READ_ONE("bo") "XAUTOCLAIM s g cy 0 0",
                    "took 1-0 from al, idle for 2000 ms; took 2-0 from bo, idle for 1000 ms");
    assert_last_row(THREE_ENTRIES READ_ONE("al") READ_ONE("al") "XAUTOCLAIM s g cy 0 0",
                    "took 1-0 and 2-0 from al, idle for 1000 ms or more");
    assert_last_row(THREE_ENTRIES READ_ONE("al") "SIM ADVANCE 28990\nXCLAIM s g al 0 1 2 FORCE",
                    "took 1-0 again, already its own, idle for 29.9 s; took 2-0");
    assert_last_row(THREE_ENTRIES "XDEL s 2 3 1", "deleted 3 entries, 1-0 to 3-0");
    assert_last_row(THREE_ENTRIES "XADD t 1 n 1\nXREAD COUNT 1 STREAMS s t 0 0",
                    "read 1-0 in s; read 1-0 in t");
    assert_last_row(THREE_ENTRIES "XREADGROUP GROUP g al STREAMS s >\nXDEL s 2\n"
                                  "XREADGROUP GROUP g al STREAMS s 0",
                    "got 1-0 and 3-0 again; got 2-0 again, with no body");
}

static void a_row_does_not_hide_what_went_wrong(G_GNUC_UNUSED void **state) {
    assert_last_row("SET k v\nMULTI\nXADD s 1 n 1\nINCR k\nEXEC",
                    "added 1-0; error: ERR value is not an integer or out of range");
    assert_last_row("WATCH k\nSET k v\nMULTI\nEXEC", "nil (a watched key had changed)");
    assert_last_row("XADD s IDMP p a * n 1\nXADD s IDMP p a * n 1",
                    "1700000000000-0 (a duplicate: nothing was added)");
    assert_last_row(THREE_ENTRIES "XREVRANGE s + -", "3 entries, 3-0 to 1-0");
}

static void a_long_read_keeps_its_options_whole(G_GNUC_UNUSED void **state) {
    g_auto(Words) words = {0};
    words_split(&words, STR("XREADGROUP GROUP mail alice COUNT 10 BLOCK 1000 STREAMS jobs >"),
                false);
    g_autoptr(GString) row = g_string_new(NULL);
    story_append_row(row,
                     &(Step){.actor = "alice", .words = words.items, .word_count = words.count},
                     STORY_USUAL_COLUMNS);
    assert_non_null(strstr(row->str, " XREADGROUP GROUP mail alice COUNT 10 BLOCK 1000 ... > "));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_step_is_one_plain_sentence),
                                       cmocka_unit_test(what_is_said_of_entries_holds_for_each),
                                       cmocka_unit_test(a_row_does_not_hide_what_went_wrong),
                                       cmocka_unit_test(a_long_read_keeps_its_options_whole)};
    return cmocka_run_group_tests_name("story", tests, NULL, NULL);
}
