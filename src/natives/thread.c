/* thread.c: java.lang.Thread, and the parking that Unsafe offers to it. */
#include "cjvm/jdk.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/stack_trace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/seeded.h"
#include "cjvm/thread/continuation.h"
#include "cjvm/thread/inspection.h"
#include "cjvm/thread/turns.h"

#include <sys/prctl.h>

/* Under a seed, another thread may go first. */
static void step(Thread *thread, Deed deed)
{
    if (UNLIKELY(options.seeded))
        schedule_sync_step(thread, deed);
}

static Value current_thread(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(thread->current);
}

static Value current_carrier_thread(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(thread->object);
}

static Value set_current_thread(Thread *thread, Slot *args)
{
    thread->current = arg_object(args, 1);
    EMIT(EVENT_CURRENT_THREAD_CHANGED, .thread = thread);
    return VOID_VALUE;
}

static Value next_thread_id_address(Thread *thread, Slot *args)
{
    return LONG_VALUE((intptr_t)threads_id_counter());
}

static Value start(Thread *thread, Slot *args)
{
    step(thread, DEED_WRITE);
    if (thread_start(thread, arg_object(args, 0)))
        jdk_unlist_service_thread(thread, arg_object(args, 0));
    return VOID_VALUE;
}

/* Early updates of JDK 17 ask the VM. Later ones test this field themselves. */
static Value is_alive(Thread *thread, Slot *args)
{
    step(thread, DEED_POLL);
    report_edge(thread, ACCESS_ACQUIRE, arg_object(args, 0), FIELD("java/lang/Thread", "eetop"));
    const int64_t *life = &FIELD_AT(int64_t, arg_object(args, 0), FIELD("java/lang/Thread", "eetop"));
    return INT_VALUE(__atomic_load_n(life, __ATOMIC_ACQUIRE) != 0);
}

static Value set_priority(Thread *thread, Slot *args)
{
    *jdk_thread_fields(arg_object(args, 0)).priority = arg_int(args, 1);
    return VOID_VALUE;
}

static Value set_native_name(Thread *thread, Slot *args)
{
    if (arg_object(args, 0) == thread->object && thread_was_started_by_java(thread)) {
        AUTO_FREE char *name = arg_text(args, 1);
        prctl(PR_SET_NAME, name);
    }
    return VOID_VALUE;
}

static Value holds_lock(Thread *thread, Slot *args)
{
    return INT_VALUE(arg_check_not_null(thread, args, 0) && monitor_is_held(thread, arg_object(args, 0)));
}

/* ---- Blocking ---- */

static Value yield(Thread *thread, Slot *args)
{
    yield_processor(thread);
    return VOID_VALUE;
}

static Value sleep_for(Thread *thread, int64_t timeout)
{
    step(thread, DEED_POLL);
    if (timeout < 0)
        THROW(thread, IllegalArgumentException, "timeout value is negative");
    else if (thread_sleep(thread, timeout) && timeout == 0)
        yield_processor(thread);
    return VOID_VALUE;
}

static Value sleep_millis(Thread *thread, Slot *args)
{
    int64_t millis = arg_long(args, 0);
    return sleep_for(thread, millis < 0 ? millis : timeout_of_millis(millis));
}

static Value sleep_nanos(Thread *thread, Slot *args)
{
    return sleep_for(thread, arg_long(args, 0));
}

static Value interrupt(Thread *thread, Slot *args)
{
    step(thread, DEED_UPDATE);
    thread_interrupt(arg_object(args, 0));
    return VOID_VALUE;
}

static int64_t timeout_until(int64_t epoch_millis)
{
    int64_t now_millis = program_epoch_nanos() / NANOS_PER_MILLI;
    return epoch_millis > now_millis ? timeout_of_millis(epoch_millis - now_millis) : 0;
}

/* park(boolean isAbsolute, long time): a time of day in milliseconds, or nanoseconds with 0 for ever. */
static Value park(Thread *thread, Slot *args)
{
    step(thread, DEED_POLL);
    int64_t time = arg_long(args, 2);
    if (arg_int(args, 1))
        thread_park(thread, timeout_until(time));
    else
        thread_park(thread, time ? MIN(time, FOREVER - 1) : FOREVER);
    return VOID_VALUE;
}

static Value unpark(Thread *thread, Slot *args)
{
    step(thread, DEED_UPDATE);
    const Object *target = arg_object(args, 1);
    if (target && class_is_subtype(class_of(target), vm->known.thread_class))
        thread_unpark(target);
    return VOID_VALUE;
}

/* ---- Stopping and suspending, which JDK 17 still has ---- */

static Value stop(Thread *thread, Slot *args)
{
    if (arg_object(args, 0) == thread->object) {
        thread->exception = arg_object(args, 1);
        return VOID_VALUE;
    }
    Thread *target = handshake_begin(thread, arg_object(args, 0));
    if (target)
        thread_throw_later(target, arg_object(args, 1));
    handshake_end(thread);
    return VOID_VALUE;
}

static Value set_suspended(Thread *thread, Slot *args, bool suspended)
{
    Thread *target = handshake_begin(thread, arg_object(args, 0));
    if (target)
        thread_set_suspended(target, suspended);
    handshake_end(thread);
    safepoint_poll(thread);
    return VOID_VALUE;
}

static Value suspend(Thread *thread, Slot *args)
{
    return set_suspended(thread, args, true);
}

static Value resume(Thread *thread, Slot *args)
{
    return set_suspended(thread, args, false);
}

/* ---- Looking at other threads ---- */

static Value get_threads(Thread *thread, Slot *args)
{
    jdk_start_service_threads(thread);
    Class *cls = class_array_of(thread, vm->known.thread_class);
    if (!cls)
        return VOID_VALUE;
    report_roll_call(thread, ACCESS_ACQUIRE);
    safepoint_begin(thread);
    int32_t count = 0;
    for (const Thread *other = threads_first(); other; other = other->next)
        count += thread_is_alive(other);
    Object *result = array_new(thread, cls, count);
    count = 0;
    for (const Thread *other = threads_first(); result && other; other = other->next)
        if (thread_is_alive(other))
            array_store_ref(result, count++, other->object);
    safepoint_end(thread);
    return OBJECT_VALUE(result);
}

/* An Object[] with the backtraces of an array of threads at one instant, and null for any not alive. */
static Object *capture_backtraces(Thread *thread, Object *targets)
{
    ROOT(thread, targets);
    Object *backtraces = array_new(thread, vm->known.object_array, array_length(targets));
    if (!backtraces)
        return NULL;
    ROOT(thread, backtraces);
    bool all_at_once = array_length(targets) > 1; /* JDK 17's getStackTrace asks for one. */
    if (all_at_once)
        safepoint_begin(thread);
    for (int32_t i = 0; i < array_length(targets) && !thread->exception; i++) {
        if (!array_load_ref(targets, i))
            continue;
        const Thread *target = handshake_begin(thread, array_load_ref(targets, i));
        Object *backtrace =
            target ? backtrace_capture(thread, stack_walk_carrier(target), INT32_MAX, true) : NULL;
        handshake_end(thread);
        array_store_ref(backtraces, i, backtrace);
    }
    if (all_at_once)
        safepoint_end(thread);
    return thread->exception ? NULL : backtraces;
}

static Value dump_threads(Thread *thread, Slot *args)
{
    Class *trace_class = stack_trace_class(thread);
    Class *result_class = trace_class ? class_array_of(thread, trace_class) : NULL;
    Object *backtraces = result_class ? capture_backtraces(thread, arg_object(args, 0)) : NULL;
    if (!backtraces)
        return VOID_VALUE;
    ROOT(thread, backtraces);
    Object *result = array_new(thread, result_class, array_length(backtraces));
    ROOT(thread, result);
    for (int32_t i = 0; i < array_length(backtraces) && !thread->exception; i++) {
        Object *backtrace = array_load_ref(backtraces, i);
        Object *trace = backtrace ? stack_trace_new(thread, backtrace) : NULL;
        array_store_ref(result, i, trace);
    }
    return OBJECT_VALUE(thread->exception ? NULL : result);
}

/* The frames of a platform thread, or of a virtual thread that is mounted; else none. */
static StackWalk walk_of_object(const Object *object)
{
    const Thread *target = thread_of_object(object);
    if (target)
        return stack_walk_carrier(target);
    target = thread_carrying(object);
    return target ? stack_walk_current(target) : (StackWalk){0};
}

static Value get_stack_trace(Thread *thread, Slot *args)
{
    bool is_running = handshake_begin(thread, arg_object(args, 0));
    StackWalk walk = is_running ? walk_of_object(arg_object(args, 0)) : (StackWalk){0};
    Object *backtrace = walk.method ? backtrace_capture(thread, walk, backtrace_limit(), false) : NULL;
    handshake_end(thread);
    return OBJECT_VALUE(backtrace ? stack_trace_new(thread, backtrace) : NULL);
}

/* ---- Scoped values ---- */

static Value scoped_value_cache(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(thread->scoped_value_cache);
}

static Value set_scoped_value_cache(Thread *thread, Slot *args)
{
    thread->scoped_value_cache = arg_object(args, 0);
    return VOID_VALUE;
}

/* The bindings are the first argument of the newest runWith. */
static Value find_scoped_value_bindings(Thread *thread, Slot *args)
{
    for (StackWalk walk = stack_walk_current(thread); walk.method; stack_walk_next(&walk)) {
        const Class *cls = walk.method->owner;
        if (walk.method->name == SYMBOL("runWith") && cls->loader == vm->boot_loader &&
            (cls == vm->known.thread_class || cls->name == SYMBOL("java/lang/ScopedValue$Carrier")))
            return OBJECT_VALUE(ref_decode(stack_walk_local(&walk, 1)));
    }
    return OBJECT_VALUE(NULL);
}

static const Builtin thread_methods[] = {
    {"currentThread", NULL, current_thread},
    {"currentCarrierThread", NULL, current_carrier_thread},
    {"setCurrentThread", NULL, set_current_thread},
    {"getNextThreadIdOffset", NULL, next_thread_id_address},
    {"start0", NULL, start},
    {"isAlive", NULL, is_alive},
    {"setPriority0", NULL, set_priority},
    {"setNativeName", NULL, set_native_name},
    {"holdsLock", NULL, holds_lock},
    {"yield", NULL, yield},
    {"yield0", NULL, yield},
    {"sleep", NULL, sleep_millis},
    {"sleep0", NULL, sleep_nanos},
    {"sleepNanos0", NULL, sleep_nanos},
    {"interrupt0", NULL, interrupt},
    {"clearInterruptEvent", NULL, NULL},
    {"stop0", NULL, stop},
    {"suspend0", NULL, suspend},
    {"resume0", NULL, resume},
    {"getThreads", NULL, get_threads},
    {"dumpThreads", NULL, dump_threads},
    {"getStackTrace0", NULL, get_stack_trace},
    {"scopedValueCache", NULL, scoped_value_cache},
    {"setScopedValueCache", NULL, set_scoped_value_cache},
    {"findScopedValueBindings", NULL, find_scoped_value_bindings},
    {"ensureMaterializedForStackWalk", NULL, NULL},
    {0},
};

const BuiltinClass thread_builtins[] = {
    {"java/lang/Thread", thread_methods},
    {"jdk/internal/misc/Unsafe", METHODS({"park", NULL, park}, {"unpark", NULL, unpark})},
    {"sun/management/ThreadImpl", METHODS({"getThreads", NULL, get_threads})},
    {0},
};
