/* What can happen in a lab: the faults, and the range of each size and time in its workload. A lab
 * declares this once. The explorer draws from it, and `test` holds the handout to it. */
#pragma once

#include <lua.h>

#include "world/fault.h"

/* The values that one field of the `run` table can take. */
typedef struct {
    char *name;
    int64_t least, most;
    bool is_for_each; /* the field is a part of the range, from which each job draws anew */
    json_t *choices;  /* a list that stands in place of the range, or NULL */
} Range;

/* A fault that the explorer may place. It chooses the ordinal, the actor unless one is named, and a
 * duration and a time between those of the two ends. */
typedef struct {
    Fault least, most;
    guint quota; /* an index into Bounds.quotas */
} AllowedFault;

/* How often the faults that were declared together may strike in one schedule. */
typedef struct {
    int most;
    int in_a_row; /* one placement may strike so many actions running; 0 if that is not declared */
} Quota;

/* A number that the handout may state, or must. */
typedef struct {
    int64_t value;
    const char *name; /* what declares it */
    bool must_be_stated;
} Figure;

typedef struct {
    GArray *ranges;  /* of Range, by name */
    GArray *faults;  /* of AllowedFault */
    GArray *quotas;  /* of Quota */
    GArray *figures; /* of Figure; NULL if the lab declares neither ranges nor figures */
    int most_faults; /* placements in one schedule, cues aside */
} Bounds;

void bounds_init(Bounds *bounds);
void bounds_clear(Bounds *bounds);

/* Reads them from the lab's table, which is on top of the stack. */
void bounds_read(lua_State *L, Bounds *bounds, char **services);
/* Adds the Faults of the list `faults` in the table on top: those of one scripted schedule. */
void bounds_read_schedule(lua_State *L, GArray *faults, char **services);

/* The name of one of these values that lies outside its range, or NULL. */
const char *bounds_exceeded(const Bounds *bounds, const json_t *values);
