/* strings.c: JNI's functions for strings.
 *
 * Most strings are stored as Latin-1, which native code never asks for, so it always gets a copy. */
#include "cjvm/heap.h"
#include "cjvm/natives/jni_environment.h"

static jstring new_string(JNIEnv *env, const jchar *units, jsize count)
{
    JNI_ENTER_JAVA(env);
    if (count >= 0)
        return local_new(thread, string_from_units(thread, units, (size_t)count));
    THROW(thread, NegativeArraySizeException, "%d", count);
    return NULL;
}

static jstring new_string_utf(JNIEnv *env, const char *text)
{
    JNI_ENTER_JAVA(env);
    return local_new(thread, string_from_utf8(thread, text));
}

static jsize get_string_length(JNIEnv *env, jstring string)
{
    JNI_ENTER(env);
    return string_length(jni_object(string));
}

static bool check_region(Thread *thread, const Object *string, jsize start, jsize count)
{
    return (start >= 0 && count >= 0 && start <= string_length(string) - count) ||
           THROW(thread, StringIndexOutOfBoundsException, NULL);
}

/* AllocObject makes a String without them. */
static bool has_characters(const Object *string)
{
    return string && field_load_ref(string, vm->offsets.string_value);
}

/* ---- UTF-16 ---- */

static void copy_units(const Object *string, jsize start, jsize count, jchar *to)
{
    for (jsize i = 0; i < count; i++)
        to[i] = string_unit(string, start + i);
}

static void get_string_region(JNIEnv *env, jstring reference, jsize start, jsize count, jchar *to)
{
    JNI_ENTER(env);
    const Object *string = jni_object(reference);
    if (check_region(thread, string, start, count))
        copy_units(string, start, count, to);
}

static const jchar *get_string_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    JNI_ENTER(env);
    const Object *string = jni_object(reference);
    if (!has_characters(string))
        return NULL;
    jsize count = string_length(string);
    jchar *copy = malloc(((size_t)count + 1) * sizeof *copy);
    if (!copy) {
        throw_out_of_memory(thread, "Cannot copy a string for native code");
        return NULL;
    }
    copy_units(string, 0, count, copy);
    copy[count] = 0;
    if (is_copy)
        *is_copy = JNI_TRUE;
    return copy;
}

static void release_string_chars(JNIEnv *env, jstring string, const jchar *copy)
{
    free((void *)copy);
}

/* ---- Modified UTF-8 ---- */

jlong jni_string_utf_length(JNIEnv *env, jstring reference)
{
    JNI_ENTER(env);
    const Object *string = jni_object(reference);
    jlong size = 0;
    char bytes[3];
    for (jsize i = 0, count = string_length(string); i < count; i++)
        size += utf8_encode(string_unit(string, i), bytes);
    return size;
}

static jsize get_string_utf_length(JNIEnv *env, jstring string)
{
    jlong size = jni_string_utf_length(env, string);
    return (jsize)MIN(size, INT32_MAX - 1);
}

static void get_string_utf_region(JNIEnv *env, jstring reference, jsize start, jsize count, char *to)
{
    JNI_ENTER(env);
    const Object *string = jni_object(reference);
    if (!check_region(thread, string, start, count) || !to)
        return;
    for (jsize i = 0; i < count; i++)
        to += utf8_encode(string_unit(string, start + i), to);
    *to = '\0'; /* The specification does not promise it, but libraries count on it. */
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    JNI_ENTER(env);
    if (is_copy)
        *is_copy = JNI_TRUE;
    return has_characters(jni_object(string)) ? string_to_utf8(jni_object(string)) : NULL;
}

static void release_string_utf_chars(JNIEnv *env, jstring string, const char *copy)
{
    free((void *)copy);
}

void jni_install_strings(JniTable *table)
{
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringRegion = get_string_region;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringUTFRegion = get_string_utf_region;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
}
