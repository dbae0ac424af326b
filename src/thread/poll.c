/* poll.c: answering the bits of Thread.poll, and asking another thread to throw or to wait. */
#include "life.h"

void safepoint_poll(Thread *thread)
{
    if (thread->poll & POLL_FAULT) { /* First, for after a safepoint the file may have been unmapped. */
        thread->poll &= ~(uint32_t)POLL_FAULT;
        mapped_faults_uncover();
        THROW(thread, InternalError, "a fault occurred in an unsafe memory access operation");
        return;
    }
    sampling_poll(thread);
    if (thread->poll & POLL_SAFEPOINT)
        safepoint_await_release(thread, MODE_BLOCKED);
    while (thread->poll & POLL_SUSPEND)
        thread_await(thread, &thread->life->nudge, FOREVER);
    if (thread->poll & POLL_THROW) {
        thread->poll &= ~(uint32_t)POLL_THROW;
        thread->exception = thread->life->thrown_next;
        thread->life->thrown_next = NULL;
    }
}

void thread_throw_later(Thread *target, Object *exception)
{
    target->life->thrown_next = exception;
    target->poll |= POLL_THROW;
    permit_give(&target->life->nudge);
    permit_give(&target->life->park);
}

void thread_set_suspended(Thread *target, bool suspended)
{
    if (suspended)
        target->poll |= POLL_SUSPEND;
    else
        target->poll &= ~(uint32_t)POLL_SUSPEND;
    permit_give(&target->life->nudge);
}
