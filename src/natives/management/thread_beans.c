/* thread_beans.c: ThreadMXBean's times, counts and deadlocks. Its ThreadInfos are in thread_info.c. */
#include "cjvm/jdk.h"
#include "management.h"

#include "cjvm/thread/inspection.h"

/* Contention, processor time and allocation are always measured. These say only which are reported. */
_Atomic bool contention_enabled;
static _Atomic bool cpu_time_enabled = true, allocation_enabled = true;

/* ---- Times and allocation ---- */

/* Each gives -1 unless a live platform thread has the id. Id 0 is the calling thread. */
typedef int64_t Measure(Thread *thread, int64_t id);

static int64_t total_time(Thread *thread, int64_t id)
{
    return id ? census_cpu_nanos(id, false) : thread_cpu_nanos(thread, false);
}

static int64_t user_time(Thread *thread, int64_t id)
{
    return id ? census_cpu_nanos(id, true) : thread_cpu_nanos(thread, true);
}

static int64_t allocation(Thread *thread, int64_t id)
{
    Object *object = id ? census_find(id) : thread->object;
    if (!object || object == thread->object)
        return object ? (int64_t)heap_allocated_bytes(thread) : -1;
    const Thread *target = handshake_begin(thread, object);
    int64_t bytes = target ? (int64_t)heap_allocated_bytes(target) : -1;
    handshake_end(thread);
    return bytes;
}

/* The arguments are (long[] ids, long[] results). */
static Value measure_many(Thread *thread, const Slot *args, Measure *measure)
{
    for (int32_t i = 0; i < array_length(arg_object(args, 0)); i++) {
        int64_t result = measure(thread, ELEMENTS(int64_t, arg_object(args, 0))[i]);
        ELEMENTS(int64_t, arg_object(args, 1))[i] = result;
    }
    return VOID_VALUE;
}

#define DEFINE_MEASURES(measure) \
    static Value measure##_of_one(Thread *thread, Slot *args) \
    { \
        return LONG_VALUE(measure(thread, arg_long(args, 0))); \
    } \
    static Value measure##_of_many(Thread *thread, Slot *args) \
    { \
        return measure_many(thread, args, measure); \
    }

DEFINE_MEASURES(total_time)
DEFINE_MEASURES(user_time)
DEFINE_MEASURES(allocation)

static Value allocation_of_all(Thread *thread, Slot *args)
{
    safepoint_begin(thread);
    int64_t total = census_take().ended_allocation;
    for (const Thread *other = threads_first(); other; other = other->next)
        total += thread_is_alive(other) ? (int64_t)heap_allocated_bytes(other) : 0;
    safepoint_end(thread);
    return LONG_VALUE(total);
}

/* The JDK only ever asks this for all threads. */
static Value reset_contention_times(Thread *thread, Slot *args)
{
    safepoint_begin(thread);
    for (Thread *other = threads_first(); other; other = other->next)
        thread_reset_contention_times(other);
    safepoint_end(thread);
    return VOID_VALUE;
}

/* ---- Deadlocks ---- */

static Value find_deadlocked(Thread *thread, bool with_synchronizers)
{
    Class *cls = class_array_of(thread, vm->known.thread_class);
    if (!cls)
        return VOID_VALUE;
    AUTO_BUFFER cycles = {0};
    safepoint_begin(thread);
    deadlocks_find(with_synchronizers, &cycles);
    Thread **members = ITEMS(Thread *, cycles);
    int32_t count = 0;
    for (size_t i = 0; i < ITEM_COUNT(Thread *, cycles); i++)
        if (members[i])
            members[count++] = members[i];
    Object *result = count ? array_new(thread, cls, count) : NULL;
    for (int32_t i = 0; result && i < count; i++)
        array_store_ref(result, i, members[i]->object);
    safepoint_end(thread);
    return OBJECT_VALUE(result);
}

static Value find_monitor_deadlocks(Thread *thread, Slot *args)
{
    return find_deadlocked(thread, false);
}

static Value find_all_deadlocks(Thread *thread, Slot *args)
{
    return find_deadlocked(thread, true);
}

/* ---- Switches and counts ---- */

#define DEFINE_SWITCH(name) \
    static Value get_##name(Thread *thread, Slot *args) \
    { \
        return INT_VALUE(name); \
    } \
    static Value set_##name(Thread *thread, Slot *args) \
    { \
        (name) = arg_int(args, 0); \
        return VOID_VALUE; \
    }

DEFINE_SWITCH(contention_enabled)
DEFINE_SWITCH(cpu_time_enabled)
DEFINE_SWITCH(allocation_enabled)

#define DEFINE_COUNT(name) \
    static Value count_##name(Thread *thread, Slot *args) \
    { \
        jdk_start_service_threads(thread); \
        return LONG_VALUE(census_take().name); \
    }

DEFINE_COUNT(started)
DEFINE_COUNT(live)
DEFINE_COUNT(daemons)
DEFINE_COUNT(peak)

static Value reset_peak(Thread *thread, Slot *args)
{
    census_reset_peak();
    return VOID_VALUE;
}

static const Builtin thread_impl_methods[] = {
    {"findMonitorDeadlockedThreads0", NULL, find_monitor_deadlocks},
    {"findDeadlockedThreads0", NULL, find_all_deadlocks},
    {"getThreadTotalCpuTime0", NULL, total_time_of_one},
    {"getThreadTotalCpuTime1", NULL, total_time_of_many},
    {"getThreadUserCpuTime0", NULL, user_time_of_one},
    {"getThreadUserCpuTime1", NULL, user_time_of_many},
    {"getThreadAllocatedMemory0", NULL, allocation_of_one},
    {"getThreadAllocatedMemory1", NULL, allocation_of_many},
    {"getTotalThreadAllocatedMemory", NULL, allocation_of_all},
    {"setThreadContentionMonitoringEnabled0", NULL, set_contention_enabled},
    {"setThreadCpuTimeEnabled0", NULL, set_cpu_time_enabled},
    {"setThreadAllocatedMemoryEnabled0", NULL, set_allocation_enabled},
    {"resetContentionTimes0", NULL, reset_contention_times},
    {"resetPeakThreadCount0", NULL, reset_peak},
    {0},
};

static const Builtin vm_management_methods[] = {
    {"isThreadContentionMonitoringEnabled", NULL, get_contention_enabled},
    {"isThreadCpuTimeEnabled", NULL, get_cpu_time_enabled},
    {"isThreadAllocatedMemoryEnabled", NULL, get_allocation_enabled},
    {"getTotalThreadCount", NULL, count_started},
    {"getLiveThreadCount", NULL, count_live},
    {"getDaemonThreadCount", NULL, count_daemons},
    {"getPeakThreadCount", NULL, count_peak},
    {0},
};

const BuiltinClass thread_beans_builtins[] = {
    {"sun/management/ThreadImpl", thread_impl_methods},
    {"sun/management/VMManagementImpl", vm_management_methods},
    {0},
};
