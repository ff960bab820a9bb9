#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/say.h"

static void places_are_filled_by_name_in_any_order(void **state) {
    (void)state;
    size_t count = 3;
    g_autofree char *text =
        say("{count} of {who}'s took {time}, not {counted}; {count}", PLACE(counted, -1),
            PLACE(who, STR("ann")), PLACE(count, count), PLACE_DURATION(time, 5000));
    assert_string_equal(text, "3 of ann's took 5s, not -1; 3");
}

static void values_and_other_braces_stay_text(void **state) {
    (void)state;
    g_autofree char *text =
        say("{name} {} {{age}} {nobody} %s {", PLACE(name, "{age}"), PLACE(age, 7));
    assert_string_equal(text, "{age} {} {7} {nobody} %s {");
    g_autofree char *plain = say("No places.");
    assert_string_equal(plain, "No places.");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(places_are_filled_by_name_in_any_order),
                                       cmocka_unit_test(values_and_other_braces_stay_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
