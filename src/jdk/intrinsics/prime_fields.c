/* prime_fields.c: the arithmetic under the elliptic curves, in sun.security.util.math.intpoly.
 *
 * An element is a long[] of signed limbs, least significant first. It has many spellings, and the library
 * asks only that a product's limbs be carried to about half of their range, so that a few sums and another
 * product cannot overflow. Nothing here branches on a secret. */
#include "support.h"

#define PACKAGE "sun/security/util/math/intpoly/"
#define UNROLLED _Pragma("GCC unroll 40")

enum { MOST_LIMBS = 19 };

/* 2^power is congruent to the sum of the terms, each factor * 2^exponent. */
typedef struct Prime {
    int limbs, bits, power, term_count;
    struct {
        int factor, exponent;
    } terms[4];
} Prime;

#define PRIMES(X) \
    X(P256, 10, 26, 256, 4, {{1, 224}, {-1, 192}, {-1, 96}, {1, 0}}) \
    X(P384, 14, 28, 384, 4, {{1, 128}, {1, 96}, {-1, 32}, {1, 0}}) \
    X(P521, 19, 28, 521, 1, {{1, 0}}) \
    X(25519, 10, 26, 255, 1, {{19, 0}}) \
    X(448, 16, 28, 448, 2, {{1, 224}, {1, 0}})

/* Limbs are unsigned here, so that overflow wraps as in Java. */
ALWAYS_INLINE uint64_t shift_down(uint64_t limb, int count)
{
    return (uint64_t)((int64_t)limb >> count);
}

/* Leaves each limb below `top` within half of its range. */
ALWAYS_INLINE void carry_up_to(const Prime *prime, uint64_t *limbs, int top)
{
    UNROLLED
    for (int i = 0; i < top; i++) {
        uint64_t carry = shift_down(limbs[i] + ((uint64_t)1 << (prime->bits - 1)), prime->bits);
        limbs[i] -= carry << prime->bits;
        limbs[i + 1] += carry;
    }
}

/* Replaces a limb that is too high by the prime's terms. */
ALWAYS_INLINE void fold(const Prime *prime, uint64_t *limbs, int high)
{
    UNROLLED
    for (int t = 0; t < prime->term_count; t++) {
        int place = high * prime->bits - prime->power + prime->terms[t].exponent;
        int at = place / prime->bits, shift = place % prime->bits;
        uint64_t value = limbs[high] * (uint64_t)prime->terms[t].factor;
        limbs[at] += (value << shift) & (((uint64_t)1 << prime->bits) - 1);
        limbs[at + 1] += shift_down(value, prime->bits - shift);
    }
    limbs[high] = 0;
}

/* `limbs` has one more than the prime, which is 0. */
ALWAYS_INLINE void reduce_into(const Prime *prime, uint64_t *limbs, uint64_t *result)
{
    carry_up_to(prime, limbs, prime->limbs);
    fold(prime, limbs, prime->limbs);
    carry_up_to(prime, limbs, prime->limbs - 1);
    memcpy(result, limbs, prime->limbs * sizeof *limbs);
}

static uint64_t *limbs_of(Ref array, int count)
{
    return array && array_length(ref_decode(array)) == count ? ELEMENTS(uint64_t, ref_decode(array)) : NULL;
}

ALWAYS_INLINE Outcome multiply(const Prime *prime, Ref first, Ref second, Ref product)
{
    int count = prime->limbs;
    uint64_t *x = limbs_of(first, count), *y = limbs_of(second, count), *result = limbs_of(product, count);
    if (!x || !y || !result)
        return DECLINED;
    uint64_t limbs[2 * MOST_LIMBS] = {0};
    for (int i = 0; i < count; i++) {
        UNROLLED
        for (int j = 0; j < count; j++)
            limbs[i + j] += x[i] * y[j];
    }
    carry_up_to(prime, limbs, 2 * count - 1);
    UNROLLED
    for (int high = 2 * count - 1; high >= count; high--)
        fold(prime, limbs, high);
    reduce_into(prime, limbs, result);
    return DONE;
}

ALWAYS_INLINE Outcome scale(const Prime *prime, Ref element, int64_t factor)
{
    uint64_t *x = limbs_of(element, prime->limbs), limbs[MOST_LIMBS + 1] = {0};
    if (!x)
        return DECLINED;
    for (int i = 0; i < prime->limbs; i++)
        limbs[i] = x[i] * (uint64_t)factor;
    reduce_into(prime, limbs, x);
    return DONE;
}

/* The same code for each prime, with its constants folded in. */
#define X(name, ...) \
    static const Prime prime_##name = {__VA_ARGS__}; \
    static Outcome multiply_##name(Ref first, Ref second, Ref product) \
    { \
        return multiply(&prime_##name, first, second, product); \
    } \
    static Outcome scale_##name(Ref element, int64_t factor) \
    { \
        return scale(&prime_##name, element, factor); \
    } \
    DEFINE_INTRINSIC(field_multiply_##name, args[0] ? multiply_##name(args[1], args[2], args[3]) : DECLINED) \
    DEFINE_INTRINSIC(field_square_##name, args[0] ? multiply_##name(args[1], args[1], args[2]) : DECLINED) \
    DEFINE_INTRINSIC(field_reduce_##name, args[0] ? scale_##name(args[1], 1) : DECLINED)
PRIMES(X)
#undef X

/* multByInt(limbs, factor) */
INTRINSIC(field_scale)
{
#define X(name, ...) \
    if (args[0] && IS_BOOT_CLASS(class_of(OBJECT_ARG(0)), PACKAGE "IntegerPolynomial" #name)) \
        return scale_##name(args[1], LONG_ARG(2));
    PRIMES(X)
#undef X
    return DECLINED;
}

/* ---- P-256 in Montgomery's form, where a JDK has that: five unsigned limbs of 52 bits ---- */

enum { MONTGOMERY_LIMBS = 5, MONTGOMERY_BITS = 52 };

#define MONTGOMERY_MASK (((uint64_t)1 << MONTGOMERY_BITS) - 1)

/* mult(x, y, result) gives x * y / 2^260. The prime is -1 modulo 2^52, so a limb is its own multiplier. */
INTRINSIC(field_multiply_montgomery)
{
    static const uint64_t prime[] = {MONTGOMERY_MASK, 0xfffffffffff, 0, 0x1000000000, 0xffffffff0000};
    uint64_t *x = limbs_of(args[1], MONTGOMERY_LIMBS), *y = limbs_of(args[2], MONTGOMERY_LIMBS);
    uint64_t *result = limbs_of(args[3], MONTGOMERY_LIMBS);
    if (!args[0] || !x || !y || !result)
        return DECLINED;
    unsigned __int128 sums[2 * MONTGOMERY_LIMBS] = {0};
    UNROLLED
    for (int i = 0; i < MONTGOMERY_LIMBS; i++) {
        uint64_t multiplier = ((uint64_t)sums[i] + x[i] * y[0]) & MONTGOMERY_MASK;
        UNROLLED
        for (int j = 0; j < MONTGOMERY_LIMBS; j++)
            sums[i + j] += (unsigned __int128)x[i] * y[j] + (unsigned __int128)multiplier * prime[j];
        sums[i + 1] += sums[i] >> MONTGOMERY_BITS;
    }
    uint64_t whole[MONTGOMERY_LIMBS], less[MONTGOMERY_LIMBS], borrow = 0;
    unsigned __int128 carry = 0;
    for (int i = 0; i < MONTGOMERY_LIMBS; i++) {
        uint64_t mask = i < MONTGOMERY_LIMBS - 1 ? MONTGOMERY_MASK : UINT64_MAX;
        carry += sums[MONTGOMERY_LIMBS + i];
        whole[i] = (uint64_t)carry & mask;
        carry >>= MONTGOMERY_BITS;
        borrow = whole[i] - prime[i] + shift_down(borrow, MONTGOMERY_BITS);
        less[i] = borrow & mask;
    }
    uint64_t too_small = shift_down(borrow, 63);
    for (int i = 0; i < MONTGOMERY_LIMBS; i++)
        result[i] = (whole[i] & too_small) | (less[i] & ~too_small);
    return DONE;
}

/* ---- What all fields share ---- */

#define ELEMENT_FIELD(type, element, name) \
    FIELD_AT(type, element, FIELD(PACKAGE "IntegerPolynomial$Element", name))

/* JDKs differ in when they refuse or reduce a summand. None does so below this many additions. */
static int32_t most_additions(const Object *field)
{
    static _Atomic uint32_t offset;
    if (!offset)
        offset = boot_field_offset(PACKAGE "IntegerPolynomial", "maxAdds")
                     ?: boot_field_offset(PACKAGE "IntegerPolynomial", "maxAddsMul");
    return MAX(FIELD_AT(int32_t, field, offset), 1);
}

/* setSum and setDifference(element, other) */
ALWAYS_INLINE Outcome add(const Slot *args, int64_t sign)
{
    Object *element = OBJECT_ARG(0), *other = OBJECT_ARG(1);
    if (!element || !other || !class_is_subtype(class_of(other), class_of(element)->super))
        return DECLINED;
    Ref field = ELEMENT_FIELD(Ref, element, "this$0"), array = ELEMENT_FIELD(Ref, element, "limbs");
    int32_t additions =
        MAX(ELEMENT_FIELD(int32_t, element, "numAdds"), ELEMENT_FIELD(int32_t, other, "numAdds"));
    if (!field || !array || field != ELEMENT_FIELD(Ref, other, "this$0") ||
        additions >= most_additions(ref_decode(field)))
        return DECLINED;
    int count = array_length(ref_decode(array));
    uint64_t *x = limbs_of(array, count), *y = limbs_of(ELEMENT_FIELD(Ref, other, "limbs"), count);
    if (!y)
        return DECLINED;
    for (int i = 0; i < count; i++)
        x[i] += (uint64_t)sign * y[i];
    ELEMENT_FIELD(int32_t, element, "numAdds") = additions + 1;
    return object_outcome(element);
}

DEFINE_INTRINSIC(field_add, add(args, 1))
DEFINE_INTRINSIC(field_subtract, add(args, -1))

/* conditionalAssign and conditionalSwap(bit, x, y) */
ALWAYS_INLINE Outcome choose(const Slot *args, bool swap)
{
    int count = args[1] ? array_length(OBJECT_ARG(1)) : 0;
    uint64_t *x = limbs_of(args[1], count), *y = limbs_of(args[2], count), mask = (uint64_t)(int32_t)-args[0];
    if (!x || !y)
        return DECLINED;
    for (int i = 0; i < count; i++) {
        uint64_t change = mask & (x[i] ^ y[i]);
        x[i] ^= change;
        if (swap)
            y[i] ^= change;
    }
    return DONE;
}

DEFINE_INTRINSIC(field_assign_if, choose(args, false))
DEFINE_INTRINSIC(field_swap_if, choose(args, true))
