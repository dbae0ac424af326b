/* libraries.c: native libraries, and finding a native method's function in them by its name.
 *
 * The class library keeps each loader's list of libraries and runs their JNI_OnLoad. The VM opens
 * libjava itself, because the natives that load the others are in it. */
#include "cjvm/jdk.h"
#include "cjvm/natives/jni_environment.h"
#include "cjvm/natives/native_code.h"
#include "cjvm/runtime/options.h"

#include <dlfcn.h>
#include <fenv.h>

static void *libjava;

/* Why dlopen failed, in malloc memory. Only the JDK imports JVM_* functions, and an update may add one. */
static char *load_failure(void)
{
    const char *reason = dlerror(), *missing = strstr(reason, "undefined symbol: JVM_");
    if (!missing)
        return checked_format("%s", reason);
    const char *symbol = strstr(missing, "JVM_");
    return checked_format("this JDK update is newer than this cjvm knows, and needs %.*s. "
                          "Update cjvm, or use an earlier update of the JDK (%s)",
                          (int)strcspn(symbol, ", "), symbol, reason);
}

bool natives_open(char **error)
{
    AUTO_FREE char *path = checked_format("%s/lib/libjava.so", options.java_home);
    libjava = os_open_library(path);
    if (!libjava) {
        AUTO_FREE char *reason = load_failure();
        *error = checked_format("cannot load the JDK's libjava: %s", reason);
    }
    return libjava;
}

/* ---- Resolving native method names (JNI specification, chapter 2) ---- */

static void mangle(Buffer *out, const char *text, size_t size)
{
    AUTO_FREE uint16_t *units = checked_calloc(size + 1, sizeof *units);
    size_t count = utf8_decode(text, size, units);
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = units[i];
        char letter = (char)unit;
        if ((unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9'))
            buffer_append(out, &letter, 1);
        else if (unit == '/')
            buffer_append(out, "_", 1);
        else if (unit == '_')
            buffer_append(out, "_1", 2);
        else if (unit == ';')
            buffer_append(out, "_2", 2);
        else if (unit == '[')
            buffer_append(out, "_3", 2);
        else
            buffer_printf(out, "_0%04x", unit);
    }
}

static void append_short_name(Buffer *out, const Method *method)
{
    buffer_append(out, "Java_", 5);
    mangle(out, method->owner->name->text, method->owner->name->length);
    buffer_append(out, "_", 1);
    mangle(out, method->name->text, method->name->length);
}

static void append_long_name(Buffer *out, const Method *method)
{
    const char *parameters = method->descriptor->text + 1,
               *end = descriptor_result(method->descriptor->text) - 1;
    append_short_name(out, method);
    buffer_append(out, "__", 2);
    mangle(out, parameters, (size_t)(end - parameters));
}

void *native_lookup_in(void *library, const Method *method)
{
    AUTO_BUFFER name = {0};
    append_short_name(&name, method);
    void *function = dlsym(library, name.data);
    if (function)
        return function;
    name.size = 0;
    append_long_name(&name, method);
    return dlsym(library, name.data);
}

/* NULL, with or without an exception, if no library has it. */
static void *search_libraries(Thread *thread, const Method *method)
{
    void *function = method->owner->loader == vm->boot_loader ? native_lookup_in(libjava, method) : NULL;
    if (function)
        return function;
    AUTO_BUFFER short_name = {0};
    AUTO_BUFFER long_name = {0};
    append_short_name(&short_name, method);
    append_long_name(&long_name, method);
    function = jdk_find_native(thread, method, short_name.data);
    if (!function && !thread->exception)
        function = jdk_find_native(thread, method, long_name.data);
    return function || thread->exception ? function : agents_find_native(method);
}

void *native_lookup(Thread *thread, Method *method)
{
    void *function = search_libraries(thread, method);
    const Method *wrapper = function || thread->exception ? NULL : agents_wrapper_of(method);
    if (wrapper)
        function = search_libraries(thread, wrapper);
    if (!function && !thread->exception) {
        AUTO_FREE char *name = method_source_name(method);
        THROW(thread, UnsatisfiedLinkError, "'%s'", name);
    }
    return function;
}

/* ---- What libjava loads libraries with. The caller is outside the VM. ---- */

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure)
{
    /* A library built with -ffast-math turns subnormal numbers off as it loads, and Java needs them. */
    fenv_t floating_point;
    fegetenv(&floating_point);
    void *library = os_open_library(path);
    fesetenv(&floating_point);
    if (!library && throw_on_failure) {
        AUTO_FREE char *reason = load_failure();
        JNI_ENTER((JNIEnv *)thread_current());
        THROW(thread, UnsatisfiedLinkError, "%s: %s", path, reason);
    }
    return library;
}

EXPORT void JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

EXPORT void *JVM_FindLibraryEntry(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

EXPORT void *JVM_LoadZipLibrary(void)
{
    AUTO_FREE char *path = checked_format("%s/lib/libzip.so", options.java_home);
    return os_open_library(path);
}

/* Tells the class library that libjimage is part of the VM. Its one native method is a built-in, and
 * the library would bring in libstdc++, which takes longer than the rest of start-up. */
EXPORT jint JNI_OnLoad_jimage(JavaVM *java_vm, void *reserved)
{
    return JNI_VERSION_1_8;
}

/* ---- Text in the platform's encoding ---- */

Object *string_from_platform(Thread *thread, const char *text)
{
    if (!text || text_is_ascii(text))
        return string_from_utf8(thread, text);
    jstring (*decode)(JNIEnv *, const char *) = dlsym(libjava, "JNU_NewStringPlatform");
    Outcall call = outcall_begin(thread);
    thread_leave_vm(thread);
    jstring string = decode((JNIEnv *)thread, text);
    outcall_end(thread, call);
    return thread->exception ? NULL : jni_object(string);
}
