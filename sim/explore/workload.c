#include "explore/workload.h"

/* A range is drawn whole every time if its top costs at most this many usual schedules. */
enum { CHEAP = 4 };

static bool counts_jobs(const char *name) {
    return strcmp(name, "jobs") == 0;
}

void workload_set(Schedule *schedule, const char *name, json_t *value) {
    if (counts_jobs(name)) {
        schedule->jobs = (uint32_t)json_integer_value(value);
        json_decref(value);
        return;
    }
    if (!schedule->values) schedule->values = json_object();
    json_object_set_new(schedule->values, name, value);
}

static json_t *between(int64_t low, int64_t high) {
    return json_pack("[II]", (json_int_t)low, (json_int_t)high);
}

size_t workload_ends(const Range *range) {
    return range->choices ? json_array_size(range->choices) : 2;
}

void workload_set_end(Schedule *schedule, const Range *range, size_t end) {
    g_assert(end < workload_ends(range));
    int64_t value = end ? range->most : range->least;
    workload_set(schedule, range->name,
                 range->choices       ? json_incref(json_array_get(range->choices, end))
                 : range->is_for_each ? between(value, value)
                                      : json_integer(value));
}

/* The same for every job; spread evenly; or, with a third item, each favouring the ends. */
static json_t *draw_for_each(int64_t least, int64_t most, Dice *dice) {
    int64_t value = dice_within(dice, least, most);
    switch (dice_below(dice, 3)) {
    case 0: return between(value, value);
    case 1: return between(least, value);
    default: return json_pack("[IIb]", (json_int_t)least, (json_int_t)most, true);
    }
}

/* Ten, a hundred or a thousand, or one more: where a page or a batch is likely to end. */
static int64_t draw_round_number(int64_t least, int64_t most, Dice *dice) {
    int64_t round = 10;
    while (round * 10 <= most && dice_chance(dice, 60)) round *= 10;
    round += dice_below(dice, 2);
    return CLAMP(round, least, most);
}

static json_t *draw_value(const Range *range, size_t cost, bool at_an_end, Dice *dice) {
    if (range->choices)
        return json_incref(json_array_get(range->choices, dice_below(dice, workload_ends(range))));
    int64_t least = range->least, most = range->most;
    if (cost > CHEAP && dice_below(dice, cost) >= CHEAP)
        most = least + (most - least) / (int64_t)cost * CHEAP;
    if (at_an_end) { /* what tells most is many of a thing, with no time between them */
        least = most = dice_chance(dice, range->is_for_each ? 30 : 75) ? most : least;
    } else if (!range->is_for_each && dice_chance(dice, 15)) {
        least = most = draw_round_number(least, most, dice);
    }
    return range->is_for_each ? draw_for_each(least, most, dice)
                              : json_integer(dice_within(dice, least, most));
}

void workload_draw(Schedule *schedule, const Bounds *bounds, const size_t *costs, Dice *dice) {
    /* With a job or two, every fault falls on the same job, and a schedule is cheap. */
    bool is_small = dice_chance(dice, 42);
    bool at_ends = !is_small && dice_chance(dice, 40);
    unsigned percent_varied = is_small ? 25 : at_ends ? 55 : 25 * (1 + dice_below(dice, 3));
    for (guint i = 0; i < bounds->ranges->len; i++) {
        const Range *range = &g_array_index(bounds->ranges, Range, i);
        if (is_small && counts_jobs(range->name)) {
            int64_t few = range->least + (dice_chance(dice, 50) ? 0 : 1 + dice_below(dice, 2));
            schedule->jobs = (uint32_t)MIN(few, range->most);
        } else if (dice_chance(dice, percent_varied)) {
            workload_set(schedule, range->name, draw_value(range, costs[i], at_ends, dice));
        }
    }
}

void workload_crowd(Schedule *schedule, const Bounds *bounds) {
    for (guint i = 0; i < bounds->ranges->len; i++) {
        const Range *range = &g_array_index(bounds->ranges, Range, i);
        if (range->is_for_each || counts_jobs(range->name))
            workload_set_end(schedule, range, range->is_for_each ? 0 : workload_ends(range) - 1);
    }
}
