/* classes.c: JNI's functions for classes, objects and the registration of native methods. */
#include "cjvm/natives/jni_environment.h"
#include "cjvm/natives/native_code.h"

static jclass local_class(Thread *thread, const Class *cls)
{
    return cls ? local_new(thread, class_mirror(cls)) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize size)
{
    JNI_ENTER_JAVA(env);
    Loader *definer = loader_of(jni_object(loader));
    ClassDefinition definition = {
        .loader = definer,
        .name = name ? class_name_intern(thread, definer, name, strlen(name)) : NULL,
        .bytes = (const uint8_t *)bytes,
        .size = (size_t)MAX(size, 0),
    };
    return name && !definition.name ? NULL : local_class(thread, class_define(thread, &definition));
}

/* FindClass looks through the loader of the running native method. In JNI_OnLoad that is the loader
 * which asked for the library, and with no Java on the stack it is the system class loader. */
static Loader *context_loader(Thread *thread)
{
    const Method *caller = stack_walk_start(thread).method;
    if (!caller) {
        Object *system = system_class_loader(thread);
        return thread->exception ? NULL : loader_of(system);
    }
    if (caller->owner->name != SYMBOL("jdk/internal/loader/NativeLibraries"))
        return caller->owner->loader;
    Object *from =
        CALL(thread, "jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;").l;
    if (thread->exception)
        return NULL;
    return from ? class_of_mirror(from)->loader : vm->boot_loader;
}

static jclass find_class(JNIEnv *env, const char *name)
{
    JNI_ENTER_JAVA(env);
    if (!name) {
        THROW(thread, NoClassDefFoundError, "No class name given");
        return NULL;
    }
    size_t length = strlen(name);
    /* A descriptor is no valid name, but libraries often pass one. */
    if (length > 2 && name[0] == 'L' && name[length - 1] == ';') {
        name++;
        length -= 2;
    }
    Loader *loader = context_loader(thread);
    if (!loader || !class_name_check_length(thread, name, length))
        return NULL;
    AUTO_FREE Symbol *symbol = symbol_loose(name, length);
    Class *cls = class_load(thread, loader, symbol);
    return cls && class_initialize(thread, cls) ? local_class(thread, cls) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass reference)
{
    JNI_ENTER(env);
    const Class *cls = jni_class(reference);
    return class_is_interface(cls) ? NULL : local_class(thread, cls->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass sub, jclass super)
{
    JNI_ENTER(env);
    return class_is_subtype(jni_class(sub), jni_class(super));
}

static jobject get_module(JNIEnv *env, jclass reference)
{
    JNI_ENTER(env);
    const Object *mirror = jni_object(reference);
    if (!mirror)
        THROW(thread, NullPointerException, "class is null");
    else if (class_of(mirror) != vm->known.class_class)
        THROW(thread, IllegalArgumentException, "Invalid class");
    else
        return local_new(thread, module_object(class_module(class_of_mirror(mirror))));
    return NULL;
}

/* ---- Objects ---- */

static jobject alloc_object(JNIEnv *env, jclass cls)
{
    JNI_ENTER_JAVA(env);
    return local_new(thread, instance_allocate(thread, jni_class(cls)));
}

static jclass get_object_class(JNIEnv *env, jobject object)
{
    JNI_ENTER(env);
    return local_class(thread, class_of(jni_object(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject reference, jclass cls)
{
    JNI_ENTER(env);
    const Object *object = jni_object(reference);
    return !object || class_is_subtype(class_of(object), jni_class(cls));
}

/* ---- Registering native methods ---- */

/* The native method whose name an agent has given to this one; or else this one. */
static Method *wrapped_by(Method *wrapper)
{
    const Class *cls = wrapper->owner;
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        if (method->flags & ACC_NATIVE && agents_wrapper_of(method) == wrapper)
            return method;
    return wrapper;
}

static bool register_native(Thread *thread, const Class *cls, const JNINativeMethod *native)
{
    const Symbol *name = symbol_find(native->name, strlen(native->name));
    const Symbol *descriptor = symbol_find(native->signature, strlen(native->signature));
    Method *method = name && descriptor ? class_find_method(cls, name, descriptor) : NULL;
    if (method && !(method->flags & ACC_NATIVE))
        method = wrapped_by(method);
    if (method && method->flags & ACC_NATIVE)
        return native_register(thread, method, native->fnPtr);
    AUTO_FREE char *owner = class_binary_name(cls);
    return THROW(thread, NoSuchMethodError, "Method '%s.%s%s' %s", owner, native->name, native->signature,
                 method ? "is not declared as native" : "name or signature does not match");
}

static jint register_natives(JNIEnv *env, jclass cls, const JNINativeMethod *natives, jint count)
{
    JNI_ENTER(env);
    for (jint i = 0; i < count; i++)
        if (!register_native(thread, jni_class(cls), &natives[i]))
            return JNI_ERR;
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference)
{
    JNI_ENTER(env);
    const Class *cls = jni_class(reference);
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].native_binding && !native_register(thread, &cls->methods[i], NULL))
            return JNI_ERR;
    return JNI_OK;
}

void jni_install_classes(JniTable *table)
{
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetModule = get_module;
    table->AllocObject = alloc_object;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
