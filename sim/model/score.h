/* A sorted set's score as text. */
#pragma once

#include <stddef.h>

/* Room for the longest score and a NUL. */
#define SCORE_TEXT_MAX 32

/* Writes the score as Redis does, and returns the length. */
size_t score_to_text(double score, char text[SCORE_TEXT_MAX]);
