/* life.h: what the files of thread/ share. */
#ifndef CJVM_THREAD_LIFE_H
#define CJVM_THREAD_LIFE_H

#include "cjvm/thread/futex.h"
#include "cjvm/thread/inspection.h"

#include <signal.h>

#define THREAD JAVA_LANG(Thread)
#define VIRTUAL_THREAD JAVA_LANG(VirtualThread)
#define THROWABLE JAVA_LANG(Throwable)

enum { CACHED_OUTLINES = 16 };

/* The part of a thread that other threads reach through Thread.eetop. It is reused but never freed, so
 * they need no lock: at worst they give a permit to a later thread, which wakes and goes back to sleep. */
typedef struct ThreadLife {
    Permit park;  /* LockSupport's. */
    Permit nudge; /* Something has changed for a thread that sleeps, waits or is blocked. */
    Thread *thread;
    struct ThreadLife *next_spare;
    Thread *previous;     /* In the list of all threads. */
    Thread *next_stopped; /* By the present handshakes. */
    int64_t id;           /* Its key in the census. */
    struct ThreadLife *next_in_bucket;

    /* Of its pthread. Both are 0 until that runs. */
    _Atomic int system_id;
    _Atomic clockid_t processor_clock;
    struct Turn *turn; /* Under a seed, from when it has a pthread. */
    ThreadTask *task;  /* Or NULL: see thread_start_task. */
    void *task_argument;
    bool started_by_java;
    bool dormant;                      /* It has no pthread yet: see threads_rouse_helpers. */
    bool keeps_vm_alive;               /* It has a java.lang.Thread, and is no daemon. */
    bool suspended, carried_suspended; /* POLL_SUSPEND repeats the one that counts. */
    uint32_t safepoint_nesting, throw_nesting;
    uint64_t hash_state;
    Object *monitor;     /* The object that it is blocked on or waiting on. */
    Object *thrown_next; /* See thread_throw_later. */

    int64_t birth, status_since; /* By os_nanos, and by program_nanos. */
    /* Its processor time at the last sample, and when the sampler last saw it in native code. */
    _Atomic int64_t sampled_nanos, glimpsed_nanos;
    Contention contention;
    uint32_t chain;        /* For deadlocks_find. */
    Thread *monitor_owner; /* As of the last search for it. */
    int64_t monitor_owner_id;

    const Frame *mount_frame; /* The oldest frame of the virtual thread that it carried last. */
    Object *frozen;           /* The newest chunk that is yet to be thawed, if mount_frame is a barrier. */
    Object *outlines[CACHED_OUTLINES]; /* See outline.c. Not roots: a collection empties it. */
} ThreadLife;

/* The state that a snapshot keeps. */
typedef struct ThreadState {
    Handle system_group, main_group;
    _Atomic uint64_t hash_streams; /* How many threads have begun a sequence of identity hashes. */
    int64_t next_thread_id;
    struct SpareErrors *spare_errors;
} ThreadState;

/* ---- thread.c ---- */

extern INTERNAL uint32_t threads_root_visits; /* While this stays the same, no object has moved. */

/* A Thread with a frame stack, in no list and on no pthread. NULL without memory. */
Thread *thread_new(size_t stack_size);
/* Puts a new Thread on the calling pthread, whose stack has `native_size` bytes below the caller. */
void thread_adopt_pthread(Thread *thread, size_t native_size);
/* Adds `added` to the list of threads. `thread` is the calling one, or NULL if it is not in the list. */
void threads_add(Thread *thread, Thread *added);
/* Takes `removed`, which may be the calling thread itself, off the list and frees it. */
void threads_remove(Thread *thread, Thread *removed);

/* ---- thread_object.c ---- */

ThreadLife *life_of_object(const Object *object); /* NULL unless it is alive. */

/* ---- inspection.c and census.c ---- */

void thread_set_status(Thread *thread, ThreadStatus status);
/* Counts a java.lang.Thread as it comes alive or ends. */
void census_add(const Thread *thread);
void census_remove(const Thread *thread);

/* ---- safepoint.c ---- */

/* As thread_leave_vm and thread_enter_vm, around a wait in the kernel. */
void thread_block(Thread *thread);
void thread_unblock(Thread *thread);
/* The same, for a thread that has something to pass on before it calls thread_await_resumption. */
void thread_unblock_even_if_suspended(Thread *thread);
/* Excludes safepoints and changes to the list of threads. `thread` is as for threads_add. */
void world_lock(Thread *thread);
void world_unlock(void);
/* Makes the thread the stopper, until safepoint_end, with nobody stopped yet; and stops one other. */
void stopper_begin(Thread *thread);
void stopper_stop(Thread *thread, Thread *other);

/* ---- handshake.c ---- */

/* While this is set, a carrier calls handshakes_await_end before it touches a virtual thread's frames. */
extern INTERNAL atomic_bool virtual_threads_are_held;
void handshakes_await_end(Thread *thread);
/* The Thread that a virtual thread is on, or is getting on or off. NULL for any other java.lang.Thread. */
Thread *carrier_of(const Object *object);

/* ---- blocking.c ---- */

/* The time by program_nanos at which a timeout ends, or FOREVER. */
int64_t program_deadline(int64_t timeout);
/* permit_take until such a time, which lets collections run meanwhile. */
bool thread_await(Thread *thread, Permit *permit, int64_t deadline);
bool thread_await_even_if_suspended(Thread *thread, Permit *permit, int64_t deadline);
/* The same for futex_wait with no deadline, and the call that wakes such threads. */
void thread_await_change(Thread *thread, _Atomic uint32_t *word, uint32_t present);
void threads_announce_change(_Atomic uint32_t *word);
/* Whether it is interrupted or has been told to throw. Does not collect. */
bool thread_is_disturbed(const Thread *thread);
/* False if the thread is disturbed in that way, with the exception that it is to throw. */
bool thread_check_interrupt(Thread *thread, const char *message);

/* ---- monitor.c, monitor_table.c and identity_hash.c ---- */

void lock_record_insert(FrameStack *stack, LockRecord record);
void monitors_exit_all(Thread *thread);
void monitors_visit_roots(RootVisitor *visitor); /* Those of the queues. Lock records are their thread's. */
uint64_t identity_hash_new_stream(void);

/* ---- stack_walk.c and backtrace.c ---- */

/* A walk over some of a thread's frames. */
StackWalk stack_walk_frames(const Thread *thread, const Frame *top, const Frame *bottom);

/* An empty backtrace with room for `capacity` frames of any classes, and a way to fill it that does not
 * allocate. */
Object *backtrace_new_spare(Thread *thread, int capacity);
void throwable_fill_spare(Thread *thread, Object *throwable, Object *spare);

/* ---- mapped_faults.c ---- */

/* For the handler of SIGBUS. False if the fault is fatal after all. `thread` may be NULL. */
bool mapped_fault_absorb(Thread *thread, const char *address);
void mapped_faults_uncover(void); /* Puts the files' pages back. */

/* ---- crash.c ---- */

void crash_handlers_install(void);

static inline bool signal_action_is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

#endif
