/* A set. Redis promises no order, but a small set has one that people see: ascending for as long as
 * it has only ever held integers, and from then on newcomers go last. */
#pragma once

#include "model/hash.h"

typedef struct {
    Hash *members;
    bool only_integers;
    bool is_sorted; /* no member has come since it was last put in order */
} Set;

Set *set_new(void);
Set *set_copy(const Set *set);
void set_free(Set *set);

/* Whether the member is new. */
bool set_add(Set *set, Str member);
/* The members, in the order in which they are listed. */
const Hash *set_in_order(Set *set);
