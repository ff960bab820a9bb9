/* The viewer in an SDL2 window. */
#pragma once

#include "serve/listener.h"
#include "view/control/viewer.h"

enum { WINDOW_LEAST_WIDTH = 640, WINDOW_LEAST_HEIGHT = 360 };

/* Runs until the viewer quits. A size of 0 by 0 is chosen to suit the screen. Meanwhile GLib's
 * default context is served, which is where a live recording's clients and the news of a saved file
 * come from. `listener` is a live recording's, or else NULL. Fails if no window can be opened. */
bool window_run(Viewer *viewer, Listener *listener, int width, int height, GError **error);
