/* safepoint.c: stopping threads at places where their frames can be read: all of them for a safepoint, or
 * one for a handshake.
 *
 * The stopper sets a thread's poll word and then reads its mode. A thread sets its mode and then reads
 * its poll word. With a fence in the middle of both, at least one sees the other's store: so either the
 * stopper waits for the thread, or the thread waits to be let go.
 *
 * Around a native call, which is frequent, the thread's fence is the light one of thread/fence.h. A thread
 * that blocks has a real fence, so stopping threads that are all blocked takes no system call.
 *
 * There is one stopper at a time. Its safepoints and handshakes nest in any order, and every thread that
 * they stop stays stopped until the outermost ends. */
#include "scheduler.h"

#include <errno.h>

enum { SPINS_BEFORE_SLEEP = 200 };
#define FIRST_PATIENCE timeout_of_millis(100)
#define MOST_PATIENCE timeout_of_millis(3200)

/* The stopper holds this, and it guards the next two. */
static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
static bool all_are_stopped;
static Thread *stopped_singly; /* Linked through ThreadLife.next_stopped. */

static _Atomic uint32_t releases; /* Grows whenever a stopped thread may be able to go on. */
/* The threads in await_release. The next stopper lets them go first, or a thread that collects in a loop
 * would starve them. */
static _Atomic uint32_t held_up;

/* A collection is waiting for critical sections to end, so the threads in them may run. */
static atomic_bool finishing_critical_sections;

/* ---- The thread that is stopped ---- */

void safepoint_acknowledge(Thread *thread)
{
    int saved = errno;
    futex_wake_all(&thread->mode);
    errno = saved;
}

static void set_idle_mode(Thread *thread, uint32_t mode)
{
    thread->mode = mode;
    if (thread->poll & POLL_SAFEPOINT)
        safepoint_acknowledge(thread);
}

void thread_block(Thread *thread)
{
    set_idle_mode(thread, MODE_BLOCKED);
}

static bool must_wait(const Thread *thread, uint32_t idle_mode)
{
    return (thread->poll & POLL_SAFEPOINT) && !(idle_mode == MODE_CRITICAL && finishing_critical_sections);
}

/* False if the thread is being stopped, and must then wait to be let go. */
static bool try_resume(Thread *thread, uint32_t idle_mode)
{
    thread->mode = MODE_IN_VM;
    return !must_wait(thread, idle_mode);
}

static void await_release(Thread *thread, uint32_t idle_mode)
{
    for (bool resumed = false; !resumed;) {
        held_up++;
        set_idle_mode(thread, idle_mode);
        for (int spin = 0; must_wait(thread, idle_mode) && spin < SPINS_BEFORE_SLEEP; spin++)
            spin_pause();
        for (uint32_t seen = releases; must_wait(thread, idle_mode); seen = releases)
            futex_wait(&releases, seen, FOREVER);
        resumed = try_resume(thread, idle_mode);
        if (--held_up == 0)
            futex_wake_all(&held_up);
    }
}

void thread_unblock_even_if_suspended(Thread *thread)
{
    if (!try_resume(thread, MODE_BLOCKED))
        await_release(thread, MODE_BLOCKED);
}

void thread_await_resumption(Thread *thread)
{
    for (uint32_t seen; UNLIKELY((seen = thread->poll) & POLL_SUSPEND) && !safepoint_is_held(thread);)
        thread_await_change(thread, &thread->poll, seen);
}

/* A suspended thread first finishes its critical section, which would otherwise hold up collections. */
void safepoint_await_release(Thread *thread, uint32_t idle_mode)
{
    int saved = errno; /* Native code may have yet to read it. */
    if (thread->poll & POLL_TURN)
        turn_answer_poll(thread, false);
    if (thread->poll & POLL_SAFEPOINT)
        await_release(thread, idle_mode);
    if (idle_mode != MODE_CRITICAL)
        thread_await_resumption(thread);
    errno = saved;
}

void thread_unblock(Thread *thread)
{
    thread_unblock_even_if_suspended(thread);
    thread_await_resumption(thread);
}

void thread_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    ASSERT_LOCKED(mutex);
    if (UNLIKELY(options.seeded)) {
        pthread_mutex_unlock(mutex);
        turn_wait(thread, condition, FOREVER);
        thread_await_resumption(thread);
        pthread_mutex_lock(mutex);
        return;
    }
    thread_block(thread);
    pthread_cond_wait(condition, mutex);
    if (!try_resume(thread, MODE_BLOCKED) || thread->poll & POLL_SUSPEND) {
        pthread_mutex_unlock(mutex);
        safepoint_await_release(thread, MODE_BLOCKED);
        pthread_mutex_lock(mutex);
    }
}

void threads_wake(pthread_cond_t *condition)
{
    if (UNLIKELY(options.seeded))
        turns_wake(condition);
    else
        pthread_cond_broadcast(condition);
}

/* ---- The stopper ---- */

void world_lock(Thread *thread)
{
    if (!thread) {
        pthread_mutex_lock(&world);
        return;
    }
    while (pthread_mutex_trylock(&world) != 0) {
        thread_block(thread);
        pthread_mutex_lock(&world);
        thread_unblock_even_if_suspended(thread);
        if (!(thread->poll & POLL_SUSPEND))
            return;
        world_unlock();
        thread_await_resumption(thread);
    }
}

void world_unlock(void)
{
    pthread_mutex_unlock(&world);
}

void stopper_begin(Thread *thread)
{
    if (!safepoint_is_held(thread)) {
        world_lock(thread);
        for (uint32_t count; (count = held_up) != 0;)
            futex_wait(&held_up, count, FOREVER);
    }
    thread->life->safepoint_nesting++;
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

void stopper_stop(Thread *thread, Thread *other)
{
    assert(safepoint_is_held(thread));
    if (other == thread || (atomic_fetch_or(&other->poll, POLL_SAFEPOINT) & POLL_SAFEPOINT))
        return;
    other->life->next_stopped = stopped_singly;
    stopped_singly = other;
    if (other->mode != MODE_BLOCKED) {
        fence_all_threads();
        await_stop(other);
    }
}

void safepoint_begin(Thread *thread)
{
    ASSERT_IN_VM(thread);
    stopper_begin(thread);
    if (all_are_stopped)
        return;
    all_are_stopped = true;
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

static void announce_release(void)
{
    releases++;
    if (held_up)
        futex_wake_all(&releases);
}

void safepoint_end(Thread *thread)
{
    assert(safepoint_is_held(thread));
    if (--thread->life->safepoint_nesting)
        return;
    for (Thread *other = all_are_stopped ? threads_first() : stopped_singly; other;
         other = all_are_stopped ? other->next : other->life->next_stopped)
        other->poll &= ~(uint32_t)POLL_SAFEPOINT;
    all_are_stopped = false;
    stopped_singly = NULL;
    virtual_threads_are_held = false;
    announce_release();
    world_unlock();
}

bool safepoint_is_held(const Thread *thread)
{
    return thread->life->safepoint_nesting;
}

/* ---- Critical sections ---- */

/* At a safepoint: lets each thread that is in one run until it has left it. False if that takes too long.
 * Such a thread enters the VM for its JNI calls, so it may be found in either mode. */
static bool finish_critical_sections(Thread *thread, int64_t patience)
{
    bool finished = true;
    for (Thread *other = threads_first(); other; other = other->next) {
        for (uint32_t mode;
             finished && other != thread && ((mode = other->mode) == MODE_CRITICAL || mode == MODE_IN_VM);) {
            if (!atomic_exchange(&finishing_critical_sections, true))
                announce_release();
            finished = futex_wait(&other->mode, mode, deadline_after(patience));
        }
    }
    finishing_critical_sections = false;
    return finished;
}

/* A critical section may be blocked for ever. The collection then waits for ever too, but lets the other
 * threads run for half of the time, so that the program can still be dumped and can still exit. Its patience
 * grows, or long sections that overlap would starve it. */
void safepoint_begin_moving(Thread *thread)
{
    int64_t patience = safepoint_is_held(thread) ? FOREVER : FIRST_PATIENCE;
    safepoint_begin(thread);
    for (; !finish_critical_sections(thread, patience); patience = MIN(2 * patience, MOST_PATIENCE)) {
        safepoint_end(thread);
        thread_await(thread, &(Permit){0}, program_deadline(patience));
        safepoint_begin(thread);
    }
}
