/* unwind.c: finding the handler for an exception (JVMS 2.10), and what a frame owes as it ends. */
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"
#include "slow_paths.h"

Instruction *code_entry(Code *code, int bci)
{
    uint32_t low = 0, high = code->entry_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (code->entries[middle].bci == (uint32_t)bci)
            return &code->instructions[code->entries[middle].instruction];
        if (code->entries[middle].bci < (uint32_t)bci)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* A callee that threw has used its arguments' slots for other things, yet the call's reference map
 * still counts them. They are spent, so this must clear them before anything can collect. */
static void discard_operands(const Frame *frame)
{
    size_t locals = frame->code->method->max_locals;
    if (frame->code->method->bytecode)
        memset(frame->locals + locals, 0, frame->code->frame_size - locals * sizeof(Slot));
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
static Class *catch_class(Thread *thread, Class *owner, int index)
{
    Class *cls = pool_resolved(&owner->pool, index);
    if (cls)
        return cls;
    discard_operands(thread->frames.top);
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    cls = resolve_class(thread, owner, index);
    if (cls)
        thread->exception = exception;
    return cls;
}

/* Inlined methods have no handlers, so only the frame's own method matters. Returns a bci, or -1. */
static int find_handler(Thread *thread, const Code *code)
{
    const Method *method = code->method;
    if (method->handler_count == 0)
        return -1;
    const Site *site = code_site(code, thread->pc);
    int bci = site->bci;
    for (int scope = site->scope; scope; scope = code->scopes[scope].caller)
        bci = code->scopes[scope].caller_bci;

    for (int i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        if (bci < handler->start_pc || bci >= handler->end_pc)
            continue;
        if (handler->catch_type == 0)
            return handler->handler_pc;
        const Class *caught = catch_class(thread, method->owner, handler->catch_type);
        if (caught && class_is_subtype(class_of(thread->exception), caught))
            return handler->handler_pc;
    }
    return -1;
}

static void pop_frame(Thread *thread)
{
    thread->pc = thread->frames.top->return_pc;
    thread->frames.top++;
}

static void unwind(Thread *thread)
{
    while (thread->frames.top->code) {
        Frame *frame = thread->frames.top;
        int handler = find_handler(thread, frame->code);
        if (handler >= 0) {
            frame->locals[frame->code->method->max_locals] = ref_encode(thread->exception);
            thread->exception = NULL;
            thread->pc = code_entry(frame->code, handler);
            return;
        }
        if (frame_holds_monitor(&thread->frames, frame)) {
            discard_operands(frame);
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
    return op_alone(__atomic_load_n(&thread->pc->op, __ATOMIC_ACQUIRE));
}

Op advance(Thread *thread)
{
    if (!thread->exception)
        thread->pc++;
    return retry(thread);
}

Op throw_operand(Thread *thread, intptr_t ref)
{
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
