/* constraints.c: loading constraints (JVMS 5.3.4).
 *
 * When a class uses a member of another loader's class, both loaders must mean the same class by each
 * name in its descriptor. If both have loaded the name, that is a comparison. Otherwise it is a promise,
 * checked when they do: each loader that has yet to load the name has a LoaderConstraint for it, which is
 * called its binding. The bindings that must agree form a ring. */
#include "loaders.h"

typedef struct LoaderConstraint {
    const Symbol *name;
    Class *required; /* The same all round the ring: NULL until one of the loaders has loaded the name. */
    struct LoaderConstraint *next, *previous;
} LoaderConstraint;

static bool binding_has_name(const void *binding, const void *name)
{
    return ((const LoaderConstraint *)binding)->name == name;
}

static LoaderConstraint *binding_find(const Loader *loader, const Symbol *name)
{
    return table_find(&loader->constraints, name->hash, binding_has_name, name);
}

static LoaderConstraint *binding_of(Loader *loader, const Symbol *name)
{
    LoaderConstraint *binding = binding_find(loader, name);
    if (!binding) {
        binding = arena_alloc(&loader->arena, sizeof *binding);
        *binding =
            (LoaderConstraint){symbol_held_by(loader, name->text, name->length), NULL, binding, binding};
        table_insert(&loader->constraints, &loader->arena, name->hash, binding);
    }
    return binding;
}

static void ring_require(LoaderConstraint *binding, Class *cls)
{
    for (; binding->required != cls; binding = binding->next)
        binding->required = cls;
}

static void rings_join(LoaderConstraint *first, LoaderConstraint *second)
{
    /* They may be in one ring already. Walking both in step finds that out in the time of the shorter. */
    const LoaderConstraint *a = first, *b = second;
    do {
        a = a->next;
        b = b->next;
        if (a == second || b == first)
            return;
    } while (a != first && b != second);

    LoaderConstraint *after_first = first->next, *after_second = second->next;
    first->next = after_second;
    after_second->previous = first;
    second->next = after_first;
    after_first->previous = second;
}

Class *constraint_required_class(const Loader *loader, const Symbol *name)
{
    const LoaderConstraint *binding = binding_find(loader, name);
    return binding ? binding->required : NULL;
}

void constraint_bind(const Loader *loader, Class *cls)
{
    LoaderConstraint *binding = binding_find(loader, cls->name);
    if (binding)
        ring_require(binding, cls);
}

static bool constrain(Loader *first, Loader *second, const Symbol *name)
{
    ASSERT_LOCKED(&dictionary_lock);
    Class *first_has = dictionary_find(first, name), *second_has = dictionary_find(second, name);
    Class *first_needs = first_has ? first_has : constraint_required_class(first, name);
    Class *second_needs = second_has ? second_has : constraint_required_class(second, name);
    if (first_needs && second_needs && first_needs != second_needs)
        return false;

    Class *required = first_needs ? first_needs : second_needs;
    if (!first_has)
        ring_require(binding_of(first, name), required);
    if (!second_has)
        ring_require(binding_of(second, name), required);
    if (!first_has && !second_has)
        rings_join(binding_of(first, name), binding_of(second, name));
    return true;
}

const Symbol *loaders_constrain(Loader *first, Loader *second, const Symbol *descriptor)
{
    if (first == second)
        return NULL;
    for (const char *start = descriptor->text, *end; (start = strchr(start, 'L')); start = end) {
        end = strchr(++start, ';');
        /* Only the JDK's own loaders may define java.*, and no two of them define the same class. */
        if (text_starts_with(start, "java/"))
            continue;
        const Symbol *name = symbol_held_by(first->permanent ? second : first, start, (size_t)(end - start));
        pthread_mutex_lock(&dictionary_lock);
        bool agreed = constrain(first, second, name);
        pthread_mutex_unlock(&dictionary_lock);
        if (!agreed)
            return name;
    }
    return NULL;
}

/* A dying loader leaves its rings. A living one is no longer bound to a dying class. */
void constraints_purge(Loader *loader)
{
    LoaderConstraint *binding;
    for (uint32_t cursor = 0; (binding = table_next(&loader->constraints, &cursor));) {
        if (loader_is_dying(loader)) {
            binding->previous->next = binding->next;
            binding->next->previous = binding->previous;
        } else if (binding->required && loader_is_dying(binding->required->keeper)) {
            binding->required = NULL;
        }
    }
}
