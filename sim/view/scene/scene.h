/* A picture as plain data: what to draw, in order, and what a click on each place means. It needs
 * no graphics library, so tests can read it, and any painter can turn it into pixels. */
#pragma once

#include "base/say.h"
#include "view/scene/font.h"
#include "view/scene/icons.h"
#include "view/scene/intent.h"
#include "view/scene/rect.h"
#include "view/scene/theme.h"

typedef enum { ITEM_BOX, ITEM_TEXT, ITEM_ICON, ITEM_PLOT, ITEM_VEIL } ItemKind;

/* Things on one layer never cover one another, except that a box lies under what it holds. */
typedef enum { LAYER_PAGE, LAYER_MARKERS, LAYER_MOTION, LAYER_DIALOG } Layer;

typedef struct {
    Ink fill, edge;
    double radius;
    bool thick, dashed;
} Look;

typedef struct {
    ItemKind kind;
    Layer layer;
    Rect rect;
    double fade; /* from 0, solid, to 1, invisible */
    Look look;   /* a box's; the others use only its fill */
    Icon icon;
    TextLine line;   /* a text's; the text is the scene's */
    GArray *heights; /* a plot's doubles, from 0 to 1, evenly spaced */
} Item;

typedef struct {
    Rect rect;
    Intent intent;
} Hit;

typedef struct {
    Measurer *measurer;
    double width, height; /* in points */
    double scale;         /* pixels to the point */
    GArray *items, *hits;
    GStringChunk *strings;
    /* These apply to whatever is added next. */
    Layer layer;
    double fade;
} Scene;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

Scene *scene_new(Measurer *measurer, double width, double height, double scale);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* These strings last as long as the scene. The first is for numbers and signs, not for words. */
const char *scene_format(Scene *scene, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* As `say`: a sentence or a label, with its places. */
#define scene_say(scene, ...) scene_keep(scene, say(__VA_ARGS__))
/* Frees the text. */
const char *scene_keep(Scene *scene, char *text);
/* "100,000" */
const char *scene_count(Scene *scene, uint64_t count);
/* A user's bytes, escaped and cut to at most that many characters. */
const char *scene_safe(Scene *scene, Str bytes, size_t most);

void scene_box(Scene *scene, Rect rect, Look look);
/* In the middle of `room`. */
void scene_icon(Scene *scene, Rect room, double size, Icon icon, Ink ink);
/* Takes the array. */
void scene_plot(Scene *scene, Rect rect, GArray *heights, Ink ink);
/* Dims everything so far, and starts the dialog's layer. */
void scene_veil(Scene *scene);

double scene_measure(const Scene *scene, Font font, const char *text);
/* One line, halfway down `room`, elided if it is too long. Returns its width. */
double scene_text(Scene *scene, Rect room, Align align, Font font, Ink ink, const char *text);
/* For text whose end matters as much as its start, as in worker-17: elided in the middle. */
void scene_name(Scene *scene, Rect room, Font font, Ink ink, const char *text);
/* A line, cut off the left or right of `row` together with a gap. */
void scene_left(Scene *scene, Rect *row, Font font, Ink ink, const char *text, double gap);
void scene_right(Scene *scene, Rect *row, Font font, Ink ink, const char *text, double gap);
/* An icon and its word, in the middle of `room`. Where both do not fit, the icon stands alone. */
void scene_sign(Scene *scene, Rect room, Icon icon, Font font, Ink ink, const char *word);

/* Wrapped text, cut off the top of `room`; and the height that it would take. */
void scene_paragraph(Scene *scene, Rect *room, Font font, Ink ink, int most_lines,
                     const char *text);
double scene_paragraph_height(Scene *scene, double width, Font font, int most_lines,
                              const char *text);
/* From one line of a paragraph to the next. */
double scene_leading(Font font);

void scene_hit(Scene *scene, Rect rect, Intent intent);
/* The topmost at that point, or NULL. */
const Hit *scene_hit_at(const Scene *scene, double x, double y);
