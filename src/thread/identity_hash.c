/* identity_hash.c: Object.hashCode. A hash is drawn when first asked for, and kept in the mark word.
 *
 * Each thread has its own sequence, which depends only on how many threads came before it. So a
 * program with one thread sees the same hashes on every run. */
#include "life.h"

/* Two bits of the hash share a byte with the lock, whose owner stores to that byte without looking. They
 * are the hash's highest, and stay 0 if the hash is drawn while the object is locked. */
enum { HIGH_BITS = 2, LOW_BITS = 23 };

#define HASH_MASK (((1U << (HIGH_BITS + LOW_BITS)) - 1) << MARK_PAYLOAD_SHIFT)

/* The generator is SplitMix64: a counter, scrambled. */
#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t identity_hash_new_stream(void)
{
    return scramble(++vm->threads->hash_streams);
}

int32_t object_hash(Thread *thread, Object *object)
{
    uint32_t mark = atomic_load_explicit(&object->mark, memory_order_relaxed);
    while (!(mark & HASH_MASK)) {
        uint32_t drawn = (uint32_t)scramble(thread->life->hash_state += GOLDEN_RATIO) & HASH_MASK;
        if (mark & MARK_LOCKED)
            drawn &= ~0xffU;
        if (atomic_compare_exchange_weak(&object->mark, &mark, mark | drawn))
            mark |= drawn;
    }
    uint32_t bits = (mark & HASH_MASK) >> MARK_PAYLOAD_SHIFT;
    return (int32_t)(bits >> HIGH_BITS | (bits & ((1U << HIGH_BITS) - 1)) << LOW_BITS);
}
