#include "lab/kinds.h"

#include "lab/predict.h"
#include "lab/problem.h"
#include "lab/sections.h"
#include "lab/typed.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

const LabKind lab_kinds[] = {
    {.name = "code",
     .suffixes = LIST(".lua", ".py"),
     .functions = LIST("play", "outcome"),
     .is_program = true,
     .has_story = true,
     .is_explored = true},
    {.name = "type",
     .suffixes = LIST(".redis"),
     .functions = LIST("play"),
     .after_play = typed_play},
    {.name = "predict",
     .suffixes = LIST(".redis"),
     .functions = LIST("problem"),
     .write_worksheet = problem_worksheet,
     .mark_worksheet = predict_mark},
    {.name = "break",
     .suffixes = LIST(".faults"),
     .functions = LIST("play"),
     .has_sections = true,
     .before_play = sections_plan,
     .after_judges = sections_explain},
    {.name = "worker", /* see brought.h */
     .suffixes = LIST(".py"),
     .functions = LIST("play", "outcome"),
     .is_program = true,
     .is_explored = true},
    {0},
};
