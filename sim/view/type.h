/* Setting lines of text. Text is shaped at the size it will have in pixels, so it is sharp at any
 * zoom, and each line is shaped once: most of a frame's text was in the frame before. */
#pragma once

#include <pango/pangocairo.h>

typedef enum {
    FONT_SMALL,
    FONT_LABEL, /* small and bold */
    FONT_BODY,
    FONT_STRONG,
    FONT_TITLE,
    FONT_LEAD, /* the sentence */
    FONT_ID,   /* these three have a fixed pitch */
    FONT_CODE,
    FONT_CLOCK,
    FONTS
} Font;

typedef struct Type Type;

Type *type_new(void);
void type_free(Type *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, type_free)

/* Pixels to the point, from now on. Every measure here is in points. */
void type_set_scale(Type *type, double scale);

/* A line's height, and how far below its top the baseline is, whatever script it is written in. */
double type_height(Font font);
double type_baseline(Font font);

double type_width(Type *type, Font font, const char *text);

/* One line of safe text, cut with an ellipsis to `most_width`. The caller releases it. */
PangoLayout *type_set(Type *type, Font font, const char *text, double most_width,
                      PangoEllipsizeMode cut, double *width);

/* Breaks text into lines of that width; the last of `most_lines` takes all that is left. */
char **type_wrap(Type *type, Font font, const char *text, double width, int most_lines);
