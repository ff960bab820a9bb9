/* Markdown on a terminal. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "report/handout.h"

static void assert_shown(const char *markdown, bool colour, const char *shown) {
    g_autoptr(GString) out = g_string_new(NULL);
    handout_append(out, str_of(markdown), 24, colour);
    assert_string_equal(out->str, shown);
}

static void prose_is_folded_and_code_is_not(G_GNUC_UNUSED void **state) {
    assert_shown(
        "# Hi\n\nOne **two**\nthree `a ** b` four five\n\n- six seven eight nine ten eleven\n\n"
        "```redis\n# a comment that is longer than a line\n```\n",
        false,
        "Hi\n══\nOne two three `a ** b`\nfour five\n\n- six seven eight nine\n  ten eleven\n\n"
        "    # a comment that is longer than a line\n");
}

static void tables_line_up_with_wide_characters(G_GNUC_UNUSED void **state) {
    assert_shown("| A | B\\|C |\n|---|---|\n| 消费者 | one who reads a stream |\n", false,
                 "A       B|C\n消费者  one who reads a\n        stream\n");
    assert_shown("| one two six | r.xautoclaim() |\n| ten and a half | b |\n", false,
                 "one two six  r.xautoclaim()\nten and a    b\nhalf\n");
}

static void chinese_breaks_after_its_marks_and_never_before(G_GNUC_UNUSED void **state) {
    assert_shown("`consumer`、`idle`、`deliveries`。\n然后", false,
                 "`consumer`、`idle`、\n`deliveries`。然后\n");
    assert_shown("一二三四五六七八九十百千。", false, "一二三四五六七八九十百\n千。\n");
}

static void only_our_own_escapes_reach_the_terminal(G_GNUC_UNUSED void **state) {
    assert_shown("`a` \033[2J", true, "\033[0m\033[0m\033[36ma\033[0m \\x1b[2J\033[0m\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_is_folded_and_code_is_not),
        cmocka_unit_test(tables_line_up_with_wide_characters),
        cmocka_unit_test(chinese_breaks_after_its_marks_and_never_before),
        cmocka_unit_test(only_our_own_escapes_reach_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
