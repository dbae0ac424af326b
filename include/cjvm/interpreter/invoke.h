/* invoke.h: what the natives of java.lang.invoke and of reflection need of dynamic linking. */
#ifndef CJVM_INTERPRETER_INVOKE_H
#define CJVM_INTERPRETER_INVOKE_H

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"

#define LAMBDA_FORM "java/lang/invoke/LambdaForm"
#define METHOD_HANDLE "java/lang/invoke/MethodHandle"
#define MEMBER_NAME "java/lang/invoke/MemberName"
#define METHOD_HANDLE_NATIVES "java/lang/invoke/MethodHandleNatives"

/* Parts of descriptors. */
#define OBJECT_TYPE "Ljava/lang/Object;"
#define STRING_TYPE "Ljava/lang/String;"
#define HANDLE_TYPE "L" METHOD_HANDLE ";"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"

static inline bool reference_is_to_field(ReferenceKind kind)
{
    return kind <= REF_putStatic;
}

/* A MemberName's Field or Method, or NULL while it is unresolved; and its flags. Both are lvalues. */
#define MEMBER_TARGET(member) FIELD_AT(void *, member, FIELD(MEMBER_NAME, "vmtarget"))
#define MEMBER_FLAGS(member) FIELD_AT(int32_t, member, FIELD(MEMBER_NAME, "flags"))

enum { MEMBER_KIND_SHIFT = 24 };

static inline ReferenceKind member_name_kind(const Object *member)
{
    return (ReferenceKind)(MEMBER_FLAGS(member) >> MEMBER_KIND_SHIFT & 15);
}

/* Resolves a method as the bytecode for that kind of reference would. A NULL `from` may access all.
 * For invokeBasic and linkTo* it gives the Method of the erased descriptor; for the other signature
 * polymorphic methods, the declared one. */
Method *resolve_method_of_kind(Thread *thread, Class *from, ReferenceKind kind, Class *cls,
                               const Symbol *name, const Symbol *descriptor);

/* The java.lang.invoke.MethodType of a descriptor. */
Object *method_type_of(Thread *thread, Class *from, const Symbol *descriptor);

/* Appends the field descriptor of a class. */
void descriptor_append(Buffer *out, const Class *cls);
/* Loads the class of a method's return type. */
Class *method_result_class(Thread *thread, const Method *method);

/* ---- Code that the VM writes. The classes are weak: root the mirror before the next collection. ---- */

/* A static method that does what a LambdaForm says. NULL, with no exception, leaves that to the library. */
Method *lambda_form_compile(Thread *thread, Object *form);

/* A class whose method calls `method`, or runs it as the constructor of a new `instantiated`. */
Class *accessor_of_method(Thread *thread, Method *method, Class *instantiated);
/* A class whose two methods get and set the field. */
Class *accessor_of_field(Thread *thread, Field *field);

/* ---- The class file of a java.lang.reflect.Proxy ---- */

typedef struct ProxyMethod {
    const Method *method;
    const Class *interface; /* Where the handler's Method is looked up; or Object. */
    bool throws_nothing;    /* Whatever `method` declares. */
} ProxyMethod;

typedef struct ProxyPlan {
    const char *name;
    int flags;
    Buffer interfaces;      /* Class pointers */
    Buffer methods;         /* ProxyMethods. No two have the same name and descriptor. */
    bool initializes_types; /* The interfaces and the methods' parameter types, as the class initialises. */
} ProxyPlan;

/* Appends it. False, with no exception, leaves that to the library. */
bool proxy_write(Thread *thread, const ProxyPlan *plan, Buffer *file);

#endif
