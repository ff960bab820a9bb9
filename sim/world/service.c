#include "world/service.h"

#include "world/plan.h"

/* Programs test how it starts, as with one of Redis's errors. */
#define UNAVAILABLE "UNAVAILABLE the service failed, and nothing was done"

void service_announce(Thread *thread, Str job, int64_t ms) {
    ServiceCall *call = &thread->service;
    if (call->progress != SERVICE_ENTERED) return;
    call->progress = SERVICE_ANNOUNCED;
    world_record(thread->actor->world, thread->actor,
                 &(Step){.kind = STEP_SERVICE,
                         .words = &call->action.name,
                         .word_count = 1,
                         .job = job,
                         .ms = ms});
}

void service_fail(Thread *thread, Str message, Str job) {
    ServiceCall *call = &thread->service;
    service_announce(thread, job, 0);
    world_record(thread->actor->world, thread->actor,
                 &(Step){.kind = STEP_FAULT,
                         .fault = FAULT_FAIL,
                         .action = call->action.name,
                         .text = message,
                         .job = job});
    buffer_add(g_string_truncate(call->data, 0), message.data, message.length);
    call->failed = true;
}

/* The phases of a call, last to first. Each names the next before it may wait. */

static bool end(Thread *thread) {
    thread->service.next = NULL;
    return true;
}

static bool come_back(Thread *thread) {
    plan_meet(thread->actor, ANCHOR_AFTER, &thread->service.action);
    thread->service.next = end;
    return thread_pass(thread) && end(thread);
}

static bool leave(Thread *thread) {
    Actor *actor = thread->actor;
    if (actor->state == ACTOR_CRASHED) return false;
    actor->working_threads--;
    actor_update_state(actor);
    service_announce(thread, STR(""), 0);
    thread->service.progress = SERVICE_OUTSIDE;
    thread->service.next = come_back;
    return thread_pass(thread) && come_back(thread);
}

static bool serve(Thread *thread, bool from_start) {
    const WorldLab *lab = &thread->actor->world->lab;
    return (lab->serve(lab->context, thread, from_start) || thread->service.failed) &&
           leave(thread);
}

static bool serve_on(Thread *thread) {
    return serve(thread, false);
}

/* The first stretch of work is over. False if a fault has made the call fail. */
static bool survives(Thread *thread) {
    ServiceCall *call = &thread->service;
    call->next = serve_on;
    if (call->trouble.fails) service_fail(thread, STR(UNAVAILABLE), call->job);
    return !call->failed;
}

static bool end_work(Thread *thread) {
    return survives(thread) ? serve_on(thread) : leave(thread);
}

static bool work_second_half(Thread *thread) {
    plan_meet(thread->actor, ANCHOR_DURING, &thread->service.action);
    thread->service.next = end_work;
    return thread_sleep(thread, thread->service.work_left_ms);
}

static bool wake_halfway(Thread *thread) {
    return work_second_half(thread) && end_work(thread);
}

bool service_work(Thread *thread, int64_t ms, Str job) {
    ServiceCall *call = &thread->service;
    if (call->progress == SERVICE_ANNOUNCED) return thread_sleep(thread, ms);
    ms += call->trouble.extra_ms;
    call->job = job;
    service_announce(thread, job, ms);
    if (!thread->actor->world->plan->awaiting[ANCHOR_DURING]) {
        call->next = end_work;
        return thread_sleep(thread, ms) && survives(thread);
    }
    call->work_left_ms = ms - ms / 2;
    call->next = wake_halfway;
    return thread_sleep(thread, ms / 2) && work_second_half(thread) && survives(thread);
}

static bool enter(Thread *thread) {
    ServiceCall *call = &thread->service;
    call->trouble = plan_begin(thread->actor, &call->action);
    call->progress = SERVICE_ENTERED;
    call->failed = false;
    call->next = serve_on;
    thread->actor->working_threads++;
    actor_update_state(thread->actor);
    return serve(thread, true);
}

GString *service_arguments(Thread *thread) {
    ServiceCall *call = &thread->service;
    if (!call->data) call->data = g_string_new(NULL);
    return g_string_truncate(call->data, 0);
}

bool thread_call_service(Thread *thread, Str name) {
    ServiceCall *call = &thread->service;
    g_assert(thread->actor->world->lab.serve && call->data && !call->next);
    call->action = (Action){.name = name, .is_service = true};
    plan_meet(thread->actor, ANCHOR_BEFORE, &call->action);
    call->next = enter;
    return thread_pass(thread) && enter(thread);
}
