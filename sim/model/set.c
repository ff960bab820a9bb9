#include "model/set.h"

static Set *set_of(Hash *members, bool only_integers) {
    Set *set = g_new(Set, 1);
    *set = (Set){members, only_integers, false};
    return set;
}

Set *set_new(void) {
    return set_of(hash_new(), true);
}

Set *set_copy(const Set *set) {
    return set_of(hash_copy(set->members), set->only_integers);
}

void set_free(Set *set) {
    hash_free(set->members);
    g_free(set);
}

static int compare_integers(Str a, Str b) {
    int64_t x = 0, y = 0;
    str_to_int(a, &x);
    str_to_int(b, &y);
    return (x > y) - (x < y);
}

const Hash *set_in_order(Set *set) {
    if (set->only_integers && !set->is_sorted) hash_sort(set->members, compare_integers);
    set->is_sorted = true;
    return set->members;
}

bool set_add(Set *set, Str member) {
    int64_t unused;
    if (set->only_integers && !str_to_int(member, &unused)) {
        set_in_order(set);
        set->only_integers = false;
    }
    set->is_sorted = false;
    return hash_set(set->members, member, STR(""));
}
