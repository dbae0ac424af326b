/* linking.h: what the files that link call sites and dynamic constants share. */
#ifndef CJVM_INVOKE_LINKING_H
#define CJVM_INVOKE_LINKING_H

#include "cjvm/classfile/bytecode.h"
#include "cjvm/interpreter/invoke.h"
#include "cjvm/metaspace.h"

/* An entry of the BootstrapMethods attribute (JVMS 4.7.23). Its parts are indexes into the pool. */
typedef struct Bootstrap {
    int method; /* A MethodHandle entry. */
    int argument_count;
    const uint8_t *arguments;
} Bootstrap;

/* The bootstrap specifier of a Dynamic or InvokeDynamic entry. */
Bootstrap bootstrap_of(Class *cls, int index);

static inline int bootstrap_argument(const Bootstrap *bootstrap, int n)
{
    return read_u2(bootstrap->arguments + 2 * (size_t)n);
}

/* Has the class library run the bootstrap method of a Dynamic entry, which gives its value; or of an
 * InvokeDynamic entry, which gives a MemberName and stores an appendix in the array. */
Object *bootstrap_run(Thread *thread, Class *from, int index, Object *appendix_box);

/* The Method of invokeBasic or a linkTo* for one descriptor; NULL for any other declared method. */
Method *linker_method(const Method *declared, const Symbol *descriptor);

#endif
