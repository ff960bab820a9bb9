/* Lists, hashes, sets and sorted sets, against plain arrays that do the same slowly. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/draw.h"
#include "model/list.h"
#include "model/set.h"
#include "model/zset.h"

enum { STEPS = 5000, NAMES = 8 };

static Str name_of(size_t number) {
    return (Str){&"abcdefgh"[number], 1};
}

static void remove_letters(GString *letters, char letter, ListEnd from, size_t most) {
    for (char *at; most-- && (at = (from == LIST_LEFT ? strchr : strrchr)(letters->str, letter));)
        g_string_erase(letters, at - letters->str, 1);
}

static void a_list_is_like_a_row_of_letters(G_GNUC_UNUSED void **state) {
    List *list = list_new();
    g_autoptr(GString) letters = g_string_new(NULL);
    for (uint64_t step = 0; step < STEPS; step++) {
        Str name = name_of(draw(1, 0, step) % NAMES);
        ListEnd end = draw(1, 1, step) % 2;
        uint64_t action = draw(1, 2, step) % 4;
        size_t before = letters->len;
        if (action < 2) {
            list_push(list, end, name);
            g_string_insert_c(letters, end == LIST_LEFT ? 0 : -1, name.data[0]);
        } else if (action == 2 && before > 0) {
            g_autofree Str *popped = list_pop(list, end);
            assert_int_equal(popped->data[0], letters->str[end == LIST_LEFT ? 0 : before - 1]);
            remove_letters(letters, popped->data[0], end, 1);
        } else {
            remove_letters(letters, name.data[0], end, 2);
            assert_int_equal(list_remove(list, name, end, 2), before - letters->len);
        }
        List *copy = list_copy(list);
        assert_int_equal(list_length(copy), letters->len);
        assert_int_equal(list_bytes(copy), list_bytes(list));
        for (size_t i = 0; i < letters->len; i++)
            assert_int_equal(list_at(copy, i).data[0], letters->str[i]);
        list_free(copy);
    }
    list_free(list);
}

static void a_sorted_set_stays_in_order(G_GNUC_UNUSED void **state) {
    Zset *zset = zset_new();
    int scores[NAMES] = {0}; /* 0 for one that is no member */
    for (uint64_t step = 0; step < STEPS; step++) {
        size_t number = draw(2, 0, step) % NAMES, rank = 0;
        int score = (int)(draw(2, 1, step) % 4);
        if (score)
            zset_put(zset, name_of(number), score);
        else
            assert_int_equal(zset_remove(zset, name_of(number)), scores[number] != 0);
        scores[number] = score;

        Zset *copy = zset_copy(zset);
        for (score = 1; score < 4; score++)
            for (number = 0; number < NAMES; number++)
                if (scores[number] == score)
                    assert_ptr_equal(zset_at(copy, rank++), zset_find(copy, name_of(number)));
        assert_int_equal(zset_length(zset), rank);
        assert_int_equal(zset_bytes(copy), zset_bytes(zset));
        zset_free(copy);
    }
    zset_free(zset);
}

static void append_field(void *text, Str name, Str value) {
    g_string_append_printf(text, "%.*s%.*s ", STR_ARG(name), STR_ARG(value));
}

static void expect_fields(const Hash *hash, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    hash_each(hash, append_field, text);
    assert_string_equal(text->str, expected);
}

static void a_field_keeps_its_place_until_it_is_removed(G_GNUC_UNUSED void **state) {
    Hash *hash = hash_new();
    for (size_t i = 3; i-- > 0;) assert_true(hash_set(hash, name_of(i), STR("1")));
    assert_false(hash_set(hash, STR("c"), STR("22")));
    assert_true(hash_remove(hash, STR("b")));
    assert_true(hash_set(hash, STR("b"), STR("3")));
    Hash *copy = hash_copy(hash);
    assert_int_equal(hash_bytes(copy), hash_bytes(hash));
    hash_free(hash);
    expect_fields(copy, "c22 a1 b3 ");
    hash_free(copy);
}

static void a_set_is_ascending_until_it_meets_a_word(G_GNUC_UNUSED void **state) {
    static const char *const members[] = {"10", "-2", "9", "x", "1"};
    Set *set = set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) set_add(set, str_of(members[i]));
    hash_remove(set->members, STR("x"));
    Set *copy = set_copy(set);
    set_free(set);
    expect_fields(set_in_order(copy), "-2 9 10 1 ");
    set_free(copy);
}

static void every_score_reads_back_from_its_text(G_GNUC_UNUSED void **state) {
    for (uint64_t step = 0; step < STEPS; step++) {
        double fraction = (double)(int64_t)draw(3, 0, step);
        int most = step % 2 ? 90 : 1100;
        double score = ldexp(fraction, (int)draw_between(draw(3, 1, step), -most, most) - 63);
        char text[SCORE_TEXT_MAX];
        size_t length = score_to_text(score, text);
        assert_int_equal(length, strlen(text));
        assert_true(g_ascii_strtod(text, NULL) == score);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_is_like_a_row_of_letters),
        cmocka_unit_test(a_sorted_set_stays_in_order),
        cmocka_unit_test(a_field_keeps_its_place_until_it_is_removed),
        cmocka_unit_test(a_set_is_ascending_until_it_meets_a_word),
        cmocka_unit_test(every_score_reads_back_from_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
