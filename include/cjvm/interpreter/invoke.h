/* invoke.h: the members that method handles stand for (JVMS 5.4.3.5). */
#ifndef CJVM_INTERPRETER_INVOKE_H
#define CJVM_INTERPRETER_INVOKE_H

#include "cjvm/interpreter.h"

#define MEMBER_NAME "java/lang/invoke/MemberName"
#define METHOD_HANDLE_NATIVES "java/lang/invoke/MethodHandleNatives"

typedef enum ReferenceKind {
    REF_getField = 1,
    REF_getStatic,
    REF_putField,
    REF_putStatic,
    REF_invokeVirtual,
    REF_invokeStatic,
    REF_invokeSpecial,
    REF_newInvokeSpecial,
    REF_invokeInterface,
} ReferenceKind;

static inline bool reference_is_to_field(ReferenceKind kind)
{
    return kind <= REF_putStatic;
}

/* Resolves a method as the bytecode for that kind of reference would. A NULL `from` may access all.
 * For invokeBasic and linkTo* it gives the Method of the erased descriptor; for the other signature
 * polymorphic methods, the declared one. */
Method *resolve_method_of_kind(Thread *thread, Class *from, ReferenceKind kind, Class *cls,
                               const Symbol *name, const Symbol *descriptor);

/* The java.lang.invoke.MethodType of a descriptor, and its parameters as a Class[]. */
Object *method_type_of(Thread *thread, Class *from, const Symbol *descriptor);
Object *parameter_types_of(Thread *thread, Loader *loader, const Symbol *descriptor);

#endif
