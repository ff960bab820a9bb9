#include "explore/trial.h"

#include "explore/workload.h"
#include "lab/code.h"

enum {
    SEED_BITS = 21,        /* a drawn seed is short, and so is its token */
    SINGLES_EVERY = 4,     /* every fourth trial plays single faults, while there are any */
    TRIAL_EFFORT = 12000,  /* a trial of costly schedules plays fewer */
    COSTLY_EFFORT = 60000, /* and a workload that takes this much gets no faults */
    TRIES_TO_GROW = 8,
    REVEALING_PER_TOP = 3, /* the top of each range meets so many of the most revealing faults */
};

static const AllowedFault *allowed_at(const Explorer *explorer, guint index) {
    g_assert(index < explorer_bounds(explorer)->faults->len);
    return &g_array_index(explorer_bounds(explorer)->faults, AllowedFault, index);
}

/* A few kinds of fault at a time: with all of them at once, none would come often enough to matter.
 */
static GPtrArray *draw_faults(const Explorer *explorer, Dice *dice) {
    GPtrArray *faults = g_ptr_array_new();
    guint count = explorer_bounds(explorer)->faults->len;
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

/* The schedules of one trial: each but the first has grown from an earlier one. */
typedef struct {
    Explorer *explorer;
    Dice dice;
    Tried tried;
    GPtrArray *faults;   /* of AllowedFault: those that this trial favours */
    GPtrArray *branches; /* of Branch */
} Tree;

/* Mostly it goes on from the latest schedule, and otherwise from any earlier one. */
static Branch *next_branch(Tree *tree) {
    const Bounds *bounds = explorer_bounds(tree->explorer);
    guint count = tree->branches->len;
    Branch *child = NULL;
    for (int tries = 0; !child && tree->faults->len && tries < TRIES_TO_GROW; tries++) {
        bool goes_on = tries == 0 && dice_chance(&tree->dice, 60);
        const Branch *parent =
            tree->branches->pdata[goes_on ? count - 1 : dice_below(&tree->dice, count)];
        child = dice_chance(&tree->dice, 45)
                    ? branch_grow_rare(parent, bounds, &tree->tried, &tree->dice)
                    : branch_grow(parent, bounds, tree->faults, &tree->dice);
    }
    return child;
}

static Attempts play_tree(Tree *tree, Branch *root, size_t room) {
    g_assert(room > 0 && room <= SCHEDULES_PER_TRIAL);
    Attempts attempts = {0};
    size_t effort = 0;
    for (Branch *branch = root; branch; branch = next_branch(tree)) {
        g_ptr_array_add(tree->branches, branch);
        tried_add(&tree->tried, attempts.attempts[attempts.count++] = branch->attempt);
        g_autoptr(Run) run = explorer_try(tree->explorer, branch->schedule, WAY_DRAWN);
        if (!run || attempts.count == room) break;
        effort += run->effort;
        if (effort > (attempts.count < 3 ? COSTLY_EFFORT : TRIAL_EFFORT)) break;
        branch->spots = spots_new(run, lab_jobs(tree->explorer->target->lab, branch->schedule));
    }
    return attempts;
}

static void add_revealing(Branch *root, const Survey *survey, size_t index, Dice *dice) {
    g_assert(index < survey->revealing->len);
    const Single *single = &g_array_index(survey->revealing, Single, index);
    branch_copy_fault(root, single->allowed, survey->plain, single->spot, dice);
}

/* A trial's first schedule. `top` numbers the extreme workloads: many jobs at once, then each range
 * at its highest value. That list is gone through once for each of the first faults in
 * `survey->revealing`. Beyond it, as with SIZE_MAX, the workload is drawn at random. */
static Branch *draw_root(const Explorer *explorer, const Survey *survey, size_t top, Dice *dice) {
    Branch *root = branch_new(explorer_plain(explorer, dice_roll(dice) >> (64 - SEED_BITS)));
    const GArray *ranges = explorer_bounds(explorer)->ranges;
    size_t revealing = survey->revealing->len, tops = ranges->len + 1;
    if (top < tops * CLAMP(revealing, 1, REVEALING_PER_TOP)) {
        const Range *range = top % tops ? &g_array_index(ranges, Range, top % tops - 1) : NULL;
        if (range)
            workload_set_end(root->schedule, range, workload_ends(range) - 1);
        else
            workload_crowd(root->schedule, explorer_bounds(explorer));
        if (revealing) add_revealing(root, survey, top / tops, NULL);
    } else {
        workload_draw(root->schedule, explorer_bounds(explorer), survey->costs, dice);
        if (revealing && dice_chance(dice, 45))
            add_revealing(root, survey, dice_below(dice, revealing), dice);
    }
    return root;
}

Attempts trial_make(Explorer *explorer, const Survey *survey, const Tried *tried, size_t number,
                    size_t room) {
    g_assert(room > 0);
    room = MIN(room, SCHEDULES_PER_TRIAL);
    size_t round = number / SINGLES_EVERY, turn = number % SINGLES_EVERY;
    size_t single = survey->singles_played + round * SCHEDULES_PER_TRIAL;
    if (turn == SINGLES_EVERY - 1 && single < survey->singles->len) {
        for (size_t i = single; i < MIN(single + room, survey->singles->len); i++)
            run_free(survey_try_single(survey, explorer, (guint)i));
        return (Attempts){0};
    }
    Dice dice = {draw(explorer->seed, str_hash(STR("trial")), number)};
    Branch *root = draw_root(explorer, survey, turn == 1 ? round : SIZE_MAX, &dice);
    g_autoptr(GPtrArray) faults = draw_faults(explorer, &dice);
    g_autoptr(GPtrArray) branches = g_ptr_array_new_with_free_func((GDestroyNotify)branch_free);
    return play_tree(&(Tree){explorer, dice, *tried, faults, branches}, root, room);
}
