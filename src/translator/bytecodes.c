/* bytecodes.c: the translation of each bytecode, other than branches and calls. */
#include "cjvm/metaspace.h"
#include "translator.h"

static void push_constant(Translator *t, char type, Value value)
{
    bool wide = type_slots(type) == 2;
    push(t, (Operand){.where = VALUE_CONSTANT, .wide = wide, .bits = wide ? value.j : value.i});
}

/* ---- Arithmetic and arrays ---- */

static const uint16_t arithmetic_ops[OPCODE_COUNT] = {
#undef INSTRUCTION_ROW
#define INSTRUCTION_ROW(name, forms, operands) [BC_##name] = OP_##name,
#include "rows/arithmetic.h"
#include "rows/conversions.h"
};

static bool commutes(Opcode opcode)
{
    return (opcode >= BC_iadd && opcode <= BC_dadd) || (opcode >= BC_imul && opcode <= BC_dmul) ||
           (opcode >= BC_iand && opcode <= BC_lxor);
}

/* Pops one or two values, as the opcode table says, and pushes what `op` makes of them. */
static void compute(Translator *t, Op op)
{
    const OpcodeInfo *info = &opcode_info[t->at.opcode];
    int right = info->pops[1] ? t->top - type_slots(info->pops[1]) : t->top;
    int left = t->top = right - type_slots(info->pops[0]);
    if (t->slots[left].where == VALUE_CONSTANT && commutes(t->at.opcode)) {
        left = right;
        right = t->top;
    }
    int b = source_of(t, left), result = result_slot(t, info->pushes[0]);
    if (info->pops[1])
        emit_reading(t, op, result, b, right);
    else
        emit(t, op, result, b, 0);
    push_result(t, result, info->pushes[0]);
}

/* An int that is a constant, as a static final or an inlined argument may be, widens for nothing. */
static bool widen_constant(Translator *t)
{
    const Operand operand = t->slots[t->top - 1];
    if (operand.where != VALUE_CONSTANT || (t->at.opcode != BC_i2l && t->at.opcode != BC_i2d))
        return false;
    t->top--;
    push_constant(t, 'J',
                  t->at.opcode == BC_i2l ? LONG_VALUE((int32_t)operand.bits)
                                         : DOUBLE_VALUE((int32_t)operand.bits));
    return true;
}

static void increment(Translator *t)
{
    int local = t->body->base + t->at.index;
    settle_copies(t, local, false);
    emit(t, OP_iadd_k, local, local, t->at.value);
}

static void store_element(Translator *t, Op op)
{
    int value = t->top - type_slots(opcode_info[t->at.opcode].pops[2]);
    int a = source_of(t, value), b = source_of(t, value - 2);
    emit_reading(t, op, a, b, value - 1);
    t->top = value - 2;
}

/* ---- Bytecodes with a symbolic reference ---- */

static Draft *emit_linked(Translator *t, int a, int b)
{
    Draft *draft = emit(t, OP_unlinked, a, b, 0);
    draft->instruction.op = link_quietly(t->body->method, &t->at, &draft->instruction);
    return draft;
}

static void load_constant(Translator *t)
{
    const ConstantPool *pool = &t->body->method->owner->pool;
    char type = bytecode_stack_effect(&t->at, pool).type;
    if (pool->tags[t->at.index] <= CONSTANT_Double) {
        push_constant(t, type, pool->entries[t->at.index].number);
        return;
    }
    int result = result_slot(t, type);
    emit_linked(t, result, 0);
    push_result(t, result, type);
}

/* Hot code takes a static final field for a constant, until field_make_unstable says otherwise. System
 * changes its streams without that. */
static bool push_static_final(Translator *t, char type)
{
    Field *field = link_field(NULL, t->body->method, BC_getstatic, t->at.index);
    if (!field || !(field->flags & ACC_FINAL) || !class_is_initialized(field->owner) ||
        field->owner == vm->known.system_class)
        return false;
    uint16_t traits = __atomic_load_n(&field->traits, __ATOMIC_SEQ_CST);
    if (!(traits & TRAIT_FOLDED))
        traits = __atomic_fetch_or(&field->traits, TRAIT_FOLDED, __ATOMIC_SEQ_CST);
    if (traits & TRAIT_UNSTABLE)
        return false;
    Value value = value_load(class_mirror(field->owner), field->offset, type);
    if (!type_is_reference(type))
        push_constant(t, type, value);
    else if (value.l)
        push(t, (Operand){.where = VALUE_STATIC_FINAL,
                          .not_null = true,
                          .exact = value.l->class_word,
                          .source = meta_encode(field)});
    return !type_is_reference(type) || value.l;
}

static void access_field(Translator *t)
{
    Opcode opcode = t->at.opcode;
    char type = pool_member_descriptor(&t->body->method->owner->pool, t->at.index)->text[0];
    if (opcode == BC_getstatic && t->effort == EFFORT_HOT && push_static_final(t, type))
        return;
    bool put = opcode == BC_putfield || opcode == BC_putstatic;
    int value = put ? source_of(t, t->top -= type_slots(type)) : 0;
    int object = opcode >= BC_getfield ? source_of(t, --t->top) : 0;
    if (!put)
        value = result_slot(t, type);
    emit_linked(t, value, object);
    if (!put)
        push_result(t, value, type);
}

static bool cast_must_succeed(const Translator *t)
{
    const Class *wanted = pool_resolved(&t->body->method->owner->pool, t->at.index);
    MetaWord exact = t->slots[t->top - 1].exact;
    return exact && wanted && class_is_subtype(meta_decode(exact), wanted);
}

/* new and the three bytecodes for arrays, checkcast and instanceof. */
static void allocate_or_test(Translator *t)
{
    Opcode opcode = t->at.opcode;
    if (opcode == BC_checkcast && cast_must_succeed(t))
        return;
    int b = 0;
    if (opcode == BC_multianewarray) {
        b = t->top - t->at.value;
        settle_range(t, b, t->top);
        t->top = b;
    } else if (opcode != BC_new) {
        b = source_of(t, --t->top);
    }
    int result = result_slot(t, 'L');
    if (opcode == BC_checkcast && result == t->top)
        result = b; /* The value stays where it is. */
    const Instruction *made = &emit_linked(t, result, b)->instruction;
    Operand operand = {.where = VALUE_COPY, .source = result, .type = opcode == BC_instanceof ? 'Z' : 'L'};
    operand.not_null = opcode != BC_checkcast && opcode != BC_instanceof;
    operand.exact = made->op == OP_new_object && t->effort == EFFORT_HOT ? made->c : 0;
    push(t, operand);
}

void translate_bytecode(Translator *t)
{
    static const uint16_t loads[] = {OP_iaload, OP_laload, OP_faload, OP_daload,
                                     OP_iaload, OP_baload, OP_caload, OP_saload};
    static const uint16_t stores[] = {OP_iastore, OP_lastore, OP_fastore, OP_dastore,
                                      OP_aastore, OP_bastore, OP_sastore, OP_sastore};
    const Opcode opcode = t->at.opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    int local = t->body->base + t->at.index;
    switch (opcode) {
    case BC_nop: break;
    case BC_aconst_null: push_constant(t, 'L', VOID_VALUE); break;
    case BC_iconst_m1 ... BC_iconst_5: push_constant(t, 'I', INT_VALUE(opcode - BC_iconst_0)); break;
    case BC_lconst_0 ... BC_lconst_1: push_constant(t, 'J', LONG_VALUE(opcode - BC_lconst_0)); break;
    case BC_fconst_0 ... BC_fconst_2: push_constant(t, 'F', FLOAT_VALUE(opcode - BC_fconst_0)); break;
    case BC_dconst_0 ... BC_dconst_1: push_constant(t, 'D', DOUBLE_VALUE(opcode - BC_dconst_0)); break;
    case BC_bipush ... BC_sipush: push_constant(t, 'I', INT_VALUE(t->at.value)); break;
    case BC_ldc: load_constant(t); break;
    case BC_iload ... BC_aload: push(t, copy_of(t, local, type_slots(info->pushes[0]) == 2)); break;
    case BC_iaload ... BC_saload: compute(t, loads[opcode - BC_iaload]); break;
    case BC_istore ... BC_astore: store_local(t, local, type_slots(info->pops[0]) == 2); break;
    case BC_iastore ... BC_sastore: store_element(t, stores[opcode - BC_iastore]); break;
    case BC_pop ... BC_swap: rearrange(t, opcode); break;
    case BC_iinc: increment(t); break;
    case BC_iadd ... BC_lxor:
    case BC_i2l ... BC_dcmpg:
        if (!translate_comparison(t) && !widen_constant(t))
            compute(t, arithmetic_ops[opcode]);
        break;
    case BC_ifeq ... BC_goto:
    case BC_ifnull ... BC_ifnonnull: translate_branch(t); break;
    case BC_tableswitch ... BC_lookupswitch: translate_switch(t); break;
    case BC_ireturn ... BC_return: translate_return(t); break;
    case BC_getstatic ... BC_putfield: access_field(t); break;
    case BC_invokevirtual ... BC_invokedynamic: translate_invocation(t); break;
    case BC_new ... BC_anewarray:
    case BC_checkcast ... BC_instanceof:
    case BC_multianewarray: allocate_or_test(t); break;
    case BC_arraylength: compute(t, OP_arraylength); break;
    case BC_athrow:
        emit(t, OP_athrow, 0, source_of(t, --t->top), 0);
        t->reachable = false;
        break;
    case BC_monitorenter: emit(t, OP_monitorenter, 0, source_of(t, --t->top), 0); break;
    case BC_monitorexit: emit(t, OP_monitorexit, 0, source_of(t, --t->top), 0); break;
    default: fatal("%s reached the translator", info->name);
    }
}
