#include "view/film.h"

#include "base/limits.h"
#include "world/plan.h"

/* One replay takes this many moments, so that stepping seldom has to wait for another. */
enum { MOMENTS_BEFORE = 12, MOMENTS_AFTER = 24 };

static Film *film_new(void) {
    Film *film = g_new0(Film, 1);
    film->moments = g_ptr_array_new_with_free_func((GDestroyNotify)moment_release);
    film->undone = g_ptr_array_new_with_free_func((GDestroyNotify)schedule_free);
    return film;
}

static void forget(Film *film) {
    g_ptr_array_set_size(film->moments, 0);
    film->moment_bytes = 0;
    history_free(g_steal_pointer(&film->history));
    run_free(g_steal_pointer(&film->run));
}

static bool is_full(const Film *film, size_t most_bytes) {
    return film_last(film) >= LIMIT_VIEW_STEPS || history_bytes(film->history) >= most_bytes;
}

/* Once the history is full, the world is told to end the run. It may take a few steps to do so. */
static void see_recorded(void *context, World *world, const Step *step) {
    Film *film = context;
    if (film->is_cut) return;
    history_add(film->history, world, step);
    film->is_cut = is_full(film, LIMIT_VIEW_BYTES);
    if (film->is_cut) world->last_step = step->number;
}

static void record(Film *film) {
    forget(film);
    film->is_cut = false;
    film->history = history_new(false);
    RunOptions options = {.watcher = {see_recorded, film}};
    film->run = run_play(film->target, film->schedule, &options);
}

bool film_load(Film *film, GError **error) {
    g_autoptr(Target) target = target_open(film->what, film->file, error);
    if (!target || !target_reseed(target, film->seed, error)) return false;
    /* The schedule is read again too, because a break lab's answer is one. Forks take precedence.
     */
    Schedule *schedule = film->undone->len
                             ? schedule_copy(film->schedule)
                             : target_schedule(target, film->seed, film->token, error);
    if (!schedule) return false;
    forget(film);
    target_free(film->target);
    schedule_free(film->schedule);
    film->target = g_steal_pointer(&target);
    film->schedule = schedule;
    record(film);
    return true;
}

Film *film_open(const char *what, const char *file, uint64_t seed, const char *token,
                GError **error) {
    g_autoptr(Film) film = film_new();
    film->what = g_strdup(what);
    film->file = g_strdup(file);
    film->token = g_strdup(token);
    film->seed = seed;
    return film_load(film, error) ? g_steal_pointer(&film) : NULL;
}

/* The entries that fail a check at that step: the one that it names, and those of its job. */
static Blame blame_at(const Film *film, size_t step) {
    Blame blame = {0};
    const Failure *failure = film_failure(film, step);
    if (!failure) return blame;
    if (failure->key.data)
        blame.entries[blame.count++] = (EntryRef){str_hash(failure->key), failure->id};
    size_t count = 0;
    const EntryRef *of_job =
        failure->job ? history_entries_of(film->history, str_of(failure->job), step, &count) : NULL;
    for (size_t i = 0; i < count && blame.count < MOMENT_BLAMED; i++)
        if (!blame_has(&blame, of_job[i].key, of_job[i].id))
            blame.entries[blame.count++] = of_job[i];
    return blame;
}

static Moment *take(const Film *film, World *world, size_t step) {
    return moment_take(&(Sitting){world, film->history, film->lens, blame_at(film, step), step});
}

static void keep_live_moment(Film *film) {
    Moment *moment = take(film, film->world, film_last(film));
    g_ptr_array_add(film->moments, moment);
    film->moment_bytes += moment->bytes;
    while (film->moments->len > LIMIT_LIVE_STEPS + 1 || film->moment_bytes > LIMIT_LIVE_BYTES) {
        film->moment_bytes -= ((Moment *)film->moments->pdata[0])->bytes;
        g_ptr_array_remove_index(film->moments, 0);
    }
}

/* A full history is dropped here and now: clients can take any number of steps between two frames.
 */
static void see_live(void *context, World *world, const Step *step) {
    Film *film = context;
    if (is_full(film, LIMIT_LIVE_BYTES)) {
        forget(film);
        film->history = history_new(true);
    }
    history_add(film->history, world, step);
    keep_live_moment(film);
}

Film *film_live(uint16_t port, bool real_clock, GError **error) {
    g_autoptr(Film) film = film_new();
    film->world = world_new(NULL, NULL);
    film->real_clock = real_clock;
    film->listener = listener_new(film->world, port, real_clock, error);
    if (!film->listener) return NULL;
    film->history = history_new(false);
    film->world->trace = trace_new(false, (Watcher){see_live, film});
    keep_live_moment(film);
    return g_steal_pointer(&film);
}

void film_catch_up(Film *film) {
    if (film->world) listener_catch_up(film->listener);
}

void film_free(Film *film) {
    if (!film) return;
    if (film->listener) listener_free(film->listener);
    forget(film);
    if (film->world) trace_free(film->world->trace);
    world_free(film->world);
    schedule_free(film->schedule);
    target_free(film->target);
    g_ptr_array_unref(film->moments);
    g_ptr_array_unref(film->undone);
    g_free(film->what);
    g_free(film->file);
    g_free(film->token);
    g_free(film);
}

static size_t first_kept(const Film *film) {
    return film->moments->len ? ((Moment *)film->moments->pdata[0])->step : 0;
}

size_t film_first(const Film *film) {
    return film->world ? first_kept(film) : 0;
}

size_t film_last(const Film *film) {
    return step_log_length(film->history->steps);
}

const Step *film_step(const Film *film, size_t number) {
    return number ? step_log_at(film->history->steps, number) : NULL;
}

typedef struct {
    Film *film;
    size_t first, last;
} Shoot;

static void see_again(void *context, World *world, const Step *step) {
    const Shoot *shoot = context;
    if (step->number >= shoot->first && step->number <= shoot->last)
        g_ptr_array_add(shoot->film->moments, take(shoot->film, world, step->number));
}

/* The last step that is worth playing again. The world after an error is still at hand, and to get
 * there once more could take a runaway's whole budget. */
static size_t last_replayed(const Film *film) {
    size_t last = film_last(film);
    return last && film_step(film, last)->kind == STEP_ERROR ? last - 1 : last;
}

static void shoot_around(Film *film, size_t step) {
    size_t last = MIN(step + MOMENTS_AFTER, film_last(film));
    Shoot shoot = {film, step - MIN(step, MOMENTS_BEFORE), MIN(last, last_replayed(film))};
    g_ptr_array_set_size(film->moments, 0);
    if (shoot.first == 0) g_ptr_array_add(film->moments, take(film, NULL, 0));
    RunOptions options = {
        .watcher = {see_again, &shoot}, .last_step = shoot.last, .no_outcome = true};
    if (shoot.last) run_free(run_play(film->target, film->schedule, &options));
    for (size_t next = shoot.first + film->moments->len; next <= last; next++)
        g_ptr_array_add(film->moments, take(film, film->run->world, next));
}

static char *outcome_at(const Film *film, size_t step) {
    if (step == 0) return g_strdup("");
    if (step == film_last(film)) return g_strdup(film->run->outcome);
    g_autoptr(Run) run = run_play(film->target, film->schedule, &(RunOptions){.last_step = step});
    return g_strdup(run->outcome ? run->outcome : "");
}

Moment *film_moment(Film *film, size_t step, Lens lens) {
    g_assert(step >= film_first(film) && step <= film_last(film));
    bool same_lens = lens.key == film->lens.key && lens.group == film->lens.group &&
                     id_equal(lens.id, film->lens.id);
    film->lens = lens;
    if (film->world && step == film_last(film)) return take(film, film->world, step);
    if (film->run &&
        (!same_lens || step < first_kept(film) || step >= first_kept(film) + film->moments->len))
        shoot_around(film, step);
    Moment *moment = film->moments->pdata[step - first_kept(film)];
    if (film->run && film->run->outcome && !moment->outcome)
        moment->outcome = outcome_at(film, step);
    return g_rc_box_acquire(moment);
}

/* A failure that names no step is about the run as a whole. */
static size_t step_of(const Film *film, const Failure *failure) {
    return failure->step ? MIN(failure->step, film_last(film)) : film_last(film);
}

const Failure *film_failure(const Film *film, size_t step) {
    const Failure *found = NULL;
    for (guint i = 0; film->run && i < film->run->failures->len; i++) {
        const Failure *failure = &g_array_index(film->run->failures, Failure, i);
        /* That the outcome differs says less than any other check, and has a pane of its own. */
        if (step_of(film, failure) == step && (!found || found->diff)) found = failure;
    }
    return found;
}

size_t film_trouble(const Film *film, size_t from) {
    if (!film->run || from > film_last(film)) return NO_TROUBLE;
    size_t first = film->run->error ? film_last(film) : NO_TROUBLE;
    for (guint i = 0; i < film->run->failures->len; i++) {
        size_t step = step_of(film, &g_array_index(film->run->failures, Failure, i));
        if (step >= from) first = MIN(first, step);
    }
    return first;
}

const Fault *film_unfired(const Film *film) {
    const GArray *faults = film->run->world->plan->faults;
    for (guint i = 0; !film->run->error && i < faults->len; i++)
        if (!g_array_index(faults, Planned, i).struck)
            return &g_array_index(faults, Planned, i).fault;
    return NULL;
}

/* Whether the step after this one is a fault's doing. A typed command has no place in a file, and
 * while the clock is moved on others may time out first. */
static bool struck_after(const Film *film, size_t step, FaultKind kind) {
    if (step >= film_last(film)) return false;
    const Step *next = film_step(film, step + 1);
    if (kind == FAULT_DO) return next->kind == STEP_FAULT || !next->source;
    return kind == FAULT_FREEZE || (next->kind == STEP_FAULT && next->fault == kind);
}

bool film_fork(Film *film, size_t step, Fault fault) {
    if (film->world) {
        size_t before = film->world->steps;
        plan_strike(film->world, &fault, world_find_actor(film->world, fault.actor));
        return film->world->steps > before;
    }
    g_ptr_array_add(film->undone, schedule_copy(film->schedule));
    GArray *faults = film->schedule->faults;
    for (guint i = faults->len; i-- > 0;) {
        const Fault *other = &g_array_index(faults, Fault, i);
        if (other->anchor == ANCHOR_STEP && (size_t)other->nth >= step)
            g_array_remove_index(faults, i);
    }
    fault.anchor = ANCHOR_STEP;
    fault.nth = (int64_t)step;
    g_array_append_val(faults, fault);
    record(film);
    if (struck_after(film, step, fault.kind)) return true;
    film_undo(film);
    return false;
}

bool film_undo(Film *film) {
    if (film->undone->len == 0) return false;
    forget(film);
    schedule_free(film->schedule);
    film->schedule = g_ptr_array_steal_index(film->undone, film->undone->len - 1);
    record(film);
    return true;
}

char *film_command(const Film *film) {
    g_autofree char *token = target_token(film->target, film->schedule);
    return target_command(film->target, "view", token);
}
