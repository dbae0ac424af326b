/* bootstraps.c: the calls that make the class library run a bootstrap method.
 * Older libraries take the pool index as well, after the caller. */
#include "cjvm/interpreter/invoke.h"
#include "cjvm/metaspace.h"

enum { SPECIFIER_SIZE = 5 };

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
