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

/* The two-byte item of that number in an attribute; 0 if the attribute is absent or too short. */
static inline int attribute_item(Bytes attribute, uint32_t n)
{
    return 2 * n + 2 <= attribute.size ? read_u2(attribute.data + 2 * (size_t)n) : 0;
}

/* How to decode an opcode from the two bytes after it, with no branch to mispredict: decoding is much
 * of the time that cold code takes. A shift of 16 means that there is no such operand. */
typedef struct Decoding {
    uint8_t general;
    uint8_t local; /* Of a short form, such as iload_1. */
    uint8_t length;
    uint8_t index_shift; /* What makes `index` of those two bytes, as an unsigned number. */
    uint8_t has_value, value_lift, value_shift; /* Shifts left and right make `value` of them, signed. */
    bool irregular;                             /* It has more to it than that. */
} Decoding;

extern INTERNAL const Decoding opcode_decodings[OPCODE_COUNT];

bool bytecode_decode_irregular(const uint8_t *code, int length, Bytecode *out);

/* False if the bytes at bci are no instruction or run past `length`. It is for loops over a whole method. */
ALWAYS_INLINE bool bytecode_decode(const uint8_t *code, int length, int bci, Bytecode *out)
{
    if (UNLIKELY(bci >= length || code[bci] >= OPCODE_COUNT)) {
        *out = (Bytecode){.bci = bci};
        return false;
    }
    const Decoding *how = &opcode_decodings[code[bci]];
    uint32_t bytes = (uint32_t)code[MIN(bci + 1, length - 1)] << 8 | code[MIN(bci + 2, length - 1)];
    *out = (Bytecode){
        .opcode = how->general,
        .bci = bci,
        .next = bci + how->length,
        .index = (int)(bytes >> how->index_shift) + how->local,
        .value = how->has_value * ((int16_t)(bytes << how->value_lift) >> how->value_shift),
        .target = bci + (int16_t)bytes,
    };
    return out->next <= length && (LIKELY(!how->irregular) || bytecode_decode_irregular(code, length, out));
}

/* The instruction at bci of a method that is trusted or verified. */
Bytecode bytecode_at(const Method *method, int bci);

/* Sets `at` to each Bytecode of a method. */
#define EACH_BYTECODE(at, method) \
    for (Bytecode at = {0}; (method)->bytecode && at.next < (method)->code_length && \
                            (at = bytecode_at(method, at.next), true);)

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
