/* Each step up to a failure is given a weight, and the heaviest make the story. */
#include "lab/explain.h"

#include "command/reply.h"
#include "lab/subject.h"

enum { MOST_STEPS = 15, LAST_COMMANDS = 2, COMMANDS_WITHOUT_SUBJECT = 6, STUCK_MS = 5000 };
/* Of a long loop, the first turn is told and at most this many of the last. */
enum { LAST_TURNS = 4 };

enum {
    WEIGHT_UNTOLD,
    WEIGHT_BACKGROUND, /* told only the first and the last time that a line does it */
    WEIGHT_WORK,       /* a service call for the job, or a command that names it */
    WEIGHT_CHANGE,     /* something happened to the entry, or in the outside world */
    WEIGHT_TURN,       /* a fault struck, or the entry changed hands */
    WEIGHT_BLAMED = 10,
    BONUS_FIRST_OR_LAST = 3, /* a loop's first and last turn stand for those between */
};

/* The arrays go by the number of a step, from 1 to `end`. */
typedef struct {
    const Run *run;
    size_t end;
    int *weight;
    size_t *previous;   /* the same actor's step before it, or 0 */
    bool *is_last_turn; /* of its loop, among the steps that have a weight */
    size_t last_on_subject;
} Draft;

static const Step *step_at(const Draft *draft, size_t number) {
    return trace_step(draft->run->trace, number);
}

/* A long run may hold millions of polls that are just like an earlier one. Only the last few of
 * those could matter to a story. */
static bool is_passed_over(const Draft *draft, size_t number) {
    enum { LAST_STEPS = 2000 };
    return number + LAST_STEPS < draft->end && trace_is_repeat(draft->run->trace, number);
}

static void tell(Draft *draft, size_t number, int weight) {
    g_assert(number <= draft->end);
    if (number > 0) draft->weight[number] = MAX(draft->weight[number], weight);
}

static bool is_command(const Step *step) {
    return step->kind == STEP_COMMAND || step->kind == STEP_REPLY;
}

static bool is_answered(const Step *step) {
    return is_command(step) && step->reply.length > 0;
}

static bool is_students(const Run *run, const Step *step) {
    const Actor *actor = world_find_actor(run->world, step->actor);
    return actor && actor->untrusted;
}

static void link_steps(Draft *draft) {
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t number = 1; number <= draft->end; number++) {
        if (is_passed_over(draft, number)) continue;
        const Step *step = step_at(draft, number);
        const Step *before = g_hash_table_lookup(latest, step->actor);
        draft->previous[number] = before ? before->number : 0;
        g_hash_table_insert(latest, (void *)step->actor, (void *)step);
    }
}

/* The actor's last step, or 0. */
static size_t last_step_of(const Draft *draft, const char *actor) {
    size_t number = draft->end;
    while (number > 0 && strcmp(trace_skim(draft->run->trace, number)->actor, actor) != 0) number--;
    return number;
}

/* Tells `count` answered commands of one actor, going back from this step of its. */
static void tell_commands(Draft *draft, size_t number, int count, int weight) {
    for (; number > 0 && count > 0; number = draft->previous[number]) {
        if (!is_answered(step_at(draft, number))) continue;
        tell(draft, number, weight);
        count--;
    }
}

/* What did the worker go by, when it took up the job? */
static void tell_grounds(Draft *draft, size_t call) {
    size_t number = draft->previous[call];
    for (int left = LAST_COMMANDS; number > 0 && left > 0; number = draft->previous[number]) {
        const Step *step = step_at(draft, number);
        if (step->kind == STEP_FAULT) continue;
        if (!is_answered(step) || step->change_count) return;
        tell(draft, number, WEIGHT_BACKGROUND);
        left--;
    }
}

static bool changes_hands(const Step *step) {
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        if (change->kind == CHANGE_CLAIMED && !str_equal(change->previous, change->consumer))
            return true;
    }
    return false;
}

/* A schedule is shrunk to the faults that it needs, so even another job's failure is a cause. */
static void consider_fault(Draft *draft, const Step *fault, bool is_other_jobs) {
    tell(draft, fault->number, is_other_jobs ? WEIGHT_BACKGROUND : WEIGHT_TURN);
    size_t before = draft->previous[fault->number];
    if (before && step_at(draft, before)->kind == STEP_SERVICE)
        tell(draft, before, WEIGHT_BACKGROUND);
}

static void consider_step(Draft *draft, Subject *subject, const Step *step) {
    size_t number = step->number;
    Bearing bearing = subject_see(subject, step);
    if (bearing != BEARS_NOT) draft->last_on_subject = number;
    bool is_restart = step->kind == STEP_START && draft->previous[number];
    if (step->kind == STEP_FAULT) {
        consider_fault(draft, step,
                       subject_is_known(subject) && step->job.length && bearing == BEARS_NOT);
    } else if (is_restart || step->kind == STEP_UNSENT || step->kind == STEP_NOTE) {
        tell(draft, number, WEIGHT_CHANGE);
    } else if (bearing == BEARS_BY_CHANGE) {
        tell(draft, number, changes_hands(step) ? WEIGHT_TURN : WEIGHT_CHANGE);
    } else if (bearing == BEARS_BY_NAME && (!is_command(step) || is_answered(step))) {
        tell(draft, number, step->kind == STEP_EFFECT ? WEIGHT_CHANGE : WEIGHT_WORK);
        if (step->kind == STEP_SERVICE) tell_grounds(draft, number);
    } else if (bearing == BEARS_ON_STREAM && is_students(draft->run, step)) {
        tell(draft, number, WEIGHT_WORK);
    }
}

/* When something never happened, what the living did instead shows the line to look at. If one of
 * them is blamed, the others do not matter. */
static void tell_last_commands(Draft *draft, const char *blamed) {
    World *world = draft->run->world;
    const Actor *culprit = blamed ? world_find_actor(world, blamed) : NULL;
    if (culprit && (!culprit->untrusted || culprit->state == ACTOR_CRASHED)) culprit = NULL;
    for (guint i = 0; i < world->actors->len; i++) {
        const Actor *actor = world->actors->pdata[i];
        if (!actor->untrusted || actor->state == ACTOR_CRASHED) continue;
        size_t last = last_step_of(draft, actor->name);
        if (last == 0) continue;
        const Step *step = step_at(draft, last);
        bool is_stuck =
            is_command(step) && !is_answered(step) && step->time_ms + STUCK_MS < world->now_ms;
        if (is_stuck || step->kind == STEP_EXIT) tell(draft, last, WEIGHT_TURN);
        if (!culprit || actor == culprit) tell_commands(draft, last, LAST_COMMANDS, WEIGHT_WORK);
    }
}

static bool is_queued(const Step *step) {
    Str rest = step->reply;
    if (!is_answered(step)) return false;
    ReplyItem item = reply_next(&rest);
    return item.type == REPLY_STATUS && str_equal(item.text, STR("QUEUED"));
}

/* A queued command has done nothing yet: what counts is how its transaction ended. */
static void tell_ends_of_transactions(Draft *draft) {
    g_autofree int *waiting = g_new0(int, draft->end + 1);
    for (size_t number = 1; number <= draft->end; number++) {
        if (is_passed_over(draft, number)) continue;
        const Step *step = step_at(draft, number);
        int queued = waiting[draft->previous[number]];
        if (is_queued(step))
            waiting[number] = MAX(queued, draft->weight[number]);
        else if (!is_command(step) && step->kind != STEP_START)
            waiting[number] = queued;
        else if (queued)
            tell(draft, number, MAX(queued, WEIGHT_CHANGE));
    }
}

/* Steps are alike if they are different turns of one loop. */
static guint likeness_hash(gconstpointer step) {
    return (guint)((const Step *)step)->line;
}

static gboolean are_alike(gconstpointer first, gconstpointer second) {
    const Step *a = first, *b = second;
    return a->line == b->line && is_command(a) == is_command(b) &&
           (is_command(a) || (a->kind == b->kind && a->fault == b->fault)) &&
           (a->line > 0 || strcmp(a->actor, b->actor) == 0) &&
           !a->change_count == !b->change_count &&
           (!a->change_count || a->changes[0].kind == b->changes[0].kind);
}

static void favour_firsts_and_lasts(Draft *draft) {
    g_autoptr(GHashTable) seen = g_hash_table_new(likeness_hash, are_alike);
    g_autofree bool *is_favoured = g_new0(bool, draft->end + 1);
    for (size_t number = 1; number <= draft->end; number++)
        if (draft->weight[number])
            is_favoured[number] = g_hash_table_add(seen, (void *)step_at(draft, number));
    g_hash_table_remove_all(seen);
    for (size_t number = draft->end; number > 0; number--) {
        if (!draft->weight[number]) continue;
        const Step *step = step_at(draft, number);
        guint later = GPOINTER_TO_UINT(g_hash_table_lookup(seen, step));
        g_hash_table_insert(seen, (void *)step, GUINT_TO_POINTER(later + 1));
        draft->is_last_turn[number] = later == 0;
        int *weight = &draft->weight[number];
        if (later == 0 || is_favoured[number])
            *weight += BONUS_FIRST_OR_LAST;
        else if (*weight == WEIGHT_BACKGROUND || (later >= LAST_TURNS && *weight < WEIGHT_BLAMED))
            *weight = WEIGHT_UNTOLD;
    }
}

static bool is_refused(const Step *step) {
    Str rest = step->reply;
    return is_answered(step) && reply_next(&rest).type == REPLY_ERROR;
}

/* A line that finds nothing, once more, adds nothing. But while the subject is in play it matters
 * that two workers saw the same, and the last refusal shows how long a worker kept trying. */
static bool repeats(const Draft *draft, const GPtrArray *story, const Step *step) {
    if (!is_command(step) || step->change_count || step->wrote || is_queued(step)) return false;
    if (is_refused(step) && draft->is_last_turn[step->number]) return false;
    for (guint i = story->len; i-- > 0 && story->len - i <= MOST_STEPS;) {
        const Step *earlier = story->pdata[i];
        if (!is_command(earlier) || earlier->change_count || earlier->wrote) return false;
        if (earlier->actor != step->actor && step->number <= draft->last_on_subject) continue;
        if (earlier->line == step->line && str_equal(earlier->reply, step->reply)) return true;
    }
    return false;
}

/* Of two steps that weigh the same, the later is nearer to the failure. */
static gint heaviest_first(gconstpointer a, gconstpointer b, gpointer weights) {
    size_t first = (*(const Step *const *)a)->number, second = (*(const Step *const *)b)->number;
    const int *weight = weights;
    if (weight[first] != weight[second]) return weight[second] - weight[first];
    return (first < second) - (first > second);
}

static gint earliest_first(gconstpointer a, gconstpointer b) {
    size_t first = (*(const Step *const *)a)->number, second = (*(const Step *const *)b)->number;
    return (first > second) - (first < second);
}

static GPtrArray *gather(const Draft *draft) {
    GPtrArray *story = g_ptr_array_new();
    for (size_t number = 1; number <= draft->end; number++) {
        int weight = draft->weight[number];
        if (!weight) continue;
        const Step *step = step_at(draft, number);
        if (weight >= WEIGHT_BLAMED || !repeats(draft, story, step))
            g_ptr_array_add(story, (void *)step);
    }
    if (story->len <= MOST_STEPS) return story;
    g_ptr_array_sort_with_data(story, heaviest_first, draft->weight);
    g_ptr_array_set_size(story, MOST_STEPS);
    g_ptr_array_sort(story, earliest_first);
    return story;
}

/* An error names no entry, but one that came without its body just before is the likely cause. */
static EntryName bodiless_entry(const Draft *draft) {
    size_t number = draft->end;
    while (number > 0 && !step_at(draft, number)->change_count) number = draft->previous[number];
    const Step *step = number ? step_at(draft, number) : NULL;
    for (size_t i = 0; step && i < step->change_count; i++)
        if (step->changes[i].has_no_body)
            return (EntryName){step->changes[i].key, step->changes[i].id};
    return (EntryName){0};
}

static void tell_blamed(Draft *draft, const Failure *failure, bool has_subject) {
    for (size_t i = 0; i < failure->cause_count; i++)
        if (failure->causes[i] <= draft->end) tell(draft, failure->causes[i], WEIGHT_BLAMED);
    if (!failure->is_at_step) {
        tell_last_commands(draft, failure->actor);
        return;
    }
    if (failure->step == 0) return;
    /* A blamed step that passed the subject by needs the commands that led up to it. */
    int commands = !has_subject                    ? COMMANDS_WITHOUT_SUBJECT
                   : !draft->weight[failure->step] ? LAST_COMMANDS
                                                   : 0;
    size_t from = failure->actor ? last_step_of(draft, failure->actor) : draft->end;
    tell_commands(draft, from, commands, WEIGHT_WORK);
    tell(draft, failure->step, WEIGHT_BLAMED);
}

/* A story ends at the blamed step or, if that was only queued, where its transaction ends. */
static size_t end_of_story(const Trace *trace, const Failure *failure) {
    if (!failure->is_at_step || failure->step == 0) return failure->step;
    const Step *blamed = trace_step(trace, failure->step);
    if (!is_queued(blamed)) return failure->step;
    for (size_t number = failure->step + 1; number <= trace_length(trace); number++) {
        const Step *step = trace_skim(trace, number);
        if (strcmp(step->actor, blamed->actor) != 0) continue;
        if (step->kind == STEP_START || (is_command(step) && !is_queued(step))) return number;
    }
    return failure->step;
}

GPtrArray *explain_failure(const Run *run, const Failure *failure) {
    Failure error = {.step = trace_length(run->trace), .is_at_step = true};
    const Failure *blame = failure ? failure : &error;
    size_t end = end_of_story(run->trace, blame);
    g_autofree int *weight = g_new0(int, end + 1);
    g_autofree size_t *previous = g_new0(size_t, end + 1);
    g_autofree bool *is_last_turn = g_new0(bool, end + 1);
    Draft draft = {run, end, .weight = weight, .previous = previous, .is_last_turn = is_last_turn};
    link_steps(&draft);

    EntryName entry = failure ? (EntryName){failure->key, failure->id} : bodiless_entry(&draft);
    Subject subject = subject_of(entry, blame->job);
    for (size_t number = 1; number <= draft.end; number++)
        if (!is_passed_over(&draft, number))
            consider_step(&draft, &subject, step_at(&draft, number));
    tell_blamed(&draft, blame, failure && subject_is_known(&subject));
    tell_ends_of_transactions(&draft);
    favour_firsts_and_lasts(&draft);
    return gather(&draft);
}

GPtrArray *explain_entry(const Run *run, EntryName entry) {
    g_assert(entry.key.data);
    GPtrArray *story = g_ptr_array_new();
    Subject subject = subject_of(entry, NULL);
    const char *holder = NULL;
    for (size_t number = 1; number <= trace_length(run->trace); number++) {
        const Step *step = trace_step(run->trace, number);
        Bearing bearing = subject_see(&subject, step);
        if (bearing == BEARS_ON_STREAM && story->len == 0) continue;
        bool struck_holder = step->kind == STEP_FAULT && step->actor == holder && !step->job.length;
        if (bearing == BEARS_NOT && !struck_holder) continue;
        g_ptr_array_add(story, (void *)step);
        for (size_t i = 0; i < step->change_count; i++)
            if (change_is_to(&step->changes[i], entry))
                holder = change_hands_entry(step->changes[i].kind) ? step->actor : NULL;
    }
    return story;
}
