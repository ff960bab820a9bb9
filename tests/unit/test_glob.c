#include "base/glob.h"

#include <fnmatch.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void agrees_with_the_c_library(G_GNUC_UNUSED void **state) {
    static const char *const pieces[] = {"a", "b", "*", "*", "?", "[ab]", "[^a]", "[b-c]", "\\*"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) pattern = g_string_new(NULL);
        char text[8] = "";
        for (int left = g_rand_int_range(random, 0, 6); left > 0; left--)
            g_string_append(pattern, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
        for (int at = g_rand_int_range(random, 0, 6); at >= 0; at--)
            text[at] = "aabc*"[g_rand_int_range(random, 0, 5)];
        assert_int_equal(glob_matches(str_of_buffer(pattern), str_of(text)),
                         fnmatch(pattern->str, text, 0) == 0);
    }
}

/* A matcher that backtracks over every star would never finish this. */
static void many_stars_are_no_trap(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (int i = 0; i < 200; i++) g_string_append(pattern, "a*");
    g_autofree char *text = g_strnfill(1000, 'a');
    assert_true(glob_matches(str_of_buffer(pattern), str_of(text)));
    assert_false(glob_matches(str_of_buffer(g_string_append(pattern, "b")), str_of(text)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_c_library),
        cmocka_unit_test(many_stars_are_no_trap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
