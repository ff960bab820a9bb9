/* Finding labs and demos. */
#pragma once

#include "lab/lab.h"

bool lab_is_at(const char *folder);
/* The folders of the labs inside `course`, in order, or `course` alone if it is a lab. NULL is the
 * built-in course. */
char **lab_list(const char *course);

/* The folder that a number, a name or a path stands for: in the current workspace's course, else in
 * the built-in one. A miss suggests the nearest name. */
char *lab_find(const char *name, GError **error);
/* lab_find, then lab_load. */
Lab *lab_open(const char *name, GError **error);
/* The path of the lecture demo, or of their folder, that a name stands for wherever streamlab is:
 * "xclaim", "xclaim.lua", "labs/demos/xclaim.lua", "labs/demos". NULL if there is none, or if the
 * working folder has a file of that name or an answer to the lab of that name. */
char *demo_find(const char *name);
/* The answer's name in the working folder: "13-xclaim.lua" or "13-xclaim.py". If both are there,
 * it is the one that has been worked on, and then the later. The caller frees it. */
char *lab_answer_name(Lab *lab);
/* What to type for it: its number if that finds it, else its name, else its folder. */
char *lab_argument(const Lab *lab);

/* Whether the answer is the starter but for comments and spacing, as one from another release or in
 * another language may be. That is no leave to replace it: the comments may be the student's. */
bool lab_is_starter(Lab *lab, const Source *answer);
