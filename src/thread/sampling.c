/* sampling.c: making busy threads tell the listeners where they are, for a profiler.
 *
 * While the interpreter runs, the top frame and the PC are in machine registers, so nobody else can read
 * the stack. A bare pthread therefore only sets a poll bit, and the thread reports at its next poll. */
#include "cjvm/runtime/events.h"
#include "life.h"

#include <time.h>

enum { PERIOD_NANOS = 1000000 };

/* Native code may be blocked in the kernel. It would then be charged, when it returns, with the work that
 * came before the call. */
static bool is_busy(Thread *thread)
{
    if (!thread_is_in_native(thread))
        return thread->mode == MODE_IN_VM;
    int64_t before = thread->life->glimpsed_nanos, now = thread_cpu_nanos(thread, false);
    thread->life->glimpsed_nanos = now;
    return now - MAX(before, thread->life->sampled_nanos) > PERIOD_NANOS / 2;
}

static void *run_sampler(void *unused)
{
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = PERIOD_NANOS}, NULL);
        world_lock(NULL);
        for (Thread *thread = threads_first(); thread; thread = thread->next)
            if (is_busy(thread))
                thread->poll |= POLL_SAMPLE;
        world_unlock();
    }
    return NULL;
}

bool sampling_start(void)
{
    return pthread_spawn(thread_native_stack_size(0), run_sampler, NULL);
}

void sampling_report(Thread *thread)
{
    thread->poll &= ~(uint32_t)POLL_SAMPLE;
    int64_t now = thread_cpu_nanos(thread, false);
    int64_t nanos = now - atomic_exchange(&thread->life->sampled_nanos, now);
    EMIT(EVENT_SAMPLE, .thread = thread, .nanos = nanos);
}

void sampling_report_activity(Thread *thread, const char *activity, int64_t nanos)
{
    thread->life->sampled_nanos += nanos;
    EMIT(EVENT_SAMPLE, .thread = thread, .nanos = nanos, .text = activity);
}
