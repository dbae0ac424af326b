/* thread_snapshot.c: jdk.internal.vm.ThreadSnapshot, from which JDK 25 makes the thread dump of
 * HotSpotDiagnosticMXBean.dumpThreads. Unlike the other dumps it covers virtual threads, mounted or not. */
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/stack_trace.h"
#include "cjvm/thread/continuation.h"
#include "cjvm/thread/inspection.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"
#define LOCK SNAPSHOT "$ThreadLock"
#define THREAD "java/lang/Thread"
#define VIRTUAL_THREAD "java/lang/VirtualThread"

enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON }; /* BlockerLockType */

/* Where a thread's frames are, while it is stopped. */
typedef struct Subject {
    Thread *runner; /* NULL for a virtual thread that is off its carrier, or a thread that has ended. */
    bool is_virtual;
    StackWalk walk;
} Subject;

static bool is_virtual(const Object *object)
{
    return class_of(object)->name == SYMBOL(VIRTUAL_THREAD);
}

static Object *continuation_of(const Object *virtual_thread)
{
    return field_load_ref(virtual_thread, FIELD(VIRTUAL_THREAD, "cont"));
}

/* `chunk` is for continuation_walk. */
static Subject subject_find(const Object *object, Object **chunk)
{
    Subject subject = {.is_virtual = is_virtual(object)};
    if (!subject.is_virtual) {
        subject.runner = thread_of_object(object);
        if (subject.runner)
            subject.walk = stack_walk_carrier(subject.runner);
        return subject;
    }
    subject.runner = thread_carrying(object);
    subject.walk = subject.runner ? stack_walk_current(subject.runner)
                                  : continuation_walk(continuation_of(object), chunk);
    return subject;
}

/* Leaves out a monitor that the thread has given up to wait. The objects last until the next collection. */
static void list_monitors(const Subject *subject, const Object *object, Buffer *held)
{
    const Object *awaited = subject->runner ? thread_awaited_monitor(subject->runner)
                                            : continuation_awaited_monitor(continuation_of(object));
    AUTO_BUFFER entered = {0};
    stack_walk_list_monitors(subject->walk, false, &entered);
    held->size = 0;
    for (size_t i = 0; i < ITEM_COUNT(HeldMonitor, entered); i++)
        if (ITEMS(HeldMonitor, entered)[i].object != awaited)
            buffer_append(held, &ITEMS(HeldMonitor, entered)[i], sizeof(HeldMonitor));
}

/* A ThreadLock[]. Each says which frame of the trace, where hidden ones do not count, holds its monitor. */
static Object *locks_new(Thread *thread, const Slot *args, const Subject *subject, Class *array_class)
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

/* As VirtualThread.threadState has it, but at this instant. Its constants are read by name. */
static ThreadStatus unmounted_status(const Object *object)
{
    static const struct {
        char name[16];
        ThreadStatus status;
    } states[] = {{"NEW", STATUS_NEW},
                  {"TERMINATED", STATUS_TERMINATED},
                  {"PARKED", STATUS_PARKED},
                  {"TIMED_PARKED", STATUS_TIMED_PARKED},
                  {"BLOCKED", STATUS_BLOCKED},
                  {"WAIT", STATUS_WAITING},
                  {"TIMED_WAIT", STATUS_TIMED_WAITING}};
    const Object *mirror = class_mirror(class_of(object));
    int32_t suspended = FIELD_AT(int32_t, mirror, FIELD(VIRTUAL_THREAD, "SUSPENDED"));
    int32_t state = FIELD_AT(int32_t, object, FIELD(VIRTUAL_THREAD, "state")) & ~suspended;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (state == FIELD_AT(int32_t, mirror, boot_field_offset(VIRTUAL_THREAD, states[i].name)))
            return states[i].status;
    return STATUS_RUNNABLE;
}

static void record_state(Object *snapshot, const Object *object, const Subject *subject)
{
    const Thread *runner = subject->runner;
    ThreadStatus status = runner ? thread_status(runner) : unmounted_status(object);
    const Object *blocker =
        runner ? thread_blocker(runner) : continuation_awaited_monitor(continuation_of(object));
    if (runner && !subject->is_virtual && runner->current != object) {
        status = STATUS_WAITING; /* For the thread that it carries. */
        blocker = NULL;
    }
    bool parked = status == STATUS_PARKED || status == STATUS_TIMED_PARKED;
    if (parked)
        blocker = field_load_ref(object, FIELD(THREAD, "parkBlocker"));
    FIELD_AT(int32_t, snapshot, FIELD(SNAPSHOT, "threadStatus")) = (int32_t)status;
    int32_t blocker_type = parked ? PARK_BLOCKER : status == STATUS_BLOCKED ? WAITING_TO_LOCK : WAITING_ON;
    FIELD_AT(int32_t, snapshot, FIELD(SNAPSHOT, "blockerTypeOrdinal")) = blocker_type;
    field_store_ref(snapshot, FIELD(SNAPSHOT, "blockerObject"), blocker);
    uint32_t owner = boot_field_offset(SNAPSHOT, "parkBlockerOwner"); /* Early updates lack it. */
    if (owner && parked && blocker)
        field_store_ref(snapshot, owner, synchronizer_owner(blocker));
    field_store_ref(snapshot, FIELD(SNAPSHOT, "name"), field_load_ref(object, FIELD(THREAD, "name")));
    if (runner && subject->is_virtual)
        field_store_ref(snapshot, FIELD(SNAPSHOT, "carrierThread"), runner->object);
}

/* In a handshake: fills in all but the stack trace, and returns a backtrace. NULL for an ended thread. */
static Object *record(Thread *thread, const Slot *args, Object *const *snapshot, Class *locks_class)
{
    Object *chunk = NULL;
    ROOT(thread, chunk);
    Subject subject = subject_find(arg_object(args, 0), &chunk);
    if (!subject.runner &&
        (!subject.is_virtual || unmounted_status(arg_object(args, 0)) == STATUS_TERMINATED))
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
    bool can_be_read = handshake_begin(thread, arg_object(args, 0)) || is_virtual(arg_object(args, 0));
    Object *backtrace = can_be_read ? record(thread, args, &snapshot, locks_class) : NULL;
    handshake_end(thread);
    Object *trace = backtrace ? stack_trace_new(thread, backtrace) : NULL;
    field_store_ref(snapshot, FIELD(SNAPSHOT, "stackTrace"), trace);
    bool done = trace && format_trace(thread, trace);
    return OBJECT_VALUE(done ? snapshot : NULL);
}

const BuiltinClass thread_snapshot_builtins[] = {{SNAPSHOT, METHODS({"create", NULL, create})}, {0}};
