/* invocations.c: the translation of calls and returns.
 *
 * Where a call selects by its receiver, hot code tries to know the method all the same: from the receiver's
 * class, or because nothing overrides it. Failing that, it puts guards for the classes that warm code has
 * seen there in front of their methods, so that those can be inlined. */
#include "cjvm/metaspace.h"
#include "translator.h"

/* A class that has fewer than one in so many of a site's calls is not worth a guard. */
enum { LEAST_SHARE = 6 };

typedef struct Invocation {
    int arguments, result; /* Slots. */
    char type;             /* Of the result. */
    int end;               /* The label after it, or 0 while nothing jumps there. */
    bool joins;            /* It has several ways of being done. */
    Operand value;         /* The result. */
} Invocation;

/* One way of doing it, with a method that is known. */
typedef struct Callee {
    Instruction guard; /* What must hold for it to be the right one. */
    Instruction call;
    Special special;
    bool inlines;
    Body body; /* If it inlines. */
} Callee;

static bool is_selecting(Op op)
{
    return op == OP_invoke_virtual || op == OP_invoke_interface;
}

static bool is_elided(Op op)
{
    return op == OP_nop || op == OP_null_check;
}

/* Whether something better than a call can be made of callee->call. */
static bool plan(Translator *t, const Invocation *invocation, Callee *callee)
{
    Op op = callee->call.op;
    if (op == OP_unlinked || op == OP_invoke_checked || is_selecting(op))
        return false;
    Method *method = meta_decode(callee->call.c);
    if (is_elided(op) || method->code->reports)
        return is_elided(op);
    callee->special = special_of(method);
    if (callee->special.pattern == SAME_BITS && t->effort != EFFORT_HOT)
        callee->special.pattern = NOT_SPECIAL; /* See quick_absent_values. */
    callee->inlines =
        !callee->special.pattern && choose_to_inline(t, method, invocation->arguments, &callee->body);
    return callee->special.pattern || callee->inlines ||
           (op >= OP_invoke_intrinsic && op <= OP_invoke_intrinsic_wide);
}

/* ---- One callee ---- */

static void emit_call(Translator *t, const Invocation *invocation, Instruction call)
{
    if (call.op == OP_invoke_direct && facts_of(t, invocation->arguments).not_null)
        call.op = OP_invoke_static;
    settle_range(t, invocation->arguments, t->top);
    Draft *draft = emit(t, call.op, invocation->arguments, call.b, call.c);
    draft->instruction.d = (uint16_t)(invocation->arguments - invocation->result);
    char type = invocation->type;
    if (call.op != OP_unlinked && type != 'V' && type != 'F' && type != 'D')
        draft->call_result = type == 'J' ? 'J' : 'I';
}

/* Does what the call would have done before its method starts. */
static void begin_without_call(Translator *t, const Invocation *invocation, const Callee *callee)
{
    const Method *method = meta_decode(callee->call.c);
    Op op = callee->call.op;
    bool has_receiver =
        op == OP_invoke_on_handle || (op != OP_invoke_appendix && !(method->flags & ACC_STATIC));
    if (has_receiver && callee->special.pattern != AS_OPERANDS &&
        !facts_of(t, invocation->arguments).not_null) {
        emit(t, OP_null_check, 0, source_of(t, invocation->arguments), 0);
        facts_learn(t, invocation->arguments, (Facts){.not_null = true});
    }
    if (op == OP_invoke_appendix || op == OP_invoke_on_handle)
        push(t, (Operand){.where = VALUE_IN_HANDLE, .source = callee->call.b});
}

static int end_label(Translator *t, Invocation *invocation)
{
    if (!invocation->end)
        invocation->end = label_new(t);
    return invocation->end;
}

static void inline_callee(Translator *t, Invocation *invocation, Body *body)
{
    body->result = invocation->result;
    body->end = end_label(t, invocation);
    body->joins = invocation->joins |= body->return_count > 1;
    body->value = invocation->value;
    inline_body(t, body);
    invocation->value = body->value;
}

static void emit_callee(Translator *t, Invocation *invocation, Callee *callee)
{
    bool calls = !callee->inlines && !callee->special.pattern && !is_elided(callee->call.op);
    if (calls)
        emit_call(t, invocation, callee->call);
    else
        begin_without_call(t, invocation, callee);

    if (callee->inlines) {
        inline_callee(t, invocation, &callee->body);
        return;
    }
    if (callee->special.pattern == SAME_BITS) {
        invocation->value = copy_of(t, invocation->arguments, false);
        return;
    }
    if (callee->special.pattern)
        emit_special(t, callee->special, invocation->arguments, invocation->result);
    if (invocation->type != 'V')
        facts_set(t, invocation->result, (Facts){0});
    if (invocation->joins) {
        label_at(t, end_label(t, invocation))->used = true;
        emit(t, OP_jump, invocation->end, 0, 0);
    }
}

/* ---- Guessing by the receiver ---- */

/* A class that a site has seen, and how often. */
typedef struct SeenReceiver {
    Class *cls;
    uint32_t count;
    Instruction call;
} SeenReceiver;

static int by_count(const void *first, const void *second)
{
    return COMPARE(((const SeenReceiver *)second)->count, ((const SeenReceiver *)first)->count);
}

/* Gives the classes whose methods are known, the commonest first. `others` counts the calls on the rest. */
static int list_sightings(const Translator *t, SeenReceiver *sightings, uint32_t *others)
{
    const Receivers *seen = t->body->notes[t->at.bci].receivers;
    int count = 0;
    *others = seen ? __atomic_load_n(&seen->others, __ATOMIC_RELAXED) : 1;
    for (int i = 0; seen && i < RECEIVER_LIMIT; i++) {
        MetaWord word = __atomic_load_n(&seen->classes[i], __ATOMIC_ACQUIRE);
        if (!word)
            break;
        SeenReceiver sighting = {meta_decode(word), __atomic_load_n(&seen->counts[i], __ATOMIC_RELAXED), {0}};
        sighting.call.op = link_to_class(t->body->method, &t->at, sighting.cls, &sighting.call);
        if (sighting.call.op == OP_unlinked)
            *others += sighting.count + 1;
        else
            sightings[count++] = sighting;
    }
    qsort(sightings, count, sizeof *sightings, by_count);
    return count;
}

/* Fills in the callees that are worth a guard, and says whether they cover every call so far. Where the
 * vtable leads several classes to one method, one guard serves them all. */
static int guess_callees(Translator *t, const Invocation *invocation, Instruction general, Callee *callees,
                         bool *covers_all)
{
    SeenReceiver sightings[RECEIVER_LIMIT];
    uint32_t others;
    int count = list_sightings(t, sightings, &others), chosen = 0;
    uint64_t total = others;
    for (int i = 0; i < count; i++)
        total += sightings[i].count;
    *covers_all = !others;
    bool by_vtable = general.op == OP_invoke_virtual && general.c <= UINT16_MAX;
    for (SeenReceiver *sighting = sightings; sighting < sightings + count; sighting++) {
        if (!sighting->cls)
            continue;
        Callee *callee = &callees[chosen];
        *callee = (Callee){.guard = {.op = OP_guard_class, .c = meta_encode(sighting->cls)},
                           .call = sighting->call};
        for (SeenReceiver *other = sighting + 1; by_vtable && other < sightings + count; other++) {
            if (other->call.c == sighting->call.c) {
                callee->guard =
                    (Instruction){.op = OP_guard_method, .c = sighting->call.c, .d = (uint16_t)general.c};
                sighting->count += other->count;
                other->cls = NULL;
            }
        }
        if ((uint64_t)sighting->count * LEAST_SHARE >= total && plan(t, invocation, callee))
            chosen++;
        else
            *covers_all = false;
    }
    return chosen;
}

static void emit_guarded(Translator *t, Invocation *invocation, Callee *callee, int otherwise)
{
    const Instruction *guard = &callee->guard;
    emit(t, guard->op, otherwise, source_of(t, invocation->arguments), guard->c)->instruction.d = guard->d;
    Class *cls = guard->op == OP_guard_class ? meta_decode(guard->c) : NULL;
    facts_learn(t, invocation->arguments, (Facts){.not_null = true, .exact = cls, .cls = cls});
    emit_callee(t, invocation, callee);
}

/* Each guard that fails leads to the next, and the last to the general call or to a trap. */
static void emit_guesses(Translator *t, Invocation *invocation, Instruction general)
{
    Callee callees[RECEIVER_LIMIT];
    bool covers_all;
    int count = guess_callees(t, invocation, general, callees, &covers_all);
    bool traps = count && covers_all && t->body->has_traps;
    invocation->joins = count > traps;

    source_of(t, invocation->arguments);
    int top = t->top;
    size_t size = (top - invocation->arguments) * sizeof(Operand);
    AUTO_FREE Operand *arguments = memcpy(checked_calloc(1, size), &t->slots[invocation->arguments], size);
    uint32_t time = t->time;
    for (int i = 0; i < count; i++) {
        bool is_last = traps && i == count - 1;
        int otherwise = is_last ? label_of_trap(t) : label_new(t);
        emit_guarded(t, invocation, &callees[i], otherwise);
        if (is_last)
            return;
        label_place(t, otherwise);
        memcpy(&t->slots[invocation->arguments], arguments, size);
        t->top = t->top_before = top;
        t->reachable = true;
        facts_forget_since(t, time);
    }
    emit_callee(t, invocation, &(Callee){.call = general});
}

/* ---- Calls ---- */

/* Links the call as far as can be done now, and makes it direct if it has only one method to select. */
static Instruction find_callee(Translator *t, const Invocation *invocation)
{
    Method *method = t->body->method;
    Instruction call = {.op = OP_unlinked}, direct = {.op = OP_unlinked};
    if (t->effort != EFFORT_LITERAL && !only_describes(t) && !t->unlinked)
        call.op = link_quietly(method, &t->at, &call);
    if (t->effort != EFFORT_HOT || !is_selecting(call.op))
        return call;
    Facts facts = facts_of(t, invocation->arguments);
    const ConstantPool *pool = &method->owner->pool;
    const Class *named = pool_resolved(pool, pool->entries[t->at.index].first);
    const Class *cls = facts.cls && class_is_subtype(facts.cls, named) ? facts.cls : named;
    bool in_vtable =
        call.op == OP_invoke_virtual && (uint32_t)call.c < cls->vtable_count && !class_is_interface(cls);
    if ((facts.exact && cls == facts.cls) || (in_vtable && !(cls->vtable[call.c]->flags & ACC_ABSTRACT) &&
                                              assume_not_overridden(t, cls->vtable[call.c])))
        direct.op = link_to_class(method, &t->at, cls, &direct);
    return direct.op == OP_unlinked ? call : direct;
}

void translate_invocation(Translator *t)
{
    StackEffect effect = bytecode_stack_effect(&t->at, &t->body->method->owner->pool);
    Invocation invocation = {.arguments = t->top - effect.pops, .type = effect.declared};
    t->top = invocation.arguments;
    invocation.result = result_slot(t, invocation.type);
    invocation.value = (Operand){.where = VALUE_COPY, .source = invocation.result, .type = invocation.type};
    t->top += effect.pops;

    uint32_t time = t->time;
    Callee callee;
    callee.call = find_callee(t, &invocation);
    callee.special.pattern = NOT_SPECIAL;
    callee.inlines = false;
    bool may_select = t->at.opcode == BC_invokevirtual || t->at.opcode == BC_invokeinterface;
    if (may_select && (is_selecting(callee.call.op) || callee.call.op == OP_unlinked))
        tally_receiver(t, invocation.arguments);
    if (t->effort == EFFORT_HOT && is_selecting(callee.call.op)) {
        emit_guesses(t, &invocation, callee.call);
    } else {
        plan(t, &invocation, &callee);
        emit_callee(t, &invocation, &callee);
    }

    if (invocation.end) {
        label_place(t, invocation.end);
        t->reachable = label_at(t, invocation.end)->used;
    }
    if (invocation.joins) {
        facts_forget_since(t, time);
        facts_set(t, invocation.result, (Facts){0});
    }
    t->top = invocation.arguments;
    invocation.value.wide = type_slots(invocation.type) == 2;
    if (invocation.type != 'V' && t->reachable)
        push(t, invocation.value);
}

/* ---- Returns ---- */

/* ireturn narrows its value to the method's return type (JVMS 6.5). javac's code never needs that. */
static void narrow(Translator *t, int slot, char type)
{
    const Operand *operand = &t->slots[slot];
    if ((type != 'Z' && type != 'B' && type != 'C' && type != 'S') || operand->type == type ||
        t->body->method->owner->traits & TRAIT_TRUSTED ||
        (operand->where == VALUE_CONSTANT && (uint64_t)operand->bits <= 1))
        return;
    Op op = type == 'Z' ? OP_iand_k : type == 'B' ? OP_i2b : type == 'C' ? OP_i2c : OP_i2s;
    emit(t, op, slot, source_of(t, slot), 1);
    set_operand(t, slot, (Operand){.type = type});
    facts_set(t, slot, (Facts){0});
}

static void return_inline(Translator *t, char type, int slot)
{
    Body *body = t->body;
    if (type != 'V') {
        Operand value = copy_of(t, slot, false);
        if (!body->joins && (value.where != VALUE_COPY || value.source < body->base))
            body->value = value;
        else
            copy_value(t, body->result, slot, type_slots(type) == 2);
    }
    if (!body->joins)
        body->facts =
            memcpy(checked_calloc(t->fact_count, sizeof(Facts)), t->facts, t->fact_count * sizeof(Facts));
    label_at(t, body->end)->used = true;
    emit(t, OP_jump, body->end, 0, 0);
}

void emit_return(Translator *t, char type, int slot)
{
    bool synchronized = t->method->flags & ACC_SYNCHRONIZED;
    emit_report(t, t->method->bytecode ? EVENT_METHOD_LEFT : EVENT_NATIVE_LEFT, slot);
    if (t->body->has_monitors)
        emit(t, OP_check_monitors, 0, 0, synchronized);
    else if (synchronized)
        emit(t, OP_unlock_method, 0, 0, 0);

    if (type == 'V')
        emit(t, OP_return_void, 0, 0, 0);
    else if (type_slots(type) == 1 && t->slots[slot].where == VALUE_CONSTANT)
        emit(t, OP_return_constant, 0, 0, (int)t->slots[slot].bits);
    else
        emit(t, type_slots(type) == 1 ? OP_return_word : OP_return_wide, 0, source_of(t, slot), 0);
}

void translate_return(Translator *t)
{
    char type = t->body->method->return_type;
    int slot = t->top - type_slots(type);
    narrow(t, slot, type);
    if (method_constructs_object(t->body->method))
        emit(t, OP_constructed, source_of(t, t->body->base), 0, 0);
    (t->body->caller ? return_inline : emit_return)(t, type, slot);
    t->reachable = false;
}
