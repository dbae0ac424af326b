/* unwind.c: finding the handler for an exception (JVMS 2.10), and what a frame owes as it ends. */
#include "../translator/translate.h"
#include "cjvm/interpreter/debugging.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"
#include "deoptimize.h"
#include "frames.h"
#include "loop.h"
#include "slow_paths.h"

static size_t first_operand(const Scope *scope)
{
    return scope->base + scope->method->max_locals;
}

/* A callee that threw has used its arguments' slots for other things, yet the call's reference map
 * still counts them. They are spent, so this must clear them before anything can collect. */
void discard_operands(const Frame *frame, const Scope *scope)
{
    size_t first = first_operand(scope);
    if (scope->method->bytecode)
        memset(frame->locals + first, 0, (frame->code->slot_count - first) * sizeof(Slot));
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
static Class *catch_class(Thread *thread, const Method *method, int index)
{
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    Class *cls = resolve_class(thread, method->owner, index);
    if (cls)
        thread->exception = exception;
    return cls;
}

/* `spent` is the top frame's scope whose operands are to be discarded before anything collects, or NULL. */
static int find_handler(Thread *thread, const Method *method, int bci, const Scope *spent)
{
    for (int i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        if (bci < handler->start_pc || bci >= handler->end_pc)
            continue;
        if (handler->catch_type == 0)
            return handler->handler_pc;
        const Class *caught = pool_resolved(&method->owner->pool, handler->catch_type);
        if (!caught && spent)
            discard_operands(thread->frames.top, spent);
        if (!caught)
            caught = catch_class(thread, method, handler->catch_type);
        if (caught && class_is_subtype(class_of(thread->exception), caught))
            return handler->handler_pc;
    }
    return -1;
}

int method_find_handler(Thread *thread, const Method *method, int bci)
{
    return find_handler(thread, method, bci, NULL);
}

/* Tells a debugger what becomes of the pending exception in the top frame. */
static void report_exception(Thread *thread, EventKind kind)
{
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    StackWalk walk = stack_walk_start(thread);
    EMIT(kind, .thread = thread, .method = walk.method, .index = walk.bci, .object = exception);
    if (!thread->exception)
        thread->exception = exception;
}

/* Tries the top frame's inlined methods from the innermost, and then its own. It also gives up if the
 * frame's code is taken back, which a debugger that is to see the handler's first bytecode needs. */
static bool enter_handler(Thread *thread)
{
    Frame *frame = thread->frames.top;
    Code *code = frame->code;
    const Site *site = code_site(code, thread->pc);
    for (int index = site->scope, bci = site->bci;;) {
        const Scope *scope = &code->scopes[index];
        int handler = find_handler(thread, scope->method, bci, scope);
        if (handler >= 0 && event_is_wanted(EVENT_CAUGHT) && !code->reports)
            frame_take_back(frame, &thread->pc);
        if (frame->code != code || (handler < 0 && index == 0))
            return false;
        if (handler >= 0) {
            Object *exception = thread->exception;
            frame->locals[first_operand(scope)] = ref_encode(exception);
            thread->exception = NULL;
            thread->pc = code_entry(code, index, handler);
            EMIT(EVENT_CAUGHT, .thread = thread, .method = code->method, .index = handler,
                 .object = exception);
            return true;
        }
        index = scope->caller;
        bci = scope->caller_bci;
    }
}

/* Whether the top frame's method is synchronized and is past its start, where it has entered its monitor. */
static bool owes_own_monitor(const Thread *thread)
{
    const Code *code = thread->frames.top->code;
    if (!(code->method->flags & ACC_SYNCHRONIZED))
        return false;
    const Site *site = code_site(code, thread->pc);
    return site->scope || site->bci;
}

/* Pops the top frame, after leaving the monitors that it holds. If a synchronized method has left its own
 * already, an IllegalMonitorStateException replaces the pending one (JVMS 6.5, athrow). */
static void leave_frame(Thread *thread)
{
    Frame *frame = thread->frames.top;
    if (frame_holds_monitor(&thread->frames, frame) || owes_own_monitor(thread)) {
        discard_operands(frame, frame->code->scopes);
        release_monitors(thread);
    }
    pop_frame(thread);
}

static void unwind(Thread *thread)
{
    bool reported = !event_is_wanted(EVENT_THROWN);
    while (thread->frames.top->code) {
        Frame *frame = thread->frames.top;
        if (frame->code->effort == EFFORT_STUB) {
            if (thread_must_exit(thread)) {
                force_exit(thread);
                return;
            }
            frame_expand(thread);
        } else if (!reported && frame->code->method->bytecode) {
            reported = true;
            report_exception(thread, EVENT_THROWN);
        } else {
            EMIT(EVENT_UNWINDING, .thread = thread);
            if (frame->code->entry_count && enter_handler(thread))
                return;
            if (frame->code->effort == EFFORT_STUB)
                continue;
            if (thread->reports) {
                discard_operands(frame, frame->code->scopes);
                report_exception(thread, EVENT_METHOD_LEFT);
                if (thread_must_exit(thread))
                    continue;
            }
            leave_frame(thread);
        }
    }
    thread->pc = &entry_instructions[1];
}

Op retry(Thread *thread)
{
    while (thread->exception && thread->pc != &entry_instructions[1])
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
