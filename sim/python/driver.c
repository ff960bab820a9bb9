#include "python/driver.h"

#include "base/draw.h"
#include "base/limits.h"
#include "base/os.h"
#include "lua/serialise.h"
#include "python/worker.h"

static void start(Actor *actor) {
    Worker *worker = actor->context;
    life_end(&worker->life);
    uint64_t seed = draw(actor->world->seed, actor->name_hash, worker->lives++);
    life_begin(&worker->life, worker->python, seed >> 2);
    worker->has_begun = worker->knows_of_stop = false;
    for (guint i = 0; i < worker->channels->len; i++) channel_reset(worker->channels->pdata[i]);
}

/* Workers often name themselves after their process, so each life has a number of its own. */
static void begin(Worker *worker) {
    const Actor *actor = worker->actor;
    json_t *start = json_pack("{ss sI so}", "name", actor->name, "pid",
                              (json_int_t)(1000 * (actor->index + 1ULL) + worker->lives),
                              "arguments", json_loads(worker->arguments->str, 0, NULL));
    char *text = json_dumps(start, 0);
    g_string_assign(worker->stage->scratch, text);
    g_free(text);
    json_decref(start);
    worker->has_begun = true;
    worker_tell(worker, (Record){EVENT_START, .payload = str_of_buffer(worker->stage->scratch)});
}

static void resume(Thread *thread) {
    Actor *actor = thread->actor;
    Worker *worker = actor->context;
    if (!worker->has_begun) begin(worker);
    if (actor->stopping && !worker->knows_of_stop && !actor_is_down(actor)) {
        worker->knows_of_stop = true;
        uint64_t ticket = thread->ticket;
        worker_tell(worker, (Record){.kind = EVENT_STOP});
        if (thread->ticket != ticket) return; /* the handler has given this thread other work */
    }
    for (guint i = 0; i < worker->channels->len && !actor_is_down(actor); i++) {
        Channel *channel = worker->channels->pdata[i];
        if (channel->thread != thread) continue;
        channel_resume(channel);
        return;
    }
}

/* A connection that is in a command hears of it when that ends. */
static void notice(Link *link) {
    Worker *worker = link->actor->context;
    for (guint i = 0; i < worker->channels->len; i++) {
        Channel *channel = worker->channels->pdata[i];
        if (channel->link == link && channel->use == CHANNEL_CONNECTION && !channel->is_busy)
            thread_wake_at(channel->thread, link->actor->world->now_ms);
    }
}

static void ask_to_stop(Actor *actor) {
    thread_wake_at(&actor->thread, actor->world->now_ms);
}

static void give_up(Thread *thread, Runaway why) {
    Worker *worker = thread->actor->context;
    worker->stage->ran_away = true;
    if (why == RUNAWAY_SCRIPTS)
        worker_blame(worker, BUDGET_SCRIPTS_SPENT, PLACE(count, LIMIT_LAB_INSTRUCTIONS / MILLION),
                     PLACE(size, LIMIT_LAB_MEMORY_BYTES / MIB));
    if (why != RUNAWAY_MEMORY) worker_blame(worker, "the clock cannot go that far.");
    worker_blame(worker, BUDGET_FULL, PLACE(size, LIMIT_LAB_RUN_BYTES / MIB));
}

static const Driver driver = {.runs_program = true,
                              .can_restart = true,
                              .received = notice,
                              .disconnected = notice,
                              .start = start,
                              .resume = resume,
                              .give_up = give_up,
                              .ask_to_stop = ask_to_stop};

static void spawn(Guest *guest, Stage *stage, const char *name, Str arguments) {
    Python *python = (Python *)guest;
    Actor *actor = world_actor(stage->world, name);
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){python, stage, actor, g_string_new(NULL),
                       .channels = g_ptr_array_new_with_free_func((GDestroyNotify)channel_free)};
    deserialise_json(arguments, worker->arguments);
    g_ptr_array_add(python->workers, worker);
    actor->untrusted = true;
    actor->source = guest->source;
    stage->students++;
    actor_attach(actor, &driver, worker);
}

static void worker_free(Worker *worker) {
    actor_detach(worker->actor);
    life_end(&worker->life);
    g_ptr_array_unref(worker->channels);
    g_string_free(worker->arguments, TRUE);
    g_free(worker);
}

static void leave(Guest *guest) {
    Python *python = (Python *)guest;
    g_ptr_array_set_size(python->workers, 0);
    os_leave_core();
    if (python->memo.bytes > LIMIT_PYTHON_MEMO_BYTES) memo_clear(&python->memo);
}

static Guest *open_python(void) {
    Python *python = g_new0(Python, 1);
    python->workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_free);
    return &python->guest;
}

static void close_python(Guest *guest) {
    Python *python = (Python *)guest;
    g_assert(python->workers->len == 0); /* they would still point into the memo */
    g_ptr_array_unref(python->workers);
    memo_clear(&python->memo);
    host_stop(python->host);
    g_free(python);
}

const Language python_language = {"python", ".py", open_python, close_python, spawn, leave};
