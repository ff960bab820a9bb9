/* An event, as a lab's Lua sees it: a step, or one change within a step. Its fields are fetched
 * when asked for, since a check reads few of them. */
#pragma once

#include "lab/entry_name.h"
#include "lab/run.h"
#include "lua/api.h"

typedef struct {
    size_t number;
    const Step *step;     /* from trace_skim, so its own number and time may be an earlier step's */
    const Change *change; /* or NULL */
} Event;

/* Their names, by StepKind and by EVENT_FIRST_CHANGE + ChangeKind. Ends in NULL. */
extern const char *const event_kinds[];
enum { EVENT_FIRST_CHANGE = STEP_NOTE + 1 };

void event_push_metatable(lua_State *L);
/* The running function must have that metatable as its upvalue. */
void event_push(lua_State *L, Event event);

/* The entry that the value names: a job, an event or any table with `stream` and `id`. An ID alone
 * stands for the first entry that had it. False if there is no such ID. The key may be Lua's. */
bool event_read_entry(lua_State *L, int index, const Trace *trace, EntryName *entry);
/* Fills in the entry that a judge blames, and the steps of the events in its list `because`. */
void event_read_blame(lua_State *L, int blame, const Trace *trace, Failure *failure);

/* The argument if it is an event, or else NULL. A lab can come by no other full userdata. */
static inline const Event *event_at(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
}
