/* fields.h: getfield, putfield, getstatic, putstatic, and Unsafe's accessors.
 *
 * a is the value, b the object and c the offset. Static fields are those of the class's mirror. */
#include "../machine.h"
#include "cjvm/thread.h"

ALWAYS_INLINE Ref field_holder(Machine *m, Form form)
{
    return form & STATIC ? *META(Ref, b) : REF_B;
}

ALWAYS_INLINE bool holder_is_missing(Form form, Ref holder)
{
    return !(form & (STATIC | UNSAFE)) && UNLIKELY(!holder);
}

ALWAYS_INLINE void *field_address(Machine *m, Form form, Ref holder)
{
    if (form & UNSAFE)
        return (void *)((holder ? (uintptr_t)object_at(m, holder) : 0) + (uintptr_t)SLOT(SlotLong, c));
    return (char *)object_at(m, holder) + m->pc->c;
}

/* A plain access goes through memcpy, because one of Unsafe's can be misaligned. */
#define GETTER(name, type, give) \
    HANDLER(name) \
    { \
        Ref holder = field_holder(m, form); \
        if (holder_is_missing(form, holder)) \
            return slow(m, fault_null); \
        type value; \
        if (form & VOLATILE) \
            __atomic_load((type *)field_address(m, form, holder), &value, __ATOMIC_SEQ_CST); \
        else \
            memcpy(&value, field_address(m, form, holder), sizeof value); \
        return form & UNSAFE && thread_has_faulted(m->thread) ? slow(m, answer_poll) : give(m, value); \
    }

GETTER(get_byte, int8_t, give_int)
GETTER(get_char, uint16_t, give_int)
GETTER(get_short, int16_t, give_int)
GETTER(get_int, int32_t, give_int)
GETTER(get_long, int64_t, give_long)
GETTER(get_float, float, give_float)
GETTER(get_double, double, give_double)

#define SETTER(name, type, operand) \
    HANDLER(name) \
    { \
        Ref holder = field_holder(m, form); \
        if (holder_is_missing(form, holder)) \
            return slow(m, fault_null); \
        type value = (type)(operand); \
        if (form & VOLATILE) \
            __atomic_store((type *)field_address(m, form, holder), &value, __ATOMIC_SEQ_CST); \
        else \
            memcpy(field_address(m, form, holder), &value, sizeof value); \
        return form & UNSAFE && thread_has_faulted(m->thread) ? slow(m, answer_poll) : STEP_ON; \
    }

SETTER(put_boolean, int8_t, INT_A & 1)
SETTER(put_byte, int8_t, INT_A)
SETTER(put_short, int16_t, INT_A)
SETTER(put_int, int32_t, INT_A)
SETTER(put_long, int64_t, LONG_A)
SETTER(put_float, float, FLOAT_A)
SETTER(put_double, double, DOUBLE_A)

/* Every reference store is a release, so whoever sees an object sees its header and its final fields
 * (JLS 17.5). */
HANDLER(put_reference)
{
    Ref holder = field_holder(m, form), value = REF_A;
    if (holder_is_missing(form, holder))
        return slow(m, fault_null);
    Ref *field = field_address(m, form, holder);
    __atomic_store_n(field, value, form & VOLATILE ? __ATOMIC_SEQ_CST : __ATOMIC_RELEASE);
    if (holder)
        write_barrier(m->base, holder, field, value);
    return STEP_ON;
}
