/* linkage.h: invokedynamic, dynamic constants and method handles (JVMS 5.4.3.5, 5.4.3.6). */
#ifndef CJVM_LINKAGE_H
#define CJVM_LINKAGE_H

#include "cjvm/interpreter.h"
#include "cjvm/jdk.h"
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

/* ---- Constants and bootstrap methods ---- */

/* The java.lang.invoke.MethodType of a descriptor. */
Object *method_type_of(Thread *thread, Class *from, const Symbol *descriptor);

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
/* For a stand-in, which runs no bootstrap method: loads the classes that bootstrap_run would load for the
 * entry's type and static arguments, in the same order and with the same errors. */
bool bootstrap_load_classes(Thread *thread, Class *from, int index);

/* ---- Descriptors ---- */

/* Appends the field descriptor of a class. */
void descriptor_append(Buffer *out, const Class *cls);
/* Loads the class of a method's return type. */
Class *method_result_class(Thread *thread, const Method *method);
/* L for any reference type, and I for the types that are stored as an int. Erasure keeps only that. */
char basic_type(char type);
void descriptor_append_erased(Buffer *out, char type);
const Symbol *descriptor_erase(const Symbol *descriptor);

/* ---- The methods behind method handles ---- */

/* The one hidden native method with the model's class, name and kind, and the erasure of that descriptor. */
Method *erased_native(const Method *model, const Symbol *descriptor);
/* The erased_native for invokeBasic or a linkTo* method; NULL for any other declared method. */
Method *linker_method(const Method *declared, const Symbol *descriptor);

#endif
