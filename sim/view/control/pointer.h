/* What the mouse, or a finger, means. `scene` is the one on the screen, or NULL before the first.
 */
#pragma once

#include "view/control/viewer.h"
#include "view/scene/scene.h"

/* It is now at that pixel. `dragged` holds the scrubber once that is pressed, until the caller
 * clears it at the release. Returns whether the picture has to change. */
bool pointer_move(Viewer *viewer, const Scene *scene, Hit *dragged, double x, double y,
                  bool pressed);

void pointer_turn_wheel(Viewer *viewer, const Scene *scene, int64_t notches_up, bool zooms);
