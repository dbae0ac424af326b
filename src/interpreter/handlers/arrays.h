/* arrays.h: element loads and stores, and the library's methods that are much the same.
 *
 * a is the value, b the array and c the index. */
#include "../machine.h"
#include "cjvm/heap.h"

/* Declares `array` and `index`, or leaves the handler. A negative index is a large unsigned one. */
#define CHECK_ELEMENT() \
    if (UNLIKELY(!REF_B)) \
        return slow(m, fault_null); \
    Object *array = object_at(m, REF_B); \
    uint32_t index = INT_C; \
    if (UNLIKELY(index >= (uint32_t)array_length(array))) \
    return slow_with(m, fault_bounds, (int32_t)index)

HANDLER(arraylength)
{
    return UNLIKELY(!REF_B) ? slow(m, fault_null) : give_int(m, array_length(object_at(m, REF_B)));
}

#define ARRAY_LOAD(name, type, give) \
    HANDLER(name) \
    { \
        CHECK_ELEMENT(); \
        return give(m, ELEMENTS(type, array)[index]); \
    }

ARRAY_LOAD(baload, int8_t, give_int)
ARRAY_LOAD(caload, uint16_t, give_int)
ARRAY_LOAD(saload, int16_t, give_int)
ARRAY_LOAD(iaload, int32_t, give_int) /* aaload too */
ARRAY_LOAD(laload, int64_t, give_long)
ARRAY_LOAD(faload, float, give_float)
ARRAY_LOAD(daload, double, give_double)

#define ARRAY_STORE(name, type, value) \
    HANDLER(name) \
    { \
        CHECK_ELEMENT(); \
        ELEMENTS(type, array)[index] = (type)(value); \
        return STEP_ON; \
    }

ARRAY_STORE(bastore, int8_t, class_at(m, REF_B)->component->type == 'Z' ? INT_A & 1 : INT_A)
ARRAY_STORE(sastore, int16_t, INT_A) /* castore too */
ARRAY_STORE(iastore, int32_t, INT_A)
ARRAY_STORE(lastore, int64_t, LONG_A)
ARRAY_STORE(fastore, float, FLOAT_A)
ARRAY_STORE(dastore, double, DOUBLE_A)

HANDLER(aastore)
{
    CHECK_ELEMENT();
    Ref value = REF_A, holder = REF_B;
    const Class *component = class_at(m, holder)->component;
    if (value && component->super && /* An Object[] takes anything. */
        UNLIKELY(
            !class_has_supertype(class_at(m, value), component, (MetaWord)((char *)component - m->base))))
        return slow(m, fault_array_store);
    Ref *element = &ELEMENTS(Ref, array)[index];
    __atomic_store_n(element, value, __ATOMIC_RELEASE);
    write_barrier(m->base, holder, element, value);
    return STEP_ON;
}

/* String.length and String.charAt. The two bytes of d are the offsets of `value` and `coder`. If no
 * constructor has run, `value` is null. charAt then reads a length of 0 from the heap's unused page. */
#define STRING_VALUE(string) FIELD_AT(Ref, string, m->pc->d & 0xff)
#define STRING_CODER(string) FIELD_AT(uint8_t, string, m->pc->d >> 8)

HANDLER(string_length)
{
    if (UNLIKELY(!REF_B))
        return slow(m, fault_null);
    Object *string = object_at(m, REF_B);
    if (UNLIKELY(!STRING_VALUE(string)))
        return slow(m, redo_call);
    return give_int(m, array_length(object_at(m, STRING_VALUE(string))) >> STRING_CODER(string));
}

HANDLER(string_char_at)
{
    if (UNLIKELY(!REF_B))
        return slow(m, fault_null);
    Object *string = object_at(m, REF_B), *value = object_at(m, STRING_VALUE(string));
    uint32_t index = INT_C, size = array_length(value);
    if (LIKELY(STRING_CODER(string) == CODER_LATIN1))
        return LIKELY(index < size) ? give_int(m, ELEMENTS(uint8_t, value)[index]) : slow(m, redo_call);
    return LIKELY(index < size / 2) ? give_int(m, ELEMENTS(uint16_t, value)[index]) : slow(m, redo_call);
}

/* Objects.checkIndex(b, c) */
HANDLER(check_index)
{
    return LIKELY(INT_B >= 0 && INT_B < INT_C) ? give_int(m, INT_B) : slow(m, redo_call);
}
