/* The picture as a file, with no display. */
#pragma once

#include "view/control/viewer.h"

typedef enum { EXPORT_PNG, EXPORT_SVG, EXPORT_GIF } ExportFormat;

/* By the path's ending. */
bool export_format(const char *path, ExportFormat *format, GError **error);

/* A PNG or an SVG of the viewer's step, or a GIF of the run up to it. */
GBytes *export_picture(Viewer *viewer, ExportFormat format, int width, int height);
