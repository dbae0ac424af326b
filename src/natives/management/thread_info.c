/* thread_info.c: java.lang.management.ThreadInfo: what some threads were doing at one instant.
 *
 * Its constructor is Java, which cannot run while they are stopped. So each thread is first recorded as a
 * Sample, whose objects are a row of an Object[]. */
#include "cjvm/jdk.h"
#include "cjvm/natives/stack_trace.h"
#include "management.h"

#include "cjvm/thread/inspection.h"

#define THREAD_INFO "java/lang/management/ThreadInfo"

/* Bits of ThreadInfo's state, beside the thread's status. */
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

enum { PART_THREAD, PART_BLOCKER, PART_OWNER, PART_BACKTRACE, PART_MONITORS, PART_DEPTHS, PART_LOCKS, PARTS };

typedef struct Sample {
    int32_t state;
    Contention contention;
} Sample;

typedef struct ThreadSurvey {
    Object *ids; /* NULL for all threads. */
    int max_depth;
    bool with_monitors, with_synchronizers;
    int32_t count;
    Sample *samples;
    Object *parts;
} ThreadSurvey;

static void set_part(const ThreadSurvey *survey, int32_t row, int part, const Object *object)
{
    array_store_ref(survey->parts, row * PARTS + part, object);
}

static Object *get_part(const ThreadSurvey *survey, int32_t row, int part)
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
        if (ref_decode(record->object) == thread_awaited_monitor(target) || (record->depth && !in_trace))
            continue;
        if (monitors) {
            array_store_ref(monitors, count, ref_decode(record->object));
            ELEMENTS(int32_t, depths)[count] = in_trace ? index : -1;
        }
        count++;
    }
    return count;
}

static bool sample_monitors(Thread *thread, const ThreadSurvey *survey, int32_t row, const Thread *target)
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

static int64_t owner_id(const Object *synchronizer)
{
    return thread_object_id(synchronizer_owner(synchronizer));
}

static int compare_owners(const void *first, const void *second)
{
    int64_t one = owner_id(*(Object *const *)first), other = owner_id(*(Object *const *)second);
    return COMPARE(one, other);
}

/* All the synchronizers that have owners, by ascending owner_id, and then nulls. They are found twice, since
 * allocating may move or free them. */
static Object *owned_synchronizers(Thread *thread)
{
    AUTO_BUFFER found = {0};
    synchronizers_find(&found);
    Object *all = array_new(thread, vm->known.object_array, (int32_t)ITEM_COUNT(Object *, found));
    if (!all || !found.size)
        return all;
    found.size = 0;
    synchronizers_find(&found);
    qsort(found.data, ITEM_COUNT(Object *, found), sizeof(Object *), compare_owners);
    for (int32_t i = 0; i < MIN(array_length(all), (int32_t)ITEM_COUNT(Object *, found)); i++)
        array_store_ref(all, i, ITEMS(Object *, found)[i]);
    return all;
}

/* How many of those have an owner whose id is below `id`. */
static int32_t count_owned_below(const Object *all, int64_t id)
{
    int32_t low = 0;
    for (int32_t high = array_length(all); low < high;) {
        int32_t middle = low + (high - low) / 2;
        const Object *synchronizer = array_load_ref(all, middle);
        if (synchronizer && owner_id(synchronizer) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool sample_thread(Thread *thread, ThreadSurvey *survey, int32_t row, const Thread *target,
                          Object *synchronizers)
{
    ROOT(thread, synchronizers);
    /* A carrier is shown as waiting for its virtual thread, whatever that is doing. */
    const Object *mounted = target->current != target->object ? target->current : NULL;
    survey->samples[row] = (Sample){
        .state = (int32_t)(mounted ? STATUS_WAITING : thread_status(target)) |
                 (thread_is_in_native(target) ? STATE_IN_NATIVE : 0) |
                 (target->poll & POLL_SUSPEND ? STATE_SUSPENDED : 0),
        .contention = thread_contention(target),
    };
    set_part(survey, row, PART_THREAD, target->object);
    set_part(survey, row, PART_BLOCKER, mounted ? mounted : thread_blocker(target));
    set_part(survey, row, PART_OWNER, mounted ? mounted : thread_blocker_owner(target));
    Object *backtrace = backtrace_capture(thread, stack_walk_carrier(target), survey->max_depth, true);
    set_part(survey, row, PART_BACKTRACE, backtrace);
    if (!backtrace || (survey->with_monitors && !sample_monitors(thread, survey, row, target)))
        return false;
    if (!synchronizers)
        return true;
    int32_t first = count_owned_below(synchronizers, thread_id(target));
    int32_t count = count_owned_below(synchronizers, thread_id(target) + 1) - first;
    Object *owned = array_new(thread, vm->known.object_array, count);
    set_part(survey, row, PART_LOCKS, owned);
    for (int32_t i = 0; owned && i < count; i++)
        array_store_ref(owned, i, array_load_ref(synchronizers, first + i));
    return owned;
}

/* `targets` has a Thread * for each row, which is stopped, or NULL. */
static void sample_threads(Thread *thread, ThreadSurvey *survey, const Buffer *targets)
{
    survey->count = (int32_t)ITEM_COUNT(Thread *, *targets);
    survey->samples = checked_calloc((size_t)survey->count + 1, sizeof(Sample));
    survey->parts =
        array_new(thread, vm->known.object_array, (int32_t)MIN((int64_t)survey->count * PARTS, INT32_MAX));
    Object *synchronizers = survey->parts && survey->with_synchronizers ? owned_synchronizers(thread) : NULL;
    ROOT(thread, synchronizers);
    for (int32_t row = 0; row < survey->count && !thread->exception; row++)
        if (ITEMS(Thread *, *targets)[row])
            sample_thread(thread, survey, row, ITEMS(Thread *, *targets)[row], synchronizers);
}

static void sample_at_safepoint(Thread *thread, ThreadSurvey *survey)
{
    AUTO_BUFFER targets = {0};
    safepoint_begin(thread);
    monitor_owners_find();
    for (int32_t i = 0; survey->ids && i < array_length(survey->ids); i++) {
        const Object *object = census_find(ELEMENTS(int64_t, survey->ids)[i]);
        buffer_append(&targets, &(Thread *){object ? thread_of_object(object) : NULL}, sizeof(Thread *));
    }
    for (Thread *each = threads_first(); !survey->ids && each; each = each->next)
        if (thread_is_alive(each))
            buffer_append(&targets, &each, sizeof(Thread *));
    sample_threads(thread, survey, &targets);
    safepoint_end(thread);
}

static void sample_in_handshake(Thread *thread, ThreadSurvey *survey, int64_t id)
{
    Object *object = census_find(id);
    if (!object)
        return;
    Thread *target = handshake_begin(thread, object);
    if (target)
        monitor_owner_find(thread, target);
    AUTO_BUFFER targets = {0};
    buffer_append(&targets, &target, sizeof(Thread *));
    sample_threads(thread, survey, &targets);
    handshake_end(thread);
}

static Value reported_millis(int64_t nanos)
{
    return LONG_VALUE(contention_enabled ? nanos / NANOS_PER_MILLI : -1);
}

static Object *thread_info_new(Thread *thread, const ThreadSurvey *survey, int32_t row)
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
static Object *survey_threads(Thread *thread, ThreadSurvey survey, Object *infos)
{
    ROOT(thread, infos);
    ROOT_AT(thread, ids, &survey.ids);
    ROOT_AT(thread, parts, &survey.parts);
    /* Synchronizers are found by a search of the heap, which needs a safepoint. */
    if (survey.ids && array_length(survey.ids) == 1 && !survey.with_synchronizers)
        sample_in_handshake(thread, &survey, ELEMENTS(int64_t, survey.ids)[0]);
    else
        sample_at_safepoint(thread, &survey);
    if (!infos && !thread->exception)
        infos = boot_array_new(thread, "[L" THREAD_INFO ";",
                               survey.ids ? array_length(survey.ids) : survey.count);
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
    ThreadSurvey survey = {.ids = arg_object(args, 0),
                           .max_depth = arg_int(args, 1) < 0 ? INT32_MAX : arg_int(args, 1)};
    survey_threads(thread, survey, arg_object(args, 2));
    return VOID_VALUE;
}

static Value dump_threads(Thread *thread, Slot *args)
{
    jdk_start_service_threads(thread);
    ThreadSurvey survey = {.ids = arg_object(args, 0),
                           .with_monitors = arg_int(args, 1),
                           .with_synchronizers = arg_int(args, 2),
                           .max_depth = arg_int(args, 3)};
    return OBJECT_VALUE(survey_threads(thread, survey, NULL));
}

const BuiltinClass thread_info_builtins[] = {
    {"sun/management/ThreadImpl",
     METHODS({"getThreadInfo1", NULL, get_thread_infos}, {"dumpThreads0", NULL, dump_threads})},
    {0},
};
