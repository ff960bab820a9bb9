/* What `streamlab view` shares with streamlab-view, the program that it starts. */
#pragma once

#include "cli/cli.h"
#include "serve/listener.h"

typedef struct {
    char *seed, *replay, *why, *step, *export, *size, *zoom, *theme;
    gboolean no_controls, trace;
    char *port, *clock; /* for `streamlab serve --view` */
} ViewOptions;

extern ViewOptions view_options;
extern const Verb verb_view;

/* Prints where the server listens, in a line that programs read. */
void serve_announce(const Listener *listener);
