/* host.c: a program that embeds the VM. Its argument is one more option. See embedding.sh. */
#include <jni.h>
#include <stdio.h>

static jsize vm_count(void)
{
    JavaVM *found;
    jsize count = -1;
    JNI_GetCreatedJavaVMs(&found, 1, &count);
    return count;
}

int main(int argc, char **argv)
{
    JavaVM *java_vm, *second;
    JNIEnv *env, *unused;
    JavaVMOption options[] = {{argv[argc - 1], NULL}, {"-Dgreeting=hello", NULL}, {"-Xno-such-option", NULL}};
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, 3, options, JNI_FALSE};
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("bad option: %d\n", JNI_CreateJavaVM(&java_vm, (void **)&env, &arguments));

    arguments.ignoreUnrecognized = JNI_TRUE;
    jint created = JNI_CreateJavaVM(&java_vm, (void **)&env, &arguments);
    jint again = JNI_CreateJavaVM(&second, (void **)&unused, &arguments);
    printf("created: %d, again: %d, count: %d\n", created, again, vm_count());

    jclass cls = (*env)->FindClass(env, "Embedded");
    (*env)->CallStaticVoidMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "run", "()V"));
    printf("exception: %d\n", (*env)->ExceptionCheck(env));
    (*env)->ExceptionDescribe(env);

    (*java_vm)->DetachCurrentThread(java_vm);
    jint destroyed = (*java_vm)->DestroyJavaVM(java_vm);
    printf("destroyed: %d, count: %d\n", destroyed, vm_count());
    return 0;
}
