/* types.c: verification types, and how they relate (JVMS 4.10.1.2).
 *
 * Types are names. A class is loaded only when names cannot decide, and in the order in which java
 * loads it, because programs ship with optional classes missing and rely on that. */
#include "verifier.h"

Type type_of_descriptor(const Verifier *verifier, const char *descriptor)
{
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    switch (*descriptor) {
    case 'L': return type_named(symbol_held_by(verifier->cls->loader, descriptor + 1, length - 2));
    case '[': return type_named(symbol_held_by(verifier->cls->loader, descriptor, length));
    case 'J': return TYPE_LONG;
    case 'D': return TYPE_DOUBLE;
    case 'F': return TYPE_FLOAT;
    case 'V': return TYPE_VOID;
    default: return TYPE_INT;
    }
}

static void add_signature(Verifier *verifier, const char *descriptor)
{
    Buffer *signatures = &verifier->signatures;
    size_t start = signatures->size;
    uint32_t count = 0;
    buffer_extend(signatures, sizeof(DescriptorTypes));
    if (*descriptor == '(') {
        for (descriptor++; *descriptor != ')'; descriptor = descriptor_skip(descriptor), count++)
            buffer_append(signatures, &(Type){type_of_descriptor(verifier, descriptor)}, sizeof(Type));
        descriptor++;
    }
    *(DescriptorTypes *)(signatures->data + start) =
        (DescriptorTypes){type_of_descriptor(verifier, descriptor), count};
}

const DescriptorTypes *signature_of_entry(Verifier *verifier, int index)
{
    const Constant *entries = verifier->cls->pool.entries;
    int descriptor = entries[entries[index].second].second;
    uint32_t *at = &verifier->signature_at[descriptor];
    if (!*at) {
        *at = (uint32_t)verifier->signatures.size + 1;
        add_signature(verifier, entries[descriptor].utf8->text);
    }
    return (const DescriptorTypes *)(verifier->signatures.data + *at - 1);
}

Type type_array_of(const Verifier *verifier, Type component)
{
    const Symbol *name = type_name(component);
    bool nested = type_is_array(component);
    AUTO_BUFFER text = {0};
    buffer_append(&text, "[L", nested ? 1 : 2);
    buffer_append(&text, name->text, name->length);
    buffer_append(&text, ";", nested ? 0 : 1);
    return type_named(symbol_held_by(verifier->cls->loader, text.data, text.size));
}

Type type_component(const Verifier *verifier, Type array)
{
    return type_of_descriptor(verifier, type_name(array)->text + 1);
}

static bool holds_references(Type type)
{
    return type_is_array(type) && type_is_reference(type_name(type)->text[1]);
}

/* Any object may, because invokeinterface checks at run time. An array has just two interfaces, but java's
 * type inference takes one of primitives for a plain object. */
static bool may_implement(const Verifier *verifier, Type type, Type interface)
{
    return !type_is_array(type) || type_name(interface) == vm->known.cloneable_class->name ||
           type_name(interface) == vm->known.serializable_class->name ||
           (verifier->flow && !holds_references(type));
}

bool type_is_assignable(Verifier *verifier, Type from, Type to)
{
    if (from == to || to == TYPE_TOP)
        return true;
    if (!type_is_named(to) || !type_is_named(from))
        return type_is_named(to) && from == TYPE_NULL;
    if (to == verifier->object_type)
        return true;
    if (type_is_array(to))
        return holds_references(to) && holds_references(from) &&
               type_is_assignable(verifier, type_component(verifier, from), type_component(verifier, to));

    Relation relation = ask(verifier, RELATION_OF, from, to);
    return relation == TO_INTERFACE ? may_implement(verifier, from, to) : relation == TO_SUPERCLASS;
}

Type type_merge(Verifier *verifier, Type first, Type second)
{
    if (first == second || (type_is_named(first) && second == TYPE_NULL))
        return first;
    if (first == TYPE_NULL && type_is_named(second))
        return second;
    if (!type_is_named(first) || !type_is_named(second))
        return TYPE_TOP;
    if (holds_references(first) && holds_references(second))
        return type_array_of(verifier, type_merge(verifier, type_component(verifier, first),
                                                  type_component(verifier, second)));
    Type object = verifier->object_type;
    if (first == object || second == object || type_is_array(first) || type_is_array(second))
        return object;
    return ask(verifier, COMMON_SUPERCLASS_OF, first, second);
}
