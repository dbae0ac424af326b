/* thread.h: a thread's life and its stacks, safepoints, monitors, exceptions and stack walking.
 * What earlier parts need too (throwing, locking, stopping the world) is in runtime/upcalls.h. */
#ifndef CJVM_THREAD_H
#define CJVM_THREAD_H

#include "cjvm/runtime.h"

/* ---- A thread's life ---- */

/* Makes the calling pthread a Thread, in the VM, with no java.lang.Thread yet. NULL without memory. */
Thread *thread_attach(size_t stack_size);
Thread *thread_current(void); /* NULL on a pthread that is not attached. */
/* The bytes of pthread stack that go with a frame stack of that size. */
size_t thread_native_stack_size(size_t stack_size);
/* Makes the thread groups and the main thread's java.lang.Thread. */
bool thread_create_main(Thread *thread);
/* Makes the java.lang.Thread of a thread that native code attached. name and group may be NULL. */
bool thread_create_object(Thread *thread, const char *name, Object *group, bool daemon);
/* Reports a pending exception as uncaught, runs Thread.exit, wakes joiners and frees the Thread. */
void thread_detach(Thread *thread);
/* Returns when every other thread is a daemon. */
void threads_await_non_daemons(Thread *thread);

/* ---- Safepoints ---- */

/* Between these two the thread touches no object and holds up no collection: it runs native code
 * or blocks. thread_enter_vm waits for the end of any safepoint. */
void thread_leave_vm(Thread *thread);
void thread_enter_vm(Thread *thread);
/* Answers thread->poll. May leave an exception pending, as after Thread.stop. */
void safepoint_poll(Thread *thread);

/* ---- Monitors ---- */

/* The uncontended cases, for the frame of that depth. False means: use monitor_enter or monitor_exit. */
#include "cjvm/thread/thin_lock.h"

/* Whether a frame, which is the top one, has entered a monitor and not left it. */
static inline bool frame_holds_monitor(const FrameStack *stack, const Frame *frame)
{
    return stack->lock_count && stack->locks[stack->lock_count - 1].depth == frame_depth(stack, frame);
}

int32_t object_hash(Thread *thread, Object *object); /* Does not collect. */

/* ---- Exceptions ---- */

/* Makes the errors that must exist before they can be needed. Runs once the class library is up. */
bool exceptions_prepare(Thread *thread);
/* Records the thread's stack in a Throwable, as fillInStackTrace does. Never throws. */
void throwable_fill_in_stack_trace(Thread *thread, Object *throwable);
/* Prints and clears the pending exception. Works even before the class library can print. */
void exception_describe(Thread *thread);
bool exception_is(Thread *thread, const char *class_name); /* The pending one; does not collect. */

/* ---- Stack walking ---- */

/* Visits a thread's activations from the newest, inlined ones too, and skips entry frames:
 *
 *     for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk))
 *
 * The thread is the current one, or stopped. A walk stays valid while its frames last. */
typedef struct StackWalk {
    Method *method; /* NULL after the oldest. */
    int bci;
    int scope;
    const Frame *frame, *bottom;
    const Instruction *pc;
} StackWalk;

StackWalk stack_walk_start(const Thread *thread);
/* The same over any run of frames, such as those of a parked virtual thread. */
StackWalk stack_walk_frames(const Frame *top, const Frame *bottom, const Instruction *pc);
void stack_walk_next(StackWalk *walk);

/* Visits the reference slots and the loaders of a run of frames. */
void frames_visit_roots(const Frame *top, const Frame *bottom, const Instruction *pc, RootVisitor *visitor);

#endif
