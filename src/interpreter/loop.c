/* loop.c: the interpreter's loop: one switch, with a case for each operation.
 *
 * The cases come from instructions.h and fusions.h, and their bodies from handlers/. With CJVM_PLAIN_SWITCH
 * each case goes back to the switch. Otherwise it jumps straight to the next one's label, so that every case
 * has a jump of its own for the processor to predict. A processor remembers far fewer such jumps than
 * conditional branches, and a large program has too many. So a case first tests for the few that most often
 * follow it: successors.h. */
#include "loop.h"

#include "handlers/arithmetic.h"
#include "handlers/arrays.h"
#include "handlers/branches.h"
#include "handlers/calls.h"
#include "handlers/conversions.h"
#include "handlers/fields.h"
#include "handlers/general.h"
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
#define step_none(m) STEP_JUMPED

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
#define LABEL(name)
#define DISPATCH() goto dispatch
#define TRY_SUCCESSORS(name)
#else
#define LABEL(name) at_##name:
#define DISPATCH() goto *table[op]

/* All that is left of this is a comparison with a constant, and a jump to a label. */
#define TRY_SUCCESSOR(name, n) \
    if (successors[OP_##name][n] && op == successors[OP_##name][n]) goto *labels[successors[OP_##name][n]];
#define TRY_SUCCESSORS(name) TRY_SUCCESSOR(name, 0) TRY_SUCCESSOR(name, 1) TRY_SUCCESSOR(name, 2)

static const uint16_t successors[OP_COUNT][3] = {
#define AFTER(name, ...) [OP_##name] = {__VA_ARGS__},
#include "successors.h"
};
#endif

/* Runs one instruction, and carries on in this case if control falls through to the next. */
#define RUN(name) \
    switch (step_##name(&m)) { \
    case STEP_ON: count_step(m.frame->code, m.pc); m.pc++; OPAQUE(m.pc); break; \
    case STEP_JUMPED: goto next; \
    case STEP_SLOW: goto slow_path; \
    case STEP_EXIT: goto exit; \
    }

#define CASE(name, work) \
    case OP_##name: LABEL(name) { \
        __label__ next; \
        work \
    next: \
        op = FETCH(); \
        count_dispatch(OP_##name, op); \
        TRY_SUCCESSORS(name) \
        DISPATCH(); \
    }

/* GCC would stop inlining into so large a function. */
__attribute__((flatten)) void interpret(Thread *thread) /* NOLINT(readability-function-size): it is generated. */
{
#ifndef CJVM_PLAIN_SWITCH
    static const void *const labels[OP_COUNT] = {
#define OPERATION(suffix, form, name, operands) &&at_##name##suffix,
#define FUSION(number, ...) &&at_fusion_##number,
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
    Op op = FETCH();

dispatch: __attribute__((unused));
    switch (op) {
#define OPERATION(suffix, form, name, operands) CASE(name##suffix, RUN(name##suffix))
#define FUSION(number, ...) CASE(fusion_##number, EACH_PART(RUN, __VA_ARGS__))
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
