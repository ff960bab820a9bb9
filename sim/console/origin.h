/* Where a console session begins: a lab as a student finds it, or any step of a run. The run is
 * played up to there, and then its programs are stopped, so that only what is typed happens. */
#pragma once

#include "lab/run.h"

typedef struct Origin Origin;

/* The lab as it is just before the answer begins. Takes the lab. */
Origin *origin_of_lab(Lab *lab, GError **error);

/* Takes the target. `token` may be NULL, for the lab's story. The origin is at the step where the
 * run first fails, or else at its last, until it is moved. */
Origin *origin_of_run(Target *target, const char *token, GError **error);
size_t origin_step_count(const Origin *origin);
/* From 1 to origin_step_count. */
void origin_move_to(Origin *origin, size_t step);

void origin_free(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_free)

/* A new world in that state, for the caller to free before the origin. */
World *origin_world(const Origin *origin);
/* Comment lines that say where this is, and which keys that world has. */
void origin_describe(const Origin *origin, World *world, GString *out);
