/* facts.c: what hot code knows, and so need not check: of the references in its slots, and of the program.
 *
 * A fact belongs to the slot in which a value is, and so holds for all its waiting copies. */
#include "translator.h"

/* ---- Slots ---- */

Facts facts_of(const Translator *t, int slot)
{
    const Operand *operand = &t->slots[slot];
    if (!t->facts || operand->where == VALUE_CONSTANT)
        return (Facts){0};
    int home = operand->where == VALUE_COPY ? operand->source : slot;
    if (operand->where != VALUE_IN_HANDLE)
        return home < t->fact_count ? t->facts[home] : (Facts){0};
    const Object *object = ref_decode(*(Handle)meta_decode(operand->source));
    return object ? (Facts){.not_null = true, .exact = true, .cls = class_of(object)} : (Facts){0};
}

void facts_set(Translator *t, int slot, Facts facts)
{
    if (slot >= t->fact_count)
        return;
    facts.time = ++t->time;
    t->facts[slot] = facts;
    if (t->type_test.slot == slot)
        t->type_test.cls = NULL;
}

void facts_learn(Translator *t, int slot, Facts facts)
{
    const Operand *operand = &t->slots[slot];
    if (!t->facts || (operand->where != VALUE_IN_PLACE && operand->where != VALUE_COPY))
        return;
    Facts known = facts_of(t, slot);
    bool adds_class =
        facts.cls && !known.exact && (facts.exact || !known.cls || !class_is_subtype(known.cls, facts.cls));
    if (!adds_class && (known.not_null || !facts.not_null))
        return;
    if (!adds_class)
        facts = (Facts){true, known.exact, known.cls, 0};
    facts.not_null |= known.not_null;
    facts_set(t, operand->where == VALUE_COPY ? operand->source : slot, facts);
}

/* A method's receiver is never null, however control has come to where it is. */
static void recall_receiver(Translator *t, const Body *body)
{
    if (!(body->method->flags & ACC_STATIC) && !body_stores(body, 0))
        facts_learn(t, body->base, (Facts){.not_null = true});
}

void facts_forget_since(Translator *t, uint32_t time)
{
    if (!t->facts)
        return;
    const Body *body = t->body;
    for (int slot = 0; slot < MIN(t->fact_count, t->slot_count + SPARE_SLOTS); slot++) {
        bool may_differ = slot >= body->stack || (slot >= body->base && body_stores(body, slot - body->base));
        if (may_differ || t->facts[slot].time > time)
            t->facts[slot] = (Facts){0};
    }
    t->type_test.cls = NULL;
    for (; body; body = body->caller)
        recall_receiver(t, body);
}

/* ---- The program ---- */

/* This sets one trait and reads the other in one step, and interpreter/dependents.c does the reverse. So one
 * of the two sees the other, and its safepoint waits for a translation that is under way. */
static bool assume(Translator *t, const void *member, _Atomic uint16_t *traits)
{
    uint16_t known = atomic_load(traits);
    if (!(known & (TRAIT_ASSUMED | TRAIT_VARIES)))
        known = atomic_fetch_or(traits, TRAIT_ASSUMED);
    if (known & TRAIT_VARIES)
        return false;
    for (size_t i = 0; i < ITEM_COUNT(void *, t->assumptions); i++)
        if (ITEMS(void *, t->assumptions)[i] == member)
            return true;
    buffer_append(&t->assumptions, &member, sizeof member);
    return true;
}

bool assume_not_overridden(Translator *t, Method *method)
{
    return assume(t, method, &method->traits);
}

bool assume_constant(Translator *t, Field *field)
{
    return assume(t, field, &field->traits);
}
