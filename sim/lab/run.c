#include "lab/run.h"

#include "base/limits.h"
#include "lab/code.h"
#include "lab/languages.h"
#include "lab/play.h"
#include "transcript/transcript.h"
#include "world/plan.h"

Target *target_new(TargetKind kind, Lab *lab, Source *source) {
    g_assert((kind == TARGET_LAB) == (lab != NULL));
    Target *target = g_new(Target, 1);
    *target = (Target){.kind = kind, .lab = lab, .source = source};
    if (kind == TARGET_SCRIPT) target->program = api_new_program(source, ROLE_SCENARIO);
    if (kind != TARGET_LAB || !lab->kind->is_program) return target;
    const Language *language = language_of(source->name);
    if (language) {
        target->guest = language->open();
        *target->guest =
            (Guest){language, source, .services = lab->code->services, .brought = lab->brought};
    } else {
        target->program = api_new_program(source, ROLE_STUDENT);
        target->program->services = lab->code->services;
    }
    return target;
}

void target_free(Target *target) {
    if (!target) return;
    if (target->guest) target->guest->language->close(target->guest);
    program_free(target->program);
    source_free(target->source);
    if (target->owns_lab) lab_free(target->lab);
    g_free(target);
}

static void failure_clear(void *data) {
    Failure *failure = data;
    g_free(failure->message);
    g_free(failure->diff);
    g_free(failure->job);
    g_free(failure->actor);
}

static void play_script(Stage *stage, void *program) {
    process_spawn(stage, "main", program);
    stage_play(stage);
}

static size_t effort_of(const Stage *stage) {
    enum { SETTING_UP = 40 };
    int64_t effort = SETTING_UP;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Spent *spent = &stage->spent[role];
        effort += spent->actions + spent->instructions / 100 + spent->traffic_bytes / 1000;
    }
    return (size_t)effort;
}

static void play_lua(Playing *playing) {
    Target *target = playing->target;
    Run *run = playing->run;
    g_assert(target->kind == TARGET_LAB || target->program);
    Stage *stage = playing->stage = stage_new(run->world);
    stage->output = playing->options->output;
    stage->output_context = playing->options->output_context;
    if (target->kind == TARGET_LAB)
        play_lab(playing);
    else
        stage_guard(stage, play_script, target->program);
    if (stage->error) {
        run->error = g_steal_pointer(&stage->error);
        run->error_source = stage->error_source;
        run->error_line = stage->error_line;
    }
    run->ran_away = stage->ran_away;
    run->timed_out = stage->timed_out;
    run->effort = effort_of(stage);
    stage_free(stage);
}

static Run *play(Target *target, const Schedule *schedule, const RunOptions *options) {
    Run *run = g_new0(Run, 1);
    bool keep = options->keep_steps || target->kind == TARGET_LAB;
    if (keep || options->watcher.see) run->trace = trace_new(keep, options->watcher);
    run->world = world_new(schedule, run->trace);
    if (options->step_limit) run->world->step_limit = options->step_limit;
    if (options->log_actions) run->world->plan->log = run->log = action_log_new();
    run->failures = g_array_new(FALSE, TRUE, sizeof(Failure));
    g_array_set_clear_func(run->failures, failure_clear);

    Playing playing = {target, schedule, options, run, NULL};
    if (target->lab && target->lab->kind->mark_worksheet)
        target->lab->kind->mark_worksheet(&playing);
    else if (target->kind != TARGET_TRANSCRIPT)
        play_lua(&playing);
    else if (!transcript_play(target->source, run->world, options->output, options->output_context,
                              &run->error_line, &run->error))
        run->error_source = target->source;
    for (guint i = 0; i < run->failures->len; i++)
        g_assert(target->lab &&
                 g_array_index(run->failures, Failure, i).check < target->lab->checks->len);
    return run;
}

/* A student can trip a lab's code in ways that no author foresees: by deleting its stream, say. If
 * an answer that is known to be harmless gets through the same schedule, the fault is not the
 * lab's. The students' edition of a lab has no solution, but it has its starter. */
static bool lab_works(Lab *lab, const Schedule *schedule) {
    g_auto(GStrv) solutions = lab_files(lab, "solutions");
    g_autofree char *starter = lab_starter_path(lab);
    Source *source = source_read(*solutions ? *solutions : starter, LIMIT_ANSWER_BYTES, NULL);
    if (!source) return false;
    g_autoptr(Target) reference = target_new(TARGET_LAB, lab, source);
    g_autoptr(Run) run = play(reference, schedule, &(RunOptions){0});
    return status_of(run->error) != STATUS_BROKEN;
}

static void blame_the_answer(const Target *target, Run *run) {
    g_assert(run->error);
    g_autoptr(GError) cause = g_steal_pointer(&run->error);
    run->error_source = target->source;
    run->error_line = 0;
    fail_at(&run->error, STATUS_WRONG, target->source, 0,
            "it did something that the lab cannot go on from, such as replacing one of the "
            "lab's keys or passing a service something odd. The lab stopped at\n{cause}",
            PLACE(cause, cause->message));
}

Run *run_play(Target *target, const Schedule *schedule, const RunOptions *options) {
    Run *run = play(target, schedule, options);
    if (target->kind == TARGET_LAB && status_of(run->error) == STATUS_BROKEN && !run->timed_out &&
        lab_works(target->lab, schedule))
        blame_the_answer(target, run);
    return run;
}

const Failure *run_failure(const Run *run, size_t check) {
    for (guint i = 0; i < run->failures->len; i++) {
        const Failure *failure = &g_array_index(run->failures, Failure, i);
        if (failure->check == check) return failure;
    }
    return NULL;
}

void run_free(Run *run) {
    if (!run) return;
    g_array_unref(run->failures);
    g_free(run->outcome);
    g_clear_error(&run->error);
    world_free(run->world);
    action_log_free(run->log);
    trace_free(run->trace);
    g_free(run);
}
