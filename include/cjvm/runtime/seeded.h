/* seeded.h: what a run takes from its seed under -Xseed, and otherwise from the machine. */
#ifndef CJVM_RUNTIME_SEEDED_H
#define CJVM_RUNTIME_SEEDED_H

#include "cjvm/base.h"

/* The generator is SplitMix64: a counter that grows by GOLDEN_RATIO, scrambled. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* The clocks that the program sees: os_nanos and os_epoch_nanos, unless the run has a seed. */
int64_t program_nanos(void);
int64_t program_epoch_nanos(void);
int64_t program_uptime(void); /* In nanoseconds. */

/* The rest is for a run with a seed, and for the thread whose turn it is. */

extern INTERNAL int64_t virtual_nanos; /* Only thread/ advances it. */

/* Sets the clock and the draws. Until then they are the same for every seed. */
void seeded_begin(uint64_t number);
/* The next of a sequence of random numbers. Each key has a sequence of its own, so that a draw which only
 * some runs of a seed make, such as in code that an intrinsic can replace, shifts no others. */
uint64_t seeded_draw(uint32_t key);

#endif
