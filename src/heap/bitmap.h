/* bitmap.h: heap.live, which has one bit for each word of the heap. */
#ifndef CJVM_HEAP_BITMAP_H
#define CJVM_HEAP_BITMAP_H

#include "spaces.h"

ALWAYS_INLINE bool bitmap_test(const uint64_t *bits, Ref word)
{
    return bits[word / 64] >> (word % 64) & 1;
}

ALWAYS_INLINE void bitmap_set(uint64_t *bits, Ref word)
{
    bits[word / 64] |= UINT64_C(1) << (word % 64);
}

/* count is not 0. */
ALWAYS_INLINE void bitmap_set_range(uint64_t *bits, Ref first, WordCount count)
{
    if (LIKELY(first % 64 + count <= 64)) {
        bits[first / 64] |= UINT64_MAX >> (64 - count) << (first % 64);
        return;
    }
    Ref last = first + count - 1;
    bits[first / 64] |= UINT64_MAX << (first % 64);
    for (uint32_t i = first / 64 + 1; i < last / 64; i++)
        bits[i] = UINT64_MAX;
    bits[last / 64] |= UINT64_MAX >> (63 - last % 64);
}

/* The number of set bits below a word's own among its 64. */
ALWAYS_INLINE WordCount bitmap_rank(const uint64_t *bits, Ref word)
{
    return (WordCount)__builtin_popcountll(bits[word / 64] & ((UINT64_C(1) << (word % 64)) - 1));
}

/* The first word in [from, end) whose bit is `wanted`, or end. */
ALWAYS_INLINE Ref bitmap_find(const uint64_t *bits, Ref from, Ref end, bool wanted)
{
    uint64_t flip = wanted ? 0 : UINT64_MAX;
    uint64_t found = (bits[from / 64] ^ flip) & UINT64_MAX << (from % 64);
    for (from -= from % 64; !found; found = bits[from / 64] ^ flip)
        if ((from += 64) >= end)
            return end;
    return MIN(from + (WordCount)__builtin_ctzll(found), end);
}

static inline void bitmap_clear_space(const Space *space)
{
    memset(&heap.live[word_at(space->start) / 64], 0, align_up(space_used(space) / WORD, 64) / 8);
}

#endif
