/* outside.c: threads that wait for the world outside the VM, where no seed has a say.
 *
 * A thread keeps its turn in native code, or a run that reads a file would not repeat. A watchdog, which is a
 * bare pthread, takes the turn from one that the kernel has put to sleep. A machine that is only busy does
 * not do that. POLL_TURN then stops the thread as it comes back into the VM, as POLL_SAFEPOINT would.
 *
 * To give the turn up before a call that is sure to wait would not do: its first use of JNI takes it back. */
#include "scheduler.h"

#include <stdio.h>
#include <unistd.h>

enum {
    TICK_NANOS = 1000000,
    QUICK_TICK_NANOS = 50000, /* While the holder is in a call that is expected to wait. */
    /* For so many ticks a thread may sleep in native code, if it was likely to or if it was not. */
    SHORT_PATIENCE = 2,
    LONG_PATIENCE = 200,
    ARRIVAL_PATIENCE = 100, /* And so long may one from outside wait for a thread that takes no steps. */
};

static Permit alarm_bell; /* Wakes the watchdog before its tick. */

static void warn_once(void)
{
    static atomic_bool has_warned;
    if (scheduler.record)
        scheduler.record->may_not_repeat = true;
    if (options.warnings && !atomic_exchange(&has_warned, true))
        dprintf(STDERR_FILENO,
                "cjvm: warning: A thread waits for something outside the VM, such as a socket or "
                "a process, so this run may not repeat.\n");
}

/* Called with the lock, which it releases. */
static void depart(Turn *turn, Absence absence)
{
    if (absence == ABSENCE_BUSY)
        warn_once();
    turn->absence = absence;
    scheduler.absent[absence]++;
    turns_hand_over("waits for the outside");
}

void turn_leave(Thread *thread, Absence absence)
{
    watchdog_start();
    pthread_mutex_lock(&scheduler.lock);
    thread->poll |= POLL_TURN;
    depart(thread->life->turn, absence);
}

NativeWait thread_usual_wait(const Thread *thread)
{
    return thread->life->started_by_java && !thread->life->task ? WAIT_UNLIKELY : WAIT_POSSIBLE;
}

void turn_before_native(Thread *thread, NativeWait wait)
{
    Turn *turn = thread->life->turn;
    bool is_daemon = thread->object && !thread->life->keeps_vm_alive;
    turn->native_wait = wait == WAIT_FOR_INPUT && !is_daemon ? WAIT_POSSIBLE : wait;
    if (wait == WAIT_EXPECTED || (wait != WAIT_TO_PRINT && scheduler.thread_count > 1))
        watchdog_start();
    if (wait != WAIT_EXPECTED)
        return;
    warn_once();
    turn->left_at = virtual_nanos;
    turn->really_left_at = os_nanos();
    permit_give(&alarm_bell);
}

/* The clock catches up with the time that has really passed, or a timeout that the kernel has waited for
 * would never be over. */
void turn_after_native(Thread *thread)
{
    Turn *turn = thread->life->turn;
    if (turn->native_wait == WAIT_EXPECTED) {
        turns_pass_time(MAX(turn->left_at + os_nanos() - turn->really_left_at - virtual_nanos, 0));
        steps_set_pace();
    }
    turn->native_wait = thread_usual_wait(thread);
}

void turn_answer_poll(Thread *thread, bool may_yield)
{
    Turn *turn = thread->life->turn;
    pthread_mutex_lock(&scheduler.lock);
    thread->poll &= ~(uint32_t)POLL_TURN;
    if (scheduler.holder != turn) {
        if (turn->absence == ABSENCE_LISTENING)
            warn_once();
        turn_arrive(thread);
        return;
    }
    pthread_mutex_unlock(&scheduler.lock);
    if (may_yield && scheduler.has_arrivals) {
        turns_pass_time(0);
        turn_pass(thread, ready_count() ? ready_turn(ready_count() - 1) : turn, "is preempted");
    }
}

/* ---- The watchdog ---- */

/* The state follows the name, which is in parentheses. Without /proc any thread may be asleep. */
static bool is_asleep(const Thread *thread)
{
    char path[48];
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread->life->system_id);
    AUTO_BUFFER text = {0};
    const char *end = os_read_file(path, &text) && text.size ? strrchr(text.data, ')') : NULL;
    return !end || text_starts_with(end, ") S");
}

/* False if the thread has come back meanwhile. The fence pairs with that of thread_enter_vm. */
static bool take_turn_from(Turn *turn)
{
    turn->thread->poll |= POLL_TURN;
    fence_all_threads();
    if (turn->thread->mode != MODE_NATIVE)
        return false;
    depart(turn, turn->native_wait == WAIT_FOR_INPUT ? ABSENCE_LISTENING : ABSENCE_BUSY);
    return true;
}

/* Called with the lock, which it releases. */
static void watch_holder(Turn *turn)
{
    static const Turn *watched;
    static int ticks_asleep, ticks_with_arrivals;
    Thread *thread = turn->thread;
    bool sleeps = thread && thread->mode == MODE_NATIVE && turn->native_wait != WAIT_TO_PRINT &&
                  scheduler.thread_count > 1 && is_asleep(thread);
    ticks_asleep = !sleeps ? 0 : turn == watched ? ticks_asleep + 1 : 1;
    ticks_with_arrivals = scheduler.has_arrivals ? ticks_with_arrivals + 1 : 0;
    watched = turn;
    if (thread && ticks_with_arrivals > ARRIVAL_PATIENCE)
        thread->poll |= POLL_TURN;
    int patience = turn->native_wait == WAIT_EXPECTED   ? 1
                   : turn->native_wait == WAIT_UNLIKELY ? LONG_PATIENCE
                                                        : SHORT_PATIENCE;
    if (ticks_asleep >= patience && take_turn_from(turn))
        ticks_asleep = 0;
    else
        pthread_mutex_unlock(&scheduler.lock);
}

/* While all wait, and some for the outside, the virtual clock keeps pace with the real one. */
static void *run_watchdog(void *unused)
{
    for (int64_t tick = TICK_NANOS;;) {
        int64_t before = os_nanos();
        permit_take(&alarm_bell, before + tick);
        pthread_mutex_lock(&scheduler.lock);
        bool is_due =
            scheduler.holder && scheduler.holder->native_wait == WAIT_EXPECTED && scheduler.thread_count > 1;
        tick = is_due ? QUICK_TICK_NANOS : TICK_NANOS;
        if (scheduler.holder) {
            watch_holder(scheduler.holder);
        } else {
            virtual_nanos += os_nanos() - before;
            turns_hand_over(NULL);
        }
    }
    return NULL;
}

void watchdog_start(void)
{
    static atomic_bool started;
    if (!started && !atomic_exchange(&started, true) &&
        !pthread_spawn(thread_native_stack_size(0), run_watchdog, NULL))
        started = false; /* The next caller tries again. */
}
