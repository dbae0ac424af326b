/* jvm.c: the JVM_* and jio_* functions that the JDK's native libraries import.
 *
 * A library fails to load if even one is missing. Yet nearly all are called only by a native method
 * that cjvm has as a built-in, and are never reached: jvm_unreached.h lists those. The few here are
 * called from the libraries' own C, outside the VM. Those for loading libraries are in libraries.c. */
#include "cjvm/metaspace.h"
#include "cjvm/natives/jni_environment.h"

#include <stdio.h>

static void *unreached(const char *name)
{
    if (!thread_current())
        fatal("%s is not supported", name);
    JNI_ENTER((JNIEnv *)thread_current());
    THROW(thread, UnsupportedOperationException, "cjvm does not support %s", name);
    return NULL;
}

#define X(name) \
    EXPORT void *JVM_##name(void) \
    { \
        return unreached(__func__); \
    }
#include "jvm_unreached.h"
UNREACHED_FUNCTIONS(X)
LATER_FUNCTIONS(X)
#undef X

/* The JDK's launcher finds its helper class with this. */
EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name)
{
    JNI_ENTER_JAVA(env);
    const Class *cls = name ? class_try_load_named(thread, vm->boot_loader, name) : NULL;
    return cls ? local_new(thread, class_mirror(cls)) : NULL;
}

EXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    return jni_version_is_known(version);
}

EXPORT jboolean JVM_IsStaticallyLinked(void)
{
    return JNI_FALSE;
}

EXPORT jlong JVM_NanoTime(JNIEnv *env, jclass ignored)
{
    return os_nanos();
}

static void *unreached_management(void)
{
    return unreached("this management operation");
}

static _Atomic jint wanted_management_version;

static jint management_version(JNIEnv *env)
{
    return wanted_management_version;
}

/* The management libraries ask for this table, and call its third entry, as they load. */
EXPORT void *JVM_GetManagement(jint version)
{
    enum { GET_VERSION = 2, ENTRIES = 48 };
    static void *functions[ENTRIES];
    wanted_management_version = version;
    for (int i = 0; i < ENTRIES; i++)
        functions[i] = i == GET_VERSION ? (void *)management_version : (void *)unreached_management;
    return functions;
}

EXPORT char *JVM_NativePath(char *path)
{
    return path;
}

/* ---- Raw monitors: libzip's locks ---- */

EXPORT void *JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = checked_calloc(1, sizeof(pthread_mutex_t));
    *mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return mutex;
}

EXPORT void JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT jint JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

EXPORT void JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

/* ---- Formatting. Unlike C's, these give -1 for text that does not fit. ---- */

EXPORT int jio_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    if ((intptr_t)size <= 0)
        return -1;
    int length = vsnprintf(text, size, format, arguments);
    return length >= 0 && (size_t)length < size ? length : -1;
}

EXPORT int jio_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

EXPORT int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
