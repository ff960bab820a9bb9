/* A double in decimal, with no more digits than it takes to read the same double back. */
#pragma once

#include <glib.h>

#define DECIMAL_TEXT_MAX G_ASCII_DTOSTR_BUF_SIZE

/* Writes the number with the fewest significant digits that will do, from `least_digits` up.
 * `style` is printf's 'e' or 'g'. The point is a full stop in every locale. Returns `text`. */
char *decimal_shortest(double number, char style, int least_digits, char text[DECIMAL_TEXT_MAX]);
