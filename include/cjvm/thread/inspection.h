/* inspection.h: what threads are doing, for thread dumps and java.lang.management.
 * Whatever looks at another thread does so while that is stopped, and nothing here collects. */
#ifndef CJVM_THREAD_INSPECTION_H
#define CJVM_THREAD_INSPECTION_H

#include "cjvm/thread.h"

/* Thread.threadStatus, in JVMTI's bits. */
typedef enum ThreadStatus {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_TIMED_WAITING = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_TIMED_PARKED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

/* How often and how long a thread has been blocked, and has waited, slept or parked. */
typedef struct Contention {
    int64_t blocked_count, blocked_nanos, waited_count, waited_nanos;
} Contention;

/* The numbers of live platform threads. */
typedef struct Census {
    int64_t started, ended_allocation; /* In bytes: all that the ended threads allocated. */
    int32_t live, daemons, peak;
} Census;

Census census_take(void);
void census_reset_peak(void);
/* For the live platform thread with an id, which need not be stopped: its java.lang.Thread, or NULL; and its
 * processor time, or -1. */
Object *census_find(int64_t id);
int64_t census_cpu_nanos(int64_t id, bool user_only);

/* Whether it has a java.lang.Thread that has started and not ended. The functions below take only such
 * threads. */
bool thread_is_alive(const Thread *thread);
ThreadStatus thread_status(const Thread *thread);
int64_t thread_id(const Thread *thread);
int64_t thread_cpu_nanos(const Thread *thread, bool user_only); /* -1 if unknown. */
Contention thread_contention(const Thread *thread);
void thread_reset_contention_times(Thread *thread);

/* A java.lang.Thread, virtual or not, as it is while it is stopped. */
typedef struct Inspected {
    Thread *runner; /* NULL for a virtual thread that is off its carrier, or a thread that is not alive. */
    bool is_virtual;
    ThreadStatus status; /* A carrier counts as waiting for the thread that it carries. */
    Object *awaited;     /* As thread_awaited_monitor gives it. It lasts until the next collection. */
    StackWalk walk;
} Inspected;

/* `chunk` is for the walk's use, and is rooted if the walk is to outlast a collection. */
Inspected thread_inspect(const Object *object, Object **chunk);
bool thread_object_is_virtual(const Object *object);
int64_t thread_object_id(const Object *object);
/* As VirtualThread.threadState has it, but it takes a thread that is mounted for runnable. */
ThreadStatus virtual_thread_status(const Object *object);
bool virtual_thread_has_yielded(const Object *object); /* Ever. */

/* The monitor that a thread is blocked or waiting on, or the blocker that it parked for; or NULL. */
Object *thread_blocker(const Thread *thread);
/* An object does not say who has locked it. These search for the owner of the monitor that each thread waits
 * for, at a safepoint; or for that of one stopped thread, in a handshake, stopping others only if need be. */
void monitor_owners_find(void);
void monitor_owner_find(Thread *thread, Thread *waiter);
/* After one of those: the java.lang.Thread that owns a thread's blocker, or NULL. For a monitor, it may be
 * the carrier of the owner. */
Object *thread_blocker_owner(const Thread *thread);
/* The monitor that it is blocked or waiting on, or NULL. It does not own that monitor, although Object.wait
 * leaves its lock records in place. */
Object *thread_awaited_monitor(const Thread *thread);

/* java.util.concurrent's locks that have an owner: a list of Object *, and the owner of one. */
void synchronizers_find(Buffer *found);
Object *synchronizer_owner(const Object *object);

/* At a safepoint: appends a Thread * for each member of each cycle, and NULL after each cycle. */
void deadlocks_find(bool with_synchronizers, Buffer *cycles);

/* Stops the world, and appends a thread dump. */
void threads_describe(Thread *thread, Buffer *out, bool with_synchronizers, bool with_allocation);

#endif
