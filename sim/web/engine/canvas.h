/* A scene, measured by the browser and handed to its painter, worker/painter.ts. */
#pragma once

#include "view/scene/scene.h"

extern Measurer canvas_measurer;

void canvas_paint(const Scene *scene, bool dark);
