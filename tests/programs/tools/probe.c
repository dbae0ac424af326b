/* probe.c: the JVMTI agent of jvmti.sh and late-agents.sh. Its native methods are Probed's, and a wrong
 * answer ends the process.
 */
#include "agent_checks.h"

#include <stdatomic.h>
#include <stdio.h>

static JavaVM *java_vm;

#define NATIVE(result, name, ...) \
    JNIEXPORT result JNICALL Java_Probed_##name(JNIEnv *jni, jclass probed, ##__VA_ARGS__)

static jvmtiPhase phase(void)
{
    jvmtiPhase now;
    DO(GetPhase, &now);
    return now;
}

static int is_class(jclass cls, const char *expected)
{
    char *signature;
    DO(GetClassSignature, cls, &signature, NULL);
    int same = strcmp(signature, expected) == 0;
    DO(Deallocate, (unsigned char *)signature);
    return same;
}

/* ---- Events, which it prints ---- */

static atomic_int collections_begun, collections_ended;
static _Atomic jlong freed_tags;

static void on_start(jvmtiEnv *env, JNIEnv *jni)
{
    printf("start %d\n", phase());
}

static void on_init(jvmtiEnv *env, JNIEnv *jni, jthread thread)
{
    printf("init %d\n", phase());
}

static void on_death(jvmtiEnv *env, JNIEnv *jni)
{
    printf("death %d\n", phase());
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm)
{
    printf("unload %d\n", phase());
}

static void on_hook(jvmtiEnv *env, JNIEnv *jni, jclass again, jobject loader, const char *name,
                    jobject domain, jint size, const unsigned char *bytes, jint *new_size,
                    unsigned char **new_bytes)
{
    if (name && strcmp(name, "java/lang/Object") == 0)
        printf("hook of Object %d\n", phase());
    if (!name || strcmp(name, "Probed$Late") != 0)
        return;
    EXPECT(loader && domain && !again);
    printf("hook\n");
    DO(Allocate, size, new_bytes);
    *new_size = size;
    *(char *)memmem(memcpy(*new_bytes, bytes, size), size, "plain", 5) = 's';
}

static void on_class(const char *event, jclass cls)
{
    jint status;
    DO(GetClassStatus, cls, &status);
    if (is_class(cls, "LProbed$Late;"))
        printf("%s %d\n", event, status);
}

static void on_load(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass cls)
{
    on_class("load", cls);
}

static void on_prepare(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass cls)
{
    on_class("prepare", cls);
}

NATIVE(jint, rebound)
{
    return 1;
}

static jint other_binding(JNIEnv *jni, jclass probed)
{
    return 2;
}

static void on_bind(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, void *function,
                    void **other)
{
    if (function == (void *)Java_Probed_rebound)
        *other = (void *)other_binding;
}

static void on_collection_start(jvmtiEnv *env)
{
    EXPECT(collections_begun++ == collections_ended);
}

static void on_collection_finish(jvmtiEnv *env)
{
    collections_ended++;
}

static void on_free(jvmtiEnv *env, jlong tag)
{
    freed_tags += tag;
}

static void on_exhausted(jvmtiEnv *env, JNIEnv *jni, jint flags, const void *reserved,
                         const char *description)
{
    printf("exhausted %d %s\n", flags, description);
}

/* ---- The OnLoad phase ---- */

static void check_onload(void)
{
    jint number;
    jclass *classes;
    char *text;
    EXPECT(phase() == JVMTI_PHASE_ONLOAD);
    FAILS(WRONG_PHASE, GetLoadedClasses, &number, &classes);
    FAILS(NULL_POINTER, GetVersionNumber, NULL);
    FAILS(ILLEGAL_ARGUMENT, Allocate, -1, (unsigned char **)&text);
    FAILS(MUST_POSSESS_CAPABILITY, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_OBJECT_FREE, NULL);
    FAILS(INVALID_EVENT_TYPE, SetEventNotificationMode, JVMTI_ENABLE, 1000, NULL);
    DO(GetVersionNumber, &number);
    EXPECT(number == JVMTI_VERSION);
    DO(GetErrorName, JVMTI_ERROR_INTERNAL, &text);
    SAME("JVMTI_ERROR_INTERNAL", text);
    DO(GetSystemProperty, "probed", &text);
    SAME("given", text);
    DO(SetSystemProperty, "probed", "changed");
    FAILS(NOT_AVAILABLE, GetSystemProperty, "absent", &text);
    DO(AddToBootstrapClassLoaderSearch, "boot");

    jvmtiEnv *other;
    EXPECT((*java_vm)->GetEnv(java_vm, (void **)&other, JVMTI_VERSION + (1 << 16)) == JNI_EVERSION);
    EXPECT((*java_vm)->GetEnv(java_vm, (void **)&other, JVMTI_VERSION_1_0) == JNI_OK && other != tool);
    EXPECT((*other)->DisposeEnvironment(other) == JVMTI_ERROR_NONE);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *arguments, void *reserved)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (arguments && strcmp(arguments, "refuse") == 0)
        return JNI_ERR;
    SAME("a=b,c", arguments);
    java_vm = vm;
    EXPECT((*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION) == JNI_OK);
    check_onload();
    jvmtiCapabilities wanted = {.can_tag_objects = 1,
                                .can_generate_object_free_events = 1,
                                .can_generate_garbage_collection_events = 1,
                                .can_get_bytecodes = 1,
                                .can_get_line_numbers = 1,
                                .can_get_source_file_name = 1,
                                .can_get_synthetic_attribute = 1,
                                .can_get_constant_pool = 1,
                                .can_maintain_original_method_order = 1,
                                .can_generate_all_class_hook_events = 1,
                                .can_generate_early_class_hook_events = 1,
                                .can_generate_native_method_bind_events = 1,
                                .can_set_native_method_prefix = 1,
                                .can_get_thread_cpu_time = 1,
                                .can_generate_resource_exhaustion_heap_events = 1};
    DO(AddCapabilities, &wanted);
    jvmtiEventCallbacks callbacks = {.VMStart = on_start,
                                     .VMInit = on_init,
                                     .VMDeath = on_death,
                                     .ClassFileLoadHook = on_hook,
                                     .ClassLoad = on_load,
                                     .ClassPrepare = on_prepare,
                                     .NativeMethodBind = on_bind,
                                     .GarbageCollectionStart = on_collection_start,
                                     .GarbageCollectionFinish = on_collection_finish,
                                     .ObjectFree = on_free,
                                     .ResourceExhausted = on_exhausted};
    DO(SetEventCallbacks, &callbacks, sizeof callbacks);
    for (size_t i = 0; i < sizeof callbacks / sizeof(void *); i++)
        if (((void **)&callbacks)[i])
            DO(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_MIN_EVENT_TYPE_VAL + i, NULL);
    DO(SetNativeMethodPrefix, "wrapped_");
    return JNI_OK;
}

/* ---- Coming late ---- */

static int dump_requests;

static void on_dump_request(jvmtiEnv *env)
{
    dump_requests++;
}

JNIEXPORT jint JNICALL Java_LateAgent_dumpRequests(JNIEnv *jni, jclass cls)
{
    return dump_requests;
}

/* Its argument is the code to return. */
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *arguments, void *reserved)
{
    if (strcmp(arguments, "0") != 0)
        return (jint)strtol(arguments, NULL, 10);
    EXPECT((*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION) == JNI_OK && phase() == JVMTI_PHASE_LIVE);
    FAILS(WRONG_PHASE, SetSystemProperty, "java.class.path", "late");
    DO(SetEventCallbacks, &(jvmtiEventCallbacks){.DataDumpRequest = on_dump_request},
       sizeof(jvmtiEventCallbacks));
    DO(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
    return JNI_OK;
}

/* ---- Classes and their members ---- */

NATIVE(void, checkClass, jclass shape, jclass array, jclass primitive, jclass hidden)
{
    char *signature, *generic;
    jint number, minor;
    jclass *classes;
    jboolean answer;
    DO(GetClassSignature, shape, &signature, &generic);
    SAME("LProbed$Shape;", signature);
    SAME("<T:Ljava/lang/Object;>LProbed$Base;LProbed$Named;", generic);
    EXPECT(is_class(array, "[[I") && is_class(primitive, "V"));
    DO(GetClassSignature, hidden, &signature, NULL);
    EXPECT(strstr(signature, ".0x"));
    DO(GetSourceFileName, shape, &signature);
    SAME("Probed.java", signature);
    FAILS(ABSENT_INFORMATION, GetSourceFileName, array, &signature);
    FAILS(MUST_POSSESS_CAPABILITY, GetSourceDebugExtension, shape, &signature);
    FAILS(INVALID_CLASS, GetClassStatus, JNI(NewStringUTF, "no class"), &number);
    DO(GetClassStatus, shape, &number);
    EXPECT(number == 7);
    DO(GetClassStatus, array, &number);
    EXPECT(number == JVMTI_CLASS_STATUS_ARRAY);
    DO(GetClassModifiers, shape, &number);
    EXPECT(number == 0x38);
    DO(GetClassVersionNumbers, shape, &minor, &number);
    EXPECT(minor == 0 && number >= 61);
    DO(GetImplementedInterfaces, shape, &number, &classes);
    EXPECT(number == 1 && is_class(classes[0], "LProbed$Named;"));
    DO(GetImplementedInterfaces, array, &number, &classes);
    EXPECT(number == 0);
    DO(IsModifiableClass, hidden, &answer);
    EXPECT(!answer);

    int found = 0;
    DO(GetLoadedClasses, &number, &classes);
    for (int i = 0; i < number; i++)
        found += JNI(IsSameObject, classes[i], shape) + JNI(IsSameObject, classes[i], array) +
                 JNI(IsSameObject, classes[i], hidden) + 10 * JNI(IsSameObject, classes[i], primitive);
    EXPECT(found == 3);
}

NATIVE(void, checkMembers, jclass shape)
{
    jint count, number;
    jfieldID *fields;
    jmethodID *methods;
    char *name, *signature, *generic;
    DO(GetClassFields, shape, &count, &fields);
    EXPECT(count == 4);
    DO(GetFieldName, shape, fields[1], &name, &signature, &generic);
    SAME("content", name);
    SAME("Ljava/lang/Object;", signature);
    SAME("TT;", generic);
    DO(GetFieldModifiers, shape, fields[0], &number);
    EXPECT(number == 0x42);

    DO(GetClassMethods, shape, &count, &methods);
    EXPECT(count == 3);
    DO(GetMethodName, methods[1], &name, &signature, &generic);
    SAME("twice", name);
    SAME("(J)J", signature);
    EXPECT(!generic);
    DO(GetArgumentsSize, methods[1], &number);
    EXPECT(number == 3);
    unsigned char *code;
    DO(GetBytecodes, methods[1], &count, &code);
    EXPECT(count == 4 && memcmp(code, "\x1f\x1f\x61\xad", 4) == 0);
    jlocation start, end;
    DO(GetMethodLocation, methods[1], &start, &end);
    EXPECT(start == 0 && end == 3);
    jvmtiLineNumberEntry *lines;
    DO(GetLineNumberTable, methods[1], &count, &lines);
    EXPECT(count == 1 && lines[0].start_location == 0 && lines[0].line_number == 23);
    FAILS(NATIVE_METHOD, GetMaxLocals, methods[2], &number);
    FAILS(INVALID_METHODID, GetMaxLocals, NULL, &number);
}

NATIVE(jbyteArray, constantPool, jclass cls)
{
    jint count, size;
    unsigned char *bytes;
    DO(GetConstantPool, cls, &count, &size, &bytes);
    jbyteArray array = JNI(NewByteArray, size);
    JNI(SetByteArrayRegion, array, 0, size, (jbyte *)bytes);
    return array;
}

NATIVE(void, openLang, jobject to)
{
    jobject base, *modules;
    jint count, found = 0;
    DO(GetNamedModule, NULL, "no/such", &base);
    EXPECT(!base);
    DO(GetNamedModule, NULL, "java/lang", &base);
    FAILS(ILLEGAL_ARGUMENT, AddModuleOpens, base, "no.such", to);
    FAILS(INVALID_MODULE, AddModuleOpens, probed, "java.lang", to);
    DO(AddModuleOpens, base, "java.lang", to);
    DO(GetAllModules, &count, &modules);
    for (int i = 0; i < count; i++)
        found += JNI(IsSameObject, modules[i], base) + JNI(IsSameObject, modules[i], to);
    EXPECT(found == 2);
}

/* The class has wrapped_answer. */
NATIVE(jint, answer)
{
    return 42;
}

/* ---- Tags and the heap ---- */

NATIVE(void, tag, jobject object, jlong tag)
{
    DO(SetTag, object, tag);
}

NATIVE(jlong, tagOf, jobject object)
{
    jlong tag;
    DO(GetTag, object, &tag);
    return tag;
}

NATIVE(jobject, objectWith, jlong tag)
{
    jint count;
    jobject *objects;
    DO(GetObjectsWithTags, 1, &tag, &count, &objects, NULL);
    EXPECT(count <= 1);
    return count ? objects[0] : NULL;
}

NATIVE(jlong, collect)
{
    int before = collections_ended;
    DO(ForceGarbageCollection);
    EXPECT(collections_ended > before);
    return freed_tags;
}

/* The callbacks add to this, for the program to compare. */
static char story[1000];

#define TELL(...) snprintf(story + strlen(story), sizeof story - strlen(story), __VA_ARGS__)

static jstring end_story(JNIEnv *jni)
{
    jstring text = JNI(NewStringUTF, story);
    story[0] = '\0';
    return text;
}

static jint on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                         jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                         void *wanted)
{
    int is_indexed = kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT ||
                     kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD;
    if (*tag == *(jlong *)wanted && is_indexed)
        TELL("kind %d index %d from %d;", kind, info->field.index, (int)*referrer_tag);
    else if (*tag == *(jlong *)wanted && kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL)
        TELL("global;");
    return JVMTI_VISIT_OBJECTS;
}

NATIVE(jstring, referrers, jlong tag)
{
    jobject global = JNI(NewGlobalRef, Java_Probed_objectWith(jni, probed, tag));
    DO(FollowReferences, JVMTI_HEAP_FILTER_UNTAGGED, NULL, NULL,
       &(jvmtiHeapCallbacks){.heap_reference_callback = on_reference}, &tag);
    JNI(DeleteGlobalRef, global);
    return end_story(jni);
}

static jint on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                     jlong *tag, jvalue value, jvmtiPrimitiveType type, void *data)
{
    TELL("%c field %d is %d;", type, info->field.index,
         type == JVMTI_PRIMITIVE_TYPE_SHORT ? value.s : value.i);
    return 0;
}

static jint on_text(jlong class_tag, jlong size, jlong *tag, const jchar *units, jint length, void *data)
{
    TELL("text of %d ends in %d;", length, units[length - 1]);
    return 0;
}

static jint on_elements(jlong class_tag, jlong size, jlong *tag, jint count, jvmtiPrimitiveType type,
                        const void *elements, void *data)
{
    TELL("%c array of %d ends in %d;", type, count, ((const jint *)elements)[count - 1]);
    ++*tag;
    return 0;
}

NATIVE(jstring, primitivesOfTagged, jclass cls)
{
    DO(IterateThroughHeap, JVMTI_HEAP_FILTER_UNTAGGED, cls,
       &(jvmtiHeapCallbacks){.primitive_field_callback =
                                 is_class(cls, "Ljava/lang/String;") ? NULL : on_field,
                             .string_primitive_value_callback = on_text,
                             .array_primitive_value_callback = on_elements},
       NULL);
    return end_story(jni);
}

static jvmtiIterationControl count_object(jlong class_tag, jlong size, jlong *tag, void *count)
{
    ++*(jint *)count;
    return JVMTI_ITERATION_CONTINUE;
}

NATIVE(jint, instances, jclass cls)
{
    jint count = 0;
    DO(IterateOverInstancesOfClass, cls, JVMTI_HEAP_OBJECT_EITHER, count_object, &count);
    return count;
}

static jvmtiIterationControl tell_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size,
                                            jlong *tag, jlong referrer_tag, jint index, void *data)
{
    TELL("kind %d index %d to %d;", kind, index, (int)*tag);
    return JVMTI_ITERATION_IGNORE;
}

NATIVE(jstring, references, jobject object)
{
    DO(IterateOverObjectsReachableFromObject, object, tell_reference, NULL);
    return end_story(jni);
}

/* ---- Agent threads and raw monitors ---- */

enum { TURNS = 1000 };

static jrawMonitorID monitor;
static int turn;

static void take_turns(int parity)
{
    DO(RawMonitorEnter, monitor);
    DO(RawMonitorEnter, monitor);
    for (; turn < TURNS; turn++) {
        while (turn % 2 != parity && turn < TURNS)
            DO(RawMonitorWait, monitor, 0);
        DO(RawMonitorNotifyAll, monitor);
    }
    DO(RawMonitorExit, monitor);
    DO(RawMonitorExit, monitor);
}

static void run_agent(jvmtiEnv *env, JNIEnv *jni, void *argument)
{
    EXPECT(env == tool && argument == &turn);
    void *stored;
    DO(GetThreadLocalStorage, NULL, &stored);
    EXPECT(!stored);
    take_turns(1);
}

NATIVE(void, playWith, jthread partner)
{
    jlong nanos;
    DO(CreateRawMonitor, "turns", &monitor);
    FAILS(NOT_MONITOR_OWNER, RawMonitorExit, monitor);
    FAILS(INVALID_PRIORITY, RunAgentThread, partner, run_agent, &turn, 11);
    FAILS(THREAD_NOT_ALIVE, GetThreadCpuTime, partner, &nanos);
    DO(SetThreadLocalStorage, NULL, &nanos);
    DO(RunAgentThread, partner, run_agent, &turn, 7);
    take_turns(0);
    void *stored;
    DO(GetThreadLocalStorage, NULL, &stored);
    EXPECT(stored == &nanos);
    DO(GetThreadCpuTime, NULL, &nanos);
    EXPECT(nanos > 0);
}

NATIVE(jboolean, isWaitInterrupted, jlong millis)
{
    DO(RawMonitorEnter, monitor);
    jvmtiError error = (*tool)->RawMonitorWait(tool, monitor, millis);
    DO(RawMonitorExit, monitor);
    return error == JVMTI_ERROR_INTERRUPT;
}

/* From now on only this thread's classes have their ClassLoad. */
NATIVE(void, hearLoadsOnlyOf, jthread thread)
{
    FAILS(ILLEGAL_ARGUMENT, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, thread);
    DO(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_CLASS_LOAD, NULL);
    DO(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, thread);
}

static void on_unload(jvmtiEnv *env, JNIEnv *jni, const char *name)
{
    if (strcmp(name, "Probed$Late") == 0)
        freed_tags += 1000;
}

NATIVE(void, hearUnloading)
{
    jint count;
    jvmtiExtensionEventInfo *events;
    DO(GetExtensionEvents, &count, &events);
    for (int i = 0; i < count; i++)
        if (strcmp(events[i].id, "com.sun.hotspot.events.ClassUnload") == 0) {
            DO(SetExtensionEventCallback, events[i].extension_event_index, (jvmtiExtensionEvent)on_unload);
            (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, events[i].extension_event_index, NULL);
        }
}
