/* frozen_stack.h: a continuation's frames while they are in the heap, in its StackChunk. */
#ifndef CJVM_THREAD_FROZEN_STACK_H
#define CJVM_THREAD_FROZEN_STACK_H

#include "cjvm/metaspace.h"
#include "cjvm/thread/continuation.h"
#include "life.h"

#define CONTINUATION "jdk/internal/vm/Continuation"
#define STACK_CHUNK "jdk/internal/vm/StackChunk"

/* NULL until the continuation first yields. */
static inline Object *chunk_of(const Object *continuation)
{
    return field_load_ref(continuation, FIELD(CONTINUATION, "tail"));
}

/* The object that a virtual thread has yielded to lock, or NULL. */
static inline Object *chunk_monitor(const Object *chunk)
{
    return field_load_ref(chunk, FIELD(STACK_CHUNK, "monitor"));
}

/* Copies the frames from the top down to `oldest`, and their lock records, into the current continuation's
 * chunk, and returns that. The thread then either pops them, or goes on and discards the copy. */
Object *stack_freeze(Thread *thread, const Frame *oldest);
void stack_pop_frozen(Thread *thread, const Frame *oldest);
void stack_discard_frozen(Object *chunk);

/* Whether the chunk's frames fit in the place of the top frame; and putting them there. Neither collects. */
bool stack_can_thaw(const Thread *thread, const Object *chunk);
void stack_thaw(Thread *thread, Object *chunk);

/* The number of lock records that belong to frames older than `oldest`, or to no frame. */
uint32_t locks_older_than(const FrameStack *stack, const Frame *oldest);

/* ---- continuation.c and virtual_monitor.c ---- */

/* Sets *oldest to the current continuation's oldest frame, unless it is pinned. */
Pinned continuation_find(const Thread *thread, const Frame **oldest);
/* Whether the current continuation is that of the current thread, which is virtual. */
bool continuation_is_virtual_thread(const Thread *thread, const Frame *oldest);
/* Resumes a virtual thread that yielded for a monitor, if it can have that monitor now. */
void virtual_monitor_resume(Thread *thread, Object *chunk);

#endif
