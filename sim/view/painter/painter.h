/* A scene, drawn with cairo: on a window's pixels, a PNG's or an SVG's page alike. */
#pragma once

#include "view/painter/pango_text.h"
#include "view/scene/scene.h"

/* The shaper is the one that measured the scene. */
void paint_scene(cairo_surface_t *surface, Shaper *shaper, const Scene *scene, bool dark);
