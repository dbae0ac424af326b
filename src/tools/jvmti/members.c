/* members.c: what fields and methods say of themselves. */
#include "environment.h"

#include "cjvm/interpreter/redefinition.h"

enum {
    FIELD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE |
                      ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED |
                       ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool is_synthetic(const Class *owner, uint16_t flags, Bytes attributes)
{
    return flags & ACC_SYNTHETIC || attribute_find(owner, attributes, "Synthetic").data;
}

/* ---- Fields ---- */

/* The beginning of a function that looks at a field, and stores what it finds in `result`. */
#define ENTER_FOR_FIELD(result) \
    JVMTI_ENTER(env, IN_START_OR_LIVE); \
    FIELD_ARGUMENT(field, reference, id); \
    REQUIRE_POINTER(result)

static jvmtiError get_field_name(jvmtiEnv *env, jclass reference, jfieldID id, char **name, char **signature,
                                 char **generic)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    FIELD_ARGUMENT(field, reference, id);
    if (name)
        *name = give_symbol(field->name);
    if (signature)
        *signature = give_symbol(field->descriptor);
    if (generic)
        *generic = give_generic_signature(field->owner, field->attributes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_field_declaring_class(jvmtiEnv *env, jclass reference, jfieldID id, jclass *owner)
{
    ENTER_FOR_FIELD(owner);
    *owner = local_new(thread, class_mirror(field->owner));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_field_modifiers(jvmtiEnv *env, jclass reference, jfieldID id, jint *modifiers)
{
    ENTER_FOR_FIELD(modifiers);
    *modifiers = field->flags & FIELD_MODIFIERS;
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_field_synthetic(jvmtiEnv *env, jclass reference, jfieldID id, jboolean *result)
{
    ENTER_FOR_FIELD(result);
    REQUIRE_CAPABILITY(CAN(get_synthetic_attribute));
    *result = is_synthetic(field->owner, field->flags, field->attributes);
    return JVMTI_ERROR_NONE;
}

/* ---- Methods ---- */

#define ENTER_FOR_METHOD(result) \
    JVMTI_ENTER(env, IN_START_OR_LIVE); \
    METHOD_ARGUMENT(method, id); \
    REQUIRE_POINTER(result)

#define ENTER_FOR_CODE(result) \
    ENTER_FOR_METHOD(result); \
    REQUIRE(!(method->flags & ACC_NATIVE), NATIVE_METHOD)

static jvmtiError get_method_name(jvmtiEnv *env, jmethodID id, char **name, char **signature, char **generic)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    METHOD_ARGUMENT(method, id);
    if (name)
        *name = give_symbol(method->name);
    if (signature)
        *signature = give_symbol(method->descriptor);
    if (generic)
        *generic = give_generic_signature(method->owner, method->attributes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_declaring_class(jvmtiEnv *env, jmethodID id, jclass *owner)
{
    ENTER_FOR_METHOD(owner);
    *owner = local_new(thread, class_mirror(method->owner));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_modifiers(jvmtiEnv *env, jmethodID id, jint *modifiers)
{
    ENTER_FOR_METHOD(modifiers);
    *modifiers = method->flags & METHOD_MODIFIERS;
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_method_native(jvmtiEnv *env, jmethodID id, jboolean *result)
{
    ENTER_FOR_METHOD(result);
    *result = (method->flags & ACC_NATIVE) != 0;
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_method_synthetic(jvmtiEnv *env, jmethodID id, jboolean *result)
{
    ENTER_FOR_METHOD(result);
    REQUIRE_CAPABILITY(CAN(get_synthetic_attribute));
    *result = is_synthetic(method->owner, method->flags, method->attributes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_method_obsolete(jvmtiEnv *env, jmethodID id, jboolean *result)
{
    ENTER_FOR_METHOD(result);
    *result = method_newest_equivalent(method)->owner->current != NULL;
    return JVMTI_ERROR_NONE;
}

/* ---- Their code ---- */

static jvmtiError get_max_locals(jvmtiEnv *env, jmethodID id, jint *slots)
{
    ENTER_FOR_CODE(slots);
    *slots = method->bytecode ? method->max_locals : 0;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_arguments_size(jvmtiEnv *env, jmethodID id, jint *slots)
{
    ENTER_FOR_CODE(slots);
    *slots = method->argument_slots;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_method_location(jvmtiEnv *env, jmethodID id, jlocation *start, jlocation *end)
{
    ENTER_FOR_CODE(start && end);
    *start = method->bytecode ? 0 : -1;
    *end = (jlocation)method->code_length - 1;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_bytecodes(jvmtiEnv *env, jmethodID id, jint *count, unsigned char **bytecodes)
{
    ENTER_FOR_CODE(count && bytecodes);
    REQUIRE_CAPABILITY(CAN(get_bytecodes));
    Buffer copy = {0};
    if (method->bytecode)
        buffer_append(&copy, method->bytecode, method->code_length);
    GIVE_ARRAY(copy, count, bytecodes);
    return JVMTI_ERROR_NONE;
}

/* A method may have several attributes of each of these kinds. */
#define EACH_TABLE(table, method, name) \
    for (AttributeWalk walk = attribute_walk((method)->code_attributes); \
         ((table) = attribute_next((method)->owner, &walk, name).data);)

static jvmtiError get_line_number_table(jvmtiEnv *env, jmethodID id, jint *count,
                                        jvmtiLineNumberEntry **lines)
{
    ENTER_FOR_CODE(count && lines);
    REQUIRE_CAPABILITY(CAN(get_line_numbers));
    Buffer list = {0};
    const uint8_t *table;
    EACH_TABLE (table, method, "LineNumberTable")
        for (size_t i = 0; i < read_u2(table); i++)
            buffer_append(&list,
                          &(jvmtiLineNumberEntry){read_u2(table + 2 + 4 * i), read_u2(table + 4 + 4 * i)},
                          sizeof(jvmtiLineNumberEntry));
    REQUIRE(list.size, ABSENT_INFORMATION);
    GIVE_ARRAY(list, count, lines);
    return JVMTI_ERROR_NONE;
}

static const Symbol *generic_type_of(const Method *method, LocalVariable variable)
{
    const uint8_t *table;
    EACH_TABLE (table, method, "LocalVariableTypeTable")
        for (int i = 0; i < read_u2(table); i++) {
            LocalVariable typed = local_variable_at(table, i);
            if (typed.slot == variable.slot && typed.start_pc == variable.start_pc &&
                typed.length == variable.length)
                return pool_symbol(&method->owner->pool, typed.type);
        }
    return NULL;
}

static void list_variable(Buffer *list, const Method *method, LocalVariable variable)
{
    const ConstantPool *pool = &method->owner->pool;
    jvmtiLocalVariableEntry entry = {
        .start_location = variable.start_pc,
        .length = variable.length,
        .name = give_symbol(pool_symbol(pool, variable.name)),
        .signature = give_symbol(pool_symbol(pool, variable.type)),
        .generic_signature = give_symbol(generic_type_of(method, variable)),
        .slot = variable.slot,
    };
    buffer_append(list, &entry, sizeof entry);
}

/* javac -g writes no table for a method that has no variables. */
static bool has_variable_tables(const Class *cls)
{
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (attribute_find(cls, cls->methods[i].code_attributes, "LocalVariableTable").data)
            return true;
    return false;
}

static jvmtiError get_local_variable_table(jvmtiEnv *env, jmethodID id, jint *count,
                                           jvmtiLocalVariableEntry **variables)
{
    ENTER_FOR_CODE(count && variables);
    REQUIRE_CAPABILITY(CAN(access_local_variables));
    REQUIRE(has_variable_tables(method->owner), ABSENT_INFORMATION);
    Buffer list = {0};
    const uint8_t *table;
    EACH_TABLE (table, method, "LocalVariableTable")
        for (int i = 0; i < read_u2(table); i++)
            list_variable(&list, method, local_variable_at(table, i));
    GIVE_ARRAY(list, count, variables);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_members(Offer *offer)
{
    offer->capabilities |= CAN(get_synthetic_attribute) | CAN(get_bytecodes) | CAN(get_line_numbers);
    offer->functions.GetFieldName = get_field_name;
    offer->functions.GetFieldDeclaringClass = get_field_declaring_class;
    offer->functions.GetFieldModifiers = get_field_modifiers;
    offer->functions.IsFieldSynthetic = is_field_synthetic;
    offer->functions.GetMethodName = get_method_name;
    offer->functions.GetMethodDeclaringClass = get_method_declaring_class;
    offer->functions.GetMethodModifiers = get_method_modifiers;
    offer->functions.IsMethodNative = is_method_native;
    offer->functions.IsMethodSynthetic = is_method_synthetic;
    offer->functions.IsMethodObsolete = is_method_obsolete;
    offer->functions.GetMaxLocals = get_max_locals;
    offer->functions.GetArgumentsSize = get_arguments_size;
    offer->functions.GetMethodLocation = get_method_location;
    offer->functions.GetBytecodes = get_bytecodes;
    offer->functions.GetLineNumberTable = get_line_number_table;
    offer->functions.GetLocalVariableTable = get_local_variable_table;
}
