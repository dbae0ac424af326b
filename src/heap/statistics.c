/* statistics.c: the sizes and counts that Runtime, the management beans and the logs report. */
#include "collector.h"

/* All but the peaks change only at a safepoint. */
static CollectorStatistics collectors[COLLECTION_KINDS];
static Usage after_collection[AREA_COUNT];
static Usage peaks[AREA_COUNT];
static pthread_mutex_t peak_lock = PTHREAD_MUTEX_INITIALIZER;

static const Space *space_of(Area area)
{
    if (area == AREA_OLD)
        return &heap.old;
    return area == AREA_EDEN ? &heap.eden : heap.from;
}

static Usage usage_of(Area area)
{
    if (area == AREA_METASPACE) {
        size_t used = arena_region_used();
        return (Usage){used, used};
    }
    const Space *space = space_of(area);
    size_t used = space_used(space);
    size_t committed = MAX(space_capacity(space), align_up(used, GRAIN));
    if (area != AREA_OLD)
        return (Usage){used, committed};
    used -= heap.dead_wood + heap.image_size;
    committed -= MIN(committed, heap_image_room());
    return (Usage){MIN(used, committed), committed};
}

size_t heap_used(void)
{
    return usage_of(AREA_EDEN).used + usage_of(AREA_SURVIVOR).used + usage_of(AREA_OLD).used +
           space_used(heap.to);
}

size_t heap_committed(void)
{
    return usage_of(AREA_EDEN).committed + usage_of(AREA_SURVIVOR).committed + usage_of(AREA_OLD).committed;
}

static SpaceBounds bounds_of(const Space *space)
{
    char *top = space->top;
    return (SpaceBounds){space->start, top, MAX(top, space->end), space->limit};
}

HeapLayout heap_layout(void)
{
    return (HeapLayout){bounds_of(&heap.eden), bounds_of(heap.from), bounds_of(heap.to),
                        bounds_of(&heap.old)};
}

/* Usage falls only in a collection, so looking around each and at each query misses no peak. */
static Usage sample(Area area, Usage *peak)
{
    Usage now = usage_of(area);
    pthread_mutex_lock(&peak_lock);
    peaks[area] = (Usage){MAX(peaks[area].used, now.used), MAX(peaks[area].committed, now.committed)};
    if (peak)
        *peak = peaks[area];
    pthread_mutex_unlock(&peak_lock);
    return now;
}

void heap_reset_peak(Area area)
{
    pthread_mutex_lock(&peak_lock);
    peaks[area] = (Usage){0};
    pthread_mutex_unlock(&peak_lock);
}

AreaStatistics heap_area_statistics(Area area)
{
    AreaStatistics result = {.after_collection = after_collection[area]};
    result.now = sample(area, &result.peak);
    if (area == AREA_METASPACE) {
        result.max = options.max_metaspace_size ? options.max_metaspace_size : SIZE_MAX;
    } else {
        result.initial = sizing_initial(area);
        result.max = (size_t)(space_of(area)->limit - space_of(area)->start);
        result.max -= area == AREA_OLD ? heap_image_room() : 0;
    }
    /* The boundary between the generations moves, and MemoryUsage refuses a size above its maximum. */
    result.max = MAX(result.max, MAX(result.peak.committed, result.after_collection.committed));
    return result;
}

CollectorStatistics heap_collector_statistics(CollectionKind kind)
{
    return collectors[kind];
}

void statistics_begin(Collection *collection, CollectionKind kind, const char *cause)
{
    ASSERT_AT_SAFEPOINT();
    *collection = (Collection){
        .kind = kind,
        .cause = cause,
        .number = collectors[COLLECTION_MINOR].count + collectors[COLLECTION_FULL].count,
        .start = os_nanos(),
    };
    for (Area area = 0; area < AREA_COUNT; area++)
        collection->before[area] = sample(area, NULL);
    EMIT(EVENT_COLLECTION_BEGAN, .collection = collection);
}

void statistics_end(Collection *collection)
{
    for (Area area = 0; area < AREA_COUNT; area++) {
        collection->after[area] = sample(area, NULL);
        if (collection->kind == COLLECTION_FULL || area == AREA_EDEN || area == AREA_SURVIVOR)
            after_collection[area] = collection->after[area];
    }
    collection->end = os_nanos();
    CollectorStatistics *collector = &collectors[collection->kind];
    collector->count++;
    collector->nanos += collection->end - collection->start;
    collector->last = *collection;
    EMIT(EVENT_COLLECTION_ENDED, .collection = collection);
}
