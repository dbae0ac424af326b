/* futex.h: the kernel's help with waiting, on which safepoints, monitors and parking are built. */
#ifndef CJVM_THREAD_FUTEX_H
#define CJVM_THREAD_FUTEX_H

#include "cjvm/thread.h"

/* The os_nanos time at which a timeout ends, or FOREVER. */
int64_t deadline_after(int64_t timeout);

/* Sleeps if *word is still `expected`, until woken or the deadline. It may wake early, and returns false
 * only if the deadline has passed. */
bool futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline);
void futex_wake_all(_Atomic uint32_t *word);

static inline void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* A flag that anyone, even a signal handler, may give, and that one thread waits for and takes. */
typedef struct Permit {
    _Atomic uint32_t state;
} Permit;

void permit_give(Permit *permit);
bool permit_try_take(Permit *permit);
/* False if the deadline passed without a permit. */
bool permit_take(Permit *permit, int64_t deadline);
/* The same for a thread in the VM that takes turns, until a time by program_nanos. See turn_wait. */
bool permit_take_in_turn(Thread *thread, Permit *permit, int64_t deadline);

/* The permit on which a thread waits within the VM. */
Permit *thread_nudge(Thread *thread);

#endif
