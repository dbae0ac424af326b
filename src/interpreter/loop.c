/* loop.c: the interpreter's loop: one switch, with a case for each operation.
 *
 * The cases come from instructions.h and fusions.h, and their bodies from handlers/. Unless
 * CJVM_PLAIN_SWITCH is defined, each case ends by jumping straight to the next one's label. Every case
 * then has a jump of its own for the processor to predict. */
#include "loop.h"

#include "handlers/arithmetic.h"
#include "handlers/arrays.h"
#include "handlers/branches.h"
#include "handlers/calls.h"
#include "handlers/conversions.h"
#include "handlers/fields.h"
#include "handlers/library.h"
#include "handlers/moves.h"
#include "handlers/objects.h"
#include "handlers/upkeep.h"
#include "step_counts.h"

Instruction entry_instructions[2] = {{.op = OP_invoke_static}, {.op = OP_exit}};

/* step_iadd_k is op_iadd in the form CONST_C, and so on. */
#define OPERATION(suffix, form, name, operands) \
    ALWAYS_INLINE Step step_##name##suffix(Machine *m) \
    { \
        return op_##name(m, form); \
    }
#include "instructions.h"
#undef OPERATION

/* What pads a short fusion. */
ALWAYS_INLINE Step step_none(Machine *m)
{
    return STEP_JUMPED;
}

ALWAYS_INLINE void load_registers(Machine *m)
{
    m->pc = m->thread->pc;
    m->frame = m->thread->frames.top;
    m->slots = m->frame->locals;
    m->base = vm_base;
    forget_accumulators(m);
}

ALWAYS_INLINE void store_registers(Machine *m)
{
    m->thread->pc = m->pc;
    m->thread->frames.top = m->frame;
}

/* clang-format off */
#define FETCH() __atomic_load_n(&m.pc->op, __ATOMIC_ACQUIRE)

#ifdef CJVM_PLAIN_SWITCH
#define CASE(name) case OP_##name:
#define NEXT() goto fetch
#define DISPATCH() goto dispatch
#else
#define CASE(name) case OP_##name: at_##name:
#define NEXT() goto *table[FETCH()]
#define DISPATCH() goto *table[op]
#endif

/* Runs one instruction, and carries on in this case if control falls through to the next. */
#define RUN(name) \
    switch (step_##name(&m)) { \
    case STEP_ON: COUNT_STEP(m.frame->code, m.pc); m.pc++; OPAQUE(m.pc); break; \
    case STEP_JUMPED: NEXT(); \
    case STEP_SLOW: goto slow_path; \
    case STEP_EXIT: goto exit; \
    }

void interpret(Thread *thread) /* NOLINT(readability-function-size): it is generated. */
{
#ifndef CJVM_PLAIN_SWITCH
    static const void *const labels[OP_COUNT] = {
#define OPERATION(suffix, form, name, operands) &&at_##name##suffix,
#define FUSION(w, x, y, z) &&at_##w##__##x##__##y##__##z,
#include "instructions.h"

#include "fusions.h"
#undef OPERATION
#undef FUSION
    };
    const void *const *table = labels;
    OPAQUE(table);
#endif
    Machine m = {.thread = thread};
    load_registers(&m);

fetch: __attribute__((unused));
    Op op = FETCH();
dispatch: __attribute__((unused));
    switch (op) {
#define OPERATION(suffix, form, name, operands) CASE(name##suffix) RUN(name##suffix) NEXT();
#define FUSION(w, x, y, z) CASE(w##__##x##__##y##__##z) RUN(w) RUN(x) RUN(y) RUN(z) NEXT();
#include "instructions.h"

#include "fusions.h"
    default: __builtin_unreachable();
    }

slow_path:
    store_registers(&m);
    op = m.slow_path(thread, m.detail);
    load_registers(&m);
    DISPATCH();

exit:
    store_registers(&m);
}
/* clang-format on */
