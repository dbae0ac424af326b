/* reflect_members.c: the Field, Method, Constructor, Parameter and RecordComponent objects of a class.
 *
 * Such an object leads back to the VM's member by its class and its `slot`: the member's index there.
 * Annotations go to the class library as the bytes of their attributes. */
#include "cjvm/interpreter.h"
#include "cjvm/metaspace/versions.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#define FIELD_CLASS "java/lang/reflect/Field"
#define METHOD_CLASS "java/lang/reflect/Method"
#define CONSTRUCTOR_CLASS "java/lang/reflect/Constructor"
#define PARAMETER_CLASS "java/lang/reflect/Parameter"
#define COMPONENT_CLASS "java/lang/reflect/RecordComponent"

/* Method and Constructor declare the same fields, each for itself. */
#define EXECUTABLE_FIELD(is_constructor, name) \
    ((is_constructor) ? FIELD(CONSTRUCTOR_CLASS, name) : FIELD(METHOD_CLASS, name))

/* Stores into a rooted object what an expression gives, unless an exception is pending before or after. */
#define SET(thread, object, offset, expression) \
    do { \
        Object *value_ = (thread)->exception ? NULL : (expression); \
        if (value_) \
            field_store_ref(object, offset, value_); \
    } while (0)

static Object *new_instance(Thread *thread, const Symbol *class_name)
{
    Class *cls = class_load(thread, vm->boot_loader, class_name);
    return cls ? instance_new(thread, cls) : NULL;
}

static Object *new_array(Thread *thread, const Symbol *class_name, int32_t length)
{
    Class *cls = class_load(thread, vm->boot_loader, class_name);
    cls = cls ? class_array_of(thread, cls) : NULL;
    return cls ? array_new(thread, cls, length) : NULL;
}

static Object *mirror_of_type(Thread *thread, const Class *from, const char *descriptor)
{
    Class *cls = class_load_type(thread, from->loader, descriptor);
    return cls ? class_mirror(cls) : NULL;
}

Object *reflect_attribute(Thread *thread, const Class *cls, Bytes attributes, const char *name)
{
    PIN_VERSION(thread, cls);
    Bytes contents = attribute_find(cls, attributes, name);
    Object *bytes = contents.data ? byte_array_of(thread, contents.data, contents.size) : NULL;
    if (bytes)
        annotations_renumber((Class *)cls, name, ELEMENTS(uint8_t, bytes), contents.size);
    return bytes;
}

Object *reflect_signature(Thread *thread, const Class *cls, Bytes attributes)
{
    PIN_VERSION(thread, cls);
    int index = attribute_item(attribute_find(cls, attributes, "Signature"), 0);
    return index ? string_from_utf8(thread, pool_symbol(&cls->pool, index)->text) : NULL;
}

/* ---- Fields ---- */

Object *reflect_field(Thread *thread, const Field *field)
{
    const Class *cls = field->owner;
    Object *object = new_instance(thread, SYMBOL(FIELD_CLASS));
    if (!object)
        return NULL;
    ROOT(thread, object);
    FIELD_AT(int32_t, object, FIELD(FIELD_CLASS, "slot")) = (int32_t)(field - cls->fields);
    FIELD_AT(int32_t, object, FIELD(FIELD_CLASS, "modifiers")) = field->flags & FIELD_MODIFIERS;
    FIELD_AT(bool, object, FIELD(FIELD_CLASS, "trustedFinal")) = field_is_trusted_final(field);
    SET(thread, object, FIELD(FIELD_CLASS, "clazz"), class_mirror(cls));
    SET(thread, object, FIELD(FIELD_CLASS, "name"), string_of_symbol(thread, field->name));
    SET(thread, object, FIELD(FIELD_CLASS, "type"), mirror_of_type(thread, cls, field->descriptor->text));
    SET(thread, object, FIELD(FIELD_CLASS, "signature"), reflect_signature(thread, cls, field->attributes));
    SET(thread, object, FIELD(FIELD_CLASS, "annotations"),
        reflect_attribute(thread, cls, field->attributes, "RuntimeVisibleAnnotations"));
    return thread->exception ? NULL : object;
}

Field *field_of_reflected(const Object *field)
{
    const Class *cls = class_of_mirror(field_load_ref(field, FIELD(FIELD_CLASS, "clazz")));
    return &cls->fields[FIELD_AT(int32_t, field, FIELD(FIELD_CLASS, "slot"))];
}

static bool field_is_listed(const Field *field, bool public_only)
{
    return !(field->traits & TRAIT_INJECTED) && (!public_only || field->flags & ACC_PUBLIC);
}

/* Class.getDeclaredFields0(boolean publicOnly) */
static Value get_declared_fields(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    bool public_only = arg_int(args, 1);
    if (!class_link(thread, cls))
        return VOID_VALUE;
    int32_t count = 0;
    for (uint32_t i = 0; i < cls->field_count; i++)
        count += field_is_listed(&cls->fields[i], public_only);
    Object *fields = new_array(thread, SYMBOL(FIELD_CLASS), count);
    ROOT(thread, fields);
    for (int32_t i = 0, filled = 0; filled < count && !thread->exception; i++) {
        if (field_is_listed(&cls->fields[i], public_only)) {
            Object *field = reflect_field(thread, &cls->fields[i]);
            array_store_ref(fields, filled++, field);
        }
    }
    return OBJECT_VALUE(thread->exception ? NULL : fields);
}

static Value get_field_type_annotations(Thread *thread, Slot *args)
{
    const Field *field = field_of_reflected(arg_object(args, 0));
    return OBJECT_VALUE(
        reflect_attribute(thread, field->owner, field->attributes, "RuntimeVisibleTypeAnnotations"));
}

/* ---- Methods and constructors ---- */

static Object *parameter_types_of(Thread *thread, Loader *loader, const Symbol *descriptor)
{
    int32_t count = 0;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        count++;
    Object *types = array_new(thread, vm->known.class_array, count);
    if (!types)
        return NULL;
    ROOT(thread, types);
    const char *type = descriptor->text + 1;
    for (int32_t i = 0; i < count; i++, type = descriptor_skip(type)) {
        Class *cls = class_load_type(thread, loader, type);
        if (!cls)
            return NULL;
        array_store_ref(types, i, class_mirror(cls));
    }
    return types;
}

static Object *exception_types_of(Thread *thread, const Method *method)
{
    Bytes exceptions = attribute_find(method->owner, method->attributes, "Exceptions");
    Object *types = array_new(thread, vm->known.class_array, attribute_item(exceptions, 0));
    if (!types)
        return NULL;
    ROOT(thread, types);
    for (int32_t i = 0; i < array_length(types); i++) {
        const Symbol *name = pool_symbol(&method->owner->pool, attribute_item(exceptions, 1 + i));
        Class *cls = class_load(thread, method->owner->loader, name);
        if (!cls)
            return NULL;
        array_store_ref(types, i, class_mirror(cls));
    }
    return types;
}

Object *reflect_method(Thread *thread, const Method *method)
{
    const Class *cls = method->owner;
    PIN_VERSION(thread, cls);
    Bytes attributes = method->attributes;
    bool is_constructor = method->name == vm->init_name;
    Object *object = new_instance(thread, is_constructor ? SYMBOL(CONSTRUCTOR_CLASS) : SYMBOL(METHOD_CLASS));
    if (!object)
        return NULL;
    ROOT(thread, object);
    FIELD_AT(int32_t, object, EXECUTABLE_FIELD(is_constructor, "slot")) = (int32_t)(method - cls->methods);
    FIELD_AT(int32_t, object, EXECUTABLE_FIELD(is_constructor, "modifiers")) =
        method->flags & METHOD_MODIFIERS;
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "clazz"), class_mirror(cls));
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "parameterTypes"),
        parameter_types_of(thread, cls->loader, method->descriptor));
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "exceptionTypes"),
        exception_types_of(thread, method));
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "signature"),
        reflect_signature(thread, cls, attributes));
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "annotations"),
        reflect_attribute(thread, cls, attributes, "RuntimeVisibleAnnotations"));
    SET(thread, object, EXECUTABLE_FIELD(is_constructor, "parameterAnnotations"),
        reflect_attribute(thread, cls, attributes, "RuntimeVisibleParameterAnnotations"));
    if (!is_constructor) {
        SET(thread, object, FIELD(METHOD_CLASS, "name"), string_of_symbol(thread, method->name));
        SET(thread, object, FIELD(METHOD_CLASS, "returnType"),
            mirror_of_type(thread, cls, descriptor_result(method->descriptor->text)));
        SET(thread, object, FIELD(METHOD_CLASS, "annotationDefault"),
            reflect_attribute(thread, cls, attributes, "AnnotationDefault"));
    }
    return thread->exception ? NULL : object;
}

Method *method_of_reflected(const Object *executable)
{
    bool is_constructor = class_of(executable)->name == SYMBOL(CONSTRUCTOR_CLASS);
    const Class *cls = class_of_mirror(field_load_ref(executable, EXECUTABLE_FIELD(is_constructor, "clazz")));
    return &cls->methods[FIELD_AT(int32_t, executable, EXECUTABLE_FIELD(is_constructor, "slot"))];
}

static bool method_is_listed(const Method *method, bool constructors, bool public_only)
{
    return !(method->traits & TRAIT_INJECTED) && method->name != vm->clinit_name &&
           (method->name == vm->init_name) == constructors && (!public_only || method->flags & ACC_PUBLIC);
}

static Object *declared_executables(Thread *thread, Class *cls, bool constructors, bool public_only)
{
    if (!class_link(thread, cls))
        return NULL;
    int32_t count = 0;
    for (uint32_t i = 0; i < cls->method_count; i++)
        count += method_is_listed(&cls->methods[i], constructors, public_only);
    Object *methods =
        new_array(thread, constructors ? SYMBOL(CONSTRUCTOR_CLASS) : SYMBOL(METHOD_CLASS), count);
    ROOT(thread, methods);
    for (int32_t i = 0, filled = 0; filled < count && !thread->exception; i++) {
        if (method_is_listed(&cls->methods[i], constructors, public_only)) {
            Object *method = reflect_method(thread, &cls->methods[i]);
            array_store_ref(methods, filled++, method);
        }
    }
    return thread->exception ? NULL : methods;
}

static Value get_declared_methods(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(declared_executables(thread, arg_class(args, 0), false, arg_int(args, 1)));
}

static Value get_declared_constructors(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(declared_executables(thread, arg_class(args, 0), true, arg_int(args, 1)));
}

static Value get_method_type_annotations(Thread *thread, Slot *args)
{
    const Method *method = method_of_reflected(arg_object(args, 0));
    return OBJECT_VALUE(
        reflect_attribute(thread, method->owner, method->attributes, "RuntimeVisibleTypeAnnotations"));
}

/* `entry` is one of a MethodParameters attribute, whose names the format check lets pass (JVMS 4.7.24). */
static Object *reflect_parameter(Thread *thread, const Slot *executable, int index, const uint8_t *entry)
{
    const ConstantPool *pool = &method_of_reflected(ref_decode(*executable))->owner->pool;
    int name = read_u2(entry);
    if (name && !pool_entry_checked(thread, pool, (uint32_t)name, TAG(Utf8)))
        return NULL;
    Object *object = new_instance(thread, SYMBOL(PARAMETER_CLASS));
    if (!object)
        return NULL;
    ROOT(thread, object);
    FIELD_AT(int32_t, object, FIELD(PARAMETER_CLASS, "index")) = index;
    FIELD_AT(int32_t, object, FIELD(PARAMETER_CLASS, "modifiers")) = read_u2(entry + 2);
    SET(thread, object, FIELD(PARAMETER_CLASS, "executable"), ref_decode(*executable));
    SET(thread, object, FIELD(PARAMETER_CLASS, "name"),
        name ? string_of_symbol(thread, pool_symbol(pool, name)) : NULL);
    return thread->exception ? NULL : object;
}

static Value get_parameters(Thread *thread, Slot *args)
{
    const Method *method = method_of_reflected(arg_object(args, 0));
    PIN_VERSION(thread, method->owner);
    Bytes attribute = attribute_find(method->owner, method->attributes, "MethodParameters");
    if (!attribute.size)
        return VOID_VALUE;
    int32_t count = (int32_t)MIN(attribute.data[0], (attribute.size - 1) / 4);
    Object *parameters = new_array(thread, SYMBOL(PARAMETER_CLASS), count);
    ROOT(thread, parameters);
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        Object *parameter = reflect_parameter(thread, args, i, attribute.data + 1 + 4 * (size_t)i);
        array_store_ref(parameters, i, parameter);
    }
    return OBJECT_VALUE(thread->exception ? NULL : parameters);
}

/* ---- Record components (JVMS 4.7.30) ---- */

static Object *reflect_component(Thread *thread, const Class *cls, const uint8_t *entry, Bytes attributes)
{
    const Symbol *name = pool_symbol(&cls->pool, read_u2(entry));
    const Symbol *descriptor = pool_symbol(&cls->pool, read_u2(entry + 2));
    AUTO_FREE char *getter = checked_format("()%s", descriptor->text);
    const Method *accessor =
        class_declared_method(cls, name, symbol_held_by(cls->loader, getter, strlen(getter)));
    Object *object = new_instance(thread, SYMBOL(COMPONENT_CLASS));
    if (!object)
        return NULL;
    ROOT(thread, object);
    SET(thread, object, FIELD(COMPONENT_CLASS, "clazz"), class_mirror(cls));
    SET(thread, object, FIELD(COMPONENT_CLASS, "name"), string_of_symbol(thread, name));
    SET(thread, object, FIELD(COMPONENT_CLASS, "type"), mirror_of_type(thread, cls, descriptor->text));
    SET(thread, object, FIELD(COMPONENT_CLASS, "accessor"),
        accessor ? reflect_method(thread, accessor) : NULL);
    int signature = attribute_item(attribute_find(cls, attributes, "Signature"), 0);
    if (signature) /* java interns this one, unlike a field's or a method's. */
        SET(thread, object, FIELD(COMPONENT_CLASS, "signature"),
            string_of_symbol(thread, pool_symbol(&cls->pool, signature)));
    SET(thread, object, FIELD(COMPONENT_CLASS, "annotations"),
        reflect_attribute(thread, cls, attributes, "RuntimeVisibleAnnotations"));
    SET(thread, object, FIELD(COMPONENT_CLASS, "typeAnnotations"),
        reflect_attribute(thread, cls, attributes, "RuntimeVisibleTypeAnnotations"));
    return thread->exception ? NULL : object;
}

static Value get_record_components(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    if (!(cls->traits & TRAIT_RECORD))
        return VOID_VALUE;
    PIN_VERSION(thread, cls);
    Bytes record = attribute_find(cls, cls->attributes, "Record");
    int32_t count = attribute_item(record, 0);
    Object *components = new_array(thread, SYMBOL(COMPONENT_CLASS), count);
    ROOT(thread, components);
    const uint8_t *entry = record.data + 2;
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        Bytes attributes = attribute_table_at(entry + 4);
        Object *component = reflect_component(thread, cls, entry, attributes);
        array_store_ref(components, i, component);
        entry = attributes.data + attributes.size;
    }
    return OBJECT_VALUE(thread->exception ? NULL : components);
}

static const Builtin class_methods[] = {
    {"getDeclaredFields0", NULL, get_declared_fields},
    {"getDeclaredMethods0", NULL, get_declared_methods},
    {"getDeclaredConstructors0", NULL, get_declared_constructors},
    {"getRecordComponents0", NULL, get_record_components},
    {0},
};

const BuiltinClass reflect_members_builtins[] = {
    {"java/lang/Class", class_methods},
    {FIELD_CLASS, METHODS({"getTypeAnnotationBytes0", NULL, get_field_type_annotations})},
    {"java/lang/reflect/Executable", METHODS({"getParameters0", NULL, get_parameters},
                                             {"getTypeAnnotationBytes0", NULL, get_method_type_annotations})},
    {0},
};
