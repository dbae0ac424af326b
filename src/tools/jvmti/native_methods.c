/* native_methods.c: NativeMethodBind, the prefixes of native methods, and JNI's function table. */
#include "cjvm/jdk.h"
#include "environment.h"

static void on_native_bound(const Event *event)
{
    POSTING(event->thread);
    for (Delivery delivery = {.event = JVMTI_EVENT_NATIVE_METHOD_BIND}; delivery_next(&posting, &delivery);) {
        bool is_early = phase_is(delivery.to, IN_PRIMORDIAL);
        ((jvmtiEventNativeMethodBind)delivery.callback)(
            jvmti_env(delivery.to), is_early ? NULL : posting.jni, is_early ? NULL : posting.current,
            (jmethodID)event->method, *event->function, event->function);
    }
}

static void adjust(Thread *thread)
{
    listen_for(EVENT_NATIVE_BINDING, on_native_bound, JVMTI_EVENT_NATIVE_METHOD_BIND);
}

/* ---- Prefixes ----
 *
 * An agent wraps a native method by giving it a prefix, and its old name to a method that calls it. Prefixes
 * were put on in the order of the environments and of their lists, so they come off in the opposite one. */

static const char *strip_own(const char *name, const char *prefix, const char *end)
{
    if (prefix == end)
        return name;
    size_t length = strlen(prefix);
    name = strip_own(name, prefix + length + 1, end);
    return text_starts_with(name, prefix) ? name + length : name;
}

static const char *strip_prefixes(const char *name, const Environment *self)
{
    if (!self)
        return name;
    name = strip_prefixes(name, self->next);
    const Buffer *prefixes = &self->prefixes;
    return prefixes->size ? strip_own(name, prefixes->data, prefixes->data + prefixes->size) : name;
}

Method *agents_wrapper_of(const Method *native)
{
    const char *text = strip_prefixes(native->name->text, environments);
    const Symbol *name = text == native->name->text ? NULL : symbol_find(text, strlen(text));
    Method *wrapper = name ? class_declared_method(native->owner, name, native->descriptor) : NULL;
    return wrapper && !(wrapper->flags & ACC_NATIVE) ? wrapper : NULL;
}

static jvmtiError set_native_method_prefixes(jvmtiEnv *env, jint count, char **prefixes)
{
    JVMTI_ENTER(env, IN_ANY_PHASE);
    REQUIRE_CAPABILITY(CAN(set_native_method_prefix));
    REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(prefixes || !count);
    for (jint i = 0; i < count; i++)
        REQUIRE_POINTER(prefixes[i]);
    settings_change_begin(thread);
    self->prefixes.size = 0;
    for (jint i = 0; i < count; i++)
        buffer_append(&self->prefixes, prefixes[i], strlen(prefixes[i]) + 1);
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_native_method_prefix(jvmtiEnv *env, const char *prefix)
{
    return set_native_method_prefixes(env, prefix != NULL, (char **)&prefix);
}

/* ---- The JNI function table, which all threads share ---- */

/* An agent's copy is as long as this JDK's jni.h has it. Versions 21 and 24 of JNI each added a function. */
static size_t jni_table_size(void)
{
    int version = jdk_jni_version() >> 16;
    return offsetof(JniTable, GetModule) + (1U + (version >= 21) + (version >= 24)) * sizeof(void *);
}

static jvmtiError get_jni_function_table(jvmtiEnv *env, jniNativeInterface **table)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    REQUIRE_POINTER(table);
    *table = memcpy(checked_calloc(1, jni_table_size()), thread->jni_functions, jni_table_size());
    return JVMTI_ERROR_NONE;
}

/* Threads in native code go on calling through the table meanwhile. */
static jvmtiError set_jni_function_table(jvmtiEnv *env, const jniNativeInterface *table)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    REQUIRE_POINTER(table);
    void **slots = (void **)thread->jni_functions;
    for (size_t i = 0; i < jni_table_size() / sizeof *slots; i++)
        __atomic_store_n(&slots[i], ((void *const *)table)[i], __ATOMIC_RELAXED);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_native_methods(Offer *offer)
{
    offer->capabilities |= CAN(generate_native_method_bind_events) | CAN(set_native_method_prefix);
    offer->functions.SetNativeMethodPrefix = set_native_method_prefix;
    offer->functions.SetNativeMethodPrefixes = set_native_method_prefixes;
    offer->functions.GetJNIFunctionTable = get_jni_function_table;
    offer->functions.SetJNIFunctionTable = set_jni_function_table;
    offer_adjuster(offer, adjust);
}
