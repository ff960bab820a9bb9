/* How many steps Lua's pattern matcher will take. It runs no instruction that a budget could count,
 * and may backtrack for years. So the search is first gone through here, by the rules of the Lua
 * manual's section 6.4.1, only counting. The results still come from Lua's own library. */
#pragma once

#include "base/str.h"

typedef struct {
    Str subject, pattern;
    size_t start;         /* where in the subject the search begins */
    bool may_anchor;      /* a leading ^ is an anchor, as everywhere but in gmatch */
    int64_t most_matches; /* 1 for find and match */
    int64_t most_steps;   /* counting stops soon after this */
    size_t last_end;      /* where the previous match ended, or SIZE_MAX */
    bool is_lua_5_1;      /* which has no %g */
    bool is_too_deep;     /* counting stopped where Lua 5.4 says "pattern too complex" */
    int64_t matches;      /* how many were found */
} Search;

/* Moves `start` and `last_end` past the matches that it finds. A malformed pattern ends the count
 * where Lua will raise its error. */
int64_t pattern_cost(Search *search);

/* The same for text that is no pattern. It is compared at each place where its first byte is. */
int64_t plain_search_cost(Str subject, Str sought, size_t start, int64_t most_steps);
