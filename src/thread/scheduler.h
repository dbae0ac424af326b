/* scheduler.h: what the files behind thread/turns.h share.
 *
 *     turns.c        the baton, the queues, and waiting by the virtual clock
 *     steps.c        which steps get attention, and how they move the clock
 *     choices.c      who runs next: drawn from the seed, or read from its departures
 *     outside.c      threads that wait for the world outside
 *     standstill.c   the reports of a run that cannot go on
 *
 * Only the thread that has the turn uses any of this. The exception is a thread that comes from outside, and
 * the watchdog. They take `lock`, as the holder does to pass the turn on. */
#ifndef CJVM_THREAD_SCHEDULER_H
#define CJVM_THREAD_SCHEDULER_H

#include "cjvm/runtime/seeded.h"
#include "cjvm/thread/turns.h"
#include "life.h"

/* What choices.c needs of a thread, even after it has ended. */
typedef struct Chooser {
    uint32_t number; /* From 0, in the order in which the threads have started. */
    uint32_t choices, starts;
    uint32_t next_departure; /* The choice at which a script has one, or 0 if that is not known. */
} Chooser;

/* Why a thread has left for the outside. */
typedef enum Absence {
    ABSENCE_NONE,
    ABSENCE_BUSY,      /* Time passes as it really does, since the thread may be back at any moment. */
    ABSENCE_LISTENING, /* A daemon reads the standard input. Time skips, but there is no deadlock. */
    ABSENCE_IDLE,      /* It waits for a signal, and counts for nothing. */
    ABSENCE_KINDS,
} Absence;

typedef struct Turn {
    Thread *thread; /* NULL while turn_keep holds it. */
    Permit baton;
    bool is_helper, is_kept, timed_out;

    Chooser chooser;
    uint64_t priority;
    uint64_t ready_since; /* By `steps`. */
    uint32_t idle_steps;  /* Since it last wrote anything. */
    uintptr_t last_call;  /* Of its last careful step: see Behalf. */
    bool has_written;     /* At its last choice, perhaps atomically. */

    _Atomic NativeWait native_wait; /* Of the native code that it is in. */
    Absence absence;
    int64_t left_at, really_left_at; /* When a call that is expected to wait began, by both clocks. */
} Turn;

typedef struct Scheduler {
    pthread_mutex_t lock;
    Turn *holder; /* NULL while all wait, and some for the outside. */
    /* The Turn pointers of those that could run, from the one that has waited longest. */
    Buffer ready, helpers;
    int64_t next_deadline;         /* Of any thread but a helper, or FOREVER. */
    _Atomic uint32_t thread_count; /* Of all that have a Turn. */

    Buffer arrivals; /* Turn pointers: those that have come from outside, and are yet to be made ready. */
    atomic_bool has_arrivals;
    uint32_t absent[ABSENCE_KINDS];

    uint64_t steps;
    RunRecord *record;
} Scheduler;

extern INTERNAL Scheduler scheduler;

static inline size_t ready_count(void)
{
    return ITEM_COUNT(Turn *, scheduler.ready);
}

static inline Turn *ready_turn(size_t index)
{
    return ITEMS(Turn *, scheduler.ready)[index];
}

/* ---- turns.c ---- */

/* For a thread that another starts: the starter calls the first two, around the making of the pthread. */
void turn_prepare(Thread *started);
void turn_admit(Thread *started);
void turn_await_first(Thread *thread); /* Ends in the VM. */
/* For a pthread that attaches. Ends in the VM. */
void turn_join(Thread *thread);
/* Frees the Turn of a thread that is about to be freed, and passes the turn on if it has it. */
void turn_end(Thread *thread);

/* Lets others run until turns_wake names the channel, or the virtual clock reaches the deadline, which gives
 * false. The thread is in the VM before and after, and goes on even if it has been suspended. */
bool turn_wait(Thread *thread, const void *channel, int64_t deadline);
void turns_wake(const void *channel);
/* Gives the turn to one that is ready, or keeps it. Any helper that is ready goes first. */
void turn_pass(Thread *thread, Turn *next, const char *reason);
void turn_hold_up(Thread *thread, int64_t nanos);
/* Advances the virtual clock, and makes those ready whose time has come, or who are back from outside. */
void turns_pass_time(int64_t nanos);

/* These two are called with the lock, and release it. The first gives the turn to whoever is next. The second
 * is for a thread that has no turn, and ends in the VM. */
void turns_hand_over(const char *reason);
void turn_arrive(Thread *thread);

/* ---- steps.c ---- */

void steps_begin(uint64_t limit);
/* The queues have changed, so steps may need more attention or less. */
void steps_set_pace(void);
/* A thread has got the turn. `switched` says that the program's last thread was another. */
void steps_resume(Thread *thread, bool switched);
void steps_note_start(void); /* Of a thread. */
/* The next to run of those that are ready, when `last` cannot go on. */
Turn *steps_pick_successor(Chooser *last);

/* ---- choices.c ---- */

typedef struct Choice {
    Turn *next;
    int64_t hold; /* Not 0: the thread is to be held up for so many nanoseconds first. */
} Choice;

void choices_admit(Turn *turn);
void choices_note_start(Chooser *starter);
bool choices_may_hold(bool reads_clock); /* At such a step, or at any other. */
uint32_t choices_spin_limit(void);       /* After so many steps without a write, a loop counts as yielding. */
Choice choose_at_step(Thread *thread, bool in_program, bool yields, bool reads_clock);
Turn *choose_successor(Chooser *last);

/* ---- outside.c ---- */

void watchdog_start(void);
NativeWait thread_usual_wait(const Thread *thread); /* When it leaves the VM without saying why. */
/* Gives up the turn, until the thread answers the POLL_TURN that this sets. */
void turn_leave(Thread *thread, Absence absence);
void turn_answer_poll(Thread *thread, bool may_yield);

/* ---- standstill.c ---- */

_Noreturn void standstill_end_in_deadlock(Thread *thread);
_Noreturn void standstill_end_at_limit(Thread *thread, uint64_t limit);
/* Ends the run if threads wait for each other in a cycle, although others keep running. */
void standstill_look_for_cycle(Thread *thread);

#endif
