#include "python/worker.h"

#include "base/limits.h"
#include "base/text.h"
#include "lua/watchdog.h"

enum { PROGRESS_PER_TURN = 10000 }; /* for the watchdog, in Lua instructions */

void worker_blame_sentence(Worker *worker, const char *sentence, const Place *places) {
    stage_blame_actor(worker->stage, worker->actor, STATUS_WRONG, sentence, places);
}

void worker_stop_garbled(Worker *worker) {
    worker_blame(worker, "it wrote to streamlab's own channel, or broke the adapter.");
}

static G_GNUC_NORETURN void stop_with(Worker *worker, GError *error) {
    Stage *stage = worker->stage;
    Status status = status_of(error);
    g_string_assign(stage->scratch, error->message);
    g_error_free(error);
    stage->timed_out = status != STATUS_WRONG;
    if (status == STATUS_USAGE) stage_stop(stage, status, stage->scratch->str);
    if (worker->life.line) worker->actor->line = worker->life.line;
    stage_blame_actor(stage, worker->actor, status,
                      SENTENCE_AND_PLACES("{cause}", PLACE(cause, stage->scratch->str)));
}

static void print(Worker *worker, Str text) {
    Stage *stage = worker->stage;
    stage->spent[ROLE_STUDENT].output_bytes += (int64_t)MAX(text.length, 16);
    /* A worker may log each of its polls, so this grows with time as they do. */
    int64_t limit = LIMIT_LAB_OUTPUT_BYTES + budget_actions_earned(stage) * 16;
    if (stage->spent[ROLE_STUDENT].output_bytes > limit) {
        stage->ran_away = true;
        worker_blame(worker, "too much output: the budget for print is {size} MiB.",
                     PLACE(size, limit / MIB));
    }
    stage_print(stage, text);
    world_record(stage->world, worker->actor, &(Step){.kind = STEP_PRINT, .text = text});
}

static void spend(Worker *worker, int64_t steps) {
    Stage *stage = worker->stage;
    Spent *spent = &stage->spent[ROLE_STUDENT];
    int64_t earned = budget_actions_earned(stage);
    int64_t most_steps = LIMIT_LAB_INSTRUCTIONS + earned * LIMIT_PYTHON_STEPS_PER_ACTION;
    spent->instructions += CLAMP(steps, 0, LIMIT_PYTHON_STEPS_AT_ONCE);
    stage->ran_away = true;
    if (spent->instructions > most_steps)
        worker_blame(worker,
                     "endless loop? The budget of {count} million loop rounds and calls is spent.",
                     PLACE(count, most_steps / MILLION));
    if (++spent->actions > LIMIT_LAB_ACTIONS + earned)
        worker_blame(worker,
                     "the budget of {count} commands and sleeps is spent. Is this a loop that "
                     "polls without waiting? block= takes milliseconds.",
                     PLACE(count, LIMIT_LAB_ACTIONS + earned));
    if (spent->traffic_bytes > LIMIT_LAB_TRAFFIC_BYTES + earned * 2 * LIMIT_LAB_BYTES_PER_ACTION)
        worker_blame(worker, "the budget of commands is spent. Does a loop fill Redis's memory?");
    stage->ran_away = false;
}

static G_GNUC_NORETURN void fail(Worker *worker, Str message) {
    GString *safe = g_string_truncate(worker->stage->scratch, 0);
    text_append_safe(safe, (Str){message.data, MIN(message.length, 4 * KIB)});
    worker_blame(worker, "{message}", PLACE(message, safe->str));
}

static void obey(Worker *worker, Record record) {
    if (record.kind != DID_YIELD && record.kind != DID_CLOSE)
        worker->actor->line = (int)CLAMP(record.number, 0, (int64_t)worker->actor->source->length);
    switch (record.kind) {
    case DID_PRINT: print(worker, record.payload); break;
    case DID_YIELD: spend(worker, record.number); break;
    case DID_EXIT: actor_finish(worker->actor); break;
    case DID_FAIL:
        worker->python->guest.does_not_compile = record.channel == 1;
        fail(worker, record.payload);
    case DID_LOOP:
        worker->stage->ran_away = true;
        worker_blame(worker,
                     "endless loop? {count} million loop rounds and calls went by with no command "
                     "and no sleep. Virtual time stands still while Python computes: to wait, call "
                     "time.sleep(seconds).",
                     PLACE(count, LIMIT_PYTHON_STEPS_AT_ONCE / MILLION));
    default: channel_obey(worker, record);
    }
}

void worker_tell(Worker *worker, Record event) {
    GError *error = NULL;
    Str records;
    event.number = worker->stage->world->now_ms;
    watchdog_note_progress(PROGRESS_PER_TURN);
    if (!life_turn(&worker->life, event, &records, &error)) stop_with(worker, error);
    for (Record record; !actor_is_down(worker->actor) && record_take(&records, &record);)
        obey(worker, record);
}
