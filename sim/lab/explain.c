#include "lab/explain.h"

enum { MOST_STEPS = 15, OPENING_STEPS = 6, TURNING_POINTS = 3, LAST_WORDS = 2, ACTOR_STEPS = 6 };

/* An entry and the job that it carries. Either may be unknown. */
typedef struct {
    StreamId id;
    char id_text[ID_TEXT_MAX];
    const char *job;
    const Step *added; /* its XADD: the job's key is among those words */
} Subject;

static bool has_word(const Step *step, Str word) {
    for (size_t i = 1; word.length && i < step->word_count; i++)
        if (str_equal(step->words[i], word)) return true;
    return false;
}

static bool concerns(Subject *subject, const Step *step) {
    for (size_t i = 0; i < step->change_count; i++) {
        if (!id_equal(step->changes[i].id, subject->id)) continue;
        if (step->changes[i].kind == CHANGE_ADDED) subject->added = step;
        return true;
    }
    /* A claim or an acknowledgement that came to nothing. To a read, an ID is only a position. */
    bool is_read = step->word_count &&
                   (str_is(step->words[0], "XREAD") || str_is(step->words[0], "XREADGROUP"));
    if (!is_read && has_word(step, str_of(subject->id_text))) return true;
    if (subject->job)
        return str_equal(step->job, str_of(subject->job)) || has_word(step, str_of(subject->job));
    return subject->added && has_word(subject->added, step->job);
}

static Subject subject_of(StreamId id, const char *job) {
    Subject subject = {.id = id, .job = job};
    if (!id_equal(id, ID_MIN)) id_to_text(id, subject.id_text);
    return subject;
}

static bool is_answered(const Step *step) {
    return step->kind <= STEP_REPLY && step->reply.length > 0;
}

/* Marks the actor's last `count` answered commands up to step `end`. */
static void mark_commands(const Trace *trace, bool *chosen, const char *actor, size_t end,
                          int count) {
    for (size_t number = end; number > 0 && count > 0; number--) {
        const Step *step = trace_step(trace, number);
        if (!is_answered(step) || strcmp(step->actor, actor) != 0) continue;
        chosen[number] = true;
        count--;
    }
}

/* When something never happened, what the living did instead shows the line to look at. If one of
 * them is blamed, the others do not matter. */
static void mark_last_words(const Run *run, bool *chosen, size_t end, const char *blamed) {
    const Actor *culprit = blamed ? world_find_actor(run->world, blamed) : NULL;
    if (culprit && (!culprit->untrusted || culprit->state == ACTOR_CRASHED)) culprit = NULL;
    for (guint i = 0; i < run->world->actors->len; i++) {
        const Actor *actor = run->world->actors->pdata[i];
        if (!actor->untrusted || actor->state == ACTOR_CRASHED) continue;
        if (culprit && actor != culprit) continue;
        mark_commands(run->trace, chosen, actor->name, end, LAST_WORDS);
    }
    for (size_t number = 1; number <= end; number++) {
        const Step *step = trace_step(run->trace, number);
        const Actor *actor = world_find_actor(run->world, step->actor);
        if (step->kind == STEP_EXIT) chosen[number] = true;
        /* Blocked since then, and for good. */
        if (step->kind == STEP_COMMAND && actor->untrusted && actor->state == ACTOR_WAITING &&
            actor->last_step == number && step->time_ms + 5000 < run->world->now_ms)
            chosen[number] = true;
    }
}

/* A student's XGROUP touches no entry, yet decides which entries are handed out. */
static bool reshapes_group(const Run *run, const Step *step) {
    return step->kind == STEP_COMMAND && step->wrote && str_is(step->words[0], "XGROUP") &&
           world_find_actor(run->world, step->actor)->untrusted;
}

/* A line that finds nothing, once more, adds nothing. */
static bool repeats(const GPtrArray *story, const Step *step) {
    if (step->kind > STEP_REPLY || step->change_count || step->wrote) return false;
    for (guint i = story->len; i-- > 0;) {
        const Step *earlier = story->pdata[i];
        if (earlier->kind > STEP_REPLY || earlier->change_count) return false;
        if (earlier->line == step->line && str_equal(earlier->reply, step->reply)) return true;
    }
    return false;
}

/* A fault that struck, or an entry that changed hands: what a long story cannot do without. */
static bool is_turning_point(const Step *step) {
    for (size_t i = 0; i < step->change_count; i++) {
        const Change *change = &step->changes[i];
        if (change->kind == CHANGE_CLAIMED && !str_equal(change->previous, change->consumer))
            return true;
    }
    return step->kind == STEP_FAULT && step->fault != FAULT_FAIL;
}

/* Cuts from the middle, sparing the first few turning points there. */
static void shorten(GPtrArray *story) {
    guint excess = story->len - MOST_STEPS, kept = OPENING_STEPS;
    for (guint i = OPENING_STEPS; i - kept < excess; i++)
        if (kept < OPENING_STEPS + TURNING_POINTS && is_turning_point(story->pdata[i]))
            story->pdata[kept++] = story->pdata[i];
    g_ptr_array_remove_range(story, kept, excess);
}

static GPtrArray *gather(const Trace *trace, const bool *chosen, size_t end) {
    GPtrArray *story = g_ptr_array_new();
    for (size_t number = 1; number <= end; number++) {
        const Step *step = trace_step(trace, number);
        if (chosen[number] && (number == end || !repeats(story, step)))
            g_ptr_array_add(story, (void *)step);
    }
    if (story->len > MOST_STEPS) shorten(story);
    return story;
}

GPtrArray *explain_failure(const Run *run, const Failure *failure) {
    const Trace *trace = run->trace;
    Failure error = {.step = trace_length(trace), .is_at_step = true};
    if (!failure) failure = &error;
    size_t end = failure->step;
    g_autofree bool *chosen = g_new0(bool, end + 1);
    Subject subject = subject_of(failure->id, failure->job);
    bool has_subject = subject.job || *subject.id_text;

    for (size_t number = 1; number <= end; number++) {
        const Step *step = trace_step(trace, number);
        bool is_relevant =
            concerns(&subject, step) && (step->kind > STEP_REPLY || is_answered(step));
        /* What did the worker go by, when it took up the job? */
        if (is_relevant && step->kind == STEP_SERVICE)
            mark_commands(trace, chosen, step->actor, number, 1);
        bool is_restart = step->kind == STEP_START && str_equal(step->text, STR("restarts"));
        bool is_other_jobs = has_subject && step->job.length && !is_relevant;
        chosen[number] |= is_relevant || is_restart || (step->kind == STEP_FAULT && !is_other_jobs);
        chosen[number] |= step->kind == STEP_NOTE || (has_subject && reshapes_group(run, step));
    }
    if (!failure->is_at_step) {
        mark_last_words(run, chosen, end, failure->actor);
    } else if (end > 0) {
        chosen[end] = true;
        const char *actor = failure->actor ? failure->actor : trace_step(trace, end)->actor;
        if (!has_subject) mark_commands(trace, chosen, actor, end, ACTOR_STEPS);
    }
    return gather(trace, chosen, end);
}

GPtrArray *explain_entry(const Run *run, StreamId id) {
    GPtrArray *story = g_ptr_array_new();
    Subject subject = subject_of(id, NULL);
    const char *holder = NULL;
    for (size_t number = 1; number <= trace_length(run->trace); number++) {
        const Step *step = trace_step(run->trace, number);
        bool struck_holder = step->kind == STEP_FAULT && step->actor == holder && !step->job.length;
        if (!concerns(&subject, step) && !struck_holder) continue;
        g_ptr_array_add(story, (void *)step);
        for (size_t i = 0; i < step->change_count; i++)
            if (id_equal(step->changes[i].id, id))
                holder = change_hands_entry(step->changes[i].kind) ? step->actor : NULL;
    }
    return story;
}
