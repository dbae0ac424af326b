/* notifications.c: telling Java about collections, and about pools that cross a threshold.
 *
 * No Java can run during a collection. So a listener queues each one, and a daemon thread, which starts
 * when a program first asks for any notification, delivers them. */
#include "management.h"

#define SENSOR "sun/management/Sensor"
#define POOL_IMPL "sun/management/MemoryPoolImpl"

typedef struct Notice {
    Collection collection;
    uint64_t index; /* Among those of its kind. 0: no collection, but a threshold has changed. */
} Notice;

typedef struct Watch {
    _Atomic Handle pool;
    _Atomic size_t usage_threshold, collection_threshold; /* 0 is off. */
    bool exceeded;                                        /* The delivering thread's. */
} Watch;

/* A listener that is slower than the collector loses the oldest. */
enum { QUEUE_SIZE = 256 };

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_filled = PTHREAD_COND_INITIALIZER;
static Notice *queue;
static uint64_t queued, delivered, collection_counts[COLLECTION_KINDS];

static Watch watches[AREA_COUNT];
static _Atomic bool collector_is_watched[COLLECTION_KINDS];

/* ---- Queueing ---- */

static void enqueue(const Notice *notice)
{
    pthread_mutex_lock(&queue_lock);
    delivered += queued - delivered == QUEUE_SIZE;
    queue[queued++ % QUEUE_SIZE] = *notice;
    threads_wake(&queue_filled);
    pthread_mutex_unlock(&queue_lock);
}

static void on_collection(const Event *event)
{
    enqueue(&(Notice){*event->collection, ++collection_counts[event->collection->kind]});
}

static Notice dequeue(Thread *thread)
{
    pthread_mutex_lock(&queue_lock);
    while (delivered == queued)
        thread_wait(thread, &queue_filled, &queue_lock);
    Notice notice = queue[delivered++ % QUEUE_SIZE];
    pthread_mutex_unlock(&queue_lock);
    return notice;
}

static void start_delivery(Thread *thread)
{
    safepoint_begin(thread);
    bool first = !queue;
    if (first) {
        queue = checked_calloc(QUEUE_SIZE, sizeof *queue);
        for (CollectionKind kind = 0; kind < COLLECTION_KINDS; kind++)
            collection_counts[kind] = heap_collector_statistics(kind).count;
        events_listen(EVENT_COLLECTION_ENDED, on_collection);
    }
    safepoint_end(thread);
    if (first)
        CALL(thread, "jdk/internal/vm/MemoryNotifier", "start", "()V");
}

/* ---- Delivering ---- */

/* Turns one of a pool's two sensors on, which sends a notification, or off. */
static void set_sensor(Thread *thread, Area area, uint32_t sensor_field, bool on, Usage usage)
{
    Object *report = on ? memory_usage_new(thread, area, usage) : NULL;
    Value sensor = OBJECT_VALUE(field_load_ref(ref_decode(*watches[area].pool), sensor_field));
    if (report)
        CALL(thread, SENSOR, "trigger", "(I" MEMORY_USAGE ")V", sensor, INT_VALUE(1), OBJECT_VALUE(report));
    else if (!on)
        CALL(thread, SENSOR, "clear", "()V", sensor);
}

/* A usage threshold is reported when it is crossed. */
static void check_usage(Thread *thread, Area area, Usage usage)
{
    Watch *watch = &watches[area];
    size_t threshold = watch->usage_threshold;
    bool exceeded = threshold && usage.used >= threshold;
    if (exceeded == watch->exceeded || thread->exception)
        return;
    watch->exceeded = exceeded;
    set_sensor(thread, area, FIELD(POOL_IMPL, "usageSensor"), exceeded, usage);
}

/* A collection threshold is reported after every collection of the pool that leaves it exceeded. */
static void check_thresholds(Thread *thread, Area area, const Collection *collection)
{
    check_usage(thread, area, collection->before[area]);
    check_usage(thread, area, collection->after[area]);
    size_t threshold = watches[area].collection_threshold;
    if (threshold && !thread->exception && (area != AREA_OLD || collection->kind == COLLECTION_FULL))
        set_sensor(thread, area, FIELD(POOL_IMPL, "gcSensor"), collection->after[area].used >= threshold,
                   collection->after[area]);
}

static void report_collection(Thread *thread, const Notice *notice)
{
    const Collection *collection = &notice->collection;
    Object *builder =
        CALL(thread, COLLECTOR_IMPL, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;",
             OBJECT_VALUE(collector_bean(collection->kind)))
            .l;
    Object *info = builder ? collection_info_new(thread, builder, collection, notice->index) : NULL;
    ROOT(thread, info);
    Object *cause = info ? string_from_utf8(thread, collection->cause) : NULL;
    ROOT(thread, cause);
    const char *action_text = collection->kind == COLLECTION_FULL ? "end of major GC" : "end of minor GC";
    Object *action = cause ? string_from_utf8(thread, action_text) : NULL;
    if (!action)
        return;
    Object *bean = collector_bean(collection->kind);
    CALL(thread, COLLECTOR_IMPL, "createGCNotification",
         "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
         OBJECT_VALUE(bean), LONG_VALUE(os_epoch_nanos() / NANOS_PER_MILLI),
         OBJECT_VALUE(field_load_ref(bean, FIELD("sun/management/MemoryManagerImpl", "name"))),
         OBJECT_VALUE(action), OBJECT_VALUE(cause), OBJECT_VALUE(info));
}

static Value deliver_next(Thread *thread, Slot *args)
{
    Notice notice = dequeue(thread);
    for (Area area = 0; area < AREA_COUNT; area++) {
        if (notice.index)
            check_thresholds(thread, area, &notice.collection);
        else
            check_usage(thread, area, heap_area_statistics(area).now);
    }
    if (notice.index && collector_is_watched[notice.collection.kind] && !thread->exception)
        report_collection(thread, &notice);
    return VOID_VALUE;
}

/* ---- Subscribing. The pool calls these while it holds its own monitor. ---- */

static Value watch_pool(Thread *thread, Slot *args)
{
    Watch *watch = &watches[pool_area(arg_object(args, 0))];
    if (!watch->pool)
        watch->pool = handle_new(arg_object(args, 0));
    start_delivery(thread);
    return VOID_VALUE;
}

static Value set_usage_threshold(Thread *thread, Slot *args)
{
    watches[pool_area(arg_object(args, 0))].usage_threshold = (size_t)arg_long(args, 3);
    enqueue(&(Notice){.index = 0});
    return VOID_VALUE;
}

static Value set_collection_threshold(Thread *thread, Slot *args)
{
    watches[pool_area(arg_object(args, 0))].collection_threshold = (size_t)arg_long(args, 3);
    return VOID_VALUE;
}

static Value watch_collector(Thread *thread, Slot *args)
{
    collector_is_watched[collector_kind(arg_object(args, 1))] = args[2];
    start_delivery(thread);
    return VOID_VALUE;
}

static const Builtin pool_methods[] = {
    {"setPoolUsageSensor", NULL, watch_pool},
    {"setPoolCollectionSensor", NULL, watch_pool},
    {"setUsageThreshold0", NULL, set_usage_threshold},
    {"setCollectionThreshold0", NULL, set_collection_threshold},
    {0},
};

const BuiltinClass notifications_builtins[] = {
    {POOL_IMPL, pool_methods},
    {COLLECTOR_IMPL, METHODS({"setNotificationEnabled", NULL, watch_collector})},
    {"jdk/internal/vm/MemoryNotifier", METHODS({"deliverNext", NULL, deliver_next})},
    {0},
};
