/* What every pane is given: the scene to draw into, and the step to show. */
#pragma once

#include "view/control/viewer.h"
#include "view/scene/scene.h"

enum { GAP = 12, PADDING = 14, PANEL_MARGIN = 10, CAPTION_HEIGHT = 26 };

/* Where something was drawn, so that an entry can travel there. */
typedef enum { SPOT_CELL, SPOT_STATE, SPOT_CARD } SpotKind;

typedef struct {
    SpotKind kind;
    uint64_t key, name; /* the name is a state's group, or a card's */
    StreamId id;
    Rect rect;
} Spot;

typedef struct {
    Scene *scene;
    const Viewer *viewer;
    const Recording *recording;
    const Step *step;         /* NULL at the start */
    const Snapshot *snapshot; /* while the step's entries travel, still that of the step before */
    bool landed;
    int64_t now_ms, wall_ms; /* which run on between two snapshots */
    uint64_t id_span_ms;     /* see part_id */
    GArray *spots;           /* of Spot */
} Frame;
