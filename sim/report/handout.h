/* A handout's Markdown, laid out for a terminal. */
#pragma once

#include "base/str.h"

/* Appends safe text, with paragraphs and tables folded to `columns`. */
void handout_append(GString *out, Str markdown, size_t columns, bool colour);
