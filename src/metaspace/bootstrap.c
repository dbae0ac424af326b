/* bootstrap.c: the first classes.
 *
 * Every class has a mirror, and a mirror is an instance of a class. To break that circle, Object, Class
 * and the interfaces of Class are loaded without mirrors, and get them once their layout is known. */
#include "classes.h"

static bool load_first_classes(Thread *thread, KnownClasses *known)
{
    known->object_class = class_load_boot(thread, "java/lang/Object");
    if (!known->object_class)
        return false;
    known->class_class = class_load_boot(thread, "java/lang/Class");
    if (!known->class_class)
        return false;
    jdk_find_mirror_offsets();
    for (Class *cls = vm->boot_loader->classes; cls; cls = cls->next) {
        Object *mirror = mirror_allocate(thread, lay_out_statics(cls));
        if (!mirror)
            return false;
        mirror_attach(cls, mirror);
    }
    return true;
}

static bool load_known_class(Thread *thread, Class **cls, const char *name)
{
    *cls = class_load_boot(thread, name);
    return *cls;
}

static bool make_primitive(Thread *thread, Class **cls, char type, const char *name)
{
    *cls = primitive_class_new(thread, type, name);
    return *cls;
}

static bool make_array(Thread *thread, Class **cls, Class *component)
{
    *cls = class_array_of(thread, component);
    return *cls;
}

bool metaspace_bootstrap(Thread *thread)
{
    KnownClasses *known = &vm->known;
    vm->init_name = symbol_of("<init>");
    vm->clinit_name = symbol_of("<clinit>");
    loaders_begin();

    bool fine = load_first_classes(thread, known);
#define X(name, text) fine = fine && load_known_class(thread, &known->name##_class, text);
    KNOWN_CLASSES(X)
#undef X
    if (!fine)
        return false;
    jdk_find_known_offsets();

#define X(letter, name, wrapper) \
    fine = fine && make_primitive(thread, &known->name##_type, letter, #name) && \
           make_array(thread, &known->name##_array, known->name##_type);
    PRIMITIVE_TYPES(X)
#undef X
    return fine && make_primitive(thread, &known->void_type, 'V', "void") &&
           make_array(thread, &known->object_array, known->object_class) &&
           make_array(thread, &known->class_array, known->class_class) &&
           make_array(thread, &known->string_array, known->string_class);
}
