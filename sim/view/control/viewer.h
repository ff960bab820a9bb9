/* The viewer's state, and everything that changes it: intents and the passing of real time. It
 * knows nothing of windows. */
#pragma once

#include "lab/entry_name.h"
#include "view/run/recording.h"
#include "view/scene/intent.h"

typedef struct {
    Recording *recording;
    size_t step;
    double dwelt_ms; /* since that step began to be shown, at normal speed */
    bool playing;
    int speed; /* it doubles with each notch; 0 is normal */

    Selection selection;
    char *actor; /* the one that was picked, or NULL */
    int scroll;  /* lines by which the script was moved from where this step puts it */
    int zoom;    /* in percent */
    bool dark, help;
    bool no_controls; /* nothing to click or press is drawn, as on a slide */
    GString *prompt;  /* what is being typed, or NULL */
    char *last_typed; /* or NULL */
    char *notice;     /* how the last intent went, or NULL */
    double pointer_x, pointer_y;

    /* For the window to act on. */
    char *clipboard;
    bool full_screen, quit;
} Viewer;

enum { VIEWER_LEAST_ZOOM = 50, VIEWER_MOST_ZOOM = 160 };

/* Takes the recording. */
Viewer *viewer_new(Recording *recording);
void viewer_free(Viewer *viewer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Viewer, viewer_free)

void viewer_do(Viewer *viewer, Intent intent);
/* Sends what is in the prompt. */
void viewer_submit(Viewer *viewer);
/* Its file was saved. */
void viewer_reload(Viewer *viewer);
/* Selects the first entry that fits the name. False if none does. */
bool viewer_find_entry(Viewer *viewer, EntryName name);

/* Whom a crash or a pause would strike, or NULL. */
const char *viewer_victim(const Viewer *viewer);

/* Lets real time pass, and says how long until the picture next changes by itself: 0 while
 * something moves, and -1 for never. */
int viewer_tick(Viewer *viewer, double elapsed_ms);
/* How far the present step's movement has got, from 0 to 1. */
double viewer_progress(const Viewer *viewer);
/* How long the step then stays, when playing at normal speed. */
double viewer_rest_ms(const Viewer *viewer);
