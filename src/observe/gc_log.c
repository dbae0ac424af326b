/* gc_log.c: the collector's logs, in two dialects: the lines that textbooks show for -verbose:gc, and
 * those of today's SerialGC for -Xlog, which log viewers read. */
#include "cjvm/observe.h"
#include "log.h"

#include <sys/resource.h>
#include <unistd.h>

static struct rusage usage_at_start;

/* Numbers are printed as integers throughout, because a Java program may set the C locale. */
static void print_seconds(Buffer *out, int64_t nanos, int digits)
{
    int64_t fraction = nanos % 1000000000;
    for (int i = digits; i < 9; i++)
        fraction /= 10;
    buffer_printf(out, "%lld.%0*lld", (long long)(nanos / 1000000000), digits, (long long)fraction);
}

/* `max` is how the dialect words the highest threshold. The first line is the heading. */
static void print_ages(Buffer *out, const Collection *collection, const char *max)
{
    buffer_printf(out, "Desired survivor size %zu bytes, new threshold %u (%s %zu)\n",
                  collection->desired_survivor_size, collection->tenuring_threshold, max,
                  options.max_tenuring_threshold);
    size_t total = 0;
    for (int age = 1; age <= MAX_AGE; age++) {
        size_t bytes = collection->bytes_of_age[age];
        total += bytes;
        if (bytes)
            buffer_printf(out, "- age %3d: %10zu bytes, %10zu total\n", age, bytes, total);
    }
}

/* ---- -verbose:gc, -XX:+PrintGCDetails and -XX:+PrintTenuringDistribution ---- */

static void print_change(Buffer *out, Usage before, Usage after)
{
    buffer_printf(out, "%zuK->%zuK(%zuK)", before.used / KB, after.used / KB, after.committed / KB);
}

static void print_area(Buffer *out, const Collection *collection, Area area, const char *after)
{
    static const char *const names[] = {"Eden", "Survivor", "Tenured", "Metaspace"};
    buffer_printf(out, "[%s: ", names[area]);
    print_change(out, collection->before[area], collection->after[area]);
    buffer_printf(out, "]%s", after);
}

static void print_textbook_line(Buffer *out, const Collection *collection)
{
    bool full = collection->kind == COLLECTION_FULL;
    buffer_printf(out, "[%s (%s) %s", full ? "Full GC" : "GC", collection->cause,
                  collection->promotion_failed ? "(promotion failed) " : "");
    for (Area area = AREA_EDEN; options.print_gc_details && area <= AREA_OLD; area++)
        print_area(out, collection, area, " ");
    print_change(out, heap_usage(collection->before), heap_usage(collection->after));
    buffer_printf(out, ", ");
    if (options.print_gc_details && full)
        print_area(out, collection, AREA_METASPACE, ", ");
    print_seconds(out, collection->end - collection->start, 7);
    buffer_printf(out, " secs]\n");
}

static void write_textbook_log(const Collection *collection)
{
    AUTO_BUFFER text = {0};
    if (options.print_tenuring_distribution && collection->kind == COLLECTION_MINOR)
        print_ages(&text, collection, "max");
    if (options.verbose_gc || options.print_gc_details)
        print_textbook_line(&text, collection);
    (void)os_write_all(STDOUT_FILENO, text.data, text.size);
}

/* ---- -Xlog ---- */

#define LOG(collection, topic, level, format, ...) \
    log_line(topic, level, "GC(%llu) " format, (unsigned long long)(collection)->number, __VA_ARGS__)

#define CHANGE_FORMAT "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE(before, after) \
    (before).used / KB, (before).committed / KB, (after).used / KB, (after).committed / KB

static const char *pause_name(const Collection *collection)
{
    return collection->kind == COLLECTION_FULL ? "Pause Full" : "Pause Young";
}

static void log_ages(const Collection *collection)
{
    AUTO_BUFFER text = {0};
    print_ages(&text, collection, "max threshold");
    char *rest = text.data;
    LOG(collection, TOPIC_GC_AGE, LEVEL_DEBUG, "%s", strsep(&rest, "\n"));
    LOG(collection, TOPIC_GC_AGE, LEVEL_TRACE, "Age table with threshold %u (max threshold %zu)",
        collection->tenuring_threshold, options.max_tenuring_threshold);
    while (*rest)
        LOG(collection, TOPIC_GC_AGE, LEVEL_TRACE, "%s", strsep(&rest, "\n"));
}

static void log_areas(const Collection *collection)
{
    const Usage *before = collection->before;
    const Usage *after = collection->after;
    LOG(collection, TOPIC_GC_HEAP, LEVEL_INFO,
        "DefNew: " CHANGE_FORMAT " Eden: " CHANGE_FORMAT " From: " CHANGE_FORMAT,
        CHANGE(young_usage(before), young_usage(after)), CHANGE(before[AREA_EDEN], after[AREA_EDEN]),
        CHANGE(before[AREA_SURVIVOR], after[AREA_SURVIVOR]));
    LOG(collection, TOPIC_GC_HEAP, LEVEL_INFO, "Tenured: " CHANGE_FORMAT,
        CHANGE(before[AREA_OLD], after[AREA_OLD]));
    LOG(collection, TOPIC_GC_METASPACE, LEVEL_INFO, "Metaspace: " CHANGE_FORMAT,
        CHANGE(before[AREA_METASPACE], after[AREA_METASPACE]));
}

static int64_t nanos_between(struct timeval start, struct timeval end)
{
    return ((end.tv_sec - start.tv_sec) * 1000000LL + end.tv_usec - start.tv_usec) * 1000;
}

static void log_times(const Collection *collection)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "User=");
    print_seconds(&text, nanos_between(usage_at_start.ru_utime, usage.ru_utime), 2);
    buffer_printf(&text, "s Sys=");
    print_seconds(&text, nanos_between(usage_at_start.ru_stime, usage.ru_stime), 2);
    buffer_printf(&text, "s Real=");
    print_seconds(&text, collection->end - collection->start, 2);
    LOG(collection, TOPIC_GC_CPU, LEVEL_INFO, "%ss", text.data);
}

static void collection_began(const Event *event)
{
    LOG(event->collection, TOPIC_GC_START, LEVEL_INFO, "%s (%s)", pause_name(event->collection),
        event->collection->cause);
    if (log_is_on(TOPIC_GC_CPU))
        getrusage(RUSAGE_SELF, &usage_at_start);
}

static void collection_ended(const Event *event)
{
    const Collection *collection = event->collection;
    write_textbook_log(collection);
    if (collection->promotion_failed)
        LOG(collection, TOPIC_GC_PROMOTION, LEVEL_INFO, "%s", "Promotion failed");
    if (collection->kind == COLLECTION_MINOR && log_is_on(TOPIC_GC_AGE))
        log_ages(collection);
    log_areas(collection);
    Usage after = heap_usage(collection->after);
    long long micros = (collection->end - collection->start) / 1000;
    LOG(collection, TOPIC_GC, LEVEL_INFO, "%s (%s) %zuM->%zuM(%zuM) %lld.%03lldms", pause_name(collection),
        collection->cause, heap_usage(collection->before).used / MB, after.used / MB, after.committed / MB,
        micros / 1000, micros % 1000);
    if (log_is_on(TOPIC_GC_CPU))
        log_times(collection);
}

/* ---- The closing summary, which is the same in both ---- */

static void print_addresses(Buffer *out, const char *first, const char *second, const char *third)
{
    buffer_printf(out, " [0x%016zx, 0x%016zx, 0x%016zx)\n", (size_t)first, (size_t)second, (size_t)third);
}

static void print_space(Buffer *out, const char *name, SpaceBounds space)
{
    size_t capacity = (size_t)(space.end - space.start);
    buffer_printf(out, "  %s space %zuK, %3zu%% used", name, capacity / KB,
                  capacity ? (size_t)(space.top - space.start) * 100 / capacity : 0);
    print_addresses(out, space.start, space.top, space.end);
}

void heap_describe_spaces(Buffer *out)
{
    HeapLayout layout = heap_layout();
    Usage areas[AREA_COUNT];
    for (Area area = 0; area < AREA_COUNT; area++)
        areas[area] = heap_area_statistics(area).now;
    buffer_printf(out, " def new generation   total %zuK, used %zuK", young_usage(areas).committed / KB,
                  young_usage(areas).used / KB);
    print_addresses(out, MIN(layout.from.start, layout.to.start), MAX(layout.from.end, layout.to.end),
                    MAX(layout.from.limit, layout.to.limit));
    print_space(out, "eden", layout.eden);
    print_space(out, "from", layout.from);
    print_space(out, "to  ", layout.to);
    buffer_printf(out, " tenured generation   total %zuK, used %zuK", areas[AREA_OLD].committed / KB,
                  areas[AREA_OLD].used / KB);
    print_addresses(out, layout.old.start, layout.old.end, layout.old.limit);
    print_space(out, " the", layout.old);
    buffer_printf(out, " Metaspace       used %zuK, committed %zuK, reserved %zuK\n",
                  areas[AREA_METASPACE].used / KB, areas[AREA_METASPACE].committed / KB, METASPACE_SIZE / KB);
}

static void vm_exiting(const Event *event)
{
    if (!options.print_gc_details && !log_is_on(TOPIC_GC_HEAP_EXIT))
        return;
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "Heap\n");
    heap_describe_spaces(&text);
    if (options.print_gc_details)
        (void)os_write_all(STDOUT_FILENO, text.data, text.size);
    for (char *rest = text.data; *rest;)
        log_line(TOPIC_GC_HEAP_EXIT, LEVEL_INFO, "%s", strsep(&rest, "\n"));
}

void gc_log_start(void)
{
    log_line(TOPIC_GC, LEVEL_INFO, "Using Serial"); /* Viewers choose their parser by this line. */
    if (log_is_on(TOPIC_GC_INIT)) {
        log_line(TOPIC_GC_INIT, LEVEL_INFO, "Memory: %lluM", (unsigned long long)(os_memory_size() / MB));
        log_line(TOPIC_GC_INIT, LEVEL_INFO, "Heap Initial Capacity: %zuM",
                 (heap_committed() + heap_area_statistics(AREA_SURVIVOR).initial) / MB);
        log_line(TOPIC_GC_INIT, LEVEL_INFO, "Heap Max Capacity: %zuM", heap_max() / MB);
    }
    events_listen(EVENT_COLLECTION_BEGAN, collection_began);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, vm_exiting);
}
