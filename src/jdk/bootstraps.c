/* bootstraps.c: how the class library runs a bootstrap method, and what its lambda classes look like. */
#include "stand_ins/sites.h"

#define LAMBDA_FACTORY "java/lang/invoke/InnerClassLambdaMetafactory"

enum { SPECIFIER_SIZE = 5 };

/* Older libraries take the pool index as well, after the caller. */
Object *jdk_run_bootstrap(Thread *thread, Class *from, int index, Object *const *specifier)
{
    /* Resolving the bootstrap method has loaded and initialised this class. */
    Class *natives = class_find_loaded(vm->boot_loader, SYMBOL(METHOD_HANDLE_NATIVES));
    const Symbol *name =
        from->pool.tags[index] == CONSTANT_Dynamic ? SYMBOL("linkDynamicConstant") : SYMBOL("linkCallSite");
    Method *linker = class_declared_method(natives, name, NULL);
    Value arguments[2 + SPECIFIER_SIZE] = {OBJECT_VALUE(class_mirror(from)), INT_VALUE(index)};
    int at = *descriptor_skip(linker->descriptor->text + 1) == 'I' ? 2 : 1;
    for (int i = 0; i < SPECIFIER_SIZE; i++)
        arguments[at + i] = OBJECT_VALUE(specifier[i]);
    return call_method(thread, linker, arguments).l;
}

char *jdk_lambda_suffix(Thread *thread)
{
    static _Atomic unsigned count;
    const Class *factory = class_load_boot(thread, LAMBDA_FACTORY);
    if (!factory)
        return NULL;
    bool numbered = class_declared_field(factory, SYMBOL("counter"), NULL);
    return numbered ? checked_format("$$Lambda$%u", ++count) : checked_format("$$Lambda");
}

/* Only the lambda factory that is built on java.lang.classfile marks them. */
bool jdk_marks_lambda_bridges(void)
{
    const Class *factory = class_find_loaded(vm->boot_loader, SYMBOL(LAMBDA_FACTORY));
    return class_declared_field(factory, SYMBOL("lambdaClassEntry"), NULL);
}

Object *jdk_method_type(Thread *thread, Class *result, Object *parameters)
{
    return CALL(thread, METHOD_HANDLE_NATIVES, "findMethodHandleType",
                "(Ljava/lang/Class;[Ljava/lang/Class;)" METHOD_TYPE, OBJECT_VALUE(class_mirror(result)),
                OBJECT_VALUE(parameters))
        .l;
}

Object *jdk_method_handle(Thread *thread, Class *from, int kind, Class *owner, Object *name, Object *type)
{
    return CALL(thread, METHOD_HANDLE_NATIVES, "linkMethodHandleConstant",
                "(Ljava/lang/Class;ILjava/lang/Class;" STRING_TYPE OBJECT_TYPE ")" HANDLE_TYPE,
                OBJECT_VALUE(class_mirror(from)), INT_VALUE(kind), OBJECT_VALUE(class_mirror(owner)),
                OBJECT_VALUE(name), OBJECT_VALUE(type))
        .l;
}

Object *jdk_link_method(Thread *thread, Class *from, Class *owner, Object *name, Object *type, Object *box)
{
    return CALL(thread, METHOD_HANDLE_NATIVES, "linkMethod",
                "(Ljava/lang/Class;ILjava/lang/Class;" STRING_TYPE OBJECT_TYPE "[" OBJECT_TYPE
                ")L" MEMBER_NAME ";",
                OBJECT_VALUE(class_mirror(from)), INT_VALUE(REF_invokeVirtual),
                OBJECT_VALUE(class_mirror(owner)), OBJECT_VALUE(name), OBJECT_VALUE(type), OBJECT_VALUE(box))
        .l;
}
