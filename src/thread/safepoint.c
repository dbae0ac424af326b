/* safepoint.c: stopping all threads at places where their frames can be read.
 *
 * The stopper sets each thread's poll word and then reads its mode. A thread sets its mode and then reads
 * its poll word. With a fence in the middle of both, at least one sees the other's store: so either the
 * stopper waits for the thread, or the thread waits for the safepoint to end.
 *
 * Around a native call, which is frequent, the thread has no fence and the stopper makes up for it with
 * fence_all_threads. A thread that blocks has a fence of its own, so stopping a program whose other
 * threads are all blocked takes no system call. */
#include "life.h"

#include <errno.h>

enum { SPINS_BEFORE_SLEEP = 200 };

/* Held for a whole safepoint. */
static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint32_t stopped; /* 1 during a safepoint. */
/* The threads in safepoint_await_end. The next safepoint lets them go first, or a thread that collects
 * in a loop would starve them. */
static _Atomic uint32_t held_up;

void safepoint_acknowledge(Thread *thread)
{
    int saved = errno;
    futex_wake_all(&thread->mode);
    errno = saved;
}

void thread_block(Thread *thread)
{
    thread->mode = MODE_BLOCKED;
    if (thread->poll & POLL_SAFEPOINT)
        safepoint_acknowledge(thread);
}

/* False if a safepoint has begun, which the thread must then wait for. */
static bool try_unblock(Thread *thread)
{
    thread->mode = MODE_IN_VM;
    return !(thread->poll & POLL_SAFEPOINT);
}

void safepoint_await_end(Thread *thread)
{
    int saved = errno; /* Native code may have yet to read it. */
    for (bool resumed = false; !resumed;) {
        held_up++;
        thread_block(thread);
        for (int spin = 0; stopped && spin < SPINS_BEFORE_SLEEP; spin++)
            spin_pause();
        while (stopped)
            futex_wait(&stopped, 1, FOREVER);
        resumed = try_unblock(thread);
        if (--held_up == 0)
            futex_wake_all(&held_up);
    }
    errno = saved;
}

void thread_unblock(Thread *thread)
{
    if (!try_unblock(thread))
        safepoint_await_end(thread);
}

void thread_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    thread_block(thread);
    pthread_cond_wait(condition, mutex);
    if (!try_unblock(thread)) {
        pthread_mutex_unlock(mutex);
        safepoint_await_end(thread);
        pthread_mutex_lock(mutex);
    }
}

void world_lock(Thread *thread)
{
    if (!thread) {
        pthread_mutex_lock(&world);
    } else if (pthread_mutex_trylock(&world) != 0) {
        thread_block(thread);
        pthread_mutex_lock(&world);
        thread_unblock(thread);
    }
}

void world_unlock(void)
{
    pthread_mutex_unlock(&world);
}

static void await_stop(Thread *other)
{
    for (int spin = 0; other->mode == MODE_IN_VM; spin++) {
        if (spin < SPINS_BEFORE_SLEEP)
            spin_pause();
        else
            futex_wait(&other->mode, MODE_IN_VM, FOREVER);
    }
}

void safepoint_begin(Thread *thread)
{
    if (thread->life->safepoint_nesting) {
        thread->life->safepoint_nesting++;
        return;
    }
    world_lock(thread);
    thread->life->safepoint_nesting = 1;
    for (uint32_t count; (count = held_up) != 0;)
        futex_wait(&held_up, count, FOREVER);
    stopped = 1;
    bool all_blocked = true;
    for (Thread *other = threads_first(); other; other = other->next) {
        if (other != thread) {
            other->poll |= POLL_SAFEPOINT;
            all_blocked &= other->mode == MODE_BLOCKED;
        }
    }
    if (all_blocked)
        return;
    fence_all_threads();
    for (Thread *other = threads_first(); other; other = other->next)
        if (other != thread)
            await_stop(other);
}

void safepoint_end(Thread *thread)
{
    if (--thread->life->safepoint_nesting)
        return;
    for (Thread *other = threads_first(); other; other = other->next)
        other->poll &= ~(uint32_t)POLL_SAFEPOINT;
    stopped = 0;
    if (held_up)
        futex_wake_all(&stopped);
    world_unlock();
}

bool safepoint_is_held(const Thread *thread)
{
    return thread->life->safepoint_nesting;
}
