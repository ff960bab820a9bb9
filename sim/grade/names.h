/* Reading names: what a platform calls a student's file, and what people call a lab. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE } Platform;

/* Who handed in a file, by the name that a bulk download gives it. */
typedef struct {
    Platform platform;
    char *name, *id;
    bool late;
    uint64_t upload; /* Canvas's attachment number, or 0 */
    size_t length;   /* of what the platform put before the student's own name for the file */
} Sender;

/* False if `path` does not start as that platform's paths do. */
bool sender_parse(Sender *sender, Platform platform, const char *path);
void sender_clear(Sender *sender);

/* The words and numbers of `text`, without case, punctuation or leading zeros, each between blanks:
 * "Lab08_Delivery" gives " lab 8 delivery ". */
char *name_words(const char *text);

typedef enum {
    FIT_NONE,
    FIT_LOOSE,  /* "13", "xclaim", "Lab 13 (final)" */
    FIT_WITHIN, /* "alice_13-xclaim" */
    FIT_EXACT,  /* "13-xclaim", "13_XCLAIM", and with a copy's number: "13-xclaim-2" */
} Fit;

/* How surely `text` names the lab. `copy`, which may be NULL, gets a copy's number or 0. */
Fit name_fit(const char *text, const char *lab_name, uint64_t *copy);
