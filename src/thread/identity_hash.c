/* identity_hash.c: Object.hashCode. A hash is drawn when first asked for, and kept in the mark word.
 *
 * Each thread has its own sequence, which depends only on how many threads came before it. So a
 * program with one thread sees the same hashes on every run. Under a seed each class has one, and another
 * for opaque code, whose draws depend on caches and collections. */
#include "cjvm/jdk.h"
#include "cjvm/runtime/options.h"
#include "cjvm/runtime/seeded.h"
#include "cjvm/thread/turns.h"
#include "life.h"

/* Two bits of the hash share a byte with the lock, whose owner stores to that byte without looking. They
 * are the hash's highest, and stay 0 if the hash is drawn while the object is locked. */
enum { HIGH_BITS = 2, LOW_BITS = 23 };

#define HASH_MASK (((1U << (HIGH_BITS + LOW_BITS)) - 1) << MARK_PAYLOAD_SHIFT)

uint64_t identity_hash_new_stream(void)
{
    return scramble(++vm->threads->hash_streams);
}

/* The library's classes and constants may have got their hashes as the snapshot was made. A seed must give
 * the same run without one, so in both cases those follow from their names. */
static uint64_t draw_hash(Thread *thread, const Object *object)
{
    uint64_t identity;
    if (UNLIKELY(options.seeded || helpers_stay_dormant) && jdk_lasting_identity(object, &identity))
        return scramble(identity);
    if (LIKELY(!options.seeded))
        return scramble(thread->life->hash_state += GOLDEN_RATIO);
    const Class *cls = class_of(object);
    uint32_t key = cls->shape == SHAPE_MIRROR ? ~jdk_lasting_name_hash(class_of_mirror(object)->name)
                                              : jdk_lasting_name_hash(cls->name);
    return seeded_draw(thread_callers_behalf(thread).is_seen ? key : key + 2);
}

static inline int32_t hash_of(Thread *thread, Object *object, bool has_frames)
{
    uint32_t mark = atomic_load_explicit(&object->mark, memory_order_relaxed);
    while (!(mark & HASH_MASK)) {
        if (!has_frames && UNLIKELY(options.seeded))
            return 0;
        uint32_t drawn = (uint32_t)draw_hash(thread, object) & HASH_MASK;
        if (mark & MARK_LOCKED)
            drawn &= ~0xffU;
        if (atomic_compare_exchange_weak(&object->mark, &mark, mark | drawn))
            mark |= drawn;
    }
    uint32_t bits = (mark & HASH_MASK) >> MARK_PAYLOAD_SHIFT;
    return (int32_t)(bits >> HIGH_BITS | (bits & ((1U << HIGH_BITS) - 1)) << LOW_BITS);
}

int32_t object_hash(Thread *thread, Object *object)
{
    return hash_of(thread, object, true);
}

int32_t object_try_hash(Thread *thread, Object *object)
{
    return hash_of(thread, object, false);
}
