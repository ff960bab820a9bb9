/* A scene, drawn with cairo: on a window's pixels, a PNG's or an SVG's page alike. */
#pragma once

#include "view/scene.h"

void paint_scene(cairo_surface_t *surface, const Scene *scene, bool dark);

/* The program's icon, on a new image with that many pixels a side. */
cairo_surface_t *paint_logo(int side);
