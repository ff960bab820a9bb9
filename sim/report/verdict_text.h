/* A verdict, as a student reads it in a terminal. */
#pragma once

#include "explore/verdict.h"

typedef struct {
    size_t columns, lines; /* 0 if unknown: then no line wraps, and there are 24 */
} Screen;

/* The most telling failure and the score, on one screen with a line to spare for the prompt. The
 * list of checks is there if it fits. A pass is shown as by verdict_append_text. */
void verdict_append_fitted(GString *out, const Verdict *verdict, bool colour, Screen screen);

/* Every failure, and every check. */
void verdict_append_text(GString *out, const Verdict *verdict, bool colour);

/* Lines that say why checks that did not fail have earned nothing, if that is so. */
void verdict_append_why_no_points(GString *out, const Verdict *verdict);

/* What was explored, in a sentence. */
void verdict_append_coverage(GString *out, const Verdict *verdict);

/* The checks that one run failed, each with its story. */
void verdict_append_failures(GString *out, const Lab *lab, const Run *run, bool colour);
