/* instrumentation.c: how each JDK makes an Instrumentation. */
#include "jdk.h"

#include "cjvm/metaspace.h"

/* Prefixes for native methods are not supported. JDK 21 adds whether to warn of a late agent. */
Object *jdk_new_instrumentation(Thread *thread, void *agent, bool can_redefine)
{
    const Class *cls = class_load_boot(thread, INSTRUMENTATION);
    if (!cls)
        return NULL;
    Value address = LONG_VALUE((intptr_t)agent), redefine = INT_VALUE(can_redefine), no = INT_VALUE(false);
    if (class_declared_method(cls, vm->init_name, SYMBOL("(JZZZ)V")))
        return CALL(thread, INSTRUMENTATION, "<init>", "(JZZZ)V", address, redefine, no, no).l;
    return CALL(thread, INSTRUMENTATION, "<init>", "(JZZ)V", address, redefine, no).l;
}
