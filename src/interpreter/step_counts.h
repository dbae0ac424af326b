/* step_counts.h: the counts from which fusions.h and successors.h are chosen. Only a CJVM_COUNT_STEPS build
 * keeps them. */
#ifndef CJVM_STEP_COUNTS_H
#define CJVM_STEP_COUNTS_H

#include "operations.h"

#ifdef CJVM_COUNT_STEPS
void count_step(const Code *code, const Instruction *pc); /* Control has gone on from pc to the next. */
void count_dispatch(Op from, Op to);                      /* The case for `from` has led to that for `to`. */
bool counting_unfused(void); /* Whether CJVM_UNFUSED is set, so that hot code is to have no fusions. */
#else
#define counting_unfused() false
#define count_step(code, pc) ((void)0)
#define count_dispatch(from, to) ((void)0)
#endif

#endif
