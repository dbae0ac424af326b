/* environment.c: making and ending environments, their function table, and the checks that all functions
 * share. Nothing of JVMTI runs until an agent asks for its first environment. */
#include "environment.h"

#include "cjvm/metaspace/shelves.h"
#include "cjvm/runtime/options.h"

_Atomic(Environment *) environments;
Offer jvmti_offer;

/* ---- Settings ---- */

void settings_change_begin(Thread *thread)
{
    if (thread)
        safepoint_begin(thread);
}

void settings_change_end(Thread *thread)
{
    notifications_update();
    for (size_t i = 0; i < ITEM_COUNT(Adjuster *, jvmti_offer.adjusters); i++)
        ITEMS(Adjuster *, jvmti_offer.adjusters)[i](thread);
    if (thread)
        safepoint_end(thread);
}

/* ---- Entering ---- */

jvmtiError environment_check(const Environment *self, Phases phases)
{
    REQUIRE(self && self->functions == &jvmti_offer.functions && !self->disposed, INVALID_ENVIRONMENT);
    REQUIRE(phase_is(self, phases), WRONG_PHASE);
    return JVMTI_ERROR_NONE;
}

/* A thread is in the VM already in the callbacks of collections and heap walks. */
Incall incall_begin(void)
{
    Thread *thread = thread_current();
    if (!thread)
        return (Incall){0};
    bool enters = thread->mode != MODE_IN_VM;
    if (enters)
        jni_enter((JNIEnv *)thread);
    return (Incall){exception_set_aside(thread), enters};
}

void incall_end(const Incall *call)
{
    Thread *thread = call->aside.thread;
    if (!thread)
        return;
    thread->exception = NULL;
    exception_restore(&call->aside);
    if (call->entered)
        jni_leave(&thread);
}

/* ---- Arguments and results ---- */

Object *instance_argument(jobject reference, const Symbol *class_name)
{
    Object *object = jni_object(reference);
    return object && class_extends_boot_class(class_of(object), class_name) ? object : NULL;
}

Class *class_argument(jclass reference)
{
    const Object *object = jni_object(reference);
    return object && class_of(object)->shape == SHAPE_MIRROR ? class_of_mirror(object) : NULL;
}

static bool is_metadata(const void *address)
{
    return (uintptr_t)address - (uintptr_t)(vm_base - METASPACE_SPAN) < arena_region_extent() &&
           (uintptr_t)address % sizeof(void *) == 0;
}

/* Metaspace stays readable when a class is unloaded, so these two checks are safe for any value. */
Method *method_argument(jmethodID id)
{
    Method *method = (Method *)id;
    return is_metadata(method) && is_metadata(method->owner) && method->owner->type == 'L' ? method : NULL;
}

Field *field_argument(const Class *cls, jfieldID id)
{
    Field *field = (Field *)id;
    if (!is_metadata(field) || !is_metadata(field->owner) || field->owner->type != 'L')
        return NULL;
    const Class *owner = field->owner;
    bool is_declared = (uintptr_t)field - (uintptr_t)owner->fields < owner->field_count * sizeof *field;
    return is_declared && cls->type == 'L' && class_is_subtype(cls, owner) ? field : NULL;
}

char *give_text(const char *text)
{
    return text ? checked_format("%s", text) : NULL;
}

char *give_symbol(const Symbol *symbol)
{
    return symbol ? give_text(symbol->text) : NULL;
}

/* ---- An environment's life ---- */

static jvmtiError dispose_environment(jvmtiEnv *env)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    if (phase_of(self) == JVMTI_PHASE_DEAD) {
        self->disposed = true; /* The world may have stopped for good. */
        return JVMTI_ERROR_NONE;
    }
    __attribute__((cleanup(incall_end))) const Incall incall = incall_begin();
    Thread *thread = incall.aside.thread;
    REQUIRE(thread || phase_is(self, IN_ONLOAD), UNATTACHED_THREAD);
    settings_change_begin(thread);
    self->disposed = true;
    self->capabilities = 0;
    self->prefixes.size = 0;
    object_map_clear(&self->enabled_by_thread);
    object_map_clear(&self->thread_storage);
    object_map_clear(&self->tags);
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_local_storage(jvmtiEnv *env, void **data)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(data);
    *data = (void *)self->local_storage;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_local_storage(jvmtiEnv *env, const void *data)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    self->local_storage = data;
    return JVMTI_ERROR_NONE;
}

int jvmti_major_version(void)
{
    return options.jdk_version;
}

static jvmtiError get_version_number(jvmtiEnv *env, jint *version)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(version);
    *version = JVMTI_VERSION_INTERFACE_JVMTI | jvmti_major_version() << JVMTI_VERSION_SHIFT_MAJOR;
    return JVMTI_ERROR_NONE;
}

static jvmtiError not_available(void)
{
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static void gather_offer(void)
{
    Offer *offer = &jvmti_offer;
    for (size_t i = 0; i < COUNT_OF(offer->slots); i++)
        offer->slots[i] = not_available;
    offer->functions.DisposeEnvironment = dispose_environment;
    offer->functions.GetEnvironmentLocalStorage = get_local_storage;
    offer->functions.SetEnvironmentLocalStorage = set_local_storage;
    offer->functions.GetVersionNumber = get_version_number;
#define SUBJECT(name) jvmti_install_##name(offer);
#include "subjects.h"
#undef SUBJECT
}

/* The versions are 1.0 to 1.2, 9, 11, and from 13 on that of each JDK. */
static bool version_is_known(jint version)
{
    int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
    if (major == 1)
        return minor <= 2;
    return !minor && (major == 9 || major == 11 || (major >= 13 && major <= jvmti_major_version()));
}

int jvmti_new_environment(void **env, int version)
{
    *env = NULL;
    if (!version_is_known(version))
        return JNI_EVERSION;
    __attribute__((cleanup(incall_end))) const Incall incall = incall_begin();
    Thread *thread = incall.aside.thread;
    if (!phase_is(NULL, thread ? IN_START_OR_LIVE : IN_ONLOAD))
        return JNI_EDETACHED;
    shelves_lock(); /* An agent sees those classes load, and may change what their code has inlined. */
    Environment *self = checked_calloc(1, sizeof *self);
    self->functions = &jvmti_offer.functions;
    settings_change_begin(thread);
    if (!environments) {
        gather_offer();
        events_listen(EVENT_COLLECTION_ENDED, object_maps_sweep);
    }
    _Atomic(Environment *) *link = &environments;
    while (*link)
        link = &(*link)->next;
    *link = self;
    settings_change_end(thread);
    *env = self;
    return JNI_OK;
}
