#include "world/plan.h"

#include "base/text.h"
#include "world/replica.h"

/* A planned fault in a queue, until a count of actions or of steps reaches `at`. */
typedef struct {
    HeapIndex heap_index;
    int64_t at;
    size_t index; /* in plan->faults */
} Due;

/* How many actions of one sort there have been. Faults that count the same share one, so an action
 * costs the same however many of them wait. */
typedef struct {
    Anchor anchor;
    bool begins; /* counted by plan_begin, not by plan_meet */
    const char *action;
    ActionPattern pattern;
    int64_t met;
    Heap waiting; /* of Due */
} Count;

static bool is_due_before(const void *a, const void *b) {
    const Due *first = a, *second = b;
    return first->at != second->at ? first->at < second->at : first->index < second->index;
}

static void queue_add(Heap *queue, int64_t at, size_t index) {
    heap_add(queue, g_memdup2(&(Due){.at = at, .index = index}, sizeof(Due)));
}

/* Takes out the first, and returns its index. */
static size_t queue_take(Heap *queue) {
    g_autofree Due *due = heap_first(queue);
    heap_remove(queue, due);
    return due->index;
}

static void queue_clear(Heap *queue) {
    for (size_t i = 0; i < queue->count; i++) g_free(queue->items[i]);
    heap_clear(queue);
}

static void count_free(void *count) {
    queue_clear(&((Count *)count)->waiting);
    g_free(count);
}

static Planned *planned_at(World *world, size_t index) {
    return &g_array_index(world->plan->faults, Planned, index);
}

/* Makes the fault a step. Without one, no trace, story or picture shows it. */
static void record_fault(World *world, Actor *actor, FaultKind kind, int64_t ms) {
    world_record(world, actor, &(Step){.kind = STEP_FAULT, .fault = kind, .ms = ms});
}

static void add_setback(World *world, FaultKind kind, const Actor *victim, int64_t ms) {
    Setback setback = {kind, victim ? victim->name : "", world->now_ms, world->now_ms + ms};
    g_array_append_val(world->plan->setbacks, setback);
    world->plan->trouble_until_ms = MAX(world->plan->trouble_until_ms, setback.until_ms);
}

static void restart(void *subject, uint64_t life) {
    Actor *actor = subject;
    if (actor->life == life && actor->state == ACTOR_CRASHED) actor_restart(actor);
}

static void crash(Actor *victim, int64_t down_ms) {
    World *world = victim->world;
    actor_crash(victim);
    record_fault(world, victim, FAULT_CRASH, 0);
    bool returns = down_ms >= 0 && victim->driver->runs_program;
    add_setback(world, FAULT_CRASH, victim, returns ? down_ms : 0);
    if (!returns) return;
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
    StepDetail refusal = problem       ? DETAIL_UNREADABLE_COMMAND
                         : words.count ? DETAIL_NONE
                                       : DETAIL_EMPTY_COMMAND;
    if (sender->driver->runs_program)
        refusal = DETAIL_SENDER_IS_PROGRAM;
    else if (sender->state == ACTOR_WAITING && !(words.count && str_is(words.items[0], "SIM")))
        refusal = DETAIL_SENDER_IS_BLOCKED;
    if (refusal != DETAIL_NONE) {
        world_record(world, NULL,
                     &(Step){.kind = STEP_FAULT,
                             .fault = FAULT_DO,
                             .detail = refusal,
                             .text = str_of(problem ? problem : "")});
        return;
    }
    /* The reply is in the step. Nobody reads this inbox, and a transcript must not find it there.
     */
    size_t unread = sender->link.inbox->len;
    const Source *source = g_steal_pointer(&sender->source);
    world->plan->striking++;
    world_command(sender, words.items, words.count);
    world->plan->striking--;
    sender->source = source;
    sender->link.inbox->len = MIN(unread, sender->link.inbox->len);
}

static void cue(Actor *actor) {
    if (!actor || !actor->awaits_cue) return;
    actor->awaits_cue = false;
    thread_wake_at(&actor->thread, actor->world->now_ms);
}

static void strike_replica(World *world, const Fault *fault) {
    Step step = {.kind = STEP_FAULT, .fault = fault->kind, .ms = fault->ms};
    if (!world->replica)
        step.detail = DETAIL_NO_REPLICA;
    else if (fault->kind == FAULT_FAILOVER)
        step.lost_writes = (guint)world_fail_over(world);
    else
        replica_hold(world->replica, fault->ms);
    if (world->replica) add_setback(world, fault->kind, NULL, fault->ms);
    world_record(world, NULL, &step);
}

void plan_strike(World *world, const Fault *fault, Actor *victim) {
    if (fault_befalls(fault->kind) == BEFALLS_ACTOR && (!victim || actor_is_down(victim))) return;
    switch (fault->kind) {
    case FAULT_CRASH: crash(victim, fault->ms); break;
    case FAULT_PAUSE:
        victim->paused_until_ms = MAX(victim->paused_until_ms, world->now_ms + fault->ms);
        add_setback(world, fault->kind, victim, fault->ms);
        record_fault(world, victim, fault->kind, fault->ms);
        break;
    case FAULT_STOP:
        victim->stopping = true;
        if (victim->driver->ask_to_stop) victim->driver->ask_to_stop(victim);
        add_setback(world, fault->kind, victim, 0);
        record_fault(world, victim, fault->kind, 0);
        break;
    case FAULT_CLOCK:
        world_shift_clock(world, fault->ms);
        record_fault(world, NULL, fault->kind, fault->ms);
        break;
    case FAULT_KILL:
    case FAULT_POWERCUT:
        world_restart_server(world, fault->kind == FAULT_POWERCUT);
        add_setback(world, fault->kind, NULL, 0);
        record_fault(world, NULL, fault->kind, 0);
        break;
    case FAULT_FAILOVER:
    case FAULT_HOLD_REPLICA: strike_replica(world, fault); break;
    case FAULT_DO: send_typed(world, fault->command); break;
    case FAULT_CUE: cue(world_find_actor(world, fault->command)); break;
    case FAULT_FREEZE:
        world_freeze(world, fault->ms);
        record_fault(world, NULL, fault->kind, fault->ms);
        break;
    /* These are recorded when an action meets them: by spoil, by plan_begin's caller, or by the
     * poisoned service. There is no default, so that the compiler asks for a new kind's case. */
    case FAULT_SLOW:
    case FAULT_FAIL:
    case FAULT_LOSE_REQUEST:
    case FAULT_LOSE_REPLY:
    case FAULT_POISON:
    case FAULT_KINDS: break;
    }
}

/* Returns a copy, because striking can add to the plan. */
static Fault mark_struck(World *world, size_t index) {
    Planned *planned = planned_at(world, index);
    planned->struck++;
    planned->step = world->steps;
    planned->time_ms = world->now_ms;
    return planned->fault;
}

static void strike_named_actor(World *world, size_t index) {
    Fault fault = mark_struck(world, index);
    plan_strike(world, &fault, world_find_actor(world, fault.actor));
}

static void strike_at_time(void *subject, uint64_t index) {
    World *world = subject;
    if (!world->plan->calm) strike_named_actor(world, index);
}

static void find_next_step(World *world) {
    const Due *next = heap_first(&world->plan->at_steps);
    world->next_fault_step = next ? (size_t)next->at : SIZE_MAX;
}

void plan_strike_at_step(World *world) {
    size_t index = queue_take(&world->plan->at_steps);
    find_next_step(world);
    strike_named_actor(world, index);
}

static Count *count_for(Plan *plan, const Fault *fault) {
    GPtrArray *counts = g_hash_table_lookup(plan->counts, fault->actor);
    if (!counts) {
        counts = g_ptr_array_new_with_free_func(count_free);
        g_hash_table_insert(plan->counts, (char *)fault->actor, counts);
    }
    Count wanted = {fault->anchor, fault_spoils_action(fault->kind), fault->action,
                    action_pattern(fault->action), .waiting.is_before = is_due_before};
    for (guint i = 0; i < counts->len; i++) {
        Count *count = counts->pdata[i];
        if (count->anchor == wanted.anchor && count->begins == wanted.begins &&
            count->action == wanted.action)
            return count;
    }
    g_ptr_array_add(counts, g_memdup2(&wanted, sizeof wanted));
    return counts->pdata[counts->len - 1];
}

void plan_add(World *world, const Fault *fault) {
    Plan *plan = world->plan;
    size_t index = plan->faults->len;
    g_array_append_vals(plan->faults, &(Planned){.fault = *fault}, 1);
    if (fault->kind == FAULT_POISON) return;
    if (fault->anchor == ANCHOR_STEP) {
        queue_add(&plan->at_steps, fault->nth, index);
        find_next_step(world);
    } else if (fault->anchor == ANCHOR_TIME) {
        timers_add(&world->timers, (Timer){.at_ms = MAX(fault->nth, world->now_ms),
                                           .fire = strike_at_time,
                                           .subject = world,
                                           .ticket = index});
    } else if (!plan->calm) {
        Count *count = count_for(plan, fault);
        queue_add(&count->waiting, count->met + fault->nth, index);
        plan->awaiting[fault->anchor]++;
    }
}

void plan_start(World *world, const Schedule *schedule) {
    world->plan = g_new(Plan, 1);
    *world->plan = (Plan){.faults = g_array_new(FALSE, FALSE, sizeof(Planned)),
                          .counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                          (GDestroyNotify)g_ptr_array_unref),
                          .at_steps.is_before = is_due_before,
                          .setbacks = g_array_new(FALSE, FALSE, sizeof(Setback))};
    world->next_fault_step = SIZE_MAX;
    for (guint i = 0; schedule && i < schedule->faults->len; i++)
        plan_add(world, &g_array_index(schedule->faults, Fault, i));
}

void plan_free(Plan *plan) {
    g_array_unref(plan->faults);
    g_hash_table_unref(plan->counts);
    queue_clear(&plan->at_steps);
    g_array_unref(plan->setbacks);
    g_free(plan);
}

/* Counts the action under one name, and moves the faults that it reaches to `reached`. */
static void count_under(World *world, const char *name, Anchor anchor, const Action *action,
                        bool begins, Heap *reached) {
    const GPtrArray *counts = g_hash_table_lookup(world->plan->counts, name);
    for (guint i = 0; counts && i < counts->len; i++) {
        Count *count = counts->pdata[i];
        if (count->anchor != anchor || count->begins != begins ||
            !action_matches(action, &count->pattern))
            continue;
        count->met++;
        for (const Due *due; (due = heap_first(&count->waiting)) && due->at <= count->met;) {
            size_t index = queue_take(&count->waiting);
            queue_add(reached, 0, index);
            const Planned *planned = planned_at(world, index);
            if (planned->struck < planned->fault.repeats)
                queue_add(&count->waiting, count->met + 1, index);
            else
                world->plan->awaiting[anchor]--;
        }
    }
}

static void spoil(Actor *actor, const Fault *fault, Trouble *trouble) {
    trouble->fails |= fault->kind == FAULT_FAIL;
    trouble->loses_request |= fault->kind == FAULT_LOSE_REQUEST;
    trouble->loses_reply |= fault->kind == FAULT_LOSE_REPLY;
    trouble->extra_ms += fault->kind == FAULT_SLOW ? fault->ms : 0;
    add_setback(actor->world, fault->kind, actor, trouble->extra_ms);
    if (fault->kind == FAULT_SLOW) record_fault(actor->world, actor, fault->kind, fault->ms);
}

Trouble plan_count(Actor *actor, Anchor anchor, const Action *action, bool begins) {
    World *world = actor->world;
    Heap reached = {.is_before = is_due_before}; /* they strike in the schedule's order */
    if (*actor->name) count_under(world, actor->name, anchor, action, begins, &reached);
    if (!actor->staff) count_under(world, "", anchor, action, begins, &reached);
    Trouble trouble = {0};
    while (reached.count) {
        Fault fault = mark_struck(world, queue_take(&reached));
        if (begins)
            spoil(actor, &fault, &trouble);
        else
            plan_strike(world, &fault, actor);
    }
    heap_clear(&reached);
    return trouble;
}

bool plan_poisons(World *world, int64_t job) {
    bool poisoned = false;
    for (size_t i = 0; i < world->plan->faults->len; i++) {
        Planned *planned = planned_at(world, i);
        const Fault *fault = &planned->fault;
        if (fault->kind != FAULT_POISON || job < fault->nth || job > fault->nth + fault->repeats)
            continue;
        if (!planned->struck) mark_struck(world, i);
        poisoned = true;
    }
    return poisoned;
}

void plan_calm(World *world) {
    world->plan->calm = true;
    world->plan->log = NULL;
    memset(world->plan->awaiting, 0, sizeof world->plan->awaiting);
}
