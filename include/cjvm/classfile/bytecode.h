/* bytecode.h: reading the instructions of a Code attribute. */
#ifndef CJVM_CLASSFILE_BYTECODE_H
#define CJVM_CLASSFILE_BYTECODE_H

#include "cjvm/runtime.h"

typedef enum Opcode {
#define OPCODE(number, name, operands, pops, pushes) BC_##name = (number),
#include "cjvm/classfile/opcodes.h"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

typedef enum Operands {
    OPERANDS_NONE,
    OPERANDS_BYTE,
    OPERANDS_SHORT,
    OPERANDS_LOCAL,
    OPERANDS_INCREMENT,
    OPERANDS_ARRAY_TYPE,
    OPERANDS_POOL_BYTE,
    OPERANDS_POOL,
    OPERANDS_POOL_CALL,
    OPERANDS_POOL_DIMENSIONS,
    OPERANDS_BRANCH,
    OPERANDS_BRANCH_WIDE,
    OPERANDS_SWITCH,
    OPERANDS_WIDE,
} Operands;

typedef struct OpcodeInfo {
    char name[16];
    char pops[5], pushes[7];
    uint8_t operands; /* Operands */
} OpcodeInfo;

extern INTERNAL const OpcodeInfo opcode_info[OPCODE_COUNT];

/* One instruction in its general form: iload_1 and `wide iload` are iload, ldc_w and ldc2_w are ldc,
 * goto_w is goto and jsr_w is jsr. */
typedef struct Bytecode {
    Opcode opcode;
    int bci, next;
    int index;  /* Of a local or a pool entry; newarray's type; the number of a switch's cases. */
    int value;  /* Of bipush, sipush or iinc; dimensions; invokeinterface's count; a tableswitch's low. */
    int target; /* A branch's, or a switch's default, as an unchecked bci; else meaningless. */
    const uint8_t *cases;
} Bytecode;

static inline uint16_t read_u2(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u4(const uint8_t *bytes)
{
    return (uint32_t)read_u2(bytes) << 16 | read_u2(bytes + 2);
}

/* False if the bytes at bci are no instruction or run past `length`. */
bool bytecode_decode(const uint8_t *code, int length, int bci, Bytecode *out);

/* The instruction at bci of a method that is trusted or verified. */
static inline Bytecode bytecode_at(const Method *method, int bci)
{
    Bytecode bytecode;
    bytecode_decode(method->bytecode, method->code_length, bci, &bytecode);
    return bytecode;
}

int32_t bytecode_case_key(const Bytecode *bytecode, int n);
int bytecode_case_target(const Bytecode *bytecode, int n);

/* The descriptor letter of the elements that newarray's operand asks for, or 0 if it is no type. */
static inline char newarray_element(int array_type)
{
    return array_type >= 4 && array_type <= 11 ? "ZCFDBSIJ"[array_type - 4] : 0;
}

/* Whether `target` is set, and whether control can go on to `next`. */
static inline bool bytecode_has_target(const Bytecode *bytecode)
{
    Operands operands = opcode_info[bytecode->opcode].operands;
    return operands == OPERANDS_BRANCH || operands == OPERANDS_SWITCH;
}

static inline bool bytecode_falls_through(const Bytecode *bytecode)
{
    return (bytecode->opcode < BC_goto || bytecode->opcode > BC_return) && bytecode->opcode != BC_athrow;
}

/* The slots that a valid instruction pops and pushes, and the type of the last value that it pushes:
 * a letter of opcodes.h, or 'V'. */
typedef struct StackEffect {
    int pops, pushes;
    char type;
    char declared; /* The same, but as a field's or a method's descriptor has it. */
} StackEffect;

StackEffect bytecode_stack_effect(const Bytecode *bytecode, const ConstantPool *pool);

#endif
