/* What `streamlab view` shares with streamlab-view, the program that it starts. */
#pragma once

#include "cli/cli.h"

typedef struct {
    char *seed, *replay, *why, *step, *export, *size, *zoom, *theme;
    gboolean no_controls, trace;
    char *port, *clock; /* for `streamlab serve --view` */
} ViewOptions;

extern ViewOptions view_options;
extern const Verb verb_view;
