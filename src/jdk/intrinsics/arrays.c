/* arrays.c: copying, filling and comparing arrays. */
#include "support.h"

/* Copies in range. False, having done nothing, if some element might need a store check. */
static bool copy(Object *to, int32_t at, const Object *from, int32_t start, int32_t count)
{
    const Class *cls = class_of(from);
    if (cls != class_of(to) && !class_is_subtype(cls, class_of(to)))
        return false;
    if (cls->shape == SHAPE_REFERENCE_ARRAY) {
        array_copy_refs(to, at, from, start, count);
    } else {
        int shift = cls->element_shift;
        memmove(ELEMENTS(char, to) + ((size_t)at << shift), ELEMENTS(char, from) + ((size_t)start << shift),
                (size_t)count << shift);
    }
    return true;
}

static Object *array_arg(const Slot *args, int slot)
{
    return args[slot] && class_is_array(class_of(OBJECT_ARG(slot))) ? OBJECT_ARG(slot) : NULL;
}

INTRINSIC(arraycopy)
{
    Object *from = array_arg(args, 0), *to = array_arg(args, 2);
    int32_t start = INT_ARG(1), at = INT_ARG(3), count = INT_ARG(4);
    return has_range(from, start, count) && has_range(to, at, count) && copy(to, at, from, start, count)
               ? DONE
               : DECLINED;
}

static Outcome copy_range(Thread *thread, const Object *from, int32_t start, int32_t end)
{
    if (!has_range(from, start, 0))
        return DECLINED;
    Object *to = try_new_array(thread, class_of(from), (int64_t)end - start);
    if (to)
        copy(to, 0, from, start, MIN(end, array_length(from)) - start);
    return object_outcome(to);
}

INTRINSIC(copy_of)
{
    return copy_range(thread, OBJECT_ARG(0), 0, INT_ARG(1));
}

INTRINSIC(copy_of_range)
{
    return copy_range(thread, OBJECT_ARG(0), INT_ARG(1), INT_ARG(2));
}

/* Object.clone, for arrays. */
INTRINSIC(clone)
{
    const Object *array = array_arg(args, 0);
    return array ? copy_range(thread, array, 0, array_length(array)) : DECLINED;
}

/* reflect.Array.newArray */
INTRINSIC(new_array)
{
    const Class *cls = args[0] ? class_of_mirror(OBJECT_ARG(0))->array_class : NULL;
    return cls ? object_outcome(try_new_array(thread, cls, INT_ARG(1))) : DECLINED;
}

INTRINSIC(array_length)
{
    return array_arg(args, 0) ? int_outcome(array_length(OBJECT_ARG(0))) : DECLINED;
}

#define FILL(type, value) \
    for (int32_t i = start; i < end; i++) \
    ELEMENTS(type, array)[i] = (type)(value)

/* Of references, only null: anything else needs checks and the barrier. */
static Outcome fill(Object *array, int32_t start, int32_t end, const Slot *value)
{
    if (!has_range(array, start, (int64_t)end - start) ||
        (class_of(array)->shape == SHAPE_REFERENCE_ARRAY && *value))
        return DECLINED;
    Slot narrow = *value;
    switch (class_of(array)->element_shift) {
    case 0: memset(ELEMENTS(char, array) + start, (uint8_t)narrow, (size_t)(end - start)); break;
    case 1: FILL(uint16_t, narrow); break;
    case 2: FILL(uint32_t, narrow); break;
    default: FILL(int64_t, long_in(value)); break;
    }
    return DONE;
}

INTRINSIC(fill)
{
    return args[0] ? fill(OBJECT_ARG(0), 0, array_length(OBJECT_ARG(0)), &args[1]) : DECLINED;
}

INTRINSIC(fill_range)
{
    return fill(OBJECT_ARG(0), INT_ARG(1), INT_ARG(2), &args[3]);
}

size_t bytes_mismatch(const uint8_t *x, const uint8_t *y, size_t size)
{
    enum { STRIDE = 256 }; /* The C library is vectorised, but does not say where. */
    size_t i = 0;
    while (i + STRIDE <= size && !memcmp(x + i, y + i, STRIDE))
        i += STRIDE;
    for (uint64_t first, second; i + 8 <= size; i += 8) {
        memcpy(&first, x + i, 8);
        memcpy(&second, y + i, 8);
        if (first != second)
            return i + (size_t)__builtin_ctzll(first ^ second) / 8;
    }
    while (i < size && x[i] == y[i])
        i++;
    return i;
}

/* ArraysSupport.vectorizedMismatch(x, xOffset, y, yOffset, count, shift). -1 says that nothing differs
 * and that no tail is left to compare. */
INTRINSIC(mismatch)
{
    size_t size = (size_t)args[6] << args[7];
    size_t same = bytes_mismatch(unsafe_address(args), unsafe_address(args + 3), size);
    return unless_faulted(thread, int_outcome(same == size ? -1 : (int32_t)(same >> args[7])));
}

/* Arrays.equals, for the integer types. */
INTRINSIC(arrays_equal)
{
    const Object *x = OBJECT_ARG(0), *y = OBJECT_ARG(1);
    if (!x || !y)
        return DECLINED;
    size_t size = (size_t)array_length(x) << class_of(x)->element_shift;
    return int_outcome(array_length(x) == array_length(y) &&
                       !memcmp(ELEMENTS(char, x), ELEMENTS(char, y), size));
}
