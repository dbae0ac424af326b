/* intrinsics.h: library methods that the VM does itself, because they are hot and C is faster.
 *
 * An intrinsic runs with no frame, and neither collects nor throws. It does the common case, or
 * declines; the real method then runs on the same arguments, and throws what it always did. So it must
 * check even its receiver for null, and before it declines may change only what the real method would
 * change again or go on from. A synchronized method cannot have one, and -Xliteral uses none. */
#ifndef CJVM_JDK_INTRINSICS_H
#define CJVM_JDK_INTRINSICS_H

#include "cjvm/runtime.h"

typedef struct Outcome {
    uint64_t bits; /* The result as it goes in a slot or two. */
    bool done;
} Outcome;

typedef Outcome Intrinsic(Thread *thread, const Slot *args);

extern INTERNAL Intrinsic *const intrinsic_functions[];

enum { NO_INTRINSIC = -1 };

/* An index of intrinsic_functions, or NO_INTRINSIC. Runs no Java, and does not collect. */
int intrinsic_function_of(Method *method);

/* A few library methods are just one of these instructions. `nop` gives the argument back. */
#define INTRINSIC_INSTRUCTIONS(X) \
    X(nop) \
    X(get_class) \
    X(string_length) \
    X(string_char_at) \
    X(check_index) \
    X(square_root) \
    X(absolute_double) \
    X(minimum) \
    X(maximum) \
    X(rotate_left) \
    X(rotate_left_wide)

typedef enum IntrinsicInstruction {
    INTRINSIC_none,
#define X(name) INTRINSIC_##name,
    INTRINSIC_INSTRUCTIONS(X)
#undef X
} IntrinsicInstruction;

IntrinsicInstruction intrinsic_instruction_of(Method *method);

#endif
