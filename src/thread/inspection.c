/* inspection.c: a thread's status and times, and where its frames are. */
#include "cjvm/runtime/seeded.h"
#include "frozen_stack.h"

#include <time.h>

ThreadStatus thread_status(const Thread *thread)
{
    return (ThreadStatus)__atomic_load_n(jdk_thread_fields(thread->object).status, __ATOMIC_ACQUIRE);
}

bool thread_is_alive(const Thread *thread)
{
    return thread->object && life_of_object(thread->object) && thread_status(thread) != STATUS_NEW;
}

int64_t thread_object_id(const Object *object)
{
    return FIELD_AT(int64_t, object, FIELD(THREAD, "tid"));
}

int64_t thread_id(const Thread *thread)
{
    return thread_object_id(thread->object);
}

static bool is_waiting(ThreadStatus status)
{
    enum { WAITING_BIT = 0x80 };
    return status & WAITING_BIT;
}

static void add_time(Contention *contention, ThreadStatus status, int64_t nanos)
{
    if (status == STATUS_BLOCKED)
        contention->blocked_nanos += nanos;
    else if (is_waiting(status))
        contention->waited_nanos += nanos;
}

void thread_set_status(Thread *thread, ThreadStatus status)
{
    if (!thread->object)
        return;
    int32_t *field = jdk_thread_fields(thread->object).status;
    if ((ThreadStatus)*field == status)
        return;
    ThreadLife *life = thread->life;
    int64_t now = program_nanos();
    add_time(&life->contention, (ThreadStatus)*field, now - life->status_since);
    life->status_since = now;
    life->contention.blocked_count += status == STATUS_BLOCKED;
    life->contention.waited_count += is_waiting(status);
    __atomic_store_n(field, status, __ATOMIC_RELEASE);
}

Contention thread_contention(const Thread *thread)
{
    Contention contention = thread->life->contention;
    add_time(&contention, thread_status(thread), program_nanos() - thread->life->status_since);
    return contention;
}

void thread_reset_contention_times(Thread *thread)
{
    thread->life->contention.blocked_nanos = thread->life->contention.waited_nanos = 0;
    thread->life->status_since = program_nanos();
}

int64_t thread_cpu_nanos(const Thread *thread, bool user_only)
{
    /* In the kernel's number for a thread's clock, these bits choose what it counts. */
    enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1 };
    clockid_t clock = thread->life->processor_clock;
    if (!clock)
        return 0; /* It has yet to run. */
    struct timespec time;
    if (clock_gettime(user_only ? (clock & ~CLOCK_KIND_MASK) | CLOCK_KIND_USER : clock, &time) != 0)
        return -1;
    return timespec_nanos(time);
}

/* ---- Threads of either kind ---- */

bool thread_object_is_virtual(const Object *object)
{
    return class_of(object)->name == SYMBOL(VIRTUAL_THREAD);
}

static Object *continuation_of(const Object *virtual_thread)
{
    return field_load_ref(virtual_thread, FIELD(VIRTUAL_THREAD, "cont"));
}

bool virtual_thread_has_yielded(const Object *object)
{
    return chunk_of(continuation_of(object));
}

/* VirtualThread's constants are read by name. */
ThreadStatus virtual_thread_status(const Object *object)
{
    static const struct {
        char name[16];
        ThreadStatus status;
    } states[] = {{"NEW", STATUS_NEW},
                  {"TERMINATED", STATUS_TERMINATED},
                  {"PARKED", STATUS_PARKED},
                  {"TIMED_PARKED", STATUS_TIMED_PARKED},
                  {"BLOCKED", STATUS_BLOCKED},
                  {"WAIT", STATUS_WAITING},
                  {"TIMED_WAIT", STATUS_TIMED_WAITING}};
    const Object *mirror = class_mirror(class_of(object));
    int32_t suspended = FIELD_AT(int32_t, mirror, FIELD(VIRTUAL_THREAD, "SUSPENDED"));
    int32_t state = FIELD_AT(int32_t, object, FIELD(VIRTUAL_THREAD, "state")) & ~suspended;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (state == FIELD_AT(int32_t, mirror, boot_field_offset(VIRTUAL_THREAD, states[i].name)))
            return states[i].status;
    return STATUS_RUNNABLE;
}

Inspected thread_inspect(const Object *object, Object **chunk)
{
    bool is_virtual = thread_object_is_virtual(object);
    Thread *runner = is_virtual ? thread_carrying(object) : thread_of_object(object);
    if (runner && runner->current == object)
        return (Inspected){runner, is_virtual, thread_status(runner), runner->life->monitor,
                           stack_walk_current(runner)};
    if (runner)
        return (Inspected){runner, false, STATUS_WAITING, NULL, stack_walk_carrier(runner)};
    if (!is_virtual)
        return (Inspected){.status = (ThreadStatus)*jdk_thread_fields((Object *)object).status};
    const Object *continuation = continuation_of(object);
    return (Inspected){NULL, true, virtual_thread_status(object), continuation_awaited_monitor(continuation),
                       continuation_walk(continuation, chunk)};
}
