/* A service is a function that a lab lends the student, such as send_mail. The lab runs it, but on
 * the caller's time: if the caller crashes, it goes no further. Like a command, it meets the faults
 * that are anchored before, during and after it. Waiting works as in world/action.h. */
#pragma once

#include "world/action.h"

/* The caller's side. */

/* An empty buffer for the arguments of the thread's next call, in the form that the lab reads. */
GString *service_arguments(Thread *thread);
/* The name must last until the call is over. Then thread->service has `failed` and `data`. */
bool thread_call_service(Thread *thread, Str name);

/* The lab's side, from inside a service. */

/* The call takes this long. Faults strike during its first such stretch, and may make it fail. If
 * this returns false, the service must stop where it is. The job must last until it goes on. */
bool service_work(Thread *thread, int64_t ms, Str job);
/* The caller gets the message as an error. The service must stop where it is. */
void service_fail(Thread *thread, Str message, Str job);
/* Takes the step that tells of the thread's call, if it is in one and has not yet. */
void service_announce(Thread *thread, Str job, int64_t ms);
