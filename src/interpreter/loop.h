/* loop.h: the way into the interpreter's loop, and out of it. */
#ifndef CJVM_LOOP_H
#define CJVM_LOOP_H

#include "cjvm/runtime.h"

/* Runs the top frame and its callees, until it returns or throws into the entry frame below it. */
void interpret(Thread *thread);

/* An entry frame has no Code. These stand for the C that it belongs to: a call, and then `exit`. */
extern INTERNAL Instruction entry_instructions[2];

#endif
