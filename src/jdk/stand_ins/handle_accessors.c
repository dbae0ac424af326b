/* handle_accessors.c: reflection in the class libraries that build it on method handles.
 *
 * These built-ins take the place of MethodHandleAccessorFactory's methods. They make the library's own
 * accessors, so that checks, messages and stack traces are unchanged, but around a handle that is only a
 * shell: its form leads straight to a method from accessors.c. */
#include "sites.h"

#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#include <stdio.h>

#define PACKAGE "jdk/internal/reflect/"
#define FACTORY PACKAGE "MethodHandleAccessorFactory"

/* A handle that can be invoked, and no more. Its type is that of the method without its first parameter. */
static Object *shell_handle(Thread *thread, Method *method)
{
    Object *member = member_name_new(thread, method), *type = NULL, *form = NULL;
    if (!member)
        return NULL;
    ROOT(thread, member);
    ROOT(thread, type);
    ROOT(thread, form);
    AUTO_FREE char *descriptor = checked_format("(%s", descriptor_skip(method->descriptor->text + 1));
    type = method_type_of(thread, vm->known.object_class, symbol_of(descriptor));
    Class *form_class = type ? class_load_boot(thread, LAMBDA_FORM) : NULL;
    Class *handle_class = form_class ? class_load_boot(thread, METHOD_HANDLE) : NULL;
    form = handle_class ? object_new(thread, form_class) : NULL;
    Object *handle = form ? object_new(thread, handle_class) : NULL;
    if (!handle)
        return NULL;
    field_store_ref(form, FIELD(LAMBDA_FORM, "vmentry"), member);
    field_store_ref(form, FIELD(LAMBDA_FORM, "customized"), handle);
    field_store_ref(handle, FIELD(METHOD_HANDLE, "form"), form);
    field_store_ref(handle, FIELD(METHOD_HANDLE, "type"), type);
    return handle;
}

static bool initialize(Thread *thread, const Class *cls)
{
    CALL(thread, FACTORY, "ensureClassInitialized", "(Ljava/lang/Class;)V", OBJECT_VALUE(class_mirror(cls)));
    return !thread->exception;
}

/* Whether to stand in for the library's method handle for the Method or Constructor in that slot. */
static bool wants_handle(Thread *thread, const Slot *args, int slot)
{
    return stand_in_is_on(thread, STAND_IN_accessors) &&
           !CALL(thread, FACTORY, "useNativeAccessor", "(Ljava/lang/reflect/Executable;)Z",
                 OBJECT_VALUE(arg_object(args, slot)))
                .i;
}

static Object *handle_for_method(Thread *thread, Method *method, Class *instantiated)
{
    if (thread->exception || !initialize(thread, instantiated ? instantiated : method->owner))
        return NULL;
    Class *accessor = accessor_of_method(thread, method, instantiated);
    return accessor ? shell_handle(thread, &accessor->methods[0]) : NULL;
}

/* newMethodAccessor(Method, boolean callerSensitive) */
static Value new_method_accessor(Thread *thread, Slot *args)
{
    if (arg_int(args, 1) || !wants_handle(thread, args, 0))
        return call_replaced_method(thread, args);
    Object *handle = handle_for_method(thread, method_of_reflected(arg_object(args, 0)), NULL);
    if (!handle)
        return VOID_VALUE;
    return CALL(thread, PACKAGE "DirectMethodHandleAccessor", "methodAccessor",
                "(Ljava/lang/reflect/Method;" HANDLE_TYPE ")L" PACKAGE "MethodAccessorImpl;",
                OBJECT_VALUE(arg_object(args, 0)), OBJECT_VALUE(handle));
}

/* The Constructor is in that slot. For serialization it may be one of a superclass. */
static Value constructor_accessor(Thread *thread, Slot *args, int slot, Class *instantiated)
{
    Method *constructor = method_of_reflected(arg_object(args, slot));
    if (instantiated->flags & ACC_ABSTRACT || !class_is_subtype(instantiated, constructor->owner) ||
        !wants_handle(thread, args, slot))
        return call_replaced_method(thread, args);
    Object *handle = handle_for_method(thread, constructor, instantiated);
    if (!handle)
        return VOID_VALUE;
    return CALL(thread, PACKAGE "DirectConstructorHandleAccessor", "constructorAccessor",
                "(Ljava/lang/reflect/Constructor;" HANDLE_TYPE ")L" PACKAGE "ConstructorAccessorImpl;",
                OBJECT_VALUE(arg_object(args, slot)), OBJECT_VALUE(handle));
}

/* newConstructorAccessor(Constructor) */
static Value new_constructor_accessor(Thread *thread, Slot *args)
{
    return constructor_accessor(thread, args, 0, method_of_reflected(arg_object(args, 0))->owner);
}

/* newSerializableConstructorAccessor(Class, Constructor) */
static Value new_serializable_constructor_accessor(Thread *thread, Slot *args)
{
    return constructor_accessor(thread, args, 1, arg_class(args, 0));
}

/* The static method that makes an accessor for fields of that type. */
static Method *field_accessor_factory(Thread *thread, char type)
{
    const char *kind = type_is_reference(type) ? "Object" : strrchr(wrapper_name(type), '/') + 1;
    char name[80];
    snprintf(name, sizeof name, PACKAGE "MethodHandle%sFieldAccessorImpl", kind);
    Class *cls = class_initialize_boot(thread, name);
    return cls ? class_declared_method(cls, SYMBOL("fieldAccessor"), NULL) : NULL;
}

/* newFieldAccessor(Field, boolean isReadOnly) */
static Value new_field_accessor(Thread *thread, Slot *args)
{
    if (!stand_in_is_on(thread, STAND_IN_accessors))
        return call_replaced_method(thread, args);
    Field *field = field_of_reflected(arg_object(args, 0));
    Method *factory = field_accessor_factory(thread, field->descriptor->text[0]);
    Class *accessor = factory && initialize(thread, field->owner) ? accessor_of_field(thread, field) : NULL;
    Object *getter = accessor ? shell_handle(thread, &accessor->methods[0]) : NULL;
    ROOT(thread, getter);
    Object *setter = getter && !arg_int(args, 1) ? shell_handle(thread, &accessor->methods[1]) : NULL;
    if (!getter || thread->exception)
        return VOID_VALUE;
    Value arguments[] = {OBJECT_VALUE(arg_object(args, 0)), OBJECT_VALUE(getter), OBJECT_VALUE(setter),
                         INT_VALUE(arg_int(args, 1))};
    return call_method(thread, factory, arguments);
}

static const Builtin methods[] = {
    {"newMethodAccessor", NULL, new_method_accessor},
    {"newConstructorAccessor", NULL, new_constructor_accessor},
    {"newSerializableConstructorAccessor", NULL, new_serializable_constructor_accessor},
    {"newFieldAccessor", NULL, new_field_accessor},
    {0},
};

const BuiltinClass handle_accessors_builtins[] = {{FACTORY, methods}, {0}};
