/* dictionary.c: the classes that each loader has defined or initiated, by name (JVMS 5.3).
 *
 * A dictionary is read without a lock. A name once entered means that class for as long as the loader lives,
 * and a class may enter only if it meets the loader's constraints. */
#include "loaders.h"

pthread_mutex_t dictionary_lock = PTHREAD_MUTEX_INITIALIZER;

static bool class_has_name(const void *cls, const void *name)
{
    return symbols_equal(((const Class *)cls)->name, name);
}

Class *dictionary_find(const Loader *loader, const Symbol *name)
{
    return table_find(&loader->dictionary, name->hash, class_has_name, name);
}

static bool throw_duplicate(Thread *thread, const Loader *loader, const Class *existing)
{
    MESSAGE_PARTS;
    return THROW(thread, LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
                 PART(loader_describe(loader)), class_kind(existing), NAME_OF(existing),
                 PART(class_describe_origin_and_parent(existing)));
}

static bool throw_violation(Thread *thread, const Loader *loader, const Class *required)
{
    MESSAGE_PARTS;
    return THROW(thread, LinkageError,
                 "loader constraint violation: loader %s wants to load %s %s. "
                 "A different %s with the same name was previously loaded by %s. (%s)",
                 PART(loader_describe(loader)), class_kind(required), NAME_OF(required), class_kind(required),
                 PART(loader_describe(required->loader)), PART(class_describe_origin_and_parent(required)));
}

/* The class that the loader has, or is bound to, by that name; or NULL. */
static Class *committed_class(const Loader *loader, const Symbol *name)
{
    ASSERT_LOCKED(&dictionary_lock);
    Class *cls = dictionary_find(loader, name);
    return cls ? cls : constraint_required_class(loader, name);
}

static bool throw_conflict(Thread *thread, const Loader *loader, const Class *committed)
{
    return dictionary_find(loader, committed->name) ? throw_duplicate(thread, loader, committed)
                                                    : throw_violation(thread, loader, committed);
}

/* Returns `cls`, or the other class that stands in its way. */
static Class *dictionary_add(Loader *loader, Class *cls)
{
    pthread_mutex_lock(&dictionary_lock);
    Class *committed = committed_class(loader, cls->name);
    if ((!committed || committed == cls) && !dictionary_find(loader, cls->name)) {
        loader_depend_on(loader, cls);
        constraint_bind(loader, cls);
        table_insert(&loader->dictionary, &loader->arena, cls->name->hash, cls);
    }
    pthread_mutex_unlock(&dictionary_lock);
    return committed ? committed : cls;
}

Class *loader_record_initiation(Thread *thread, Loader *loader, Class *cls)
{
    Class *known = dictionary_add(loader, cls);
    if (known == cls)
        return cls;
    throw_conflict(thread, loader, known);
    return NULL;
}

/* As in java, the bootstrap loader answers a second definition with the first. */
static bool yields_to(const Loader *loader, const Class *committed)
{
    return loader == vm->boot_loader && committed->loader == loader;
}

bool loader_may_define(Thread *thread, Loader *loader, const Symbol *name)
{
    pthread_mutex_lock(&dictionary_lock);
    Class *committed = committed_class(loader, name);
    pthread_mutex_unlock(&dictionary_lock);
    return !committed || yields_to(loader, committed) || throw_conflict(thread, loader, committed);
}

Class *loader_record_definition(Thread *thread, Class *cls)
{
    if (cls->traits & TRAIT_HIDDEN)
        return cls;
    Class *known = dictionary_add(cls->loader, cls);
    if (known == cls || yields_to(cls->loader, known))
        return known;
    throw_conflict(thread, cls->loader, known);
    return NULL;
}
