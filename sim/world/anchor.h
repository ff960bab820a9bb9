/* Actions: the commands and service calls to which a fault can be anchored. */
#pragma once

#include "world/actor.h"

typedef enum {
    ANY_ACTION,
    ANY_COMMAND,
    ANY_EFFECT,
    ANY_DELIVERY,
    ANY_ACK,
    ACTION_NAMED
} ActionClass;

/* The actions that a fault's `action` word covers: a class of them, or those with that name. */
typedef struct {
    ActionClass kind;
    Str name;
    uint64_t script_names; /* a script that names one of these commands is covered too */
} ActionPattern;

ActionPattern action_pattern(const char *word);
bool action_matches(const Action *action, const ActionPattern *pattern);

/* A fault must be placed before a script runs, so the script stands for each command that is quoted
 * in it or is one of its arguments. Returns a set of those, or 0 if the words run no script. */
uint64_t action_script_names(Server *server, const Str *words, size_t count);

/* Whether the word is a command, or a class of actions. Any other can only be a service. */
bool action_is_built_in(const char *word);

/* An action that one of the student's actors took, or set out to take. A trace would not do in its
 * place: a command that is lost, or that a crash prevents, is no step, yet faults count it. */
typedef struct {
    /* It lasts as long as the program, and is the same pointer for the same name. */
    const char *name;
    uint32_t actor; /* its index in world->actors */
    uint32_t step;  /* how many had been taken when it set out */
    uint32_t end_step;
    uint32_t entries; /* one bit for each entry that the actor was last handed, chosen by its ID */
    uint64_t script_names;
    int64_t time_ms, end_ms;
    bool is_service : 1, began : 1, blocked : 1, ended : 1, got_entries : 1, wrote : 1;
    bool got_several : 1,
        got_redelivery : 1; /* more than one entry; one that was delivered before */
} LoggedAction;

typedef struct {
    GArray *actions; /* of LoggedAction, in the order in which they set out */
    GArray *latest;  /* of guint, by actor: the index of its latest action, plus 1 */
} ActionLog;

ActionLog *action_log_new(void);
void action_log_free(ActionLog *log);
/* For plan_meet and plan_begin. The world must keep its steps. */
void action_log_meet(ActionLog *log, const Actor *actor, Anchor anchor, Action *action);
void action_log_begin(ActionLog *log, const Actor *actor, const Action *action);
