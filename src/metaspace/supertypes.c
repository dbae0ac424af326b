/* supertypes.c: which supertypes a class may have (JVMS 5.3.5), and the lists that make testing for
 * one quick (see Class.display). */
#include "classes.h"

/* ---- Checks ---- */

static const char *module_label(const Class *cls)
{
    const Symbol *name = module_name(class_module(cls));
    return name ? name->text : "unnamed module";
}

static char *package_label(const Class *cls)
{
    return cls->package->name->length ? binary_name_of(cls->package->name) : checked_format("unnamed");
}

/* A sealed type names its subtypes, and they are in its module. Returns why `cls` is none of them, in malloc
 * memory; or NULL. */
static char *sealing_refusal(const Class *cls, const Class *super)
{
    MESSAGE_PARTS;
    if (class_module(cls) != class_module(super))
        return checked_format("Failed same module check: subclass %s is in module '%s' with loader %s, "
                              "and sealed class %s is in module '%s' with loader %s",
                              NAME_OF(cls), module_label(cls), PART(loader_describe(cls->loader)),
                              NAME_OF(super), module_label(super), PART(loader_describe(super->loader)));
    if (!(cls->flags & ACC_PUBLIC) && cls->package != super->package)
        return checked_format("Failed same package check: non-public subclass %s is in package '%s' with "
                              "classloader %s, and sealed class %s is in package '%s' with classloader %s",
                              NAME_OF(cls), PART(package_label(cls)), PART(loader_describe(cls->loader)),
                              NAME_OF(super), PART(package_label(super)),
                              PART(loader_describe(super->loader)));
    if (!(cls->traits & TRAIT_HIDDEN) &&
        class_list_names(super, attribute_find(super, super->attributes, "PermittedSubclasses"), cls->name))
        return NULL;
    return checked_format(
        "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", NAME_OF(cls),
        NAME_OF(super));
}

static bool check_permitted(Thread *thread, const Class *cls, const Class *super)
{
    AUTO_FREE char *reason = super->traits & TRAIT_SEALED ? sealing_refusal(cls, super) : NULL;
    if (!reason)
        return true;
    if (jdk_wording().explains_sealing)
        return THROW(thread, IncompatibleClassChangeError, "%s", reason);
    MESSAGE_PARTS;
    if (!class_is_interface(super))
        return THROW(thread, IncompatibleClassChangeError, "class %s cannot inherit from sealed class %s",
                     NAME_OF(cls), NAME_OF(super));
    return THROW(thread, IncompatibleClassChangeError, "class %s cannot %s sealed interface %s", NAME_OF(cls),
                 class_is_interface(cls) ? "extend" : "implement", NAME_OF(super));
}

static bool check_supertype_access(Thread *thread, const Class *cls, const Class *super)
{
    AUTO_FREE char *reason = NULL;
    if (class_is_accessible(cls, super, &reason))
        return true;
    MESSAGE_PARTS;
    bool interface = class_is_interface(super);
    if (reason)
        return THROW(thread, IllegalAccessError, "%s check failed: %s",
                     interface ? "superinterface" : "superclass access", reason);
    const char *role = super->flags & ACC_ABSTRACT ? "abstract superclass" : "superclass";
    return THROW(thread, IllegalAccessError, "class %s cannot access its %s %s (%s)", NAME_OF(cls),
                 interface ? "superinterface" : role, NAME_OF(super),
                 PART(classes_describe_origin(cls, super)));
}

static bool check_superclass(Thread *thread, const Class *cls, const Class *super)
{
    MESSAGE_PARTS;
    if (class_is_interface(super))
        return THROW(thread, IncompatibleClassChangeError, "class %s has interface %s as super class",
                     NAME_OF(cls), NAME_OF(super));
    if (super->flags & ACC_FINAL)
        return THROW(thread, IncompatibleClassChangeError, "class %s cannot inherit from final class %s",
                     NAME_OF(cls), NAME_OF(super));
    return check_permitted(thread, cls, super) && check_supertype_access(thread, cls, super);
}

static bool check_superinterface(Thread *thread, const Class *cls, const Class *super)
{
    MESSAGE_PARTS;
    if (!class_is_interface(super))
        return THROW(thread, IncompatibleClassChangeError,
                     "class %s can not implement %s, because it is not an interface (%s)", NAME_OF(cls),
                     NAME_OF(super), PART(classes_describe_origin(super, NULL)));
    return check_permitted(thread, cls, super) && check_supertype_access(thread, cls, super);
}

bool check_supertypes(Thread *thread, const Class *cls)
{
    if (cls->super && !check_superclass(thread, cls, cls->super))
        return false;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!check_superinterface(thread, cls, cls->interfaces[i]))
            return false;
    return true;
}

/* ---- The display and the secondaries ---- */

/* Secondaries in the order in which they were added, each once. */
typedef struct Secondaries {
    MetaWord *list, *seen; /* `seen` is a hash table. */
    uint32_t count, mask;
} Secondaries;

static Secondaries secondaries_new(size_t most)
{
    size_t capacity = 4;
    while (capacity < 2 * most)
        capacity *= 2;
    MetaWord *memory = checked_calloc(most + capacity, sizeof *memory);
    return (Secondaries){memory, memory + most, 0, (uint32_t)capacity - 1};
}

/* The slot of `seen` that holds the word, or would. */
static MetaWord *secondaries_slot(const Secondaries *secondaries, MetaWord word)
{
    for (uint32_t i = pointer_hash(meta_decode(word));; i++) {
        MetaWord *slot = &secondaries->seen[i & secondaries->mask];
        if (!*slot || *slot == word)
            return slot;
    }
}

static void secondaries_add(Secondaries *secondaries, MetaWord word)
{
    MetaWord *slot = secondaries_slot(secondaries, word);
    if (!*slot)
        *slot = secondaries->list[secondaries->count++] = word;
}

static void secondaries_inherit(Secondaries *secondaries, const Class *super)
{
    for (uint32_t i = 0; i < super->secondary_count; i++)
        secondaries_add(secondaries, super->secondaries[i]);
}

static void secondaries_finish(Secondaries *secondaries, Class *cls)
{
    cls->secondary_count = secondaries->count;
    cls->secondaries =
        arena_copy(&cls->keeper->arena, secondaries->list, secondaries->count * sizeof(MetaWord));
    free(secondaries->list);
}

static void add_supertype(Class *cls, Secondaries *secondaries, const Class *super)
{
    if (super->depth == SECONDARY)
        secondaries_add(secondaries, meta_encode(super));
    else
        cls->display[super->depth] = meta_encode(super);
}

static uint16_t depth_below(const Class *above)
{
    return above ? MIN(above->depth + 1, SECONDARY) : 0;
}

/* The secondaries come out in the order of a depth-first search, which is that of field lookup. */
static void list_class_supertypes(Class *cls)
{
    const Class *super = cls->super;
    cls->depth = class_is_interface(cls) ? SECONDARY : depth_below(super);
    if (super) {
        memcpy(cls->display, super->display, sizeof cls->display);
        cls->secondaries = super->secondaries;
        cls->secondary_count = super->secondary_count;
    }
    if (cls->depth != SECONDARY && !cls->interface_count) {
        cls->display[cls->depth] = meta_encode(cls);
        return;
    }
    size_t most = 1 + cls->secondary_count;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        most += cls->interfaces[i]->secondary_count;
    Secondaries secondaries = secondaries_new(most);
    add_supertype(cls, &secondaries, cls);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        secondaries_inherit(&secondaries, cls->interfaces[i]);
    if (super)
        secondaries_inherit(&secondaries, super);
    secondaries_finish(&secondaries, cls);
}

static void add_array_of(Class *cls, Secondaries *secondaries, MetaWord word)
{
    const Class *super = meta_decode(word);
    if (word && super != cls->component)
        add_supertype(cls, secondaries, super->array_class);
}

/* Arrays are covariant: S[] is a supertype of T[] wherever S is one of T. */
static void list_array_supertypes(Class *cls)
{
    const Class *component = cls->component;
    cls->depth = depth_below(component);
    Secondaries secondaries = secondaries_new(component->secondary_count + DISPLAY_SIZE + 3);
    add_supertype(cls, &secondaries, cls);
    add_supertype(cls, &secondaries, cls->super);
    for (int i = 0; i < DISPLAY_SIZE; i++)
        add_array_of(cls, &secondaries, component->display[i]);
    for (uint32_t i = 0; i < component->secondary_count; i++)
        add_array_of(cls, &secondaries, component->secondaries[i]);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        add_supertype(cls, &secondaries, cls->interfaces[i]);
    secondaries_finish(&secondaries, cls);
}

void list_supertypes(Class *cls)
{
    if (class_is_array(cls))
        list_array_supertypes(cls);
    else
        list_class_supertypes(cls);
}

size_t keep_most_specific(const Class *cls, Method **methods, size_t count)
{
    Secondaries extended = secondaries_new(cls->secondary_count);
    for (size_t i = 0; i < count; i++) {
        const Class *owner = methods[i]->owner;
        if (*secondaries_slot(&extended, meta_encode(owner)))
            continue;
        for (uint32_t n = 1; n < owner->secondary_count; n++) /* The first is the interface itself. */
            secondaries_add(&extended, owner->secondaries[n]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!*secondaries_slot(&extended, meta_encode(methods[i]->owner)))
            methods[kept++] = methods[i];
    free(extended.list);
    return kept;
}
