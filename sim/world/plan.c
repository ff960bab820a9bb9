#include "world/plan.h"

#include "base/text.h"
#include "command/table.h"

static Planned *planned_at(World *world, size_t index) {
    return &g_array_index(world->plan->faults, Planned, index);
}

static void tell(World *world, Actor *actor, FaultKind kind, const char *text, int64_t ms) {
    g_autoptr(GString) told = g_string_new(text);
    if (ms) text_append_duration(told, ms);
    world_record(world, actor,
                 &(Step){.kind = STEP_FAULT, .fault = kind, .text = str_of_buffer(told)});
}

static void lasts(World *world, int64_t ms) {
    world->plan->trouble_until_ms = MAX(world->plan->trouble_until_ms, world->now_ms + ms);
}

static void restart(void *subject, uint64_t life) {
    Actor *actor = subject;
    if (actor->life == life && actor->state == ACTOR_CRASHED) actor->hooks->restart(actor);
}

static void crash(Actor *victim, int64_t down_ms) {
    World *world = victim->world;
    actor_crash(victim);
    tell(world, victim, FAULT_CRASH, "crashes", 0);
    if (down_ms < 0 || !victim->hooks || !victim->hooks->restart) return;
    lasts(world, down_ms);
    timers_add(&world->timers, (Timer){.at_ms = world->now_ms + down_ms,
                                       .fire = restart,
                                       .subject = victim,
                                       .ticket = victim->life});
}

/* "XTRIM jobs MAXLEN 0" comes from the default client, and "bob> PING" from bob. */
static void send_typed(World *world, const char *typed) {
    size_t prompt = strcspn(typed, "> \t");
    bool prompted = typed[prompt] == '>';
    g_autofree char *name = g_strndup(typed, prompted ? prompt : 0);
    Actor *sender = world_actor(world, name);
    g_auto(Words) words = {0};
    const char *problem = words_split(&words, str_of(typed + (prompted ? prompt + 1 : 0)), true);
    if (sender->hooks && sender->hooks->restart)
        problem = "a running script's connection is its own; use another name";
    else if (sender->state == ACTOR_WAITING && !(words.count && str_is(words.items[0], "SIM")))
        problem = "this client is blocked; use another name";
    if (problem || words.count == 0) {
        tell(world, NULL, FAULT_DO, problem ? problem : "an empty command", 0);
        return;
    }
    /* The reply is in the step. Nobody reads this inbox, and a transcript must not find it there.
     */
    size_t unread = sender->inbox->len;
    const Source *source = g_steal_pointer(&sender->source);
    world->plan->striking++;
    world_command(sender, words.items, words.count);
    world->plan->striking--;
    sender->source = source;
    sender->inbox->len = MIN(unread, sender->inbox->len);
}

void plan_strike(World *world, const Fault *fault, Actor *victim) {
    if (fault->kind <= FAULT_STOP &&
        (!victim || victim->state == ACTOR_CRASHED || victim->state == ACTOR_FINISHED))
        return;
    switch (fault->kind) {
    case FAULT_CRASH: crash(victim, fault->ms); break;
    case FAULT_PAUSE:
        victim->paused_until_ms = MAX(victim->paused_until_ms, world->now_ms + fault->ms);
        lasts(world, fault->ms);
        tell(world, victim, fault->kind, "is paused for ", fault->ms);
        break;
    case FAULT_STOP:
        victim->stopping = true;
        tell(world, victim, fault->kind, "is asked to shut down", 0);
        break;
    case FAULT_CLOCK:
        world_shift_clock(world, fault->ms);
        tell(world, NULL, fault->kind, "the server's clock steps by ", fault->ms);
        break;
    case FAULT_KILL:
    case FAULT_POWERCUT:
        world_restart_server(world, fault->kind == FAULT_POWERCUT);
        tell(world, NULL, fault->kind,
             fault->kind == FAULT_KILL ? "the server is killed, and restarts"
                                       : "the server loses power, and restarts",
             0);
        break;
    case FAULT_DO: send_typed(world, fault->command); break;
    case FAULT_FREEZE:
        world_freeze(world, fault->ms);
        tell(world, NULL, fault->kind, "the clock moves on by ", fault->ms);
        break;
    default: break; /* told when they bite: by plan_begin's caller, or by the poisoned service */
    }
}

/* Takes a copy, because striking can add to the plan. */
static void strike_planned(World *world, size_t index, Actor *victim) {
    Planned *planned = planned_at(world, index);
    Fault fault = planned->fault;
    planned->struck = true;
    plan_strike(world, &fault, victim ? victim : world_find_actor(world, fault.actor));
}

static void strike_at_time(void *subject, uint64_t index) {
    World *world = subject;
    if (!world->plan->calm) strike_planned(world, index, NULL);
}

/* The index of the unstruck fault with the earliest step; its step goes to next_fault_step. */
static size_t find_next_step(World *world) {
    size_t next = 0;
    world->next_fault_step = SIZE_MAX;
    for (size_t i = 0; i < world->plan->faults->len; i++) {
        const Planned *planned = planned_at(world, i);
        if (planned->struck || planned->fault.anchor != ANCHOR_STEP ||
            (size_t)planned->fault.nth >= world->next_fault_step)
            continue;
        world->next_fault_step = (size_t)planned->fault.nth;
        next = i;
    }
    return next;
}

void plan_strike_at_step(World *world) {
    size_t index = find_next_step(world);
    planned_at(world, index)->struck = true;
    find_next_step(world);
    strike_planned(world, index, NULL);
}

void plan_add(World *world, const Fault *fault) {
    Plan *plan = world->plan;
    Planned planned = {.fault = *fault, .pattern = action_pattern(fault->action)};
    g_array_append_val(plan->faults, planned);
    if (fault->kind == FAULT_POISON) return;
    if (fault->anchor == ANCHOR_STEP)
        world->next_fault_step = MIN(world->next_fault_step, (size_t)fault->nth);
    else if (fault->anchor == ANCHOR_TIME)
        timers_add(&world->timers, (Timer){.at_ms = MAX(fault->nth, world->now_ms),
                                           .fire = strike_at_time,
                                           .subject = world,
                                           .ticket = plan->faults->len - 1});
    else
        plan->awaiting[fault->anchor] += !plan->calm;
}

void plan_start(World *world, const Schedule *schedule) {
    world->plan = g_new0(Plan, 1);
    world->plan->faults = g_array_new(FALSE, FALSE, sizeof(Planned));
    world->next_fault_step = SIZE_MAX;
    for (guint i = 0; schedule && i < schedule->faults->len; i++)
        plan_add(world, &g_array_index(schedule->faults, Fault, i));
}

void plan_free(Plan *plan) {
    g_array_unref(plan->faults);
    g_free(plan);
}

ActionPattern action_pattern(const char *word) {
    static const char *const classes[] = {"ACTION", "COMMAND", "EFFECT", "DELIVERY", "ACK"};
    ActionPattern pattern = {ANY_ACTION, str_of(word)};
    while (pattern.kind < ACTION_NAMED && !str_is(pattern.name, classes[pattern.kind]))
        pattern.kind++;
    return pattern;
}

bool action_matches(const Action *action, const ActionPattern *pattern) {
    switch (pattern->kind) {
    case ANY_ACTION: return true;
    case ANY_COMMAND: return !action->is_service;
    case ANY_EFFECT: return action->is_service;
    case ANY_DELIVERY: return action->got_entries;
    case ANY_ACK: return str_is(action->name, "XACK") || str_is(action->name, "XACKDEL");
    default:
        return pattern->name.length == action->name.length &&
               (str_equal(pattern->name, action->name) ||
                g_ascii_strncasecmp(pattern->name.data, action->name.data, action->name.length) ==
                    0);
    }
}

bool action_is_built_in(const char *word) {
    return action_pattern(word).kind != ACTION_NAMED || command_find(str_of(word));
}

/* Counts the action towards a fault, and says whether it is the one. */
static bool reaches(Planned *planned, Actor *actor, Anchor anchor, const Action *action) {
    const Fault *fault = &planned->fault;
    if (planned->struck || fault->anchor != anchor || fault->kind == FAULT_POISON ||
        !action_matches(action, &planned->pattern) ||
        (*fault->actor ? strcmp(fault->actor, actor->name) != 0 : actor->staff) ||
        ++planned->met < fault->nth)
        return false;
    planned->struck = true;
    actor->world->plan->awaiting[anchor]--;
    return true;
}

Trouble plan_count(Actor *actor, Anchor anchor, const Action *action, bool begins) {
    World *world = actor->world;
    Trouble trouble = {0};
    for (size_t i = 0; world->plan->awaiting[anchor] && i < world->plan->faults->len; i++) {
        Planned *planned = planned_at(world, i);
        FaultKind kind = planned->fault.kind;
        if (fault_spoils_action(kind) != begins || !reaches(planned, actor, anchor, action))
            continue;
        if (!begins) strike_planned(world, i, actor);
        trouble.fails |= kind == FAULT_FAIL;
        trouble.loses_request |= kind == FAULT_LOSE_REQUEST;
        trouble.loses_reply |= kind == FAULT_LOSE_REPLY;
        if (kind != FAULT_SLOW) continue;
        trouble.extra_ms += planned->fault.ms;
        lasts(world, trouble.extra_ms);
        tell(world, actor, kind, "is slowed down by ", planned->fault.ms);
    }
    return trouble;
}

bool plan_poisons(World *world, int64_t job) {
    bool poisoned = false;
    for (size_t i = 0; i < world->plan->faults->len; i++) {
        Planned *planned = planned_at(world, i);
        if (planned->fault.kind == FAULT_POISON && planned->fault.nth == job)
            poisoned = planned->struck = true;
    }
    return poisoned;
}

void plan_calm(World *world) {
    if (world->plan->calm) return;
    world->plan->calm = true;
    world->plan->calm_step = world->steps;
    memset(world->plan->awaiting, 0, sizeof world->plan->awaiting);
}
