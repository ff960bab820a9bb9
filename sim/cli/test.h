/* What the parts of `streamlab test` share. Each test adds its outcome to a tally. */
#pragma once

#include "lab/lab.h"

typedef struct {
    uint64_t seed;
    size_t passed, failed;
    Status worst;
    GString *report; /* of the test under way */
    bool *can_fail;  /* for each check of the lab under test: an answer has failed it */
} Tally;

/* Prints "ok" or "FAIL" with the name, then the report, and empties that. */
void tally_add(Tally *tally, Status status, const char *name);
/* A test that could not be finished. */
void tally_add_error(Tally *tally, const GError *error, const char *name);

/* A transcript against the replies recorded in it. */
void test_transcript(Tally *tally, const char *path);
/* The same for each ```redis block of a Markdown page. A page with none is not counted. */
void test_page(Tally *tally, const char *path);
/* The numbers in a lab's handout against those that it declares, if it declares ranges or figures.
 */
void test_figures(Tally *tally, const Lab *lab, const char *language);
/* A lab against its own handout, starter, solutions and mistakes. */
void test_lab(Tally *tally, const char *folder);
