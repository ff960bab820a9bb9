/* A driver in plain C, which gets latency, faults, services and restarts from the world alone. Its
 * program is a list of things to do for each thread, and it writes down what came of each. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "world/plan.h"
#include "world/service.h"

enum { MOST_THREADS = 2 };

/* One thread of the program, with a link of its own. */
typedef struct {
    const char *const *lines; /* "sleep MS", "mail", or a command; the list ends in NULL */
    size_t begun;
    Thread *thread;
    Link *link;
    Words words;
} Script;

typedef struct {
    Trace *trace;
    World *world;
    Actor *actor;
    Script scripts[MOST_THREADS];
    GString *log;
    int mails;
} Fixture;

/* Returns whether it is over already. */
static bool begin(Script *script, const char *line) {
    assert_null(words_split(&script->words, str_of(line), false));
    const Str *words = script->words.items;
    int64_t ms;
    if (str_is(words[0], "SLEEP") && str_to_int(words[1], &ms))
        return thread_sleep(script->thread, ms);
    if (!str_is(words[0], "MAIL"))
        return thread_send(script->thread, script->link, words, script->words.count);
    service_arguments(script->thread);
    return thread_call_service(script->thread, STR("mail"));
}

static void write_down(Fixture *fixture, Script *script) {
    Str name = script->words.items[0];
    if (str_is(name, "SLEEP")) return;
    bool failed = str_is(name, "MAIL") ? script->thread->service.failed
                                       : link_take_reply(script->link).length == 0;
    g_string_append_printf(fixture->log, " %.*s%s@%d", STR_ARG(name), failed ? "!" : "",
                           (int)fixture->world->now_ms);
}

static void resume(Thread *thread) {
    Fixture *fixture = thread->actor->context;
    Script *script = &fixture->scripts[thread != fixture->scripts[0].thread];
    do {
        if (script->begun) write_down(fixture, script);
        if (script->lines[script->begun]) continue;
        if (script == fixture->scripts) actor_finish(thread->actor);
        return;
    } while (begin(script, script->lines[script->begun++]));
}

static void start(Actor *actor) {
    Fixture *fixture = actor->context;
    g_string_append_printf(fixture->log, " start@%d", (int)actor->world->now_ms);
    for (int i = 0; i < MOST_THREADS; i++) fixture->scripts[i].begun = 0;
    if (fixture->scripts[1].lines) thread_wake_at(fixture->scripts[1].thread, actor->world->now_ms);
}

static void give_up(Thread *thread, Runaway why) {
    Fixture *fixture = thread->actor->context;
    g_string_append(fixture->log, why == RUNAWAY_CLOCK ? " too-far" : " runaway");
}

/* The lab's one service takes 100 ms. */
static bool serve(void *fixture, Thread *thread, bool from_start) {
    if (from_start && !service_work(thread, 100, STR("m1"))) return false;
    ((Fixture *)fixture)->mails++;
    return true;
}

static void fixture_clear(Fixture *fixture) {
    for (int i = 0; i < MOST_THREADS; i++) words_clear(&fixture->scripts[i].words);
    g_string_free(fixture->log, TRUE);
    world_free(fixture->world);
    trace_free(fixture->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

#define LINES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void play(Fixture *fixture, const char *fault_text, const char *const *first,
                 const char *const *second) {
    static const Driver driver = {.runs_program = true,
                                  .can_restart = true,
                                  .received = link_ignore,
                                  .disconnected = link_ignore,
                                  .start = start,
                                  .resume = resume,
                                  .give_up = give_up};
    *fixture = (Fixture){.trace = trace_new(true, (Watcher){0}), .log = g_string_new(NULL)};
    World *world = fixture->world = world_new(NULL, fixture->trace);
    world->is_lab = true;
    world->lab = (WorldLab){serve, fixture};
    Fault fault;
    if (fault_text) {
        assert_true(fault_parse(str_of(fault_text), &fault, NULL));
        plan_add(world, &fault);
    }
    Actor *actor = fixture->actor = world_actor(world, "w");
    actor->untrusted = true;
    fixture->scripts[0] = (Script){first, .thread = &actor->thread, .link = &actor->link};
    if (second)
        fixture->scripts[1] =
            (Script){second, .thread = actor_add_thread(actor), .link = actor_add_link(actor)};
    actor_attach(actor, &driver, fixture);
    world_advance(world, 100000);
}

static int64_t counter(const Fixture *fixture) {
    g_autoptr(GString) reply = g_string_new(NULL);
    world_peek(fixture->world, (Str[]){STR("GET"), STR("n")}, 2, reply);
    int64_t number = 0;
    str_to_int(reply_next(&(Str){reply->str, reply->len}).text, &number);
    return number;
}

static void each_fault_strikes_a_driver_that_knows_nothing_of_it(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *fault, *log;
        int counter, mails;
    } cases[] = {
        {NULL, " start@0 INCR@1 mail@101 INCR@102", 2, 1},
        {"crash w before INCR 2", " start@0 INCR@1 mail@101", 1, 1},
        {"crash w after INCR 2", " start@0 INCR@1 mail@101", 2, 1},
        {"crash w during mail", " start@0 INCR@1", 1, 0},
        {"crash w after mail restart 1s",
         " start@0 INCR@1 start@1101 INCR@1102 mail@1202 INCR@1203", 3, 2},
        {"pause w during mail for 1s", " start@0 INCR@1 mail@1051 INCR@1052", 2, 1},
        {"slow w during INCR for 50ms", " start@0 INCR@51 mail@151 INCR@152", 2, 1},
        {"fail w during mail", " start@0 INCR@1 mail!@101 INCR@102", 2, 0},
        {"lose-request w during INCR", " start@0 INCR!@1 mail@101 INCR@102", 1, 1},
        {"lose-reply w during INCR", " start@0 INCR!@1 mail@101 INCR@102", 2, 1},
        {"kill at 50ms", " start@0 INCR@1 mail@101 INCR!@102", 0, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Fixture) fixture;
        play(&fixture, cases[i].fault, LINES("INCR n", "mail", "INCR n"), NULL);
        assert_string_equal(fixture.log->str, cases[i].log);
        assert_int_equal(counter(&fixture), cases[i].counter);
        assert_int_equal(fixture.mails, cases[i].mails);
    }
}

static void one_link_can_wake_another_of_the_same_actor(G_GNUC_UNUSED void **state) {
    g_auto(Fixture) fixture;
    play(&fixture, NULL, LINES("BLPOP list 0", "sleep 5"), LINES("sleep 10", "RPUSH list x"));
    assert_string_equal(fixture.log->str, " start@0 RPUSH@11 BLPOP@11");
    assert_int_equal(fixture.actor->state, ACTOR_FINISHED);
}

static void a_heartbeat_goes_on_during_a_service_until_the_crash(G_GNUC_UNUSED void **state) {
    g_auto(Fixture) fixture;
    play(&fixture, "crash w at 70ms", LINES("mail"),
         LINES("sleep 29", "INCR n", "sleep 29", "INCR n", "sleep 29", "INCR n"));
    assert_string_equal(fixture.log->str, " start@0 INCR@30 INCR@60");
    assert_int_equal(fixture.mails, 0);
}

static void a_lost_reply_drops_only_its_own_link(G_GNUC_UNUSED void **state) {
    g_auto(Fixture) fixture;
    play(&fixture, "lose-reply w during PING", LINES("BLPOP list 0"), LINES("sleep 10", "PING"));
    assert_string_equal(fixture.log->str, " start@0 PING!@11");
    assert_int_equal(fixture.actor->state, ACTOR_WAITING);
}

static void idle_polls_are_counted_over_all_links(G_GNUC_UNUSED void **state) {
    g_auto(Fixture) fixture;
    play(&fixture, NULL, LINES("XLEN s", "MULTI", "INCR n", "EXEC", "sleep 50"),
         LINES("XLEN s", "MULTI", "XLEN s", "EXEC"));
    assert_int_equal(fixture.actor->polls.peak, 5);
}

static void the_driver_is_told_of_a_wait_beyond_the_clock(G_GNUC_UNUSED void **state) {
    g_auto(Fixture) fixture;
    play(&fixture, NULL, LINES("sleep 9000000000000000", "PING"), NULL);
    assert_string_equal(fixture.log->str, " start@0 too-far");
}

static void repeated_polls_take_little_room_and_read_back_whole(G_GNUC_UNUSED void **state) {
    enum { POLLS = 90000 };
    g_autofree const char **lines = g_new0(const char *, POLLS + 1);
    for (int i = 0; i < POLLS; i++) lines[i] = i % 2 ? "XLEN a" : "XLEN b";
    g_auto(Fixture) fixture;
    play(&fixture, NULL, lines, NULL);
    assert_true(trace_bytes(fixture.trace) < POLLS * sizeof(Step) / 2);
    for (int i = 0; i < POLLS; i++) {
        const Step *step = trace_step(fixture.trace, (size_t)i + 2);
        assert_int_equal(step->number, i + 2);
        assert_int_equal(step->time_ms, i + 1);
        assert_int_equal(step->words[1].data[0], i % 2 ? 'a' : 'b');
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_strikes_a_driver_that_knows_nothing_of_it),
        cmocka_unit_test(one_link_can_wake_another_of_the_same_actor),
        cmocka_unit_test(a_heartbeat_goes_on_during_a_service_until_the_crash),
        cmocka_unit_test(a_lost_reply_drops_only_its_own_link),
        cmocka_unit_test(idle_polls_are_counted_over_all_links),
        cmocka_unit_test(the_driver_is_told_of_a_wait_beyond_the_clock),
        cmocka_unit_test(repeated_polls_take_little_room_and_read_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
