/* tallies.h: weights added up by a key, to find what takes the most of something. */
#ifndef CJVM_OBSERVE_TALLIES_H
#define CJVM_OBSERVE_TALLIES_H

#include "cjvm/base.h"

enum { TALLIES_SHOWN = 5 };

typedef struct Tally {
    uintptr_t key;
    uint64_t weight, count;
    uint32_t sample; /* The caller's number for the last thing that was added. */
} Tally;

/* Start one as {0}. */
typedef struct Tallies {
    Arena arena;
    Table table;
} Tallies;

void tally_add(Tallies *tallies, uintptr_t key, uint64_t weight, uint32_t sample);
/* Removes the heaviest. Its count is 0 if there is none. */
Tally tallies_take(Tallies *tallies);
void tallies_free(Tallies *tallies);

#define AUTO_TALLIES __attribute__((cleanup(tallies_free))) Tallies

#endif
