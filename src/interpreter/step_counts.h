/* step_counts.h: the counts from which fusions.h is chosen. Only a CJVM_COUNT_STEPS build keeps them. */
#ifndef CJVM_STEP_COUNTS_H
#define CJVM_STEP_COUNTS_H

#include "operations.h"

#ifdef CJVM_COUNT_STEPS
enum { COUNTING_STEPS = true };
void count_step(const Code *code, const Instruction *pc); /* Control has gone on from pc to the next. */
#define COUNT_STEP(code, pc) count_step(code, pc)
#else
enum { COUNTING_STEPS = false };
#define COUNT_STEP(code, pc) ((void)0)
#endif

#endif
