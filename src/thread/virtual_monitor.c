/* virtual_monitor.c: a virtual thread that gives up its carrier to block on a monitor or to wait on one.
 *
 * It takes the same steps as a platform thread in monitor.c, but yields where that would sleep. Its Waiter
 * is in malloc memory, and its chunk remembers the Waiter and the object. When it is run again it first
 * tries for the lock, and has its frames thawed only if it gets it. */
#include "cjvm/runtime/events.h"
#include "frozen_stack.h"
#include "monitor_table.h"

static Waiter **waiter_of(const Object *chunk)
{
    return &FIELD_AT(Waiter *, chunk, FIELD(STACK_CHUNK, "waiter"));
}

static void set_monitor(Object *chunk, const Object *object, Waiter *waiter)
{
    field_store_ref(chunk, FIELD(STACK_CHUNK, "monitor"), object);
    *waiter_of(chunk) = waiter;
}

static bool may_unmount(const Thread *thread)
{
    return thread->current != thread->object && jdk_monitors_let_unmount();
}

/* The oldest of the frames to freeze. NULL if the thread is pinned, and must block its carrier after all. */
static const Frame *frames_to_freeze(const Thread *thread)
{
    const Frame *oldest;
    return continuation_find(thread, &oldest) || !continuation_is_virtual_thread(thread, oldest) ? NULL
                                                                                                 : oldest;
}

/* NULL if the heap is full, which has the same result. */
static Object *try_freeze(Thread *thread, const Frame *oldest)
{
    Object *chunk = stack_freeze(thread, oldest);
    thread->exception = NULL;
    return chunk;
}

static Waiter *waiter_new(const Thread *thread, bool in_wait)
{
    Waiter *waiter = checked_calloc(1, sizeof *waiter);
    waiter->virtual_thread = thread->current;
    waiter->in_wait = in_wait;
    return waiter;
}

static void record_entry(Thread *thread, const Object *object)
{
    FrameStack *stack = &thread->frames;
    lock_record_insert(stack, (LockRecord){.object = ref_encode(object),
                                           .kind = LOCK_FIRST,
                                           .depth = frame_depth(stack, stack->top)});
}

void monitor_enter_or_unmount(Thread *thread, Object *object)
{
    bool is_native = thread->frames.top->code->method->flags & ACC_NATIVE;
    if (!may_unmount(thread) || is_native || monitor_is_held(thread, object)) {
        monitor_enter(thread, object);
        return;
    }
    if (lock_by_spinning(thread, object, &(Waiter){0})) {
        record_entry(thread, object);
        return;
    }
    ROOT(thread, object);
    const Frame *oldest = frames_to_freeze(thread);
    if (oldest && event_is_wanted(EVENT_MONITOR_CONTENDED)) {
        report_contention(thread, object);
        thread->life->monitor = NULL;
        thread_set_status(thread, STATUS_RUNNABLE);
    }
    Object *chunk = oldest ? try_freeze(thread, oldest) : NULL;
    if (!chunk) {
        monitor_enter(thread, object);
        return;
    }
    Waiter *waiter = waiter_new(thread, false);
    if (lock_or_enqueue(thread, object, waiter)) {
        free(waiter);
        stack_discard_frozen(chunk);
        record_entry(thread, object);
        EMIT(EVENT_MONITOR_ENTERED, .thread = thread, .object = object);
        return;
    }
    set_monitor(chunk, object, waiter);
    jdk_virtual_thread_block(thread->current);
    stack_pop_frozen(thread, oldest);
}

void monitor_wait_or_unmount(Thread *thread, Object *object, int64_t timeout)
{
    ROOT(thread, object);
    bool will_wait = may_unmount(thread) && monitor_is_held(thread, object) && !thread_is_disturbed(thread);
    const Frame *oldest = will_wait ? frames_to_freeze(thread) : NULL;
    if (oldest)
        EMIT(EVENT_MONITOR_WAITING, .thread = thread, .object = object, .nanos = timeout);
    Object *chunk = oldest ? try_freeze(thread, oldest) : NULL;
    if (!chunk) {
        monitor_wait(thread, object, timeout);
        return;
    }
    Waiter *waiter = waiter_new(thread, true);
    set_monitor(chunk, object, waiter);
    jdk_virtual_thread_wait(thread->current, timeout);
    wait_set_join(thread, object, waiter);
    stack_pop_frozen(thread, oldest);
}

/* The thread runs again when it is woken, times out or is interrupted, and now and then for no reason. */
static bool relock(Thread *thread, Object *object, Waiter *waiter)
{
    if (!wait_set_leave(thread, object, waiter) && waiter->state == WAITER_ENTERING)
        return false;
    waiter->virtual_thread = thread->current;
    return lock_by_spinning(thread, object, waiter) || lock_or_enqueue(thread, object, waiter);
}

void virtual_monitor_resume(Thread *thread, Object *chunk)
{
    Object *object = chunk_monitor(chunk);
    Waiter *waiter = *waiter_of(chunk);
    if (!relock(thread, object, waiter)) {
        jdk_virtual_thread_block(thread->current);
        return;
    }
    set_monitor(chunk, NULL, NULL);
    stack_thaw(thread, chunk);
    if (!waiter->in_wait) {
        record_entry(thread, object);
        EMIT(EVENT_MONITOR_ENTERED, .thread = thread, .object = object);
    } else {
        EMIT(EVENT_MONITOR_WAITED, .thread = thread, .object = object,
             .index = !waiter->notified && !thread_is_disturbed(thread));
        if (!waiter->notified)
            thread_check_interrupt(thread, NULL);
    }
    free(waiter);
}
