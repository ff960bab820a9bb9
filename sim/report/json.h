/* A verdict as JSON. docs/grading.md lists the fields. */
#pragma once

#include <jansson.h>

#include "explore/verdict.h"

json_t *verdict_to_json(const Verdict *verdict);
