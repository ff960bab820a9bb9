/* Steps in words. Everything appended is safe text on one line, unless it says otherwise. */
#pragma once

#include "world/trace.h"

/* One plain sentence: "bob claims 1700000000020-0 from alice, where it sat idle for 5.2 s." */
void story_append_sentence(GString *out, const Step *step);

/* How wide a table's columns are. A cell that is wider pushes the rest of its row along. */
typedef struct {
    size_t time, actor, line, action;
} StoryColumns;

/* For rows that are shown before the rest are known. */
extern const StoryColumns STORY_USUAL_COLUMNS;
/* The usual ones, widened so that these steps' rows line up. */
StoryColumns story_columns(const GPtrArray *steps);

/* A row of a table, with its \n: time, actor, line, what it did, what came of it. */
void story_append_row(GString *out, const Step *step, StoryColumns columns);
/* The same in the usual columns, with a long command written out. */
void story_append_full_row(GString *out, const Step *step);
/* Only the row's command. */
void story_append_command(GString *out, const Step *step);
