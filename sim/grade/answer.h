/* Which of a student's files is the answer to a lab. Where that is not plain, nothing is guessed in
 * silence: the answer carries a note, or is no answer and says why. */
#pragma once

#include "grade/listing.h"
#include "grade/names.h"

/* What to look for. */
typedef struct {
    const char *lab_name, *suffix;
    bool alone; /* the only lab being graded, so that a script of any name will do */
} Wanted;

typedef enum { ANSWER_FOUND, ANSWER_MISSING, ANSWER_DOUBLED, ANSWER_UNREADABLE } AnswerState;

typedef struct {
    AnswerState state;
    char *path;    /* as the student named it, or NULL */
    GBytes *bytes; /* if found */
    GString *note; /* why there is no answer, or what the teacher should know about it */
} Answer;

/* `files` are one student's, with their zips already opened. */
Answer answer_pick(const GPtrArray *files, const Wanted *wanted);
void answer_clear(Answer *answer);

/* False unless the file's name ends in the suffix. Then `fit` says how it names the lab. */
bool answer_is_script(const File *file, const Wanted *wanted, Fit *fit, uint64_t *copy);
