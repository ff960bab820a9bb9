/* The small signs that tell states apart without colour, drawn as paths so that they need no font.
 */
#pragma once

#include <cairo.h>

typedef enum {
    ICON_NONE,
    ICON_RING,
    ICON_DOT,
    ICON_CLOCK,
    ICON_CHECK,
    ICON_CROSS,
    ICON_DASH,
    ICON_WARNING,
    ICON_BOLT,
    ICON_HOURGLASS,
    ICON_GEAR,
    ICON_PAUSE,
    ICON_PLAY,
    ICON_STOP,
    ICON_BACK,
    ICON_FORWARD,
    ICON_FIRST,
    ICON_LAST,
    ICON_PLUS,
    ICON_PROMPT,
    ICON_FORK,
    ICON_UNDO,
    ICON_CONTRAST,
    ICON_MORE,
    ICON_POSITION,
    ICON_LOGO,
    ICONS
} Icon;

/* Icons are drawn in a square of this side. */
#define ICON_GRID 16.0

/* In the current colour. */
void icon_draw(cairo_t *cairo, Icon icon);
