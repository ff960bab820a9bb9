/* The palette. A scene names inks, and only the painter knows their colours. Four hues carry
 * meaning, always beside a shape and a word: blue is now, amber pending, green done, red wrong. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    INK_NONE,
    /* Backgrounds. */
    INK_PAGE,
    INK_PANEL,
    INK_WELL,
    INK_NOW_SOFT,
    INK_PENDING_SOFT,
    INK_DONE_SOFT,
    INK_WRONG_SOFT,
    /* Lines and letters. */
    INK_LINE,
    INK_FAINT,
    INK_MUTED,
    INK_TEXT,
    INK_NOW,
    INK_PENDING,
    INK_DONE,
    INK_WRONG,
    INKS
} Ink;

/* 0xRRGGBB. */
uint32_t theme_colour(Ink ink, bool dark);

/* The soft background that goes with one of the four hues; INK_WELL for any other ink. */
Ink theme_soft(Ink ink);
