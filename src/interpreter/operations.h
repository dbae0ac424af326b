/* operations.h: the numbers in Instruction.op.
 *
 * An operation is an instruction of instructions.h in one of its forms, or a run of those from
 * fusions.h. All the operations of an instruction come from its one handler. */
#ifndef CJVM_OPERATIONS_H
#define CJVM_OPERATIONS_H

#include "cjvm/runtime.h"

/* A debugging build has only a few fusions, and so compiles much sooner. */
#if defined NDEBUG && !defined CJVM_ALL_FUSIONS
#define CJVM_ALL_FUSIONS
#endif

/* Where an instruction finds its operands, if not in the slots that they name. */
typedef enum Form {
    /* The previous instruction wrote this slot, so its value is in an accumulator too. */
    HELD_A = 1 << 0,
    HELD_B = 1 << 1,
    HELD_C = 1 << 2,
    CONST_C = 1 << 3, /* c is the value itself, or for a long or a double its MetaWord. */
    STATIC = 1 << 4,  /* The field is in the mirror whose Handle is b. */
    UNSAFE = 1 << 5,  /* The field is at the long offset in slot c, from an object or from null. */
    VOLATILE = 1 << 6,
    ANY_HELD = HELD_A | HELD_B | HELD_C,
} Form;

/* The sets of forms that an instruction can have. Each form adds its suffix to the instruction's name. */
/* clang-format off */
#define FORMS_PLAIN(F, ...) F(, 0, __VA_ARGS__)
#define FORMS_UNARY(F, ...) F(, 0, __VA_ARGS__) F(_b, HELD_B, __VA_ARGS__)
#define FORMS_BINARY(F, ...) FORMS_UNARY(F, __VA_ARGS__) \
    F(_k, CONST_C, __VA_ARGS__) F(_bk, HELD_B | CONST_C, __VA_ARGS__) F(_c, HELD_C, __VA_ARGS__)
#define FORMS_STORE(F, ...) F(, 0, __VA_ARGS__) F(_a, HELD_A, __VA_ARGS__) \
    F(_k, CONST_C, __VA_ARGS__) F(_ak, HELD_A | CONST_C, __VA_ARGS__) F(_c, HELD_C, __VA_ARGS__)
#define FORMS_GET(F, ...) FORMS_UNARY(F, __VA_ARGS__) F(_v, VOLATILE, __VA_ARGS__) \
    F(_s, STATIC, __VA_ARGS__) F(_sv, STATIC | VOLATILE, __VA_ARGS__) \
    F(_u, UNSAFE, __VA_ARGS__) F(_uv, UNSAFE | VOLATILE, __VA_ARGS__)
#define FORMS_PUT(F, ...) FORMS_GET(F, __VA_ARGS__) F(_a, HELD_A, __VA_ARGS__)

/* A file that defines OPERATION(suffix, form, name, operands) and includes instructions.h sees them all. */
#define INSTRUCTION_ROW(name, forms, operands) FORMS_##forms(OPERATION, name, operands)

typedef enum Op {
#define OPERATION(suffix, form, name, operands) OP_##name##suffix,
#include "instructions.h"
#undef OPERATION
    SINGLE_OP_COUNT,
    LAST_SINGLE_OP = SINGLE_OP_COUNT - 1, /* So that the fusions are numbered from SINGLE_OP_COUNT. */
#define FUSION(number, ...) OP_fusion_##number,
#include "fusions.h"
#undef FUSION
    OP_COUNT,
    OP_none = OP_COUNT
} Op;
/* clang-format on */

enum { BINARY_FORM_COUNT = OP_if_icmpne - OP_if_icmpeq, LONGEST_FUSION = 8 };

/* Applies a macro to each part of a fusion, and to `none` in place of those that it lacks. */
#define EACH_PART(F, ...) EACH_OF_EIGHT(F, __VA_ARGS__, none, none, none, none, none, none, none)
#define EACH_OF_EIGHT(F, s, t, u, v, w, x, y, z, ...) F(s) F(t) F(u) F(v) F(w) F(x) F(y) F(z)

/* The order that the translator relies on, and which is that of the handlers. */
#define FOLLOWS(second, first, forms) \
    static_assert(OP_##second == OP_##first + (forms), #second " follows " #first)
#define NEGATES(second, first) FOLLOWS(second, first, BINARY_FORM_COUNT)
/* clang-format off */
/* The conditional branches come in pairs, and those on integers in the order of their bytecodes. */
NEGATES(if_icmpne, if_icmpeq); NEGATES(if_icmpge, if_icmplt); NEGATES(if_icmple, if_icmpgt);
NEGATES(if_lcmpne, if_lcmpeq); NEGATES(if_lcmpge, if_lcmplt); NEGATES(if_lcmple, if_lcmpgt);
NEGATES(if_not_dcmpeq, if_dcmpeq); NEGATES(if_not_dcmplt, if_dcmplt); NEGATES(if_not_dcmpge, if_dcmpge);
NEGATES(if_not_dcmpgt, if_dcmpgt); NEGATES(if_not_dcmple, if_dcmple);
FOLLOWS(if_icmplt, if_icmpeq, 2 * BINARY_FORM_COUNT); FOLLOWS(if_icmpgt, if_icmpeq, 4 * BINARY_FORM_COUNT);
FOLLOWS(if_lcmpeq, if_icmpeq, 6 * BINARY_FORM_COUNT); FOLLOWS(if_lcmplt, if_lcmpeq, 2 * BINARY_FORM_COUNT);
FOLLOWS(if_lcmpgt, if_lcmpeq, 4 * BINARY_FORM_COUNT); FOLLOWS(jump, if_icmpeq, 22 * BINARY_FORM_COUNT);
/* Control goes on to the next instruction from all but these two runs. */
FOLLOWS(loop, jump, 1); FOLLOWS(table_switch, loop, 1); FOLLOWS(lookup_switch, table_switch, 2); FOLLOWS(athrow, lookup_switch, 2);
FOLLOWS(trap, athrow, 1);
FOLLOWS(return_word, return_void, 1); FOLLOWS(return_wide, return_word, 2); FOLLOWS(return_constant, return_wide, 2);
/* The accesses to fields run from get_byte to arraylength, and each checks b for null first. */
FOLLOWS(arraylength, put_reference_a, 1);
static_assert(OP_arraylength - OP_get_byte == 7 * (OP_get_char - OP_get_byte) + 8 * (OP_put_byte - OP_put_boolean), "only accesses lie between");
/* The number of a result's slots picks one of these. */
FOLLOWS(invoke_intrinsic_word, invoke_intrinsic, 1); FOLLOWS(invoke_intrinsic_wide, invoke_intrinsic, 2);
/* clang-format on */
#undef NEGATES
#undef FOLLOWS

typedef struct OpInfo {
    uint16_t base; /* The same instruction in its plain form. */
    uint8_t form;
    char operands[5]; /* As instructions.h explains. */
} OpInfo;

extern INTERNAL const OpInfo op_info[SINGLE_OP_COUNT];
/* The parts of each fused operation. A short one ends in OP_none. */
extern INTERNAL const uint16_t op_parts[OP_COUNT - SINGLE_OP_COUNT][LONGEST_FUSION];

const char *op_name(Op op); /* Not of a fusion. */
/* The nth operation that a case of the switch runs, or OP_none if it has no more. */
static inline Op op_part(Op op, ptrdiff_t n)
{
    if (op < SINGLE_OP_COUNT)
        return n == 0 ? op : OP_none;
    return n < LONGEST_FUSION ? op_parts[op - SINGLE_OP_COUNT][n] : OP_none;
}

/* The same instruction in another form, or OP_none if it has no such form. */
Op op_in_form(Op op, Form form);
/* What does the work of one Instruction with neither an accumulator nor its successors. */
Op op_alone(Op op);

/* The same for an Instruction that another thread may be patching. */
static inline Op op_alone_at(const Instruction *instruction)
{
    return op_alone(__atomic_load_n(&instruction->op, __ATOMIC_ACQUIRE));
}

/* The instruction that reads or writes a field of that descriptor letter. */
Op op_get_field(char type, Form form);
Op op_put_field(char type, Form form);

static inline bool op_is_unlinked(Op op)
{
    return op == OP_unlinked || op == OP_unlinked_test;
}

static inline bool op_is_conditional(Op op)
{
    return op >= OP_if_icmpeq && op < OP_jump;
}

/* The branch that is taken when this one is not, in the same form. */
static inline Op op_negate(Op op)
{
    bool second = (op - OP_if_icmpeq) / BINARY_FORM_COUNT % 2;
    return second ? op - BINARY_FORM_COUNT : op + BINARY_FORM_COUNT;
}

/* The bits of a conditional branch's operand d. The first three say how b may compare with c, for any_if. */
typedef enum Outcomes { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, TESTS_FOR_NULL = 8 } Outcomes;

/* The operand c of both switches. Targets are byte distances from the instruction. */
typedef struct SwitchTable {
    int32_t count;
    int32_t otherwise;
    struct {
        int32_t key, target;
    } cases[]; /* By ascending key; a table_switch's have no gaps. */
} SwitchTable;

enum { RECEIVER_LIMIT = 3 };

/* The operand c of tally_receiver: the first classes that a call has seen, and how often. */
typedef struct Receivers {
    MetaWord classes[RECEIVER_LIMIT];
    uint32_t counts[RECEIVER_LIMIT];
    uint32_t others;
} Receivers;

#endif
