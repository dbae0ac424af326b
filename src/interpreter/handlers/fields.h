/* fields.h: getfield, putfield, getstatic, putstatic, and Unsafe's accessors.
 *
 * Each instruction serves for all of those that have its type, by its forms. a is the value, b the object and
 * c the field's offset. Static fields are those of the class's mirror. */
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

/* The bodies of the handlers. A plain access goes through memcpy, because one of Unsafe's can be misaligned.
 */
#define GET_FIELD(type, give) \
    Ref holder = field_holder(m, form); \
    if (holder_is_missing(form, holder)) \
        return slow(m, fault_null); \
    type value; \
    if (form & VOLATILE) \
        __atomic_load((type *)field_address(m, form, holder), &value, __ATOMIC_SEQ_CST); \
    else \
        memcpy(&value, field_address(m, form, holder), sizeof value); \
    return form & UNSAFE && thread_has_faulted(m->thread) ? slow(m, answer_poll) : give(m, value)

#define PUT_FIELD(type, operand) \
    Ref holder = field_holder(m, form); \
    if (holder_is_missing(form, holder)) \
        return slow(m, fault_null); \
    type value = (type)(operand); \
    if (form & VOLATILE) \
        __atomic_store((type *)field_address(m, form, holder), &value, __ATOMIC_SEQ_CST); \
    else \
        memcpy(field_address(m, form, holder), &value, sizeof value); \
    return form & UNSAFE && thread_has_faulted(m->thread) ? slow(m, answer_poll) : STEP_ON

/* ---- getfield: ..., b -> ..., a. A boolean is read as a byte, and a reference as an int. ---- */

INSTRUCTION(get_byte, GET, "iI#-")
{
    GET_FIELD(int8_t, give_int);
}

INSTRUCTION(get_char, GET, "iI#-")
{
    GET_FIELD(uint16_t, give_int);
}

INSTRUCTION(get_short, GET, "iI#-")
{
    GET_FIELD(int16_t, give_int);
}

INSTRUCTION(get_int, GET, "iI#-")
{
    GET_FIELD(int32_t, give_int);
}

INSTRUCTION(get_long, GET, "jI#-")
{
    GET_FIELD(int64_t, give_long);
}

INSTRUCTION(get_float, GET, "fI#-")
{
    GET_FIELD(float, give_float);
}

INSTRUCTION(get_double, GET, "dI#-")
{
    GET_FIELD(double, give_double);
}

/* ---- putfield: ..., b, a -> ... A char is written as a short. ---- */

INSTRUCTION(put_boolean, PUT, "II#-")
{
    PUT_FIELD(int8_t, INT_A & 1);
}

INSTRUCTION(put_byte, PUT, "II#-")
{
    PUT_FIELD(int8_t, INT_A);
}

INSTRUCTION(put_short, PUT, "II#-")
{
    PUT_FIELD(int16_t, INT_A);
}

INSTRUCTION(put_int, PUT, "II#-")
{
    PUT_FIELD(int32_t, INT_A);
}

INSTRUCTION(put_long, PUT, "JI#-")
{
    PUT_FIELD(int64_t, LONG_A);
}

INSTRUCTION(put_float, PUT, "FI#-")
{
    PUT_FIELD(float, FLOAT_A);
}

INSTRUCTION(put_double, PUT, "DI#-")
{
    PUT_FIELD(double, DOUBLE_A);
}

/* Every reference store is a release, so whoever sees an object sees its header and its final fields
 * (JLS 17.5). */
INSTRUCTION(put_reference, PUT, "II#-")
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
