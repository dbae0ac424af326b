/* sorting.c: Arrays.sort for ints, longs, floats and doubles, whose sorted order is unique.
 *
 * The library's quicksort calls itself, so it still splits a large array, with safepoints, and the parts
 * come here. Each value becomes an unsigned key in a private copy, which no other thread can disturb. */
#include "support.h"

enum { MOST_BY_INSERTION = 48, MOST_KEYS = 1 << 18 };

/* A key is the value's bits with the sign flipped, and for a negative float the rest too. */
ALWAYS_INLINE uint64_t key_of(uint64_t bits, uint64_t sign, bool is_float)
{
    return bits ^ (is_float && bits & sign ? sign | (sign - 1) : sign);
}

ALWAYS_INLINE uint64_t bits_of(uint64_t key, uint64_t sign, bool is_float)
{
    return key ^ (is_float && !(key & sign) ? sign | (sign - 1) : sign);
}

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* Deals the keys out by their highest byte in which any differ, and sorts each pile. */
static void radix_sort(uint64_t *keys, uint64_t *spare, size_t count)
{
    if (count <= MOST_BY_INSERTION) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0;
    bool ascending = true;
    for (size_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
        ascending &= keys[i - 1] <= keys[i];
    }
    if (ascending)
        return;
    int shift = MAX(56 - __builtin_clzll(differing), 0);
    uint32_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        next[(uint8_t)(keys[i] >> shift) + 1]++;
    for (int pile = 0; pile < UINT8_MAX; pile++)
        next[pile + 1] += next[pile];
    for (size_t i = 0; i < count; i++)
        spare[next[(uint8_t)(keys[i] >> shift)]++] = keys[i];
    memcpy(keys, spare, count * sizeof *keys);
    for (uint32_t pile = 0, start = 0; pile <= UINT8_MAX; start = next[pile++])
        if (next[pile] - start > 1)
            radix_sort(keys + start, spare, next[pile] - start);
}

/* DualPivotQuicksort.sort(sorter, array, depth, low, high). Only a parallel sort has a sorter. NaNs and
 * negative zeros have been set aside. */
ALWAYS_INLINE Outcome sort(const Slot *args, size_t size, bool is_float)
{
    int64_t count = (int64_t)INT_ARG(4) - INT_ARG(3);
    if (args[0] || !has_range(OBJECT_ARG(1), INT_ARG(3), count) || count > MOST_KEYS)
        return DECLINED;
    uint64_t few[MOST_BY_INSERTION], sign = (uint64_t)1 << (8 * size - 1);
    AUTO_FREE uint64_t *many = count > MOST_BY_INSERTION ? malloc(2 * count * sizeof *many) : NULL;
    uint64_t *keys = count > MOST_BY_INSERTION ? many : few;
    if (!keys)
        return DECLINED;
    char *values = ELEMENTS(char, OBJECT_ARG(1)) + INT_ARG(3) * size;
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, values + i * size, size);
        keys[i] = key_of(bits, sign, is_float);
    }
    radix_sort(keys, keys + count, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        memcpy(values + i * size, &(uint64_t){bits_of(keys[i], sign, is_float)}, size);
    return DONE;
}

DEFINE_INTRINSIC(sort_ints, sort(args, sizeof(int32_t), false))
DEFINE_INTRINSIC(sort_longs, sort(args, sizeof(int64_t), false))
DEFINE_INTRINSIC(sort_floats, sort(args, sizeof(float), true))
DEFINE_INTRINSIC(sort_doubles, sort(args, sizeof(double), true))
