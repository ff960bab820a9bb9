#include "view/control/pointer.h"

#include <math.h>

enum { LINES_PER_NOTCH = 3 };

bool pointer_move(Viewer *viewer, const Scene *scene, Hit *dragged, double x, double y,
                  bool pressed) {
    if (!scene) return false;
    const Hit *before = scene_hit_at(scene, viewer->pointer_x, viewer->pointer_y);
    viewer->pointer_x = x / scene->scale;
    viewer->pointer_y = y / scene->scale;
    const Hit *hit = scene_hit_at(scene, viewer->pointer_x, viewer->pointer_y);
    if (pressed && hit && hit->intent.kind == INTENT_SCRUB)
        *dragged = *hit;
    else if (pressed && hit)
        viewer_do(viewer, hit->intent);
    if (!dragged->intent.kind) return pressed || hit != before;

    Intent intent = dragged->intent;
    double share = (viewer->pointer_x - dragged->rect.x) / dragged->rect.w;
    intent.amount = llround(share * (double)intent.amount);
    viewer_do(viewer, intent);
    return true;
}

void pointer_turn_wheel(Viewer *viewer, const Scene *scene, int64_t notches_up, bool zooms) {
    if (notches_up == 0) return;
    const Hit *hit = scene ? scene_hit_at(scene, viewer->pointer_x, viewer->pointer_y) : NULL;
    Intent intent = {.kind = INTENT_STEP, .amount = -notches_up};
    if (zooms) {
        intent = (Intent){.kind = INTENT_ZOOM, .amount = notches_up};
    } else if (hit && hit->intent.kind == INTENT_SCROLL) {
        intent = hit->intent;
        intent.amount = -notches_up * LINES_PER_NOTCH;
    }
    viewer_do(viewer, intent);
}
