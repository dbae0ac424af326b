/* libraries.c: how each JDK's class library deals with native code. */
#include "cjvm/jdk.h"
#include "cjvm/metaspace.h"

void *jdk_find_native(Thread *thread, const Method *method, const char *symbol)
{
    const Method *find = class_declared_method(vm->known.class_loader_class, SYMBOL("findNative"), NULL);
    Object *name = string_from_utf8(thread, symbol);
    if (!name)
        return NULL;
    ROOT(thread, name);
    const Loader *loader = method->owner->loader;
    if (find->argument_slots == 2)
        return (void *)CALL(thread, "java/lang/ClassLoader", "findNative",
                            "(Ljava/lang/ClassLoader;Ljava/lang/String;)J",
                            OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(name))
            .j;
    /* JDK 25 also checks that the method's module may use native code. */
    Object *java_name = string_from_utf8(thread, method->name->text);
    if (!java_name)
        return NULL;
    return (void *)CALL(thread, "java/lang/ClassLoader", "findNative",
                        "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
                        OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(class_mirror(method->owner)),
                        OBJECT_VALUE(name), OBJECT_VALUE(java_name))
        .j;
}

Object *jdk_new_direct_buffer(Thread *thread, void *address, int32_t capacity)
{
    const Class *cls = class_load_boot(thread, "java/nio/DirectByteBuffer");
    if (!cls)
        return NULL;
    Value start = LONG_VALUE((intptr_t)address);
    if (class_declared_method(cls, vm->init_name, SYMBOL("(JJ)V")))
        return CALL(thread, "java/nio/DirectByteBuffer", "<init>", "(JJ)V", start, LONG_VALUE(capacity)).l;
    return CALL(thread, "java/nio/DirectByteBuffer", "<init>", "(JI)V", start, INT_VALUE(capacity)).l;
}

/* Each version of JNI came with a version of Java, which Object's class file tells. */
int32_t jdk_jni_version(void)
{
    enum { CLASS_FILE_TO_JAVA = 44 };
    int java = vm->known.object_class->major_version - CLASS_FILE_TO_JAVA;
    return (java >= 24 ? 24 : java >= 21 ? 21 : 10) << 16;
}
