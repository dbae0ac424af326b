/* arrays.c: the classes that have no class file: arrays (JVMS 5.3.3), primitive types and void. */
#include "classes.h"

Class *primitive_class_new(Thread *thread, char type, const char *name)
{
    Object *mirror = mirror_allocate(thread, mirror_without_statics());
    if (!mirror)
        return NULL;
    Class *cls = arena_alloc(&vm->boot_loader->arena, sizeof *cls);
    cls->type = type;
    cls->name = symbol_of(name);
    cls->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    cls->loader = cls->keeper = vm->boot_loader;
    cls->package = vm->known.object_class->package;
    cls->nest_host = cls;
    cls->state = CLASS_INITIALIZED;
    list_supertypes(cls);
    mirror_attach(cls, mirror);
    class_enlist(cls);
    return cls;
}

Class *class_of_primitive(char type)
{
    switch (type) {
#define X(letter, name, wrapper) \
    case letter: return vm->known.name##_type;
        PRIMITIVE_TYPES(X)
#undef X
    case 'V': return vm->known.void_type;
    default: return NULL;
    }
}

static const Symbol *array_name(const Class *component)
{
    const char *name = component->name->text;
    AUTO_FREE char *text = component->type == 'L'   ? checked_format("[L%s;", name)
                           : component->type == '[' ? checked_format("[%s", name)
                                                    : checked_format("[%c", component->type);
    return symbol_held_by(component->keeper, text, strlen(text));
}

static Class *array_class_new(Class *component)
{
    Class *object = vm->known.object_class;
    size_t vtable_size = object->vtable_count * sizeof(Method *);
    Class *cls =
        arena_alloc(loader_class_arena(component->keeper), sizeof *cls + vtable_size + 2 * sizeof(Class *));
    cls->type = '[';
    cls->name = array_name(component);
    cls->component = component;
    cls->instance_size = sizeof(Array);
    cls->shape = class_is_primitive(component) ? SHAPE_PRIMITIVE_ARRAY : SHAPE_REFERENCE_ARRAY;
    cls->element_shift = (uint8_t)type_size_shift(component->type);
    cls->flags = (component->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    cls->traits = TRAIT_CLONEABLE;
    cls->loader = component->loader;
    cls->keeper = component->keeper;
    cls->package = component->package;
    cls->nest_host = cls;
    cls->state = CLASS_INITIALIZED;

    cls->super = object;
    cls->vtable_count = object->vtable_count;
    memcpy((void *)cls->vtable, (void *)object->vtable, vtable_size);
    cls->interfaces = (Class **)&cls->vtable[cls->vtable_count];
    cls->interfaces[cls->interface_count++] = vm->known.cloneable_class;
    cls->interfaces[cls->interface_count++] = vm->known.serializable_class;
    list_supertypes(cls);
    return cls;
}

static bool make_array_of(Thread *thread, const Class *component, MetaWord word)
{
    Class *super = meta_decode(word);
    return !word || super == component || class_array_of(thread, super);
}

/* The higher supertypes come first, which keeps the recursion shallow. */
static bool make_array_supertypes(Thread *thread, const Class *component)
{
    for (int i = 0; i < DISPLAY_SIZE; i++)
        if (!make_array_of(thread, component, component->display[i]))
            return false;
    for (uint32_t i = component->secondary_count; i > 0; i--)
        if (!make_array_of(thread, component, component->secondaries[i - 1]))
            return false;
    return true;
}

Class *class_array_of(Thread *thread, Class *component)
{
    Class *known = atomic_load_explicit(&component->array_class, memory_order_acquire);
    if (LIKELY(known))
        return known;
    if (component->type == 'V' || strspn(component->name->text, "[") >= MAX_DIMENSIONS) {
        THROW(thread, IllegalArgumentException, NULL);
        return NULL;
    }
    Object *component_mirror = class_mirror(component);
    ROOT(thread, component_mirror);
    if (!native_stack_check(thread) || !make_array_supertypes(thread, component) ||
        !metaspace_make_room(thread, sizeof(Class), false))
        return NULL;
    Object *mirror = mirror_allocate(thread, mirror_without_statics());
    if (!mirror)
        return NULL;
    Class *cls = array_class_new(component);
    mirror_attach(cls, mirror);
    if (!atomic_compare_exchange_strong(&component->array_class, &known, cls))
        return known;
    class_enlist(cls);
    return cls;
}
