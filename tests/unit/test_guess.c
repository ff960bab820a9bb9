/* Which predictions say the same as a reply. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "lab/guess.h"

#define ENTRIES                                                                                    \
    "1) 1) \"5-0\"\n   2) 1) \"n\"\n      2) \"1\"\n2) 1) \"5-1\"\n   2) 1) \"n\"\n      2) "      \
    "\"2\"\n"

static void each_prediction_gets_its_mark(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *predicted, *reply;
        Guess guess;
    } cases[] = {
        {"3", "(integer) 3\n", GUESS_RIGHT},
        {"? (Integer)３  # three", "(integer) 3\n", GUESS_RIGHT},
        {"-3", "(integer) 3\n", GUESS_WRONG},
        {"3 4", "(integer) 3\n", GUESS_WRONG},
        {"？", "(integer) 3\n", GUESS_MISSING},
        {"", "(nil)\n", GUESS_MISSING},
        {"“5-0”", "\"5-0\"\n", GUESS_RIGHT},
        {"5", "\"5-0\"\n", GUESS_WRONG},
        {"null", "(nil)\n", GUESS_RIGHT},
        {"false", "(nil)\n", GUESS_RIGHT},
        {"empty", "(nil)\n", GUESS_WRONG},
        {"nothing", "(nil)\n", GUESS_UNCLEAR},
        {"None", "(empty array)\n", GUESS_UNCLEAR},
        {"no entries", "1) 1) \"s\"\n   2) (empty array)\n", GUESS_UNCLEAR},
        {"空", "(empty array)\n", GUESS_UNCLEAR},
        {"nothing", ENTRIES, GUESS_WRONG},
        {"{}", "(empty array)\n", GUESS_RIGHT},
        {"an empty list", "(empty array)\n", GUESS_RIGHT},
        {"[]", "(empty array)\n", GUESS_RIGHT},
        {"empty", "1) 1) \"s\"\n   2) (empty array)\n", GUESS_RIGHT},
        {"nil", "1) 1) \"s\"\n   2) (empty array)\n", GUESS_WRONG},
        {"(error) too small", "(error) ERR The ID is smaller\n", GUESS_RIGHT},
        {"ERR", "(error) ERR The ID is smaller\n", GUESS_RIGHT},
        {"error", "OK\n", GUESS_WRONG},
        {"5-0, 5-1", ENTRIES, GUESS_RIGHT},
        {"1)1)5-0 2)[n 1] 2)1)5-1 2)[n 2]", ENTRIES, GUESS_RIGHT},
        {"5-1 5-0", ENTRIES, GUESS_WRONG},
        {"5-0", ENTRIES, GUESS_WRONG},
        {"5-0 n 1 5-1 n 3", ENTRIES, GUESS_WRONG},
        {"5-0 n 1 ?", ENTRIES, GUESS_MISSING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (guess_judge(cases[i].predicted, cases[i].reply, STR("xrange")) != cases[i].guess)
            fail_msg("'%s' is misjudged", cases[i].predicted);
}

static void ids_alone_do_only_for_a_read(G_GNUC_UNUSED void **state) {
    assert_int_equal(guess_judge("5-0", "1) \"5-0\"\n2) \"bob\"\n", STR("XPENDING")), GUESS_WRONG);
}

static void nothing_in_place_of_one_value_is_nil(G_GNUC_UNUSED void **state) {
    assert_int_equal(guess_judge("Nothing", "(nil)\n", STR("LPOP")), GUESS_RIGHT);
    assert_int_equal(guess_judge("None", "(nil)\n", STR("LPOP")), GUESS_RIGHT);
    assert_int_equal(guess_judge("None", "\"job1\"\n", STR("LPOP")), GUESS_WRONG);
    assert_int_equal(guess_judge("none", "none\n", STR("TYPE")), GUESS_RIGHT);
    assert_int_equal(guess_judge("nil", "none\n", STR("TYPE")), GUESS_WRONG);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_prediction_gets_its_mark),
        cmocka_unit_test(ids_alone_do_only_for_a_read),
        cmocka_unit_test(nothing_in_place_of_one_value_is_nil),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
