/* classes.c: the loaded classes, and what each one says of itself. */
#include "environment.h"

#include "cjvm/metaspace/versions.h"

/* ---- Lists. A safepoint keeps other threads from adding to them. ---- */

static jvmtiError get_loaded_classes(jvmtiEnv *env, jint *count, jclass **classes)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(count && classes);
    Buffer list = {0};
    safepoint_begin(thread);
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (const Class *cls = loader->classes; cls; cls = cls->next)
            if (!class_is_primitive(cls))
                list_local(thread, &list, class_mirror(cls));
    safepoint_end(thread);
    GIVE_ARRAY(list, count, classes);
    return JVMTI_ERROR_NONE;
}

static void list_with_arrays(Thread *thread, Buffer *list, const Class *cls)
{
    for (; cls; cls = cls->array_class)
        list_local(thread, list, class_mirror(cls));
}

static jvmtiError get_class_loader_classes(jvmtiEnv *env, jobject reference, jint *count, jclass **classes)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(count && classes);
    REQUIRE(!reference || instance_argument(reference, SYMBOL(JAVA_LANG(ClassLoader))), INVALID_OBJECT);
    Buffer list = {0};
    safepoint_begin(thread);
    const Loader *loader = loader_of(jni_object(reference));
    const Class *cls;
    for (uint32_t cursor = 0; (cls = table_next(&loader->dictionary, &cursor));)
        list_with_arrays(thread, &list, cls);
    for (const char *type = "ZCFDBSIJ"; *type; type++)
        list_with_arrays(thread, &list, class_of_primitive(*type)->array_class);
    safepoint_end(thread);
    GIVE_ARRAY(list, count, classes);
    return JVMTI_ERROR_NONE;
}

/* ---- One class ---- */

/* The beginning of a function that looks at the class `reference`, and stores what it finds in `result`. */
#define ENTER_FOR_CLASS(result) \
    JVMTI_ENTER(env, IN_START_OR_LIVE); \
    CLASS_ARGUMENT(cls, reference); \
    REQUIRE_POINTER(result)

char *give_generic_signature(const Class *cls, Bytes attributes)
{
    Bytes signature = attribute_find(cls, attributes, "Signature");
    return signature.data ? give_symbol(pool_symbol(&cls->pool, read_u2(signature.data))) : NULL;
}

/* A hidden class's has a dot before the suffix, as in "Lp/C.0x1234;". */
static char *signature_of(const Class *cls)
{
    char *signature = cls->type == 'L'   ? checked_format("L%s;", cls->name->text)
                      : cls->type == '[' ? give_symbol(cls->name)
                                         : checked_format("%c", cls->type);
    if (class_element(cls)->traits & TRAIT_HIDDEN)
        *strrchr(signature, '+') = '.';
    return signature;
}

static jvmtiError get_class_signature(jvmtiEnv *env, jclass reference, char **signature, char **generic)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    CLASS_ARGUMENT(cls, reference);
    if (signature)
        *signature = signature_of(cls);
    if (generic)
        *generic = give_generic_signature(cls, cls->attributes);
    return JVMTI_ERROR_NONE;
}

static jint status_of(const Class *cls)
{
    enum { LINKED = JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED };
    if (cls->type != 'L')
        return class_is_array(cls) ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    switch (atomic_load(&cls->state)) {
    case CLASS_LOADED: return 0;
    case CLASS_ERRONEOUS: return LINKED | JVMTI_CLASS_STATUS_ERROR;
    case CLASS_INITIALIZED: return LINKED | JVMTI_CLASS_STATUS_INITIALIZED;
    default: return LINKED;
    }
}

static jvmtiError get_class_status(jvmtiEnv *env, jclass reference, jint *status)
{
    ENTER_FOR_CLASS(status);
    *status = status_of(cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_source_file_name(jvmtiEnv *env, jclass reference, char **name)
{
    ENTER_FOR_CLASS(name);
    REQUIRE_CAPABILITY(CAN(get_source_file_name));
    *name = give_symbol(class_source_file(cls));
    return *name ? JVMTI_ERROR_NONE : JVMTI_ERROR_ABSENT_INFORMATION;
}

static jvmtiError get_source_debug_extension(jvmtiEnv *env, jclass reference, char **text)
{
    ENTER_FOR_CLASS(text);
    REQUIRE_CAPABILITY(CAN(get_source_debug_extension));
    Bytes extension = attribute_find(cls, cls->attributes, "SourceDebugExtension");
    REQUIRE(extension.data, ABSENT_INFORMATION);
    *text = checked_format("%.*s", (int)extension.size, (const char *)extension.data);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_class_modifiers(jvmtiEnv *env, jclass reference, jint *modifiers)
{
    ENTER_FOR_CLASS(modifiers);
    *modifiers = class_modifiers(cls) | (cls->flags & ACC_SUPER);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_class_methods(jvmtiEnv *env, jclass reference, jint *count, jmethodID **methods)
{
    ENTER_FOR_CLASS(count && methods);
    REQUIRE(status_of(cls), CLASS_NOT_PREPARED);
    Buffer list = {0};
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (!(cls->methods[i].traits & TRAIT_INJECTED))
            buffer_append(&list, &(Method *){&cls->methods[i]}, sizeof(jmethodID));
    GIVE_ARRAY(list, count, methods);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_class_fields(jvmtiEnv *env, jclass reference, jint *count, jfieldID **fields)
{
    ENTER_FOR_CLASS(count && fields);
    REQUIRE(status_of(cls), CLASS_NOT_PREPARED);
    Buffer list = {0};
    for (uint32_t i = 0; i < cls->field_count; i++)
        if (!(cls->fields[i].traits & TRAIT_INJECTED))
            buffer_append(&list, &(Field *){&cls->fields[i]}, sizeof(jfieldID));
    GIVE_ARRAY(list, count, fields);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_implemented_interfaces(jvmtiEnv *env, jclass reference, jint *count,
                                             jclass **interfaces)
{
    ENTER_FOR_CLASS(count && interfaces);
    REQUIRE(status_of(cls), CLASS_NOT_PREPARED);
    Buffer list = {0};
    for (uint32_t i = 0; i < cls->interface_count && !class_is_array(cls); i++)
        list_local(thread, &list, class_mirror(cls->interfaces[i]));
    GIVE_ARRAY(list, count, interfaces);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_class_version_numbers(jvmtiEnv *env, jclass reference, jint *minor, jint *major)
{
    ENTER_FOR_CLASS(minor && major);
    REQUIRE(cls->type == 'L', ABSENT_INFORMATION);
    *minor = cls->minor_version;
    *major = cls->major_version;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_constant_pool(jvmtiEnv *env, jclass reference, jint *count, jint *size,
                                    unsigned char **bytes)
{
    ENTER_FOR_CLASS(count && size && bytes);
    REQUIRE_CAPABILITY(CAN(get_constant_pool));
    REQUIRE(cls->type == 'L', ABSENT_INFORMATION);
    Buffer pool = {0};
    pool_write(&cls->pool, &pool);
    *count = (jint)cls->pool.count;
    GIVE_ARRAY(pool, size, bytes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_interface(jvmtiEnv *env, jclass reference, jboolean *result)
{
    ENTER_FOR_CLASS(result);
    *result = class_is_interface(cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_array_class(jvmtiEnv *env, jclass reference, jboolean *result)
{
    ENTER_FOR_CLASS(result);
    *result = class_is_array(cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_modifiable_class(jvmtiEnv *env, jclass reference, jboolean *result)
{
    ENTER_FOR_CLASS(result);
    *result = class_is_modifiable(cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_class_loader(jvmtiEnv *env, jclass reference, jobject *loader)
{
    ENTER_FOR_CLASS(loader);
    *loader = local_new(thread, loader_object(cls->loader));
    return JVMTI_ERROR_NONE;
}

void jvmti_install_classes(Offer *offer)
{
    offer->capabilities |= CAN(get_source_file_name) | CAN(get_source_debug_extension) |
                           CAN(get_constant_pool) | CAN(maintain_original_method_order);
    offer->functions.GetLoadedClasses = get_loaded_classes;
    offer->functions.GetClassLoaderClasses = get_class_loader_classes;
    offer->functions.GetClassSignature = get_class_signature;
    offer->functions.GetClassStatus = get_class_status;
    offer->functions.GetSourceFileName = get_source_file_name;
    offer->functions.GetSourceDebugExtension = get_source_debug_extension;
    offer->functions.GetClassModifiers = get_class_modifiers;
    offer->functions.GetClassMethods = get_class_methods;
    offer->functions.GetClassFields = get_class_fields;
    offer->functions.GetImplementedInterfaces = get_implemented_interfaces;
    offer->functions.GetClassVersionNumbers = get_class_version_numbers;
    offer->functions.GetConstantPool = get_constant_pool;
    offer->functions.IsInterface = is_interface;
    offer->functions.IsArrayClass = is_array_class;
    offer->functions.IsModifiableClass = is_modifiable_class;
    offer->functions.GetClassLoader = get_class_loader;
}
