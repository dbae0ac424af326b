/* link.c: linking (JVMS 5.4). Layout and vtables were made when the class was defined, and resolution
 * is lazy, so what is left is verification and the loader constraints of overriding (JVMS 5.4.2). */
#include "cjvm/runtime/events.h"
#include "classes.h"

pthread_mutex_t class_state_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t class_state_changed = PTHREAD_COND_INITIALIZER;

static const Symbol *disputed_type(const Method *selected, const Method *overridden)
{
    return loaders_constrain(selected->owner->loader, overridden->owner->loader, selected->descriptor);
}

static bool constrain_overriding(Thread *thread, const Class *cls)
{
    for (uint32_t entry = 0; entry < MIN(cls->vtable_count, cls->super->vtable_count); entry++) {
        const Method *selected = cls->vtable[entry];
        const Method *overridden = cls->super->vtable[entry];
        const Symbol *type = selected == overridden ? NULL : disputed_type(selected, overridden);
        if (!type)
            continue;
        MESSAGE_PARTS;
        const Class *super = overridden->owner;
        return THROW(thread, LinkageError,
                     "loader constraint violation for class %s: when selecting overriding method '%s' the "
                     "class loader %s of the selected method's type %s, and the class loader %s for its "
                     "super type %s have different Class objects for the type %s used in the signature (%s)",
                     NAME_OF(cls), PART(method_source_name(selected)), PART(loader_describe(cls->loader)),
                     NAME_OF(cls), PART(loader_describe(super->loader)), NAME_OF(super), type->text,
                     PART(describe_origins(cls, super)));
    }
    return true;
}

static bool constrain_implementation(Thread *thread, Class *cls, Method *declared)
{
    const Method *selected = method_select(NULL, cls, declared);
    const Symbol *type = selected ? disputed_type(selected, declared) : NULL;
    if (!type)
        return true;
    MESSAGE_PARTS;
    const Class *interface = declared->owner;
    const Class *owner = selected->owner;
    return THROW(thread, LinkageError,
                 "loader constraint violation in interface itable initialization for class %s: when "
                 "selecting method '%s' the class loader %s for super interface %s, and the class loader %s "
                 "of the selected method's %s, %s have different Class objects for the type %s used in the "
                 "signature (%s)",
                 NAME_OF(cls), PART(method_source_name(declared)), PART(loader_describe(interface->loader)),
                 NAME_OF(interface), PART(loader_describe(owner->loader)), class_kind(owner), NAME_OF(owner),
                 type->text, PART(describe_origins(interface, owner)));
}

/* The loaders of the superinterfaces that have default methods. */
typedef struct DefaultLoaders {
    const Loader *any;
    bool several;
} DefaultLoaders;

static DefaultLoaders default_loaders(const Class *cls)
{
    DefaultLoaders loaders = {0};
    for (uint32_t i = 0; i < cls->secondary_count; i++) {
        const Class *super = meta_decode(cls->secondaries[i]);
        if (super->traits & TRAIT_DEFAULT_METHODS) {
            loaders.several |= loaders.any && loaders.any != super->loader;
            loaders.any = super->loader;
        }
    }
    return loaders;
}

/* Whether a method of another loader may be selected here for the first time. This spares most of the
 * searches for a default method, each of which looks at every superinterface. */
static bool may_cross_loaders(const Class *cls, const Method *declared, DefaultLoaders defaults)
{
    const Loader *loader = declared->owner->loader;
    if (!cls->interface_count)
        return cls->loader != loader && class_declared_method(cls, declared->name, declared->descriptor);
    const Method *found = find_in_classes(cls, declared, ACC_PRIVATE | ACC_STATIC);
    return found ? found->owner->loader != loader
                 : defaults.several || (defaults.any && defaults.any != loader);
}

static bool constrain_interface(Thread *thread, Class *cls, const Class *interface, DefaultLoaders defaults)
{
    for (uint32_t i = 0; i < interface->method_count; i++) {
        Method *method = &interface->methods[i];
        if (!(method->flags & (ACC_STATIC | ACC_PRIVATE)) && may_cross_loaders(cls, method, defaults) &&
            !constrain_implementation(thread, cls, method))
            return false;
    }
    return true;
}

static bool impose_constraints(Thread *thread, Class *cls)
{
    if (cls->loader == vm->boot_loader || class_is_interface(cls))
        return true;
    DefaultLoaders defaults = default_loaders(cls);
    for (uint32_t i = 0; i < cls->secondary_count; i++) {
        const Class *super = meta_decode(cls->secondaries[i]);
        if (class_is_interface(super) && !constrain_interface(thread, cls, super, defaults))
            return false;
    }
    return constrain_overriding(thread, cls);
}

static bool is_linked(const Class *cls)
{
    return atomic_load_explicit(&cls->state, memory_order_acquire) != CLASS_LOADED;
}

/* Verification rewrites methods, so one thread does it and the others wait. It also runs class loaders,
 * through which that thread may come here again. */
static bool link_alone(Thread *thread, Class *cls)
{
    pthread_mutex_lock(&class_state_lock);
    while (cls->linker && cls->linker != thread)
        thread_wait(thread, &class_state_changed, &class_state_lock);
    Thread *outer = cls->linker;
    cls->linker = thread;
    pthread_mutex_unlock(&class_state_lock);

    bool linked = is_linked(cls);
    if (!linked) {
        code_admit_class(thread, cls);
        linked = class_verify(thread, cls) && impose_constraints(thread, cls);
    }

    pthread_mutex_lock(&class_state_lock);
    bool changes = linked && !is_linked(cls);
    if (changes)
        cls->state = CLASS_LINKED;
    cls->linker = outer;
    threads_wake(&class_state_changed);
    pthread_mutex_unlock(&class_state_lock);
    if (changes) {
        EMIT(EVENT_CLASS_CHANGED, .cls = cls);
        EMIT(EVENT_CLASS_PREPARED, .thread = thread, .cls = cls);
    }
    return linked;
}

bool class_link(Thread *thread, Class *cls)
{
    if (is_linked(cls))
        return true;
    Object *mirror = class_mirror(cls);
    ROOT(thread, mirror);
    if (!native_stack_check(thread) || (cls->super && !class_link(thread, cls->super)))
        return false;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!class_link(thread, cls->interfaces[i]))
            return false;
    return link_alone(thread, cls);
}
