/* general.c: memory, the names of errors, system properties and the verbose flags. */
#include "environment.h"

#include "cjvm/runtime/options.h"

/* ---- Memory ---- */

static jvmtiError allocate(jvmtiEnv *env, jlong size, unsigned char **memory)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(memory);
    REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    *memory = size ? malloc((size_t)size) : NULL;
    return *memory || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError deallocate(jvmtiEnv *env, unsigned char *memory)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    free(memory);
    return JVMTI_ERROR_NONE;
}

/* ---- Errors ---- */

/* clang-format off */
#define ERRORS(X) \
    X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED) \
    X(THREAD_SUSPENDED) X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED) \
    X(INVALID_METHODID) X(INVALID_LOCATION) X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES) \
    X(OPAQUE_FRAME) X(TYPE_MISMATCH) X(INVALID_SLOT) X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR) \
    X(NOT_MONITOR_OWNER) X(INTERRUPT) X(INVALID_CLASS_FORMAT) X(CIRCULAR_CLASS_DEFINITION) \
    X(FAILS_VERIFICATION) X(UNSUPPORTED_REDEFINITION_METHOD_ADDED) X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) \
    X(INVALID_TYPESTATE) X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_METHOD_DELETED) X(UNSUPPORTED_VERSION) X(NAMES_DONT_MATCH) \
    X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) X(UNMODIFIABLE_CLASS) X(UNMODIFIABLE_MODULE) \
    X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) X(ABSENT_INFORMATION) X(INVALID_EVENT_TYPE) \
    X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY) X(ACCESS_DENIED) \
    X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD) X(INVALID_ENVIRONMENT)
/* clang-format on */

static const char *error_name(int error)
{
    switch (error) {
#define X(name) \
    case JVMTI_ERROR_##name: return "JVMTI_ERROR_" #name;
        ERRORS(X)
#undef X
    case ERROR_UNSUPPORTED_OPERATION: return "JVMTI_ERROR_UNSUPPORTED_OPERATION";
    default: return NULL;
    }
}

static jvmtiError get_error_name(jvmtiEnv *env, jvmtiError error, char **name)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(name);
    REQUIRE(error_name(error), ILLEGAL_ARGUMENT);
    *name = give_text(error_name(error));
    return JVMTI_ERROR_NONE;
}

/* ---- System properties: those that the VM gives to the class library ---- */

static jvmtiError get_system_properties(jvmtiEnv *env, jint *count, char ***keys)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(count && keys);
    Buffer list = {0};
    for (size_t i = 0; i < options.property_count; i++) {
        const Property *property = &options.properties[i];
        bool is_overridden = false;
        for (size_t later = i + 1; later < options.property_count; later++)
            is_overridden |= strcmp(options.properties[later].key, property->key) == 0;
        if (!is_overridden)
            buffer_append(&list, &(char *){give_text(property->key)}, sizeof(char *));
    }
    GIVE_ARRAY(list, count, keys);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_system_property(jvmtiEnv *env, const char *key, char **value)
{
    JVMTI_CHECK(env, IN_ONLOAD | IN_START_OR_LIVE);
    REQUIRE_POINTER(key && value);
    *value = give_text(options_property(&options, key));
    return *value ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_AVAILABLE;
}

void property_set(const char *key, const char *value)
{
    static Buffer properties; /* The array that boot/ made is not ours to grow. */
    if (!properties.size)
        buffer_append(&properties, options.properties, options.property_count * sizeof(Property));
    buffer_append(&properties, &(Property){give_text(key), give_text(value)}, sizeof(Property));
    options.properties = ITEMS(Property, properties);
    options.property_count = ITEM_COUNT(Property, properties);
}

/* A NULL value only asks whether it could be set. */
static jvmtiError set_system_property(jvmtiEnv *env, const char *key, const char *value)
{
    JVMTI_CHECK(env, IN_ONLOAD);
    REQUIRE_POINTER(key);
    REQUIRE(options_property(&options, key) && !text_starts_with(key, "java.vm."), NOT_AVAILABLE);
    if (value)
        property_set(key, value);
    return JVMTI_ERROR_NONE;
}

/* ---- The rest ---- */

static jvmtiError set_verbose_flag(jvmtiEnv *env, jvmtiVerboseFlag flag, jboolean value)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    if (flag == JVMTI_VERBOSE_GC)
        options.verbose_gc = value;
    else if (flag == JVMTI_VERBOSE_CLASS)
        options.verbose_class = value;
    else
        REQUIRE(flag == JVMTI_VERBOSE_JNI || flag == JVMTI_VERBOSE_OTHER, ILLEGAL_ARGUMENT);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_jlocation_format(jvmtiEnv *env, jvmtiJlocationFormat *format)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(format);
    *format = JVMTI_JLOCATION_JVMBCI;
    return JVMTI_ERROR_NONE;
}

void jvmti_install_general(Offer *offer)
{
    offer->functions.Allocate = allocate;
    offer->functions.Deallocate = deallocate;
    offer->functions.GetErrorName = get_error_name;
    offer->functions.GetSystemProperties = get_system_properties;
    offer->functions.GetSystemProperty = get_system_property;
    offer->functions.SetSystemProperty = set_system_property;
    offer->functions.SetVerboseFlag = set_verbose_flag;
    offer->functions.GetJLocationFormat = get_jlocation_format;
}
