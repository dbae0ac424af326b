/* intrinsics.h: library methods that the VM does itself, because they are hot and C is faster.
 *
 * An intrinsic runs with no frame, and neither collects nor throws. It does the common case, or
 * declines; the real method then runs on the same arguments, and throws what it always did. So it must
 * check even its receiver for null, and before it declines may change only what the real method would
 * change again or go on from. A synchronized method cannot have one, and -Xliteral uses none. */
#ifndef CJVM_INTRINSICS_H
#define CJVM_INTRINSICS_H

#include "../../interpreter/operations.h"

typedef struct Outcome {
    uint64_t bits; /* The result as it goes in a slot or two. */
    bool done;
} Outcome;

typedef Outcome Intrinsic(Thread *thread, const Slot *args);

extern INTERNAL Intrinsic *const intrinsic_functions[];

enum { NO_INTRINSIC = -1 };

int intrinsic_function_of(Method *method);   /* An index of intrinsic_functions, or NO_INTRINSIC. */
Op intrinsic_instruction_of(Method *method); /* Or OP_none. */

#endif
