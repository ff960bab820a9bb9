#include "view/run/recording.h"

#include "base/limits.h"
#include "lab/target.h"
#include "world/plan.h"

/* One replay takes this many snapshots, so that stepping seldom has to wait for another. */
enum { SNAPSHOTS_BEFORE = 12, SNAPSHOTS_AFTER = 24 };

static Recording *recording_new(void) {
    Recording *recording = g_new0(Recording, 1);
    recording->snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_release);
    recording->undone = g_ptr_array_new_with_free_func((GDestroyNotify)schedule_free);
    return recording;
}

static void forget(Recording *recording) {
    g_ptr_array_set_size(recording->snapshots, 0);
    recording->snapshot_bytes = 0;
    history_free(g_steal_pointer(&recording->history));
    run_free(g_steal_pointer(&recording->run));
}

static bool is_full(const Recording *recording, size_t most_bytes) {
    return recording_last(recording) >= LIMIT_VIEW_STEPS ||
           history_bytes(recording->history) >= most_bytes;
}

/* Once the history is full, the world is told to end the run. It may take a few steps to do so. */
static void see_recorded(void *context, World *world, const Step *step) {
    Recording *recording = context;
    if (recording->is_cut) return;
    history_add(recording->history, world, step);
    recording->is_cut = is_full(recording, LIMIT_VIEW_BYTES);
    if (recording->is_cut) world->step_limit = step->number;
}

static void record(Recording *recording) {
    forget(recording);
    recording->is_cut = false;
    recording->history = history_new(false);
    RunOptions options = {.watcher = {see_recorded, recording}};
    recording->run = run_play(recording->target, recording->schedule, &options);
}

bool recording_load(Recording *recording, GError **error) {
    g_autoptr(Target) target = target_open(recording->what, recording->file, error);
    if (!target || !target_reseed(target, recording->seed, error)) return false;
    /* The schedule is read again too, because a break lab's answer is one. Forks take precedence.
     */
    Schedule *schedule = recording->undone->len
                             ? schedule_copy(recording->schedule)
                             : target_schedule(target, recording->seed, recording->token, error);
    if (!schedule) return false;
    forget(recording);
    target_free(recording->target);
    schedule_free(recording->schedule);
    recording->target = g_steal_pointer(&target);
    recording->schedule = schedule;
    record(recording);
    return true;
}

Recording *recording_open(const char *what, const char *file, uint64_t seed, const char *token,
                          GError **error) {
    g_autoptr(Recording) recording = recording_new();
    recording->what = g_strdup(what);
    recording->file = g_strdup(file);
    recording->token = g_strdup(token);
    recording->seed = seed;
    return recording_load(recording, error) ? g_steal_pointer(&recording) : NULL;
}

/* The entries that fail a check at that step: the one that it names, and those of its job. */
static Blame blame_at(const Recording *recording, size_t step) {
    Blame blame = {0};
    const Failure *failure = recording_failure(recording, step);
    if (!failure) return blame;
    if (failure->key.data)
        blame.entries[blame.count++] = (EntryRef){str_hash(failure->key), failure->id};
    size_t count = 0;
    const EntryRef *of_job =
        failure->job ? history_entries_of(recording->history, str_of(failure->job), step, &count)
                     : NULL;
    for (size_t i = 0; i < count && blame.count < SNAPSHOT_BLAMED; i++)
        if (!blame_has(&blame, of_job[i].key, of_job[i].id))
            blame.entries[blame.count++] = of_job[i];
    return blame;
}

static Snapshot *take(const Recording *recording, World *world, size_t step) {
    return snapshot_take(&(SnapshotSource){world, recording->history, recording->selection,
                                           blame_at(recording, step), step});
}

static void keep_live_snapshot(Recording *recording) {
    Snapshot *snapshot = take(recording, recording->world, recording_last(recording));
    g_ptr_array_add(recording->snapshots, snapshot);
    recording->snapshot_bytes += snapshot->bytes;
    while (recording->snapshots->len > LIMIT_LIVE_STEPS + 1 ||
           recording->snapshot_bytes > LIMIT_LIVE_BYTES) {
        recording->snapshot_bytes -= ((Snapshot *)recording->snapshots->pdata[0])->bytes;
        g_ptr_array_remove_index(recording->snapshots, 0);
    }
}

/* A full history is dropped here and now: clients can take any number of steps between two frames.
 */
static void see_live(void *context, World *world, const Step *step) {
    Recording *recording = context;
    if (is_full(recording, LIMIT_LIVE_BYTES)) {
        forget(recording);
        recording->history = history_new(true);
    }
    history_add(recording->history, world, step);
    keep_live_snapshot(recording);
}

Recording *recording_live(void) {
    Recording *recording = recording_new();
    recording->world = world_new(NULL, NULL);
    recording->history = history_new(false);
    recording->world->trace = trace_new(false, (Watcher){see_live, recording});
    trace_limit_changes(recording->world->trace, LIMIT_VIEW_CHANGES);
    keep_live_snapshot(recording);
    return recording;
}

void recording_free(Recording *recording) {
    if (!recording) return;

    forget(recording);
    if (recording->world) trace_free(recording->world->trace);
    world_free(recording->world);
    schedule_free(recording->schedule);
    target_free(recording->target);
    g_ptr_array_unref(recording->snapshots);
    g_ptr_array_unref(recording->undone);
    g_free(recording->what);
    g_free(recording->file);
    g_free(recording->token);
    g_free(recording);
}

static size_t first_kept(const Recording *recording) {
    return recording->snapshots->len ? ((Snapshot *)recording->snapshots->pdata[0])->step : 0;
}

size_t recording_first(const Recording *recording) {
    return recording->world ? first_kept(recording) : 0;
}

size_t recording_last(const Recording *recording) {
    return step_log_length(recording->history->steps);
}

const Step *recording_step(const Recording *recording, size_t number) {
    return number ? step_log_at(recording->history->steps, number) : NULL;
}

typedef struct {
    Recording *recording;
    size_t first, last;
} Replay;

static void see_again(void *context, World *world, const Step *step) {
    const Replay *replay = context;
    if (step->number >= replay->first && step->number <= replay->last)
        g_ptr_array_add(replay->recording->snapshots, take(replay->recording, world, step->number));
}

/* The last step that is worth playing again. The world after an error is still at hand, and to get
 * there once more could take a runaway's whole budget. */
static size_t last_replayed(const Recording *recording) {
    size_t last = recording_last(recording);
    return last && recording_step(recording, last)->kind == STEP_ERROR ? last - 1 : last;
}

static void replay_around(Recording *recording, size_t step) {
    size_t last = MIN(step + SNAPSHOTS_AFTER, recording_last(recording));
    Replay replay = {recording, step - MIN(step, SNAPSHOTS_BEFORE),
                     MIN(last, last_replayed(recording))};
    g_ptr_array_set_size(recording->snapshots, 0);
    if (replay.first == 0) g_ptr_array_add(recording->snapshots, take(recording, NULL, 0));
    RunOptions options = {
        .watcher = {see_again, &replay}, .step_limit = replay.last, .no_outcome = true};
    if (replay.last) run_free(run_play(recording->target, recording->schedule, &options));
    for (size_t next = replay.first + recording->snapshots->len; next <= last; next++)
        g_ptr_array_add(recording->snapshots, take(recording, recording->run->world, next));
}

static char *outcome_at(const Recording *recording, size_t step) {
    if (step == 0) return g_strdup("");
    if (step == recording_last(recording)) return g_strdup(recording->run->outcome);
    g_autoptr(Run) run =
        run_play(recording->target, recording->schedule, &(RunOptions){.step_limit = step});
    return g_strdup(run->outcome ? run->outcome : "");
}

Snapshot *recording_snapshot(Recording *recording, size_t step, Selection selection) {
    g_assert(step >= recording_first(recording) && step <= recording_last(recording));
    bool same_selection = selection.key == recording->selection.key &&
                          selection.group == recording->selection.group &&
                          id_equal(selection.id, recording->selection.id);
    recording->selection = selection;
    if (recording->world && step == recording_last(recording))
        return take(recording, recording->world, step);
    if (recording->run && (!same_selection || step < first_kept(recording) ||
                           step >= first_kept(recording) + recording->snapshots->len))
        replay_around(recording, step);
    Snapshot *snapshot = recording->snapshots->pdata[step - first_kept(recording)];
    if (recording->run && recording->run->outcome && !snapshot->outcome)
        snapshot->outcome = outcome_at(recording, step);
    return g_rc_box_acquire(snapshot);
}

/* A failure that names no step is about the run as a whole. */
static size_t step_of(const Recording *recording, const Failure *failure) {
    return failure->step ? MIN(failure->step, recording_last(recording))
                         : recording_last(recording);
}

const Failure *recording_failure(const Recording *recording, size_t step) {
    const Failure *found = NULL;
    for (guint i = 0; recording->run && i < recording->run->failures->len; i++) {
        const Failure *failure = &g_array_index(recording->run->failures, Failure, i);
        /* That the outcome differs says less than any other check, and has a pane of its own. */
        if (step_of(recording, failure) == step && (!found || found->diff)) found = failure;
    }
    return found;
}

size_t recording_trouble(const Recording *recording, size_t from) {
    if (!recording->run || from > recording_last(recording)) return NO_TROUBLE;
    size_t first = recording->run->error ? recording_last(recording) : NO_TROUBLE;
    for (guint i = 0; i < recording->run->failures->len; i++) {
        size_t step = step_of(recording, &g_array_index(recording->run->failures, Failure, i));
        if (step >= from) first = MIN(first, step);
    }
    return first;
}

const Fault *recording_unfired(const Recording *recording) {
    const GArray *faults = recording->run->world->plan->faults;
    for (guint i = 0; !recording->run->error && i < faults->len; i++)
        if (!g_array_index(faults, Planned, i).struck)
            return &g_array_index(faults, Planned, i).fault;
    return NULL;
}

/* Whether the step after this one is a fault's doing. A typed command has no place in a file, and
 * while the clock is moved on others may time out first. */
static bool struck_after(const Recording *recording, size_t step, FaultKind kind) {
    if (step >= recording_last(recording)) return false;
    const Step *next = recording_step(recording, step + 1);
    if (kind == FAULT_DO) return next->kind == STEP_FAULT || !next->source;
    return kind == FAULT_FREEZE || (next->kind == STEP_FAULT && next->fault == kind);
}

bool recording_fork(Recording *recording, size_t step, Fault fault) {
    if (recording->world) {
        size_t before = recording->world->steps;
        plan_strike(recording->world, &fault, world_find_actor(recording->world, fault.actor));
        return recording->world->steps > before;
    }
    g_ptr_array_add(recording->undone, schedule_copy(recording->schedule));
    GArray *faults = recording->schedule->faults;
    for (guint i = faults->len; i-- > 0;) {
        const Fault *other = &g_array_index(faults, Fault, i);
        if (other->anchor == ANCHOR_STEP && (size_t)other->nth >= step)
            g_array_remove_index(faults, i);
    }
    fault.anchor = ANCHOR_STEP;
    fault.nth = (int64_t)step;
    g_array_append_val(faults, fault);
    record(recording);
    if (struck_after(recording, step, fault.kind)) return true;
    recording_undo(recording);
    return false;
}

bool recording_undo(Recording *recording) {
    if (recording->undone->len == 0) return false;
    forget(recording);
    schedule_free(recording->schedule);
    recording->schedule = g_ptr_array_steal_index(recording->undone, recording->undone->len - 1);
    record(recording);
    return true;
}

char *recording_command(const Recording *recording) {
    g_autofree char *token = target_token(recording->target, recording->schedule);
    return target_command(recording->target, "view", token);
}
