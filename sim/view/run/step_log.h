/* The viewer's own copy of a run's steps. A step can be as large as any command or reply, but only
 * its start fits in the picture, so only that is copied. */
#pragma once

#include "world/trace.h"

/* A command is shown up to this word. The log keeps one more, to tell that there were more. */
enum { STEP_LOG_WORDS = 40 };

typedef struct StepLog StepLog;

StepLog *step_log_new(void);
void step_log_free(StepLog *log);

/* Returns the copy, which lasts as long as the log, and is numbered from the log's start. Of more
 * than LIMIT_VIEW_CHANGES changes it has only the first and the last ones. */
const Step *step_log_add(StepLog *log, const Step *step);

const Trace *step_log_trace(const StepLog *log);
size_t step_log_length(const StepLog *log);
/* The first is number 1. */
const Step *step_log_at(const StepLog *log, size_t number);
/* Roughly the memory that the log takes. */
size_t step_log_bytes(const StepLog *log);

/* The story's sentence for one of the log's steps, true of the whole step even if the copy is cut.
 */
void step_log_append_sentence(GString *out, const StepLog *log, const Step *step);
