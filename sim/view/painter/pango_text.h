/* Text, measured and shaped by pango. It is shaped at the size that it will have in pixels, so it
 * is sharp at any zoom; and each line is shaped once, since most of a frame's text was in the last.
 */
#pragma once

#include <pango/pangocairo.h>

#include "view/scene/font.h"

typedef struct {
    Measurer measurer;
    PangoContext *context;
    double scale;
    GHashTable *lines; /* those shaped at that scale: "font width cut text" -> PangoLayout */
} Shaper;

Shaper *shaper_new(void);
void shaper_free(Shaper *shaper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shaper, shaper_free)

/* The result lasts until the shaper is next used. */
PangoLayout *shaper_line(Shaper *shaper, TextLine line, double scale);
