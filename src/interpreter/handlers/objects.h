/* objects.h: allocation, type tests and monitors. */
#include "../machine.h"
#include "cjvm/heap.h"
#include "cjvm/thread.h"

ALWAYS_INLINE Step give_new(Machine *m, Object *object, MetaWord class_word)
{
    object->class_word = class_word;
    return give_int(m, (Ref)((size_t)((char *)object - m->base) >> REF_SHIFT));
}

/* new: ... -> ..., a   c is an initialised class, and b its instance_size. */
INSTRUCTION(new_object, PLAIN, "i#C-")
{
    Object *object = heap_try_allocate(m->thread, (uint32_t)m->pc->b);
    return LIKELY(object) ? give_new(m, object, m->pc->c) : slow(m, allocate);
}

/* newarray and anewarray: ..., b -> ..., a   c is the array class, and d its element_shift. */
INSTRUCTION(new_array, UNARY, "iIC#")
{
    int32_t length = INT_B;
    size_t size = align_up(sizeof(Array) + ((size_t)(uint32_t)length << m->pc->d), 8);
    Array *array = (Array *)heap_try_allocate(m->thread, size); /* No buffer fits a negative length. */
    if (UNLIKELY(!array))
        return slow(m, allocate);
    array->length = length;
    return give_new(m, &array->header, m->pc->c);
}

/* multianewarray, whose d lengths start at the slot b; and a `new` that throws. c is the class, and a the
 * result. */
INSTRUCTION(new_slowly, PLAIN, "SSC#")
{
    return slow(m, allocate);
}

/* Ends Object's constructor, for the object a. Only from here on may the object be finalized (JLS 12.6.1). */
INSTRUCTION(constructed, PLAIN, "I---")
{
    return class_at(m, REF_A)->traits & TRAIT_FINALIZER ? slow_with(m, register_finalizer, REF_A) : STEP_ON;
}

/* What is left of a call that was inlined or had nothing to do. b is its receiver. */
INSTRUCTION(null_check, PLAIN, "-I--")
{
    return LIKELY(REF_B) ? STEP_ON : slow(m, fault_null);
}

/* In the next four, c is the class to test for, and d its depth. "Interface" stands for any type of SECONDARY
 * depth. */
ALWAYS_INLINE bool is_instance(Machine *m, Ref ref, bool secondary)
{
    const Class *cls = class_at(m, ref);
    return secondary ? class_has_supertype(cls, META(Class, c), m->pc->c)
                     : cls->display[m->pc->d] == m->pc->c;
}

/* checkcast: ..., b -> ..., a = b */
INSTRUCTION(cast_to_class, UNARY, "iIC#")
{
    return LIKELY(!REF_B || is_instance(m, REF_B, false)) ? give_int(m, REF_B) : slow(m, fault_cast);
}

INSTRUCTION(cast_to_interface, UNARY, "iIC-")
{
    return LIKELY(!REF_B || is_instance(m, REF_B, true)) ? give_int(m, REF_B) : slow(m, fault_cast);
}

/* instanceof: ..., b -> ..., a */
INSTRUCTION(instance_of_class, UNARY, "iIC#")
{
    return give_int(m, REF_B && is_instance(m, REF_B, false));
}

INSTRUCTION(instance_of_interface, UNARY, "iIC-")
{
    return give_int(m, REF_B && is_instance(m, REF_B, true));
}

ALWAYS_INLINE Step lock(Machine *m, Ref ref)
{
    bool done = thin_lock_enter(m->thread, object_at(m, ref), ref, frame_depth(&m->thread->frames, m->frame));
    return LIKELY(done) ? STEP_ON : slow_with(m, enter_monitor, ref);
}

ALWAYS_INLINE Step unlock(Machine *m, Ref ref)
{
    bool done = thin_lock_exit(m->thread, object_at(m, ref), ref, frame_depth(&m->thread->frames, m->frame));
    return LIKELY(done) ? STEP_ON : slow_with(m, exit_monitor, ref);
}

/* ..., b -> ...   It also starts a synchronized instance method. */
INSTRUCTION(monitorenter, PLAIN, "-I--")
{
    return LIKELY(REF_B) ? lock(m, REF_B) : slow(m, fault_null);
}

/* ..., b -> ... */
INSTRUCTION(monitorexit, PLAIN, "-I--")
{
    return LIKELY(REF_B) ? unlock(m, REF_B) : slow(m, fault_null);
}

/* Starts a synchronized static method. c: the Handle of the mirror. */
INSTRUCTION(lock_class, PLAIN, "--H-")
{
    return lock(m, *META(Ref, c));
}

/* Ends a synchronized method that has no monitor bytecodes, so that the newest lock is its own. */
INSTRUCTION(unlock_method, PLAIN, "----")
{
    const FrameStack *stack = &m->thread->frames;
    if (UNLIKELY(!frame_holds_monitor(stack, m->frame)))
        return slow(m, leave_monitors);
    return unlock(m, stack->locks[stack->lock_count - 1].object);
}

/* Ends a method that has some (JVMS 2.11.10). c: whether it is synchronized as well. */
INSTRUCTION(check_monitors, PLAIN, "--#-")
{
    return m->pc->c || frame_holds_monitor(&m->thread->frames, m->frame) ? slow(m, leave_monitors) : STEP_ON;
}
