/* bytecode.c: the opcode table, and the one decoder that all readers of bytecode share. */
#include "cjvm/classfile/bytecode.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OPCODE(number, name, operands, pops, pushes) [number] = {#name, pops, pushes, OPERANDS_##operands},
#include "cjvm/classfile/opcodes.h"
#undef OPCODE
};

/* length, index_shift, has_value, value_lift, value_shift, irregular */
#define LAYOUT_NONE 1, 16, 0, 0, 0, false
#define LAYOUT_BYTE 2, 16, 1, 0, 8, false
#define LAYOUT_SHORT 3, 16, 1, 0, 0, false
#define LAYOUT_LOCAL 2, 8, 0, 0, 0, false
#define LAYOUT_INCREMENT 3, 8, 1, 8, 8, false
#define LAYOUT_ARRAY_TYPE 2, 8, 0, 0, 0, false
#define LAYOUT_POOL_BYTE 2, 8, 0, 0, 0, false
#define LAYOUT_POOL 3, 0, 0, 0, 0, false
#define LAYOUT_POOL_CALL 5, 0, 0, 0, 0, true
#define LAYOUT_POOL_DIMENSIONS 4, 0, 0, 0, 0, true
#define LAYOUT_BRANCH 3, 16, 0, 0, 0, false
#define LAYOUT_BRANCH_WIDE 5, 16, 0, 0, 0, true
#define LAYOUT_SWITCH 1, 16, 0, 0, 0, true
#define LAYOUT_WIDE 4, 16, 0, 0, 0, true

/* The short forms come in runs of five types with four locals each. */
#define IS_SHORT(n, first) ((n) >= (first) && (n) < (first) + 20)
#define SHORT_LOCAL(n) \
    (IS_SHORT(n, BC_iload_0) ? ((n)-BC_iload_0) % 4 : IS_SHORT(n, BC_istore_0) ? ((n)-BC_istore_0) % 4 : 0)
#define GENERAL(n) \
    (IS_SHORT(n, BC_iload_0)               ? BC_iload + ((n)-BC_iload_0) / 4 \
     : IS_SHORT(n, BC_istore_0)            ? BC_istore + ((n)-BC_istore_0) / 4 \
     : (n) == BC_ldc_w || (n) == BC_ldc2_w ? BC_ldc \
     : (n) == BC_goto_w                    ? BC_goto \
     : (n) == BC_jsr_w                     ? BC_jsr \
                                           : (n))

const Decoding opcode_decodings[OPCODE_COUNT] = {
#define OPCODE(number, name, operands, pops, pushes) \
    {GENERAL(number), SHORT_LOCAL(number), LAYOUT_##operands},
#include "cjvm/classfile/opcodes.h"
#undef OPCODE
};

/* Wraps, so that a wild offset gives a wild target rather than undefined behaviour. */
static int wide_target(int bci, const uint8_t *offset)
{
    return (int)((uint32_t)bci + read_u4(offset));
}

static bool decode_switch(const uint8_t *code, int length, Bytecode *out)
{
    bool table = out->opcode == BC_tableswitch;
    int header = (out->bci + 4) & ~3;
    int cases = header + (table ? 12 : 8);
    if (cases > length)
        return false;
    int32_t first = (int32_t)read_u4(code + header + 4);
    int64_t count = table ? (int64_t)(int32_t)read_u4(code + header + 8) - first + 1 : first;
    int64_t end = cases + count * (table ? 4 : 8);
    if (count < table || end > length)
        return false;
    out->target = wide_target(out->bci, code + header);
    out->value = first;
    out->index = (int)count;
    out->cases = code + cases;
    out->next = (int)end;
    return true;
}

static bool decode_wide(const uint8_t *at, int length, Bytecode *out)
{
    if (at[1] >= OPCODE_COUNT)
        return false;
    out->opcode = at[1];
    out->index = read_u2(at + 2);
    if (out->opcode != BC_iinc)
        return opcode_info[out->opcode].operands == OPERANDS_LOCAL;
    out->next += 2;
    if (out->next > length)
        return false;
    out->value = (int16_t)read_u2(at + 4);
    return true;
}

bool bytecode_decode_irregular(const uint8_t *code, int length, Bytecode *out)
{
    const uint8_t *at = code + out->bci;
    switch (opcode_info[*at].operands) {
    case OPERANDS_SWITCH: return decode_switch(code, length, out);
    case OPERANDS_WIDE: return decode_wide(at, length, out);
    case OPERANDS_BRANCH_WIDE: out->target = wide_target(out->bci, at + 1); return true;
    default: out->value = at[3]; return true;
    }
}

Bytecode bytecode_at(const Method *method, int bci)
{
    Bytecode bytecode;
    bytecode_decode(method->bytecode, method->code_length, bci, &bytecode);
    return bytecode;
}

int32_t bytecode_case_key(const Bytecode *bytecode, int n)
{
    return bytecode->opcode == BC_tableswitch ? bytecode->value + n
                                              : (int32_t)read_u4(bytecode->cases + (size_t)n * 8);
}

int bytecode_case_target(const Bytecode *bytecode, int n)
{
    size_t at = bytecode->opcode == BC_tableswitch ? (size_t)n * 4 : (size_t)n * 8 + 4;
    return wide_target(bytecode->bci, bytecode->cases + at);
}

static int slots_of(const char *types)
{
    int slots = 0;
    for (; *types; types++)
        slots += type_slots(*types);
    return slots;
}

/* The effect of popping some slots and pushing a value of a descriptor's type. */
static StackEffect pushing(int pops, char declared)
{
    char type = declared;
    if (type == '[')
        type = 'L';
    else if (type == 'Z' || type == 'B' || type == 'C' || type == 'S')
        type = 'I';
    return (StackEffect){pops, type_slots(type), type, declared};
}

static char constant_type(const ConstantPool *pool, int index)
{
    switch (pool->tags[index]) {
    case CONSTANT_Integer: return 'I';
    case CONSTANT_Float: return 'F';
    case CONSTANT_Long: return 'J';
    case CONSTANT_Double: return 'D';
    case CONSTANT_Dynamic: return pool_member_descriptor(pool, index)->text[0];
    default: return 'L';
    }
}

StackEffect bytecode_stack_effect(const Bytecode *bytecode, const ConstantPool *pool)
{
    Opcode opcode = bytecode->opcode;
    if (opcode == BC_ldc)
        return pushing(0, constant_type(pool, bytecode->index));
    if (opcode == BC_multianewarray)
        return pushing(bytecode->value, 'L');
    if (opcode < BC_getstatic || opcode > BC_invokedynamic) {
        const OpcodeInfo *info = &opcode_info[opcode];
        StackEffect effect = {slots_of(info->pops), slots_of(info->pushes), 'V', 'V'};
        for (const char *type = info->pushes; *type; type++)
            effect.type = effect.declared = *type;
        return effect;
    }
    const char *descriptor = pool_member_descriptor(pool, bytecode->index)->text;
    switch (opcode) {
    case BC_getstatic: return pushing(0, *descriptor);
    case BC_getfield: return pushing(1, *descriptor);
    case BC_putstatic: return pushing(type_slots(*descriptor), 'V');
    case BC_putfield: return pushing(1 + type_slots(*descriptor), 'V');
    default: {
        int pops = opcode != BC_invokestatic && opcode != BC_invokedynamic;
        for (descriptor++; *descriptor != ')'; descriptor = descriptor_skip(descriptor))
            pops += type_slots(*descriptor);
        return pushing(pops, descriptor[1]);
    }
    }
}
