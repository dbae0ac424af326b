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

/* The factory that is built on java.lang.classfile does. */
bool jdk_marks_lambda_bridges(void)
{
    const Class *factory = class_find_loaded(vm->boot_loader, SYMBOL(LAMBDA_FACTORY));
    return class_declared_field(factory, SYMBOL("lambdaClassEntry"), NULL);
}
