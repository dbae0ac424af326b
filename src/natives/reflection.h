/* reflection.h: the Java objects that stand for the VM's fields and methods. */
#ifndef CJVM_REFLECTION_H
#define CJVM_REFLECTION_H

#include "cjvm/classfile/bytecode.h"

/* A new java.lang.reflect.Field; a new Method or, for "<init>", Constructor. */
Object *reflect_field(Thread *thread, const Field *field);
Object *reflect_method(Thread *thread, const Method *method);

/* A new Class[]. */
Object *reflect_classes(Thread *thread, Class *const *classes, size_t count);

/* The member of a Field, Method or Constructor that is not null. */
Field *field_of_reflected(const Object *field);
Method *method_of_reflected(const Object *method_or_constructor);

/* Makes a java.lang.invoke.MemberName stand for a method, and keep its class loaded. The name and the
 * type are left for MethodHandleNatives.expand. Does not collect. */
void member_name_set_method(Object *member_name, Method *method);
Object *member_name_new(Thread *thread, Method *method);
/* The method that a resolved MemberName stands for. */
Method *member_name_method(const Object *member_name);

/* The flags that reflection shows. */
enum { FIELD_MODIFIERS = 0x50DF, METHOD_MODIFIERS = 0x1DFF };

/* A final field that not even reflection may set. */
static inline bool field_is_trusted_final(const Field *field)
{
    return field->flags & ACC_FINAL &&
           (field->flags & ACC_STATIC || field->owner->traits & (TRAIT_HIDDEN | TRAIT_RECORD));
}

/* ---- Attributes ---- */

/* The two-byte item of that number in an attribute; 0 if the attribute is absent or too short. */
static inline int attribute_item(Bytes attribute, uint32_t n)
{
    return 2 * n + 2 <= attribute.size ? read_u2(attribute.data + 2 * (size_t)n) : 0;
}

/* The contents of an attribute as a byte[], and the text of a Signature attribute. Null if it is absent. */
Object *reflect_attribute(Thread *thread, const Class *cls, Bytes attributes, const char *name);
Object *reflect_signature(Thread *thread, const Class *cls, Bytes attributes);

#endif
