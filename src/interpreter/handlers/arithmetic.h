/* arithmetic.h: the bytecodes that compute (JVMS 2.11.3). Each has an instruction of the same name.
 *
 * A comment shows the bytecode's effect on the operand stack, in which b and c are the instruction's
 * operands. The result goes to the slot a. instructions.h says how a handler becomes a case of the switch. */
#include "../machine.h"

#include <math.h>

/* ---- Integers ----
 *
 * Overflow wraps in Java but is undefined in C's signed types, so sums and products are done unsigned.
 * MIN_VALUE / -1 wraps in Java but traps in C, so a divisor of -1 is a case of its own. */

/* ..., b, c -> ..., b + c */
INSTRUCTION(iadd, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B + (uint32_t)INT_C);
}

/* ..., b, c -> ..., b - c */
INSTRUCTION(isub, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B - (uint32_t)INT_C);
}

/* ..., b, c -> ..., b * c */
INSTRUCTION(imul, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B * (uint32_t)INT_C);
}

/* ..., b, c -> ..., b / c */
INSTRUCTION(idiv, BINARY, "iII-")
{
    if (UNLIKELY(INT_C == 0))
        return slow(m, fault_division);
    return give_int(m, UNLIKELY(INT_C == -1) ? -(uint32_t)INT_B : (uint32_t)(INT_B / INT_C));
}

/* ..., b, c -> ..., b % c */
INSTRUCTION(irem, BINARY, "iII-")
{
    if (UNLIKELY(INT_C == 0))
        return slow(m, fault_division);
    return give_int(m, UNLIKELY(INT_C == -1) ? 0 : INT_B % INT_C);
}

/* ..., b -> ..., -b */
INSTRUCTION(ineg, UNARY, "iI--")
{
    return give_int(m, -(uint32_t)INT_B);
}

/* ..., b, c -> ..., b & c */
INSTRUCTION(iand, BINARY, "iII-")
{
    return give_int(m, INT_B & INT_C);
}

/* ..., b, c -> ..., b | c */
INSTRUCTION(ior, BINARY, "iII-")
{
    return give_int(m, INT_B | INT_C);
}

/* ..., b, c -> ..., b ^ c */
INSTRUCTION(ixor, BINARY, "iII-")
{
    return give_int(m, INT_B ^ INT_C);
}

/* ..., b, c -> ..., b << c */
INSTRUCTION(ishl, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B << (INT_C & 31));
}

/* ..., b, c -> ..., b >> c */
INSTRUCTION(ishr, BINARY, "iII-")
{
    return give_int(m, INT_B >> (INT_C & 31));
}

/* ..., b, c -> ..., b >>> c */
INSTRUCTION(iushr, BINARY, "iII-")
{
    return give_int(m, (uint32_t)INT_B >> (INT_C & 31));
}

/* ..., b, c -> ..., b + c */
INSTRUCTION(ladd, BINARY, "jJJ-")
{
    return give_long(m, (uint64_t)LONG_B + (uint64_t)LONG_C);
}

/* ..., b, c -> ..., b - c */
INSTRUCTION(lsub, BINARY, "jJJ-")
{
    return give_long(m, (uint64_t)LONG_B - (uint64_t)LONG_C);
}

/* ..., b, c -> ..., b * c */
INSTRUCTION(lmul, BINARY, "jJJ-")
{
    return give_long(m, (uint64_t)LONG_B * (uint64_t)LONG_C);
}

/* ..., b, c -> ..., b / c */
INSTRUCTION(ldiv, BINARY, "jJJ-")
{
    if (UNLIKELY(LONG_C == 0))
        return slow(m, fault_division);
    return give_long(m, UNLIKELY(LONG_C == -1) ? -(uint64_t)LONG_B : (uint64_t)(LONG_B / LONG_C));
}

/* ..., b, c -> ..., b % c */
INSTRUCTION(lrem, BINARY, "jJJ-")
{
    if (UNLIKELY(LONG_C == 0))
        return slow(m, fault_division);
    return give_long(m, UNLIKELY(LONG_C == -1) ? 0 : LONG_B % LONG_C);
}

/* ..., b -> ..., -b */
INSTRUCTION(lneg, UNARY, "jJ--")
{
    return give_long(m, -(uint64_t)LONG_B);
}

/* ..., b, c -> ..., b & c */
INSTRUCTION(land, BINARY, "jJJ-")
{
    return give_long(m, LONG_B & LONG_C);
}

/* ..., b, c -> ..., b | c */
INSTRUCTION(lor, BINARY, "jJJ-")
{
    return give_long(m, LONG_B | LONG_C);
}

/* ..., b, c -> ..., b ^ c */
INSTRUCTION(lxor, BINARY, "jJJ-")
{
    return give_long(m, LONG_B ^ LONG_C);
}

/* ..., b, c -> ..., b << c */
INSTRUCTION(lshl, BINARY, "jJI-")
{
    return give_long(m, (uint64_t)LONG_B << (INT_C & 63));
}

/* ..., b, c -> ..., b >> c */
INSTRUCTION(lshr, BINARY, "jJI-")
{
    return give_long(m, LONG_B >> (INT_C & 63));
}

/* ..., b, c -> ..., b >>> c */
INSTRUCTION(lushr, BINARY, "jJI-")
{
    return give_long(m, (uint64_t)LONG_B >> (INT_C & 63));
}

/* ---- Floating point ---- */

/* A remainder is exact, so that of two floats can be worked out in doubles. */
ALWAYS_INLINE double remainder_of(Machine *m, double dividend, double divisor)
{
    double result = fmod(dividend, divisor);
    forget_accumulators(m);
    return result;
}

/* ..., b, c -> ..., b + c */
INSTRUCTION(fadd, BINARY, "fFF-")
{
    return give_float(m, FLOAT_B + FLOAT_C);
}

/* ..., b, c -> ..., b - c */
INSTRUCTION(fsub, BINARY, "fFF-")
{
    return give_float(m, FLOAT_B - FLOAT_C);
}

/* ..., b, c -> ..., b * c */
INSTRUCTION(fmul, BINARY, "fFF-")
{
    return give_float(m, FLOAT_B * FLOAT_C);
}

/* ..., b, c -> ..., b / c */
INSTRUCTION(fdiv, BINARY, "fFF-")
{
    return give_float(m, FLOAT_B / FLOAT_C);
}

/* ..., b, c -> ..., b % c */
INSTRUCTION(frem, BINARY, "fFF-")
{
    return give_float(m, (float)remainder_of(m, FLOAT_B, FLOAT_C));
}

/* ..., b -> ..., -b */
INSTRUCTION(fneg, UNARY, "fF--")
{
    return give_float(m, -FLOAT_B);
}

/* ..., b, c -> ..., b + c */
INSTRUCTION(dadd, BINARY, "dDD-")
{
    return give_double(m, DOUBLE_B + DOUBLE_C);
}

/* ..., b, c -> ..., b - c */
INSTRUCTION(dsub, BINARY, "dDD-")
{
    return give_double(m, DOUBLE_B - DOUBLE_C);
}

/* ..., b, c -> ..., b * c */
INSTRUCTION(dmul, BINARY, "dDD-")
{
    return give_double(m, DOUBLE_B * DOUBLE_C);
}

/* ..., b, c -> ..., b / c */
INSTRUCTION(ddiv, BINARY, "dDD-")
{
    return give_double(m, DOUBLE_B / DOUBLE_C);
}

/* ..., b, c -> ..., b % c */
INSTRUCTION(drem, BINARY, "dDD-")
{
    return give_double(m, remainder_of(m, DOUBLE_B, DOUBLE_C));
}

/* ..., b -> ..., -b */
INSTRUCTION(dneg, UNARY, "dD--")
{
    return give_double(m, -DOUBLE_B);
}

/* ---- Comparisons. In C too, every comparison with NaN is false. ---- */

/* ..., b, c -> ..., the sign of b - c */
INSTRUCTION(lcmp, BINARY, "iJJ-")
{
    return give_int(m, (LONG_B > LONG_C) - (LONG_B < LONG_C));
}

/* ..., b, c -> ..., the sign of b - c, or -1 for NaN */
INSTRUCTION(fcmpl, BINARY, "iFF-")
{
    return give_int(m, (FLOAT_B > FLOAT_C) - !(FLOAT_B >= FLOAT_C));
}

/* ..., b, c -> ..., the sign of b - c, or 1 for NaN */
INSTRUCTION(fcmpg, BINARY, "iFF-")
{
    return give_int(m, !(FLOAT_B <= FLOAT_C) - (FLOAT_B < FLOAT_C));
}

/* ..., b, c -> ..., the sign of b - c, or -1 for NaN */
INSTRUCTION(dcmpl, BINARY, "iDD-")
{
    return give_int(m, (DOUBLE_B > DOUBLE_C) - !(DOUBLE_B >= DOUBLE_C));
}

/* ..., b, c -> ..., the sign of b - c, or 1 for NaN */
INSTRUCTION(dcmpg, BINARY, "iDD-")
{
    return give_int(m, !(DOUBLE_B <= DOUBLE_C) - (DOUBLE_B < DOUBLE_C));
}
