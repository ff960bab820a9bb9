/* The parts of the picture. Each draws into the rectangle that layout.c gives it, and says how much
 * it has left out if that is too small. */
#pragma once

#include "view/panes/parts.h"

void pane_header(Frame *frame, Rect room);
/* A pane that is given a pointer to its room cuts off what it needs. */
void pane_headline(Frame *frame, Rect *room, bool with_command);
/* It goes past `fair_height` only to show more keys or groups. */
void pane_keys(Frame *frame, Rect *room, double fair_height, double most_height);
void pane_replica(Frame *frame, Rect *room);
void pane_timeline(Frame *frame, Rect *room);
void pane_toolbar(Frame *frame, Rect room);
void pane_consumers(Frame *frame, Rect room);
void pane_pending(Frame *frame, Rect room);
void pane_side(Frame *frame, Rect room);
void pane_command(Frame *frame, Rect *room, double least_height, double most_height);
void pane_outcome(Frame *frame, Rect room);
void pane_entry(Frame *frame, Rect room);
void pane_help(Frame *frame);

/* How a stream is drawn, and the height that takes. */
typedef enum { STREAM_GRAND, STREAM_PLAIN, STREAM_TIGHT } StreamSize;
typedef struct {
    StreamSize size;
    int rows; /* for groups, and after them for plain readers */
} StreamFit;
double pane_stream_height(StreamFit fit);
void pane_stream(Frame *frame, Rect room, const KeyView *key_view, StreamFit fit);
/* Its name, and its numbers with their plots. */
void pane_figures(Frame *frame, Rect row, const KeyView *key_view);

/* The step's entries on their way, from spots in `frame` to spots in `after`. */
void motion_draw(Frame *frame, const Frame *after, double progress);
