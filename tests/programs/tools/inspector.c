/* inspector.c: the agent of inspection.sh, for the parts of JVMTI's debugging half that JDI does not reach.
 * Its native methods are Inspected's. */
#include "agent_checks.h"

#include <stdatomic.h>
#include <unistd.h>

#define NATIVE(result, name, ...) \
    JNIEXPORT result JNICALL Java_Inspected_##name(JNIEnv *jni, jclass inspected, ##__VA_ARGS__)
#define LISTEN(event) DO(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_##event, thread)

static char heard[1000]; /* The events so far. */
#define HEAR(...) snprintf(heard + strlen(heard), sizeof heard - strlen(heard), __VA_ARGS__)

static const char *name_of(jmethodID method)
{
    char *name = "nothing";
    if (method)
        DO(GetMethodName, method, &name, NULL, NULL);
    return name;
}

NATIVE(jstring, heard)
{
    jstring text = JNI(NewStringUTF, heard);
    heard[0] = 0;
    return text;
}

/* It is called by frames(7, 1.5, "text"), and that by main. */
NATIVE(void, inspectFrames, jthread self, jthread unstarted)
{
    jvmtiFrameInfo frames[4];
    jint count, number;
    DO(GetStackTrace, NULL, 0, 4, frames, &count);
    EXPECT(count == 3 && frames[0].location == -1);
    DO(GetStackTrace, NULL, -2, 1, frames, &count);
    EXPECT(count == 1);
    SAME("frames", name_of(frames[0].method));
    FAILS(ILLEGAL_ARGUMENT, GetStackTrace, NULL, 3, 1, frames, &count);
    FAILS(NO_MORE_FRAMES, GetFrameLocation, NULL, 3, &frames->method, &frames->location);
    FAILS(THREAD_NOT_ALIVE, GetFrameCount, unstarted, &count);

    jvmtiStackInfo *stacks;
    DO(GetThreadListStackTraces, 2, ((jthread[]){unstarted, self}), 2, &stacks);
    EXPECT(stacks[0].state == 0 && stacks[0].frame_count == 0 && stacks[1].frame_count == 2);
    EXPECT(stacks[1].state & JVMTI_THREAD_STATE_RUNNABLE);
    DO(GetAllStackTraces, 9, &stacks, &count);
    while (count && !JNI(IsSameObject, stacks->thread, self))
        count--, stacks++;
    EXPECT(count && stacks->frame_count == 3);
    SAME("main", name_of(stacks->frame_buffer[2].method));

    jdouble real;
    jobject object;
    DO(GetLocalDouble, NULL, 1, 1, &real);
    EXPECT(real == 1.5);
    FAILS(OPAQUE_FRAME, GetLocalInt, NULL, 0, 0, &number);
    FAILS(TYPE_MISMATCH, GetLocalObject, NULL, 1, 0, &object);
    FAILS(TYPE_MISMATCH, SetLocalInt, NULL, 1, 3, 1);
    FAILS(INVALID_SLOT, GetLocalInt, NULL, 1, 4, &number);
    FAILS(INVALID_SLOT, GetLocalInstance, NULL, 1, &object);
    FAILS(OPAQUE_FRAME, NotifyFramePop, NULL, 0);
    DO(NotifyFramePop, NULL, 1);
    DO(SetLocalInt, NULL, 1, 0, 8);

    jvmtiMonitorStackDepthInfo *owned;
    JNI(MonitorEnter, unstarted);
    DO(GetOwnedMonitorStackDepthInfo, NULL, &count, &owned);
    EXPECT(count == 2 && owned[0].stack_depth == 1 && owned[1].stack_depth == -1);
    EXPECT(JNI(IsSameObject, owned[0].monitor, inspected) && JNI(IsSameObject, owned[1].monitor, unstarted));
    JNI(MonitorExit, unstarted);
}

NATIVE(void, follow, jthread thread)
{
    LISTEN(FRAME_POP);
    LISTEN(EXCEPTION);
    LISTEN(EXCEPTION_CATCH);
    LISTEN(FIELD_ACCESS);
    LISTEN(FIELD_MODIFICATION);
}

NATIVE(void, followMonitors, jthread thread)
{
    LISTEN(MONITOR_CONTENDED_ENTER);
    LISTEN(MONITOR_CONTENDED_ENTERED);
    LISTEN(MONITOR_WAIT);
    LISTEN(MONITOR_WAITED);
}

NATIVE(void, useWatched)
{
    jfieldID field = JNI(GetStaticFieldID, inspected, "watched", "J");
    DO(SetFieldAccessWatch, inspected, field);
    DO(SetFieldModificationWatch, inspected, field);
    FAILS(DUPLICATE, SetFieldAccessWatch, inspected, field);
    jlong value = JNI(GetStaticLongField, inspected, field);
    JNI(SetStaticLongField, inspected, field, value + 1);
    DO(ClearFieldAccessWatch, inspected, field);
    FAILS(NOT_FOUND, ClearFieldAccessWatch, inspected, field);
    jmethodID method = JNI(GetStaticMethodID, inspected, "fail", "()V");
    FAILS(INVALID_LOCATION, SetBreakpoint, method, 1000);
    FAILS(NOT_FOUND, ClearBreakpoint, method, 0);
}

NATIVE(void, suspend, jthread thread)
{
    jint state;
    DO(SuspendThread, thread);
    FAILS(THREAD_SUSPENDED, SuspendThread, thread);
    DO(GetThreadState, thread, &state);
    EXPECT(state & JVMTI_THREAD_STATE_SUSPENDED);
}

NATIVE(void, resume, jthread thread)
{
    DO(ResumeThread, thread);
}

/* One thread calls this to stay in native code, and another to wait for that, suspend it, and let it return.
 */
NATIVE(void, meet, jthread staying)
{
    static atomic_int stage;
    if (!staying)
        stage = 1;
    while (stage != (staying ? 1 : 2))
        usleep(100);
    if (staying)
        Java_Inspected_suspend(jni, inspected, staying);
    stage = 2;
}

static void JNICALL popped(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jboolean threw)
{
    HEAR("pop %s %d;", name_of(method), threw);
}

static void JNICALL thrown(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                           jobject exception, jmethodID catcher, jlocation handler)
{
    HEAR("throw %s to %s;", name_of(method), name_of(catcher));
}

static void JNICALL caught(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                           jobject exception)
{
    HEAR("catch %s;", name_of(method));
}

static void JNICALL accessed(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                             jclass cls, jobject object, jfieldID field)
{
    HEAR("read %s;", name_of(method));
}

static void JNICALL modified(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jlocation location,
                             jclass cls, jobject object, jfieldID field, char type, jvalue value)
{
    HEAR("write %s %c %d;", name_of(method), type, (int)value.j);
}

static void JNICALL contended(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object)
{
    HEAR("contend;");
}

static void JNICALL entered(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object)
{
    HEAR("enter;");
}

static void JNICALL waiting(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jlong millis)
{
    HEAR("wait %d;", (int)millis);
}

static void JNICALL waited(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jboolean timed_out)
{
    HEAR("waited %d;", timed_out);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java_vm, char *options, void *reserved)
{
    EXPECT((*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_1_2) == JNI_OK);
    jvmtiCapabilities all;
    DO(GetPotentialCapabilities, &all);
    DO(AddCapabilities, &all);
    jvmtiEventCallbacks callbacks = {.FramePop = popped,
                                     .Exception = thrown,
                                     .ExceptionCatch = caught,
                                     .FieldAccess = accessed,
                                     .FieldModification = modified,
                                     .MonitorContendedEnter = contended,
                                     .MonitorContendedEntered = entered,
                                     .MonitorWait = waiting,
                                     .MonitorWaited = waited};
    DO(SetEventCallbacks, &callbacks, sizeof callbacks);
    return JNI_OK;
}
