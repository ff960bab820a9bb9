/* From a lab's folder to a Lab. */
#pragma once

#include "lab/lab.h"

/* An error in the lab is STATUS_BROKEN. */
Lab *lab_load(const char *folder, GError **error);
