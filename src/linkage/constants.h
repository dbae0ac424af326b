/* constants.h: the pool entries that dynamic linking reads (JVMS 5.4.3.5, 5.4.3.6). */
#ifndef CJVM_INVOKE_CONSTANTS_H
#define CJVM_INVOKE_CONSTANTS_H

#include "cjvm/classfile/bytecode.h"

/* Resolves a MethodType, MethodHandle or Dynamic entry; see Constant.resolved. */
Handle resolve_dynamic_constant(Thread *thread, Class *from, int index);

/* The classes in a method descriptor. There is room for one more parameter than any has. */
typedef struct Signature {
    int count;
    Class *result;
    Class *parameters[UINT8_MAX + 1];
} Signature;

/* Loads them as resolving a MethodType does. */
bool signature_load(Thread *thread, Class *from, const Symbol *descriptor, Signature *signature);

/* The Field or Method of a MethodHandle entry, and the class that the entry names. */
void *resolve_handle_member(Thread *thread, Class *from, int index, Class **named);
/* Whether an entry is a handle for a static method of that name. */
bool handle_names(const ConstantPool *pool, int index, const char *class_name, const char *name);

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

#endif
