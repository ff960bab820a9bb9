/* From what a person typed to what is played, and back to a command that they can type. */
#pragma once

#include "lab/run.h"

/* `what` is a .redis or .lua file, "-", or a lab; `file` is the answer to that lab, by default the
 * workspace's, else the starter. With neither, an empty transcript. A Lua syntax error is not found
 * here: it is the error of every run. */
Target *target_open(const char *what, const char *file, GError **error);
/* The same when `name` can only be a lab. */
Target *target_open_lab(const char *name, const char *file, GError **error);

/* Turns a predict lab's starter into that of another seed. Any other file keeps its own. */
bool target_reseed(Target *target, uint64_t seed, GError **error);

/* What a replay token says; without one, a lab's story or a file with no faults. */
Schedule *target_schedule(const Target *target, uint64_t seed, const char *token, GError **error);
char *target_token(const Target *target, const Schedule *schedule);
/* "streamlab VERB 13 13-xclaim.lua --replay TOKEN", quoted for a shell. */
char *target_command(const Target *target, const char *verb, const char *token);
