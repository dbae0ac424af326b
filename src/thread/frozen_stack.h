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

/* Whether a frame stands for the frames of a virtual thread that are still frozen: see frozen_stack.c. */
static inline bool frame_is_barrier(const Thread *thread, const Frame *frame)
{
    return thread->life->frozen && frame == thread->life->mount_frame;
}

/* Copies the frames from the top down to `base`, which is Continuation.enter's or a barrier, and their lock
 * records, to the current continuation, and returns its head chunk. The thread then either pops them, or
 * goes on and discards the copy. */
Object *stack_freeze(Thread *thread, const Frame *base);
void stack_pop_frozen(Thread *thread, const Frame *base);
void stack_discard_frozen(Object *head);

/* Whether all the frames would fit in the place of the top frame; and putting the head's there. Neither
 * collects. */
bool stack_can_thaw(const Thread *thread, const Object *head);
void stack_thaw(Thread *thread, Object *head);

/* The number of lock records that belong to frames older than `oldest`, or to no frame. */
static inline uint32_t locks_older_than(const FrameStack *stack, const Frame *oldest)
{
    uint32_t low = 0;
    for (uint32_t high = stack->lock_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (stack->locks[middle].depth < frame_depth(stack, oldest))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- continuation.c and virtual_monitor.c ---- */

/* Sets *oldest to the current continuation's oldest frame or its barrier, unless it is pinned. */
Pinned continuation_find(const Thread *thread, const Frame **oldest);
/* Whether the current continuation is that of the current thread, which is virtual. */
bool continuation_is_virtual_thread(const Thread *thread, const Frame *oldest);
/* Resumes a virtual thread that yielded for a monitor, if it can have that monitor now. */
void virtual_monitor_resume(Thread *thread, Object *chunk);

#endif
