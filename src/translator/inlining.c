/* inlining.c: translating a method's body in place of a call of it.
 *
 * An inlined method gets the slots that a call would have given it, and a Scope, so that stack traces
 * and the collector still see its frame. Its arguments may go on waiting where they are. */
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/metaspace.h"
#include "cjvm/metaspace/versions.h"
#include "translator.h"

/* Sizes are in bytes of the bytecode that has run, but for the longest. */
enum {
    TINY_METHOD = 20,
    SMALL_METHOD = 64,
    MEDIUM_METHOD = 180,
    LONGEST_METHOD = 1000,
    INLINED_SIZE_LIMIT = 2000,
    INLINING_DEPTH_LIMIT = 10
};

/* The tiniest methods are inlined even beyond INLINED_SIZE_LIMIT, and calls among them multiply at each
 * level. A scope's number has only 16 bits, so inlining stops well short of that. */
enum { MOST_SCOPES = 10000 };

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

/* A method with a breakpoint must really run, and a version of a class that does not last can be freed. */
static bool may_rely_on(const Translator *t, const Method *callee)
{
    return !callee->code->reports && (version_is_lasting(callee->owner) || callee->owner == t->method->owner);
}

static bool can_be_inlined(const Translator *t, Method *target, int base)
{
    if (t->effort != EFFORT_HOT || !target->bytecode || target->code_length > LONGEST_METHOD ||
        target->flags & ACC_SYNCHRONIZED || target->traits & TRAIT_DONT_INLINE ||
        target->code == vm->untranslated || ITEM_COUNT(Scope, t->scopes) >= MOST_SCOPES ||
        base + target->max_locals + target->max_stack > t->slot_capacity ||
        intrinsic_function_of(target) != NO_INTRINSIC || shows_its_locals(target) || !may_rely_on(t, target))
        return false;
    int depth = 0;
    for (const Body *body = t->body; body; body = body->caller)
        if (body->method == target || ++depth > INLINING_DEPTH_LIMIT)
            return false;
    return true;
}

/* A body that uses monitors is not inlined, because a lock record names a frame and not a scope. */
bool choose_to_inline(Translator *t, Method *target, int base, Body *body)
{
    int limit = size_limit(t, target);
    if (!can_be_inlined(t, target, base) ||
        (target->code_length > limit && target->code->effort < EFFORT_WARM))
        return false;
    body_begin(t, body, target, base);
    bool chosen = !body->has_monitors && body->size <= limit &&
                  (body->size <= TINY_METHOD / 2 || t->inlined_size + body->size <= INLINED_SIZE_LIMIT);
    if (!chosen)
        body_end(body);
    return chosen;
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
    for (int slot = body->base; slot < body->stack; slot++)
        if (slot >= t->top || body_stores(body, slot - body->base))
            set_operand(t, slot, (Operand){0});
}

void inline_body(Translator *t, Body *body)
{
    Scope scope = {body->method, body->base, (uint16_t)t->body->scope, (uint16_t)t->at.bci};
    body->scope = ITEM_COUNT(Scope, t->scopes);
    buffer_append(&t->scopes, &scope, sizeof scope);
    int depth = 0;
    for (const Body *outer = t->body; outer; outer = outer->caller)
        depth++;
    t->inlining_depth = MAX(t->inlining_depth, depth);
    t->inlined_size += body->size;
    t->slot_count = MAX(t->slot_count, body->stack + body->method->max_stack);

    Bytecode at = t->at;
    bind_arguments(t, body);
    t->body = body;
    translate_body(t);
    t->body = body->caller;
    t->at = at;
    t->type_test.cls = NULL;
    if (body->facts)
        memcpy(t->facts, body->facts, t->fact_count * sizeof(Facts));
    body_end(body);
}
