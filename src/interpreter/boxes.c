/* boxes.c: primitives in their wrapper classes, for reflection and for constants (JLS 5.1.7, 5.1.8). */
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"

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
