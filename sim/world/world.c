#include "world/world.h"

#include "base/limits.h"
#include "world/disk.h"
#include "world/plan.h"
#include "world/sim_command.h"

static void hear(void *context, const Change *change) {
    World *world = context;
    if (world->peeking) return;
    world->handed_entries |= change_hands_entry(change->kind);
    if (world->trace) trace_hear(world->trace, change);
}

static void start_server(World *world) {
    world->server = server_new((ChangeListener){hear, world});
    server_set_time(world->server, world_wall_ms(world));
}

static void actor_free(void *data) {
    Actor *actor = data;
    if (actor->client) client_free(actor->client);
    g_free(actor->waiting_room);
    g_string_free(actor->inbox, TRUE);
    g_free(actor);
}

World *world_new(const Schedule *schedule, Trace *trace) {
    World *world = g_new(World, 1);
    *world = (World){.seed = schedule ? schedule->seed : 1,
                     .actors = g_ptr_array_new_full(8, actor_free),
                     .actors_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .names = g_string_chunk_new(128),
                     .trace = trace,
                     .last_step = SIZE_MAX};
    start_server(world);
    world->disk = disk_new(world);
    plan_start(world, schedule);
    return world;
}

void world_free(World *world) {
    if (!world) return;
    g_hash_table_unref(world->actors_by_name);
    g_ptr_array_unref(world->actors);
    g_string_chunk_free(world->names);
    server_free(world->server);
    disk_free(world->disk);
    timers_clear(&world->timers);
    plan_free(world->plan);
    g_free(world);
}

Actor *world_find_actor(World *world, const char *name) {
    return g_hash_table_lookup(world->actors_by_name, name);
}

Actor *world_actor(World *world, const char *name) {
    Actor *actor = world_find_actor(world, name);
    if (actor) return actor;
    char *kept_name = g_string_chunk_insert(world->names, name);
    actor = g_new(Actor, 1);
    *actor = (Actor){.world = world,
                     .name = kept_name,
                     .index = world->actors->len,
                     .inbox = g_string_sized_new(250)};
    g_ptr_array_add(world->actors, actor);
    g_hash_table_insert(world->actors_by_name, kept_name, actor);
    return actor;
}

void world_remove_actor(World *world, Actor *actor) {
    Actor *last = world->actors->pdata[world->actors->len - 1];
    last->index = actor->index;
    g_hash_table_remove(world->actors_by_name, actor->name);
    g_ptr_array_remove_index_fast(world->actors, actor->index);
}

void actor_connect(Actor *actor) {
    if (!actor->client)
        actor->client = client_new(actor->world->server, actor->inbox, actor->untrusted, actor);
}

void actor_disconnect(Actor *actor) {
    if (actor->client) client_free(g_steal_pointer(&actor->client));
    if (actor->state == ACTOR_WAITING) actor->state = ACTOR_RUNNING;
    if (actor->hooks && actor->hooks->disconnected) actor->hooks->disconnected(actor);
}

void actor_crash(Actor *actor) {
    actor->state = ACTOR_CRASHED;
    actor->life++;
    actor->paused_until_ms = 0;
    actor->stopping = false;
    actor_disconnect(actor);
}

void world_restart_server(World *world, bool power_cut) {
    for (guint i = 0; i < world->actors->len; i++) {
        Actor *actor = world->actors->pdata[i];
        if (actor->client) actor_disconnect(actor);
    }
    server_free(world->server);
    start_server(world);
    disk_restore(world->disk, power_cut);
}

void world_shift_clock(World *world, int64_t ms) {
    world->skew_ms += MAX(ms, -world_wall_ms(world));
    server_set_time(world->server, world_wall_ms(world));
}

void world_record(World *world, Actor *actor, Step *step) {
    world->handed_entries = false;
    step->number = ++world->steps;
    if (!world->trace) return;
    if (actor) actor->last_step = step->number;
    step->time_ms = world->now_ms;
    step->actor = actor ? actor->name : "";
    step->actor_index = actor ? actor->index : 0;
    step->source = actor ? actor->source : NULL;
    step->line = step->source ? actor->line : 0;
    trace_add(world->trace, world, step);
}

/* The actor's inbox has gained a reply, from byte `start` on, or it has blocked. */
static void record_reply(Actor *actor, Step *step, size_t start) {
    actor->got_entries = actor->world->handed_entries;
    actor->wrote = step->wrote;
    actor->state = client_is_blocked(actor->client) ? ACTOR_WAITING : ACTOR_RUNNING;
    step->reply = (Str){actor->inbox->str + start, actor->inbox->len - start};
    world_record(actor->world, actor, step);
}

/* The step of the reply will need the words again. A trace that keeps its steps already has them.
 */
static void note_waiting(Actor *actor, const Step *step) {
    const Trace *trace = actor->world->trace;
    if (trace_length(trace)) {
        actor->waiting_words = trace_step(trace, step->number)->words;
    } else {
        actor->waiting_room =
            g_realloc(actor->waiting_room, words_size(step->words, step->word_count));
        actor->waiting_words = words_place(actor->waiting_room, step->words, step->word_count);
    }
    actor->waiting_count = step->word_count;
}

/* Where the last whole reply in the inbox starts. */
static size_t last_reply_start(const Actor *actor) {
    Str rest = str_of_buffer(actor->inbox), last = rest;
    while (rest.length) last = reply_take(&rest);
    return (size_t)(last.data - actor->inbox->str);
}

static void deliver(Actor *actor) {
    bool waited = actor->state == ACTOR_WAITING;
    Step step = {.kind = STEP_REPLY,
                 .words = actor->waiting_words,
                 .word_count = waited ? actor->waiting_count : 0,
                 .wrote = actor->world->handed_entries};
    ActorState before = actor->state;
    record_reply(actor, &step, actor->world->trace ? last_reply_start(actor) : 0);
    if (!waited) actor->state = before;
    if (actor->hooks && actor->hooks->received) actor->hooks->received(actor);
}

static G_GNUC_NO_INLINE void serve_and_strike(World *world) {
    for (;;) {
        Client *client;
        if (world->steps >= world->next_fault_step)
            plan_strike_at_step(world);
        else if ((client = server_poll(world->server)))
            (client_is_closing(client) ? actor_disconnect : deliver)(client_owner(client));
        else
            return;
    }
}

/* Lets faults that wait for this step strike, and serves whoever can be served. */
static inline void settle(World *world) {
    if (world->steps >= world->next_fault_step || server_has_work(world->server))
        serve_and_strike(world);
}

bool world_command(Actor *actor, const Str *words, size_t count) {
    World *world = actor->world;
    bool replied = true;
    if (!actor->untrusted && str_is(words[0], "SIM")) {
        sim_command(actor, words, count);
    } else {
        g_assert(actor->state != ACTOR_WAITING);
        actor_connect(actor);
        size_t start = actor->inbox->len;
        Step step = {.kind = STEP_COMMAND, .words = words, .word_count = count};
        step.wrote = server_execute(actor->client, words, count);
        world->commands++;
        record_reply(actor, &step, start);
        replied = actor->state != ACTOR_WAITING;
        if (!replied && world->trace) note_waiting(actor, &step);
    }
    settle(world);
    return replied;
}

bool world_peek(World *world, const Str *words, size_t count, GString *reply) {
    Client *client = client_new(world->server, reply, false, NULL);
    world->peeking = true;
    bool only_looked = !server_execute(client, words, count) && !client_is_blocked(client);
    world->peeking = false;
    client_free(client);
    return only_looked;
}

int64_t world_next_ms(const World *world) {
    if (world->steps >= world->next_fault_step) return world->now_ms;
    int64_t deadline = server_next_deadline(world->server);
    int64_t offset = WORLD_EPOCH_MS + world->skew_ms;
    /* A deadline beyond the end of the clock never comes. */
    deadline = deadline > 2 * LIMIT_CLOCK_MS ? INT64_MAX : MAX(deadline - offset, world->now_ms);
    return MIN(deadline, timers_next_ms(&world->timers));
}

void world_skip_to(World *world, int64_t now_ms) {
    if (now_ms <= world->now_ms) return;
    world->now_ms = now_ms;
    server_set_time(world->server, world_wall_ms(world));
}

bool world_fire_next(World *world) {
    int64_t next_ms = world_next_ms(world);
    if (next_ms == INT64_MAX) return false;
    world_skip_to(world, next_ms);
    settle(world);
    if (timers_next_ms(&world->timers) <= world->now_ms && !world_is_over(world)) {
        Timer timer = timers_take(&world->timers);
        timer.fire(timer.subject, timer.ticket);
        settle(world);
    }
    return true;
}

/* Fires everything up to `last_ms`, then moves the clock to `until_ms`. */
static void pass_time(World *world, int64_t last_ms, int64_t until_ms) {
    while (!world_is_over(world) && world_next_ms(world) <= last_ms) world_fire_next(world);
    if (!world_is_over(world)) world_skip_to(world, until_ms);
}

void world_advance(World *world, int64_t ms) {
    pass_time(world, world->now_ms + ms, world->now_ms + ms);
}

void world_freeze(World *world, int64_t ms) {
    int64_t until_ms = world->now_ms + ms;
    world->frozen_until_ms = MAX(world->frozen_until_ms, until_ms);
    pass_time(world, until_ms - 1, until_ms);
}
