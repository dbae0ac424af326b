/* reloading.c: the native method of NativeReloading.java. */
#include <jni.h>
#include <stdio.h>

static jint answer(JNIEnv *env, jclass cls)
{
    return 42;
}

JNIEXPORT void Java_NativeReloading_registerAll(JNIEnv *env, jclass own, jclass cls, jint count)
{
    for (jint i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "m%05d", i);
        if ((*env)->RegisterNatives(env, cls, &(JNINativeMethod){name, "()I", (void *)answer}, 1) != JNI_OK)
            return;
    }
}
