/* thread_snapshot.c: jdk.internal.vm.ThreadSnapshot, from which JDK 25 makes the thread dump of
 * HotSpotDiagnosticMXBean.dumpThreads. Unlike the other dumps it covers virtual threads, mounted or not. */
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/stack_trace.h"
#include "cjvm/thread/inspection.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"
#define LOCK SNAPSHOT "$ThreadLock"
#define THREAD "java/lang/Thread"

enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON }; /* BlockerLockType */

/* Leaves out a monitor that the thread has given up to wait. The objects last until the next collection. */
static void list_monitors(const Inspected *subject, const Object *object, Buffer *held)
{
    Object *chunk;
    const Object *awaited = thread_inspect(object, &chunk).awaited;
    AUTO_BUFFER entered = {0};
    stack_walk_list_monitors(subject->walk, false, &entered);
    held->size = 0;
    for (size_t i = 0; i < ITEM_COUNT(HeldMonitor, entered); i++)
        if (ITEMS(HeldMonitor, entered)[i].object != awaited)
            buffer_append(held, &ITEMS(HeldMonitor, entered)[i], sizeof(HeldMonitor));
}

/* A ThreadLock[]. Each says which frame of the trace, where hidden ones do not count, holds its monitor. */
static Object *locks_new(Thread *thread, const Slot *args, const Inspected *subject, Class *array_class)
{
    AUTO_BUFFER held = {0};
    list_monitors(subject, arg_object(args, 0), &held);
    int32_t count = (int32_t)ITEM_COUNT(HeldMonitor, held);
    Object *locks = array_new(thread, array_class, count);
    ROOT(thread, locks);
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        Object *lock = object_new(thread, array_class->component);
        array_store_ref(locks, i, lock);
    }
    if (thread->exception)
        return NULL;
    list_monitors(subject, arg_object(args, 0), &held);
    for (int32_t i = 0; i < count; i++) {
        const HeldMonitor *monitor = &ITEMS(HeldMonitor, held)[i];
        field_store_ref(array_load_ref(locks, i), FIELD(LOCK, "obj"), monitor->object);
        FIELD_AT(int32_t, array_load_ref(locks, i), FIELD(LOCK, "depth")) = monitor->activation;
    }
    return locks;
}

static void record_state(Object *snapshot, const Object *object, const Inspected *subject)
{
    const Thread *runner = subject->runner;
    ThreadStatus status = subject->status;
    const Object *blocker = runner && status == STATUS_RUNNABLE ? NULL : subject->awaited;
    bool parked = status == STATUS_PARKED || status == STATUS_TIMED_PARKED;
    if (parked)
        blocker = field_load_ref(object, FIELD(THREAD, "parkBlocker"));
    FIELD_AT(int32_t, snapshot, FIELD(SNAPSHOT, "threadStatus")) = (int32_t)status;
    int32_t blocker_type = parked ? PARK_BLOCKER : status == STATUS_BLOCKED ? WAITING_TO_LOCK : WAITING_ON;
    FIELD_AT(int32_t, snapshot, FIELD(SNAPSHOT, "blockerTypeOrdinal")) = blocker_type;
    field_store_ref(snapshot, FIELD(SNAPSHOT, "blockerObject"), blocker);
    /* Early updates of JDK 25 lack this field. */
    uint32_t owner = boot_field_offset(SNAPSHOT, "parkBlockerOwner");
    if (owner && parked && blocker)
        field_store_ref(snapshot, owner, synchronizer_owner(blocker));
    field_store_ref(snapshot, FIELD(SNAPSHOT, "name"), jdk_thread_name(object));
    if (runner && subject->is_virtual)
        field_store_ref(snapshot, FIELD(SNAPSHOT, "carrierThread"), runner->object);
}

/* In a handshake: fills in all but the stack trace, and returns a backtrace. NULL for an ended thread. */
static Object *record(Thread *thread, const Slot *args, Object *const *snapshot, Class *locks_class)
{
    Object *chunk = NULL;
    ROOT(thread, chunk);
    Inspected subject = thread_inspect(arg_object(args, 0), &chunk);
    if (!subject.runner && (!subject.is_virtual || subject.status == STATUS_TERMINATED))
        return NULL;
    record_state(*snapshot, arg_object(args, 0), &subject);
    Object *locks = locks_new(thread, args, &subject, locks_class);
    field_store_ref(*snapshot, FIELD(SNAPSHOT, "locks"), locks);
    return locks ? backtrace_capture(thread, subject.walk, INT32_MAX, false) : NULL;
}

/* Lets each element drop its loader's name and its module's version, where those go without saying. */
static bool format_trace(Thread *thread, Object *trace)
{
    ROOT(thread, trace);
    for (int32_t i = 0; i < array_length(trace) && !thread->exception; i++)
        CALL(thread, "java/lang/StackTraceElement", "computeFormat", "()V",
             OBJECT_VALUE(array_load_ref(trace, i)));
    return !thread->exception;
}

/* static native ThreadSnapshot create(Thread thread) */
static Value create(Thread *thread, Slot *args)
{
    Class *locks_class = class_load_boot(thread, "[L" LOCK ";");
    if (!locks_class || !class_initialize(thread, locks_class->component))
        return VOID_VALUE;
    Object *snapshot = object_new(thread, builtin_method(thread)->owner);
    if (!snapshot)
        return VOID_VALUE;
    ROOT(thread, snapshot);
    bool can_be_read =
        handshake_begin(thread, arg_object(args, 0)) || thread_object_is_virtual(arg_object(args, 0));
    Object *backtrace = can_be_read ? record(thread, args, &snapshot, locks_class) : NULL;
    handshake_end(thread);
    Object *trace = backtrace ? stack_trace_new(thread, backtrace) : NULL;
    field_store_ref(snapshot, FIELD(SNAPSHOT, "stackTrace"), trace);
    bool done = trace && format_trace(thread, trace);
    return OBJECT_VALUE(done ? snapshot : NULL);
}

const BuiltinClass thread_snapshot_builtins[] = {{SNAPSHOT, METHODS({"create", NULL, create})}, {0}};
