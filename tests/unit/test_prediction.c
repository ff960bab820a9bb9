/* Which predictions say the same as a reply. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "lab/prediction.h"

#define ENTRIES                                                                                    \
    "1) 1) \"5-0\"\n   2) 1) \"n\"\n      2) \"1\"\n2) 1) \"5-1\"\n   2) 1) \"n\"\n      2) "      \
    "\"2\"\n"

static void each_prediction_gets_its_mark(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *predicted, *reply;
        PredictionMark mark;
    } cases[] = {
        {"3", "(integer) 3\n", PREDICTION_RIGHT},
        {"? (Integer)３  # three", "(integer) 3\n", PREDICTION_RIGHT},
        {"(integer 3)", "(integer) 3\n", PREDICTION_RIGHT},
        {"（integer 3）", "(integer) 3\n", PREDICTION_RIGHT},
        {"(3)", "(integer) 3\n", PREDICTION_RIGHT},
        {"Three entries.", "(integer) 3\n", PREDICTION_RIGHT},
        {"3。", "(integer) 3\n", PREDICTION_RIGHT},
        {"=> 3", "(integer) 3\n", PREDICTION_RIGHT},
        {"3.5", "(integer) 3\n", PREDICTION_WRONG},
        {"not 3", "(integer) 3\n", PREDICTION_WRONG},
        {"3 or 4", "(integer) 3\n", PREDICTION_WRONG},
        {"(integer 4) 3", "(integer) 3\n", PREDICTION_WRONG},
        {"–3", "(integer) 3\n", PREDICTION_WRONG},
        {"92–7", "\"92-7\"\n", PREDICTION_RIGHT},
        {"«92 — 7»", "\"92-7\"\n", PREDICTION_RIGHT},
        {"「９２－７」", "\"92-7\"\n", PREDICTION_RIGHT},
        {"b'92\u20117\u200b'", "\"92-7\"\n", PREDICTION_RIGHT},
        {"92 7", "\"92-7\"\n", PREDICTION_WRONG},
        {"1,700,000,000,030-1", "\"1700000000030-1\"\n", PREDICTION_RIGHT},
        {"nil", "\"false\"\n", PREDICTION_WRONG},
        {"1", "\"one\"\n", PREDICTION_WRONG},
        {"one", "\"one\"\n", PREDICTION_RIGHT},
        {"not nil", "(nil)\n", PREDICTION_WRONG},
        {"(empty list or set)", "(empty array)\n", PREDICTION_RIGHT},
        {"An error.", "(error) ERR The ID is smaller\n", PREDICTION_RIGHT},
        {"error: 5-0 is too small", "(error) ERR The ID is smaller\n", PREDICTION_RIGHT},
        {"no error", "(error) ERR The ID is smaller\n", PREDICTION_WRONG},
        {"error or 5-0", "(error) ERR The ID is smaller\n", PREDICTION_WRONG},
        {"error 或 5-0", "(error) ERR The ID is smaller\n", PREDICTION_WRONG},
        {"error\n5-0", "(error) ERR The ID is smaller\n", PREDICTION_WRONG},
        {"s", "1) 1) \"s\"\n   2) (empty array)\n", PREDICTION_WRONG},
        {"[['s', []]]", "1) 1) \"s\"\n   2) (empty array)\n", PREDICTION_RIGHT},
        {"5-0 and 5-1", ENTRIES, PREDICTION_RIGHT},
        {"5–0; 5–1", ENTRIES, PREDICTION_RIGHT},
        {"1. 5-0\n2. 5-1", ENTRIES, PREDICTION_RIGHT},
        {"- 5-0\n- 5-1", ENTRIES, PREDICTION_RIGHT},
        {"5-0 (n 1), 5-1 (n 2)", ENTRIES, PREDICTION_RIGHT},
        {"[('5-0', {'n': '1'}), ('5-1', {'n': '2'})]", ENTRIES, PREDICTION_RIGHT},
        {"5-0 (n 2), 5-1 (n 1)", ENTRIES, PREDICTION_WRONG},
        {"5-0 5-1 5-2", ENTRIES, PREDICTION_WRONG},
        {"-3", "(integer) 3\n", PREDICTION_WRONG},
        {"3 4", "(integer) 3\n", PREDICTION_WRONG},
        {"？", "(integer) 3\n", PREDICTION_MISSING},
        {"", "(nil)\n", PREDICTION_MISSING},
        {"“5-0”", "\"5-0\"\n", PREDICTION_RIGHT},
        {"5", "\"5-0\"\n", PREDICTION_WRONG},
        {"null", "(nil)\n", PREDICTION_RIGHT},
        {"false", "(nil)\n", PREDICTION_RIGHT},
        {"empty", "(nil)\n", PREDICTION_WRONG},
        {"nothing", "(nil)\n", PREDICTION_UNCLEAR},
        {"None", "(empty array)\n", PREDICTION_UNCLEAR},
        {"no entries", "1) 1) \"s\"\n   2) (empty array)\n", PREDICTION_UNCLEAR},
        {"空", "(empty array)\n", PREDICTION_UNCLEAR},
        {"nothing", ENTRIES, PREDICTION_WRONG},
        {"{}", "(empty array)\n", PREDICTION_RIGHT},
        {"an empty list", "(empty array)\n", PREDICTION_RIGHT},
        {"[]", "(empty array)\n", PREDICTION_RIGHT},
        {"empty", "1) 1) \"s\"\n   2) (empty array)\n", PREDICTION_RIGHT},
        {"nil", "1) 1) \"s\"\n   2) (empty array)\n", PREDICTION_WRONG},
        {"(error) too small", "(error) ERR The ID is smaller\n", PREDICTION_RIGHT},
        {"ERR", "(error) ERR The ID is smaller\n", PREDICTION_RIGHT},
        {"error", "OK\n", PREDICTION_WRONG},
        {"5-0, 5-1", ENTRIES, PREDICTION_RIGHT},
        {"1)1)5-0 2)[n 1] 2)1)5-1 2)[n 2]", ENTRIES, PREDICTION_RIGHT},
        {"5-1 5-0", ENTRIES, PREDICTION_WRONG},
        {"5-0", ENTRIES, PREDICTION_WRONG},
        {"5-0 n 1 5-1 n 3", ENTRIES, PREDICTION_WRONG},
        {"5-0 n 1 ?", ENTRIES, PREDICTION_MISSING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (prediction_mark(cases[i].predicted, cases[i].reply, STR("xrange"), NULL) !=
            cases[i].mark)
            fail_msg("'%s' is misjudged", cases[i].predicted);
}

static void ids_alone_do_only_for_a_read(G_GNUC_UNUSED void **state) {
    assert_int_equal(prediction_mark("5-0", "1) \"5-0\"\n2) \"bob\"\n", STR("XPENDING"), NULL),
                     PREDICTION_WRONG);
}

static void nothing_in_place_of_one_value_is_nil(G_GNUC_UNUSED void **state) {
    assert_int_equal(prediction_mark("Nothing", "(nil)\n", STR("LPOP"), NULL), PREDICTION_RIGHT);
    assert_int_equal(prediction_mark("None", "(nil)\n", STR("LPOP"), NULL), PREDICTION_RIGHT);
    assert_int_equal(prediction_mark("None", "\"job1\"\n", STR("LPOP"), NULL), PREDICTION_WRONG);
    assert_int_equal(prediction_mark("none", "none\n", STR("TYPE"), NULL), PREDICTION_RIGHT);
    assert_int_equal(prediction_mark("nil", "none\n", STR("TYPE"), NULL), PREDICTION_WRONG);
}

static void the_fields_that_were_asked_for_are_enough(G_GNUC_UNUSED void **state) {
    const char *reply = "1) 1) \"name\"\n   2) \"g\"\n   3) \"pending\"\n   4) (integer) 2\n"
                        "   5) \"lag\"\n   6) (integer) 6\n";
    char *fields[] = {"pending", "lag", NULL};
    const char *right[] = {"2 6", "pending: 2, lag: 6", "4) 2\n6) 6"};
    const char *wrong[] = {"6 2", "lag 2 pending 6", "2", "2 6 6"};
    for (size_t i = 0; i < G_N_ELEMENTS(right); i++)
        assert_int_equal(prediction_mark(right[i], reply, STR("XINFO"), fields), PREDICTION_RIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_int_equal(prediction_mark(wrong[i], reply, STR("XINFO"), fields), PREDICTION_WRONG);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_prediction_gets_its_mark),
        cmocka_unit_test(the_fields_that_were_asked_for_are_enough),
        cmocka_unit_test(ids_alone_do_only_for_a_read),
        cmocka_unit_test(nothing_in_place_of_one_value_is_nil),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
