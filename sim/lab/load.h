/* From a lab's folder to a Lab. */
#pragma once

#include "lab/lab.h"

/* An error in the lab is STATUS_BROKEN. */
Lab *lab_load(const char *folder, GError **error);
/* The same, as if the folder had no hidden.lua. */
Lab *lab_load_without_hidden(const char *folder, GError **error);
/* The same with a source, which it takes, in place of the folder's lab.lua. */
Lab *lab_load_source(const char *folder, Source *source, GError **error);
