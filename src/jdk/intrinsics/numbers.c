/* numbers.c: intrinsics of Math, Integer and Long. */
#include "support.h"

#include <math.h>

/* Math allows an error of one ulp, which the C library keeps to. C and Java differ on some cases with
 * an infinity or a NaN, so those are declined. */
#define MATH(name) \
    INTRINSIC(name) \
    { \
        double result = name(DOUBLE_ARG(0)); \
        return isfinite(result) ? double_outcome(result) : DECLINED; \
    }

/* Beyond this glibc reduces an angle too coarsely, and near a multiple of pi/2 is wrong by many ulps. */
#define LARGEST_ANGLE 1e8
#define TRIGONOMETRIC(name) \
    INTRINSIC(name) \
    { \
        return fabs(DOUBLE_ARG(0)) <= LARGEST_ANGLE ? double_outcome(name(DOUBLE_ARG(0))) : DECLINED; \
    }

TRIGONOMETRIC(sin)
TRIGONOMETRIC(cos)
TRIGONOMETRIC(tan)
MATH(exp)
MATH(log)
MATH(floor)
MATH(ceil)
MATH(rint)

INTRINSIC(pow)
{
    double base = DOUBLE_ARG(0), exponent = DOUBLE_ARG(2);
    double result = exponent == 2                 ? base * base
                    : exponent == 0.5 && base > 0 ? sqrt(base)
                                                  : pow(base, exponent);
    return isfinite(exponent) && isfinite(result) ? double_outcome(result) : DECLINED;
}

INTRINSIC(fma)
{
    return double_outcome(fma(DOUBLE_ARG(0), DOUBLE_ARG(2), DOUBLE_ARG(4)));
}

/* Halves go up. Adding 0.5 first would round twice. */
INTRINSIC(round)
{
    double x = DOUBLE_ARG(0), below = floor(x);
    return fabs(x) < 0x1p62 ? long_outcome((int64_t)below + (x - below >= 0.5)) : DECLINED;
}

/* NaN and equal values, which may be zeros of two signs, are declined. */
INTRINSIC(min_double)
{
    double x = DOUBLE_ARG(0), y = DOUBLE_ARG(2);
    return islessgreater(x, y) ? double_outcome(MIN(x, y)) : DECLINED;
}

INTRINSIC(max_double)
{
    double x = DOUBLE_ARG(0), y = DOUBLE_ARG(2);
    return islessgreater(x, y) ? double_outcome(MAX(x, y)) : DECLINED;
}

WITH_POPCNT static Outcome count_bits(uint64_t bits)
{
    return int_outcome(__builtin_popcountll(bits));
}

DEFINE_INTRINSIC(multiply_high, long_outcome((int64_t)((__int128)LONG_ARG(0) * LONG_ARG(2) >> 64)))
DEFINE_INTRINSIC(multiply_high_unsigned,
                 long_outcome((int64_t)((unsigned __int128)(uint64_t)LONG_ARG(0) * (uint64_t)LONG_ARG(2) >>
                                        64)))
DEFINE_INTRINSIC(leading_zeros_int, int_outcome(args[0] ? __builtin_clz(args[0]) : 32))
DEFINE_INTRINSIC(leading_zeros_long, int_outcome(LONG_ARG(0) ? __builtin_clzll(LONG_ARG(0)) : 64))
DEFINE_INTRINSIC(trailing_zeros_int, int_outcome(args[0] ? __builtin_ctz(args[0]) : 32))
DEFINE_INTRINSIC(trailing_zeros_long, int_outcome(LONG_ARG(0) ? __builtin_ctzll(LONG_ARG(0)) : 64))
DEFINE_INTRINSIC(bit_count_int, HAS_POPCNT ? count_bits(args[0]) : DECLINED)
DEFINE_INTRINSIC(bit_count_long, HAS_POPCNT ? count_bits((uint64_t)LONG_ARG(0)) : DECLINED)
DEFINE_INTRINSIC(reverse_bytes_int, int_outcome((int32_t)__builtin_bswap32(args[0])))
DEFINE_INTRINSIC(reverse_bytes_long, long_outcome((int64_t)__builtin_bswap64(LONG_ARG(0))))
