/* bytecode.c: the opcode table, and the one decoder that all readers of bytecode share. */
#include "cjvm/classfile/bytecode.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OPCODE(number, name, operands, pops, pushes) [number] = {#name, pops, pushes, OPERANDS_##operands},
#include "cjvm/classfile/opcodes.h"
#undef OPCODE
};

static const uint8_t lengths[] = {
    [OPERANDS_NONE] = 1,      [OPERANDS_BYTE] = 2,        [OPERANDS_SHORT] = 3,
    [OPERANDS_LOCAL] = 2,     [OPERANDS_INCREMENT] = 3,   [OPERANDS_ARRAY_TYPE] = 2,
    [OPERANDS_POOL_BYTE] = 2, [OPERANDS_POOL] = 3,        [OPERANDS_POOL_DIMENSIONS] = 4,
    [OPERANDS_POOL_CALL] = 5, [OPERANDS_BRANCH_WIDE] = 5, [OPERANDS_BRANCH] = 3,
    [OPERANDS_SWITCH] = 1,    [OPERANDS_WIDE] = 4,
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

static void generalize_short_form(Bytecode *out, Opcode first_short, Opcode first_general)
{
    unsigned n = out->opcode - first_short;
    if (n < 20) { /* Five types, four locals each. */
        out->opcode = first_general + n / 4;
        out->index = (int)(n % 4);
    }
}

bool bytecode_decode(const uint8_t *code, int length, int bci, Bytecode *out)
{
    const uint8_t *at = code + bci;
    *out = (Bytecode){.bci = bci};
    if (bci >= length || *at >= OPCODE_COUNT)
        return false;
    Operands operands = opcode_info[*at].operands;
    out->opcode = *at;
    out->next = bci + lengths[operands];
    if (out->next > length)
        return false;
    switch (operands) {
    case OPERANDS_NONE:
        generalize_short_form(out, BC_iload_0, BC_iload);
        generalize_short_form(out, BC_istore_0, BC_istore);
        break;
    case OPERANDS_BYTE: out->value = (int8_t)at[1]; break;
    case OPERANDS_SHORT: out->value = (int16_t)read_u2(at + 1); break;
    case OPERANDS_INCREMENT: out->value = (int8_t)at[2]; /* fall through */
    case OPERANDS_LOCAL:
    case OPERANDS_ARRAY_TYPE:
    case OPERANDS_POOL_BYTE: out->index = at[1]; break;
    case OPERANDS_POOL_CALL:
    case OPERANDS_POOL_DIMENSIONS: out->value = at[3]; /* fall through */
    case OPERANDS_POOL:
        out->index = read_u2(at + 1);
        if (*at == BC_ldc_w || *at == BC_ldc2_w)
            out->opcode = BC_ldc;
        break;
    case OPERANDS_BRANCH: out->target = bci + (int16_t)read_u2(at + 1); break;
    case OPERANDS_BRANCH_WIDE:
        out->opcode = *at == BC_goto_w ? BC_goto : BC_jsr;
        out->target = wide_target(bci, at + 1);
        break;
    case OPERANDS_SWITCH: return decode_switch(code, length, out);
    case OPERANDS_WIDE: return decode_wide(at, length, out);
    }
    return true;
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
static StackEffect pushing(int pops, char type)
{
    if (type == '[')
        type = 'L';
    else if (type == 'Z' || type == 'B' || type == 'C' || type == 'S')
        type = 'I';
    return (StackEffect){pops, type_slots(type), type};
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
        StackEffect effect = {slots_of(info->pops), slots_of(info->pushes), 'V'};
        for (const char *type = info->pushes; *type; type++)
            effect.type = *type;
        return effect;
    }
    const char *descriptor = pool_member_descriptor(pool, bytecode->index)->text;
    switch (opcode) {
    case BC_getstatic: return pushing(0, *descriptor);
    case BC_getfield: return pushing(1, *descriptor);
    case BC_putstatic: return pushing(type_slots(*descriptor), 'V');
    case BC_putfield: return pushing(1 + type_slots(*descriptor), 'V');
    default: {
        bool receiver = opcode != BC_invokestatic && opcode != BC_invokedynamic;
        return pushing(receiver + descriptor_argument_slots(descriptor), descriptor_return_type(descriptor));
    }
    }
}
