/* What a step did to entries, in words. Entries are told together only if all that is said holds
 * for each of them: a claim from two owners is two claims. */
#pragma once

#include "world/trace.h"

/* For a row of a table: "took 1-0 from alice, idle for 6000 ms; acknowledged 2-0". */
void change_text_append_row(GString *out, const Step *step);
/* As sentences: "bob claims 1-0 from alice, idle for 6000 ms. bob acknowledges 2-0." */
void change_text_append_sentences(GString *out, const Step *step, const char *actor);

/* "1-0", "1-0 and 2-0", or "5 entries, 1-0 to 9-0". */
void change_text_append_entries(GString *out, size_t count, StreamId first, StreamId last);
