/* An animated GIF, a frame at a time. */
#pragma once

#include <cairo.h>
#include <glib.h>
#include <stdbool.h>

typedef struct Gif Gif;

/* The file's bytes are appended to `bytes`. Its 256 colours are chosen for that theme. */
Gif *gif_new(GByteArray *bytes, int width, int height, bool dark);
void gif_add(Gif *gif, cairo_surface_t *image, int shown_ms);
/* Ends the file, and frees the Gif. */
void gif_finish(Gif *gif);
