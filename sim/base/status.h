/* How things go wrong. Whatever a user can cause travels as a GError whose code is the exit status
 * and whose message is complete: where, why, and what to do. */
#pragma once

#include "base/say.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_WRONG = 1,  /* the work under test is wrong */
    STATUS_USAGE = 2,  /* bad usage or unreadable input */
    STATUS_BROKEN = 3, /* the lab or the kit is broken */
} Status;

/* fail_with(error, status, sentence, places...) sets *error and returns false, so that a caller can
 * `return fail_with(...)`. */
#define fail_with(error, status, ...) status_set(error, status, SENTENCE_AND_PLACES(__VA_ARGS__))
bool status_set(GError **error, Status status, const char *sentence, const Place *places);

/* An error from GLib itself, such as a file that cannot be written, counts as STATUS_USAGE. */
Status status_of(const GError *error);
