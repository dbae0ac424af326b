/* conversions.h: the bytecodes that convert between primitive types (JVMS 2.11.4). The result goes to slot a.
 */
#include "../machine.h"

#include <math.h>

/* Out of range, C leaves these undefined. Java saturates, and makes NaN 0. */
ALWAYS_INLINE int32_t saturate_to_int(double x)
{
    return LIKELY(fabs(x) < 0x1p31) ? (int32_t)x : x > 0 ? INT32_MAX : x < 0 ? INT32_MIN : 0;
}

ALWAYS_INLINE int64_t saturate_to_long(double x)
{
    return LIKELY(fabs(x) < 0x1p63) ? (int64_t)x : x > 0 ? INT64_MAX : x < 0 ? INT64_MIN : 0;
}

/* ..., b -> ..., (long) b */
INSTRUCTION(i2l, UNARY, "jI--")
{
    return give_long(m, (int64_t)INT_B);
}

/* ..., b -> ..., (float) b */
INSTRUCTION(i2f, UNARY, "fI--")
{
    return give_float(m, (float)INT_B);
}

/* ..., b -> ..., (double) b */
INSTRUCTION(i2d, UNARY, "dI--")
{
    return give_double(m, INT_B);
}

/* ..., b -> ..., (int) b */
INSTRUCTION(l2i, UNARY, "iJ--")
{
    return give_int(m, (uint32_t)LONG_B);
}

/* ..., b -> ..., (float) b */
INSTRUCTION(l2f, UNARY, "fJ--")
{
    return give_float(m, (float)LONG_B);
}

/* ..., b -> ..., (double) b */
INSTRUCTION(l2d, UNARY, "dJ--")
{
    return give_double(m, (double)LONG_B);
}

/* ..., b -> ..., (int) b */
INSTRUCTION(f2i, UNARY, "iF--")
{
    return give_int(m, saturate_to_int(FLOAT_B));
}

/* ..., b -> ..., (long) b */
INSTRUCTION(f2l, UNARY, "jF--")
{
    return give_long(m, saturate_to_long(FLOAT_B));
}

/* ..., b -> ..., (double) b */
INSTRUCTION(f2d, UNARY, "dF--")
{
    return give_double(m, FLOAT_B);
}

/* ..., b -> ..., (int) b */
INSTRUCTION(d2i, UNARY, "iD--")
{
    return give_int(m, saturate_to_int(DOUBLE_B));
}

/* ..., b -> ..., (long) b */
INSTRUCTION(d2l, UNARY, "jD--")
{
    return give_long(m, saturate_to_long(DOUBLE_B));
}

/* ..., b -> ..., (float) b */
INSTRUCTION(d2f, UNARY, "fD--")
{
    return give_float(m, (float)DOUBLE_B);
}

/* ..., b -> ..., (byte) b */
INSTRUCTION(i2b, UNARY, "iI--")
{
    return give_int(m, (int8_t)INT_B);
}

/* ..., b -> ..., (char) b */
INSTRUCTION(i2c, UNARY, "iI--")
{
    return give_int(m, (uint16_t)INT_B);
}

/* ..., b -> ..., (short) b */
INSTRUCTION(i2s, UNARY, "iI--")
{
    return give_int(m, (int16_t)INT_B);
}
