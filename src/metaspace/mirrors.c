/* mirrors.c: the java.lang.Class object of each class, which also holds its static fields.
 *
 *     | header | fields of java.lang.Class | static references | other statics | */
#include "classes.h"

Object *mirror_allocate(Thread *thread, MirrorLayout layout)
{
    return mirror_new(thread, vm->known.object_class, layout.size, layout.references);
}

void mirror_attach(Class *cls, Object *mirror)
{
    const KnownOffsets *at = &vm->offsets;
    FIELD_AT(Class *, mirror, at->mirror_class) = cls;
    field_store_ref(mirror, at->mirror_loader, loader_object(cls->loader));
    field_store_ref(mirror, at->mirror_module, module_object(class_module(cls)));
    if (cls->component)
        field_store_ref(mirror, at->mirror_component, class_mirror(cls->component));
    if (at->mirror_modifiers)
        FIELD_AT(uint16_t, mirror, at->mirror_modifiers) = class_modifiers(cls);
    if (at->mirror_primitive)
        FIELD_AT(uint8_t, mirror, at->mirror_primitive) = class_is_primitive(cls);
    cls->mirror = loader_new_handle(cls->keeper, mirror);
}
