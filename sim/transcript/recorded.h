/* The replies that a transcript records, against those that the model gives. redis-cli prints more
 * than replies, its versions word them differently, and authors trim and annotate them. */
#pragma once

#include "transcript/transcript_reader.h"

/* Whether a line, with no indentation, is redis-cli's own remark: "(1.02s)", "Reading messages". */
bool recorded_is_remark(Str line);
/* Whether only RESP3 has a reply that is shown like this line. */
bool recorded_is_resp3(Str line);
/* A quick look at a whole text: false if it can have no such line. */
bool recorded_may_have_resp3(Str text);
/* Appends a line, with no indentation, in the words that playing gives it. */
void recorded_append_line(GString *out, Str line);

/* Whether the two say the same. Both are whole lines, each with its \n. */
bool recorded_agrees(const TranscriptLine *command, Str recorded, Str given);

/* If the command is an XADD * whose recorded ID came from another server's clock: says so and what
 * to do about it, in lines that each start with `margin`. */
bool recorded_explain_foreign_id(GString *out, const char *margin, const TranscriptLine *command,
                                 Str recorded, Str given);
