/* members.c: finding a field or a method in a class and its supertypes (JVMS 5.4.3.2 to 5.4.3.4). */
#include "classes.h"

/* ---- In one class ---- */

Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor_or_null)
{
    if (!descriptor_or_null) {
        for (uint32_t i = 0; i < cls->field_count; i++)
            if (cls->fields[i].name == name)
                return &cls->fields[i];
        return NULL;
    }
    /* The index holds only the fields of the class file. */
    for (uint32_t i = cls->field_count; i > 0 && (cls->fields[i - 1].traits & TRAIT_INJECTED); i--)
        if (cls->fields[i - 1].name == name && cls->fields[i - 1].descriptor == descriptor_or_null)
            return &cls->fields[i - 1];
    return fields_find(cls->fields, cls->field_index, name, descriptor_or_null);
}

Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor_or_null)
{
    if (descriptor_or_null)
        return methods_find(cls->methods, cls->method_index, name, descriptor_or_null);
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].name == name)
            return &cls->methods[i];
    return NULL;
}

uint32_t field_offset_in(const Class *cls, const char *name)
{
    const Field *field = class_declared_field(cls, symbol_of(name), NULL);
    return field ? field->offset : 0;
}

/* ---- With supertypes ---- */

bool class_extends_boot_class(const Class *cls, const Symbol *name)
{
    for (; cls; cls = cls->super)
        if (cls->name == name && cls->loader == vm->boot_loader)
            return true;
    return false;
}

/* An interface's secondaries are itself and then its superinterfaces, depth first. */
static Field *find_interface_field(const Class *interface, const Symbol *name, const Symbol *descriptor)
{
    Field *field = NULL;
    for (uint32_t i = 0; !field && i < interface->secondary_count; i++) {
        const Class *above = meta_decode(interface->secondaries[i]);
        field = fields_find(above->fields, above->field_index, name, descriptor);
    }
    return field;
}

Field *class_find_field(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Field *field = NULL;
    for (; cls && !field; cls = cls->super) {
        field = fields_find(cls->fields, cls->field_index, name, descriptor);
        for (uint32_t i = 0; !field && i < cls->interface_count; i++)
            field = find_interface_field(cls->interfaces[i], name, descriptor);
    }
    return field;
}

void list_maximally_specific(const Class *cls, const Symbol *name, const Symbol *descriptor, Buffer *methods)
{
    for (uint32_t i = 0; i < cls->secondary_count; i++) {
        const Class *super = meta_decode(cls->secondaries[i]);
        Method *method = class_is_interface(super) ? class_declared_method(super, name, descriptor) : NULL;
        if (method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)))
            buffer_append(methods, (void *)&method, sizeof(Method *));
    }
    size_t count = ITEM_COUNT(Method *, *methods);
    if (count > 1)
        methods->size = keep_most_specific(cls, ITEMS(Method *, *methods), count) * sizeof(Method *);
}

Method *only_default_method(const Buffer *methods, int *count)
{
    Method *found = NULL;
    *count = 0;
    for (size_t i = 0; i < ITEM_COUNT(Method *, *methods); i++) {
        Method *method = ITEMS(Method *, *methods)[i];
        if (!(method->flags & ACC_ABSTRACT)) {
            found = method;
            ++*count;
        }
    }
    return *count == 1 ? found : NULL;
}

static Method *find_superinterface_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    AUTO_BUFFER methods = {0};
    list_maximally_specific(cls, name, descriptor, &methods);
    int count;
    Method *method = only_default_method(&methods, &count);
    return method || !methods.size ? method : ITEMS(Method *, methods)[0];
}

/* A signature polymorphic method matches every descriptor. */
static Method *find_own_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method = class_declared_method(cls, name, descriptor);
    if (method || !(cls->traits & TRAIT_POLYMORPHIC))
        return method;
    method = class_declared_method(cls, name, NULL);
    return method && (method->traits & TRAIT_POLYMORPHIC) ? method : NULL;
}

Method *class_find_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    for (const Class *above = cls; above; above = above->super) {
        Method *method = find_own_method(above, name, descriptor);
        if (!method)
            continue;
        /* An interface inherits only the public instance methods of Object. */
        if (above == cls || !class_is_interface(cls) ||
            ((method->flags & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC && name != vm->init_name))
            return method;
    }
    return find_superinterface_method(cls, name, descriptor);
}
