/* reflection.h: the Java objects that stand for the VM's fields and methods. */
#ifndef CJVM_NATIVES_REFLECTION_H
#define CJVM_NATIVES_REFLECTION_H

#include "cjvm/classfile/bytecode.h"

/* A new java.lang.reflect.Field; a new Method or, for "<init>", Constructor. */
Object *reflect_field(Thread *thread, const Field *field);
Object *reflect_method(Thread *thread, const Method *method);

/* A new Class[]. */
Object *reflect_classes(Thread *thread, Class *const *classes, size_t count);

/* The member of a Field, Method or Constructor that is not null. */
Field *field_of_reflected(const Object *field);
Method *method_of_reflected(const Object *executable);

/* Makes a java.lang.invoke.MemberName stand for a method, and keep its class loaded. The name and the
 * type are left for MethodHandleNatives.expand. Does not collect. */
void member_name_set_method(Object *member_name, Method *method);
Object *member_name_new(Thread *thread, Method *method);

/* Above the modifiers, in the flags of a MemberName and of a StackWalker's frame. */
enum { IS_CALLER_SENSITIVE = 1 << 20, IS_HIDDEN = 1 << 22 };

static inline int32_t method_trait_flags(const Method *method)
{
    return (method->traits & TRAIT_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0) |
           (method->traits & TRAIT_HIDDEN ? IS_HIDDEN : 0);
}

/* The flags that reflection shows. */
enum { FIELD_MODIFIERS = 0x50DF, METHOD_MODIFIERS = 0x1DFF };

/* A final field that not even reflection may set. */
static inline bool field_is_trusted_final(const Field *field)
{
    return field->flags & ACC_FINAL &&
           (field->flags & ACC_STATIC || field->owner->traits & (TRAIT_HIDDEN | TRAIT_RECORD));
}

/* ---- The constant pool and attributes ---- */

/* A set of one tag. */
#define TAG(name) (1U << CONSTANT_##name)

/* For an index that the format check has not seen. Throws unless its entry has one of these tags. */
const Constant *pool_entry_checked(Thread *thread, const ConstantPool *pool, uint32_t index, uint32_t tags);

/* The contents of an attribute as a byte[], and the text of a Signature attribute. Null if it is absent. */
Object *reflect_attribute(Thread *thread, const Class *cls, Bytes attributes, const char *name);
Object *reflect_signature(Thread *thread, const Class *cls, Bytes attributes);

#endif
