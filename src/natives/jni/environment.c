/* environment.c: each thread's JNIEnv, and JNI's exceptions and monitors. */
#include "cjvm/jdk.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives/jni_environment.h"

#include <stdio.h>

/* ---- Exceptions ---- */

static jint throw_object(JNIEnv *env, jthrowable exception)
{
    JNI_ENTER(env);
    thread->exception = jni_object(exception);
    return JNI_OK;
}

/* Unlike NewObject, this accepts an abstract class: libraries throw VirtualMachineError itself. */
static Object *throwable_new(Thread *thread, Class *cls, const char *message)
{
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_declared_method(cls, vm->init_name, descriptor);
    if (!constructor) {
        AUTO_FREE char *name = class_binary_name(cls);
        THROW(thread, NoSuchMethodError, "%s: method 'void <init>(%s)' not found", name,
              message ? "java.lang.String" : "");
        return NULL;
    }
    Object *throwable = class_initialize(thread, cls) ? object_new(thread, cls) : NULL;
    ROOT(thread, throwable);
    Object *text = throwable ? string_from_utf8(thread, message) : NULL;
    if (!thread->exception)
        call_method(thread, constructor, (Value[]){OBJECT_VALUE(throwable), OBJECT_VALUE(text)});
    return thread->exception ? NULL : throwable;
}

static jint throw_with_message(JNIEnv *env, jclass cls, const char *message)
{
    JNI_ENTER_JAVA(env);
    Object *throwable = throwable_new(thread, jni_class(cls), message);
    if (!throwable)
        return JNI_ERR;
    thread->exception = throwable;
    return JNI_OK;
}

/* A collection may move the exception meanwhile, but cannot change whether there is one. */
static jboolean exception_check(JNIEnv *env)
{
    return __atomic_load_n(&((Thread *)env)->exception, __ATOMIC_RELAXED) != NULL;
}

static jthrowable exception_occurred(JNIEnv *env)
{
    if (!exception_check(env))
        return NULL;
    JNI_ENTER(env);
    return local_new(thread, thread->exception);
}

static void describe_exception(JNIEnv *env)
{
    JNI_ENTER(env);
    if (thread->exception)
        exception_describe(thread);
}

static void exception_clear(JNIEnv *env)
{
    JNI_ENTER(env);
    thread->exception = NULL;
}

static void fatal_error(JNIEnv *env, const char *message)
{
    JNI_ENTER(env);
    printf("FATAL ERROR in native method: %s\n", message);
    for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk)) {
        AUTO_FREE char *name = method_source_name(walk.method);
        printf("\tat %s\n", name);
    }
    fflush(stdout);
    abort();
}

/* ---- Monitors and threads ---- */

static jint enter_monitor(JNIEnv *env, jobject reference)
{
    JNI_ENTER_JAVA(env);
    Object *object = jni_object(reference);
    if (!object) {
        THROW(thread, NullPointerException, NULL);
        return JNI_ERR;
    }
    monitor_enter_unscoped(thread, object);
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject reference)
{
    JNI_ENTER_JAVA(env);
    Object *object = jni_object(reference);
    bool left = object ? monitor_exit_unscoped(thread, object) : THROW(thread, NullPointerException, NULL);
    return left ? JNI_OK : JNI_ERR;
}

static jboolean is_virtual_thread(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    const Object *object = jni_object(reference);
    const Class *virtual = class_find_loaded(vm->boot_loader, SYMBOL("java/lang/BaseVirtualThread"));
    return object && virtual && class_is_subtype(class_of(object), virtual);
}

/* ---- The JNIEnv ---- */

static jint get_java_vm(JNIEnv *env, JavaVM **java_vm)
{
    *java_vm = jni_java_vm();
    return JNI_OK;
}

static jint get_version(JNIEnv *env)
{
    return jdk_jni_version();
}

/* The table has the newest JDK's length, whichever jni.h this is built with. */
static union {
    JniTable named;
    void *slots[offsetof(JniTable, GetModule) / sizeof(void *) + 3];
} functions;

static void install_functions(void)
{
    JniTable *table = &functions.named;
    table->GetVersion = get_version;
    table->GetJavaVM = get_java_vm;
    table->Throw = throw_object;
    table->ThrowNew = throw_with_message;
    table->ExceptionCheck = exception_check;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionDescribe = describe_exception;
    table->ExceptionClear = exception_clear;
    table->FatalError = fatal_error;
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
    jni_install_references(table);
    jni_install_classes(table);
    jni_install_members(table);
    jni_install_arrays(table);
    jni_install_strings(table);
    functions.slots[COUNT_OF(functions.slots) - 2] = is_virtual_thread;
    functions.slots[COUNT_OF(functions.slots) - 1] = jni_string_utf_length;
}

void jni_thread_begin(Thread *thread)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_functions);
    LocalFrames *locals = checked_calloc(1, sizeof *locals);
    locals->top.block = &locals->first;
    thread->jni_functions = &functions;
    thread->native_stack.locals = locals;
}

void jni_thread_end(Thread *thread)
{
    LocalFrames *locals = thread->native_stack.locals;
    thread->native_stack.locals = NULL;
    for (LocalBlock *block = locals->first.next, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    buffer_free(&locals->spare);
    buffer_free(&locals->pushed);
    free(locals);
}
