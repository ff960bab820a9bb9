/* Rectangles, in points. Layout is done by cutting: take a strip off one side of what is left, and
 * no two things can be given the same place. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double x, y, w, h;
} Rect;

static inline Rect rect_cut_left(Rect *rest, double width) {
    Rect strip = {rest->x, rest->y, CLAMP(width, 0, rest->w), rest->h};
    rest->x += strip.w;
    rest->w -= strip.w;
    return strip;
}

static inline Rect rect_cut_right(Rect *rest, double width) {
    width = CLAMP(width, 0, rest->w);
    rest->w -= width;
    return (Rect){rest->x + rest->w, rest->y, width, rest->h};
}

static inline Rect rect_cut_top(Rect *rest, double height) {
    Rect strip = {rest->x, rest->y, rest->w, CLAMP(height, 0, rest->h)};
    rest->y += strip.h;
    rest->h -= strip.h;
    return strip;
}

static inline Rect rect_cut_bottom(Rect *rest, double height) {
    height = CLAMP(height, 0, rest->h);
    rest->h -= height;
    return (Rect){rest->x, rest->y + rest->h, rest->w, height};
}

static inline Rect rect_inset(Rect rect, double dx, double dy) {
    return (Rect){rect.x + dx, rect.y + dy, MAX(rect.w - 2 * dx, 0), MAX(rect.h - 2 * dy, 0)};
}

/* A rectangle of this size around the other's centre. */
static inline Rect rect_centre(Rect rect, double width, double height) {
    return (Rect){rect.x + (rect.w - width) / 2, rect.y + (rect.h - height) / 2, width, height};
}

static inline bool rect_has(Rect rect, double x, double y) {
    return x >= rect.x && x < rect.x + rect.w && y >= rect.y && y < rect.y + rect.h;
}
