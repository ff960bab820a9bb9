/* Composing one frame: the viewer's state in, a scene out. Each pane_*.c draws one part of it into
 * the rectangle that frame.c gives it, and says how much it has left out if that is too small. */
#pragma once

#include "view/scene.h"
#include "view/viewer.h"

/* For a picture of that many pixels, on a screen with `density` of them to each of its own units.
 */
Scene *frame_compose(Viewer *viewer, Type *type, int width, int height, double density);

enum { GAP = 12, PADDING = 14, PANEL_MARGIN = 10, CAPTION_HEIGHT = 26 };

/* Where something was drawn, so that an entry can travel there. */
typedef enum { SPOT_CELL, SPOT_MARK, SPOT_CARD } SpotKind;

typedef struct {
    SpotKind kind;
    uint64_t key, name; /* a mark's name is its group's */
    StreamId id;
    Rect rect;
} Spot;

typedef struct {
    Scene *scene;
    const Viewer *viewer;
    const Film *film;
    const Step *step;     /* NULL at the start */
    const Moment *moment; /* while the step's entries travel, still that of the step before */
    bool landed;
    int64_t now_ms, wall_ms; /* which run on between two moments */
    uint64_t id_span_ms;     /* see part_id */
    GArray *spots;           /* of Spot */
} Frame;

void pane_header(Frame *frame, Rect room);
/* A pane that is given a pointer to its room cuts off what it needs. */
void pane_headline(Frame *frame, Rect *room, bool with_command);
/* It goes past `fair_height` only to show more keys or groups. */
void pane_shelves(Frame *frame, Rect *room, double fair_height, double most_height);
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
    int groups;
} StreamFit;
double pane_stream_height(StreamFit fit);
void pane_stream(Frame *frame, Rect room, const Shelf *shelf, StreamFit fit);
/* Its name, and its numbers with their plots. */
void pane_figures(Frame *frame, Rect row, const Shelf *shelf);

/* The step's entries on their way, from spots in `frame` to spots in `after`. */
void motion_draw(Frame *frame, const Frame *after, double progress);

/* What the panes share, in parts.c. */
typedef struct {
    Icon icon;
    Ink ink;
    const char *word;
} Sign;

Sign part_activity(Activity activity);
Sign part_mark(Mark mark);
/* Draws a panel, and returns its inside. */
Rect part_panel(Frame *frame, Rect room);
/* A panel's title and a remark on the right, cut off the top of `inside`. */
void part_caption(Frame *frame, Rect *inside, const char *title, const char *remark);
/* In place of what there is none of. */
void part_empty(Frame *frame, Rect room, const char *text);
/* In place of a whole panel, with what to do about it. */
void part_vacancy(Frame *frame, Rect room, const char *text, const char *advice);
/* An entry as a small labelled box. */
void part_token(Frame *frame, Rect rect, const Token *token, Look look, Ink ink);
void part_spot(Frame *frame, Spot spot);

/* "…0020-0": without the digits that it shares with the clock throughout the run. */
const char *part_id(const Frame *frame, StreamId id);
/* What stands for an entry: its `job`, which is a lab's business key, or else its first value. */
const char *part_label(const Frame *frame, const char *fields);
/* "5.200 s", "2:05.0", "1:00:00" */
const char *part_time(const Frame *frame, int64_t ms);
/* As XINFO has it: "nil" when Redis cannot tell. */
const char *part_lag(const Frame *frame, const GroupView *group);
/* "3 entries" */
const char *part_counted(const Frame *frame, uint64_t count, const char *one, const char *many);
/* "bob> XACK jobs mail 1-0" */
const char *part_command(const Frame *frame, const Step *step);
const char *part_sentence(const Frame *frame, const Step *step);
/* Of a file or a reply, with spaces for its tabs. */
const char *part_line(const Frame *frame, Str line);

/* What the step does to this entry, or NULL; with a group other than 0, in that group. */
const Change *part_change(const Frame *frame, uint64_t key, uint64_t group, StreamId id);
/* Whether that is done, and in the picture. */
bool part_touched(const Frame *frame, uint64_t key, uint64_t group, StreamId id);
bool part_selected(const Frame *frame, uint64_t key, StreamId id);
