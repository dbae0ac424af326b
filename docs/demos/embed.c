/* embed.c: a C program that starts a Java VM and calls it.
 *
 *     cc embed.c $(pkg-config --cflags --libs cjvm) -o embed */
#include <jni.h>
#include <stdio.h>

int main(void)
{
    JavaVM *vm;
    JNIEnv *env;
    JavaVMOption option = {.optionString = "-Xmx64m"};
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = 1, .options = &option};
    if (JNI_CreateJavaVM(&vm, (void **)&env, &arguments) != JNI_OK)
        return 1;

    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get =
        (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring name =
        (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, "java.vm.name"));
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    printf("Java says: %s\n", text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    return (*vm)->DestroyJavaVM(vm) != JNI_OK;
}
