/* bytecodes.c: the translation of each bytecode, other than branches and calls. */
#include "cjvm/metaspace.h"
#include "translator.h"

static void push_constant(Translator *t, char type, Value value)
{
    bool wide = type_slots(type) == 2;
    push(t, (Operand){.where = VALUE_CONSTANT, .wide = wide, .bits = wide ? value.j : value.i});
}

static void push_handle(Translator *t, MetaWord handle)
{
    push(t, (Operand){.where = VALUE_IN_HANDLE, .source = handle});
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

/* An inlined method's arguments are often constants. */
static bool fold_constants(Translator *t)
{
    const Operand *x = &t->slots[MAX(t->top - 2, 0)], *y = &t->slots[t->top - 1];
    if (t->effort != EFFORT_HOT || x->where != VALUE_CONSTANT || y->where != VALUE_CONSTANT)
        return false;
    uint32_t b = (uint32_t)x->bits, c = (uint32_t)y->bits;
    switch (t->at.opcode) {
    case BC_iadd: b += c; break;
    case BC_isub: b -= c; break;
    case BC_imul: b *= c; break;
    case BC_iand: b &= c; break;
    case BC_ior: b |= c; break;
    case BC_ishl: b <<= c & 31; break;
    default: return false;
    }
    t->top -= 2;
    push_constant(t, 'I', INT_VALUE((int32_t)b));
    return true;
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
    if (op == OP_isub && t->slots[right].where == VALUE_CONSTANT) { /* One kind of instruction fewer. */
        int b = source_of(t, left), result = result_slot(t, 'I');
        emit(t, OP_iadd_k, result, b, (int32_t) - (uint32_t)t->slots[right].bits);
        push_result(t, result, 'I');
        return;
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
    draft->instruction.op = t->unlinked ? op_unlinked_for(t->at.opcode)
                                        : link_quietly(t->body->method, &t->at, &draft->instruction);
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
    Instruction linked = {0};
    if (t->effort == EFFORT_HOT && link_quietly(t->body->method, &t->at, &linked) == OP_load_handle) {
        push_handle(t, linked.c);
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
        field->owner == vm->known.system_class || !assume_constant(t, field))
        return false;
    Value value = value_load(class_mirror(field->owner), field->offset, type);
    if (type_is_reference(type) && value.l)
        push_handle(t, meta_encode(loader_new_handle(method_keeper(t->method), value.l)));
    else
        push_constant(t, type, type_is_reference(type) ? VOID_VALUE : value);
    return true;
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
    if (opcode >= BC_getfield)
        facts_learn(t, object, (Facts){.not_null = true});
    if (!put)
        push_result(t, value, type);
}

/* checkcast and instanceof. */
static void test_type(Translator *t)
{
    Class *wanted = pool_resolved(&t->body->method->owner->pool, t->at.index);
    Facts facts = facts_of(t, t->top - 1);
    bool is_cast = t->at.opcode == BC_checkcast,
         passes = wanted && facts.cls && class_is_subtype(facts.cls, wanted);
    if (is_cast && passes)
        return;
    if (!is_cast && wanted && (facts.exact || (passes && facts.not_null))) {
        t->top--;
        push_constant(t, 'I', INT_VALUE(passes));
        return;
    }
    int b = source_of(t, --t->top), result = result_slot(t, 'L');
    if (is_cast && result == t->top)
        result = b; /* The value stays where it is. */
    emit_linked(t, result, b);
    if (is_cast)
        facts_learn(t, b, (Facts){.cls = wanted});
    facts = facts_of(t, b);
    push_result(t, result, is_cast ? 'L' : 'Z');
    if (is_cast)
        facts_set(t, result, facts);
    else if (result != b)
        t->type_test = (TypeTest){t->at.next, b, wanted};
}

/* new, and the three bytecodes for arrays. */
static void allocate(Translator *t)
{
    int b = 0;
    if (t->at.opcode == BC_multianewarray) {
        b = t->top - t->at.value;
        settle_range(t, b, t->top);
        t->top = b;
    } else if (t->at.opcode != BC_new) {
        b = source_of(t, --t->top);
    }
    int result = result_slot(t, 'L');
    const Instruction *made = &emit_linked(t, result, b)->instruction;
    Class *cls = made->op == OP_new_object || made->op == OP_new_array ? meta_decode(made->c) : NULL;
    push_result(t, result, 'L');
    facts_set(t, result, (Facts){.not_null = true, .exact = cls, .cls = cls});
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
        if (!translate_comparison(t) && !widen_constant(t) && !fold_constants(t))
            compute(t, arithmetic_ops[opcode]);
        break;
    case BC_ifeq ... BC_goto:
    case BC_ifnull ... BC_ifnonnull: translate_branch(t); break;
    case BC_tableswitch ... BC_lookupswitch: translate_switch(t); break;
    case BC_ireturn ... BC_return: translate_return(t); break;
    case BC_getstatic ... BC_putfield: access_field(t); break;
    case BC_invokevirtual ... BC_invokedynamic: translate_invocation(t); break;
    case BC_new ... BC_anewarray:
    case BC_multianewarray: allocate(t); break;
    case BC_checkcast ... BC_instanceof: test_type(t); break;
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
