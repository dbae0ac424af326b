/* continuation.c: when a continuation may yield, and where its frames end and its carrier's begin. */
#include "frozen_stack.h"

Object *continuation_current(const Thread *thread)
{
    return field_load_ref(thread->object, FIELD(THREAD, "cont"));
}

static bool is_enter_frame(const Frame *frame)
{
    const Method *method = frame->code ? frame->code->method : NULL;
    return method && method->name == SYMBOL("enter") && method->owner->name == SYMBOL(CONTINUATION) &&
           method->owner->loader == vm->boot_loader;
}

/* Whether it carries a virtual thread, whose frames are on its stack. Thread.currentThread() changes a little
 * before the frames do, so mount_frame may be out of date. */
static bool thread_runs_virtual_frames(const Thread *thread)
{
    const Frame *oldest = thread->life->mount_frame;
    return thread->current != thread->object && oldest && oldest >= thread->frames.top &&
           (thread->life->frozen || is_enter_frame(oldest));
}

Thread *thread_carrying(const Object *object)
{
    Thread *carrier = carrier_of(object);
    return carrier && carrier->current == object && thread_runs_virtual_frames(carrier) ? carrier : NULL;
}

StackWalk stack_walk_current(const Thread *thread)
{
    if (!thread_runs_virtual_frames(thread))
        return stack_walk_start(thread);
    return stack_walk_frames(thread, thread->frames.top, thread->life->mount_frame + 1);
}

StackWalk stack_walk_carrier(const Thread *thread)
{
    if (!thread_runs_virtual_frames(thread))
        return stack_walk_start(thread);
    return stack_walk_frames(thread, thread->life->mount_frame + 1, thread->frames.bottom);
}

bool continuation_is_virtual_thread(const Thread *thread, const Frame *oldest)
{
    return thread->current != thread->object && oldest == thread->life->mount_frame;
}

static bool monitors_pin(const Thread *thread, const Frame *oldest)
{
    const FrameStack *stack = &thread->frames;
    if (!stack->lock_count)
        return false;
    uint32_t older = locks_older_than(stack, oldest);
    if (!continuation_is_virtual_thread(thread, oldest))
        /* Its monitors belong to the thread, and cannot leave with the continuation. */
        return older < stack->lock_count;
    /* An older record is one that it made through JNI, or one of its carrier's that it may have nested in. */
    return older || !jdk_monitors_let_unmount();
}

Pinned continuation_find(const Thread *thread, const Frame **oldest)
{
    const Object *continuation = continuation_current(thread);
    if (!continuation)
        return PINNED_NATIVE;
    if (FIELD_AT(int32_t, continuation, FIELD(CONTINUATION, "pinCount")))
        return PINNED_CRITICAL;
    const Frame *frame = thread->frames.top;
    for (; !is_enter_frame(frame) && !frame_is_barrier(thread, frame); frame++)
        if (!frame->code)
            return PINNED_NATIVE; /* C called Java here, and C's frames cannot move. */
    *oldest = frame;
    return monitors_pin(thread, frame) ? PINNED_MONITOR : NOT_PINNED;
}

Pinned continuation_pinned(const Thread *thread)
{
    const Frame *oldest;
    return continuation_current(thread) ? continuation_find(thread, &oldest) : NOT_PINNED;
}

Pinned continuation_yield(Thread *thread)
{
    const Frame *oldest;
    Pinned pinned = continuation_find(thread, &oldest);
    if (!pinned && stack_freeze(thread, oldest))
        stack_pop_frozen(thread, oldest);
    return pinned;
}

void continuation_start(Thread *thread, bool is_virtual_thread)
{
    if (UNLIKELY(virtual_threads_are_held))
        handshakes_await_end(thread);
    if (is_virtual_thread)
        thread->life->mount_frame = thread->frames.top;
    else if (thread->life->mount_frame == thread->frames.top)
        thread->life->mount_frame = NULL; /* It was out of date. */
}

void continuation_resume(Thread *thread, Object *continuation, bool is_virtual_thread)
{
    ROOT(thread, continuation);
    continuation_start(thread, is_virtual_thread);
    Object *chunk = chunk_of(continuation);
    if (!stack_can_thaw(thread, chunk))
        throw_stack_overflow(thread);
    else if (chunk_monitor(chunk))
        virtual_monitor_resume(thread, chunk);
    else
        stack_thaw(thread, chunk);
}
