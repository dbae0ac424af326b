/* perf_counters.c: the performance counters, under the names that java's serial collector gives them.
 *
 * The file is a Prologue and then, for each counter:
 *
 *     | CounterHeader | its name and a NUL | padding to 8 bytes | a long, or text that a NUL ends |
 *
 * The VM does not count in the file. A pthread that is no Thread copies the VM's own figures into it every 50
 * ms, and so does the end of each collection. So the counters cost the program nothing, and Java cannot see
 * them at work. */
#include "perf.h"

#include "cjvm/heap.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread/inspection.h"

#include <poll.h>

enum { SAMPLE_MILLIS = 50, CAUSE_LIMIT = 80, TEXT_LIMIT = 16 << 10 };

typedef struct Prologue {
    uint8_t magic[4], is_little_endian, major_version, minor_version, accessible;
    int32_t used, overflow;
    int64_t changed; /* When the last counter was added. */
    int32_t first_offset, count;
} Prologue;

typedef struct CounterHeader {
    int32_t size, name_offset, text_capacity;
    uint8_t type, is_supported, units, variability;
    int32_t value_offset;
} CounterHeader;

typedef enum Units {
    UNITS_NONE = 1,
    UNITS_BYTES,
    UNITS_TICKS,
    UNITS_EVENTS,
    UNITS_STRING,
    UNITS_HERTZ
} Units;
typedef enum Variability { CONSTANT = 1, MONOTONIC, VARIABLE } Variability;

/* Goes through the counters in a fixed order: at first to lay them out, and from then on to update them. */
typedef struct Writer {
    Buffer *layout; /* NULL when it updates. */
    char *next;     /* When it updates, the header of the next counter. */
    const char *group;
} Writer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static enum { UNWANTED, WANTED, MAPPED, ENDED } state;
static char *mapping;
/* While there is a cause, a collection is under way and the heap's figures are changing. */
static const char *cause, *last_cause;

/* ---- One counter ---- */

/* Returns the place of its value. */
static char *put_counter(Writer *writer, const char *name, Units units, Variability variability, size_t size)
{
    if (!writer->layout) {
        char *start = writer->next;
        writer->next += ((const CounterHeader *)start)->size;
        return start + ((const CounterHeader *)start)->value_offset;
    }
    size_t offset = align_up(sizeof(CounterHeader) + strlen(writer->group) + strlen(name) + 1, 8);
    char *start = buffer_extend(writer->layout, offset + align_up(size, 8));
    *(CounterHeader *)start = (CounterHeader){
        .size = (int32_t)(offset + align_up(size, 8)),
        .name_offset = sizeof(CounterHeader),
        .text_capacity = units == UNITS_STRING ? (int32_t)size : 0,
        .type = units == UNITS_STRING ? 'B' : 'J',
        .is_supported = text_starts_with(writer->group, "java."),
        .units = units,
        .variability = variability,
        .value_offset = (int32_t)offset,
    };
    stpcpy(stpcpy(start + sizeof(CounterHeader), writer->group), name);
    ((Prologue *)writer->layout->data)->count++;
    return start + offset;
}

static void put_number(Writer *writer, const char *name, Units units, Variability variability, int64_t value)
{
    int64_t *place = (int64_t *)put_counter(writer, name, units, variability, sizeof value);
    __atomic_store_n(place, value, __ATOMIC_RELAXED);
}

static void put_size(Writer *writer, const char *name, size_t bytes)
{
    put_number(writer, name, UNITS_BYTES, VARIABLE, (int64_t)bytes);
}

static void put_count(Writer *writer, const char *name, int64_t count)
{
    put_number(writer, name, UNITS_EVENTS, MONOTONIC, count);
}

static void put_constant(Writer *writer, const char *name, int64_t value)
{
    put_number(writer, name, UNITS_NONE, CONSTANT, value);
}

static void put_nanos(Writer *writer, const char *name, int64_t nanos)
{
    put_number(writer, name, UNITS_TICKS, MONOTONIC, nanos);
}

static void put_text(Writer *writer, const char *name, const char *text)
{
    size_t length = text ? strnlen(text, TEXT_LIMIT) : 0;
    char *place = put_counter(writer, name, UNITS_STRING, CONSTANT, length + 1);
    if (writer->layout && length)
        memcpy(place, text, length);
}

static void put_cause(Writer *writer, const char *name, const char *text)
{
    strncpy(put_counter(writer, name, UNITS_STRING, VARIABLE, CAUSE_LIMIT), text ? text : "No GC",
            CAUSE_LIMIT - 1);
}

/* ---- All the counters ---- */

static void put_space(Writer *writer, const char *group, const char *name, Area area, Usage usage)
{
    AreaStatistics statistics = heap_area_statistics(area);
    writer->group = group;
    put_text(writer, "name", name);
    put_size(writer, "used", usage.used);
    put_size(writer, "capacity", usage.committed);
    put_size(writer, "initCapacity", statistics.initial);
    put_size(writer, "maxCapacity", statistics.max);
}

/* A generation is one main space, and so many survivor spaces. */
static void put_generation(Writer *writer, const char *group, const char *name, Area area, size_t survivors)
{
    AreaStatistics main = heap_area_statistics(area), survivor = heap_area_statistics(AREA_SURVIVOR);
    writer->group = group;
    put_text(writer, "name", name);
    put_constant(writer, "spaces", 1 + (int64_t)survivors);
    put_size(writer, "capacity", main.now.committed + survivors * survivor.now.committed);
    put_size(writer, "minCapacity", main.initial + survivors * survivor.initial);
    put_size(writer, "maxCapacity", main.max + survivors * survivor.max);
}

static Usage survivor_usage(SpaceBounds space)
{
    return (Usage){(size_t)(space.top - space.start), (size_t)(space.end - space.start)};
}

static void put_metaspace(Writer *writer, const char *group, Usage usage, size_t max)
{
    writer->group = group;
    put_size(writer, "used", usage.used);
    put_size(writer, "capacity", usage.committed);
    put_size(writer, "minCapacity", 0);
    put_size(writer, "maxCapacity", max);
}

static void put_memory(Writer *writer)
{
    HeapLayout layout = heap_layout();
    bool from_is_first = layout.from.start < layout.to.start;
    put_generation(writer, "sun.gc.generation.0.", "new", AREA_EDEN, 2);
    put_space(writer, "sun.gc.generation.0.space.0.", "eden", AREA_EDEN, heap_area_statistics(AREA_EDEN).now);
    put_space(writer, "sun.gc.generation.0.space.1.", "s0", AREA_SURVIVOR,
              survivor_usage(from_is_first ? layout.from : layout.to));
    put_space(writer, "sun.gc.generation.0.space.2.", "s1", AREA_SURVIVOR,
              survivor_usage(from_is_first ? layout.to : layout.from));
    put_generation(writer, "sun.gc.generation.1.", "old", AREA_OLD, 0);
    put_space(writer, "sun.gc.generation.1.space.0.", "old", AREA_OLD, heap_area_statistics(AREA_OLD).now);
    AreaStatistics metaspace = heap_area_statistics(AREA_METASPACE);
    put_metaspace(writer, "sun.gc.metaspace.", metaspace.now, MIN(metaspace.max, METASPACE_SIZE));
    put_metaspace(writer, "sun.gc.compressedclassspace.", (Usage){0}, 0); /* There is no such space. */
}

/* Returns the time that its pauses have taken. */
static int64_t put_collector(Writer *writer, const char *group, const char *name, CollectionKind kind)
{
    CollectorStatistics collector = heap_collector_statistics(kind);
    writer->group = group;
    put_text(writer, "name", name);
    put_count(writer, "invocations", (int64_t)collector.count);
    put_nanos(writer, "time", collector.nanos);
    put_nanos(writer, "lastEntryTime", collector.count ? collector.last.start - vm_start_nanos : 0);
    put_nanos(writer, "lastExitTime", collector.count ? collector.last.end - vm_start_nanos : 0);
    return collector.nanos;
}

static void put_policy(Writer *writer)
{
    CollectorStatistics minor = heap_collector_statistics(COLLECTION_MINOR);
    writer->group = "sun.gc.policy.";
    put_text(writer, "name", "Copy:MSC");
    put_constant(writer, "collectors", COLLECTION_KINDS);
    put_constant(writer, "generations", 2);
    put_constant(writer, "maxTenuringThreshold", (int64_t)options.max_tenuring_threshold);
    put_number(writer, "tenuringThreshold", UNITS_NONE, VARIABLE,
               minor.count ? minor.last.tenuring_threshold : (int64_t)options.max_tenuring_threshold);
    put_size(writer, "desiredSurvivorSize", minor.last.desired_survivor_size);
    writer->group = "sun.gc.generation.0.agetable.";
    put_constant(writer, "size", MAX_AGE + 1);
    for (int age = 0; age <= MAX_AGE; age++) {
        char name[] = "bytes.00";
        text_put_decimal(name + strlen(name), age);
        put_size(writer, name, minor.last.bytes_of_age[age]);
    }
}

static void put_classes_and_threads(Writer *writer)
{
    writer->group = "java.cls.";
    put_count(writer, "loadedClasses", vm->loaded_class_count);
    put_count(writer, "unloadedClasses", vm->unloaded_class_count);
    put_count(writer, "sharedLoadedClasses", 0); /* The tools add these to the others. */
    put_count(writer, "sharedUnloadedClasses", 0);
    Census census = census_take();
    writer->group = "java.threads.";
    put_count(writer, "started", census.started);
    put_number(writer, "live", UNITS_NONE, VARIABLE, census.live);
    put_number(writer, "daemon", UNITS_NONE, VARIABLE, census.daemons);
    put_number(writer, "livePeak", UNITS_NONE, VARIABLE, census.peak);
}

/* The causes come first, because they alone are updated when a collection begins. */
static void put_causes(Writer *writer)
{
    writer->group = "sun.gc.";
    put_cause(writer, "cause", cause);
    put_cause(writer, "lastCause", last_cause);
}

static void put_changing(Writer *writer)
{
    put_causes(writer);
    put_memory(writer);
    int64_t paused = put_collector(writer, "sun.gc.collector.0.", "Copy", COLLECTION_MINOR);
    paused += put_collector(writer, "sun.gc.collector.1.", "MSC", COLLECTION_FULL);
    put_policy(writer);
    put_classes_and_threads(writer);
    writer->group = "sun.";
    put_nanos(writer, "os.hrt.ticks", os_nanos() - vm_start_nanos);
    put_nanos(writer, "rt.applicationTime", os_nanos() - vm_start_nanos - paused);
}

/* These come last, so that an update need not go through them. */
static void put_unchanging(Writer *writer)
{
    static const char keys[][32] = {"java.class.path",
                                    "java.home",
                                    "java.library.path",
                                    "java.vm.info",
                                    "java.vm.name",
                                    "java.vm.vendor",
                                    "java.vm.version",
                                    "java.vm.specification.name",
                                    "java.vm.specification.vendor",
                                    "java.vm.specification.version"};
    AUTO_FREE char *version =
        checked_format("%.*s", (int)strcspn(options.jdk_release, "+-"), options.jdk_release);
    AUTO_FREE char *arguments = options_join_arguments(&options);
    AUTO_FREE char *capabilities = checked_format("%d%063d", !options.disable_attach, 0);
    writer->group = "java.property.";
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        put_text(writer, keys[i], options_property(&options, keys[i]));
    put_text(writer, "java.version", version);
    writer->group = "java.rt.";
    put_text(writer, "vmArgs", arguments);
    put_text(writer, "vmFlags", "");
    writer->group = "sun.";
    put_text(writer, "rt.javaCommand", options_property(&options, "sun.java.command"));
    put_text(writer, "rt.jvmCapabilities", capabilities);
    put_constant(writer, "rt.createVmBeginTime",
                 (os_epoch_nanos() - (os_nanos() - vm_start_nanos)) / 1000000);
    put_number(writer, "os.hrt.frequency", UNITS_HERTZ, CONSTANT, 1000000000);
}

/* ---- The file's life. Each change of it happens under the lock. ---- */

static bool is_enabled(void)
{
    return options.perf_data && !options.private_perf_data;
}

static char *create_file(void)
{
    AUTO_BUFFER layout = {0};
    *(Prologue *)buffer_extend(&layout, sizeof(Prologue)) = (Prologue){
        .magic = {0xca, 0xfe, 0xc0, 0xc0},
        .is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
        .major_version = 2,
        .changed = os_nanos() - vm_start_nanos,
        .first_offset = sizeof(Prologue),
    };
    Writer writer = {.layout = &layout};
    put_changing(&writer);
    put_unchanging(&writer);
    ((Prologue *)layout.data)->used = (int32_t)layout.size;
    /* A reader stops at a header that is zero. */
    buffer_extend(&layout, align_up(layout.size + sizeof(CounterHeader), os_page_size()) - layout.size);
    char *start = perf_file_create(&layout);
    if (start)
        __atomic_store_n(&((Prologue *)start)->accessible, true, __ATOMIC_RELEASE);
    return start;
}

static void refresh(void)
{
    if (state == MAPPED) {
        (cause ? put_causes : put_changing)(&(Writer){.next = mapping + sizeof(Prologue)});
    } else if (state == WANTED && !cause) {
        mapping = create_file();
        state = mapping ? MAPPED : ENDED;
    }
}

static void collection_began_or_ended(const Event *event)
{
    pthread_mutex_lock(&lock);
    cause = event->kind == EVENT_COLLECTION_BEGAN ? event->collection->cause : NULL;
    if (!cause)
        last_cause = event->collection->cause;
    refresh();
    pthread_mutex_unlock(&lock);
}

void perf_prepare(void)
{
    events_listen(EVENT_COLLECTION_BEGAN, collection_began_or_ended);
    events_listen(EVENT_COLLECTION_ENDED, collection_began_or_ended);
}

/* Looking up the user's name can be slow, so it happens outside the lock, where it holds up no collection. */
static void want_file(void)
{
    bool possible = is_enabled() && perf_folder_open();
    pthread_mutex_lock(&lock);
    if (state == UNWANTED)
        state = possible ? WANTED : ENDED;
    pthread_mutex_unlock(&lock);
    if (possible)
        perf_folder_sweep();
}

/* False if there is no file, and will be none. */
static bool sample(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, want_file);
    pthread_mutex_lock(&lock);
    refresh();
    bool goes_on = state != ENDED;
    pthread_mutex_unlock(&lock);
    return goes_on;
}

static void *run_sampler(void *unused)
{
    while (sample())
        poll(NULL, 0, SAMPLE_MILLIS);
    return NULL;
}

void perf_start(void)
{
    if (is_enabled())
        pthread_spawn(256 * KB, run_sampler, NULL);
}

void perf_publish(void)
{
    sample();
}

void perf_end(void)
{
    pthread_mutex_lock(&lock);
    state = ENDED;
    perf_file_remove();
    pthread_mutex_unlock(&lock);
}
