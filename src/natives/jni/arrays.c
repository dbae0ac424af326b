/* arrays.c: JNI's functions for arrays and direct buffers.
 *
 * Arrays move, so Get<Type>ArrayElements copies. GetPrimitiveArrayCritical does not: the thread is in
 * MODE_CRITICAL until the release, and a collection waits for that. */
#include "cjvm/heap.h"
#include "cjvm/jdk.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/jni_environment.h"

static jsize get_array_length(JNIEnv *env, jarray array)
{
    JNI_ENTER(env);
    return array_length(jni_object(array));
}

/* ---- Arrays of references ---- */

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    JNI_ENTER_JAVA(env);
    Class *cls =
        class_initialize(thread, jni_class(component)) ? class_array_of(thread, jni_class(component)) : NULL;
    Object *array = cls ? array_new(thread, cls, length) : NULL;
    for (jsize i = 0; array && initial && i < length; i++)
        array_store_ref(array, i, jni_object(initial));
    return local_new(thread, array);
}

static bool check_index(Thread *thread, const Object *array, jsize index)
{
    return (uint32_t)index < (uint32_t)array_length(array) ||
           THROW(thread, ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index,
                 array_length(array));
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray reference, jsize index)
{
    JNI_ENTER(env);
    const Object *array = jni_object(reference);
    return check_index(thread, array, index) ? local_new(thread, array_load_ref(array, index)) : NULL;
}

/* The index stands in the first pair of brackets: "int[3][]". */
static void throw_wrong_element(Thread *thread, const Class *array_class, jsize index, const Class *given)
{
    AUTO_FREE char *given_name = class_binary_name(given);
    AUTO_FREE char *array_name = class_source_name(array_class);
    const char *brackets = strchr(array_name, '[');
    THROW(thread, ArrayStoreException, "type mismatch: can not store %s to %.*s[%d%s", given_name,
          (int)(brackets - array_name), array_name, index, brackets + 1);
}

static void set_object_array_element(JNIEnv *env, jobjectArray reference, jsize index, jobject element)
{
    JNI_ENTER(env);
    Object *array = jni_object(reference), *value = jni_object(element);
    if (!check_index(thread, array, index))
        return;
    if (!value || class_is_subtype(class_of(value), class_of(array)->component))
        array_store_ref(array, index, value);
    else
        throw_wrong_element(thread, class_of(array), index, class_of(value));
}

/* ---- Arrays of primitives ---- */

static jarray new_array(JNIEnv *env, Class *cls, jsize length)
{
    JNI_ENTER_JAVA(env);
    return local_new(thread, array_new(thread, cls, length));
}

static size_t bytes_of(const Object *array, jsize count)
{
    return (size_t)count << class_of(array)->element_shift;
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    JNI_ENTER(env);
    const Object *array = jni_object(reference);
    size_t size = bytes_of(array, array_length(array));
    void *copy = malloc(MAX(size, 1));
    if (!copy) {
        throw_out_of_memory(thread, "Cannot copy an array for native code");
        return NULL;
    }
    if (is_copy)
        *is_copy = JNI_TRUE;
    return memcpy(copy, ELEMENTS(char, array), size);
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode)
{
    if (mode != JNI_ABORT) {
        JNI_ENTER(env);
        Object *array = jni_object(reference);
        memcpy(ELEMENTS(char, array), copy, bytes_of(array, array_length(array)));
    }
    if (mode != JNI_COMMIT)
        free(copy);
}

static void get_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *to)
{
    JNI_ENTER(env);
    const Object *array = jni_object(reference);
    if (array_check_region(thread, array, start, count) && count > 0)
        memcpy(to, ELEMENTS(char, array) + bytes_of(array, start), bytes_of(array, count));
}

static void set_region(JNIEnv *env, jarray reference, jsize start, jsize count, const void *from)
{
    JNI_ENTER(env);
    Object *array = jni_object(reference);
    if (array_check_region(thread, array, start, count) && count > 0)
        memcpy(ELEMENTS(char, array) + bytes_of(array, start), from, bytes_of(array, count));
}

#define X(Name, type, letter, java_name) \
    static jarray New##Name##Array(JNIEnv *env, jsize length) \
    { \
        return new_array(env, vm->known.java_name##_array, length); \
    } \
    static type *Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) \
    { \
        return get_elements(env, array, is_copy); \
    } \
    static void Release##Name##ArrayElements(JNIEnv *env, jarray array, type copy[], jint mode) \
    { \
        release_elements(env, array, copy, mode); \
    } \
    static void Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, type to[]) \
    { \
        get_region(env, array, start, count, to); \
    } \
    static void Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, \
                                       const type from[]) \
    { \
        set_region(env, array, start, count, from); \
    }
JNI_PRIMITIVES(X)
#undef X

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy)
{
    JNI_ENTER(env);
    thread->native_stack.locals->critical++;
    if (is_copy)
        *is_copy = JNI_FALSE;
    return ELEMENTS(char, jni_object(array));
}

static void release_critical(JNIEnv *env, jarray array, void *elements, jint mode)
{
    JNI_ENTER(env);
    if (thread->native_stack.locals->critical)
        thread->native_stack.locals->critical--;
}

/* ---- Direct buffers ---- */

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity)
{
    JNI_ENTER_JAVA(env);
    if (capacity >= 0 && capacity <= INT32_MAX)
        return local_new(thread, jdk_new_direct_buffer(thread, address, (int32_t)capacity));
    THROW(thread, IllegalArgumentException, "JNI NewDirectByteBuffer passed capacity %s: (%lld)",
          capacity < 0 ? "< 0" : "> Integer.MAX_VALUE", (long long)capacity);
    return NULL;
}

static const Object *direct_buffer(jobject reference)
{
    const Object *object = jni_object(reference);
    const Class *direct = class_find_loaded(vm->boot_loader, SYMBOL("sun/nio/ch/DirectBuffer"));
    return object && direct && class_is_subtype(class_of(object), direct) ? object : NULL;
}

static void *get_direct_buffer_address(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    const Object *buffer = direct_buffer(reference);
    return buffer ? FIELD_AT(void *, buffer, FIELD("java/nio/Buffer", "address")) : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    const Object *buffer = direct_buffer(reference);
    return buffer ? FIELD_AT(int32_t, buffer, FIELD("java/nio/Buffer", "capacity")) : -1;
}

void jni_install_arrays(JniTable *table)
{
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
#define X(Name, type, letter, java_name) \
    table->New##Name##Array = New##Name##Array; \
    table->Get##Name##ArrayElements = Get##Name##ArrayElements; \
    table->Release##Name##ArrayElements = Release##Name##ArrayElements; \
    table->Get##Name##ArrayRegion = Get##Name##ArrayRegion; \
    table->Set##Name##ArrayRegion = Set##Name##ArrayRegion;
    JNI_PRIMITIVES(X)
#undef X
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
