/* jni_cases.c: the native methods of JniCases.java. */
#include <fenv.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define NATIVE(type, name) JNIEXPORT type Java_JniCases_##name
#define J(function, ...) (*env)->function(env, __VA_ARGS__)
#define FIELD(name, descriptor) J(GetFieldID, cases, name, descriptor)
#define GET(Type, name, descriptor) J(Get##Type##Field, self, FIELD(name, descriptor))
#define SET(Type, name, descriptor, value) J(Set##Type##Field, self, FIELD(name, descriptor), value)

static JavaVM *java_vm;
static jclass cases;

static void collect(JNIEnv *env)
{
    jclass system = J(FindClass, "java/lang/System");
    J(CallStaticVoidMethod, system, J(GetStaticMethodID, system, "gc", "()V"));
}

/* ---- Binding ---- */

static jint answer(JNIEnv *env, jclass cls)
{
    return 42;
}

static jint register_answer(JNIEnv *env, const char *name, const char *descriptor)
{
    JNINativeMethod method = {(char *)name, (char *)descriptor, (void *)answer};
    return J(RegisterNatives, cases, &method, 1);
}

/* As the start-up code of -ffast-math does, this changes how the loading thread calculates. */
__attribute__((constructor)) static void disturb_arithmetic(void)
{
    if (getenv("DISTURB_ARITHMETIC"))
        fesetround(FE_UPWARD);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading, void *reserved)
{
    JNIEnv *env;
    java_vm = loading;
    if ((*java_vm)->GetEnv(java_vm, (void **)&env, 0x7f0000) != JNI_EVERSION)
        return JNI_ERR;
    (*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_10);
    cases = J(NewGlobalRef, J(FindClass, "JniCases"));
    register_answer(env, "registered", "()I");
    return JNI_VERSION_10;
}

NATIVE(void, unregister)(JNIEnv *env, jclass cls)
{
    J(UnregisterNatives, cls);
}

NATIVE(jint, register)(JNIEnv *env, jclass cls, jstring name, jstring descriptor)
{
    char name_text[32], descriptor_text[32];
    J(GetStringUTFRegion, name, 0, J(GetStringLength, name), name_text);
    J(GetStringUTFRegion, descriptor, 0, J(GetStringLength, descriptor), descriptor_text);
    return register_answer(env, name_text, descriptor_text);
}

NATIVE(jint, 00024Caf_000e9_over_1loaded__I)(JNIEnv *env, jclass cls, jint x)
{
    return 1;
}

NATIVE(jint, 00024Caf_000e9_over_1loaded___3JLjava_lang_String_2)
(JNIEnv *env, jclass cls, jarray x, jstring y)
{
    return x || y ? 0 : 2;
}

/* ---- The calling convention. C may leave anything in a register above a narrow result. ---- */

#define DIRTY(Type, bits) \
    NATIVE(jint, dirty##Type)(JNIEnv * env, jclass cls) \
    { \
        return bits; \
    }
DIRTY(Boolean, 0x7702)
DIRTY(Byte, 0x77fe)
DIRTY(Char, 0x77fffe)
DIRTY(Short, 0x77fffe)

NATIVE(jlong, tenIntegers)
(JNIEnv *env, jclass cls, jbyte a, jshort b, jchar c, jint d, jlong e, jint f, jint g, jint h, jint i,
 jlong j)
{
    return a + b + c + d + e + f + g + h + i + j;
}

NATIVE(jdouble, mixed)
(JNIEnv *env, jclass cls, jfloat a, jint b, jdouble c, jlong d, jfloat e, jdouble f, jdouble g, jdouble h,
 jdouble i, jdouble j, jfloat k, jbyte l, jshort m, jchar n, jboolean o)
{
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o;
}

NATIVE(jdouble, few)
(JNIEnv *env, jclass cls, jbyte a, jfloat b, jshort c, jdouble d, jchar e, jint f, jlong g, jint h, jint i,
 jfloat j, jlong k)
{
    return d + a + b + c + e + f + g + h + i + j + k;
}

NATIVE(jfloat, halve)(JNIEnv *env, jclass cls, jfloat x)
{
    return J(CallStaticFloatMethod, cls, J(GetStaticMethodID, cls, "half", "(F)F"), x);
}

NATIVE(void, recurse)(JNIEnv *env, jclass cls)
{
    J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "recurse", "()V"));
}

/* ---- Members ---- */

NATIVE(void, setFields)(JNIEnv *env, jobject self)
{
    SET(Boolean, "z", "Z", JNI_TRUE);
    SET(Byte, "b", "B", -1);
    SET(Char, "c", "C", 0xffff);
    SET(Short, "s", "S", -3);
    SET(Int, "i", "I", -4);
    SET(Long, "j", "J", (jlong)1 << 40);
    SET(Float, "f", "F", 1.5F);
    SET(Double, "d", "D", -2.5);
    SET(Object, "o", "Ljava/lang/Object;", J(NewStringUTF, "text"));
    jfieldID shared = J(GetStaticFieldID, cases, "sharedLong", "J");
    J(SetStaticLongField, cases, shared, J(GetStaticLongField, cases, shared) + 1);
    J(SetStaticObjectField, cases, J(GetStaticFieldID, cases, "sharedObject", "Ljava/lang/Object;"), self);
}

static jobject call_with_list(JNIEnv *env, jobject self, jmethodID method, ...)
{
    va_list list;
    va_start(list, method);
    jobject result = J(CallObjectMethodV, self, method, list);
    va_end(list);
    return result;
}

NATIVE(jobject, call)(JNIEnv *env, jobject self, jint form)
{
    jmethodID method = J(GetMethodID, cases, "describe", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
    jvalue v[] = {
        {.z = GET(Boolean, "z", "Z")},
        {.b = GET(Byte, "b", "B")},
        {.c = GET(Char, "c", "C")},
        {.s = GET(Short, "s", "S")},
        {.i = GET(Int, "i", "I")},
        {.j = GET(Long, "j", "J")},
        {.f = GET(Float, "f", "F")},
        {.d = GET(Double, "d", "D")},
        {.l = GET(Object, "o", "Ljava/lang/Object;")},
    };
#define SPREAD v[0].z, v[1].b, v[2].c, v[3].s, v[4].i, v[5].j, v[6].f, v[7].d, v[8].l
    switch (form) {
    case 0: return J(CallObjectMethod, self, method, SPREAD);
    case 1: return call_with_list(env, self, method, SPREAD);
    case 2: return J(CallObjectMethodA, self, method, v);
    default: return J(CallNonvirtualObjectMethod, self, cases, method, SPREAD);
    }
}

NATIVE(jobject, construct)(JNIEnv *env, jclass cls, jclass type)
{
    jmethodID constructor = J(GetMethodID, type, "<init>", "(J)V");
    return constructor ? J(NewObject, type, constructor, (jlong)-7) : NULL;
}

NATIVE(void, findMember)(JNIEnv *env, jclass cls, jclass type, jstring name, jstring descriptor)
{
    char name_text[32], descriptor_text[32];
    J(GetStringUTFRegion, name, 0, J(GetStringLength, name), name_text);
    J(GetStringUTFRegion, descriptor, 0, J(GetStringLength, descriptor), descriptor_text);
    if (descriptor_text[0] == '(')
        J(GetMethodID, type, name_text, descriptor_text);
    else
        J(GetFieldID, type, name_text, descriptor_text);
}

NATIVE(void, setBoolean)(JNIEnv *env, jobject self, jint bits)
{
    SET(Boolean, "z", "Z", bits);
}

NATIVE(jobject, reflectAgain)(JNIEnv *env, jclass cls, jobject member, jboolean is_field)
{
    if (is_field)
        return J(ToReflectedField, J(FindClass, "java/lang/Integer"), J(FromReflectedField, member),
                 JNI_TRUE);
    return J(ToReflectedMethod, cls, J(FromReflectedMethod, member), JNI_FALSE);
}

/* ---- Classes ---- */

NATIVE(jobject, allocate)(JNIEnv *env, jclass cls, jclass type)
{
    return J(AllocObject, type);
}

NATIVE(jint, destroyVm)(JNIEnv *env, jclass cls)
{
    return (*java_vm)->DestroyJavaVM(java_vm);
}

NATIVE(jboolean, hasCharacters)(JNIEnv *env, jclass cls, jstring string)
{
    const char *bytes = J(GetStringUTFChars, string, NULL);
    const jchar *units = J(GetStringChars, string, NULL);
    jboolean has_either = bytes || units;
    J(ReleaseStringUTFChars, string, bytes);
    J(ReleaseStringChars, string, units);
    return has_either;
}

NATIVE(jclass, findClass)(JNIEnv *env, jclass cls, jstring name)
{
    const char *text = J(GetStringUTFChars, name, NULL);
    jclass found = J(FindClass, text);
    J(ReleaseStringUTFChars, name, text);
    return found;
}

NATIVE(jclass, define)(JNIEnv *env, jclass cls, jobject loader, jbyteArray file)
{
    jbyte *bytes = J(GetByteArrayElements, file, NULL);
    jclass defined = J(DefineClass, NULL, loader, bytes, J(GetArrayLength, file));
    J(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
    return defined;
}

NATIVE(jobject, ancestry)(JNIEnv *env, jclass cls, jclass type)
{
    jclass object = J(FindClass, "java/lang/Object");
    if (!J(IsAssignableFrom, type, object) || J(IsAssignableFrom, object, type) ||
        !J(IsInstanceOf, type, J(GetObjectClass, cls)) || J(IsInstanceOf, type, cls))
        return NULL;
    jobjectArray result = J(NewObjectArray, 2, object, J(GetModule, type));
    J(SetObjectArrayElement, result, 0, J(GetSuperclass, type));
    return result;
}

/* ---- Strings and arrays ---- */

NATIVE(jstring, strings)(JNIEnv *env, jclass cls, jstring string, jint start, jint count)
{
    jchar units[16];
    char part[48], same_part[48], text[200];
    J(GetStringRegion, string, start, count, units);
    if ((*env)->ExceptionCheck(env))
        return NULL;
    J(GetStringUTFRegion, string, start, count, part);
    J(GetStringUTFRegion, J(NewString, units, count), 0, count, same_part);
    const jchar *chars = J(GetStringChars, string, NULL);
    jstring copy = J(NewString, chars, J(GetStringLength, string));
    J(ReleaseStringChars, string, chars);
    const char *whole = J(GetStringUTFChars, copy, NULL);
    snprintf(text, sizeof text, "%d %d %s %s %s", J(GetStringLength, copy), J(GetStringUTFLength, copy), part,
             same_part, whole);
    J(ReleaseStringUTFChars, copy, whole);
    return J(NewStringUTF, text);
}

NATIVE(void, reverse)(JNIEnv *env, jclass cls, jintArray array, jint mode)
{
    jint *elements = J(GetIntArrayElements, array, NULL), first = elements[0];
    collect(env);
    elements[0] = elements[2];
    elements[2] = first;
    J(ReleaseIntArrayElements, array, elements, mode);
}

NATIVE(void, region)(JNIEnv *env, jclass cls, jintArray array, jint start, jint count)
{
    jint pair[2] = {0};
    J(GetIntArrayRegion, array, start, count, pair);
    if (!(*env)->ExceptionCheck(env))
        J(SetIntArrayRegion, array, start, count, ((jint[]){-pair[0], -pair[1]}));
}

NATIVE(jlong, addInPlace)(JNIEnv *env, jclass cls, jintArray to_array, jintArray from_array)
{
    jsize count = J(GetArrayLength, to_array);
    jint *to = J(GetPrimitiveArrayCritical, to_array, NULL);
    jint *from = J(GetPrimitiveArrayCritical, from_array, NULL);
    jlong sum = 0;
    for (jsize i = 0; i < count; i++)
        sum += to[i] += from[i];
    J(ReleasePrimitiveArrayCritical, from_array, from, JNI_ABORT);
    J(ReleasePrimitiveArrayCritical, to_array, to, 0);
    return sum;
}

NATIVE(jobject, store)(JNIEnv *env, jclass cls, jclass component, jint index, jobject element)
{
    jobjectArray array = J(NewObjectArray, 2, component, NULL);
    J(SetObjectArrayElement, array, index, element);
    return array;
}

NATIVE(jobject, alias)(JNIEnv *env, jclass cls, jobject buffer)
{
    void *address = J(GetDirectBufferAddress, buffer);
    return address ? J(NewDirectByteBuffer, address, J(GetDirectBufferCapacity, buffer)) : NULL;
}

/* ---- References, exceptions and threads ---- */

/* The arrays add up to more than the heap, so deleting and popping must really let them go. */
NATIVE(jobject, walk)(JNIEnv *env, jclass cls, jint count)
{
    J(PushLocalFrame, 1000);
    jobject first = J(NewStringUTF, "first"), previous = NULL;
    for (int i = 0; i < 900; i++)
        J(NewLocalRef, cls);
    for (int i = 0; i < count; i++) {
        jobject next = J(NewByteArray, 700);
        J(DeleteLocalRef, previous);
        previous = next;
        J(PushLocalFrame, 1);
        J(NewLongArray, 100);
        J(PopLocalFrame, NULL);
    }
    J(DeleteLocalRef, cls);
    collect(env);
    return J(PopLocalFrame, first);
}

NATIVE(jboolean, weakDies)(JNIEnv *env, jclass cls)
{
    jobject local = J(AllocObject, cls), global = J(NewGlobalRef, local), weak = J(NewWeakGlobalRef, local);
    J(DeleteLocalRef, local);
    collect(env);
    jboolean lived = J(IsSameObject, weak, global);
    J(DeleteGlobalRef, global);
    collect(env);
    jboolean died = J(IsSameObject, weak, NULL) && !J(NewLocalRef, weak);
    J(DeleteWeakGlobalRef, weak);
    return lived && died;
}

NATIVE(jint, referenceKinds)(JNIEnv *env, jclass cls, jobject argument)
{
    return 100 * J(GetObjectRefType, argument) + 10 * J(GetObjectRefType, cases) +
           J(GetObjectRefType, J(NewWeakGlobalRef, argument));
}

NATIVE(void, throwThenCall)(JNIEnv *env, jclass cls, jclass type)
{
    J(ThrowNew, type, "from C");
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    J(MonitorEnter, cls);
    collect(env);
    J(Throw, thrown);
    J(MonitorExit, cls);
}

/* The version, or -1 if a function that came with it is wrong. The thread is virtual, if there are such. */
NATIVE(jint, version)(JNIEnv *env, jclass cls, jobject thread)
{
#ifdef JNI_VERSION_21
    if (!J(IsVirtualThread, thread) || J(IsVirtualThread, cls) || J(IsVirtualThread, NULL))
        return -1;
#endif
#ifdef JNI_VERSION_24
    if (J(GetStringUTFLengthAsLong, J(NewStringUTF, "\xe2\x82\xac")) != 3)
        return -1;
#endif
    return (*env)->GetVersion(env) >> 16;
}

NATIVE(void, monitor)(JNIEnv *env, jclass cls, jobject object, jboolean enter)
{
    (enter ? (*env)->MonitorEnter : (*env)->MonitorExit)(env, object);
}

static void *visitor(void *unused)
{
    JNIEnv *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    for (int daemon = 0; daemon < 2; daemon++) {
        if ((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_1_8) != JNI_EDETACHED)
            return NULL;
        (daemon ? (*java_vm)->AttachCurrentThreadAsDaemon
                : (*java_vm)->AttachCurrentThread)(java_vm, (void **)&env, &arguments);
        jclass found = J(FindClass, "JniCases");
        J(CallStaticVoidMethod, found, J(GetStaticMethodID, found, "visit", "()V"));
        J(MonitorEnter, found);
        (*java_vm)->DetachCurrentThread(java_vm);
    }
    return NULL;
}

typedef struct EarlyCall {
    jclass cls;
    jmethodID method;
    jint result;
} EarlyCall;

static void *early_caller(void *argument)
{
    EarlyCall *call = argument;
    JNIEnv *env;
    (*java_vm)->AttachCurrentThread(java_vm, (void **)&env, NULL);
    call->result = J(CallStaticIntMethod, call->cls, call->method);
    (*java_vm)->DetachCurrentThread(java_vm);
    return NULL;
}

NATIVE(jint, askFromOtherThread)(JNIEnv *env, jclass cls, jclass type)
{
    EarlyCall call = {J(NewGlobalRef, type), J(GetStaticMethodID, type, "answer", "()I"), 0};
    pthread_t thread;
    pthread_create(&thread, NULL, early_caller, &call);
    pthread_join(thread, NULL);
    J(DeleteGlobalRef, call.cls);
    return call.result;
}

NATIVE(void, attachThreads)(JNIEnv *env, jclass cls)
{
    pthread_t thread;
    if ((*java_vm)->DetachCurrentThread(java_vm) == JNI_OK) /* Not while it runs Java. */
        return;
    pthread_create(&thread, NULL, visitor, NULL);
    pthread_join(thread, NULL);
}
