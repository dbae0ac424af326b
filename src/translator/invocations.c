/* invocations.c: the translation of calls and returns, and inlining.
 *
 * An inlined method gets the slots that a call would have given it, and a Scope, so that stack traces
 * and the collector still see its frame. Its arguments may go on waiting where they are. */
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/metaspace.h"
#include "cjvm/metaspace/versions.h"
#include "translator.h"

/* Sizes are in bytes of bytecode. */
enum {
    TINY_METHOD = 20,
    SMALL_METHOD = 64,
    MEDIUM_METHOD = 180,
    INLINED_SIZE_LIMIT = 2000,
    INLINING_DEPTH_LIMIT = 8
};

typedef struct Call {
    int arguments, result; /* Slots. */
    char type;             /* Of the result. */
    Instruction real;      /* The call as it is if nothing replaces it. */
    Instruction guard;     /* What must hold for `target` to be the right method; or a nop. */
    Method *target;        /* The method that it runs, or probably runs; or NULL. */
} Call;

/* Whether the code in the making may rest on what another method does now. A method with a breakpoint must
 * really run, and a version of a class that does not last can be freed. */
static bool may_rely_on(const Translator *t, const Method *callee)
{
    return !callee->code->reports && (version_is_lasting(callee->owner) || callee->owner == t->method->owner);
}

/* A recursive call is to the code in the making, so make_code replaces its 0. */
static void bind_to_hot_code(const Translator *t, Instruction *call)
{
    Method *callee = meta_decode(call->c);
    const Code *code = callee->code;
    if (callee != t->method && (code->effort != EFFORT_HOT || !may_rely_on(t, callee)))
        return;
    call->op = call->op == OP_invoke_static ? OP_invoke_hot_static : OP_invoke_hot_direct;
    call->b = call->c;
    call->c = callee == t->method ? 0 : meta_encode(code);
}

static void emit_call(Translator *t, const Call *call)
{
    settle_range(t, call->arguments, t->top);
    Draft *draft = emit(t, call->real.op, call->arguments, call->real.b, call->real.c);
    draft->instruction.d = (uint16_t)(call->arguments - call->result);
    if (t->effort == EFFORT_HOT && (call->real.op == OP_invoke_static || call->real.op == OP_invoke_direct))
        bind_to_hot_code(t, &draft->instruction);
    if (call->real.op != OP_unlinked && call->type != 'V' && call->type != 'F' && call->type != 'D')
        draft->call_result = call->type == 'J' ? 'J' : 'I';
}

/* What the site's inline cache has seen. */
static void follow_profile(Call *call, const Instruction *profile)
{
    Op op = op_alone_at(profile);
    call->real = (Instruction){.op = op,
                               .b = __atomic_load_n(&profile->b, __ATOMIC_RELAXED),
                               .c = __atomic_load_n(&profile->c, __ATOMIC_RELAXED)};
    if (op == OP_invoke_virtual_cached) {
        call->real.op = OP_invoke_virtual;
        call->guard = (Instruction){.op = OP_guard_method, .c = call->real.b, .d = (uint16_t)call->real.c};
        call->target = call->real.c <= UINT16_MAX ? meta_decode(call->real.b) : NULL;
    } else if (op == OP_invoke_interface_cached) {
        const CallCache *cache = meta_decode(call->real.c);
        call->real.op = OP_invoke_interface;
        call->guard = (Instruction){.op = OP_guard_class, .c = cache->receiver};
        call->target = meta_decode(cache->target);
    }
}

static void check_receiver_at(Translator *t, int slot)
{
    if (!t->slots[slot].not_null)
        emit(t, OP_null_check, source_of(t, slot), 0, 0);
}

/* Emits the guard, and sets aside the real call, which rejoins at `end`. */
static void emit_guard(Translator *t, const Call *call, int end)
{
    int otherwise = label_new(t);
    emit(t, call->guard.op, otherwise, source_of(t, call->arguments), call->guard.c)->instruction.d =
        call->guard.d;

    Operand saved[UINT8_MAX + 1];
    size_t size = (t->top - call->arguments) * sizeof *saved;
    uint32_t absent = t->absent;
    memcpy(saved, &t->slots[call->arguments], size);
    t->setting_aside = true;
    label_place(t, otherwise);
    emit_call(t, call);
    emit(t, OP_jump, end, 0, 0);
    t->setting_aside = false;
    memcpy(&t->slots[call->arguments], saved, size);
    t->absent = absent;
    label_at(t, end)->used = true;
}

/* ---- Inlining ---- */

static int size_limit(const Translator *t, const Method *target)
{
    if (is_rare(t))
        return TINY_METHOD;
    return is_frequent(t) || target->traits & (TRAIT_FORCE_INLINE | TRAIT_LAMBDA_FORM) ? MEDIUM_METHOD
                                                                                       : SMALL_METHOD;
}

/* Natives look for these on the stack and read their parameters, so those must be in place. */
static bool shows_its_locals(const Method *method)
{
    return method->name == SYMBOL("executePrivileged") || method->name == SYMBOL("runWith");
}

static bool is_worth_inlining(const Translator *t, const Call *call)
{
    Method *target = call->target;
    if (t->effort != EFFORT_HOT || !target->bytecode || target->code_length > size_limit(t, target) ||
        target->flags & ACC_SYNCHRONIZED || target->traits & TRAIT_DONT_INLINE ||
        target->code == vm->untranslated || t->inlined_size + target->code_length > INLINED_SIZE_LIMIT ||
        call->arguments + target->max_locals + target->max_stack > t->slot_capacity ||
        intrinsic_function_of(target) != NO_INTRINSIC || shows_its_locals(target) || !may_rely_on(t, target))
        return false;
    int depth = 0;
    for (const Body *body = t->body; body; body = body->caller)
        if (body->method == target || ++depth > INLINING_DEPTH_LIMIT)
            return false;
    return true;
}

/* After a join the model takes a long or a double for two slots that have nothing to do with each other. The
 * callee's descriptor knows better, and so they are settled together. */
static void pair_halves(Translator *t, const Body *body)
{
    char letters[UINT8_MAX + 1];
    int count = argument_letters(body->method, letters);
    for (int i = 1; i < count && may_wait(t, body->base + i - 1); i++)
        if (letters[i] == SLOT_SECOND_HALF)
            t->slots[body->base + i - 1].wide = true;
}

/* An argument may go on waiting only if it is the same all through the callee. */
static void bind_arguments(Translator *t, const Body *body)
{
    pair_halves(t, body);
    for (int slot = body->base; slot < t->top; slot++) {
        const Operand *operand = &t->slots[slot];
        if (body_stores(body, slot - body->base) ||
            (operand->where == VALUE_COPY && operand->source >= body->base))
            settle(t, slot);
    }
    if (!(body->method->flags & ACC_STATIC) && may_wait(t, body->base))
        t->slots[body->base].not_null = true;
    for (int slot = body->base; slot < body->stack; slot++)
        if (slot >= t->top || body_stores(body, slot - body->base))
            set_operand(t, slot, (Operand){0});
}

static void inline_body(Translator *t, Body *body)
{
    Scope scope = {body->method, body->base, (uint16_t)t->body->scope, (uint16_t)t->at.bci};
    body->scope = ITEM_COUNT(Scope, t->scopes);
    buffer_append(&t->scopes, &scope, sizeof scope);
    int depth = 0;
    for (const Body *outer = t->body; outer; outer = outer->caller)
        depth++;
    t->inlining_depth = MAX(t->inlining_depth, depth);
    t->inlined_size += body->method->code_length;
    t->slot_count = MAX(t->slot_count, body->stack + body->method->max_stack);

    Bytecode at = t->at;
    bind_arguments(t, body);
    t->body = body;
    translate_body(t);
    t->body = body->caller;
    t->at = at;
}

/* Does what the call would have done before its target starts. */
static void stand_in_for_call(Translator *t, const Call *call, Pattern pattern, int end)
{
    if (call->guard.op != OP_nop) {
        emit_guard(t, call, end);
        if (call->guard.op == OP_guard_class && may_wait(t, call->arguments))
            t->slots[call->arguments].exact = call->guard.c;
    } else if (call->real.op == OP_invoke_appendix || call->real.op == OP_invoke_on_handle) {
        if (call->real.op == OP_invoke_on_handle)
            check_receiver_at(t, call->arguments);
        emit(t, OP_load_handle, t->top, 0, call->real.b);
        push(t, (Operand){0});
    } else if (!(call->target->flags & ACC_STATIC) && pattern != AS_OPERANDS) {
        check_receiver_at(t, call->arguments);
    }
}

/* Begins the target's body, if that is to be inlined. The locks of a frame are all its own method's. */
static bool choose_to_inline(Translator *t, const Call *call, Body *body)
{
    if (!is_worth_inlining(t, call))
        return false;
    body_begin(t, body, call->target, call->arguments);
    if (body->has_monitors)
        body_end(body);
    return !body->has_monitors;
}

/* Replaces the call by an instruction or by its target's body, if that can be done. */
static bool expand(Translator *t, const Call *call)
{
    Special special = special_of(call->target);
    if (call->target->code->reports || (special.pattern == SAME_BITS && t->effort != EFFORT_HOT))
        return false; /* See quick_absent_values for the second. */
    Body body = {0};
    if (special.pattern == NOT_SPECIAL && !choose_to_inline(t, call, &body))
        return false;
    body.result = call->result;
    body.end = label_new(t);
    body.joins = call->guard.op != OP_nop || body.return_count > 1;
    body.value = (Operand){.where = VALUE_COPY, .source = call->result, .type = call->type};
    stand_in_for_call(t, call, special.pattern, body.end);

    if (special.pattern == NOT_SPECIAL) {
        inline_body(t, &body);
        body_end(&body);
        t->reachable = label_at(t, body.end)->used;
    } else if (special.pattern == SAME_BITS) {
        body.value = copy_of(t, call->arguments, false);
    } else {
        emit_special(t, special, call->arguments, call->result);
    }
    label_place(t, body.end);
    t->top = call->arguments;
    body.value.wide = type_slots(call->type) == 2;
    if (call->type != 'V' && t->reachable)
        push(t, body.value);
    return true;
}

/* ---- Calls ---- */

/* Finds the target from the constant pool, else from the receiver's known class, else from the profile. */
static void find_target(const Translator *t, Call *call)
{
    Method *method = t->body->method;
    Instruction *real = &call->real;
    real->op = link_quietly(method, &t->at, real);
    MetaWord exact = t->slots[call->arguments].exact;
    if (real->op == OP_unlinked && exact)
        real->op = link_to_class(method, &t->at, meta_decode(exact), real);
    const Instruction *profile = t->body->notes[t->at.bci].profile;
    if (real->op == OP_unlinked && profile)
        follow_profile(call, profile);
    else if (real->op != OP_unlinked && real->op != OP_invoke_checked)
        call->target = meta_decode(real->c);
}

void translate_invocation(Translator *t)
{
    StackEffect effect = bytecode_stack_effect(&t->at, &t->body->method->owner->pool);
    Call call = {.arguments = t->top - effect.pops, .type = effect.declared};
    t->top = call.arguments;
    call.result = result_slot(t, call.type);
    t->top += effect.pops;
    if (t->effort == EFFORT_LITERAL)
        call.real.op = OP_unlinked;
    else
        find_target(t, &call);

    if (call.real.op == OP_nop || call.real.op == OP_null_check) { /* The target is empty. */
        if (call.real.op == OP_null_check)
            check_receiver_at(t, call.arguments);
        t->top = call.arguments;
    } else if (!call.target || !expand(t, &call)) {
        emit_call(t, &call);
        t->top = call.arguments;
        push_result(t, call.result, call.type);
    }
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
