/* reflect_accessors.c: the natives behind Method.invoke and Constructor.newInstance.
 * The class library has already checked access. These check and convert the arguments. */
#include "cjvm/interpreter.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

/* Unboxes and widens an Object[] to fit a Class[]. Does not collect unless it throws. */
static bool convert_arguments(Thread *thread, const Object *types, const Object *given, Value *values)
{
    int32_t count = given ? array_length(given) : 0;
    if (count != array_length(types))
        return THROW(thread, IllegalArgumentException, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = class_of_mirror(array_load_ref(types, i));
        Object *argument = array_load_ref(given, i);
        values[i] = OBJECT_VALUE(argument);
        if (!argument && class_is_primitive(type))
            return THROW(thread, IllegalArgumentException, NULL);
        bool fits = class_is_primitive(type)
                        ? value_widen(&values[i], value_unbox(argument, &values[i]), type->type)
                        : !argument || class_is_subtype(class_of(argument), type);
        if (!fits)
            return THROW(thread, IllegalArgumentException, "argument type mismatch");
    }
    return true;
}

/* Puts the pending exception inside an InvocationTargetException. */
static Value throw_from_target(Thread *thread)
{
    Object *cause = thread->exception;
    thread->exception = NULL;
    Object *wrapper = CALL(thread, "java/lang/reflect/InvocationTargetException", "<init>",
                           "(Ljava/lang/Throwable;)V", OBJECT_VALUE(cause))
                          .l;
    if (wrapper)
        thread->exception = wrapper;
    return VOID_VALUE;
}

static bool check_receiver(Thread *thread, const Object *receiver, const Class *cls)
{
    if (!receiver)
        return THROW(thread, NullPointerException, NULL);
    return class_is_subtype(class_of(receiver), cls) ||
           THROW(thread, IllegalArgumentException, "object is not an instance of declaring class");
}

/* invoke0(Method, Object receiver, Object[] arguments) */
static Value invoke(Thread *thread, Slot *args)
{
    Method *method = method_of_reflected(arg_object(args, 0));
    bool is_static = method->flags & ACC_STATIC;
    if (!class_initialize(thread, method->owner) ||
        (!is_static && !check_receiver(thread, arg_object(args, 1), method->owner)))
        return VOID_VALUE;
    Value values[method->argument_slots + 1];
    values[0] = OBJECT_VALUE(arg_object(args, 1));
    const Object *types =
        field_load_ref(arg_object(args, 0), FIELD("java/lang/reflect/Method", "parameterTypes"));
    if (!convert_arguments(thread, types, arg_object(args, 2), values + 1))
        return VOID_VALUE;
    Value result = is_static ? call_method(thread, method, values + 1) : call_virtual(thread, method, values);
    if (thread->exception)
        return throw_from_target(thread);
    if (method->return_type == 'V')
        return VOID_VALUE;
    return method->return_type == 'L' ? result : OBJECT_VALUE(value_box(thread, method->return_type, result));
}

/* newInstance0(Constructor, Object[] arguments) */
static Value new_instance(Thread *thread, Slot *args)
{
    Method *constructor = method_of_reflected(arg_object(args, 0));
    Object *instance = instance_new(thread, constructor->owner);
    if (!instance)
        return VOID_VALUE;
    ROOT(thread, instance);
    Value values[constructor->argument_slots];
    values[0] = OBJECT_VALUE(instance);
    const Object *types =
        field_load_ref(arg_object(args, 0), FIELD("java/lang/reflect/Constructor", "parameterTypes"));
    if (!convert_arguments(thread, types, arg_object(args, 1), values + 1))
        return VOID_VALUE;
    call_method(thread, constructor, values);
    return thread->exception ? throw_from_target(thread) : OBJECT_VALUE(instance);
}

/* A method handle can call these polymorphic methods, but reflection cannot. */
static Value refuse_polymorphic(Thread *thread, Slot *args)
{
    const Method *method = builtin_method(thread);
    THROW(thread, UnsupportedOperationException, "%s.%s cannot be invoked reflectively",
          strrchr(method->owner->name->text, '/') + 1, method->name->text);
    return VOID_VALUE;
}

static const Builtin method_accessor[] = {{"invoke0", NULL, invoke}, {0}};
static const Builtin constructor_accessor[] = {{"newInstance0", NULL, new_instance}, {0}};

const BuiltinClass reflect_accessors_builtins[] = {
    {"jdk/internal/reflect/NativeMethodAccessorImpl", method_accessor},
    {"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", method_accessor},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", constructor_accessor},
    {"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", constructor_accessor},
    {"java/lang/invoke/MethodHandle",
     METHODS({"invoke", NULL, refuse_polymorphic}, {"invokeExact", NULL, refuse_polymorphic})},
    {0},
};
