/* redefinition.c: RedefineClasses and RetransformClasses. They run the load hook, and leave the rest to
 * cjvm/interpreter/redefinition.h. */
#include "environment.h"

#include "cjvm/interpreter/redefinition.h"

/* One class of a request. */
typedef struct Revision {
    Class *cls;
    ClassDefinition definition;
} Revision;

static void revisions_free(Buffer *revisions)
{
    for (size_t i = 0; i < ITEM_COUNT(Revision, *revisions); i++) {
        buffer_free(&ITEMS(Revision, *revisions)[i].definition.transformed);
        buffer_free(&ITEMS(Revision, *revisions)[i].definition.initial);
    }
    buffer_free(revisions);
}

#define AUTO_REVISIONS __attribute__((cleanup(revisions_free))) Buffer

/* The agent's reference keeps the class loaded. The new revision is yet to get its bytes. */
static jvmtiError add_revision(Buffer *revisions, jclass reference, ClassDefinition **definition)
{
    CLASS_ARGUMENT(cls, reference);
    REQUIRE(class_is_modifiable(cls), UNMODIFIABLE_CLASS);
    Revision *revision = buffer_extend(revisions, sizeof *revision);
    *revision = (Revision){cls, {.loader = cls->loader, .name = cls->name}};
    *definition = &revision->definition;
    return JVMTI_ERROR_NONE;
}

static const jvmtiError errors[] = {
    [REDEFINITION_OK] = JVMTI_ERROR_NONE,
    [REDEFINITION_UNMODIFIABLE_CLASS] = JVMTI_ERROR_UNMODIFIABLE_CLASS,
    [REDEFINITION_INVALID_CLASS] = JVMTI_ERROR_INVALID_CLASS,
    [REDEFINITION_INVALID_CLASS_FORMAT] = JVMTI_ERROR_INVALID_CLASS_FORMAT,
    [REDEFINITION_UNSUPPORTED_VERSION] = JVMTI_ERROR_UNSUPPORTED_VERSION,
    [REDEFINITION_NAMES_DONT_MATCH] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [REDEFINITION_HIERARCHY_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [REDEFINITION_CLASS_MODIFIERS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [REDEFINITION_CLASS_ATTRIBUTE_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    [REDEFINITION_SCHEMA_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [REDEFINITION_METHOD_ADDED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [REDEFINITION_METHOD_DELETED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED,
    [REDEFINITION_METHOD_MODIFIERS_CHANGED] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
    [REDEFINITION_FAILS_VERIFICATION] = JVMTI_ERROR_FAILS_VERIFICATION,
    [REDEFINITION_OUT_OF_MEMORY] = JVMTI_ERROR_OUT_OF_MEMORY,
    [REDEFINITION_CLASS_IN_USE] = JVMTI_ERROR_INTERNAL,
};

static jvmtiError install(Thread *thread, const Buffer *revisions)
{
    size_t count = ITEM_COUNT(Revision, *revisions);
    AUTO_FREE Redefinition *redefinitions = checked_calloc(count + 1, sizeof *redefinitions);
    for (size_t i = 0; i < count; i++) {
        const Revision *revision = &ITEMS(Revision, *revisions)[i];
        redefinitions[i] =
            (Redefinition){revision->cls, revision->definition.bytes, revision->definition.size};
    }
    return errors[classes_redefine(thread, redefinitions, count)];
}

static void run_load_hooks(Thread *thread, Buffer *revisions, bool is_retransformation)
{
    for (size_t i = 0; i < ITEM_COUNT(Revision, *revisions); i++) {
        Revision *revision = &ITEMS(Revision, *revisions)[i];
        load_hook_run(thread, &revision->definition, revision->cls, is_retransformation);
    }
}

/* A retransformation does not change what the initial bytes are, so it only ever adds them. The safepoint
 * keeps other threads from reading those that are freed. */
static void keep_all_initial_bytes(Thread *thread, Buffer *revisions, bool is_retransformation)
{
    safepoint_begin(thread);
    for (size_t i = 0; i < ITEM_COUNT(Revision, *revisions); i++) {
        Revision *revision = &ITEMS(Revision, *revisions)[i];
        if (!is_retransformation || revision->definition.initial.size)
            initial_bytes_keep(revision->cls, &revision->definition);
    }
    safepoint_end(thread);
}

static jvmtiError redefine_classes(jvmtiEnv *env, jint count, const jvmtiClassDefinition *given)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(redefine_classes));
    REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(given);
    AUTO_REVISIONS revisions = {0};
    for (jint i = 0; i < count; i++) {
        ClassDefinition *definition;
        TRY(add_revision(&revisions, given[i].klass, &definition));
        REQUIRE(given[i].class_byte_count > 0, INVALID_CLASS_FORMAT);
        REQUIRE_POINTER(given[i].class_bytes);
        definition->bytes = given[i].class_bytes;
        definition->size = (size_t)given[i].class_byte_count;
    }
    run_load_hooks(thread, &revisions, false);
    TRY(install(thread, &revisions));
    keep_all_initial_bytes(thread, &revisions, false);
    return JVMTI_ERROR_NONE;
}

static jvmtiError retransform_classes(jvmtiEnv *env, jint count, const jclass *classes)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(retransform_classes));
    REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(classes);
    AUTO_REVISIONS revisions = {0};
    for (jint i = 0; i < count; i++) {
        ClassDefinition *definition;
        TRY(add_revision(&revisions, classes[i], &definition));
        initial_bytes_write(jni_class(classes[i]), &definition->transformed);
        definition->bytes = (const uint8_t *)definition->transformed.data;
        definition->size = definition->transformed.size;
    }
    run_load_hooks(thread, &revisions, true);
    keep_all_initial_bytes(thread, &revisions, true); /* First, for another thread may retransform it next. */
    return install(thread, &revisions);
}

void jvmti_install_redefinition(Offer *offer)
{
    offer->capabilities |= CAN(redefine_classes) | CAN(redefine_any_class) | CAN(retransform_classes) |
                           CAN(retransform_any_class);
    offer->functions.RedefineClasses = redefine_classes;
    offer->functions.RetransformClasses = retransform_classes;
}
