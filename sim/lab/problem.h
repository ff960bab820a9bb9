/* A predict lab's problem for one seed: its commands, the model's replies, and which of those the
 * student is asked for. */
#pragma once

#include "lab/lab.h"

typedef struct {
    char *comments; /* the lines above it */
    char *client;
    char *command; /* its words, written in one fixed way */
    char *reply;   /* and what other clients received */

    /* For a question. */
    char *why; /* NULL if the reply is given */
    size_t check;
    char **fields; /* if only the values of these are asked for */
} Exchange;

/* An array of Exchange. Errors are STATUS_BROKEN. */
GArray *problem_pose(Lab *lab, uint64_t seed, GError **error);

/* The file that the student fills in. */
char *problem_worksheet(Lab *lab, uint64_t seed, GError **error);

/* A command's words as Exchange has them. The caller frees it. */
char *problem_spell(const Str *words, size_t count);
