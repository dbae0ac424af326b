/* thin_lock.h: entering and leaving a monitor that no other thread wants.
 *
 * An object says only whether it is locked. Who owns it, and how often, is in the owner's lock records.
 * So the identity hash stays where it is, and a virtual thread takes its monitors along with its frames.
 *
 *     31          30          6 5   2    1        0
 *     | contended | hash ...   | age | queued | locked |
 *
 * Entering is one compare-and-swap on the lowest byte. Leaving is a plain store to that byte, followed by
 * a look at the contended bit; monitor.c explains why a light fence will do. */
#ifndef CJVM_THREAD_THIN_LOCK_H
#define CJVM_THREAD_THIN_LOCK_H

#include "cjvm/thread/fence.h"

#define MARK_LOCKED 1u
#define MARK_QUEUED 2u            /* The thread that unlocks it must wake a blocked one. */
#define MARK_CONTENDED (1u << 31) /* A thread has blocked on it, at some time. */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lock is the mark word's first byte");

ALWAYS_INLINE _Atomic uint8_t *lock_byte(Object *object)
{
    return (_Atomic uint8_t *)&object->mark;
}

/* Reads one byte, because a wider load would wait for a recent store to the lock byte. */
ALWAYS_INLINE bool lock_is_contended(Object *object)
{
    return atomic_load_explicit(lock_byte(object) + 3, memory_order_relaxed) & MARK_CONTENDED >> 24;
}

/* Pushes a LockRecord for the frame of that depth. Does not collect. On false nothing has changed, and the
 * caller uses monitor_enter. */
ALWAYS_INLINE bool thin_lock_enter(Thread *thread, Object *object, Ref ref, uint32_t depth)
{
    FrameStack *stack = &thread->frames;
    uint32_t count = stack->lock_count;
    if (UNLIKELY(count >= stack->thin_limit))
        return false;
    LockRecord *record = &stack->locks[count];
    uint8_t state = atomic_load_explicit(lock_byte(object), memory_order_relaxed);
    LockKind kind = LOCK_FIRST;
    if (UNLIKELY(state & MARK_LOCKED)) {
        if (!count || record[-1].object != ref)
            return false;
        kind = LOCK_NESTED;
    } else if (UNLIKELY(!atomic_compare_exchange_weak_explicit(lock_byte(object), &state, state | MARK_LOCKED,
                                                               memory_order_acquire, memory_order_relaxed))) {
        return false;
    }
    *record = (LockRecord){.object = ref, .kind = kind, .depth = depth};
    stack->lock_count = count + 1;
    return true;
}

/* Pops a LockRecord. Does not collect; on false the caller goes straight to monitor_exit. */
ALWAYS_INLINE bool thin_lock_exit(Thread *thread, Object *object, Ref ref, uint32_t depth)
{
    FrameStack *stack = &thread->frames;
    uint32_t count = stack->lock_count;
    if (UNLIKELY(!count))
        return false;
    LockRecord *record = &stack->locks[count - 1];
    if (UNLIKELY(record->object != ref || record->depth != depth))
        return false;
    if (LIKELY(record->kind == LOCK_FIRST)) {
        if (UNLIKELY(lock_is_contended(object)))
            return false;
        uint8_t state = atomic_load_explicit(lock_byte(object), memory_order_relaxed);
        atomic_store_explicit(lock_byte(object), state & ~MARK_LOCK_MASK, memory_order_release);
        fence_lightly();
        if (UNLIKELY(lock_is_contended(object))) {
            record->kind = LOCK_RELEASED;
            return false;
        }
    }
    stack->lock_count = count - 1;
    return true;
}

#endif
