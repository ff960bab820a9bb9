/* The line diff. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/diff.h"
#include "base/draw.h"

static char *diff(const char *expected, const char *actual) {
    GString *out = g_string_new(NULL);
    diff_append(out, str_of(expected), str_of(actual));
    return g_string_free(out, FALSE);
}

static void assert_diff(const char *expected, const char *actual, const char *shown) {
    g_autofree char *text = diff(expected, actual);
    assert_string_equal(text, shown);
}

static void trailing_blanks_never_count(G_GNUC_UNUSED void **state) {
    assert_diff("", "", "");
    assert_diff("a  \nb\n", "a\nb\t", "");
    assert_diff(" a\n", "a\n", "     1 -  a\n       + a\n");
}

static void changes_come_with_context_and_line_numbers(G_GNUC_UNUSED void **state) {
    assert_diff("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", "a\nb\nc\nD\ne\nf\ng\nh\ni\nj\nk\n",
                "     2   b\n     3   c\n     4 - d\n       + D\n     5   e\n     6   f\n"
                "   ...\n     9   i\n    10   j\n       + k\n");
    assert_diff("a\n", "", "     1 - a\n");
    assert_diff("", "\x1b[2J\n", "       + \\x1b[2J\n");
}

static void a_long_line_is_shown_where_it_differs(G_GNUC_UNUSED void **state) {
    g_autofree char *start = g_strnfill(5000, 'x');
    g_autofree char *left = g_strconcat(start, "left", NULL);
    g_autofree char *right = g_strconcat(start, "right", NULL);
    g_autofree char *text = diff(left, right);
    assert_true(strstr(text, "xleft\n") && strstr(text, "xright\n") && strlen(text) < 200);
}

static void huge_texts_give_a_short_answer(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) left = g_string_new(NULL);
    g_autoptr(GString) right = g_string_new(NULL);
    for (int i = 0; i < 100000; i++) {
        g_string_append(left, "left\n");
        g_string_append(right, "right\n");
    }
    g_autofree char *text = diff(left->str, right->str);
    assert_true(strstr(text, "- left") && strstr(text, "+ right") && strlen(text) < 2000);
    assert_non_null(strstr(text, "and more (100000 lines expected, 100000 found)"));
}

/* Each line is one letter, so applying the diff to the one text must spell the other. */
static void applying_a_diff_gives_the_actual_text(G_GNUC_UNUSED void **state) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        char texts[2][32] = {{0}}, applied[64] = "";
        for (uint64_t t = 0; t < 2; t++)
            for (uint64_t i = 0; i < draw(seed, t, 99) % 12; i++) {
                texts[t][2 * i] = (char)('a' + draw(seed, t, i) % 3);
                texts[t][2 * i + 1] = '\n';
            }
        g_autofree char *text = diff(texts[0], texts[1]);
        g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
        size_t used = 0, length = 0;
        for (char **row = rows; *row && **row; row++) {
            if (strlen(*row) != 10) continue;
            size_t number = g_ascii_strtoull(*row, NULL, 10);
            while (used + 2 < 2 * number) applied[length++] = texts[0][used++];
            if (number) assert_int_equal((*row)[9], texts[0][used]);
            used += number ? 2 : 0;
            if ((*row)[7] == '-') continue;
            applied[length++] = (*row)[9];
            applied[length++] = '\n';
        }
        g_strlcat(applied, texts[0] + used, sizeof applied);
        assert_string_equal(applied, texts[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trailing_blanks_never_count),
        cmocka_unit_test(changes_come_with_context_and_line_numbers),
        cmocka_unit_test(a_long_line_is_shown_where_it_differs),
        cmocka_unit_test(huge_texts_give_a_short_answer),
        cmocka_unit_test(applying_a_diff_gives_the_actual_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
