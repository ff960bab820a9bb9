/* The explorer's moves. After its scripted schedules, a code lab is searched in a row of sorties:
 * one for each placement of a single fault, then chains of faults on other seeds. What a sortie
 * plays depends on its number alone. */
#pragma once

#include "explore/explore.h"

/* Once a check has failed, more schedules only refine the partial credit. That is not worth a long
 * wait, which is what an answer that polls a thousand times a second would cause. */
enum { MOST_EFFORT_AFTER_FAILING = 1000000 };

typedef struct {
    Verdict *verdict;
    Lab *lab;
    Finding *findings;
    GError *error;
    bool has_failed, is_over;
    size_t effort; /* since it first failed */
    bool needs_lines;
    bool is_scout, has_news; /* a scout adds no finding, and only says that there is a new one */

    const GArray *singles; /* of Fault */
    size_t single_sorties, next_sortie;
    size_t budget; /* of schedules */
} Explorer;

/* Plays and judges one schedule, and counts it in `tally`. NULL when the exploring is over. */
Run *sortie_try(Explorer *explorer, const Schedule *schedule, size_t *tally);
/* The lab's plain setting, with this seed. */
Schedule *sortie_plain(const Explorer *explorer, uint64_t seed);
void sortie_make(Explorer *explorer, size_t sortie);

/* The count that a sortie's schedules go to. */
static inline size_t *sortie_tally(const Explorer *explorer, size_t sortie) {
    Verdict *verdict = explorer->verdict;
    return sortie < explorer->single_sorties ? &verdict->covered.single
                                             : &verdict->covered.combined;
}
