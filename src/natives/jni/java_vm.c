/* java_vm.c: the process's JavaVM, through which native threads attach and detach (JNI specification,
 * chapter 5). boot/ creates and destroys the VM itself. */
#include "cjvm/jdk.h"
#include "cjvm/natives/jni_environment.h"
#include "cjvm/runtime/options.h"

#include <jvmti.h>

static jint (*_Atomic destructor)(JavaVM *java_vm);
static _Atomic bool destroyed;

void jni_set_destructor(jint (*destroy)(JavaVM *java_vm))
{
    destructor = destroy;
    destroyed = !destroy;
}

/* A thread cannot end from within a native method, to whose caller it must return. */
static bool has_java_frames(const Thread *thread)
{
    return thread && thread->frames.top != thread->frames.bottom;
}

static jint destroy_java_vm(JavaVM *java_vm)
{
    jint (*destroy)(JavaVM *) = destructor;
    return destroy && !has_java_frames(thread_current()) ? destroy(java_vm) : JNI_ERR;
}

bool jni_version_is_known(jint version)
{
    switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10: return true;
    case 19 << 16: /* The jni.h of JDK 17 has no names for these. */
    case 20 << 16:
    case 21 << 16:
    case 24 << 16: return !vm || !vm->known.object_class || version <= jdk_jni_version();
    default: return false;
    }
}

static jint get_env(JavaVM *java_vm, void **env, jint version)
{
    if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI && !destroyed)
        return jvmti_new_environment(env, version);
    Thread *thread = destroyed ? NULL : thread_current();
    *env = thread && jni_version_is_known(version) ? thread : NULL;
    return *env ? JNI_OK : thread ? JNI_EVERSION : JNI_EDETACHED;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon)
{
    if (destroyed)
        return JNI_ERR;
    if ((*env = thread_current()))
        return JNI_OK;
    Thread *thread = thread_attach(options.stack_size);
    if (!thread)
        return JNI_ENOMEM;
    bool described =
        arguments && arguments->version != JNI_VERSION_1_1 && jni_version_is_known(arguments->version);
    if (!thread_create_object(thread, described ? arguments->name : NULL,
                              described ? jni_object(arguments->group) : NULL, daemon)) {
        thread->exception = NULL;
        thread_detach(thread);
        return JNI_ERR;
    }
    thread_leave_vm(thread);
    *env = thread;
    return JNI_OK;
}

static jint attach_current_thread(JavaVM *java_vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint attach_as_daemon(JavaVM *java_vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint detach_current_thread(JavaVM *java_vm)
{
    Thread *thread = destroyed ? NULL : thread_current();
    if (!thread)
        return JNI_OK;
    if (has_java_frames(thread))
        return JNI_ERR;
    jni_enter((JNIEnv *)thread);
    thread->native_stack.locals->critical = 0;
    thread_detach(thread);
    return JNI_OK;
}

JavaVM *jni_java_vm(void)
{
    static const struct JNIInvokeInterface_ functions = {
        .DestroyJavaVM = destroy_java_vm,
        .AttachCurrentThread = attach_current_thread,
        .DetachCurrentThread = detach_current_thread,
        .GetEnv = get_env,
        .AttachCurrentThreadAsDaemon = attach_as_daemon,
    };
    static JavaVM java_vm = &functions;
    return &java_vm;
}
