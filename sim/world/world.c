#include "world/world.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "world/disk.h"
#include "world/plan.h"
#include "world/replica.h"
#include "world/sim_command.h"

/* What the server is taken to need for one word of a write, or for one pending entry. The first few
 * words are the command's own, and not data. */
enum { ITEM_BYTES = 64, FREE_WORDS = 8 };

bool world_holds_too_much(const World *world) {
    if (!world->is_lab) return false;
    int64_t bytes = world->held_bytes + (world->trace ? (int64_t)trace_bytes(world->trace) : 0);
    if (bytes > MIB) parallel_reserve((size_t)bytes);
    return bytes > LIMIT_LAB_RUN_BYTES;
}

static void count_stored_words(World *world, const Str *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        world->held_bytes += (int64_t)words[i].length + (i < FREE_WORDS ? 0 : ITEM_BYTES);
}

static void hear(void *context, const Change *change) {
    World *world = context;
    if (world->peeking) return;
    if (change_hands_entry(change->kind)) {
        world->handed_entries = true;
        world->held_bytes += ITEM_BYTES;
    }
    if (world->trace && !world_holds_too_much(world)) trace_hear(world->trace, change);
}

/* Scripts. Each command of one is a step, but nothing is settled until its EVAL is over, so no
 * fault and no other actor comes between them. */

static void record_in_mid_command(Link *link, Step *step) {
    World *world = link->actor->world;
    bool handed_entries = world->handed_entries;
    world_record(world, link->actor, step);
    world->handed_entries = handed_entries;
}

/* What a transaction did before it came to a script is a step of its own, to keep the order. */
static void hear_script_begin(void *owner) {
    const Trace *trace = ((Link *)owner)->actor->world->trace;
    if (!trace || !trace_holds_changes(trace)) return;
    g_autoptr(GString) no_replies = g_string_new(NULL);
    reply_array(no_replies, 0);
    record_in_mid_command(owner, &(Step){.kind = STEP_COMMAND,
                                         .words = &STR("EXEC"),
                                         .word_count = 1,
                                         .reply = str_of_buffer(no_replies),
                                         .wrote = true});
}

static bool hear_script_command(void *owner, const Str *words, size_t count, Str reply,
                                bool wrote) {
    World *world = ((Link *)owner)->actor->world;
    if (world->is_lab && wrote) count_stored_words(world, words, count);
    record_in_mid_command(owner, &(Step){.kind = STEP_COMMAND,
                                         .in_script = true,
                                         .words = words,
                                         .word_count = count,
                                         .reply = reply,
                                         .wrote = wrote});
    return !world_holds_too_much(world);
}

static void hear_script_work(void *owner, int64_t instructions, ScriptEnd end) {
    const Actor *actor = ((Link *)owner)->actor;
    World *world = actor->world;
    world->script_instructions += instructions;
    if (!actor->untrusted) return;
    int64_t earned =
        MIN(world->now_ms * LIMIT_EVAL_INSTRUCTIONS_PER_MS, LIMIT_EVAL_EARNED_INSTRUCTIONS);
    world->scripts_ran_away |=
        end != SCRIPT_ENDED || world->script_instructions > LIMIT_LAB_INSTRUCTIONS + earned;
}

static Server *new_server(World *world) {
    Server *server = server_new((ChangeListener){hear, world});
    server_listen_to_scripts(
        server, (ScriptListener){hear_script_begin, hear_script_command, hear_script_work});
    server_set_time(server, world_wall_ms(world));
    return server;
}

World *world_new(const Schedule *schedule, Trace *trace) {
    World *world = g_new(World, 1);
    *world = (World){.seed = schedule ? schedule->seed : 1,
                     .actors = g_ptr_array_new_full(8, (GDestroyNotify)actor_free),
                     .actors_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .names = g_string_chunk_new(128),
                     .trace = trace,
                     .step_limit = SIZE_MAX};
    world->server = new_server(world);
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
    replica_free(world->replica);
    timers_clear(&world->timers);
    plan_free(world->plan);
    g_free(world);
}

static void kill_server(World *world) {
    for (guint i = 0; i < world->actors->len; i++) actor_disconnect(world->actors->pdata[i]);
    server_free(world->server);
}

void world_restart_server(World *world, bool power_cut) {
    if (world->replica) replica_catch_up(world->replica);
    kill_server(world);
    world->server = new_server(world);
    disk_restore(world->disk, power_cut);
    if (world->replica) replica_start_over(world->replica);
}

void world_set_replica(World *world, int64_t lag_ms) {
    if (!world->replica) world->replica = replica_new(world, new_server(world));
    replica_set_lag(world->replica, lag_ms);
}

uint64_t world_fail_over(World *world) {
    replica_catch_up(world->replica);
    uint64_t lost_writes = replica_status(world->replica).writes;
    replica_report_lack(world->replica, (ChangeListener){hear, world});
    Config config = *server_config(world->server);
    kill_server(world);
    replica_promote(world->replica, &config, new_server(world));
    return lost_writes;
}

void world_shift_clock(World *world, int64_t ms) {
    world->skew_ms += MAX(ms, -world_wall_ms(world));
    server_set_time(world->server, world_wall_ms(world));
}

/* The link's inbox has gained a reply, from byte `start` on, or it has blocked. */
static void record_reply(Link *link, Step *step, size_t start) {
    Actor *actor = link->actor;
    actor->got_entries = link->got_entries = actor->world->handed_entries;
    link->wrote = step->wrote;
    link_set_blocked(link, client_is_blocked(link->client));
    actor_update_state(actor);
    step->reply = (Str){link->inbox->str + start, link->inbox->len - start};
    /* An inbox keeps the size of the longest reply that it has held. */
    if (step->reply.length > MIB) actor->world->held_bytes += (int64_t)step->reply.length;
    world_record(actor->world, actor, step);
}

/* The step of the late reply will show the words again. */
static void keep_blocked_words(Link *link, const Step *step) {
    const Trace *trace = link->actor->world->trace;
    if (trace_length(trace)) {
        link->blocked_words = trace_skim(trace, step->number)->words;
    } else {
        link->blocked_copy =
            g_realloc(link->blocked_copy, words_size(step->words, step->word_count));
        link->blocked_words = words_place(link->blocked_copy, step->words, step->word_count);
    }
    link->blocked_count = step->word_count;
}

/* Where the last whole reply in the inbox starts. */
static size_t last_reply_start(const Link *link) {
    Str rest = str_of_buffer(link->inbox), last = rest;
    while (rest.length) last = reply_take(&rest);
    return (size_t)(last.data - link->inbox->str);
}

/* Whether a blocked command got data, as opposed to a timeout or an error. */
static bool was_served(const Link *link, size_t start) {
    ReplyType type = reply_next(&(Str){link->inbox->str + start, link->inbox->len - start}).type;
    return client_waited_for_key(link->client) && type != REPLY_NIL && type != REPLY_NIL_ARRAY &&
           type != REPLY_ERROR;
}

/* A blocked command has been answered, or a published message has come. */
static void deliver(Link *link) {
    Actor *actor = link->actor;
    bool waited = link->is_blocked;
    size_t start = waited || actor->world->trace ? last_reply_start(link) : 0;
    Step step = {.kind = STEP_REPLY,
                 .words = link->blocked_words,
                 .word_count = waited ? link->blocked_count : 0,
                 .wrote = waited && was_served(link, start)};
    ActorState before = actor->state;
    if (link->waiter) actor->line = link->waiter->line;
    record_reply(link, &step, start);
    if (!waited) actor->state = before;
    link_announce_reply(link);
}

static G_GNUC_NO_INLINE void serve_and_strike(World *world) {
    for (;;) {
        Client *client;
        if (world->steps >= world->next_fault_step)
            plan_strike_at_step(world);
        else if ((client = server_poll(world->server)))
            (client_is_closing(client) ? link_disconnect : deliver)(client_owner(client));
        else
            return;
    }
}

/* Lets faults that wait for this step strike, and serves whoever can be served. */
static inline void settle(World *world) {
    if (world->steps >= world->next_fault_step || server_has_work(world->server))
        serve_and_strike(world);
}

bool link_command(Link *link, const Str *words, size_t count) {
    World *world = link->actor->world;
    bool replied = true;
    if (!link->actor->untrusted && str_is(words[0], "SIM")) {
        sim_command(link, words, count);
    } else {
        g_assert(!link->is_blocked);
        link_connect(link);
        size_t start = link->inbox->len;
        Step step = {.kind = STEP_COMMAND, .words = words, .word_count = count};
        step.wrote = server_execute(link->client, words, count);
        world->commands++;
        if (world->is_lab &&
            (step.wrote || (count > FREE_WORDS && client_in_transaction(link->client))))
            count_stored_words(world, words, count);
        record_reply(link, &step, start);
        replied = !link->is_blocked;
        if (!replied && world->trace) keep_blocked_words(link, &step);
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
