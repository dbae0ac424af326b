/* library.h: methods of the class library that are one instruction. The result goes to slot a.
 *
 * Where the method would throw, or do anything unusual, redo_call runs the method itself. */
#include "../machine.h"
#include "cjvm/heap.h"

#include <math.h>

/* Math.sqrt(b) */
INSTRUCTION(square_root, UNARY, "dD--")
{
    return give_double(m, sqrt(DOUBLE_B));
}

/* Math.abs(b) */
INSTRUCTION(absolute_double, UNARY, "dD--")
{
    return give_double(m, fabs(DOUBLE_B));
}

/* Math.min(b, c) */
INSTRUCTION(minimum, BINARY, "iII-")
{
    return give_int(m, MIN(INT_B, INT_C));
}

/* Math.max(b, c) */
INSTRUCTION(maximum, BINARY, "iII-")
{
    return give_int(m, MAX(INT_B, INT_C));
}

/* Integer.rotateLeft(b, c) */
INSTRUCTION(rotate_left, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B << (INT_C & 31) | (uint32_t)INT_B >> (-(uint32_t)INT_C & 31));
}

/* Long.rotateLeft(b, c) */
INSTRUCTION(rotate_left_wide, BINARY, "jJI-")
{
    return give_long(m, (uint64_t)LONG_B << (INT_C & 63) | (uint64_t)LONG_B >> (-(uint32_t)INT_C & 63));
}

/* In the next two, the two bytes of d are the offsets of `value` and `coder`. If no
 * constructor has run, `value` is null. charAt then reads a length of 0 from the heap's unused page. */
#define STRING_VALUE(string) FIELD_AT(Ref, string, m->pc->d & 0xff)
#define STRING_CODER(string) FIELD_AT(uint8_t, string, m->pc->d >> 8)

/* b.length() */
INSTRUCTION(string_length, UNARY, "iI-#")
{
    if (UNLIKELY(!REF_B))
        return slow(m, fault_null);
    Object *string = object_at(m, REF_B);
    if (UNLIKELY(!STRING_VALUE(string)))
        return slow(m, redo_call);
    return give_int(m, array_length(object_at(m, STRING_VALUE(string))) >> STRING_CODER(string));
}

/* b.charAt(c) */
INSTRUCTION(string_char_at, BINARY, "iII#")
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
INSTRUCTION(check_index, BINARY, "iII-")
{
    return LIKELY(INT_B >= 0 && INT_B < INT_C) ? give_int(m, INT_B) : slow(m, redo_call);
}

/* b.getClass() */
INSTRUCTION(get_class, UNARY, "iI--")
{
    return LIKELY(REF_B) ? give_int(m, *class_at(m, REF_B)->mirror) : slow(m, fault_null);
}
