/* branches.c: the translation of conditional branches, goto and switches. */
#include "translator.h"

/* In the order of the bytecodes and of the instructions. */
typedef enum Condition { EQ, NE, LT, GE, GT, LE } Condition;

static Op nth_branch(Op first, int n)
{
    return first + n * BINARY_FORM_COUNT;
}

/* What a conditional branch compares: the slots `left` and `right`, or `left` and 0 if `right` is -1. */
typedef struct Comparison {
    Op op;
    int left, right;
} Comparison;

static int first_slot(Comparison comparison)
{
    return comparison.right < 0 ? comparison.left : MIN(comparison.left, comparison.right);
}

static Draft *emit_branch(Translator *t, Comparison comparison, int label)
{
    int b = source_of(t, comparison.left);
    Draft *draft = comparison.right < 0 ? emit(t, op_in_form(comparison.op, CONST_C), label, b, 0)
                                        : emit_reading(t, comparison.op, label, b, comparison.right);
    draft->spends_b = b == comparison.left;
    draft->instruction.d = draft->spends_b && t->at.opcode >= BC_ifnull ? TESTS_FOR_NULL : 0;
    return draft;
}

/* What a test for null, or of an instanceof, has shown on the way that control takes. */
static void learn_from(Translator *t, const Bytecode *branch, int slot, bool taken)
{
    if (branch->opcode == (taken ? BC_ifnonnull : BC_ifnull))
        facts_learn(t, slot, (Facts){.not_null = true});
    if (t->type_test.cls && t->type_test.bci == branch->bci && branch->opcode == (taken ? BC_ifne : BC_ifeq))
        facts_learn(t, t->type_test.slot, (Facts){.not_null = true, .cls = t->type_test.cls});
}

/* The branch has popped its operands, and goes just one way. */
static void go_one_way(Translator *t, const Bytecode *branch, bool taken)
{
    t->at.next = branch->next;
    if (taken)
        go_to(t, branch->target);
    else
        tally_branch(t, branch->bci, NULL);
}

/* A way that has never been taken leads to a trap. That needs no operand in place, and joins nothing. */
static void branch_on(Translator *t, Comparison comparison, const Bytecode *branch)
{
    Ways ways = branch_ways(t->body, branch, t->body->arrivals);
    if (ways == BOTH_WAYS) {
        settle_range(t, t->body->stack, first_slot(comparison));
        t->top = first_slot(comparison);
        Draft *draft = emit_branch(t, comparison, label_for(t, branch->target));
        learn_from(t, branch, comparison.left, false);
        tally_branch(t, branch->bci, draft);
        t->at.next = branch->next;
        return;
    }
    if (ways == ALWAYS_TAKEN)
        comparison.op = op_negate(comparison.op);
    Draft *draft = emit_branch(t, comparison, label_of_trap(t));
    draft->spends_b = false; /* The trap compares again. */
    learn_from(t, branch, comparison.left, ways == ALWAYS_TAKEN);
    t->top = first_slot(comparison);
    go_one_way(t, branch, ways == ALWAYS_TAKEN);
}

/* Whether the outcome is known already, as it often is in an inlined body. */
static bool decide(const Translator *t, Comparison comparison, bool *taken)
{
    const Operand zero = {.where = VALUE_CONSTANT};
    const Operand *x = &t->slots[comparison.left],
                  *y = comparison.right < 0 ? &zero : &t->slots[comparison.right];
    if (t->effort != EFFORT_HOT)
        return false;
    bool compares_references = t->at.opcode >= BC_if_acmpeq;
    if (x->where == VALUE_CONSTANT && y->where == VALUE_CONSTANT)
        *taken = branch_is_taken(comparison.op, (int)x->bits, (int)y->bits);
    else if (x->where == VALUE_IN_HANDLE && y->where == VALUE_IN_HANDLE)
        *taken = branch_is_taken(comparison.op, *(int32_t *)meta_decode(x->source),
                                 *(int32_t *)meta_decode(y->source));
    else if (compares_references && y->where == VALUE_CONSTANT && facts_of(t, comparison.left).not_null)
        *taken = comparison.op == OP_if_icmpne;
    else
        return false;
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
        go_to(t, t->at.target);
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
    const Bytecode branch = t->at;
    Comparison comparison = {nth_branch(OP_if_icmpeq, condition), left, right};
    if (two && t->slots[left].where == VALUE_CONSTANT) { /* Only c can be a constant. */
        static const Condition mirrored[] = {EQ, NE, GT, LE, LT, GE};
        comparison = (Comparison){nth_branch(OP_if_icmpeq, mirrored[condition]), right, left};
    }
    bool taken;
    if (branch.target <= branch.bci || !decide(t, comparison, &taken)) {
        branch_on(t, comparison, &branch);
    } else if (branch_ways(t->body, &branch, t->body->arrivals) == (taken ? NEVER_TAKEN : ALWAYS_TAKEN)) {
        emit_trap(t, false); /* The survey has not been that way. */
    } else {
        t->top = left;
        go_one_way(t, &branch, taken);
    }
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
    branch_on(t, (Comparison){op, t->top - 4, t->top - 2}, &branch);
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
