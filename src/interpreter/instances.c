/* instances.c: making instances and arrays of arrays, with the checks that bytecode makes. */
#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"

Object *instance_new(Thread *thread, Class *cls)
{
    if (cls->flags & (ACC_ABSTRACT | ACC_INTERFACE) || cls->shape == SHAPE_MIRROR) {
        AUTO_FREE char *name = class_binary_name(cls);
        throw_new(thread,
                  cls->shape == SHAPE_MIRROR ? JAVA_LANG(IllegalAccessError) : JAVA_LANG(InstantiationError),
                  "%s", name);
        return NULL;
    }
    if (!class_is_initialized(cls) && !class_initialize(thread, cls))
        return NULL;
    return object_new(thread, cls);
}

Object *multi_array_new(Thread *thread, Class *cls, const Slot *lengths, int dimensions)
{
    Object *array = array_new(thread, cls, (int32_t)lengths[0]);
    ROOT(thread, array);
    for (int32_t i = 0; array && dimensions > 1 && i < (int32_t)lengths[0]; i++) {
        Object *row = multi_array_new(thread, cls->component, lengths + 1, dimensions - 1);
        if (!row)
            return NULL;
        array_store_ref(array, i, row);
    }
    return array;
}
