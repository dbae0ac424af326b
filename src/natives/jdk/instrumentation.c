/* instrumentation.c: how each JDK makes an Instrumentation. */
#include "../native_code.h"
#include "cjvm/metaspace.h"

#define INSTRUMENTATION "sun/instrument/InstrumentationImpl"

/* Prefixes for native methods are not supported. JDK 21 adds whether to warn of a late agent. */
Object *jdk_new_instrumentation(Thread *thread, int64_t agent, bool can_redefine)
{
    const Class *cls = class_load_boot(thread, INSTRUMENTATION);
    if (!cls)
        return NULL;
    Value no = INT_VALUE(false);
    if (class_declared_method(cls, vm->init_name, SYMBOL("(JZZZ)V")))
        return CALL(thread, INSTRUMENTATION, "<init>", "(JZZZ)V", LONG_VALUE(agent), INT_VALUE(can_redefine),
                    no, no)
            .l;
    return CALL(thread, INSTRUMENTATION, "<init>", "(JZZ)V", LONG_VALUE(agent), INT_VALUE(can_redefine), no)
        .l;
}
