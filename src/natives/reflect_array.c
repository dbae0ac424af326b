/* reflect_array.c: java.lang.reflect.Array. */
#include "cjvm/interpreter.h"
#include "cjvm/natives/builtin.h"

static bool throw_illegal_argument(Thread *thread, const char *message)
{
    return THROW(thread, IllegalArgumentException, "%s", message);
}

/* The class of the elements of the array in slot 0. */
static const Class *component_of(Thread *thread, const Slot *args)
{
    if (!arg_check_not_null(thread, args, 0))
        return NULL;
    const Class *cls = class_of(arg_object(args, 0));
    if (!class_is_array(cls))
        throw_illegal_argument(thread, "Argument is not an array");
    return cls->component;
}

static const Class *primitive_component_of(Thread *thread, const Slot *args)
{
    const Class *component = component_of(thread, args);
    if (component && !class_is_primitive(component)) {
        throw_illegal_argument(thread, "Argument is not an array of primitive type");
        return NULL;
    }
    return component;
}

/* The offset of the element whose index is in slot 1; 0 if there is none. */
static size_t element_offset(Thread *thread, const Slot *args)
{
    const Object *array = arg_object(args, 0);
    if (args[1] >= (uint32_t)array_length(array)) {
        THROW(thread, ArrayIndexOutOfBoundsException, NULL);
        return 0;
    }
    return sizeof(Array) + ((size_t)args[1] << class_of(array)->element_shift);
}

static Value get_length(Thread *thread, Slot *args)
{
    return INT_VALUE(component_of(thread, args) ? array_length(arg_object(args, 0)) : 0);
}

static Value get(Thread *thread, Slot *args)
{
    const Class *component = component_of(thread, args);
    size_t offset = component ? element_offset(thread, args) : 0;
    if (!offset)
        return VOID_VALUE;
    Value value = value_load(arg_object(args, 0), offset, component->type);
    return class_is_primitive(component) ? OBJECT_VALUE(value_box(thread, component->type, value)) : value;
}

static Value get_primitive(Thread *thread, Slot *args)
{
    const Class *component = primitive_component_of(thread, args);
    size_t offset = component ? element_offset(thread, args) : 0;
    if (!offset)
        return VOID_VALUE;
    Value value = value_load(arg_object(args, 0), offset, component->type);
    if (!value_widen(&value, component->type, builtin_method(thread)->return_type)) {
        throw_illegal_argument(thread, "argument type mismatch");
        return VOID_VALUE;
    }
    return value;
}

static void store_primitive(Thread *thread, const Slot *args, const Class *component, char type, Value value)
{
    size_t offset = element_offset(thread, args);
    if (offset && (value_widen(&value, type, component->type) ||
                   throw_illegal_argument(thread, "argument type mismatch")))
        value_store(arg_object(args, 0), offset, component->type, value);
}

static Value set(Thread *thread, Slot *args)
{
    const Class *component = component_of(thread, args);
    const Object *element = arg_object(args, 2);
    if (!component)
        return VOID_VALUE;
    if (class_is_primitive(component)) {
        Value value = VOID_VALUE;
        char type = value_unbox(element, &value);
        if (element)
            store_primitive(thread, args, component, type, value);
        else
            THROW(thread, IllegalArgumentException, NULL);
    } else if (element_offset(thread, args)) {
        if (!element || class_is_subtype(class_of(element), component))
            array_store_ref(arg_object(args, 0), arg_int(args, 1), element);
        else
            throw_illegal_argument(thread, "array element type mismatch");
    }
    return VOID_VALUE;
}

static Value set_primitive(Thread *thread, Slot *args)
{
    char type = builtin_method(thread)->descriptor->text[strlen("(Ljava/lang/Object;I")];
    const Class *component = primitive_component_of(thread, args);
    if (component)
        store_primitive(thread, args, component, type, slot_load(&args[2], type));
    return VOID_VALUE;
}

/* The array class with that many more dimensions than the class in slot 0. */
static Class *array_class_of(Thread *thread, const Slot *args, int32_t dimensions)
{
    Class *cls = arg_class(args, 0);
    if (cls->type == 'V' || strspn(cls->name->text, "[") + (size_t)dimensions > MAX_DIMENSIONS) {
        THROW(thread, IllegalArgumentException, NULL);
        return NULL;
    }
    for (int32_t i = 0; cls && i < dimensions; i++)
        cls = class_array_of(thread, cls);
    return cls;
}

static bool check_length(Thread *thread, int32_t length)
{
    return length >= 0 || THROW(thread, NegativeArraySizeException, "%d", length);
}

static Value new_array(Thread *thread, Slot *args)
{
    if (!arg_check_not_null(thread, args, 0))
        return VOID_VALUE;
    Class *cls = check_length(thread, arg_int(args, 1)) ? array_class_of(thread, args, 1) : NULL;
    return OBJECT_VALUE(cls ? array_new(thread, cls, arg_int(args, 1)) : NULL);
}

static Value multi_new_array(Thread *thread, Slot *args)
{
    if (!arg_check_not_null(thread, args, 0) || !arg_check_not_null(thread, args, 1))
        return VOID_VALUE;
    int32_t dimensions = array_length(arg_object(args, 1)), lengths[MAX_DIMENSIONS];
    if (dimensions == 0 || dimensions > MAX_DIMENSIONS) {
        THROW(thread, IllegalArgumentException, NULL);
        return VOID_VALUE;
    }
    memcpy(lengths, ELEMENTS(int32_t, arg_object(args, 1)), dimensions * sizeof *lengths);
    for (int32_t i = 0; i < dimensions; i++)
        if (!check_length(thread, lengths[i]))
            return VOID_VALUE;
    Class *cls = array_class_of(thread, args, dimensions);
    return OBJECT_VALUE(cls ? multi_array_new(thread, cls, (const Slot *)lengths, dimensions) : NULL);
}

static const Builtin methods[] = {
    {"getLength", NULL, get_length},
    {"newArray", NULL, new_array},
    {"multiNewArray", NULL, multi_new_array},
    {"get", NULL, get},
    {"getBoolean", NULL, get_primitive},
    {"getByte", NULL, get_primitive},
    {"getChar", NULL, get_primitive},
    {"getShort", NULL, get_primitive},
    {"getInt", NULL, get_primitive},
    {"getLong", NULL, get_primitive},
    {"getFloat", NULL, get_primitive},
    {"getDouble", NULL, get_primitive},
    {"set", NULL, set},
    {"setBoolean", NULL, set_primitive},
    {"setByte", NULL, set_primitive},
    {"setChar", NULL, set_primitive},
    {"setShort", NULL, set_primitive},
    {"setInt", NULL, set_primitive},
    {"setLong", NULL, set_primitive},
    {"setFloat", NULL, set_primitive},
    {"setDouble", NULL, set_primitive},
    {0},
};

const BuiltinClass reflect_array_builtins[] = {{"java/lang/reflect/Array", methods}, {0}};
