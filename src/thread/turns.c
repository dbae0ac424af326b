/* turns.c: the baton that lets one thread run at a time, and the queues of the others.
 *
 * Each thread keeps its pthread, and sleeps on a permit of its own until it is given the turn. To the rest of
 * the VM it is simply blocked, so safepoints need no change.
 *
 * When a collection comes depends on how much has been allocated, which differs with -Xrecord and with the
 * length of a path. So the helpers that a collection wakes must not shift the schedule. They run in between
 * two turns of the program, without a choice, and in no time. */
#include "scheduler.h"

#define MICROSECOND INT64_C(1000)
#define FIRST_CYCLE_SEARCH timeout_of_millis(600000)

typedef struct Sleeper {
    Turn *turn;
    const void *channel;
    int64_t deadline;
} Sleeper;

Scheduler scheduler = {.lock = PTHREAD_MUTEX_INITIALIZER, .next_deadline = FOREVER};

static Buffer sleepers;                  /* In the order in which they began to wait. */
static int64_t first_deadline = FOREVER; /* Of the helpers too. */
static uint32_t next_number;
static _Thread_local Turn *kept;

static Turn *chosen;    /* To run as soon as the helpers have. */
static Turn *last;      /* The program's thread that ran last, or NULL if that has ended. */
static Chooser ended;   /* What is left of it then. */
static const char *why; /* Why it has stopped, such as "is preempted". */
static bool is_stuck;   /* The holder has the turn only to report that nobody can run. */

/* ---- The queues ---- */

static void make_ready(Turn *turn)
{
    turn->ready_since = scheduler.steps;
    buffer_append(turn->is_helper ? &scheduler.helpers : &scheduler.ready, &turn, sizeof(Turn *));
}

static Turn *take(Buffer *queue, Turn *turn)
{
    Turn **place = ITEMS(Turn *, *queue);
    while (*place != turn)
        place++;
    queue->size -= sizeof(Turn *);
    memmove(place, place + 1, (size_t)(queue->data + queue->size - (char *)place));
    return turn;
}

static void note_deadline(const Sleeper *sleeper)
{
    first_deadline = MIN(first_deadline, sleeper->deadline);
    if (!sleeper->turn->is_helper)
        scheduler.next_deadline = MIN(scheduler.next_deadline, sleeper->deadline);
}

/* Wakes those that wait on the channel, unless it is NULL, and those whose time has come. */
static void wake(const void *channel)
{
    Sleeper *all = ITEMS(Sleeper, sleepers);
    size_t staying = 0;
    first_deadline = scheduler.next_deadline = FOREVER;
    for (size_t i = 0; i < ITEM_COUNT(Sleeper, sleepers); i++) {
        bool is_called = channel && all[i].channel == channel;
        if (is_called || all[i].deadline <= virtual_nanos) {
            all[i].turn->timed_out = !is_called;
            make_ready(all[i].turn);
            continue;
        }
        if (all[i].deadline < first_deadline || all[i].deadline < scheduler.next_deadline)
            note_deadline(&all[i]);
        all[staying++] = all[i];
    }
    sleepers.size = staying * sizeof(Sleeper);
}

void turns_wake(const void *channel)
{
    wake(channel);
    steps_set_pace();
}

static void admit_arrivals(void)
{
    ASSERT_LOCKED(&scheduler.lock);
    for (size_t i = 0; i < ITEM_COUNT(Turn *, scheduler.arrivals); i++) {
        Turn *turn = ITEMS(Turn *, scheduler.arrivals)[i];
        if (turn->absence) {
            scheduler.absent[turn->absence]--;
        } else if (turn->chooser.number == UINT32_MAX) {
            turn->chooser.number = next_number++;
            choices_admit(turn);
        }
        turn->absence = ABSENCE_NONE;
        make_ready(turn);
    }
    scheduler.arrivals.size = 0;
    scheduler.has_arrivals = false;
}

void turns_pass_time(int64_t nanos)
{
    virtual_nanos += nanos;
    if (UNLIKELY(scheduler.has_arrivals)) {
        pthread_mutex_lock(&scheduler.lock);
        admit_arrivals();
        pthread_mutex_unlock(&scheduler.lock);
    }
    if (virtual_nanos >= first_deadline)
        wake(NULL);
}

/* ---- Passing the turn on ---- */

/* Nobody can ever run again. One of those that wait is woken to say so. */
static Turn *pick_reporter(void)
{
    for (size_t i = 0; i < ITEM_COUNT(Sleeper, sleepers); i++) {
        Turn *turn = ITEMS(Sleeper, sleepers)[i].turn;
        if (!turn->is_helper) {
            is_stuck = true;
            return turn;
        }
    }
    return NULL;
}

/* `yielding` is a helper that wants others to go first, or NULL. */
static Turn *successor(const Turn *yielding)
{
    admit_arrivals();
    for (;;) {
        if (virtual_nanos >= first_deadline)
            wake(NULL);
        Turn *helper = scheduler.helpers.size ? ITEMS(Turn *, scheduler.helpers)[0] : NULL;
        if (helper && !(yielding && (chosen || ready_count())))
            return take(&scheduler.helpers, helper);
        if (chosen) {
            Turn *next = chosen;
            chosen = NULL;
            return next;
        }
        if (ready_count())
            return take(&scheduler.ready, steps_pick_successor(last ? &last->chooser : &ended));
        if (scheduler.absent[ABSENCE_BUSY])
            return NULL;
        if (scheduler.next_deadline == FOREVER)
            return scheduler.absent[ABSENCE_LISTENING] ? NULL : pick_reporter();
        virtual_nanos = scheduler.next_deadline + MICROSECOND;
    }
}

static void hand_over(const char *reason, const Turn *yielding)
{
    ASSERT_LOCKED(&scheduler.lock);
    if (reason && !scheduler.holder->is_helper)
        why = reason;
    Turn *next = scheduler.holder = successor(yielding);
    pthread_mutex_unlock(&scheduler.lock);
    if (next)
        permit_give(&next->baton);
}

void turns_hand_over(const char *reason)
{
    hand_over(reason, NULL);
}

/* A timer that goes on for ever hides a deadlock among the others. This looks for one, ever more rarely. */
static void search_now_and_then(Thread *thread)
{
    static int64_t searched;
    int64_t elapsed = program_uptime();
    if (elapsed > FIRST_CYCLE_SEARCH && elapsed / 2 > searched) {
        searched = elapsed;
        standstill_look_for_cycle(thread);
    }
}

/* The thread is blocked, and ends in the VM. */
static void await_baton(Thread *thread)
{
    Turn *turn = thread->life->turn, *previous;
    while (!permit_take(&turn->baton, FOREVER))
        continue;
    thread_unblock_even_if_suspended(thread);
    if (is_stuck)
        standstill_end_in_deadlock(thread);
    previous = last;
    bool switched = !turn->is_helper && turn != previous && why;
    if (!turn->is_helper)
        last = turn;
    if (switched)
        EMIT(EVENT_THREADS_SWITCHED, .thread = thread, .other = previous ? previous->thread : NULL,
             .text = why, .nanos = program_uptime());
    if (turn->is_helper) /* The collector has woken it, after all that has happened. */
        report_edge(thread, ACCESS_ACQUIRE, NULL, 0);
    steps_resume(thread, switched);
}

static bool wait_for(Thread *thread, const void *channel, int64_t deadline, const char *reason)
{
    Turn *turn = thread->life->turn;
    assert(scheduler.holder == turn);
    Sleeper sleeper = {turn, channel, deadline};
    buffer_append(&sleepers, &sleeper, sizeof sleeper);
    note_deadline(&sleeper);
    thread_block(thread);
    pthread_mutex_lock(&scheduler.lock);
    hand_over(reason, NULL);
    await_baton(thread);
    if (turn->timed_out && !turn->is_helper)
        search_now_and_then(thread);
    return !turn->timed_out;
}

bool turn_wait(Thread *thread, const void *channel, int64_t deadline)
{
    ThreadStatus status = thread->object ? thread_status(thread) : STATUS_WAITING;
    return wait_for(thread, channel, deadline,
                    status == STATUS_BLOCKED    ? "blocks"
                    : status == STATUS_SLEEPING ? "sleeps"
                                                : "waits");
}

void turn_hold_up(Thread *thread, int64_t nanos)
{
    wait_for(thread, NULL, virtual_nanos + nanos, "is held up");
    thread_await_resumption(thread);
}

void turn_pass(Thread *thread, Turn *next, const char *reason)
{
    Turn *turn = thread->life->turn;
    assert(scheduler.holder == turn);
    if (!turn->is_helper && next == turn && !scheduler.helpers.size)
        return;
    if (!turn->is_helper)
        chosen = next == turn ? turn : take(&scheduler.ready, next);
    if (turn->is_helper || next != turn)
        make_ready(turn);
    thread_block(thread);
    pthread_mutex_lock(&scheduler.lock);
    hand_over(reason, turn->is_helper ? turn : NULL);
    await_baton(thread);
    thread_await_resumption(thread);
}

void turn_arrive(Thread *thread)
{
    buffer_append(&scheduler.arrivals, &thread->life->turn, sizeof(Turn *));
    scheduler.has_arrivals = true;
    thread_block(thread);
    if (scheduler.holder)
        pthread_mutex_unlock(&scheduler.lock);
    else
        hand_over(NULL, NULL);
    await_baton(thread);
}

/* ---- A thread's first turn, and its last ---- */

void turn_prepare(Thread *started)
{
    Turn *turn = started->life->turn = checked_calloc(1, sizeof *turn);
    turn->thread = started;
    turn->is_helper = started->object && jdk_thread_is_helper(started->object);
    turn->chooser.number = UINT32_MAX;
    turn->native_wait = thread_usual_wait(started);
    pthread_mutex_lock(&scheduler.lock);
    scheduler.thread_count++;
    pthread_mutex_unlock(&scheduler.lock);
}

void turn_admit(Thread *started)
{
    Turn *turn = started->life->turn;
    make_ready(turn);
    if (turn->is_helper)
        return;
    turn->chooser.number = next_number++;
    choices_admit(turn);
    choices_note_start(&scheduler.holder->chooser);
    /* The starter may be one that runs a host's or an agent's C code, and waits there. */
    if (!options.explore)
        watchdog_start();
    EMIT(EVENT_THREAD_SPAWNED, .thread = scheduler.holder->thread, .other = started);
    steps_note_start();
}

void turn_await_first(Thread *thread)
{
    await_baton(thread);
    thread_await_resumption(thread);
}

void turn_join(Thread *thread)
{
    if (kept) {
        pthread_mutex_lock(&scheduler.lock);
        kept->thread = thread;
        pthread_mutex_unlock(&scheduler.lock);
        thread->life->turn = kept;
        kept->is_kept = false;
        kept = NULL;
        thread_unblock(thread);
        return;
    }
    turn_prepare(thread);
    pthread_mutex_lock(&scheduler.lock);
    if (scheduler.thread_count > 1)
        watchdog_start();
    turn_arrive(thread);
}

void turn_keep(Thread *thread)
{
    thread->life->turn->is_kept = true;
}

void turn_end(Thread *thread)
{
    Turn *turn = thread->life->turn;
    if (!turn)
        return;
    pthread_mutex_lock(&scheduler.lock);
    turn->thread = NULL;
    if (turn->is_kept) {
        kept = turn;
        pthread_mutex_unlock(&scheduler.lock);
        return;
    }
    scheduler.thread_count--;
    if (turn == last) {
        ended = turn->chooser;
        last = NULL;
    }
    if (turn == scheduler.holder)
        hand_over("ends", NULL);
    else
        pthread_mutex_unlock(&scheduler.lock);
    free(turn);
}

bool thread_is_helper(const Thread *thread)
{
    return !thread->life->turn || thread->life->turn->is_helper;
}
