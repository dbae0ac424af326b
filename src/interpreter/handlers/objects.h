/* objects.h: allocation, type tests and monitors. */
#include "../machine.h"
#include "cjvm/heap.h"
#include "cjvm/thread.h"

ALWAYS_INLINE Step give_new(Machine *m, Object *object, MetaWord class_word)
{
    object->class_word = class_word;
    return give_int(m, (Ref)((size_t)((char *)object - m->base) >> REF_SHIFT));
}

/* c: an initialised class; b: its instance_size. */
HANDLER(new_object)
{
    Object *object = heap_try_allocate(m->thread, (uint32_t)m->pc->b);
    return LIKELY(object) ? give_new(m, object, m->pc->c) : slow(m, allocate);
}

/* b: the length; c: the array class; d: its element_shift. */
HANDLER(new_array)
{
    int32_t length = INT_B;
    size_t size = align_up(sizeof(Array) + ((size_t)(uint32_t)length << m->pc->d), 8);
    Array *array = (Array *)heap_try_allocate(m->thread, size); /* No buffer fits a negative length. */
    if (UNLIKELY(!array))
        return slow(m, allocate);
    array->length = length;
    return give_new(m, &array->header, m->pc->c);
}

/* multianewarray, and a `new` that throws. */
HANDLER(new_slowly)
{
    return slow(m, allocate);
}

/* Ends Object's constructor. Only from here on may the object be finalized (JLS 12.6.1). */
HANDLER(constructed)
{
    return class_at(m, REF_A)->traits & TRAIT_FINALIZER ? slow_with(m, register_finalizer, REF_A) : STEP_ON;
}

/* What is left of a call that was inlined or had nothing to do. */
HANDLER(null_check)
{
    return LIKELY(REF_A) ? STEP_ON : slow(m, fault_null);
}

HANDLER(get_class)
{
    return LIKELY(REF_B) ? give_int(m, *class_at(m, REF_B)->mirror) : slow(m, fault_null);
}

/* c is the class to test for, and d its depth. "Interface" stands for any type of SECONDARY depth. */
ALWAYS_INLINE bool is_instance(Machine *m, Ref ref, bool secondary)
{
    const Class *cls = class_at(m, ref);
    return secondary ? class_has_supertype(cls, META(Class, c), m->pc->c)
                     : cls->display[m->pc->d] == m->pc->c;
}

HANDLER(cast_to_class)
{
    return LIKELY(!REF_B || is_instance(m, REF_B, false)) ? give_int(m, REF_B) : slow(m, fault_cast);
}

HANDLER(cast_to_interface)
{
    return LIKELY(!REF_B || is_instance(m, REF_B, true)) ? give_int(m, REF_B) : slow(m, fault_cast);
}

HANDLER(instance_of_class)
{
    return give_int(m, REF_B && is_instance(m, REF_B, false));
}

HANDLER(instance_of_interface)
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

/* Also starts a synchronized instance method. */
HANDLER(monitorenter)
{
    return LIKELY(REF_B) ? lock(m, REF_B) : slow(m, fault_null);
}

HANDLER(monitorexit)
{
    return LIKELY(REF_B) ? unlock(m, REF_B) : slow(m, fault_null);
}

/* Starts a synchronized static method. c: the Handle of the mirror. */
HANDLER(lock_class)
{
    return lock(m, *META(Ref, c));
}

/* Ends a synchronized method that has no monitor bytecodes, so that the newest lock is its own. */
HANDLER(unlock_method)
{
    const FrameStack *stack = &m->thread->frames;
    if (UNLIKELY(!frame_holds_monitor(stack, m->frame)))
        return slow(m, leave_monitors);
    return unlock(m, stack->locks[stack->lock_count - 1].object);
}

/* Ends a method that has some (JVMS 2.11.10). c: whether it is synchronized as well. */
HANDLER(check_monitors)
{
    return m->pc->c || frame_holds_monitor(&m->thread->frames, m->frame) ? slow(m, leave_monitors) : STEP_ON;
}
