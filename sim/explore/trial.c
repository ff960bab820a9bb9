#include "explore/trial.h"

#include "explore/branch.h"
#include "explore/workload.h"
#include "lab/code.h"

enum {
    SEED_BITS = 21,        /* a drawn seed is short, and so is its token */
    SINGLES_EVERY = 4,     /* every fourth trial plays single faults, while there are any */
    TRIAL_EFFORT = 12000,  /* a trial of costly schedules plays fewer */
    COSTLY_EFFORT = 60000, /* and a workload that takes this much gets no faults */
    TRIES_TO_GROW = 8,
};

typedef struct {
    guint allowed, place;
    guint rank; /* how many places before it have the same fault and the same action */
} Single;

static const Bounds *bounds_of(const Explorer *explorer) {
    return &explorer->target->lab->code->bounds;
}

static const AllowedFault *allowed_at(const Explorer *explorer, guint index) {
    return &g_array_index(bounds_of(explorer)->faults, AllowedFault, index);
}

static int compare_ranks(const void *a, const void *b) {
    guint first = ((const Single *)a)->rank, second = ((const Single *)b)->rank;
    return (first > second) - (first < second);
}

static GArray *list_singles(const Explorer *explorer, const Places *places) {
    GArray *singles = g_array_new(FALSE, FALSE, sizeof(Single));
    for (guint i = 0; i < bounds_of(explorer)->faults->len; i++) {
        const Fault *allowed = &allowed_at(explorer, i)->most;
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        placement_list(places, allowed, 0, found);
        for (guint j = 0; j < found->len; j++) {
            guint place = g_array_index(found, guint, j);
            const char *name =
                placement_needs_action(allowed) ? places_action(places, place)->name : NULL;
            Single single = {i, place, GPOINTER_TO_UINT(g_hash_table_lookup(seen, name))};
            g_hash_table_insert(seen, (char *)name, GUINT_TO_POINTER(single.rank + 1));
            g_array_append_val(singles, single);
        }
    }
    g_array_sort(singles, compare_ranks); /* it is stable */
    return singles;
}

bool survey_plain(Survey *survey, Explorer *explorer) {
    g_autoptr(Schedule) plain = explorer_plain(explorer, explorer->seed);
    g_autoptr(Run) run = explorer_try(explorer, plain, WAY_SCRIPTED);
    if (!run) return false;
    survey->plain = places_new(run, lab_jobs(explorer->target->lab, plain));
    survey->plain_effort = run->effort;
    survey->singles = list_singles(explorer, survey->plain);
    survey->costs = g_new0(size_t, bounds_of(explorer)->ranges->len);
    return true;
}

void survey_range(Survey *survey, Explorer *explorer, guint index, size_t room) {
    const Range *range = &g_array_index(bounds_of(explorer)->ranges, Range, index);
    for (size_t end = workload_ends(range); end-- > 0 && room-- > 0;) {
        g_autoptr(Schedule) schedule = explorer_plain(explorer, explorer->seed);
        workload_set_end(schedule, range, end);
        g_autoptr(Run) run = explorer_try(explorer, schedule, WAY_END);
        if (run && end + 1 == workload_ends(range))
            survey->costs[index] = run->effort / survey->plain_effort;
    }
}

void survey_clear(Survey *survey) {
    g_clear_pointer(&survey->plain, places_free);
    g_clear_pointer(&survey->singles, g_array_unref);
    g_clear_pointer(&survey->costs, g_free);
}

static void try_singles(Explorer *explorer, const Survey *survey, size_t first, size_t room) {
    for (size_t i = first; i < MIN(first + room, survey->singles->len); i++) {
        const Single *single = &g_array_index(survey->singles, Single, i);
        g_autoptr(Schedule) schedule = explorer_plain(explorer, explorer->seed);
        Fault fault = placement_fault(survey->plain, &allowed_at(explorer, single->allowed)->most,
                                      single->place, false, false);
        g_array_append_val(schedule->faults, fault);
        run_free(explorer_try(explorer, schedule, WAY_SINGLE));
    }
}

/* A few kinds of fault at a time: with all of them at once, none would come often enough to matter.
 */
static GPtrArray *draw_faults(const Explorer *explorer, Dice *dice) {
    GPtrArray *faults = g_ptr_array_new();
    guint count = bounds_of(explorer)->faults->len;
    bool is_chosen[FAULT_KINDS] = {false};
    for (guint i = 0; i < count; i++) is_chosen[allowed_at(explorer, i)->most.kind] = true;
    FaultKind kinds[FAULT_KINDS];
    size_t left = 0;
    for (size_t kind = 0; kind < FAULT_KINDS; kind++)
        if (is_chosen[kind]) kinds[left++] = (FaultKind)kind;

    unsigned roll = dice_below(dice, 100);
    for (size_t wanted = roll < 25 ? 1 : roll < 80 ? 2 : left; left > wanted;) {
        FaultKind *dropped = &kinds[dice_below(dice, left)];
        is_chosen[*dropped] = false;
        *dropped = kinds[--left];
    }
    for (guint i = 0; i < count; i++)
        if (is_chosen[allowed_at(explorer, i)->most.kind])
            g_ptr_array_add(faults, (AllowedFault *)allowed_at(explorer, i));
    return faults;
}

/* Mostly it goes on from the latest schedule, and otherwise from any earlier one. */
static Branch *next_branch(const Explorer *explorer, const GPtrArray *tree, const GPtrArray *faults,
                           Dice *dice) {
    Branch *child = NULL;
    for (int tries = 0; !child && faults->len && tries < TRIES_TO_GROW; tries++) {
        bool goes_on = tries == 0 && dice_chance(dice, 65);
        const Branch *parent = tree->pdata[goes_on ? tree->len - 1 : dice_below(dice, tree->len)];
        child = branch_grow(parent, bounds_of(explorer), faults, dice);
    }
    return child;
}

/* Takes the schedule, and plays it and then others that grow from it. */
static void try_tree(Explorer *explorer, Schedule *root, size_t room, Dice *dice) {
    g_autoptr(GPtrArray) tree = g_ptr_array_new_with_free_func((GDestroyNotify)branch_free);
    g_autoptr(GPtrArray) faults = draw_faults(explorer, dice);
    size_t effort = 0;
    for (Branch *branch = branch_new(root); branch;
         branch = next_branch(explorer, tree, faults, dice)) {
        g_ptr_array_add(tree, branch);
        g_autoptr(Run) run = explorer_try(explorer, branch->schedule, WAY_DRAWN);
        if (!run || tree->len == room) return;
        effort += run->effort;
        if (effort > (tree->len < 3 ? COSTLY_EFFORT : TRIAL_EFFORT)) return;
        branch->places = places_new(run, lab_jobs(explorer->target->lab, branch->schedule));
    }
}

void trial_make(Explorer *explorer, const Survey *survey, size_t number, size_t room) {
    g_assert(room > 0);
    room = MIN(room, SCHEDULES_PER_TRIAL);
    size_t round = number / SINGLES_EVERY, turn = number % SINGLES_EVERY;
    if (turn == 0 && round * SCHEDULES_PER_TRIAL < survey->singles->len) {
        try_singles(explorer, survey, round * SCHEDULES_PER_TRIAL, room);
        return;
    }
    Dice dice = {draw(explorer->seed, str_hash(STR("trial")), number)};
    Schedule *root = explorer_plain(explorer, dice_roll(&dice) >> (64 - SEED_BITS));
    const GArray *ranges = bounds_of(explorer)->ranges;
    if (turn == SINGLES_EVERY - 1 &&
        round < ranges->len) { /* each top meets faults at least once */
        const Range *range = &g_array_index(ranges, Range, round);
        workload_set_end(root, range, workload_ends(range) - 1);
    } else {
        workload_draw(root, bounds_of(explorer), survey->costs, &dice);
    }
    try_tree(explorer, root, room, &dice);
}
