/* arrays.h: the bytecodes that read and write arrays. What is read goes to the slot a. */
#include "../machine.h"
#include "cjvm/heap.h"

/* Declares `array` and `index` from the operands b and c, or leaves the handler. A negative index is a large
 * unsigned one. */
#define CHECK_ELEMENT() \
    if (UNLIKELY(!REF_B)) \
        return slow(m, fault_null); \
    Object *array = object_at(m, REF_B); \
    uint32_t index = INT_C; \
    if (UNLIKELY(index >= (uint32_t)array_length(array))) \
    return slow_with(m, fault_bounds, (int32_t)index)

/* ..., b -> ..., b.length */
INSTRUCTION(arraylength, UNARY, "iI--")
{
    return UNLIKELY(!REF_B) ? slow(m, fault_null) : give_int(m, array_length(object_at(m, REF_B)));
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(baload, BINARY, "iII-")
{
    CHECK_ELEMENT();
    return give_int(m, ELEMENTS(int8_t, array)[index]);
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(caload, BINARY, "iII-")
{
    CHECK_ELEMENT();
    return give_int(m, ELEMENTS(uint16_t, array)[index]);
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(saload, BINARY, "iII-")
{
    CHECK_ELEMENT();
    return give_int(m, ELEMENTS(int16_t, array)[index]);
}

/* ..., b, c -> ..., b[c]
 * It serves for aaload too. */
INSTRUCTION(iaload, BINARY, "iII-")
{
    CHECK_ELEMENT();
    return give_int(m, ELEMENTS(int32_t, array)[index]);
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(laload, BINARY, "jII-")
{
    CHECK_ELEMENT();
    return give_long(m, ELEMENTS(int64_t, array)[index]);
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(faload, BINARY, "fII-")
{
    CHECK_ELEMENT();
    return give_float(m, ELEMENTS(float, array)[index]);
}

/* ..., b, c -> ..., b[c] */
INSTRUCTION(daload, BINARY, "dII-")
{
    CHECK_ELEMENT();
    return give_double(m, ELEMENTS(double, array)[index]);
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(bastore, STORE, "III-")
{
    CHECK_ELEMENT();
    ELEMENTS(int8_t, array)[index] = (int8_t)(class_at(m, REF_B)->component->type == 'Z' ? INT_A & 1 : INT_A);
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a
 * It serves for castore too. */
INSTRUCTION(sastore, STORE, "III-")
{
    CHECK_ELEMENT();
    ELEMENTS(int16_t, array)[index] = (int16_t)INT_A;
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(iastore, STORE, "III-")
{
    CHECK_ELEMENT();
    ELEMENTS(int32_t, array)[index] = INT_A;
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(lastore, STORE, "JII-")
{
    CHECK_ELEMENT();
    ELEMENTS(int64_t, array)[index] = LONG_A;
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(fastore, STORE, "FII-")
{
    CHECK_ELEMENT();
    ELEMENTS(float, array)[index] = FLOAT_A;
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(dastore, STORE, "DII-")
{
    CHECK_ELEMENT();
    ELEMENTS(double, array)[index] = DOUBLE_A;
    return STEP_ON;
}

/* ..., b, c, a -> ...   b[c] = a */
INSTRUCTION(aastore, STORE, "III-")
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
