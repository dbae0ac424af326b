/* fence.h: a fence whose cost falls on the rare side.
 *
 * When two threads each store to one place and then load from the other's, at least one sees the other's
 * store, provided that both have a fence in between. Here the frequent side uses fence_lightly, which is
 * normally no instruction at all, and the rare side uses fence_all_threads, which makes up for that. */
#ifndef CJVM_THREAD_FENCE_H
#define CJVM_THREAD_FENCE_H

#include "cjvm/runtime.h"

/* Set for good once the kernel has refused the membarrier system call. Each side then fences for itself. */
extern INTERNAL atomic_bool fences_are_explicit;

ALWAYS_INLINE void fence_lightly(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (UNLIKELY(atomic_load_explicit(&fences_are_explicit, memory_order_relaxed)))
        atomic_thread_fence(memory_order_seq_cst);
}

void fence_all_threads(void);

#endif
