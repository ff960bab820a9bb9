#include "view/scene/icons.h"

static const char *const drawings[ICONS] = {
    [ICON_NONE] = "",
    [ICON_RING] = "A8 8 5 0 1 S",
    [ICON_DOT] = "A8 8 4.5 0 1 F",
    [ICON_CLOCK] = "A8 8 6.5 0 1 M8 4.5 L8 8.3 L10.5 9.7 S",
    [ICON_CHECK] = "M2.5 8.5 L6.3 12.3 L13.5 4 S",
    [ICON_CROSS] = "M3.5 3.5 L12.5 12.5 M12.5 3.5 L3.5 12.5 S",
    [ICON_DASH] = "M3 8 L13 8 S",
    [ICON_WARNING] = "M8 1.6 L15 14 L1 14 Z M8 6.4 L8 9 M8 11.6 L8 11.7 S",
    [ICON_BOLT] = "M10 0 L2.5 9.3 L7 9.3 L6 16 L13.5 6.5 L9 6.5 F",
    [ICON_HOURGLASS] =
        "M3.8 2 L12.2 2 L12.2 3.6 L3.8 12.4 L3.8 14 L12.2 14 L12.2 12.4 L3.8 3.6 Z S",
    [ICON_GEAR] =
        ("A8 8 4.2 0 1 M8 1.3 L8 3.5 M8 12.5 L8 14.7 M1.3 8 L3.5 8 M12.5 8 L14.7 8 "
         "M3.3 3.3 L4.8 4.8 M11.2 11.2 L12.7 12.7 M3.3 12.7 L4.8 11.2 M11.2 4.8 L12.7 3.3 S"),
    [ICON_PAUSE] = "M3 2 L6.6 2 L6.6 14 L3 14 M9.4 2 L13 2 L13 14 L9.4 14 F",
    [ICON_PLAY] = "M4 1.5 L14.5 8 L4 14.5 F",
    [ICON_STOP] = "M3.5 3.5 L12.5 3.5 L12.5 12.5 L3.5 12.5 F",
    [ICON_BACK] = "M10.5 2.5 L5 8 L10.5 13.5 S",
    [ICON_FORWARD] = "M5.5 2.5 L11 8 L5.5 13.5 S",
    [ICON_FIRST] = "M3 3 L3 13 M12.5 3 L7.5 8 L12.5 13 S",
    [ICON_LAST] = "M13 3 L13 13 M3.5 3 L8.5 8 L3.5 13 S",
    [ICON_PLUS] = "M3 8 L13 8 M8 3 L8 13 S",
    [ICON_PROMPT] = "M2 3.5 L6.5 8 L2 12.5 M9 12.5 L14.5 12.5 S",
    [ICON_FORK] = "M4 4.6 L4 15 M4 12.5 L12 8.5 L12 6.6 A4 3 1.8 0 1 A12 4.5 1.8 0 1 S",
    [ICON_UNDO] = "M5.5 2 L2 5.5 L5.5 9 M2 5.5 L10 5.5 A10 9.5 4 -0.25 0.25 M10 13.5 L6 13.5 S",
    [ICON_CONTRAST] = "A8 8 6.5 0 1 S A8 8 6.5 0.25 0.75 F",
    [ICON_MORE] = "A2.5 8 1.5 0 1 A8 8 1.5 0 1 A13.5 8 1.5 0 1 F",
    [ICON_POSITION] = "M0 0 L16 0 L8 12 F",
    [ICON_LOGO] = ("W3.2 M1.6 7.5 L1.6 12.5 M6.2 7.5 L6.2 12.5 M14.4 7.5 L14.4 12.5 S "
                   "W1.2 M10.3 4 L10.3 14.8 S M7.1 0.6 L13.5 0.6 L10.3 5.2 F"),
};

const char *icon_orders(Icon icon) {
    return drawings[icon];
}
