/* instances.c: making instances and boxes as Java code would. */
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

static const struct {
    char type;
    const char *name;
} wrappers[] = {
#define X(letter, primitive, wrapper) {letter, wrapper},
    PRIMITIVE_TYPES(X)
#undef X
};

static size_t wrapper_index(char type)
{
    size_t i = 0;
    while (wrappers[i].type != type)
        i++;
    return i;
}

const char *wrapper_name(char type)
{
    return wrappers[wrapper_index(type)].name;
}

char wrapped_type(const Class *cls)
{
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (strcmp(cls->name->text, wrappers[i].name) == 0)
            return wrappers[i].type;
    return 0;
}

/* The wrapper classes, and the offset of `value` in each. Looked up once they are loaded. */
static _Atomic(Class *) wrapper_classes[COUNT_OF(wrappers)];
static _Atomic uint32_t value_offsets[COUNT_OF(wrappers)];

static Class *loaded_wrapper(size_t i)
{
    if (!wrapper_classes[i]) {
        Class *cls = class_find_loaded(vm->boot_loader, symbol_of(wrappers[i].name));
        if (cls) {
            value_offsets[i] = boot_field_offset(wrappers[i].name, "value");
            wrapper_classes[i] = cls;
        }
    }
    return wrapper_classes[i];
}

Object *value_box(Thread *thread, char type, Value value)
{
    size_t i = wrapper_index(type);
    if (!loaded_wrapper(i) && !class_load_boot(thread, wrappers[i].name))
        return NULL;
    Object *box = instance_new(thread, loaded_wrapper(i));
    if (box)
        value_store(box, value_offsets[i], type, value);
    return box;
}

char value_unbox(const Object *box, Value *value)
{
    *value = VOID_VALUE;
    for (size_t i = 0; box && i < COUNT_OF(wrappers); i++) {
        if (class_of(box) == loaded_wrapper(i)) {
            *value = value_load(box, value_offsets[i], wrappers[i].type);
            return wrappers[i].type;
        }
    }
    return 0;
}
