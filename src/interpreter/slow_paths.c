/* slow_paths.c: what a handler cannot finish itself, other than linking and unwinding. */
#include "slow_paths.h"

#include "../translator/translate.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread/continuation.h"
#include "cjvm/thread/turns.h"
#include "frames.h"

/* ---- Faults ---- */

/* The helpful message is worked out from the stack trace, and only if someone asks for it. */
Op fault_null(Thread *thread, intptr_t detail)
{
    THROW(thread, NullPointerException, NULL);
    return retry(thread);
}

Op fault_division(Thread *thread, intptr_t detail)
{
    THROW(thread, ArithmeticException, "/ by zero");
    return retry(thread);
}

Op fault_bounds(Thread *thread, intptr_t index)
{
    THROW(thread, ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", (int)index,
          array_length(object_in_slot(thread, thread->pc->b)));
    return retry(thread);
}

Op fault_cast(Thread *thread, intptr_t detail)
{
    const Class *actual = class_of(object_in_slot(thread, thread->pc->b)),
                *wanted = meta_decode(thread->pc->c);
    AUTO_FREE char *actual_name = class_binary_name(actual), *wanted_name = class_binary_name(wanted);
    AUTO_FREE char *origins = classes_describe_origin(actual, wanted);
    THROW(thread, ClassCastException, "class %s cannot be cast to class %s (%s)", actual_name, wanted_name,
          origins);
    return retry(thread);
}

Op fault_array_store(Thread *thread, intptr_t detail)
{
    AUTO_FREE char *name = class_binary_name(class_of(object_in_slot(thread, thread->pc->a)));
    THROW(thread, ArrayStoreException, "%s", name);
    return retry(thread);
}

Op fault_receiver(Thread *thread, intptr_t detail)
{
    Object *receiver = object_in_slot(thread, thread->pc->a);
    if (!receiver)
        return fault_null(thread, 0);
    AUTO_FREE char *name = class_binary_name(class_of(receiver));
    AUTO_FREE char *caller = class_binary_name(meta_decode(thread->pc->b));
    THROW(thread, IllegalAccessError,
          "Receiver class %s must be the current class or a subtype of interface %s", name, caller);
    return retry(thread);
}

/* The method that the top frame's invokevirtual names, which `selected` overrides; or else `selected`. */
static Method *resolved_by_caller(const Thread *thread, Method *selected)
{
    const Code *code = thread->frames.top->code;
    if (!code || !code->method->bytecode)
        return selected;
    Method *caller;
    Bytecode bytecode = current_bytecode(thread, &caller);
    Method *named = bytecode.opcode == BC_invokevirtual
                        ? link_method(NULL, caller, bytecode.opcode, bytecode.index)
                        : NULL;
    return named && named->name == selected->name && named->descriptor == selected->descriptor ? named
                                                                                               : selected;
}

/* A vtable led to an abstract method. Its frame goes first, so that the error is the caller's. */
Op fault_abstract(Thread *thread, intptr_t detail)
{
    Method *abstract = thread->frames.top->code->method;
    Class *receiver = class_of(object_in_slot(thread, 0));
    pop_frame(thread);
    if (method_select(thread, receiver, resolved_by_caller(thread, abstract))) {
        AUTO_FREE char *name = method_source_name(abstract);
        THROW(thread, AbstractMethodError, "'%s'", name);
    }
    return retry(thread);
}

/* ---- Polls ---- */

/* A branch polls before it runs, so `while (weak.get() != null)` would hold its referent at every
 * collection. A null test's own operand, which d marks, is therefore swapped for a lasting object. */
Op answer_poll(Thread *thread, intptr_t detail)
{
    const Instruction *pc = thread->pc;
    if (op_info[op_alone_at(pc)].operands[0] == 'T' && pc->d & TESTS_FOR_NULL && top_slots(thread)[pc->b])
        top_slots(thread)[pc->b] = *vm->known.object_class->mirror;
    safepoint_poll(thread);
    return retry(thread);
}

/* ---- Allocation ---- */

/* Every length is checked, even after one that is zero. */
static bool lengths_are_valid(Thread *thread, const Slot *lengths, int dimensions)
{
    for (int i = 0; i < dimensions; i++)
        if ((int32_t)lengths[i] < 0)
            return THROW(thread, NegativeArraySizeException, "%d", (int32_t)lengths[i]);
    return true;
}

/* c: the class. For an array, b is the slot of the first length, and new_slowly's d counts them. */
Op allocate(Thread *thread, intptr_t detail)
{
    const Instruction *pc = thread->pc;
    Class *cls = meta_decode(pc->c);
    Object *object = NULL;
    if (class_is_array(cls)) {
        const Slot *lengths = top_slots(thread) + pc->b;
        int dimensions = pc->op == OP_new_slowly ? pc->d : 1;
        if (lengths_are_valid(thread, lengths, dimensions))
            object = multi_array_new(thread, cls, lengths, dimensions);
    } else {
        object = instance_new(thread, cls);
    }
    if (object)
        top_slots(thread)[thread->pc->a] = ref_encode(object);
    return advance(thread);
}

Op register_finalizer(Thread *thread, intptr_t ref)
{
    Object *object = ref_decode((Ref)ref);
    CALL(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", OBJECT_VALUE(object));
    return advance(thread);
}

/* ---- Monitors ---- */

Op enter_monitor(Thread *thread, intptr_t ref)
{
    Object *object = ref_decode((Ref)ref);
    if (UNLIKELY(options.seeded)) {
        ROOT(thread, object);
        schedule_sync_step(thread, DEED_POLL);
    }
    monitor_enter_or_unmount(thread, object);
    return advance(thread);
}

Op exit_monitor(Thread *thread, intptr_t ref)
{
    monitor_exit(thread, ref_decode((Ref)ref));
    return advance(thread);
}

/* ---- Calls ---- */

static void begin_frame(Thread *thread, Frame *place, Frame frame)
{
    if (!frame_fits(place, frame.locals, frame.code) &&
        !frame_fits_in_reserve(thread, place, frame.locals, frame.code)) {
        throw_stack_overflow(thread);
        return;
    }
    *place = frame;
    thread->frames.top = place;
    thread->pc = frame.code->instructions;
}

/* A call that has met a poll, a callee that is not translated, the end of the stack, or a debugger. One that
 * is made by a method without bytecode is a method handle's, whose target takes over the frame. */
Op start_call(Thread *thread, intptr_t callee)
{
    Frame *frame = thread->frames.top;
    if (thread->poll)
        safepoint_poll(thread);
    else if (frame->code->method->bytecode)
        begin_frame(
            thread, frame - 1,
            (Frame){thread->pc, frame->locals + thread->pc->a, code_to_run(thread, (Method *)callee)});
    else
        native_frame_become(thread, (Method *)callee);
    return retry(thread);
}

void native_frame_become(Thread *thread, Method *method)
{
    Frame *frame = thread->frames.top;
    begin_frame(thread, frame, (Frame){frame->return_pc, frame->locals, code_to_run(thread, method)});
}

/* Virtual threads switch here, so another frame may be on top afterwards: see thread/continuation.h. */
Op run_native(Thread *thread, intptr_t detail)
{
    const Frame *frame = thread->frames.top;
    Value result = native_invoke(thread, frame->code->method, frame->locals);
    sampling_poll(thread);
    if (thread_has_faulted(thread))
        safepoint_poll(thread);
    const Frame *top = thread->frames.top;
    const Method *method = top->code->method;
    if (UNLIKELY(method->bytecode))
        return top == frame ? retry(thread) : advance(thread);
    if (!thread->exception)
        slot_store(top->locals + thread->pc->c, method->return_type, result);
    return advance(thread);
}

/* The operands b and c are the method's one or two arguments, of one slot each. */
Op redo_call(Thread *thread, intptr_t detail)
{
    const Instruction *pc = thread->pc;
    Method *caller;
    Bytecode bytecode = current_bytecode(thread, &caller);
    Method *callee = link_method(thread, caller, bytecode.opcode, bytecode.index);
    const Slot *slots = top_slots(thread);
    Value arguments[] = {
        slot_load(&slots[pc->b], callee->flags & ACC_STATIC ? 'I' : 'L'),
        INT_VALUE(op_info[op_alone_at(pc)].form & CONST_C ? pc->c : (int32_t)slots[pc->c]),
    };
    Value result = (callee->flags & ACC_STATIC ? call_method : call_virtual)(thread, callee, arguments);
    if (!thread->exception)
        slot_store(top_slots(thread) + thread->pc->a, callee->return_type, result);
    return advance(thread);
}

/* ---- Hot code ---- */

static Instruction *counter_entry(Code *code, const Instruction *counter)
{
    return counter->a == COUNTS_CALLS ? code->instructions : code_entry(code, 0, counter->a);
}

/* A counter is full. It may be shared, so a site must fill it b times before it counts as hot. Then
 * the frame changes over, which is possible because every translation uses the same slots. */
Op heat_up(Thread *thread, intptr_t detail)
{
    Instruction *pc = thread->pc;
    Frame *frame = thread->frames.top;
    thread->heat[pc->d] = 0;
    int32_t remaining = __atomic_load_n(&pc->b, __ATOMIC_RELAXED);
    if (remaining > 1) {
        __atomic_store_n(&pc->b, remaining - 1, __ATOMIC_RELAXED);
        return advance(thread);
    }
    Code *next = method_code(frame->code->method);
    if ((thread->reports && frame->code->reports) || next->reports)
        return advance(thread);
    bool lacks_loop =
        next->effort == EFFORT_HOT && frame->code->effort == EFFORT_WARM && !counter_entry(next, pc);
    if (next == frame->code || next->effort == EFFORT_QUICK || (lacks_loop && next->has_traps))
        next = method_next_code(next);
    if (!counter_entry(next, pc) && method_profiling_code(next->method))
        next = method_profiling_code(next->method);
    Instruction *entry = next == frame->code ? NULL : counter_entry(next, pc);
    if (!entry || !frame_fits(frame, frame->locals, next))
        return advance(thread);
    frame->code = next;
    thread->pc = entry;
    return retry(thread);
}

/* Code may name a class only if that cannot be unloaded before it. */
Op add_receiver(Thread *thread, intptr_t detail)
{
    Receivers *seen = meta_decode(thread->pc->c);
    const Class *cls = class_of(object_in_slot(thread, thread->pc->b));
    const Loader *keeper = thread->frames.top->code->method->owner->keeper;
    bool lasts = cls->keeper->permanent || cls->keeper == keeper;
    for (int i = 0; lasts && i < RECEIVER_LIMIT; i++) {
        MetaWord held = 0;
        if (__atomic_compare_exchange_n(&seen->classes[i], &held, meta_encode(cls), false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED) ||
            held == meta_encode(cls))
            return retry(thread);
    }
    __atomic_store_n(&seen->others, 1, __ATOMIC_RELAXED);
    return advance(thread);
}
