#include "world/sim_command.h"

#include "base/limits.h"
#include "base/text.h"
#include "world/plan.h"

static bool read_duration(const Str *words, size_t count, int64_t *ms) {
    return count == 3 && text_to_duration(words[2], ms) && *ms >= 0;
}

static const char *need_replica(const World *world) {
    return world->replica ? NULL : "there is no replica; SIM REPLICA 50ms adds one";
}

/* Reads the words as the fault that they ask for. Returns what is wrong with them, or NULL. */
static const char *understand(World *world, const Str *words, size_t count, Fault *fault,
                              Actor **victim) {
    Str verb = count > 1 ? words[1] : STR("");
    if (str_is(verb, "ADVANCE")) {
        fault->kind = FAULT_FREEZE;
        if (!read_duration(words, count, &fault->ms))
            return "SIM ADVANCE takes one duration, such as 5000, 5s, 2m or 1h";
        return world->now_ms + fault->ms > LIMIT_CLOCK_MS ? "the clock cannot go that far" : NULL;
    }
    if (str_is(verb, "CLOCK")) {
        fault->kind = FAULT_CLOCK;
        if (count != 3 || !text_to_duration(words[2], &fault->ms))
            return "SIM CLOCK takes one signed duration, such as -5s or +200";
        bool too_far =
            world_wall_ms(world) + fault->ms < 0 || world->skew_ms + fault->ms > LIMIT_CLOCK_MS;
        return too_far ? "the clock cannot go that far" : NULL;
    }
    if (str_is(verb, "CRASH")) {
        if (count != 3) return "SIM CRASH takes the name of one client";
        g_autofree char *name = g_strndup(words[2].data, words[2].length);
        *fault = (Fault){.kind = FAULT_CRASH, .ms = -1};
        *victim = world_find_actor(world, name);
        Client *named = *victim ? NULL : server_find_client(world->server, name);
        if (named) *victim = ((Link *)client_owner(named))->actor;
        return *victim ? NULL : "no client has that name";
    }
    if (count == 2 && (str_is(verb, "RESTART") || str_is(verb, "POWERCUT"))) {
        fault->kind = str_is(verb, "RESTART") ? FAULT_KILL : FAULT_POWERCUT;
        return NULL;
    }
    if (str_is(verb, "HOLD")) {
        fault->kind = FAULT_HOLD_REPLICA;
        if (!read_duration(words, count, &fault->ms) || fault->ms == 0)
            return "SIM HOLD takes one duration, such as 300ms or 5s";
        return need_replica(world);
    }
    if (count == 2 && str_is(verb, "FAILOVER")) {
        fault->kind = FAULT_FAILOVER;
        return need_replica(world);
    }
    return "SIM takes ADVANCE duration, CLOCK duration, CRASH client, RESTART, POWERCUT, "
           "REPLICA lag, HOLD duration or FAILOVER";
}

static const char *set_replica(World *world, const Str *words, size_t count) {
    int64_t lag_ms;
    if (!read_duration(words, count, &lag_ms))
        return "SIM REPLICA takes the replica's lag, such as 0, 50ms or 2s";
    world_set_replica(world, lag_ms);
    return NULL;
}

/* A script's time passes by its standing aside, so that the other actors move meanwhile. */
static void advance(Actor *actor, int64_t ms) {
    World *world = actor->world;
    if (actor->driver->runs_program)
        actor->paused_until_ms = world->now_ms + ms;
    else if (world->plan->striking)
        world_freeze(world, ms);
    else
        world_advance(world, ms);
}

void sim_command(Link *link, const Str *words, size_t count) {
    Actor *actor = link->actor;
    World *world = actor->world;
    Fault fault = {0};
    Actor *victim = NULL;
    bool is_fault = count < 2 || !str_is(words[1], "REPLICA");
    const char *problem = is_fault ? understand(world, words, count, &fault, &victim)
                                   : set_replica(world, words, count);
    g_autoptr(GString) reply = g_string_new(NULL);
    if (problem)
        reply_error(reply, "ERR %s", problem);
    else
        reply_ok(reply);
    buffer_add(link->inbox, reply->str, reply->len);

    if (!problem && is_fault && fault.kind != FAULT_FREEZE) {
        /* The fault's step stands for the command, and so points at the sender's line. */
        if (victim && victim != actor && !victim->driver->runs_program) {
            victim->source = actor->source;
            victim->line = actor->line;
        }
        plan_strike(world, &fault, victim);
        return;
    }
    if (!problem && is_fault) advance(actor, fault.ms);
    world_record(world, actor,
                 &(Step){.kind = STEP_COMMAND,
                         .words = words,
                         .word_count = count,
                         .reply = str_of_buffer(reply)});
}
