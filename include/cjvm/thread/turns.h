/* turns.h: threads that take turns, in an order that follows from a seed (docs/turns.md).
 * What takes a step or touches a turn may be called only if options.seeded is set. The functions that note a
 * failure, report an edge or read a stack are harmless without a seed. */
#ifndef CJVM_THREAD_TURNS_H
#define CJVM_THREAD_TURNS_H

#include "cjvm/jdk.h"
#include "cjvm/options.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"

/* ---- A run and its end ---- */

typedef enum RunFailure {
    FAILURE_NONE,
    FAILURE_UNCAUGHT,
    FAILURE_DEADLOCK,
    FAILURE_STEPS,
    FAILURE_RACE,
} RunFailure;

enum { EXIT_RACE = 66, EXIT_DEADLOCK = 67, EXIT_TOO_MANY_STEPS = 124 };

/* What a run leaves for -Xexplore. */
typedef struct RunRecord {
    RunFailure failure;      /* The first, unless there has been a race. */
    uint32_t exception_hash; /* Of the name of an uncaught exception's class. */
    bool may_not_repeat;
    uint32_t departure_count; /* It may be more than are kept. */
    Departure departures[MOST_DEPARTURES];
} RunRecord;

/* The VM has booted, which it does in the same way for every seed, and the program is about to start.
 * The seed and the record must last. Without a seed it is the one in the options. `run` may be NULL. */
void schedule_begin(Thread *thread, const Seed *given, RunRecord *run);
/* `exception` is for FAILURE_UNCAUGHT. */
void run_note_failure(RunFailure failure, const Object *exception);
/* The status to end with, given the program's own. */
int run_exit_status(int status);

/* ---- Steps: the places where a thread may lose its turn ---- */

/* What a thread is about to do. That tells the scheduler whether it is getting anywhere. */
typedef enum Deed {
    DEED_READ,
    DEED_LOOP,
    DEED_POLL, /* It reads what another thread may change: a volatile field or a lock. */
    DEED_CLOCK,
    DEED_UPDATE, /* It writes atomically, which may fail. */
    DEED_WRITE,
    DEED_YIELD,
} Deed;

/* So many more steps need no attention, in the program's code and in the library's. Code that takes no steps,
 * and reports only for -Xraces, counts down the third. */
enum { QUIET_PROGRAM, QUIET_LIBRARY, QUIET_UNSEEN };
extern INTERNAL uint32_t quiet_accesses[3];

static inline int quiet_counter_of(Exposure exposure)
{
    return exposure == EXPOSURE_PROGRAM  ? QUIET_PROGRAM
           : exposure == EXPOSURE_OPAQUE ? QUIET_UNSEEN
                                         : QUIET_LIBRARY;
}

/* For whom the top activation is working. */
typedef struct Behalf {
    bool is_seen;         /* Nothing opaque lies between it and the program. */
    bool is_checked;      /* Nor does any of java.util.concurrent, and there is a program below it. */
    const Method *method; /* The newest that is no conduit, or NULL. */
    uintptr_t call;       /* Tells apart the places from which the program calls; 0 if it has not. */
} Behalf;

Behalf thread_behalf(const Thread *thread);
/* The same for its caller. Synchronisation counts even in an opaque method, if that was called for the
 * program. */
Behalf thread_callers_behalf(const Thread *thread);

/* Takes a step for the top activation's bytecode. Other threads may run, and so collect. */
void schedule_step(Thread *thread, int counter, Deed deed);
/* The same in a native method, or before a monitor is entered. */
void schedule_sync_step(Thread *thread, Deed deed);
/* Comes before the program reads a clock. It is a step, and takes a little time. */
void schedule_read_clock(Thread *thread);

/* Tells the race detector of an edge of happens-before that the VM itself makes. Does not collect. */
static inline void report_edge(Thread *thread, AccessKind kind, const Object *object, size_t offset)
{
    EMIT(EVENT_ACCESS, .thread = thread, .access = &(SharedAccess){kind, object, offset, .count = 1});
}

/* A thread that ends releases this, and one that lists the threads acquires it, since it learns who has
 * ended. No field of a mirror lies at that offset. */
static inline void report_roll_call(Thread *thread, AccessKind kind)
{
    report_edge(thread, kind, class_mirror(vm->known.thread_class), 1);
}

/* ---- Turns ---- */

/* These come around a call of native code, while the thread is in the VM. */
void turn_before_native(Thread *thread, NativeWait wait);
void turn_after_native(Thread *thread);
/* The calling pthread is about to detach and to attach again, and keeps its turn in between. */
void turn_keep(Thread *thread);
/* Whether it is one of the library's threads that work after a collection, whose turns count for nothing. */
bool thread_is_helper(const Thread *thread);
/* The name of a java.lang.Thread for a report, in malloc memory: quoted, or its number if it has none. */
char *thread_object_describe(const Object *object);
/* Moves a walk on to the newest activation that is the program's own, if there is one. */
StackWalk stack_walk_to_program(StackWalk walk);

#endif
