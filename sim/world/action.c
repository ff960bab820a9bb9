#include "world/action.h"

#include "base/limits.h"
#include "world/plan.h"

enum { COMMAND_MS = 1 }; /* what a student's command takes in a lab */

static bool give_up(Thread *thread, Runaway why) {
    thread->actor->driver->give_up(thread, why);
    return false;
}

/* False if the wait can never end. */
static bool begin_wait(Thread *thread) {
    thread->line = thread->actor->line;
    if (thread->actor->state == ACTOR_CRASHED) return false;
    /* A student's waits are the budget's to count, which allows for a long silence. */
    if (thread->actor->untrusted) return true;
    return ++thread->actor->world->idle_waits <= LIMIT_SCRIPT_IDLE_WAITS ||
           give_up(thread, RUNAWAY_WAITS);
}

bool thread_sleep(Thread *thread, int64_t ms) {
    World *world = thread->actor->world;
    if (!begin_wait(thread)) return false;
    int64_t at_ms = world->now_ms + ms;
    if (at_ms > LIMIT_CLOCK_MS) return give_up(thread, RUNAWAY_CLOCK);
    /* With nobody else due before then, there is no need for a timer. Another thread of the
     * same actor may yet be given something to do at this instant. */
    if (!actor_is_held(thread->actor) && world_next_ms(world) > at_ms &&
        !thread->actor->more_threads) {
        world_skip_to(world, at_ms);
        return true;
    }
    thread_wake_at(thread, at_ms);
    return false;
}

static void record_failure(const CommandCall *call, Step step) {
    Actor *actor = call->link->actor;
    step.action = (Str){call->action.name.data, MIN(call->action.name.length, 40)};
    world_record(actor->world, actor, &step);
}

static void lose_connection(const CommandCall *call, FaultKind kind) {
    link_disconnect(call->link);
    call->link->inbox->len = 0;
    record_failure(call, (Step){.kind = STEP_FAULT, .fault = kind});
}

/* The commands of a transaction did something if its EXEC did, so they are counted with that. */
static void count_if_idle(Link *link) {
    World *world = link->actor->world;
    int64_t commands = ++link->queued;
    if (link->client && client_in_transaction(link->client)) return;
    link->queued = 0;
    if (link->wrote || link->got_entries) {
        world->idle_waits = 0;
        return;
    }
    IdlePolls *polls = &link->actor->polls;
    int64_t second = world->now_ms / 1000;
    polls->count = commands + (polls->second == second ? polls->count : 0);
    polls->second = second;
    if (polls->count <= polls->peak) return;
    polls->peak = polls->count;
    polls->peak_step = world->steps;
}

/* The phases of a command, last to first. Each names the next before it may wait. */

static bool end(Thread *thread) {
    thread->command.next = NULL;
    return true;
}

static bool receive(Thread *thread) {
    CommandCall *call = &thread->command;
    Link *link = call->link;
    if (thread->actor->world->scripts_ran_away) return give_up(thread, RUNAWAY_SCRIPTS);
    if (world_holds_too_much(thread->actor->world)) return give_up(thread, RUNAWAY_MEMORY);
    count_if_idle(link);
    if (call->trouble.loses_reply) lose_connection(call, FAULT_LOSE_REPLY);
    call->action.got_entries = link->got_entries && link->inbox->len;
    call->action.wrote = link->wrote;
    plan_meet(thread->actor, ANCHOR_AFTER, &call->action);
    call->next = end;
    return thread_pass(thread) && end(thread);
}

/* False if too many commands have been sent while no time passed. */
static bool execute(const CommandCall *call) {
    Link *link = call->link;
    World *world = link->actor->world;
    /* A lab's own actors connect again in silence, so that labs need not catch errors. */
    if (link->was_dropped && !(world->is_lab && link->actor->staff)) {
        /* A lost request is already recorded. Without a replica nothing is, since one more step
         * would shift a fault `at step N` in a stored r1 token. */
        if (world->replica && !call->trouble.loses_request)
            record_failure(call, (Step){.kind = STEP_UNSENT});
        return true;
    }
    link->was_dropped = false;
    if (world->instant_ms != world->now_ms) world->commands_at_instant = 0;
    world->instant_ms = world->now_ms;
    if (++world->commands_at_instant > LIMIT_SCRIPT_COMMANDS_AT_ONCE) return false;
    link_command(link, call->words, call->count);
    /* Whoever restarts the server knows of it, and connects again as a transcript's client does. */
    if (link->was_dropped && str_is(call->action.name, "SIM")) link->was_dropped = false;
    return true;
}

static bool arrive(Thread *thread) {
    CommandCall *call = &thread->command;
    if (call->trouble.loses_request) lose_connection(call, FAULT_LOSE_REQUEST);
    if (!execute(call)) return give_up(thread, RUNAWAY_COMMANDS);
    if (call->link->is_hung_up) link_hang_up(call->link);
    plan_meet(thread->actor, ANCHOR_DURING, &call->action);
    call->next = receive;
    if (!call->link->is_blocked) return thread_pass(thread) && receive(thread);
    if (begin_wait(thread)) call->link->waiter = thread;
    return false;
}

static bool travel(Thread *thread) {
    CommandCall *call = &thread->command;
    call->trouble = plan_begin(thread->actor, &call->action);
    int64_t ms = call->trouble.extra_ms + (thread->actor->untrusted ? COMMAND_MS : 0);
    call->next = arrive;
    return (ms == 0 || thread_sleep(thread, ms)) && arrive(thread);
}

bool thread_send(Thread *thread, Link *link, const Str *words, size_t count) {
    g_assert(count > 0 && !thread->command.next && !link->is_blocked);
    CommandCall *call = &thread->command;
    call->action = (Action){.name = words[0]};
    /* Only EVAL and its kin run scripts, so most commands can skip the look-up. */
    if (words[0].length && (words[0].data[0] == 'E' || words[0].data[0] == 'e'))
        call->action.script_names = action_script_names(link->actor->world->server, words, count);
    call->link = link;
    call->words = words;
    call->count = count;
    plan_meet(thread->actor, ANCHOR_BEFORE, &call->action);
    call->next = travel;
    return thread_pass(thread) && travel(thread);
}

Str link_take_reply(Link *link) {
    Str reply = str_of_buffer(link->inbox);
    link->inbox->len = 0;
    if (reply.length == 0) link->was_dropped = false;
    return reply;
}
