/* The inside of a loaded lab: its Lua, and the schedules that it declares. */
#pragma once

#include "lab/bounds.h"
#include "lab/lab.h"
#include "lua/api.h"

enum { SETTING_STORY, SETTING_PLAIN, SETTING_DIRECTED };
/* Directed schedules that students do not get to see. */
#define LAB_HIDDEN_FILE "hidden.lua"

/* Every lab has the first check, and a code lab the second too, without declaring them. */
enum { CHECK_RUNS, CHECK_STORY };

typedef struct {
    char *name;
    uint32_t jobs;
    Schedule *schedule;
} LabSetting;

struct LabCode {
    Source *source;
    Program *program;
    char **services;
    GArray *settings;  /* of LabSetting, by Schedule.setting */
    GPtrArray *hidden; /* of Schedule: those of hidden.lua, on the plain setting */
    bool skips_hidden; /* that file is not read */
    Bounds bounds;
    uint32_t least_jobs;
    size_t schedules;            /* how many `check` plays */
    size_t first_declared_check; /* the index of the first check that lab.lua declares */
    char **lends, **victims; /* a break lab's: the kinds of fault and the actors that it allows */
};

/* The table that lab.lua returned is in the registry under this key. */
#define LAB_KEY "lab"
/* So is the `run` table of the schedule being played. */
#define RUN_KEY "run"

static inline const LabSetting *lab_setting(const Lab *lab, size_t index) {
    g_assert(index < lab->code->settings->len);
    return &g_array_index(lab->code->settings, LabSetting, index);
}

static inline uint32_t lab_jobs(const Lab *lab, const Schedule *schedule) {
    return schedule->jobs ? schedule->jobs : lab_setting(lab, schedule->setting)->jobs;
}

/* A break lab has a setting, and its answer a section, for each of its own checks. */
static inline size_t lab_section_check(const Lab *lab, const Schedule *schedule) {
    size_t section = MAX(schedule->setting, SETTING_DIRECTED) - SETTING_DIRECTED;
    g_assert(lab->kind->has_sections &&
             lab->code->first_declared_check + section < lab->checks->len);
    return lab->code->first_declared_check + section;
}
