/* The viewer's state in, a scene out. */
#pragma once

#include "view/control/viewer.h"
#include "view/scene/scene.h"

/* For a picture of that many pixels, on a screen with `density` of them to each of its own units.
 */
Scene *layout_scene(Viewer *viewer, Measurer *measurer, int width, int height, double density);
