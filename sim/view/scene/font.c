#include "view/scene/font.h"

#include <math.h>

static const FontStyle fonts[FONTS] = {
    [FONT_SMALL] = {13},
    [FONT_LABEL] = {13, .bold = true},
    [FONT_BODY] = {15},
    [FONT_STRONG] = {16, .bold = true},
    [FONT_TITLE] = {20, .bold = true},
    [FONT_LEAD] = {23},
    [FONT_ID] = {12, .fixed = true},
    [FONT_CODE] = {13.4, .fixed = true},
    [FONT_CLOCK] = {22, .bold = true, .fixed = true},
};

FontStyle font_style(Font font) {
    return fonts[font];
}

double font_height(Font font) {
    return ceil(fonts[font].size * 1.2);
}

double font_baseline(Font font) {
    return font_height(font) / 2 + fonts[font].size * 0.36;
}
