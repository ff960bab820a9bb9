/* The kinds of lab. */
#pragma once

#include "lab/kind.h"

/* The first is the default. A row with no name ends the table. */
extern const LabKind lab_kinds[];
