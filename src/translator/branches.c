/* branches.c: the translation of conditional branches, goto and switches. */
#include "translator.h"

/* In the order of the bytecodes and of the instructions. */
typedef enum Condition { EQ, NE, LT, GE, GT, LE } Condition;

static Op nth_branch(Op first, int n)
{
    return first + n * BINARY_FORM_COUNT;
}

/* Pops two slots, and branches on how `left` compares with `right`; or one, if `right` is -1 for 0. */
static void branch_on(Translator *t, Op op, int left, int right, int target)
{
    int popped = right < 0 ? left : MIN(left, right);
    settle_range(t, t->body->stack, popped);
    int b = source_of(t, left);
    t->top = popped;
    int label = label_for(t, target);
    Draft *draft =
        right < 0 ? emit(t, op_in_form(op, CONST_C), label, b, 0) : emit_reading(t, op, label, b, right);
    draft->spends_b = b == left;
    draft->instruction.d = draft->spends_b && t->at.opcode >= BC_ifnull; /* See answer_poll. */
    tally_branch(t, draft);
}

/* Whether the outcome is known already, as it often is in an inlined body. */
static bool decide(const Translator *t, Condition condition, int left, int right, bool *taken)
{
    const Operand zero = {.where = VALUE_CONSTANT};
    const Operand *x = &t->slots[left], *y = right < 0 ? &zero : &t->slots[right];
    if (t->effort != EFFORT_HOT || y->where != VALUE_CONSTANT || (x->where != VALUE_CONSTANT && !x->not_null))
        return false;
    *taken = x->not_null ? condition == NE
                         : branch_is_taken(nth_branch(OP_if_icmpeq, condition), (int)x->bits, (int)y->bits);
    return true;
}

bool branch_is_taken(Op op, int32_t b, int32_t c)
{
    const bool outcomes[] = {b == c, b != c, b < c, b >= c, c < b, b <= c};
    return outcomes[(op - OP_if_icmpeq) / BINARY_FORM_COUNT];
}

static void translate_goto(Translator *t)
{
    if (!jumps_to_return(t, t->body->method, &t->at)) {
        jump_to(t, t->at.target);
        return;
    }
    int next = t->at.next;
    move_to(t, t->at.target);
    translate_return(t);
    t->at.next = next;
}

void translate_branch(Translator *t)
{
    Opcode opcode = t->at.opcode;
    if (opcode == BC_goto) {
        translate_goto(t);
        return;
    }
    bool two = opcode >= BC_if_icmpeq && opcode <= BC_if_acmpne;
    Condition condition = opcode >= BC_ifnull ? opcode - BC_ifnull : (opcode - BC_ifeq) % 6;
    int left = t->top - 1 - two, right = two ? left + 1 : -1;
    bool taken;
    if (jumps_back(t, t->at.target) || !decide(t, condition, left, right, &taken)) {
        static const Condition mirrored[] = {EQ, NE, GT, LE, LT, GE};
        if (two && t->slots[left].where == VALUE_CONSTANT) /* Only c can be a constant. */
            branch_on(t, nth_branch(OP_if_icmpeq, mirrored[condition]), right, left, t->at.target);
        else
            branch_on(t, nth_branch(OP_if_icmpeq, condition), left, right, t->at.target);
        return;
    }
    t->top = left;
    if (taken)
        jump_to(t, t->at.target);
}

/* dcmpl makes NaN less than anything, and dcmpg greater. */
static Op double_branch(Condition condition, bool nan_is_less)
{
    switch (condition) {
    case EQ: return OP_if_dcmpeq;
    case NE: return OP_if_not_dcmpeq;
    case LT: return nan_is_less ? OP_if_not_dcmpge : OP_if_dcmplt;
    case GE: return nan_is_less ? OP_if_dcmpge : OP_if_not_dcmplt;
    case GT: return nan_is_less ? OP_if_dcmpgt : OP_if_not_dcmple;
    default: return nan_is_less ? OP_if_not_dcmpgt : OP_if_dcmple;
    }
}

bool translate_comparison(Translator *t)
{
    Opcode opcode = t->at.opcode;
    if ((opcode != BC_lcmp && opcode != BC_dcmpl && opcode != BC_dcmpg) || t->effort == EFFORT_LITERAL)
        return false;
    Bytecode branch = bytecode_at(t->body->method, t->at.next);
    if (branch.opcode < BC_ifeq || branch.opcode > BC_ifle || t->body->notes[branch.bci].flags & NOTE_TARGET)
        return false;
    Condition condition = branch.opcode - BC_ifeq;
    Op op = opcode == BC_lcmp ? nth_branch(OP_if_lcmpeq, condition)
                              : double_branch(condition, opcode == BC_dcmpl);
    branch_on(t, op, t->top - 4, t->top - 2, branch.target);
    t->at.next = branch.next;
    return true;
}

static int pinned_label(Translator *t, int bci)
{
    int label = label_for(t, bci);
    label_at(t, label)->pinned = true;
    return label;
}

void translate_switch(Translator *t)
{
    const Bytecode *at = &t->at;
    settle_range(t, t->body->stack, t->top - 1);
    int key = source_of(t, --t->top);
    int count = MAX(at->index, 1); /* With no cases, one that goes to the default stands in. */
    SwitchTable *table = arena_alloc(t->arena, sizeof *table + count * sizeof table->cases[0]);
    table->count = count;
    table->cases[0].target = table->otherwise = pinned_label(t, at->target);
    for (int i = 0; i < at->index; i++) {
        table->cases[i].key = bytecode_case_key(at, i);
        table->cases[i].target = pinned_label(t, bytecode_case_target(at, i));
    }
    emit(t, at->opcode == BC_tableswitch ? OP_table_switch : OP_lookup_switch, 0, key, meta_encode(table));
    t->reachable = false;
}
