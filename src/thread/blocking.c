/* blocking.c: sleeping, parking and interrupts. */
#include "cjvm/metaspace.h"
#include "scheduler.h"

int64_t program_deadline(int64_t timeout)
{
    int64_t deadline;
    return timeout == FOREVER || __builtin_add_overflow(program_nanos(), timeout, &deadline) ? FOREVER
                                                                                             : deadline;
}

bool thread_await_even_if_suspended(Thread *thread, Permit *permit, int64_t deadline)
{
    if (UNLIKELY(options.seeded))
        return permit_take_in_turn(thread, permit, deadline);
    thread_block(thread);
    bool taken = permit_take(permit, deadline);
    thread_unblock_even_if_suspended(thread);
    return taken;
}

bool thread_await(Thread *thread, Permit *permit, int64_t deadline)
{
    bool taken = thread_await_even_if_suspended(thread, permit, deadline);
    thread_await_resumption(thread);
    return taken;
}

void thread_await_change(Thread *thread, _Atomic uint32_t *word, uint32_t present)
{
    if (UNLIKELY(options.seeded)) {
        turn_wait(thread, word, FOREVER);
        return;
    }
    thread_block(thread);
    futex_wait(word, present, FOREVER);
    thread_unblock_even_if_suspended(thread);
}

void threads_announce_change(_Atomic uint32_t *word)
{
    if (UNLIKELY(options.seeded))
        turns_wake(word);
    else
        futex_wake_all(word);
}

/* A virtual thread that blocks its carrier passes its interrupts on to it, so the carrier's flag serves. */
static _Atomic bool *interrupted_flag(const Thread *thread)
{
    return &FIELD_AT(_Atomic bool, thread->object, FIELD(THREAD, "interrupted"));
}

bool thread_is_disturbed(const Thread *thread)
{
    return (thread->poll & POLL_THROW) || (thread->object && *interrupted_flag(thread));
}

bool thread_check_interrupt(Thread *thread, const char *message)
{
    if (!thread_is_disturbed(thread))
        return true;
    if (thread->poll & POLL_THROW) {
        safepoint_poll(thread);
        return false;
    }
    *interrupted_flag(thread) = false;
    report_edge(thread, ACCESS_ACQUIRE, thread->current, FIELD(THREAD, "interrupted"));
    return THROW(thread, InterruptedException, message ? "%s" : NULL, message);
}

bool thread_sleep(Thread *thread, int64_t timeout)
{
    int64_t deadline = program_deadline(timeout);
    thread_set_status(thread, STATUS_SLEEPING);
    while (!thread_is_disturbed(thread) && thread_await(thread, &thread->life->nudge, deadline))
        continue;
    thread_set_status(thread, STATUS_RUNNABLE);
    return thread_check_interrupt(thread, "sleep interrupted");
}

void thread_park(Thread *thread, int64_t timeout)
{
    ThreadLife *life = thread->life;
    if (permit_try_take(&life->park) || timeout <= 0 || thread_is_disturbed(thread))
        return;
    thread_set_status(thread, timeout == FOREVER ? STATUS_PARKED : STATUS_TIMED_PARKED);
    thread_await(thread, &life->park, program_deadline(timeout));
    thread_set_status(thread, STATUS_RUNNABLE);
}

void thread_unpark(const Object *object)
{
    ThreadLife *life = life_of_object(object);
    if (life)
        permit_give(&life->park);
}

void thread_interrupt(const Object *object)
{
    ThreadLife *life = life_of_object(object);
    if (life) {
        permit_give(&life->nudge);
        permit_give(&life->park);
    }
}

Permit *thread_nudge(Thread *thread)
{
    return &thread->life->nudge;
}
