/* big_integer.c: the inner loops of BigInteger. A magnitude is an int[], most significant word first. */
#include "support.h"

#define WORDS(slot) ELEMENTS(uint32_t, OBJECT_ARG(slot))

/* Adds x times `factor` to the `count` words that end just before `sum_end`. Returns the carry. */
static uint32_t add_product(uint32_t *sum_end, const uint32_t *x, int32_t count, uint32_t factor)
{
    uint64_t carry = 0;
    while (count--) {
        carry += (uint64_t)x[count] * factor + *--sum_end;
        *sum_end = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

/* The product goes in the first words of z, or of a new array if that is too short. */
static Outcome multiply(Thread *thread, Object *x, int32_t x_count, Object *y, int32_t y_count, Object *z)
{
    if (!has_range(x, 0, x_count) || !has_range(y, 0, y_count) || !x_count || !y_count || z == x || z == y)
        return DECLINED;
    if (!has_range(z, 0, (int64_t)x_count + y_count))
        z = try_new_array(thread, vm->known.int_array, (int64_t)x_count + y_count);
    if (!z)
        return DECLINED;
    uint32_t *product = ELEMENTS(uint32_t, z);
    memset(product + y_count, 0, x_count * sizeof *product);
    for (int32_t i = y_count - 1; i >= 0; i--)
        product[i] =
            add_product(product + i + 1 + x_count, ELEMENTS(uint32_t, x), x_count, ELEMENTS(uint32_t, y)[i]);
    return object_outcome(z);
}

INTRINSIC(multiply_to_len)
{
    return multiply(thread, OBJECT_ARG(0), INT_ARG(1), OBJECT_ARG(2), INT_ARG(3), OBJECT_ARG(4));
}

/* implSquareToLen(x, count, z, z_count) */
INTRINSIC(square_to_len)
{
    if (!has_range(OBJECT_ARG(2), 0, INT_ARG(3)) || INT_ARG(3) != 2 * (int64_t)INT_ARG(1))
        return DECLINED;
    return multiply(thread, OBJECT_ARG(0), INT_ARG(1), OBJECT_ARG(0), INT_ARG(1), OBJECT_ARG(2));
}

/* implMulAdd(sum, x, words_below, count, factor) */
INTRINSIC(multiply_add)
{
    int32_t count = INT_ARG(3);
    if (!has_range(OBJECT_ARG(0), INT_ARG(2), count) || !has_range(OBJECT_ARG(1), 0, count))
        return DECLINED;
    return int_outcome(
        (int32_t)add_product(WORDS(0) + array_length(OBJECT_ARG(0)) - INT_ARG(2), WORDS(1), count, args[4]));
}

/* MutableBigInteger.mulsub(rest, x, factor, count, at), the step of long division: takes x times
 * `factor` from the words of `rest` after `at`, and gives the borrow. */
INTRINSIC(multiply_subtract)
{
    int32_t count = INT_ARG(4);
    if (!has_range(OBJECT_ARG(1), (int64_t)INT_ARG(5) + 1, count) || !has_range(OBJECT_ARG(2), 0, count))
        return DECLINED;
    uint32_t *rest = WORDS(1) + INT_ARG(5) + 1;
    const uint32_t *x = WORDS(2);
    uint64_t borrow = 0;
    while (count--) {
        uint64_t product = (uint64_t)x[count] * args[3] + borrow;
        borrow = (product >> 32) + (rest[count] < (uint32_t)product);
        rest[count] -= (uint32_t)product;
    }
    return int_outcome((int32_t)borrow);
}
