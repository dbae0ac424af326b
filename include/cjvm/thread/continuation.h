/* continuation.h: jdk.internal.vm.Continuation, on which virtual threads are built.
 *
 * A continuation runs on its carrier's frame stack, from a frame of Continuation.enter upwards. To yield
 * it copies those frames to the heap and pops them; to resume it copies them back, on any carrier. Of a deep
 * stack only the newest frames come back at once, and the others as they are returned to.
 *
 * These functions are called from the interpreter's slow paths, and may return with another frame on top.
 * The interpreter then finishes the current instruction of that frame: a call in Continuation.run after
 * a yield, or whatever instruction yielded after a resumption. */
#ifndef CJVM_THREAD_CONTINUATION_H
#define CJVM_THREAD_CONTINUATION_H

#include "cjvm/thread.h"

/* Why a continuation cannot yield, in the JDK's numbers. */
typedef enum Pinned { NOT_PINNED = 0, PINNED_CRITICAL = 2, PINNED_NATIVE = 3, PINNED_MONITOR = 4 } Pinned;

/* The innermost continuation that the thread is running, or NULL. */
Object *continuation_current(const Thread *thread);
Pinned continuation_pinned(const Thread *thread);
Pinned continuation_yield(Thread *thread);

/* For Continuation.enterSpecial, whose frame is on top and is taken over. continuation_start only notes
 * that: the caller replaces it with one of Continuation.enter. continuation_resume leaves it alone if the
 * continuation must go on waiting for a monitor. */
void continuation_start(Thread *thread, bool is_virtual_thread);
void continuation_resume(Thread *thread, Object *continuation, bool is_virtual_thread);

/* For when the interpreter has returned or unwound to the frame that stands for those still frozen. Thaws the
 * newest of them, leaves the PC at their call, and returns where its arguments were. Does not collect. */
Slot *continuation_thaw_callers(Thread *thread);

/* The thread whose stack has the frames of a java.lang.VirtualThread that is stopped, or NULL. */
Thread *thread_carrying(const Object *object);
/* Walks the frames of a continuation that has yielded. `root` is a rooted variable for the walk's use. */
StackWalk continuation_walk(const Object *continuation, Object **root);
/* The monitor that such a continuation is blocked or waiting on, or NULL. */
Object *continuation_awaited_monitor(const Object *continuation);

/* monitor_enter and monitor_wait, but a virtual thread that can yield does so in place of blocking. */
void monitor_enter_or_unmount(Thread *thread, Object *object);
void monitor_wait_or_unmount(Thread *thread, Object *object, int64_t timeout);

#endif
