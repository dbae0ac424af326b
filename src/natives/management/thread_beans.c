/* thread_beans.c: sun.management.ThreadImpl, which is behind ThreadMXBean. */
#include "../builtin.h"
#include "../stack_trace.h"
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread/inspection.h"

#define THREAD_INFO "java/lang/management/ThreadInfo"

/* Bits of ThreadInfo's state, beside the thread's status. */
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

/* All three are always measured. These say only whether they are reported. */
static _Atomic bool contention_enabled, cpu_time_enabled = true, allocation_enabled = true;

/* ---- Finding threads by id, at a safepoint ---- */

static int compare_ids(const void *first, const void *second)
{
    int64_t a = thread_id(*(Thread *const *)first), b = thread_id(*(Thread *const *)second);
    return (a > b) - (a < b);
}

/* The live threads, by ascending id. */
typedef struct Roster {
    Thread **threads;
    size_t count;
} Roster;

static Roster roster_take(void)
{
    Buffer list = {0};
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread_is_alive(thread))
            buffer_append(&list, &thread, sizeof(Thread *));
    Roster roster = {(Thread **)list.data, list.size / sizeof(Thread *)};
    if (roster.count)
        qsort(roster.threads, roster.count, sizeof(Thread *), compare_ids);
    return roster;
}

static Thread *roster_find(const Roster *roster, int64_t id)
{
    size_t low = 0, high = roster->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (thread_id(roster->threads[middle]) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < roster->count && thread_id(roster->threads[low]) == id ? roster->threads[low] : NULL;
}

/* ---- Times and allocation ---- */

typedef int64_t Measure(const Thread *thread);

static int64_t total_time(const Thread *thread)
{
    return thread_cpu_nanos(thread, false);
}

static int64_t user_time(const Thread *thread)
{
    return thread_cpu_nanos(thread, true);
}

static int64_t allocation(const Thread *thread)
{
    return (int64_t)heap_allocated_bytes(thread);
}

/* Id 0 is the calling thread. */
static Value measure_one(Thread *thread, int64_t id, Measure *measure)
{
    if (id == 0)
        return LONG_VALUE(measure(thread));
    safepoint_begin(thread);
    Roster roster = roster_take();
    const Thread *target = roster_find(&roster, id);
    int64_t result = target ? measure(target) : -1;
    safepoint_end(thread);
    free(roster.threads);
    return LONG_VALUE(result);
}

/* The arguments are (long[] ids, long[] results). */
static Value measure_many(Thread *thread, const Slot *args, Measure *measure)
{
    safepoint_begin(thread);
    Roster roster = roster_take();
    const Object *ids = arg_object(args, 0);
    for (int32_t i = 0; i < array_length(ids); i++) {
        const Thread *target = roster_find(&roster, ELEMENTS(int64_t, ids)[i]);
        ELEMENTS(int64_t, arg_object(args, 1))[i] = target ? measure(target) : -1;
    }
    safepoint_end(thread);
    free(roster.threads);
    return VOID_VALUE;
}

#define DEFINE_MEASURES(measure) \
    static Value measure##_of_one(Thread *thread, Slot *args) \
    { \
        return measure_one(thread, arg_long(args, 0), measure); \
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
        total += thread_is_alive(other) ? allocation(other) : 0;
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

/* ---- ThreadInfo ----
 *
 * Its constructor is Java, which cannot run at a safepoint. So each thread is first recorded as a Sample,
 * whose objects are a row of an Object[]. */

enum { PART_THREAD, PART_BLOCKER, PART_OWNER, PART_BACKTRACE, PART_MONITORS, PART_DEPTHS, PART_LOCKS, PARTS };

typedef struct Sample {
    int32_t state;
    Contention contention;
} Sample;

typedef struct Survey {
    Object *ids; /* NULL for all threads. */
    int max_depth;
    bool with_monitors, with_synchronizers;
    int32_t count;
    Sample *samples;
    Object *parts;
} Survey;

static void set_part(const Survey *survey, int32_t row, int part, const Object *object)
{
    array_store_ref(survey->parts, row * PARTS + part, object);
}

static Object *get_part(const Survey *survey, int32_t row, int part)
{
    return array_load_ref(survey->parts, row * PARTS + part);
}

/* Counts the monitors that the newest `max_depth` frames hold, and those of JNI, whose depth is -1. Stores
 * them too unless `monitors` is NULL. */
static int32_t list_monitors(const Thread *target, int max_depth, Object *monitors, Object *depths)
{
    const FrameStack *stack = &target->frames;
    StackWalk walk = stack_walk_carrier(target);
    int32_t count = 0, index = 0;
    for (uint32_t i = stack->lock_count; i-- > 0;) {
        const LockRecord *record = &stack->locks[i];
        for (; walk.method && (walk.scope || frame_depth(stack, walk.frame) > record->depth); index++)
            stack_walk_next(&walk);
        bool in_trace = walk.method && frame_depth(stack, walk.frame) == record->depth && index < max_depth;
        if (!lock_record_is_owned(target, record) || (record->depth && !in_trace))
            continue;
        if (monitors) {
            array_store_ref(monitors, count, ref_decode(record->object));
            ELEMENTS(int32_t, depths)[count] = in_trace ? index : -1;
        }
        count++;
    }
    return count;
}

static bool sample_monitors(Thread *thread, const Survey *survey, int32_t row, const Thread *target)
{
    int32_t count = list_monitors(target, survey->max_depth, NULL, NULL);
    Object *monitors = array_new(thread, vm->known.object_array, count);
    set_part(survey, row, PART_MONITORS, monitors);
    Object *depths = monitors ? array_new(thread, vm->known.int_array, count) : NULL;
    set_part(survey, row, PART_DEPTHS, depths);
    if (depths)
        list_monitors(target, survey->max_depth, get_part(survey, row, PART_MONITORS), depths);
    return depths;
}

/* All the synchronizers that have owners. They are counted and found again, since allocating may move them.
 */
static Object *owned_synchronizers(Thread *thread)
{
    AUTO_BUFFER found = {0};
    synchronizers_find(&found);
    Object *all = array_new(thread, vm->known.object_array, (int32_t)(found.size / sizeof(Object *)));
    if (all && found.size) {
        found.size = 0;
        synchronizers_find(&found);
        for (int32_t i = 0; i < MIN(array_length(all), (int32_t)(found.size / sizeof(Object *))); i++)
            array_store_ref(all, i, ((Object **)found.data)[i]);
    }
    return all;
}

/* Counts those of them that a thread owns, and stores them too unless `owned` is NULL. */
static int32_t list_synchronizers(const Thread *target, const Object *all, Object *owned)
{
    int32_t count = 0;
    for (int32_t i = 0; i < array_length(all); i++) {
        const Object *synchronizer = array_load_ref(all, i);
        if (!synchronizer || synchronizer_owner(synchronizer) != target->object)
            continue;
        if (owned)
            array_store_ref(owned, count, synchronizer);
        count++;
    }
    return count;
}

static bool sample_thread(Thread *thread, Survey *survey, int32_t row, const Thread *target,
                          Object *synchronizers)
{
    ROOT(thread, synchronizers);
    survey->samples[row] = (Sample){
        .state = (int32_t)thread_status(target) | (target->mode == MODE_NATIVE ? STATE_IN_NATIVE : 0) |
                 (target->poll & POLL_SUSPEND ? STATE_SUSPENDED : 0),
        .contention = thread_contention(target),
    };
    const Thread *owner = thread_blocker_owner(target);
    set_part(survey, row, PART_THREAD, target->object);
    set_part(survey, row, PART_BLOCKER, thread_blocker(target));
    set_part(survey, row, PART_OWNER, owner ? owner->object : NULL);
    Object *backtrace = backtrace_capture(thread, stack_walk_carrier(target), survey->max_depth, true);
    set_part(survey, row, PART_BACKTRACE, backtrace);
    if (!backtrace || (survey->with_monitors && !sample_monitors(thread, survey, row, target)))
        return false;
    if (!synchronizers)
        return true;
    Object *owned =
        array_new(thread, vm->known.object_array, list_synchronizers(target, synchronizers, NULL));
    set_part(survey, row, PART_LOCKS, owned);
    if (owned)
        list_synchronizers(target, synchronizers, owned);
    return owned;
}

static void sample_threads(Thread *thread, Survey *survey, const Roster *roster)
{
    survey->count = survey->ids ? array_length(survey->ids) : (int32_t)roster->count;
    survey->samples = checked_calloc((size_t)survey->count + 1, sizeof(Sample));
    survey->parts =
        array_new(thread, vm->known.object_array, (int32_t)MIN((int64_t)survey->count * PARTS, INT32_MAX));
    Object *synchronizers = survey->parts && survey->with_synchronizers ? owned_synchronizers(thread) : NULL;
    ROOT(thread, synchronizers);
    for (int32_t row = 0; row < survey->count && !thread->exception; row++) {
        const Thread *target =
            survey->ids ? roster_find(roster, ELEMENTS(int64_t, survey->ids)[row]) : roster->threads[row];
        if (target)
            sample_thread(thread, survey, row, target, synchronizers);
    }
}

static Value reported_millis(int64_t nanos)
{
    return LONG_VALUE(contention_enabled ? nanos / 1000000 : -1);
}

static Object *thread_info_new(Thread *thread, const Survey *survey, int32_t row)
{
    Object *trace = stack_trace_new(thread, get_part(survey, row, PART_BACKTRACE));
    if (!trace)
        return NULL;
    const Contention *contention = &survey->samples[row].contention;
#define PART(name) OBJECT_VALUE(get_part(survey, row, PART_##name))
    return CALL(thread, THREAD_INFO, "<init>",
                "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                PART(THREAD), INT_VALUE(survey->samples[row].state), PART(BLOCKER), PART(OWNER),
                LONG_VALUE(contention->blocked_count), reported_millis(contention->blocked_nanos),
                LONG_VALUE(contention->waited_count), reported_millis(contention->waited_nanos),
                OBJECT_VALUE(trace), PART(MONITORS), PART(DEPTHS), PART(LOCKS))
        .l;
#undef PART
}

/* Fills `infos`, or a new array if that is NULL. */
static Object *survey_threads(Thread *thread, Survey survey, Object *infos)
{
    ROOT(thread, infos);
    ROOT_AT(thread, ids, &survey.ids);
    ROOT_AT(thread, parts, &survey.parts);
    safepoint_begin(thread);
    Roster roster = roster_take();
    sample_threads(thread, &survey, &roster);
    safepoint_end(thread);
    free(roster.threads);
    if (!infos && !thread->exception) {
        Class *cls = class_load_boot(thread, "[L" THREAD_INFO ";");
        infos = cls ? array_new(thread, cls, survey.count) : NULL;
    }
    for (int32_t row = 0; row < survey.count && !thread->exception; row++) {
        Object *info = get_part(&survey, row, PART_THREAD) ? thread_info_new(thread, &survey, row) : NULL;
        array_store_ref(infos, row, info);
    }
    free(survey.samples);
    return thread->exception ? NULL : infos;
}

/* getThreadInfo1(long[] ids, int maxDepth, ThreadInfo[] result), where a depth of -1 has no limit. */
static Value get_thread_infos(Thread *thread, Slot *args)
{
    Survey survey = {.ids = arg_object(args, 0),
                     .max_depth = arg_int(args, 1) < 0 ? INT32_MAX : arg_int(args, 1)};
    survey_threads(thread, survey, arg_object(args, 2));
    return VOID_VALUE;
}

static Value dump_threads(Thread *thread, Slot *args)
{
    Survey survey = {.ids = arg_object(args, 0),
                     .with_monitors = arg_int(args, 1),
                     .with_synchronizers = arg_int(args, 2),
                     .max_depth = arg_int(args, 3)};
    return OBJECT_VALUE(survey_threads(thread, survey, NULL));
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
    Thread **members = (Thread **)cycles.data;
    int32_t count = 0;
    for (size_t i = 0; i < cycles.size / sizeof(Thread *); i++)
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
    {"getThreadInfo1", NULL, get_thread_infos},
    {"dumpThreads0", NULL, dump_threads},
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
