/* reflection.h: the Java objects that stand for the VM's fields and methods. */
#ifndef CJVM_REFLECTION_H
#define CJVM_REFLECTION_H

#include "cjvm/runtime.h"

/* A new java.lang.reflect.Field; a new Method or, for "<init>", Constructor. */
Object *reflect_field(Thread *thread, const Field *field);
Object *reflect_method(Thread *thread, const Method *method);

/* The reverse. The object is not null. */
Field *field_of_reflected(const Object *field);
Method *method_of_reflected(const Object *method_or_constructor);

/* Makes a java.lang.invoke.MemberName stand for a method, and keep its class loaded. The name and the
 * type are left for MethodHandleNatives.expand. Does not collect. */
void member_name_set_method(Object *member_name, Method *method);
/* The method that a resolved MemberName stands for. */
Method *member_name_method(const Object *member_name);

#endif
