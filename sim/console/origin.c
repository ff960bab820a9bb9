#include "console/origin.h"

#include "base/text.h"
#include "command/reply.h"
#include "lab/catalog.h"
#include "lab/target.h"
#include "report/story.h"
#include "world/plan.h"

enum { MOST_KEYS = 12, KEY_CHARACTERS = 40 };

struct Origin {
    Target *target;
    Schedule *schedule;
    Run *whole;  /* the run to its end; NULL at the start of a lab */
    size_t step; /* 0 is an empty world */
};

static Origin *origin_new(Target *target, const char *token, GError **error) {
    g_autoptr(Origin) origin = g_new0(Origin, 1);
    origin->target = target;
    if (!(origin->schedule = target_schedule(target, 1, token, error))) return NULL;
    origin->whole = run_play(target, origin->schedule, &(RunOptions){.keep_steps = true});
    if (status_of(origin->whole->error) != STATUS_BROKEN) return g_steal_pointer(&origin);
    g_propagate_error(error, g_steal_pointer(&origin->whole->error));
    return NULL;
}

/* The step at which the answer's program starts, or the one that a break lab attacks. Where there
 * is no such program, the lab only prepares some data, and this is its last step. */
static size_t step_before_answer(const Lab *lab, const Run *run) {
    size_t count = trace_length(run->trace);
    for (size_t number = 1; number <= count; number++) {
        const Step *step = trace_skim(run->trace, number);
        if (step->kind == STEP_START &&
            (lab->kind->has_sections || world_actor_of(run->world, step)->untrusted))
            return number;
    }
    return count;
}

Origin *origin_of_lab(Lab *lab, GError **error) {
    g_autofree char *name = lab_answer_name(lab);
    Target *target = target_new(TARGET_LAB, lab, source_new(name, STR(""), NULL));
    target->owns_lab = true;
    Origin *origin = origin_new(target, NULL, error);
    if (!origin) return NULL;
    /* A worksheet begins with no data, and its own commands are what the student is to predict. */
    if (!lab->kind->write_worksheet) origin->step = step_before_answer(lab, origin->whole);
    g_clear_pointer(&origin->whole, run_free);
    return origin;
}

Origin *origin_of_run(Target *target, const char *token, GError **error) {
    Origin *origin = origin_new(target, token, error);
    if (!origin) return NULL;
    const GArray *failures = origin->whole->failures;
    origin->step = origin_step_count(origin);
    for (guint i = 0; token && i < failures->len; i++)
        origin->step = MIN(origin->step, g_array_index(failures, Failure, i).step);
    return origin;
}

size_t origin_step_count(const Origin *origin) {
    return trace_length(origin->whole->trace);
}

void origin_move_to(Origin *origin, size_t step) {
    g_assert(step >= 1 && step <= origin_step_count(origin));
    origin->step = step;
}

void origin_free(Origin *origin) {
    if (!origin) return;
    run_free(origin->whole);
    if (origin->schedule) schedule_free(origin->schedule);
    target_free(origin->target);
    g_free(origin);
}

/* The data and the clock stay. Every name is free for a client to take, and no fault is to come. */
static void stop_everyone(World *world) {
    world->trace = NULL;
    world->is_lab = false;
    world->frozen_until_ms = 0;
    world->step_limit = world->next_fault_step = SIZE_MAX;
    plan_calm(world);
    for (guint i = 0; i < world->actors->len; i++) {
        Actor *actor = world->actors->pdata[i];
        actor_crash(actor);
        actor->untrusted = false;
        g_string_truncate(actor->link.inbox, 0);
    }
}

World *origin_world(const Origin *origin) {
    if (origin->step == 0) return world_new(NULL, NULL);
    g_autoptr(Run) run = run_play(origin->target, origin->schedule,
                                  &(RunOptions){.step_limit = origin->step, .no_outcome = true});
    stop_everyone(run->world);
    return g_steal_pointer(&run->world);
}

static void describe_keys(World *world, GString *out) {
    g_autoptr(GString) reply = g_string_new(NULL);
    world_peek(world, (Str[]){STR("KEYS"), STR("*")}, 2, reply);
    Str rest = str_of_buffer(reply);
    size_t count = reply_next(&rest).count;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MOST_KEYS); i++)
        text_append_short(g_string_append(keys, i ? " " : ""), reply_next(&rest).text,
                          KEY_CHARACTERS);
    if (count > MOST_KEYS) g_string_append(keys, " ...");
    say_to(out, count ? SENTENCE("# Keys: {keys}\n") : SENTENCE("# There are no keys yet.\n"),
           PLACE(keys, keys->str));
}

void origin_describe(const Origin *origin, World *world, GString *out) {
    const Target *target = origin->target;
    g_autoptr(GString) name = g_string_new(NULL);
    text_append_short(name, str_of(target->lab ? target->lab->name : target->source->name), 200);
    /* A command and the replies that it wakes are several steps, which cannot be parted. */
    size_t step = origin->whole ? MIN(world->steps, origin_step_count(origin)) : 0;
    if (step) {
        g_autoptr(GString) event = g_string_new(NULL);
        story_append_sentence(event, trace_step(origin->whole->trace, step));
        say_to(out,
               "# This is {name} after step {step} of {all}: {event}\n"
               "# Every program is stopped. --step N opens another step.\n",
               PLACE(name, name->str), PLACE(step, step), PLACE(all, origin_step_count(origin)),
               PLACE(event, event->str));
    } else {
        say_to(out,
               "# This is {name} as your answer finds it. Nothing typed here changes your file.\n",
               PLACE(name, name->str));
    }
    describe_keys(world, out);
}
