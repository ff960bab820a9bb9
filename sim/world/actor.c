#include "world/actor.h"

#include "base/draw.h"

void link_ignore(G_GNUC_UNUSED Link *link) {}

static const Driver nobody = {.received = link_ignore, .disconnected = link_ignore};

/* Links and threads. */

static guint link_count(const Actor *actor) {
    return 1 + (actor->more_links ? actor->more_links->len : 0);
}

static Link *link_at(Actor *actor, guint index) {
    return index ? actor->more_links->pdata[index - 1] : &actor->link;
}

static guint thread_count(const Actor *actor) {
    return 1 + (actor->more_threads ? actor->more_threads->len : 0);
}

static Thread *thread_at(Actor *actor, guint index) {
    return index ? actor->more_threads->pdata[index - 1] : &actor->thread;
}

static Link link_of(Actor *actor) {
    return (Link){.actor = actor, .inbox = g_string_sized_new(250)};
}

Link *actor_add_link(Actor *actor) {
    if (!actor->more_links) actor->more_links = g_ptr_array_new_with_free_func(g_free);
    Link *link = g_new(Link, 1);
    *link = link_of(actor);
    g_ptr_array_add(actor->more_links, link);
    return link;
}

Thread *actor_add_thread(Actor *actor) {
    if (!actor->more_threads) actor->more_threads = g_ptr_array_new_with_free_func(g_free);
    Thread *thread = g_new0(Thread, 1);
    thread->actor = actor;
    g_ptr_array_add(actor->more_threads, thread);
    return thread;
}

void link_connect(Link *link) {
    Actor *actor = link->actor;
    if (link->client) return;
    link->client = client_new(actor->world->server, link->inbox, actor->untrusted, link);
    /* Programs send millions of commands, and seldom ask for INFO's counts of them. */
    if (!actor->world->is_lab && !(actor->driver && actor->driver->runs_program))
        server_keep_statistics(actor->world->server);
}

void link_set_blocked(Link *link, bool is_blocked) {
    link->actor->blocked_links += is_blocked - link->is_blocked;
    link->is_blocked = is_blocked;
}

static void wake_waiter(Link *link) {
    if (link->waiter) thread_wake_at(g_steal_pointer(&link->waiter), link->actor->world->now_ms);
}

void link_announce_reply(Link *link) {
    wake_waiter(link);
    link->actor->driver->received(link);
}

void link_disconnect(Link *link) {
    Actor *actor = link->actor;
    if (link->client) client_free(g_steal_pointer(&link->client));
    link->was_dropped = true;
    link_set_blocked(link, false);
    if (actor->state == ACTOR_WAITING) actor_update_state(actor);
    wake_waiter(link);
    actor->driver->disconnected(link);
}

void link_hang_up(Link *link) {
    link->is_hung_up = true;
    if (link->is_blocked) link_disconnect(link);
}

void actor_disconnect(Actor *actor) {
    for (guint i = 0; i < link_count(actor); i++)
        if (link_at(actor, i)->client) link_disconnect(link_at(actor, i));
}

/* The world's actors. */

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
                     .name_hash = str_hash(str_of(name)),
                     .index = world->actors->len,
                     .driver = &nobody,
                     .link = link_of(actor),
                     .thread.actor = actor};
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

void actor_free(Actor *actor) {
    for (guint i = 0; i < link_count(actor); i++) {
        Link *link = link_at(actor, i);
        if (link->client) client_free(link->client);
        g_free(link->blocked_copy);
        g_string_free(link->inbox, TRUE);
    }
    for (guint i = 0; i < thread_count(actor); i++)
        if (thread_at(actor, i)->service.data)
            g_string_free(thread_at(actor, i)->service.data, TRUE);
    g_clear_pointer(&actor->more_links, g_ptr_array_unref);
    g_clear_pointer(&actor->more_threads, g_ptr_array_unref);
    g_free(actor);
}

void world_record(World *world, Actor *actor, Step *step) {
    world->handed_entries = false;
    step->number = ++world->steps;
    if (step->kind == STEP_EFFECT) world->idle_waits = 0;
    if (!world->trace) return;
    if (actor) actor->last_step = step->number;
    step->time_ms = world->now_ms;
    step->actor = actor ? actor->name : "";
    step->actor_index = actor ? actor->index : 0;
    step->source = actor ? actor->source : NULL;
    step->line = step->source ? actor->line : 0;
    trace_add(world->trace, world, step);
}

/* A program's life. */

static void cancel_wakes(Actor *actor) {
    for (guint i = 0; i < thread_count(actor); i++) thread_at(actor, i)->ticket++;
}

static void start_soon(Actor *actor) {
    actor->starts_afresh = true;
    thread_wake_at(&actor->thread, actor->world->now_ms);
}

void actor_attach(Actor *actor, const Driver *driver, void *context) {
    actor->driver = driver;
    actor->context = context;
    if (driver->runs_program) start_soon(actor);
}

void actor_detach(Actor *actor) {
    for (guint i = 0; i < link_count(actor); i++) link_at(actor, i)->waiter = NULL;
    cancel_wakes(actor);
    actor_attach(actor, &nobody, NULL);
}

static void go_down(Actor *actor, ActorState state) {
    actor->state = state;
    for (guint i = 0; i < link_count(actor); i++) link_disconnect(link_at(actor, i));
    cancel_wakes(actor);
}

void actor_crash(Actor *actor) {
    actor->life++;
    actor->paused_until_ms = 0;
    actor->stopping = false;
    go_down(actor, ACTOR_CRASHED);
}

void actor_end(Actor *actor) {
    actor->line = 0;
    go_down(actor, ACTOR_FINISHED);
}

void actor_finish(Actor *actor) {
    actor_end(actor);
    if (!actor->staff) world_record(actor->world, actor, &(Step){.kind = STEP_EXIT});
}

void actor_restart(Actor *actor) {
    if (!actor->driver->can_restart) return;
    actor->state = ACTOR_RUNNING;
    actor->stopping = false;
    start_soon(actor);
}

/* Whatever an earlier life was in the middle of is forgotten. */
static void start(Actor *actor) {
    for (guint i = 0; i < link_count(actor); i++) {
        Link *link = link_at(actor, i);
        link->was_dropped = false;
        link->queued = 0;
        link->inbox->len = 0;
    }
    for (guint i = 0; i < thread_count(actor); i++) {
        Thread *thread = thread_at(actor, i);
        thread->command.next = thread->service.next = NULL;
        thread->service.progress = SERVICE_OUTSIDE;
        thread->line = 0;
    }
    actor->working_threads = 0;
    actor->line = 0;
    actor->starts_afresh = false;
    actor->driver->start(actor);

    Step step = {.kind = STEP_START, .detail = actor->has_started ? DETAIL_RESTART : DETAIL_NONE};
    actor->has_started = true;
    if (!actor->staff) world_record(actor->world, actor, &step);
}

static void wake(void *subject, uint64_t ticket) {
    Thread *thread = subject;
    Actor *actor = thread->actor;
    if (ticket != thread->ticket) return;
    if (actor->starts_afresh && !actor_is_paused(actor)) start(actor);
    if (actor_is_held(actor)) {
        thread_wake_at(thread, MAX(actor->world->now_ms, actor_free_at_ms(actor)));
        return;
    }
    actor->line = thread->line;
    if (thread->command.next && !thread->command.next(thread)) return;
    if (thread->service.next && !thread->service.next(thread)) return;
    actor->driver->resume(thread);
}

void thread_wake_at(Thread *thread, int64_t at_ms) {
    const Actor *actor = thread->actor;
    World *world = actor->world;
    /* In a lab the seed decides among those due together; the lab's own actors come first. */
    bool is_shuffled = world->is_lab && !actor->staff;
    uint64_t rank = is_shuffled ? draw(world->seed, actor->name_hash, (uint64_t)at_ms) : 0;
    timers_add(&world->timers, (Timer){.at_ms = at_ms,
                                       .rank = rank,
                                       .fire = wake,
                                       .subject = thread,
                                       .ticket = ++thread->ticket});
}
