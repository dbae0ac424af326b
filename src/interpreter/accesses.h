/* accesses.h: the bytecodes before which code reports under a seed, because other threads can tell when they
 * run. The scheduler takes each for a step, and the race detector listens. */
#ifndef CJVM_ACCESSES_H
#define CJVM_ACCESSES_H

#include "cjvm/classfile/bytecode.h"
#include "cjvm/thread/turns.h"

/* The operand b of report_bytecode and of report_access: why it stops at its bytecode. */
typedef enum Mark {
    MARK_BREAKPOINT = 1,
    MARK_ALWAYS = 2,
    MARK_ACCESS = 4,
    MARK_LOOP = 8,
    MARK_URGENT = 16, /* Even a quiet scheduler must hear of it, or its field is yet to be resolved. */
} Mark;

/* The marks that a seed calls for. They give the same steps whatever has been resolved. */
Mark access_marks(Method *method, const Bytecode *bytecode, bool starts_loop);
/* Whether the detector reads the operands of that bytecode, were it marked. This depends on nothing that is
 * resolved, since two quick translations must agree on which values wait. */
bool access_needs_operands(Method *method, const Bytecode *bytecode);
/* Takes the step of the top frame's bytecode, whose operand stack ends at `top`. It may throw what the
 * bytecode would. Returns the marks that the bytecode needs from now on. */
Mark access_report(Thread *thread, Mark marks, const Slot *top);
/* Whether an intrinsic would hide steps, so that it may run only while the library's steps do not matter. */
bool intrinsic_hides_steps(Method *method);

#endif
