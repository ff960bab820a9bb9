/* The small signs that tell states apart without colour, drawn as paths so that they need no font.
 */
#pragma once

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

/* An icon is a list of orders: M x y moves, L x y draws a line, A x y radius from to draws an arc
 * in turns of a circle, Z closes, W sets the lines' width; then S strokes and F fills. */
const char *icon_orders(Icon icon);
/* The lines' width until a W changes it. */
#define ICON_LINE_WIDTH 1.8
