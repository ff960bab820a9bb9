#include "explore/branch.h"

#include "world/plan.h"

Branch *branch_new(Schedule *schedule) {
    Branch *branch = g_new(Branch, 1);
    *branch = (Branch){schedule, .added = g_array_new(FALSE, FALSE, sizeof(Added))};
    return branch;
}

void branch_free(Branch *branch) {
    if (!branch) return;
    schedule_free(branch->schedule);
    g_array_unref(branch->added);
    spots_free(branch->spots);
    g_free(branch);
}

static Branch *child_of(const Branch *parent) {
    Branch *child = branch_new(schedule_copy(parent->schedule));
    g_array_append_vals(child->added, parent->added->data, parent->added->len);
    child->attempt = parent->attempt;
    return child;
}

static const Added *added_at(const Branch *branch, guint i) {
    return &g_array_index(branch->added, Added, i);
}

static const Planned *planned_of(const Branch *branch, const Added *added) {
    return &g_array_index(branch->spots->faults, Planned, added->index);
}

/* What the lab's bounds leave room for. */

/* The step after which a new fault leaves the earlier ones where they were. */
static size_t last_strike(const Branch *branch) {
    size_t step = 0;
    for (guint i = 0; i < branch->added->len; i++)
        if (added_at(branch, i)->name)
            step = MAX(step, planned_of(branch, added_at(branch, i))->step);
    return step;
}

/* The step at which the action that a row of faults struck has gone well again, for every actor
 * alike, since a row can count everyone's. SIZE_MAX if it never did. */
static size_t end_of_row(const Branch *branch, const Added *row) {
    const Planned *planned = planned_of(branch, row);
    if (planned->struck <= planned->fault.repeats) return SIZE_MAX;
    g_autofree bool *is_well = g_new0(bool, branch->spots->actor_count);
    size_t end = SIZE_MAX;
    for (guint i = 0; i < branch->spots->actions->len; i++) {
        const LoggedAction *action = spots_action(branch->spots, i);
        if (action->name != row->name || action->step <= planned->step || !action->ended ||
            is_well[action->actor])
            continue;
        is_well[action->actor] = true;
        end = end == SIZE_MAX ? action->end_step : MAX(end, action->end_step);
    }
    return end;
}

typedef struct {
    int64_t strikes; /* how many the new fault may make */
    size_t after;    /* and after which step */
} FaultRoom;

static FaultRoom room_for(const Branch *branch, const Bounds *bounds, const AllowedFault *allowed) {
    const Quota *quota = &g_array_index(bounds->quotas, Quota, allowed->quota);
    int64_t used = 0, placed = 0;
    const Added *latest = NULL;
    for (guint i = 0; i < branch->added->len; i++) {
        const Added *added = added_at(branch, i);
        placed += added->allowed->most.kind != FAULT_CUE;
        if (added->allowed->quota != allowed->quota) continue;
        used += 1 + planned_of(branch, added)->fault.repeats;
        latest = added;
    }
    FaultRoom room = {MIN(quota->most - used, MAX(quota->in_a_row, 1)), last_strike(branch)};
    if (placed >= bounds->most_faults && allowed->most.kind != FAULT_CUE) room.strikes = 0;
    if (!quota->in_a_row || !latest) return room;
    /* Two rows that touch are one. Either they are short enough together, or they stay apart. */
    if (used < quota->in_a_row)
        room.strikes = MIN(room.strikes, quota->in_a_row - used);
    else if (latest->name)
        room.after = MAX(room.after, end_of_row(branch, latest));
    else
        room.strikes = 0;
    return room;
}

/* Choosing a spot. */

/* Keeps the spots whose action has this name, if one is given, and one of these entries in hand,
 * if any are. It keeps them all sooner than none. */
static void prefer(const Spots *spots, GArray *found, const char *name, uint32_t entries) {
    guint kept = 0, *indexes = &g_array_index(found, guint, 0);
    for (guint i = 0; i < found->len; i++) {
        const LoggedAction *action = spots_action(spots, indexes[i]);
        if ((!name || action->name == name) && (!entries || action->entries & entries))
            indexes[kept++] = indexes[i];
    }
    if (kept) g_array_set_size(found, kept);
}

/* Each command is as likely as any other, so that the polls do not crowd out the one XACK. */
static const char *draw_name(const Spots *spots, const GArray *found, Dice *dice) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        const char *name = spots_action(spots, g_array_index(found, guint, i))->name;
        if (!g_ptr_array_find(names, name, NULL)) g_ptr_array_add(names, (char *)name);
    }
    return names->pdata[dice_below(dice, names->len)];
}

static guint draw_spot(const Branch *branch, const Fault *allowed, const Added *again,
                       GArray *found, Dice *dice) {
    const Spots *spots = branch->spots;
    const Added *latest = branch->added->len ? added_at(branch, branch->added->len - 1) : NULL;
    if (placement_needs_action(allowed)) {
        if (latest && dice_chance(dice, 65)) prefer(spots, found, NULL, latest->entries);
        prefer(spots, found, again ? again->name : draw_name(spots, found, dice), 0);
    }
    unsigned roll = again ? 0 : dice_below(dice, 100), last = found->len - 1;
    return g_array_index(found, guint,
                         roll < 35   ? 0
                         : roll < 50 ? last
                                     : dice_below(dice, last + 1));
}

/* Choosing a duration. */

static bool holds_up(const Fault *fault) {
    return fault->kind == FAULT_PAUSE || fault->kind == FAULT_SLOW;
}

/* Ends a pause or a delay just after this action of someone else, if the lab allows that length.
 * The actor that was held up then takes its next step between this action and the one that follows.
 */
static bool end_after(Branch *child, const Branch *parent, const Added *added,
                      const LoggedAction *action) {
    const Planned *planned = planned_of(parent, added);
    int64_t ms = action->end_ms - planned->time_ms;
    if (!holds_up(&planned->fault) || planned->struck != 1 ||
        parent->spots->actors[action->actor] == planned->fault.actor ||
        ms < added->allowed->least.ms || ms > added->allowed->most.ms || ms == planned->fault.ms)
        return false;
    g_array_index(child->schedule->faults, Fault, added->index).ms = ms;
    return true;
}

/* The parent, with its latest fault, which holds an actor up, ending at another moment. */
static Branch *retime(const Branch *parent, const Added *latest, Dice *dice) {
    static const Fault anywhere = {.anchor = ANCHOR_AFTER, .actor = "", .action = "action"};
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    placement_list(parent->spots, &anywhere, planned_of(parent, latest)->step, found);
    if (found->len == 0) return NULL;
    guint spot = draw_spot(parent, &anywhere, NULL, found, dice);
    Branch *child = child_of(parent);
    if (end_after(child, parent, latest, spots_action(parent->spots, spot))) return child;
    branch_free(child);
    return NULL;
}

static Fault draw_fault(const Branch *parent, const AllowedFault *allowed, guint spot,
                        int64_t most_strikes, Dice *dice) {
    int64_t repeats = dice_within(dice, 0, most_strikes - 1);
    bool by_anyone = repeats && dice_chance(dice, 60), by_class = repeats && dice_chance(dice, 30);
    Fault fault = placement_fault(parent->spots, &allowed->most, spot, by_anyone, by_class);
    fault.repeats = anchor_is_action(fault.anchor) ? repeats : 0;
    fault.ms = dice_within(dice, allowed->least.ms, allowed->most.ms);
    if (fault.anchor == ANCHOR_TIME)
        fault.nth = dice_within(dice, allowed->least.nth, allowed->most.nth);
    if (fault_problem(&fault)) fault.ms = allowed->most.ms; /* a clock cannot step by 0 */
    return fault;
}

static Attempt attempt_at(const Branch *parent, const Fault *allowed, guint spot) {
    return attempt_of(allowed,
                      placement_needs_action(allowed) ? parent->spots->situations[spot] : 0,
                      parent->attempt);
}

static Branch *add_fault_at(const Branch *parent, const AllowedFault *allowed, guint spot,
                            int64_t most_strikes, Dice *dice) {
    Fault fault = draw_fault(parent, allowed, spot, most_strikes, dice);
    Branch *child = child_of(parent);
    Added added = {allowed, .index = child->schedule->faults->len};
    child->attempt = attempt_at(parent, &fault, spot);
    if (placement_needs_action(&fault)) {
        const LoggedAction *action = spots_action(parent->spots, spot);
        added.name = action->name;
        added.entries = action->entries;
        /* Someone who was held up wakes to what this fault has just left behind. */
        for (guint i = 0; i < parent->added->len; i++)
            if (dice_chance(dice, 50)) end_after(child, parent, added_at(parent, i), action);
    }
    g_array_append_val(child->schedule->faults, fault);
    g_array_append_val(child->added, added);
    return child;
}

static Branch *add_fault(const Branch *parent, const Bounds *bounds, const AllowedFault *allowed,
                         const Added *again, Dice *dice) {
    FaultRoom room = room_for(parent, bounds, allowed);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    if (room.strikes > 0) placement_list(parent->spots, &allowed->most, room.after, found);
    if (found->len == 0) return NULL;
    guint spot = draw_spot(parent, &allowed->most, again, found, dice);
    return add_fault_at(parent, allowed, spot, room.strikes, dice);
}

Branch *branch_grow_rare(const Branch *parent, const Bounds *bounds, const Tried *tried,
                         Dice *dice) {
    struct {
        uint64_t score; /* with a draw in its lower half, to break ties */
        const AllowedFault *allowed;
        guint spot;
        int64_t strikes;
    } best = {.score = UINT64_MAX};
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < bounds->faults->len; i++) {
        const AllowedFault *allowed = &g_array_index(bounds->faults, AllowedFault, i);
        FaultRoom room = room_for(parent, bounds, allowed);
        g_array_set_size(found, 0);
        if (room.strikes > 0) placement_list(parent->spots, &allowed->most, room.after, found);
        /* Each fault draws once too, so that one with few spots is not crowded out. */
        uint64_t turn = dice_roll(dice) >> 48 << 16;
        for (guint j = 0; j < found->len; j++) {
            guint spot = g_array_index(found, guint, j);
            uint64_t score = (uint64_t)tried_score(tried, attempt_at(parent, &allowed->most, spot))
                                 << 32 |
                             turn | dice_roll(dice) >> 48;
            if (score >= best.score) continue;
            best.score = score;
            best.allowed = allowed;
            best.spot = spot;
            best.strikes = room.strikes;
        }
    }
    return best.allowed ? add_fault_at(parent, best.allowed, best.spot, best.strikes, dice) : NULL;
}

void branch_copy_fault(Branch *root, const AllowedFault *allowed, const Spots *other, guint spot,
                       Dice *dice) {
    g_assert(root->added->len == 0);
    Fault fault = placement_fault(other, &allowed->most, spot, true, false);
    Added added = {allowed, .index = root->schedule->faults->len};
    if (placement_needs_action(&fault)) {
        const LoggedAction *action = spots_action(other, spot);
        added.name = action->name;
        if (action->got_entries && fault.anchor == ANCHOR_AFTER &&
            action_pattern(allowed->most.action).kind != ACTION_NAMED) {
            fault.action = g_intern_static_string("delivery");
            fault.nth = 1;
        }
        root->attempt = attempt_of(&fault, other->situations[spot], root->attempt);
    }
    if (dice && root->schedule->jobs != 1 && fault.anchor != ANCHOR_TIME)
        fault.nth += dice_below(dice, 4) / 2 * dice_below(dice, 3);
    if (dice && allowed->least.ms > 0)
        fault.ms = dice_within(dice, allowed->least.ms, allowed->most.ms);
    g_array_append_val(root->schedule->faults, fault);
    g_array_append_val(root->added, added);
}

Branch *branch_grow(const Branch *parent, const Bounds *bounds, const GPtrArray *faults,
                    Dice *dice) {
    g_assert(parent->spots && faults->len > 0);
    const Added *latest = parent->added->len ? added_at(parent, parent->added->len - 1) : NULL;
    if (latest && holds_up(&latest->allowed->most) && dice_chance(dice, 30))
        return retime(parent, latest, dice);
    if (latest && latest->name && dice_chance(dice, 25))
        return add_fault(parent, bounds, latest->allowed, latest, dice);

    /* Each kind is as likely as any other, however many ways there are to write it. */
    const AllowedFault *allowed = NULL;
    uint64_t salt = dice_roll(dice), best = 0;
    for (guint i = 0; i < faults->len; i++) {
        const AllowedFault *candidate = faults->pdata[i];
        uint64_t rank =
            draw(salt, candidate->most.kind, candidate->quota) << 32 | (uint32_t)dice_roll(dice);
        if (rank < best) continue;
        best = rank;
        allowed = candidate;
    }
    return add_fault(parent, bounds, allowed, NULL, dice);
}
