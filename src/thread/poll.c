/* poll.c: answering the bits of Thread.poll, and asking another thread to throw or to wait. */
#include "scheduler.h"

void safepoint_poll(Thread *thread)
{
    /* This comes first, because after a safepoint the file may have been unmapped. */
    if (thread->poll & POLL_FAULT) {
        thread->poll &= ~(uint32_t)POLL_FAULT;
        mapped_faults_uncover();
        THROW(thread, InternalError, "a fault occurred in an unsafe memory access operation");
        return;
    }
    sampling_poll(thread);
    if (thread->poll & POLL_TURN)
        turn_answer_poll(thread, true);
    if (thread->poll & (POLL_SAFEPOINT | POLL_SUSPEND))
        safepoint_await_release(thread, MODE_BLOCKED);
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

static void update_suspension(Thread *target)
{
    ThreadLife *life = target->life;
    if (target->current == target->object ? life->suspended : life->carried_suspended) {
        target->poll |= POLL_SUSPEND;
    } else if (target->poll & POLL_SUSPEND) {
        target->poll &= ~(uint32_t)POLL_SUSPEND;
        threads_announce_change(&target->poll);
        permit_give(&life->nudge); /* Wakes it too if it was suspended on its way into a raw monitor. */
    }
}

void thread_set_suspended(Thread *target, bool suspended)
{
    target->life->suspended = suspended;
    update_suspension(target);
}

void thread_set_carried_suspended(Thread *target, bool suspended)
{
    target->life->carried_suspended = suspended;
    update_suspension(target);
}

bool thread_is_suspended(const Thread *target)
{
    return target->life->suspended;
}
