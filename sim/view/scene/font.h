/* The fonts that a scene names, and the one thing that it has to ask of whoever will paint it: how
 * wide a piece of text comes out. Every measure is in points. */
#pragma once

#include <stdbool.h>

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

typedef struct {
    double size;
    bool bold, fixed; /* fixed in pitch */
} FontStyle;

FontStyle font_style(Font font);
/* A line's height, and how far below its top the baseline is, whatever script it is written in. */
double font_height(Font font);
double font_baseline(Font font);

/* Where a line that is too long gives up some of its text for an ellipsis. */
typedef enum { CUT_NONE, CUT_END, CUT_MIDDLE } Cut;

/* One line of safe text. Unless `cut` is CUT_NONE, it is shortened to `most_width`. */
typedef struct {
    const char *text;
    Font font;
    Cut cut;
    double most_width;
} TextLine;

/* A painter provides this, as the first member of a struct of its own. `scale` is the pixels to the
 * point: letters are fitted to pixels, so their widths in points vary a little with it. */
typedef struct Measurer Measurer;
struct Measurer {
    double (*width)(Measurer *measurer, TextLine line, double scale);
    /* Breaks text into lines of `most_width`. The last of `most_lines` takes all that is left. The
     * caller frees them with g_strfreev. */
    char **(*wrap)(Measurer *measurer, TextLine text, double scale, int most_lines);
};
