/* Every stated limit. docs/limits.md lists them for users; change the two together. */
#pragma once

#define KIB 1024L
#define MIB (1024L * KIB)

/* Files. */
#define LIMIT_TRANSCRIPT_BYTES (256 * MIB)
#define LIMIT_SCRIPT_BYTES (16 * MIB)
#define LIMIT_ANSWER_BYTES (1 * MIB)

/* Virtual time: the longest single duration, a hundred years. */
#define LIMIT_DURATION_MS (100L * 365 * 24 * 3600 * 1000)
/* How far the clock can be moved in all, either way. */
#define LIMIT_CLOCK_MS (100 * LIMIT_DURATION_MS)
