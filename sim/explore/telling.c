#include "explore/telling.h"

#include "lab/code.h"

/* From the least telling. An outcome that differs shows only that something went wrong somewhere.
 * Something that never happened has no line of the answer to point at, and is often the result of
 * something wrong that did happen. An error comes before all that it kept from happening. */
typedef enum { TELLS_OUTCOME, TELLS_ABSENCE, TELLS_EVENT, TELLS_ERROR } Tells;

static Tells what_it_tells(const Lab *lab, const Result *result, size_t check) {
    if (check == CHECK_RUNS) return TELLS_ERROR;
    if (check < lab->code->first_declared_check) return TELLS_OUTCOME;
    /* The checks of the other kinds are tasks, which a student takes in order. */
    if (!lab->kind->is_explored) return TELLS_EVENT;
    const Failure *failure = run_failure(result->run, check);
    return failure && failure->is_at_step ? TELLS_EVENT : TELLS_ABSENCE;
}

/* Among equals, the lab's own order decides. */
const Result *telling_failure(const Verdict *verdict) {
    const Result *best = NULL;
    Tells most = TELLS_OUTCOME;
    for (guint check = 0; check < verdict->results->len; check++) {
        const Result *result = &g_array_index(verdict->results, Result, check);
        if (result->passed || !result->judged) continue;
        Tells tells = what_it_tells(verdict->target->lab, result, check);
        if (best && tells <= most) continue;
        best = result;
        most = tells;
    }
    return best;
}
