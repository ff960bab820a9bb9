/* Everything a person can ask of the viewer. A key and a click both become one of these. */
#pragma once

#include "model/id.h"

typedef enum {
    INTENT_NONE,
    /* Moving in time. */
    INTENT_STEP,  /* by `amount` */
    INTENT_GO,    /* to step `amount` */
    INTENT_SCRUB, /* the same; as a Hit, the step is wherever the pointer is along it */
    INTENT_PLAY,
    INTENT_SPEED, /* by `amount` notches; 0 cycles */
    INTENT_NEXT_FAULT,
    INTENT_FAILURE,
    /* Looking. */
    INTENT_SELECT,     /* `key`, with its `group` or its entry `id` */
    INTENT_NEXT_ENTRY, /* in the direction of `amount` */
    INTENT_ACTOR,      /* the card named `actor`, or with 0 the next */
    INTENT_NEXT_KEY,
    INTENT_SCROLL, /* the script, by `amount` lines; as a Hit, it is where the wheel does that */
    INTENT_ZOOM,   /* by `amount` notches; 0 resets */
    INTENT_THEME,
    INTENT_FULL_SCREEN,
    INTENT_HELP,
    INTENT_CLOSE, /* whatever is open */
    INTENT_QUIT,
    /* Forking. */
    INTENT_CRASH,   /* and restart after `amount` ms, or never if that is -1 */
    INTENT_PAUSE,   /* for `amount` ms */
    INTENT_ADVANCE, /* by `amount` ms */
    INTENT_PROMPT,
    INTENT_UNDO,
    INTENT_COPY,
    INTENT_SAVE,
} IntentKind;

typedef struct {
    IntentKind kind;
    int64_t amount;
    uint64_t key, group, actor; /* the str_hash of their names */
    StreamId id;
    int least, most; /* how far the script can be scrolled */
} Intent;
