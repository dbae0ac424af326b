/* calls.h: invocation and return (JVMS 2.6, 2.11.8).
 *
 * In every call, a is the slot of the first argument, which becomes the callee's local 0. The result
 * goes d slots below that: to the top of the operand stack, or straight into a local. */
#include "../frames.h"
#include "../interface_table.h"
#include "../machine.h"
#include "cjvm/jdk/intrinsics.h"

#define RECEIVER SLOT(Ref, a)

/* Starts `callee` in `frame`. A method that is not translated yet seems too large for any stack, so
 * one test finds that as well as an overflow. */
ALWAYS_INLINE Step start(Machine *m, Method *callee, Frame *frame, Slot *locals, Instruction *return_pc)
{
    Code *code = atomic_load_explicit(&callee->code, memory_order_acquire);
    if (UNLIKELY(!frame_fits(frame, locals, code)) || call_needs_care(m))
        return slow_with(m, start_call, (intptr_t)callee);
    *frame = (Frame){return_pc, locals, code};
    m->frame = frame;
    m->slots = locals;
    m->pc = code->instructions;
    return STEP_JUMPED;
}

ALWAYS_INLINE Step call(Machine *m, Method *callee)
{
    return start(m, callee, m->frame - 1, &SLOT(Slot, a), m->pc);
}

/* invokestatic, or any call of a known method whose receiver is known not to be null. c: the method. */
INSTRUCTION(invoke_static, PLAIN, "S-M#")
{
    return call(m, META(Method, c));
}

/* invokespecial, or a virtual call of a method that cannot be overridden. c: the method. */
INSTRUCTION(invoke_direct, PLAIN, "S-M#")
{
    return LIKELY(RECEIVER) ? call(m, META(Method, c)) : slow(m, fault_null);
}

/* A linked CallSite. b: the Handle of its appendix. c: its target. */
INSTRUCTION(invoke_appendix, PLAIN, "SHM#")
{
    Method *callee = META(Method, c);
    (&SLOT(Slot, a))[callee->argument_slots - 1] = *META(Ref, b);
    return call(m, callee);
}

/* The same for a call on a MethodHandle or a VarHandle, whose target is static and would not test it. */
INSTRUCTION(invoke_on_handle, PLAIN, "SHM#")
{
    return LIKELY(RECEIVER) ? op_invoke_appendix(m, form) : slow(m, fault_null);
}

/* invokevirtual. c: the vtable index. */
INSTRUCTION(invoke_virtual, PLAIN, "S-##")
{
    return LIKELY(RECEIVER) ? call(m, class_at(m, RECEIVER)->vtable[m->pc->c]) : slow(m, fault_null);
}

/* invokeinterface. b: the selector. */
INSTRUCTION(invoke_interface, PLAIN, "SP-#")
{
    if (UNLIKELY(!RECEIVER))
        return slow(m, fault_null);
    MetaWord target = interface_table_find(class_at(m, RECEIVER), m->pc->b);
    return LIKELY(target) ? call(m, meta_from(m->base, target)) : slow(m, select_for_site);
}

/* invokespecial of the method c in the interface b, whose receiver the verifier cannot vouch for. */
INSTRUCTION(invoke_checked, PLAIN, "SCM#")
{
    if (UNLIKELY(!RECEIVER || !class_has_supertype(class_at(m, RECEIVER), META(Class, b), m->pc->b)))
        return slow(m, fault_receiver);
    return call(m, META(Method, c));
}

ALWAYS_INLINE void put_result(Machine *m, Slot *arguments, int slots, uint64_t bits)
{
    Slot *result = arguments - m->pc->d;
    if (slots == 1)
        *result = (Slot)bits;
    else if (slots == 2)
        *(SlotLong *)result = (int64_t)bits;
    m->integer = bits;
}

/* b: the intrinsic, which runs with no frame. If it declines, the method c runs as usual. */
ALWAYS_INLINE Step call_intrinsic(Machine *m, int result_slots)
{
    Outcome outcome = intrinsic_functions[m->pc->b](m->thread, &SLOT(Slot, a));
    forget_accumulators(m);
    if (UNLIKELY(!outcome.done))
        return META(Method, c)->flags & ACC_STATIC ? op_invoke_static(m, 0) : op_invoke_direct(m, 0);
    put_result(m, &SLOT(Slot, a), result_slots, outcome.bits);
    return STEP_ON;
}

/* These three differ in how many slots the result has. */
INSTRUCTION(invoke_intrinsic, PLAIN, "S#M#")
{
    return call_intrinsic(m, 0);
}

INSTRUCTION(invoke_intrinsic_word, PLAIN, "S#M#")
{
    return call_intrinsic(m, 1);
}

INSTRUCTION(invoke_intrinsic_wide, PLAIN, "S#M#")
{
    return call_intrinsic(m, 2);
}

/* Starts a method that has the intrinsic b, for callers that could not know. A return of slot c
 * follows; the method's own code is at a. */
INSTRUCTION(try_intrinsic, PLAIN, "T#S-")
{
    Outcome outcome = intrinsic_functions[m->pc->b](m->thread, m->slots);
    forget_accumulators(m);
    if (UNLIKELY(!outcome.done))
        return jump_by(m, m->pc->a);
    SLOT(SlotLong, c) = (int64_t)outcome.bits;
    return STEP_ON;
}

/* Each of these heads an inlined body, and jumps to a unless that is the right one for the
 * receiver b. d: the vtable index of the method c. */
INSTRUCTION(guard_method, UNARY, "TIM#")
{
    bool right = REF_B && class_at(m, REF_B)->vtable[m->pc->d] == META(Method, c);
    return LIKELY(right) ? STEP_ON : jump_by(m, m->pc->a);
}

/* c: the one class that the receiver may have. For null it reads 0 from the heap's unused page. */
INSTRUCTION(guard_class, UNARY, "TIC-")
{
    return LIKELY(object_at(m, REF_B)->class_word == m->pc->c) ? STEP_ON : jump_by(m, m->pc->a);
}

/* ---- The bodies of methods that have no bytecode ---- */

/* Calls the native code, and leaves the result in slot c. */
INSTRUCTION(run_native, PLAIN, "--S-")
{
    return slow(m, run_native);
}

/* Throws AbstractMethodError. */
INSTRUCTION(run_abstract, PLAIN, "----")
{
    return slow(m, fault_abstract);
}

/* A method handle's target takes over the frame and the arguments. */
ALWAYS_INLINE Step become(Machine *m, Method *target)
{
    return start(m, target, m->frame, m->slots, m->frame->return_pc);
}

/* c: the offset of the Method in a MemberName, which the library hands between threads without a lock. */
ALWAYS_INLINE Method *member_target(Machine *m, Ref member)
{
    return __atomic_load_n(&FIELD_AT(Method *, object_at(m, member), m->pc->c), __ATOMIC_ACQUIRE);
}

/* a and b: the offsets of MethodHandle.form and LambdaForm.vmentry. */
INSTRUCTION(invoke_basic, PLAIN, "###-")
{
    if (UNLIKELY(!m->slots[0]))
        return slow(m, fault_null);
    Ref lambda_form = FIELD_AT(Ref, object_at(m, m->slots[0]), m->pc->a);
    return become(m, member_target(m, FIELD_AT(Ref, object_at(m, lambda_form), m->pc->b)));
}

/* b: the slot of the MemberName, after the arguments. d: whether there is a receiver. */
INSTRUCTION(link_to_direct, PLAIN, "-S##")
{
    return UNLIKELY(m->pc->d && !m->slots[0]) ? slow(m, fault_null) : become(m, member_target(m, REF_B));
}

/* The same for a call that selects by its receiver. */
INSTRUCTION(link_to_virtual, PLAIN, "-S#-")
{
    if (UNLIKELY(!m->slots[0]))
        return slow(m, fault_null);
    Method *resolved = member_target(m, REF_B);
    const Class *receiver = class_at(m, m->slots[0]);
    if (resolved->vtable_index != NOT_VIRTUAL)
        return become(m, receiver->vtable[resolved->vtable_index]);
    MetaWord target = interface_table_find(receiver, (MetaWord)((char *)resolved - m->base));
    if (UNLIKELY(!target))
        return slow_with(m, select_for_handle, (intptr_t)resolved);
    return become(m, meta_from(m->base, target));
}

/* ---- Returns ---- */

ALWAYS_INLINE Step finish(Machine *m, int result_slots, uint64_t bits)
{
    m->pc = m->frame->return_pc;
    put_result(m, m->slots, result_slots, bits);
    m->frame++;
    m->slots = m->frame->locals;
    m->pc++;
    return STEP_JUMPED;
}

/* return */
INSTRUCTION(return_void, PLAIN, "----")
{
    return finish(m, 0, m->integer);
}

/* ireturn, freturn and areturn: ..., b -> b, on the caller's operand stack */
INSTRUCTION(return_word, UNARY, "-I--")
{
    return finish(m, 1, (uint32_t)INT_B);
}

/* lreturn and dreturn */
INSTRUCTION(return_wide, UNARY, "-J--")
{
    return finish(m, 2, LONG_B);
}

/* Returns the bits in c. */
INSTRUCTION(return_constant, PLAIN, "--#-")
{
    return finish(m, 1, (uint32_t)m->pc->c);
}

/* Where a return into an entry frame lands. */
INSTRUCTION(exit, PLAIN, "----")
{
    return STEP_EXIT;
}
