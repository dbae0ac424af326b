/* memory_beans.c: the beans for memory pools and collectors.
 *
 * They have the names of the JDK's serial collector, whose spaces are the same, so that tools know them. */
#include "management.h"

#include "cjvm/interpreter.h"

#define HELPER "sun/management/ManagementFactoryHelper"
#define POOL "java/lang/management/MemoryPoolMXBean"
#define MANAGER "java/lang/management/MemoryManagerMXBean"

/* The collectors are the first managers. */
enum { METASPACE_MANAGER = COLLECTION_KINDS, MANAGER_COUNT };
enum { YOUNG_AREAS = 1 << AREA_EDEN | 1 << AREA_SURVIVOR, HEAP_AREAS = YOUNG_AREAS | 1 << AREA_OLD };

static const char *const pool_names[AREA_COUNT] = {"Eden Space", "Survivor Space", "Tenured Gen",
                                                   "Metaspace"};
static const char *const manager_names[MANAGER_COUNT] = {"Copy", "MarkSweepCompact", "Metaspace Manager"};
static const unsigned managed_areas[MANAGER_COUNT] = {YOUNG_AREAS, HEAP_AREAS, 1 << AREA_METASPACE};

static _Atomic Handle pools[AREA_COUNT], managers[MANAGER_COUNT];

/* ---- Making the beans ---- */

/* If threads race to make a bean, the first one's counts. */
static Object *publish(_Atomic Handle *cell, Object *bean)
{
    if (!bean)
        return NULL;
    Handle absent = NULL, handle = handle_new(bean);
    if (!atomic_compare_exchange_strong(cell, &absent, handle))
        handle_free(handle);
    return ref_decode(**cell);
}

/* A threshold starts at 0, or at -1 if the pool has none of that kind. */
static Object *pool_bean(Thread *thread, int area)
{
    if (pools[area])
        return ref_decode(*pools[area]);
    Object *name = string_from_utf8(thread, pool_names[area]);
    if (!name)
        return NULL;
    bool in_heap = HEAP_AREAS >> area & 1, young = YOUNG_AREAS >> area & 1;
    return publish(&pools[area], CALL(thread, HELPER, "createMemoryPool", "(Ljava/lang/String;ZJJ)L" POOL ";",
                                      OBJECT_VALUE(name), INT_VALUE(in_heap), LONG_VALUE(young ? -1 : 0),
                                      LONG_VALUE(in_heap ? 0 : -1))
                                     .l);
}

static Object *manager_new(Thread *thread, int manager)
{
    /* A runtime image may lack the module with the extended beans. */
    bool extended = class_try_load(thread, vm->boot_loader, SYMBOL(COLLECTOR_IMPL));
    Value name = OBJECT_VALUE(thread->exception ? NULL : string_from_utf8(thread, manager_names[manager]));
    if (!name.l)
        return NULL;
    if (manager == METASPACE_MANAGER)
        return CALL(thread, "sun/management/MemoryManagerImpl", "<init>", "(Ljava/lang/String;)V", name).l;
    if (extended)
        return CALL(thread, COLLECTOR_IMPL, "<init>", "(Ljava/lang/String;)V", name).l;
    return CALL(thread, "sun/management/GarbageCollectorImpl", "<init>", "(Ljava/lang/String;)V", name).l;
}

static Object *manager_bean(Thread *thread, int manager)
{
    return managers[manager] ? ref_decode(*managers[manager])
                             : publish(&managers[manager], manager_new(thread, manager));
}

Object *collector_bean(CollectionKind kind)
{
    return ref_decode(*managers[kind]);
}

static int bean_index(_Atomic Handle *beans, const Object *bean)
{
    int index = 0;
    while (!beans[index] || ref_decode(*beans[index]) != bean)
        index++;
    return index;
}

Area pool_area(const Object *pool)
{
    return bean_index(pools, pool);
}

CollectionKind collector_kind(const Object *collector)
{
    return bean_index(managers, collector);
}

/* The beans whose bits are set. */
static Value bean_array(Thread *thread, const char *array_class, Object *(*bean_of)(Thread *, int),
                        unsigned set)
{
    Object *array = boot_array_new(thread, array_class, __builtin_popcount(set));
    ROOT(thread, array);
    for (int32_t i = 0; array && set; i++, set &= set - 1) {
        Object *bean = bean_of(thread, __builtin_ctz(set));
        if (!bean)
            return VOID_VALUE;
        array_store_ref(array, i, bean);
    }
    return OBJECT_VALUE(array);
}

static Value all_pools(Thread *thread, Slot *args)
{
    return bean_array(thread, "[L" POOL ";", pool_bean, (1 << AREA_COUNT) - 1);
}

static Value all_managers(Thread *thread, Slot *args)
{
    return bean_array(thread, "[L" MANAGER ";", manager_bean, (1 << MANAGER_COUNT) - 1);
}

static Value pools_of_manager(Thread *thread, Slot *args)
{
    return bean_array(thread, "[L" POOL ";", pool_bean,
                      managed_areas[bean_index(managers, arg_object(args, 0))]);
}

static Value managers_of_pool(Thread *thread, Slot *args)
{
    unsigned set = 0;
    for (int manager = 0; manager < MANAGER_COUNT; manager++)
        set |= (managed_areas[manager] >> pool_area(arg_object(args, 0)) & 1) << manager;
    return bean_array(thread, "[L" MANAGER ";", manager_bean, set);
}

/* ---- Usage ---- */

/* SIZE_MAX, for no limit, becomes Java's -1. The constructor insists on used <= committed <= max. */
static Object *usage_new(Thread *thread, size_t initial, Usage usage, size_t max)
{
    size_t committed = MAX(usage.used, usage.committed);
    return CALL(thread, "java/lang/management/MemoryUsage", "<init>", "(JJJJ)V", LONG_VALUE((int64_t)initial),
                LONG_VALUE((int64_t)usage.used), LONG_VALUE((int64_t)committed),
                LONG_VALUE((int64_t)MAX(max, committed)))
        .l;
}

Object *memory_usage_new(Thread *thread, Area area, Usage usage)
{
    AreaStatistics statistics = heap_area_statistics(area);
    return usage_new(thread, statistics.initial, usage, statistics.max);
}

static Value pool_usage(Thread *thread, Slot *args)
{
    Area area = pool_area(arg_object(args, 0));
    return OBJECT_VALUE(memory_usage_new(thread, area, heap_area_statistics(area).now));
}

static Value pool_peak_usage(Thread *thread, Slot *args)
{
    Area area = pool_area(arg_object(args, 0));
    return OBJECT_VALUE(memory_usage_new(thread, area, heap_area_statistics(area).peak));
}

static Value pool_collection_usage(Thread *thread, Slot *args)
{
    Area area = pool_area(arg_object(args, 0));
    if (area == AREA_METASPACE)
        return VOID_VALUE;
    return OBJECT_VALUE(memory_usage_new(thread, area, heap_area_statistics(area).after_collection));
}

static Value pool_reset_peak(Thread *thread, Slot *args)
{
    heap_reset_peak(pool_area(arg_object(args, 0)));
    return VOID_VALUE;
}

/* MemoryImpl.getMemoryUsage0(boolean heap) */
static Value total_usage(Thread *thread, Slot *args)
{
    if (!args[1])
        return OBJECT_VALUE(
            memory_usage_new(thread, AREA_METASPACE, heap_area_statistics(AREA_METASPACE).now));
    size_t initial = 0;
    for (Area area = 0; area < AREA_METASPACE; area++)
        initial += heap_area_statistics(area).initial;
    return OBJECT_VALUE(usage_new(thread, initial, (Usage){heap_used(), heap_committed()}, heap_max()));
}

/* ---- Collections ---- */

static Value collection_count(Thread *thread, Slot *args)
{
    return LONG_VALUE((int64_t)heap_collector_statistics(collector_kind(arg_object(args, 0))).count);
}

static Value collection_time(Thread *thread, Slot *args)
{
    return LONG_VALUE(heap_collector_statistics(collector_kind(arg_object(args, 0))).nanos / NANOS_PER_MILLI);
}

/* RMI collects if no full collection has run for too many milliseconds. */
static Value time_since_full_collection(Thread *thread, Slot *args)
{
    CollectorStatistics statistics = heap_collector_statistics(COLLECTION_FULL);
    return LONG_VALUE(uptime_millis(os_nanos()) -
                      (statistics.count ? uptime_millis(statistics.last.end) : 0));
}

static Object *usage_array(Thread *thread, const Usage *usages)
{
    Object *array = boot_array_new(thread, "[" MEMORY_USAGE, AREA_COUNT);
    ROOT(thread, array);
    for (Area area = 0; array && area < AREA_COUNT; area++) {
        Object *usage = memory_usage_new(thread, area, usages[area]);
        if (!usage)
            return NULL;
        array_store_ref(array, area, usage);
    }
    return array;
}

/* A GcInfo has one attribute beyond the standard ones, as on java. */
static Value count_extra_attributes(Thread *thread, Slot *args)
{
    return INT_VALUE(1);
}

/* None of the arrays is null, which object_from tells the compiler. */
static Value describe_extra_attributes(Thread *thread, Slot *args)
{
    enum { NAMES = 3, TYPES, DESCRIPTIONS };
    ELEMENTS(uint16_t, object_from(vm_base, args[TYPES]))[0] = 'I';
    Object *text = string_from_utf8(thread, "GcThreadCount");
    if (!text)
        return VOID_VALUE;
    array_store_ref(object_from(vm_base, args[NAMES]), 0, text);
    text = string_from_utf8(thread, "Number of GC threads");
    array_store_ref(object_from(vm_base, args[DESCRIPTIONS]), 0, text);
    return VOID_VALUE;
}

Object *collection_info_new(Thread *thread, Object *builder, const Collection *collection, uint64_t index)
{
    ROOT(thread, builder);
    Object *before = usage_array(thread, collection->before);
    ROOT(thread, before);
    Object *after = before ? usage_array(thread, collection->after) : NULL;
    ROOT(thread, after);
    Object *thread_count = after ? value_box(thread, 'I', INT_VALUE(1)) : NULL;
    ROOT(thread, thread_count);
    Object *extras = thread_count ? array_new(thread, vm->known.object_array, 1) : NULL;
    if (!extras)
        return NULL;
    array_store_ref(extras, 0, thread_count);
    return CALL(thread, "com/sun/management/GcInfo", "<init>",
                "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[" MEMORY_USAGE "[" MEMORY_USAGE
                "[Ljava/lang/Object;)V",
                OBJECT_VALUE(builder), LONG_VALUE((int64_t)index),
                LONG_VALUE(uptime_millis(collection->start)), LONG_VALUE(uptime_millis(collection->end)),
                OBJECT_VALUE(before), OBJECT_VALUE(after), OBJECT_VALUE(extras))
        .l;
}

static Value last_collection_info(Thread *thread, Slot *args)
{
    CollectorStatistics statistics = heap_collector_statistics(collector_kind(arg_object(args, 1)));
    if (!statistics.count)
        return VOID_VALUE;
    return OBJECT_VALUE(collection_info_new(thread, arg_object(args, 0), &statistics.last, statistics.count));
}

static const Builtin memory_methods[] = {
    {"getMemoryPools0", NULL, all_pools},
    {"getMemoryManagers0", NULL, all_managers},
    {"getMemoryUsage0", NULL, total_usage},
    {0},
};

static const Builtin pool_methods[] = {
    {"getUsage0", NULL, pool_usage},
    {"getPeakUsage0", NULL, pool_peak_usage},
    {"getCollectionUsage0", NULL, pool_collection_usage},
    {"resetPeakUsage0", NULL, pool_reset_peak},
    {"getMemoryManagers0", NULL, managers_of_pool},
    {0},
};

static const Builtin info_builder_methods[] = {
    {"getNumGcExtAttributes", NULL, count_extra_attributes},
    {"fillGcAttributeInfo", NULL, describe_extra_attributes},
    {"getLastGcInfo0", NULL, last_collection_info},
    {0},
};

const BuiltinClass memory_beans_builtins[] = {
    {"sun/management/MemoryImpl", memory_methods},
    {"sun/management/MemoryPoolImpl", pool_methods},
    {"sun/management/MemoryManagerImpl", METHODS({"getMemoryPools0", NULL, pools_of_manager})},
    {"sun/management/GarbageCollectorImpl",
     METHODS({"getCollectionCount", NULL, collection_count}, {"getCollectionTime", NULL, collection_time})},
    {"com/sun/management/internal/GcInfoBuilder", info_builder_methods},
    {"sun/rmi/transport/GC", METHODS({"maxObjectInspectionAge", NULL, time_since_full_collection})},
    {0},
};
