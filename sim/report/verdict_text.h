/* A verdict, as a student reads it in a terminal. */
#pragma once

#include "explore/verdict.h"

void verdict_append_text(GString *out, const Verdict *verdict, bool colour);

/* What was explored, in a sentence. */
void verdict_append_coverage(GString *out, const Verdict *verdict);

/* The checks that one run failed, each with its story. */
void verdict_append_failures(GString *out, const Lab *lab, const Run *run, bool colour);
