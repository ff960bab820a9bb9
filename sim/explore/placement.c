#include "explore/placement.h"

#include "base/draw.h"
#include "world/plan.h"

/* Polls that find nothing repeat one another. Of each command, an actor's first few after anything
 * has happened are spots, and so are the last few actions before the actor achieves something. */
enum { IDLE_SPOTS = 3 };

static bool is_eventful(const LoggedAction *action) {
    return action->is_service || action->got_entries || action->wrote;
}

/* How often an actor has sent one command in vain since anything last happened. */
typedef struct {
    const char *name;
    uint32_t actor, count;
} Idle;

static guint count_idle(GArray *idle, const LoggedAction *action) {
    for (guint i = 0; i < idle->len; i++) {
        Idle *seen = &g_array_index(idle, Idle, i);
        if (seen->name == action->name && seen->actor == action->actor) return ++seen->count;
    }
    g_array_append_vals(idle, &(Idle){action->name, action->actor, 1}, 1);
    return 1;
}

static GArray *list_worthwhile(const Spots *spots) {
    guint count = spots->actions->len;
    g_autofree bool *leads_up = g_new0(bool, count);
    g_autofree guint *left = g_new0(guint, spots->actor_count);
    for (guint i = count; i-- > 0;) {
        const LoggedAction *action = spots_action(spots, i);
        if (is_eventful(action)) left[action->actor] = IDLE_SPOTS + 1;
        leads_up[i] = left[action->actor] > 0;
        left[action->actor] -= leads_up[i];
    }
    GArray *worthwhile = g_array_sized_new(FALSE, FALSE, sizeof(guint), MIN(count, 256));
    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(Idle));
    for (guint i = 0; i < count; i++) {
        const LoggedAction *action = spots_action(spots, i);
        if (is_eventful(action)) g_array_set_size(idle, 0);
        if (*action->name && (leads_up[i] || count_idle(idle, action) <= IDLE_SPOTS))
            g_array_append_val(worthwhile, i);
    }
    return worthwhile;
}

static uint32_t *list_situations(const Spots *spots) {
    enum { BITS_PER_ACTION = 11 }; /* so about three of them fit */
    uint32_t *situations = g_new(uint32_t, spots->actions->len);
    g_autofree uint32_t *latest = g_new0(uint32_t, spots->actor_count);
    for (guint i = 0; i < spots->actions->len; i++) {
        const LoggedAction *action = spots_action(spots, i);
        uint64_t outcome = (uint64_t)action->ended << 4 | (uint64_t)action->wrote << 3 |
                           (uint64_t)action->got_entries << 2 | (uint64_t)action->got_several << 1 |
                           action->got_redelivery;
        uint32_t own = draw_mix(outcome ^ str_hash(str_of(action->name))) % (1 << BITS_PER_ACTION);
        situations[i] = latest[action->actor] = latest[action->actor] << BITS_PER_ACTION | own;
    }
    return situations;
}

Spots *spots_new(const Run *run, uint32_t jobs) {
    g_assert(run->log);
    const GPtrArray *actors = run->world->actors;
    Spots *spots = g_new(Spots, 1);
    *spots = (Spots){.actions = g_array_ref(run->log->actions),
                     .actors = g_new(const char *, actors->len),
                     .cue_until = g_new(size_t, actors->len),
                     .actor_count = actors->len,
                     .faults = g_array_copy(run->world->plan->faults),
                     .jobs = jobs};
    for (guint i = 0; i < actors->len; i++) {
        const Actor *actor = actors->pdata[i];
        spots->actors[i] = g_intern_string(actor->name);
        spots->cue_until[i] = actor->awaits_cue ? SIZE_MAX : actor->last_cue_step;
    }
    spots->worthwhile = list_worthwhile(spots);
    spots->situations = list_situations(spots);
    return spots;
}

void spots_free(Spots *spots) {
    if (!spots) return;
    g_array_unref(spots->actions);
    g_array_unref(spots->worthwhile);
    g_array_unref(spots->faults);
    g_free(spots->situations);
    g_free(spots->actors);
    g_free(spots->cue_until);
    g_free(spots);
}

bool placement_needs_action(const Fault *allowed) {
    return allowed->kind != FAULT_POISON && anchor_is_action(allowed->anchor);
}

/* Whether the plan counted this action towards faults like this one. */
static bool is_counted(const LoggedAction *logged, const Fault *fault,
                       const ActionPattern *pattern) {
    if (fault->anchor == ANCHOR_DURING ? !logged->began
                                       : fault->anchor == ANCHOR_AFTER && !logged->ended)
        return false;
    return action_matches(&(Action){str_of(logged->name), logged->is_service, logged->got_entries,
                                    logged->wrote, .script_names = logged->script_names},
                          pattern);
}

static bool can_befall(const Fault *allowed, const LoggedAction *action) {
    switch (fault_befalls(allowed->kind)) {
    case BEFALLS_ACTION: return true;
    case BEFALLS_SERVICE: return action->is_service;
    case BEFALLS_COMMAND: return !action->is_service;
    default: /* A command that is answered at once has no "during" apart from its "after". */
        return allowed->anchor != ANCHOR_DURING || action->is_service || action->blocked;
    }
}

static size_t last_useful_step(const Spots *spots, const Fault *allowed) {
    if (allowed->kind != FAULT_CUE) return SIZE_MAX;
    for (guint i = 0; i < spots->actor_count; i++)
        if (spots->actors[i] == allowed->command) return spots->cue_until[i];
    return 0;
}

void placement_list(const Spots *spots, const Fault *allowed, size_t after, GArray *found) {
    if (!placement_needs_action(allowed)) {
        for (guint job = 1; job <= (allowed->kind == FAULT_POISON ? spots->jobs : 1); job++)
            g_array_append_val(found, job);
        return;
    }
    ActionPattern pattern = action_pattern(allowed->action);
    bool strikes_early = allowed->anchor == ANCHOR_BEFORE || fault_spoils_action(allowed->kind);
    size_t until = last_useful_step(spots, allowed);
    for (guint i = 0; i < spots->worthwhile->len; i++) {
        guint index = g_array_index(spots->worthwhile, guint, i);
        const LoggedAction *action = spots_action(spots, index);
        size_t step = strikes_early ? action->step : action->end_step;
        if (step > after && step <= until && can_befall(allowed, action) &&
            (!*allowed->actor || allowed->actor == spots->actors[action->actor]) &&
            is_counted(action, allowed, &pattern))
            g_array_append_val(found, index);
    }
}

Sleep placement_longest_sleep(const Spots *spots, const Fault *allowed, guint actor) {
    ActionPattern pattern = action_pattern(allowed->action);
    size_t until = last_useful_step(spots, allowed);
    Sleep longest = {0};
    const LoggedAction *before = NULL;
    for (guint i = 0, spot = 0; i < spots->actions->len; i++) {
        const LoggedAction *action = spots_action(spots, i);
        if (action->actor != actor) continue;
        if (before && before->end_step <= until && action->time_ms - before->end_ms >= longest.ms &&
            is_counted(before, allowed, &pattern) &&
            (!*allowed->actor || allowed->actor == spots->actors[actor]))
            longest = (Sleep){spot, action->time_ms - before->end_ms};
        before = action;
        spot = i;
    }
    return longest;
}

/* "alice's third XACK" still means something with fewer jobs, or when the code is edited. */
Fault placement_fault(const Spots *spots, const Fault *allowed, guint spot, bool by_anyone,
                      bool by_class) {
    Fault fault = *allowed;
    if (allowed->kind == FAULT_POISON) fault.nth = spot;
    if (!placement_needs_action(allowed)) return fault;

    const LoggedAction *action = spots_action(spots, spot);
    if (!by_anyone) fault.actor = spots->actors[action->actor];
    if (!by_class && action_pattern(allowed->action).kind != ANY_DELIVERY)
        fault.action = g_intern_string(action->name);
    ActionPattern pattern = action_pattern(fault.action);
    fault.nth = 0;
    for (guint i = 0; i <= spot; i++) {
        const LoggedAction *earlier = spots_action(spots, i);
        fault.nth += (!*fault.actor || earlier->actor == action->actor) &&
                     is_counted(earlier, &fault, &pattern);
    }
    g_assert(fault.nth > 0);
    return fault;
}
