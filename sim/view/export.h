/* The picture as a file, with no display. */
#pragma once

#include "view/viewer.h"

/* By the path's ending: a PNG or an SVG of the viewer's step, or a GIF of the run up to it. */
bool export_picture(Viewer *viewer, const char *path, int width, int height, GError **error);
