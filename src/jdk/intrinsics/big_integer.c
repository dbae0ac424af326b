/* big_integer.c: the inner loops of BigInteger and MutableBigInteger.
 *
 * A magnitude is a run of 32-bit words, most significant first. Work that is quadratic is done on a copy in
 * 64-bit limbs, least significant first, which takes a quarter of the multiplications. */
#include "support.h"

#define WORDS(slot) ELEMENTS(uint32_t, OBJECT_ARG(slot))

typedef unsigned __int128 Wide;

enum { MOST_WORDS = 512, MOST_LIMBS = MOST_WORDS / 2 };
enum { MOST_PRODUCTS = 1 << 22 }; /* A few milliseconds, for which other threads may have to wait. */

/* ---- Limbs ---- */

/* Returns the number of limbs. */
static int limbs_from_words(uint64_t *limbs, const uint32_t *words, int count)
{
    int size = 0;
    for (; count > 1; count -= 2)
        limbs[size++] = (uint64_t)words[count - 2] << 32 | words[count - 1];
    if (count)
        limbs[size++] = words[0];
    return size;
}

static void limbs_to_words(uint32_t *words, const uint64_t *limbs, int count)
{
    for (int i = 0; i < count; i++)
        words[count - 1 - i] = (uint32_t)(limbs[i / 2] >> i % 2 * 32);
}

/* Adds x times `factor` to the first `size` limbs of `sum`, and returns the carry. */
static uint64_t limbs_add_product(uint64_t *sum, const uint64_t *x, int size, uint64_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < size; i++) {
        Wide total = (Wide)x[i] * factor + sum[i] + carry;
        sum[i] = (uint64_t)total;
        carry = (uint64_t)(total >> 64);
    }
    return carry;
}

static void limbs_multiply(uint64_t *product, const uint64_t *x, int x_size, const uint64_t *y, int y_size)
{
    memset(product, 0, x_size * sizeof *product);
    for (int i = 0; i < y_size; i++)
        product[i + x_size] = limbs_add_product(product + i, x, x_size, y[i]);
}

static void limbs_subtract(uint64_t *x, const uint64_t *y, int size)
{
    uint64_t borrow = 0;
    for (int i = 0; i < size; i++) {
        Wide difference = (Wide)x[i] - y[i] - borrow;
        x[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 127);
    }
}

static int limbs_compare(const uint64_t *x, const uint64_t *y, int size)
{
    while (size--)
        if (x[size] != y[size])
            return x[size] < y[size] ? -1 : 1;
    return 0;
}

/* ---- Products ---- */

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

static void multiply_words(uint32_t *product, const uint32_t *x, int32_t x_count, const uint32_t *y,
                           int32_t y_count)
{
    if (MIN(x_count, y_count) >= 4 && MAX(x_count, y_count) <= MOST_WORDS) {
        uint64_t first[MOST_LIMBS], second[MOST_LIMBS], limbs[2 * MOST_LIMBS];
        limbs_multiply(limbs, first, limbs_from_words(first, x, x_count), second,
                       limbs_from_words(second, y, y_count));
        limbs_to_words(product, limbs, x_count + y_count);
        return;
    }
    memset(product + y_count, 0, x_count * sizeof *product);
    for (int32_t i = y_count - 1; i >= 0; i--)
        product[i] = add_product(product + i + 1 + x_count, x, x_count, y[i]);
}

/* The product goes in the first words of z, or of a new array if that is too short. */
static Outcome multiply(Thread *thread, Object *x, int32_t x_count, Object *y, int32_t y_count, Object *z)
{
    if (!has_range(x, 0, x_count) || !has_range(y, 0, y_count) || !x_count || !y_count || z == x || z == y ||
        (int64_t)x_count * y_count > MOST_PRODUCTS)
        return DECLINED;
    if (!has_range(z, 0, (int64_t)x_count + y_count))
        z = try_new_array(thread, vm->known.int_array, (int64_t)x_count + y_count);
    if (z)
        multiply_words(ELEMENTS(uint32_t, z), ELEMENTS(uint32_t, x), x_count, ELEMENTS(uint32_t, y), y_count);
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

/* Stores x times `factor` plus `addend` in `count` words, and returns the carry. */
static uint32_t scale_words(uint32_t *to, const uint32_t *x, int32_t count, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    while (count--) {
        carry += (uint64_t)x[count] * factor;
        to[count] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

/* destructiveMulAdd(x, factor, addend), the step of reading digits. */
INTRINSIC(scale_and_add)
{
    if (!has_range(OBJECT_ARG(0), 0, 1))
        return DECLINED;
    scale_words(WORDS(0), WORDS(0), array_length(OBJECT_ARG(0)), args[1], args[2]);
    return DONE;
}

/* The first of `words` is reserved for a carry. Gives that array if there was a carry, and otherwise a copy
 * without that word. */
static Object *with_carry(Thread *thread, Object *words, uint32_t carry)
{
    ELEMENTS(uint32_t, words)[0] = carry;
    Object *fitted = carry ? words : try_new_array(thread, vm->known.int_array, array_length(words) - 1);
    if (fitted && !carry)
        memcpy(ELEMENTS(uint32_t, fitted), ELEMENTS(uint32_t, words) + 1,
               array_length(fitted) * sizeof(uint32_t));
    return fitted;
}

/* A BigInteger of that magnitude, unless it is NULL. */
static Outcome number_outcome(Thread *thread, Object *words, int32_t sign)
{
    static _Atomic(const Class *) cls;
    if (!cls)
        cls = class_find_loaded(vm->boot_loader, symbol_of("java/math/BigInteger"));
    Object *number = words ? try_new(thread, cls, cls->instance_size) : NULL;
    if (number) {
        FIELD_AT(int32_t, number, FIELD("java/math/BigInteger", "signum")) = sign;
        field_store_ref(number, FIELD("java/math/BigInteger", "mag"), words);
    }
    return object_outcome(number);
}

/* multiplyByInt(x, factor, sign). */
INTRINSIC(multiply_by_word)
{
    if (!has_range(OBJECT_ARG(0), 0, 1) || !args[1])
        return DECLINED;
    int32_t count = array_length(OBJECT_ARG(0));
    Object *words = try_new_array(thread, vm->known.int_array, (int64_t)count + 1);
    if (words)
        words = with_carry(thread, words,
                           scale_words(ELEMENTS(uint32_t, words) + 1, WORDS(0), count, args[1], 0));
    return number_outcome(thread, words, INT_ARG(2));
}

/* squareToomCook3(number), for sizes at which long multiplication in C keeps up with it. On later JDKs the
 * library's method also asks for the common ForkJoinPool, which would keep BigDecimal, whose initialiser
 * squares such numbers, out of a snapshot. */
INTRINSIC(square_large)
{
    enum { MOST_SQUARED_WORDS = 2560 };
    const Object *x = args[0] ? field_load_ref(OBJECT_ARG(0), FIELD("java/math/BigInteger", "mag")) : NULL;
    if (!has_range(x, 0, 1) || array_length(x) > MOST_SQUARED_WORDS)
        return DECLINED;
    int32_t count = array_length(x);
    Object *words = try_new_array(thread, vm->known.int_array, 2 * (int64_t)count);
    if (!words)
        return DECLINED;
    AUTO_FREE uint64_t *limbs = checked_calloc(3 * (size_t)(count + 1) / 2, sizeof *limbs);
    int size = limbs_from_words(limbs, ELEMENTS(uint32_t, x), count);
    limbs_multiply(limbs + size, limbs, size, limbs, size);
    limbs_to_words(ELEMENTS(uint32_t, words), limbs + size, 2 * count);
    return number_outcome(thread, with_carry(thread, words, ELEMENTS(uint32_t, words)[0]), 1);
}

/* The step of modPow: x * y / 2^(32 * count) modulo n. `rest` is (n, count, -1 / n, result). */
static Outcome montgomery_multiply(const Object *first, const Object *second, const Slot *rest)
{
    Object *modulus = ref_decode(rest[0]), *result = ref_decode(rest[4]);
    int count = (int32_t)rest[1], size = count / 2;
    if (count <= 0 || count % 2 || count > MOST_WORDS || !has_range(first, 0, count) ||
        !has_range(second, 0, count) || !has_range(modulus, 0, count) || !has_range(result, 0, count))
        return DECLINED;
    uint64_t x[MOST_LIMBS], y[MOST_LIMBS], n[MOST_LIMBS], product[2 * MOST_LIMBS];
    limbs_from_words(x, ELEMENTS(uint32_t, first), count);
    limbs_from_words(y, ELEMENTS(uint32_t, second), count);
    limbs_from_words(n, ELEMENTS(uint32_t, modulus), count);
    limbs_multiply(product, x, size, y, size);
    Wide carry = 0;
    for (int i = 0; i < size; i++) { /* Each turn clears a limb, by adding a multiple of n. */
        carry += limbs_add_product(product + i, n, size, product[i] * (uint64_t)long_in(&rest[2]));
        carry += product[i + size];
        product[i + size] = (uint64_t)carry;
        carry >>= 64;
    }
    if (carry || limbs_compare(product + size, n, size) >= 0)
        limbs_subtract(product + size, n, size);
    limbs_to_words(ELEMENTS(uint32_t, result), product + size, count);
    return object_outcome(result);
}

DEFINE_INTRINSIC(montgomery_multiply, montgomery_multiply(OBJECT_ARG(0), OBJECT_ARG(1), args + 2))
DEFINE_INTRINSIC(montgomery_square, montgomery_multiply(OBJECT_ARG(0), OBJECT_ARG(0), args + 1))

/* ---- Sums and shifts ---- */

/* Stores x plus or minus y, which is no longer, in as many words as x has. Returns the carry. */
ALWAYS_INLINE uint32_t add_words(uint32_t *to, const Object *x, const Object *y, int64_t sign)
{
    int64_t carry = 0;
    for (int32_t i = array_length(x) - 1, j = array_length(y) - 1; i >= 0; i--, j--) {
        carry += ELEMENTS(uint32_t, x)[i] + (j >= 0 ? sign * ELEMENTS(uint32_t, y)[j] : 0);
        to[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

INTRINSIC(add_magnitudes)
{
    if (!args[0] || !args[1])
        return DECLINED;
    int longer = array_length(OBJECT_ARG(0)) < array_length(OBJECT_ARG(1));
    const Object *x = OBJECT_ARG(longer), *y = OBJECT_ARG(!longer);
    Object *sum = try_new_array(thread, vm->known.int_array, (int64_t)array_length(x) + 1);
    return sum ? object_outcome(with_carry(thread, sum, add_words(ELEMENTS(uint32_t, sum) + 1, x, y, 1)))
               : DECLINED;
}

/* The result may have leading zeros. */
INTRINSIC(subtract_magnitudes)
{
    const Object *x = OBJECT_ARG(0), *y = OBJECT_ARG(1);
    if (!y || !has_range(x, 0, array_length(y)))
        return DECLINED;
    Object *difference = try_new_array(thread, vm->known.int_array, array_length(x));
    if (difference)
        add_words(ELEMENTS(uint32_t, difference), x, y, -1);
    return object_outcome(difference);
}

/* Each makes `count` words out of count + 1, by 1 to 31 bits. Their directions let them work in place. */
static void shift_left(uint32_t *to, const uint32_t *from, int32_t count, uint32_t bits)
{
    for (int32_t i = 0; i < count; i++)
        to[i] = from[i] << bits | from[i + 1] >> (32 - bits);
}

static void shift_right(uint32_t *to, const uint32_t *from, int32_t count, uint32_t bits)
{
    while (count--)
        to[count] = from[count + 1] >> bits | from[count] << (32 - bits);
}

static bool is_short_shift(uint32_t bits)
{
    return bits > 0 && bits < 32;
}

/* shiftLeftImplWorker and shiftRightImplWorker(to, from, at, bits, count) */
static bool can_shift(const Slot *args)
{
    return is_short_shift(args[3]) && has_range(OBJECT_ARG(0), INT_ARG(2), INT_ARG(4)) &&
           has_range(OBJECT_ARG(1), 1, INT_ARG(4));
}

INTRINSIC(shift_words_left)
{
    if (!can_shift(args))
        return DECLINED;
    shift_left(WORDS(0) + INT_ARG(2), WORDS(1), INT_ARG(4), args[3]);
    return DONE;
}

INTRINSIC(shift_words_right)
{
    if (!can_shift(args) || INT_ARG(2) > 1)
        return DECLINED;
    shift_right(WORDS(0) + INT_ARG(2), WORDS(1), INT_ARG(4), args[3]);
    return DONE;
}

/* ---- MutableBigInteger, which divides ---- */

#define MUTABLE_FIELD(type, number, name) FIELD_AT(type, number, FIELD("java/math/MutableBigInteger", name))

typedef struct Magnitude {
    uint32_t *words;
    int32_t count; /* 0 for zero, and for a number that is null or broken. */
} Magnitude;

static Magnitude magnitude_of(const Object *number)
{
    if (!number)
        return (Magnitude){0};
    const Object *array = ref_decode(MUTABLE_FIELD(Ref, number, "value"));
    int32_t start = MUTABLE_FIELD(int32_t, number, "offset"),
            count = MUTABLE_FIELD(int32_t, number, "intLen");
    return has_range(array, start, count) ? (Magnitude){ELEMENTS(uint32_t, array) + start, count}
                                          : (Magnitude){0};
}

/* Gives a number the `count` words from `start` of its array, but for leading zeros. */
static void set_extent(Object *number, int32_t start, Magnitude magnitude)
{
    int32_t zeros = 0;
    while (zeros < magnitude.count && !magnitude.words[zeros])
        zeros++;
    MUTABLE_FIELD(int32_t, number, "offset") = zeros < magnitude.count ? start + zeros : 0;
    MUTABLE_FIELD(int32_t, number, "intLen") = magnitude.count - zeros;
}

/* primitiveLeftShift and primitiveRightShift(number, bits) */
INTRINSIC(shift_mutable_left)
{
    Magnitude x = magnitude_of(OBJECT_ARG(0));
    if (!x.count || !is_short_shift(args[1]))
        return DECLINED;
    shift_left(x.words, x.words, x.count - 1, args[1]);
    x.words[x.count - 1] <<= args[1];
    return DONE;
}

INTRINSIC(shift_mutable_right)
{
    Magnitude x = magnitude_of(OBJECT_ARG(0));
    if (!x.count || !is_short_shift(args[1]))
        return DECLINED;
    shift_right(x.words + 1, x.words, x.count - 1, args[1]);
    x.words[0] >>= args[1];
    return DONE;
}

/* mulsub(rest, x, factor, count, at), the step of long division: takes x times `factor` from the words of
 * `rest` after `at`, and gives the borrow. */
INTRINSIC(multiply_subtract)
{
    int32_t count = INT_ARG(4);
    if (!args[0] || !has_range(OBJECT_ARG(1), (int64_t)INT_ARG(5) + 1, count) ||
        !has_range(OBJECT_ARG(2), 0, count))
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

/* divideOneWord(number, divisor, quotient) gives the remainder. */
INTRINSIC(divide_by_word)
{
    Magnitude x = magnitude_of(OBJECT_ARG(0));
    Object *quotient = OBJECT_ARG(2);
    if (!x.count || !args[1] || !quotient || args[0] == args[2])
        return DECLINED;
    Object *array = ref_decode(MUTABLE_FIELD(Ref, quotient, "value"));
    if (!has_range(array, 0, x.count))
        array = try_new_array(thread, vm->known.int_array, x.count);
    if (!array)
        return DECLINED;
    uint64_t rest = 0;
    for (int32_t i = 0; i < x.count; i++) {
        uint64_t dividend = rest << 32 | x.words[i];
        ELEMENTS(uint32_t, array)[i] = (uint32_t)(dividend / args[1]);
        rest = dividend % args[1];
    }
    field_store_ref(quotient, FIELD("java/math/MutableBigInteger", "value"), array);
    set_extent(quotient, 0, (Magnitude){ELEMENTS(uint32_t, array), x.count});
    return int_outcome((int32_t)rest);
}

/* Shifts a number that is not zero down until it is odd. Returns by how many bits. */
static int make_odd(uint64_t *x, int size)
{
    int limbs = 0;
    while (!x[limbs])
        limbs++;
    int bits = __builtin_ctzll(x[limbs]);
    for (int i = 0; i < size; i++) {
        uint64_t low = i + limbs < size ? x[i + limbs] : 0,
                 high = i + limbs + 1 < size ? x[i + limbs + 1] : 0;
        x[i] = (uint64_t)(((Wide)high << 64 | low) >> (bits & 63));
    }
    return 64 * limbs + bits;
}

/* binaryGCD(first, second), by Stein's algorithm. Like the library's, it may spoil its operands. */
INTRINSIC(greatest_common_divisor)
{
    Magnitude first = magnitude_of(OBJECT_ARG(0)), second = magnitude_of(OBJECT_ARG(1));
    if (!first.count || !second.count || MAX(first.count, second.count) > MOST_WORDS)
        return DECLINED;
    int size = (MAX(first.count, second.count) + 1) / 2;
    uint64_t x[size], y[size], zero[size], result[2 * size];
    memset(zero, 0, sizeof zero);
    memcpy(x, zero, sizeof x);
    memcpy(y, zero, sizeof y);
    limbs_from_words(x, first.words, first.count);
    limbs_from_words(y, second.words, second.count);
    if (!limbs_compare(x, zero, size) || !limbs_compare(y, zero, size))
        return DECLINED;
    int x_twos = make_odd(x, size), y_twos = make_odd(y, size), twos = MIN(x_twos, y_twos);
    for (int order; (order = limbs_compare(x, y, size)) != 0;) {
        while (!x[size - 1] && !y[size - 1])
            size--;
        limbs_subtract(order > 0 ? x : y, order > 0 ? y : x, size);
        make_odd(order > 0 ? x : y, size);
    }
    memset(result, 0, sizeof result);
    result[twos / 64 + size] = limbs_add_product(result + twos / 64, x, size, (uint64_t)1 << twos % 64);
    limbs_to_words(first.words, result, first.count);
    set_extent(OBJECT_ARG(0), MUTABLE_FIELD(int32_t, OBJECT_ARG(0), "offset"), first);
    return object_outcome(OBJECT_ARG(0));
}
