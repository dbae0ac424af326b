/* operands.c: the model of the frame, which lets a value wait where it is until something needs it. */
#include "translator.h"

void set_operand(Translator *t, int slot, Operand operand)
{
    t->slots[slot] = operand;
    if (may_wait(t, slot)) {
        uint32_t bit = 1U << (slot - t->first_operand) % ABSENT_BITS;
        t->absent = operand.where == VALUE_IN_PLACE ? t->absent & ~bit : t->absent | bit;
    } else if (operand.where == VALUE_IN_PLACE) {
        t->slots[slot] = (Operand){0}; /* Nothing would forget its width and type where paths join. */
    }
}

uint32_t list_absent_values(Translator *t)
{
    uint32_t list = 0;
    for (int slot = t->first_operand; slot < t->top_before && may_wait(t, slot); slot++) {
        Operand *operand = &t->slots[slot];
        if (operand->where == VALUE_IN_PLACE)
            continue;
        int32_t value = operand->where == VALUE_CONSTANT ? (int32_t)operand->bits : operand->source;
        const AbsentValue *last =
            operand->listed ? &ITEMS(AbsentValue, t->absent_values)[operand->listed - 1] : NULL;
        if (!last || last->slot != slot || last->where != operand->where || last->value != value ||
            last->next != list) {
            *(AbsentValue *)item_add(&t->absent_values, sizeof *last) =
                (AbsentValue){slot, operand->where, value, list};
            operand->listed = ITEM_COUNT(AbsentValue, t->absent_values);
        }
        list = operand->listed;
    }
    return list;
}

void push(Translator *t, Operand operand)
{
    int slot = t->top++;
    if (operand.where == VALUE_COPY && operand.source == slot)
        operand.where = VALUE_IN_PLACE;
    set_operand(t, slot, operand);
    if (operand.wide)
        set_operand(
            t, t->top++,
            (Operand){.where = operand.where, .source = operand.source + 1, .bits = operand.bits >> 32});
    if (t->effort == EFFORT_LITERAL || !may_wait(t, t->top - 1))
        settle(t, slot);
}

Operand copy_of(const Translator *t, int slot, bool wide)
{
    Operand operand = t->slots[slot];
    operand.wide = wide;
    if (operand.where == VALUE_IN_PLACE) {
        operand.where = VALUE_COPY;
        operand.source = slot;
    }
    return operand;
}

void copy_value(Translator *t, int to, int from, bool wide)
{
    Operand operand = copy_of(t, from, wide);
    facts_set(t, to, facts_of(t, from));
    if (operand.where == VALUE_IN_HANDLE)
        emit(t, OP_load_handle, to, 0, operand.source);
    else if (operand.where == VALUE_CONSTANT && wide)
        emit(t, OP_constant_wide, to, (int)operand.bits, (int)(operand.bits >> 32));
    else if (operand.where == VALUE_CONSTANT)
        emit(t, OP_constant, to, 0, (int)operand.bits);
    else if (operand.source != to)
        emit(t, wide ? OP_move_wide : OP_move, to, operand.source, 0);
}

void settle(Translator *t, int slot)
{
    if (t->slots[slot].where == VALUE_IN_PLACE)
        return;
    if (slot > 0 && t->slots[slot - 1].wide && t->slots[slot - 1].where != VALUE_IN_PLACE)
        slot--; /* The two halves go together. */
    Operand operand = t->slots[slot];
    copy_value(t, slot, slot, operand.wide);
    operand.where = VALUE_IN_PLACE;
    set_operand(t, slot, operand);
    if (operand.wide)
        set_operand(t, slot + 1, (Operand){0});
}

void settle_range(Translator *t, int first, int end)
{
    for (int slot = first; slot < end && may_wait(t, slot); slot++)
        settle(t, slot);
}

int source_of(Translator *t, int slot)
{
    if (t->slots[slot].where == VALUE_COPY)
        return t->slots[slot].source;
    settle(t, slot);
    return slot;
}

Draft *emit_reading(Translator *t, Op op, int a, int b, int c_slot)
{
    const Operand *operand = &t->slots[c_slot];
    if (operand->where != VALUE_CONSTANT)
        return emit(t, op, a, b, source_of(t, c_slot));
    int c = (int)operand->bits;
    if (operand->wide)
        c = meta_encode(arena_copy(t->arena, &operand->bits, sizeof operand->bits));
    return emit(t, op_in_form(op, CONST_C), a, b, c);
}

/* The first operand at or above `from` that is a waiting copy of that local, or t->top. */
static int next_copy(const Translator *t, int from, int local, bool wide)
{
    for (int slot = from; slot < t->top && may_wait(t, slot); slot++)
        if (t->slots[slot].where == VALUE_COPY && (unsigned)(t->slots[slot].source - local) <= wide)
            return slot;
    return t->top;
}

void settle_copies(Translator *t, int local, bool wide)
{
    for (int slot = t->body->stack; (slot = next_copy(t, slot, local, wide)) < t->top;)
        settle(t, slot);
}

void store_local(Translator *t, int local, bool wide)
{
    int value = t->top -= 1 + wide;
    if (t->slots[value].where == VALUE_COPY && t->slots[value].source == local)
        return;
    settle_copies(t, local, wide);
    copy_value(t, local, value, wide);
}

/* Whether the bytecode at bci returns a value, or is a goto that is translated as such a return. */
static bool returns_value(const Translator *t, int bci)
{
    const Method *method = t->body->method;
    uint8_t opcode = method->bytecode[bci];
    if (opcode != BC_goto)
        return opcode >= BC_ireturn && opcode <= BC_areturn;
    Bytecode jump = bytecode_at(method, bci);
    return jumps_to_return(t, method, &jump) && method->return_type != 'V';
}

/* Where the next bytecodes would take a result at once: to a local, or out of an inlined body. */
static int destination(const Translator *t, char type)
{
    const Body *body = t->body;
    const uint8_t *bytecode = body->method->bytecode;
    int bci = t->at.next;
    if (starts_block(t, bci))
        return t->top;
    if (body->caller && returns_value(t, bci))
        return body->result;
    if (bytecode[bci] == BC_dup && type_slots(type) == 1 && !starts_block(t, bci + 1))
        bci++; /* As in (x = f()) != null */
    if (bytecode[bci] < BC_istore || bytecode[bci] > BC_astore_3)
        return t->top;
    int local = body->base + bytecode_at(body->method, bci).index;
    return next_copy(t, body->stack, local, type_slots(type) == 2) == t->top ? local : t->top;
}

int result_slot(const Translator *t, char type)
{
    if (t->effort == EFFORT_LITERAL || type == 'V' || t->at.next >= t->body->method->code_length)
        return t->top;
    int slot = destination(t, type);
    return t->top - slot <= UINT16_MAX ? slot : t->top; /* A call has that distance in its d. */
}

void push_result(Translator *t, int slot, char type)
{
    if (type == 'V')
        return;
    facts_set(t, slot, (Facts){0});
    push(t, (Operand){.where = VALUE_COPY, .source = slot, .wide = type_slots(type) == 2, .type = type});
}

/* ---- The dup family ---- */

static bool waits_outside(const Translator *t, int first, int end, int window)
{
    for (int slot = first; slot < end; slot++)
        if (t->slots[slot].where == VALUE_IN_PLACE ||
            (t->slots[slot].where == VALUE_COPY && t->slots[slot].source >= window))
            return false;
    return true;
}

static void push_copies(Translator *t, int first, int count)
{
    bool wide = count == 2 && t->slots[first].wide;
    push(t, copy_of(t, first, wide));
    if (count == 2 && !wide)
        push(t, copy_of(t, first + 1, false));
}

/* ..., under, value -> ..., value, under, value. In `a[this.i++]` and its like, what lies under the
 * value is only a copy, so one move is enough. */
static bool duplicate_under_copies(Translator *t, int window, int size)
{
    int value = t->top - size, under = value - window;
    bool wide = t->slots[value].wide;
    if (!waits_outside(t, window, value, window) || (size == 2 && !wide) || !may_wait(t, t->top + size))
        return false;
    const Operand saved[] = {t->slots[window], t->slots[window + 1]};
    copy_value(t, window, value, wide);
    t->top = window;
    push(t, (Operand){.wide = wide});
    for (int i = 0; i < under; i += 1 + saved[i].wide)
        push(t, saved[i]);
    push_copies(t, window, size);
    return true;
}

void rearrange(Translator *t, Opcode opcode)
{
    int pops = (int)strlen(opcode_info[opcode].pops), pushes = (int)strlen(opcode_info[opcode].pushes);
    int window = t->top - pops;
    if (pushes == 0) {
        t->top = window;
    } else if (pushes == 2 * pops && t->effort != EFFORT_LITERAL) {
        push_copies(t, window, pops);
    } else if (opcode == BC_swap || t->effort == EFFORT_LITERAL ||
               !duplicate_under_copies(t, window, pushes - pops)) {
        settle_range(t, window, t->top);
        if (pushes == pops + 1 && t->effort == EFFORT_HOT) { /* Moves fuse, and so beat a shuffle. */
            for (int slot = t->top; slot >= window; slot--)
                emit(t, OP_move, slot, slot > window ? slot - 1 : t->top, 0);
        } else {
            emit(t, OP_shuffle, window, opcode, 0);
        }
        for (t->top = window; t->top < window + pushes;)
            push_result(t, t->top, 0);
    }
}
