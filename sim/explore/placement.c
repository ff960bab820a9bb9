#include "explore/placement.h"

#include "base/draw.h"
#include "lab/code.h"

enum { IDLE_PLACES = 3 };

/* One command or service call of one actor. */
typedef struct {
    const Step *step;
    Action action;
    bool blocked, eventful, is_place;
    const char
        *placed_as; /* once a fault has been placed here: its action, and which one this is */
    int64_t nth;
} Deed;

static bool hands_entries(const Step *step) {
    for (size_t i = 0; i < step->change_count; i++)
        if (change_hands_entry(step->changes[i].kind)) return true;
    return false;
}

typedef struct {
    guint last_deed; /* its index, plus 1 */
    guint idle_run;  /* how many in a row, since `happenings` was this: */
    size_t happenings;
} Doer;

static void mark_places(GArray *deeds, Doer *doers) {
    size_t happenings = 0;
    for (guint i = 0; i < deeds->len; i++) {
        Deed *deed = &g_array_index(deeds, Deed, i);
        Doer *doer = &doers[deed->step->actor_index];
        happenings += deed->eventful;
        if (doer->happenings != happenings) doer->idle_run = 0;
        doer->happenings = happenings;
        deed->is_place = deed->eventful || ++doer->idle_run <= IDLE_PLACES;
    }
}

static GArray *list_deeds(const Run *run) {
    World *world = run->world;
    size_t last = world->plan->calm ? world->plan->calm_step : trace_length(run->trace);
    GArray *deeds = g_array_sized_new(FALSE, FALSE, sizeof(Deed), (guint)last);
    g_autofree Doer *doers = g_new0(Doer, world->actors->len);
    for (size_t number = 1; number <= last; number++) {
        const Step *step = trace_step(run->trace, number);
        if (step->kind > STEP_SERVICE) continue;
        const Actor *actor = world_actor_of(world, step);
        if (!actor->untrusted) continue;
        Doer *doer = &doers[actor->index];
        if (step->kind != STEP_REPLY) {
            Deed deed = {
                .step = step,
                .action = {.name = step->words[0], .is_service = step->kind == STEP_SERVICE},
                .blocked = step->kind == STEP_COMMAND && step->reply.length == 0};
            doer->last_deed = g_array_append_val(deeds, deed)->len;
        }
        if (!doer->last_deed) continue;
        Deed *deed = &g_array_index(deeds, Deed, doer->last_deed - 1);
        deed->action.got_entries = hands_entries(step);
        deed->eventful |= deed->action.got_entries || deed->action.is_service || step->wrote;
    }
    mark_places(deeds, doers);
    return deeds;
}

static bool fits(const Fault *allowed, const Deed *deed) {
    if (*allowed->actor && strcmp(allowed->actor, deed->step->actor) != 0) return false;
    if (allowed->kind == FAULT_FAIL && !deed->action.is_service) return false;
    bool loses = allowed->kind == FAULT_LOSE_REQUEST || allowed->kind == FAULT_LOSE_REPLY;
    if (loses && deed->action.is_service) return false;
    /* A command that is answered at once has no "during" apart from its "after". */
    return allowed->anchor != ANCHOR_DURING || fault_spoils_action(allowed->kind) ||
           deed->action.is_service || deed->blocked;
}

/* "alice's third XACK" still means something with fewer jobs, or when the code is edited. */
static Fault place_on(const Fault *allowed, GArray *deeds, guint index) {
    Deed *deed = &g_array_index(deeds, Deed, index);
    g_autofree char *name = g_strndup(deed->action.name.data, deed->action.name.length);
    Fault fault = *allowed;
    fault.actor = g_intern_string(deed->step->actor);
    if (action_pattern(allowed->action).kind != ANY_DELIVERY) fault.action = g_intern_string(name);
    ActionPattern pattern = action_pattern(fault.action);
    fault.nth = 0;
    for (guint i = index + 1; i-- > 0;) {
        const Deed *earlier = &g_array_index(deeds, Deed, i);
        if (earlier->step->actor != deed->step->actor) continue;
        bool is_counted = earlier->placed_as == fault.action;
        fault.nth += is_counted ? earlier->nth : action_matches(&earlier->action, &pattern);
        if (is_counted) break;
    }
    deed->placed_as = fault.action;
    deed->nth = fault.nth;
    return fault;
}

/* The places for one allowed fault, as indexes into `deeds` or, for a poison, as job numbers. */
static void list_places(const Fault *allowed, const GArray *deeds, size_t after, uint32_t jobs,
                        GArray *places) {
    g_array_set_size(places, 0);
    if (allowed->kind == FAULT_POISON || allowed->anchor > ANCHOR_AFTER) {
        for (guint job = 1; job <= (allowed->kind == FAULT_POISON ? jobs : 1); job++)
            g_array_append_val(places, job);
        return;
    }
    ActionPattern pattern = action_pattern(allowed->action);
    for (guint i = 0; i < deeds->len; i++) {
        const Deed *deed = &g_array_index(deeds, Deed, i);
        if (deed->is_place && deed->step->number > after && fits(allowed, deed) &&
            action_matches(&deed->action, &pattern))
            g_array_append_val(places, i);
    }
}

static Fault place(const Fault *allowed, GArray *deeds, guint where) {
    Fault fault = *allowed;
    if (allowed->kind == FAULT_POISON)
        fault.nth = where;
    else if (allowed->anchor <= ANCHOR_AFTER)
        fault = place_on(allowed, deeds, where);
    return fault;
}

GArray *placement_list(const Lab *lab, const Schedule *schedule, const Run *run, size_t after) {
    g_autoptr(GArray) deeds = list_deeds(run);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    GArray *faults = g_array_new(FALSE, FALSE, sizeof(Fault));
    for (guint i = 0; i < lab->code->allowed->len; i++) {
        const Fault *allowed = &g_array_index(lab->code->allowed, Fault, i);
        list_places(allowed, deeds, after, lab_jobs(lab, schedule), places);
        for (guint j = 0; j < places->len; j++) {
            Fault fault = place(allowed, deeds, g_array_index(places, guint, j));
            g_array_append_val(faults, fault);
        }
    }
    return faults;
}

bool placement_draw(const Lab *lab, const Schedule *schedule, const Run *run, size_t after,
                    uint64_t drawn, Fault *fault) {
    const GArray *all = lab->code->allowed;
    g_autoptr(GArray) deeds = list_deeds(run);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < all->len; i++) {
        const Fault *allowed = &g_array_index(all, Fault, (drawn % all->len + i) % all->len);
        list_places(allowed, deeds, after, lab_jobs(lab, schedule), places);
        if (places->len == 0) continue;
        *fault = place(allowed, deeds, g_array_index(places, guint, draw_mix(drawn) % places->len));
        return true;
    }
    return false;
}
