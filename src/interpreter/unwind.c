/* unwind.c: finding the handler for an exception (JVMS 2.10), and what a frame owes as it ends. */
#include "../translator/translate.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"
#include "frames.h"
#include "loop.h"
#include "slow_paths.h"

static size_t first_operand(const Scope *scope)
{
    return scope->base + scope->method->max_locals;
}

/* A callee that threw has used its arguments' slots for other things, yet the call's reference map
 * still counts them. They are spent, so this must clear them before anything can collect. */
static void discard_operands(const Frame *frame, const Scope *scope)
{
    size_t first = first_operand(scope);
    if (scope->method->bytecode)
        memset(frame->locals + first, 0, frame->code->frame_size - first * sizeof(Slot));
}

/* Leaves the top frame's monitors, and complains unless they were just that of a synchronized method. */
static void release_monitors(Thread *thread)
{
    FrameStack *stack = &thread->frames;
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    int count = 0;
    for (; frame_holds_monitor(stack, stack->top); count++)
        if (!monitor_exit(thread, ref_decode(stack->locks[stack->lock_count - 1].object)))
            return;
    thread->exception = exception;
    if (count != !!(stack->top->code->method->flags & ACC_SYNCHRONIZED))
        THROW(thread, IllegalMonitorStateException, NULL);
}

/* NULL if the class cannot be resolved. That error then replaces the pending exception. */
static Class *catch_class(Thread *thread, const Scope *scope, int index)
{
    Class *owner = scope->method->owner;
    Class *cls = pool_resolved(&owner->pool, index);
    if (cls)
        return cls;
    discard_operands(thread->frames.top, scope);
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    cls = resolve_class(thread, owner, index);
    if (cls)
        thread->exception = exception;
    return cls;
}

/* The bci of the handler for the pending exception, or -1. */
static int find_handler(Thread *thread, const Scope *scope, int bci)
{
    const Method *method = scope->method;
    for (int i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        if (bci < handler->start_pc || bci >= handler->end_pc)
            continue;
        if (handler->catch_type == 0)
            return handler->handler_pc;
        const Class *caught = catch_class(thread, scope, handler->catch_type);
        if (caught && class_is_subtype(class_of(thread->exception), caught))
            return handler->handler_pc;
    }
    return -1;
}

/* Tries the top frame's inlined methods from the innermost, and then its own. */
static bool enter_handler(Thread *thread)
{
    Frame *frame = thread->frames.top;
    const Site *site = code_site(frame->code, thread->pc);
    for (int index = site->scope, bci = site->bci;;) {
        const Scope *scope = &frame->code->scopes[index];
        int handler = find_handler(thread, scope, bci);
        if (handler >= 0) {
            frame->locals[first_operand(scope)] = ref_encode(thread->exception);
            thread->exception = NULL;
            thread->pc = code_entry(frame->code, index, handler);
            return true;
        }
        if (index == 0)
            return false;
        index = scope->caller;
        bci = scope->caller_bci;
    }
}

static void unwind(Thread *thread)
{
    while (thread->frames.top->code) {
        Frame *frame = thread->frames.top;
        EMIT(EVENT_UNWINDING, .thread = thread);
        if (frame->code->entry_count && enter_handler(thread))
            return;
        if (frame_holds_monitor(&thread->frames, frame)) {
            discard_operands(frame, frame->code->scopes);
            release_monitors(thread);
        }
        pop_frame(thread);
    }
    thread->pc = &entry_instructions[1];
}

Op retry(Thread *thread)
{
    if (thread->exception)
        unwind(thread);
    return op_alone_at(thread->pc);
}

Op advance(Thread *thread)
{
    if (!thread->exception)
        thread->pc++;
    return retry(thread);
}

/* A handler may lead back to the athrow without a branch, so this polls as one would. */
Op throw_operand(Thread *thread, intptr_t ref)
{
    if (thread->poll)
        return answer_poll(thread, 0);
    if (!ref)
        return fault_null(thread, 0);
    thread->exception = ref_decode((Ref)ref);
    return retry(thread);
}

Op leave_monitors(Thread *thread, intptr_t detail)
{
    release_monitors(thread);
    return advance(thread);
}
