/* A scene, drawn with cairo: on a window's pixels, a PNG's or an SVG's page alike. */
#pragma once

#include "view/scene.h"

void paint_scene(cairo_surface_t *surface, const Scene *scene, bool dark);
