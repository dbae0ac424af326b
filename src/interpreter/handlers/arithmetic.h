/* arithmetic.h: a = b op c (JVMS 2.11.3, 2.11.4).
 *
 * Java's integers wrap and C's signed ones may not, so sums and products are done unsigned. */
#include "../machine.h"

#include <math.h>

#define COMPUTE(name, give, result) \
    HANDLER(name) \
    { \
        return give(m, result); \
    }

COMPUTE(iadd, give_int, (uint32_t)INT_B + (uint32_t)INT_C)
COMPUTE(isub, give_int, (uint32_t)INT_B - (uint32_t)INT_C)
COMPUTE(imul, give_int, (uint32_t)(INT_B) * (uint32_t)(INT_C))
COMPUTE(ineg, give_int, -(uint32_t)INT_B)
COMPUTE(iand, give_int, (INT_B) & (INT_C))
COMPUTE(ior, give_int, INT_B | INT_C)
COMPUTE(ixor, give_int, INT_B ^ INT_C)
COMPUTE(ishl, give_int, (uint32_t)INT_B << (INT_C & 31))
COMPUTE(ishr, give_int, INT_B >> (INT_C & 31))
COMPUTE(iushr, give_int, (uint32_t)INT_B >> (INT_C & 31))

COMPUTE(ladd, give_long, (uint64_t)LONG_B + (uint64_t)LONG_C)
COMPUTE(lsub, give_long, (uint64_t)LONG_B - (uint64_t)LONG_C)
COMPUTE(lmul, give_long, (uint64_t)(LONG_B) * (uint64_t)(LONG_C))
COMPUTE(lneg, give_long, -(uint64_t)LONG_B)
COMPUTE(land, give_long, (LONG_B) & (LONG_C))
COMPUTE(lor, give_long, LONG_B | LONG_C)
COMPUTE(lxor, give_long, LONG_B ^ LONG_C)
COMPUTE(lshl, give_long, (uint64_t)LONG_B << (INT_C & 63))
COMPUTE(lshr, give_long, LONG_B >> (INT_C & 63))
COMPUTE(lushr, give_long, (uint64_t)LONG_B >> (INT_C & 63))

/* MIN_VALUE / -1 wraps in Java but traps in C, so -1 is a case of its own. */
#define DIVISION(name, type, give, left, right, operator, by_minus_one) \
    HANDLER(name) \
    { \
        type dividend = left, divisor = right; \
        if (UNLIKELY(divisor == 0)) \
            return slow(m, fault_division); \
        return give(m, UNLIKELY(divisor == -1) ? (type)(by_minus_one) : dividend operator divisor); \
    }

DIVISION(idiv, int32_t, give_int, INT_B, INT_C, /, -(uint32_t)dividend)
DIVISION(irem, int32_t, give_int, INT_B, INT_C, %, 0)
DIVISION(ldiv, int64_t, give_long, LONG_B, LONG_C, /, -(uint64_t)dividend)
DIVISION(lrem, int64_t, give_long, LONG_B, LONG_C, %, 0)

/* Exact, so a float's can be worked out in doubles. */
ALWAYS_INLINE double remainder_of(Machine *m, double dividend, double divisor)
{
    double result = fmod(dividend, divisor);
    forget_accumulators(m);
    return result;
}

COMPUTE(fadd, give_float, FLOAT_B + FLOAT_C)
COMPUTE(fsub, give_float, FLOAT_B - FLOAT_C)
COMPUTE(fmul, give_float, (FLOAT_B) * (FLOAT_C))
COMPUTE(fdiv, give_float, FLOAT_B / FLOAT_C)
COMPUTE(frem, give_float, (float)remainder_of(m, FLOAT_B, FLOAT_C))
COMPUTE(fneg, give_float, -FLOAT_B)

COMPUTE(dadd, give_double, DOUBLE_B + DOUBLE_C)
COMPUTE(dsub, give_double, DOUBLE_B - DOUBLE_C)
COMPUTE(dmul, give_double, (DOUBLE_B) * (DOUBLE_C))
COMPUTE(ddiv, give_double, DOUBLE_B / DOUBLE_C)
COMPUTE(drem, give_double, remainder_of(m, DOUBLE_B, DOUBLE_C))
COMPUTE(dneg, give_double, -DOUBLE_B)

/* Out of range, C leaves these undefined. Java saturates, and makes NaN 0. */
ALWAYS_INLINE int32_t saturate_to_int(double x)
{
    return LIKELY(fabs(x) < 0x1p31) ? (int32_t)x : x > 0 ? INT32_MAX : x < 0 ? INT32_MIN : 0;
}

ALWAYS_INLINE int64_t saturate_to_long(double x)
{
    return LIKELY(fabs(x) < 0x1p63) ? (int64_t)x : x > 0 ? INT64_MAX : x < 0 ? INT64_MIN : 0;
}

COMPUTE(i2l, give_long, (int64_t)INT_B)
COMPUTE(i2f, give_float, (float)INT_B)
COMPUTE(i2d, give_double, INT_B)
COMPUTE(l2i, give_int, (uint32_t)LONG_B)
COMPUTE(l2f, give_float, (float)LONG_B)
COMPUTE(l2d, give_double, (double)LONG_B)
COMPUTE(f2i, give_int, saturate_to_int(FLOAT_B))
COMPUTE(f2l, give_long, saturate_to_long(FLOAT_B))
COMPUTE(f2d, give_double, FLOAT_B)
COMPUTE(d2i, give_int, saturate_to_int(DOUBLE_B))
COMPUTE(d2l, give_long, saturate_to_long(DOUBLE_B))
COMPUTE(d2f, give_float, (float)DOUBLE_B)
COMPUTE(i2b, give_int, (int8_t)INT_B)
COMPUTE(i2c, give_int, (uint16_t)INT_B)
COMPUTE(i2s, give_int, (int16_t)INT_B)

/* Every comparison with NaN is false, which gives -1 in the "l" forms and 1 in the "g" forms. */
COMPUTE(lcmp, give_int, (LONG_B > LONG_C) - (LONG_B < LONG_C))
COMPUTE(fcmpl, give_int, (FLOAT_B > FLOAT_C) - !(FLOAT_B >= FLOAT_C))
COMPUTE(fcmpg, give_int, !(FLOAT_B <= FLOAT_C) - (FLOAT_B < FLOAT_C))
COMPUTE(dcmpl, give_int, (DOUBLE_B > DOUBLE_C) - !(DOUBLE_B >= DOUBLE_C))
COMPUTE(dcmpg, give_int, !(DOUBLE_B <= DOUBLE_C) - (DOUBLE_B < DOUBLE_C))

/* Library methods that are one machine instruction. */
COMPUTE(square_root, give_double, sqrt(DOUBLE_B))
COMPUTE(absolute_double, give_double, fabs(DOUBLE_B))
COMPUTE(minimum, give_int, MIN(INT_B, INT_C))
COMPUTE(maximum, give_int, MAX(INT_B, INT_C))
COMPUTE(rotate_left, give_int, (uint32_t)INT_B << (INT_C & 31) | (uint32_t)INT_B >> (-(uint32_t)INT_C & 31))
COMPUTE(rotate_left_wide, give_long,
        (uint64_t)LONG_B << (INT_C & 63) | (uint64_t)LONG_B >> (-(uint32_t)INT_C & 63))
