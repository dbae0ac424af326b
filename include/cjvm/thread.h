/* thread.h: a thread's life and its stacks, safepoints, monitors, exceptions and stack walking.
 * What earlier parts need too (throwing, locking, stopping the world) is in runtime/upcalls.h. */
#ifndef CJVM_THREAD_H
#define CJVM_THREAD_H

#include "cjvm/runtime.h"
#include "cjvm/thread/fence.h"
#include "cjvm/thread/thin_lock.h"

/* ---- A thread's life ---- */

/* Makes the calling pthread a Thread, in the VM, with no java.lang.Thread yet. NULL without memory. */
Thread *thread_attach(size_t stack_size);
/* Notes what the kernel calls the calling thread. That changes with a fork. */
void thread_note_system_ids(Thread *thread);
/* The bytes of pthread stack that go with a frame stack of that size. */
size_t thread_native_stack_size(size_t stack_size);
/* Runs a function on a new, detached pthread with so many bytes of stack. False if the system refuses. */
bool pthread_spawn(size_t native_size, void *(*function)(void *), void *argument);
/* Makes the thread groups and the main thread's java.lang.Thread. */
bool thread_create_main(Thread *thread);
/* Makes the java.lang.Thread of a thread that native code attached. name and group may be NULL. */
bool thread_create_object(Thread *thread, const char *name, Object *group, bool daemon);
Object *threads_system_group(void);
/* Reports a pending exception as uncaught, runs Thread.exit, wakes joiners and frees the Thread. */
void thread_detach(Thread *thread);
/* Returns when every other thread is a daemon. */
void threads_await_non_daemons(Thread *thread);

/* Starts a pthread that runs a java.lang.Thread, as Thread.start does. */
bool thread_start(Thread *thread, Object *object);
/* The same, but it calls `task` in place of the object's run(). */
typedef void ThreadTask(Thread *thread, void *argument);
bool thread_start_task(Thread *thread, Object *object, ThreadTask *task, void *argument);
/* Makes an attached thread the one that a java.lang.Thread stands for. Does not collect. */
void thread_adopt_object(Thread *thread, Object *object, bool daemon);
/* Undoes that, so that a snapshot can hold the object. */
void thread_release_object(Thread *thread);
extern INTERNAL bool helpers_stay_dormant; /* While a snapshot is made: see threads_rouse_helpers. */
/* At a safepoint or in a handshake: the Thread of a java.lang.Thread, or NULL unless it is a live platform
 * thread. */
Thread *thread_of_object(const Object *object);
/* Makes `target`, which is stopped, throw at its next poll. */
void thread_throw_later(Thread *target, Object *exception);
/* Makes `target`, which is stopped, stay so after the handshake, or go on. One that is outside the VM stops
 * as it comes back. The first function is for a platform thread's own frames. While it carries a virtual
 * thread only the second counts. */
void thread_set_suspended(Thread *target, bool suspended);
void thread_set_carried_suspended(Thread *target, bool suspended);
bool thread_is_suspended(const Thread *target); /* By the first. */
/* For a thread that may have suspended itself. */
void thread_await_resumption(Thread *thread);
char *thread_name(const Thread *thread); /* In malloc memory. */
bool thread_was_started_by_java(const Thread *thread);
int64_t *threads_id_counter(void); /* For the JDKs that leave it to the VM. */

/* Stops the other threads, tells the listeners and ends the process, through any options.exit_hook. */
_Noreturn void thread_halt(Thread *thread, int status);

/* A frame stack has this many bytes more than its size says. stack_reserve_is_for tells which calls may use
 * them. */
#define STACK_RESERVE (4 * KB)

static inline size_t frame_stack_size(const FrameStack *stack)
{
    return (size_t)((const char *)stack->bottom - (const char *)stack->slots) - STACK_RESERVE;
}

/* Whether a call of `callee` by the top frame is part of code that an overflow would leave half done. */
bool stack_reserve_is_for(const Thread *thread, const Method *callee);

/* ---- Blocking. Timeouts are in nanoseconds. ---- */

#define FOREVER INT64_MAX

/* The longest timeouts are cut to 292 years, and still count as timed. */
static inline int64_t timeout_of_millis(int64_t millis)
{
    return MIN(millis, FOREVER / 1000000) * 1000000;
}

bool thread_sleep(Thread *thread, int64_t timeout); /* False if it is interrupted. */
void thread_park(Thread *thread, int64_t timeout);
/* These take a java.lang.Thread, do not collect, and do nothing unless it is alive. */
void thread_unpark(const Object *object);
void thread_interrupt(const Object *object); /* Its `interrupted` field is already set. */

/* ---- Signals ---- */

/* Installs the VM's own handlers, once: for crashes, SIGQUIT and SIGPIPE. */
void signals_prepare(void);
/* A program that has an idle pthread says so before the VM starts, and lends it to run the Java handlers.
 * Otherwise the VM starts a pthread for that. */
void signals_promise_dispatcher(void);
_Noreturn void signals_dispatch(bool reduce_signals); /* It may start before `options` is set. */
/* Gives the dispatcher its java.lang.Thread, which it otherwise gets at the first signal. May collect. */
void signals_start_dispatcher(Thread *thread);
/* As Signal.handle0: 0 is the default action, 1 ignores, 2 calls Signal.dispatch, and any other is a C
 * function. Returns the former handler, or -1 if the signal is the VM's or the system's. */
intptr_t signal_set_handler(int number, intptr_t handler);

/* ---- Handshakes: stopping one thread. Safepoints, which stop all, are in runtime/upcalls.h. ---- */

/* Stops the thread that the java.lang.Thread `target` stands for, and returns the Thread that runs it: its
 * own, or the carrier of a virtual thread. Until handshake_end the caller may read and change its frames as
 * at a safepoint, while the other threads run on. The target may be the caller.
 *
 * The result is NULL for a thread that has not started or has ended, and for a virtual thread that has no
 * carrier, whose frames then stay frozen. handshake_end is needed all the same.
 *
 * handshake_begin may collect. In between the two the caller may allocate, and may nest more handshakes and
 * safepoints, whose threads all stay stopped until the outermost ends. It must not run Java or block. */
Thread *handshake_begin(Thread *thread, Object *target);
void handshake_end(Thread *thread);

/* ---- Entering and leaving the VM ---- */

/* The bits of Thread.poll. The first stops the thread, for a safepoint or a handshake. */
enum {
    POLL_SAFEPOINT = 1,
    POLL_THROW = 2,
    POLL_SUSPEND = 4,
    POLL_SAMPLE = 8,
    POLL_FAULT = 16,
    POLL_TURN = 32
};

/* The slow paths of the next two. */
void safepoint_acknowledge(Thread *thread);
void safepoint_await_release(Thread *thread, uint32_t idle_mode);

/* Between these two the thread runs native code or blocks. Entering waits for as long as the thread is
 * stopped or suspended. With `critical`, which is the same for both, no object moves in between. */
static inline void thread_leave_vm_as(Thread *thread, bool critical)
{
    atomic_store_explicit(&thread->mode, critical ? MODE_CRITICAL : MODE_NATIVE, memory_order_release);
    fence_lightly();
    if (UNLIKELY(atomic_load_explicit(&thread->poll, memory_order_relaxed) & POLL_SAFEPOINT))
        safepoint_acknowledge(thread);
}

static inline void thread_enter_vm_as(Thread *thread, bool critical)
{
    atomic_store_explicit(&thread->mode, MODE_IN_VM, memory_order_relaxed);
    fence_lightly();
    if (UNLIKELY(atomic_load_explicit(&thread->poll, memory_order_acquire) &
                 (POLL_SAFEPOINT | POLL_SUSPEND | POLL_TURN)))
        safepoint_await_release(thread, critical ? MODE_CRITICAL : MODE_BLOCKED);
}

static inline void thread_leave_vm(Thread *thread)
{
    thread_leave_vm_as(thread, false);
}

static inline void thread_enter_vm(Thread *thread)
{
    thread_enter_vm_as(thread, false);
}

static inline bool thread_is_in_native(const Thread *thread)
{
    return thread->mode >= MODE_NATIVE;
}

/* Whether the thread has touched a mapped file where it has no data, so that its next poll throws. */
static inline bool thread_has_faulted(const Thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst); /* The access comes first. */
    return UNLIKELY(atomic_load_explicit(&thread->poll, memory_order_relaxed) & POLL_FAULT);
}

/* Answers thread->poll. May leave an exception pending, as after Thread.stop. */
void safepoint_poll(Thread *thread);

/* From now on, sets POLL_SAMPLE in each busy thread every millisecond. False if it cannot start. */
bool sampling_start(void);
/* Answers that with EVENT_SAMPLE. Does not collect. */
void sampling_report(Thread *thread);
/* Reports processor time that was measured, under a literal, and keeps it out of the next sample. */
void sampling_report_activity(Thread *thread, const char *activity, int64_t nanos);

/* Where C code ends, so that its time is not charged to the Java that follows. */
static inline void sampling_poll(Thread *thread)
{
    if (UNLIKELY(atomic_load_explicit(&thread->poll, memory_order_relaxed) & POLL_SAMPLE))
        sampling_report(thread);
}

/* ---- Monitors. Entering and leaving are in thread/thin_lock.h and runtime/upcalls.h. ---- */

/* Whether a frame, which is the top one, has entered a monitor and not left it. */
static inline bool frame_holds_monitor(const FrameStack *stack, const Frame *frame)
{
    return stack->lock_count && stack->locks[stack->lock_count - 1].depth == frame_depth(stack, frame);
}

bool monitor_is_held(const Thread *thread, const Object *object); /* Does not collect. */
/* For JNI's MonitorEnter and MonitorExit: an entry that belongs to no frame, and so outlives them. */
void monitor_enter_unscoped(Thread *thread, Object *object);
bool monitor_exit_unscoped(Thread *thread, Object *object);
bool monitor_wait(Thread *thread, Object *object, int64_t timeout);
bool monitor_notify(Thread *thread, Object *object, bool all);

/* ---- Exceptions ---- */

/* Makes the errors that must exist before they can be needed. Runs once the class library is up. */
bool exceptions_prepare(Thread *thread);
/* Records the thread's stack in a Throwable, as fillInStackTrace does. Never throws. */
void throwable_fill_in_stack_trace(Thread *thread, Object *throwable);
/* The method and bci at which a Throwable was made. NULL if that is unknown or the frame was hidden. */
Method *throwable_top_frame(const Object *throwable, int *bci);
/* Prints and clears the pending exception. Works even before the class library can print. */
void exception_describe(Thread *thread);
/* Appends its class, message and stack, and those of its causes. Runs no Java, and does not collect. */
void throwable_describe(Buffer *out, const Object *throwable);
bool exception_is(Thread *thread, const char *class_name); /* The pending one; does not collect. */

/* ---- Stack walking ---- */

/* Where a walk is among frozen frames. */
typedef struct FrozenPlace {
    Object *const *newest; /* The root that holds the first chunk. */
    const Object *chunk;   /* NULL while the walk is on the stack. */
    uint32_t chunks_passed, frame, root_visits;
} FrozenPlace;

/* Visits a thread's activations from the newest, and skips entry frames. Inlined ones count, and so do those
 * of a virtual thread that are frozen in the heap:
 *
 *     for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk))
 *
 * The thread is the current one, or stopped. A walk stays valid while its frames last, across collections. */
typedef struct StackWalk {
    Method *method; /* NULL after the oldest. */
    int bci;
    int scope;
    const Code *code;
    const Instruction *pc;
    const Thread *thread;        /* NULL for a continuation that has yielded. */
    const Frame *frame, *bottom; /* For a frozen activation, `frame` is not its own. */
    FrozenPlace frozen;
} StackWalk;

StackWalk stack_walk_start(const Thread *thread);
void stack_walk_next(StackWalk *walk);
/* For showing a stack: if the walk starts at a monitorenter in which its thread is blocked, moves it on to
 * the next bytecode. That is where java's interpreter reports such a thread, on the first line within the
 * block. */
void stack_walk_pass_blocked_entry(StackWalk *walk);
/* Only the frames of Thread.currentThread(), without those of a virtual thread's carrier. */
StackWalk stack_walk_current(const Thread *thread);
/* Only the frames of the platform thread, without those of a virtual thread that it carries. */
StackWalk stack_walk_carrier(const Thread *thread);

static inline bool stack_walk_is_frozen(const StackWalk *walk)
{
    return walk->frozen.chunk;
}

/* A local variable of the activation that a walk has reached. */
Slot stack_walk_local(StackWalk *walk, int index);

/* A monitor entry, and how many activations of a walk are newer than the one that made it. */
typedef struct HeldMonitor {
    Object *object;
    int activation;
} HeldMonitor;

/* Appends one for each entry that the frames of a new walk have made, the newest first. */
void stack_walk_list_monitors(StackWalk walk, bool with_hidden, Buffer *held);

/* Visits the reference slots and the loaders of a run of frames. */
void frames_visit_roots(const Frame *top, const Frame *bottom, const Instruction *pc, RootVisitor *visitor);

/* ---- Backtraces: the frames of a walk, as a compact object that keeps their classes loaded ---- */

Object *backtrace_capture(Thread *thread, StackWalk walk, int limit, bool with_hidden);
int backtrace_limit(void); /* -XX:MaxJavaStackTraceDepth */
int backtrace_depth(const Object *backtrace);
Method *backtrace_frame(const Object *backtrace, int index, int *bci); /* The newest is 0. */
Object *throwable_backtrace(const Object *throwable);                  /* Or NULL. */
/* Appends "\tat ..." and a newline, as a thread dump has them. */
void frame_print(Buffer *out, const Method *method, int bci);

#endif
