/* vtable.c: overriding (JVMS 5.4.5), worked out once so that a virtual call is one table lookup.
 *
 * A class starts with its superclass's table. Each of its methods takes the entries of the methods that
 * it overrides. That may be several, or none even where name and descriptor agree, because a
 * package-private method is overridden only from its own package. */
#include "classes.h"

static bool is_virtual(const Method *method)
{
    return !(method->flags & (ACC_STATIC | ACC_PRIVATE)) && method->name != vm->init_name;
}

static bool is_package_private(const Method *method)
{
    return !(method->flags & (ACC_PUBLIC | ACC_PROTECTED));
}

/* The nearest method that has held the entry and that `cls` can override directly. Overriding is
 * transitive, so any such method gives it the entry; but before version 51 only the latest holder counts. */
static const Method *overridden_in(const Class *cls, uint32_t entry)
{
    for (const Class *above = cls->super; above && entry < above->vtable_count; above = above->super) {
        const Method *method = above->vtable[entry];
        if (!is_package_private(method) || method->owner->package == cls->package)
            return method;
        if (cls->major_version < JAVA_7)
            break;
    }
    return NULL;
}

/* Calls of `method` may go through an inherited entry if all that take the entry later also override
 * `method`. A package-private method cannot promise that of an entry that other packages can take. */
static bool can_share_entry(const Class *cls, const Method *method, const Method *inherited, uint32_t entry)
{
    return !is_package_private(method) ||
           (is_package_private(inherited) && inherited->owner->package == cls->package &&
            inherited->vtable_index == (int32_t)entry);
}

static bool check_not_final(Thread *thread, const Class *cls, const Method *overridden)
{
    if (!(overridden->flags & ACC_FINAL))
        return true;
    MESSAGE_PARTS;
    return THROW(thread, IncompatibleClassChangeError, "class %s overrides final method %s.%s%s",
                 NAME_OF(cls), NAME_OF(overridden->owner), overridden->name->text,
                 overridden->descriptor->text);
}

/* The virtual method that a class declares with the name and descriptor of an inherited one, or NULL. */
static Method *namesake(const Class *cls, const Method *inherited)
{
    Method *method = methods_find(cls->methods, cls->method_index, inherited->name, inherited->descriptor);
    return method && is_virtual(method) ? method : NULL;
}

/* An interface has no vtable, but it too may not override a final method of Object. */
static bool check_interface(Thread *thread, const Class *interface)
{
    for (uint32_t entry = 0; entry < interface->super->vtable_count; entry++) {
        const Method *inherited = interface->super->vtable[entry];
        if (namesake(interface, inherited) && !check_not_final(thread, interface, inherited))
            return false;
    }
    return true;
}

static bool inherit_entry(Thread *thread, Class *cls, Method **vtable, uint32_t entry)
{
    Method *inherited = vtable[entry] = cls->super->vtable[entry];
    Method *method = namesake(cls, inherited);
    const Method *overridden = method ? overridden_in(cls, entry) : NULL;
    if (!overridden)
        return true;
    if (!check_not_final(thread, cls, overridden))
        return false;
    vtable[entry] = method;
    if (can_share_entry(cls, method, inherited, entry))
        method->vtable_index = (int32_t)entry;
    return true;
}

Method **vtable_plan(Thread *thread, Class *cls)
{
    for (uint32_t i = 0; i < cls->method_count; i++)
        cls->methods[i].vtable_index = NOT_VIRTUAL;
    if (class_is_interface(cls))
        return check_interface(thread, cls) ? checked_calloc(1, sizeof(Method *)) : NULL;

    cls->vtable_count = cls->super ? cls->super->vtable_count : 0;
    Method **vtable = checked_calloc(cls->vtable_count + cls->method_count, sizeof(Method *));
    for (uint32_t entry = 0; entry < cls->vtable_count; entry++) {
        if (!inherit_entry(thread, cls, vtable, entry)) {
            free((void *)vtable);
            return NULL;
        }
    }
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        if (is_virtual(method) && method->vtable_index == NOT_VIRTUAL) {
            method->vtable_index = (int32_t)cls->vtable_count;
            vtable[cls->vtable_count++] = method;
        }
    }
    return vtable;
}
