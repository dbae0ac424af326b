/* platform.c: what the class library asks about the VM and the machine: System's clocks, streams and
 * properties, the VM's features, and the bits of numbers. */
#include "cjvm/jdk.h"
#include "cjvm/natives.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/seeded.h"
#include "cjvm/thread/turns.h"

#include <math.h>
#include <unistd.h>

/* ---- Clocks ---- */

static int64_t read_clock(Thread *thread, int64_t (*clock)(void))
{
    if (UNLIKELY(options.seeded))
        schedule_read_clock(thread);
    return clock();
}

static Value current_time_millis(Thread *thread, Slot *args)
{
    return LONG_VALUE(read_clock(thread, program_epoch_nanos) / NANOS_PER_MILLI);
}

static Value nano_time(Thread *thread, Slot *args)
{
    return LONG_VALUE(read_clock(thread, program_nanos));
}

/* Nanoseconds since the given second of the epoch, or -1 if that is 2^32 seconds away. */
static Value nano_time_adjustment(Thread *thread, Slot *args)
{
    int64_t now = read_clock(thread, program_epoch_nanos), seconds = now / NANOS_PER_SECOND;
    int64_t offset = arg_long(args, 0), limit = INT64_C(1) << 32;
    if (offset <= seconds - limit || offset >= seconds + limit)
        return LONG_VALUE(-1);
    return LONG_VALUE((seconds - offset) * NANOS_PER_SECOND + now % NANOS_PER_SECOND);
}

static Value nano_frequency(Thread *thread, Slot *args)
{
    return LONG_VALUE(NANOS_PER_SECOND);
}

/* ---- System's streams, which are final fields ---- */

static Value set_stream(uint32_t offset, const Slot *args)
{
    field_store_ref(class_mirror(vm->known.system_class), offset, arg_object(args, 0));
    return VOID_VALUE;
}

static Value set_in(Thread *thread, Slot *args)
{
    return set_stream(FIELD("java/lang/System", "in"), args);
}

static Value set_out(Thread *thread, Slot *args)
{
    return set_stream(FIELD("java/lang/System", "out"), args);
}

static Value set_err(Thread *thread, Slot *args)
{
    return set_stream(FIELD("java/lang/System", "err"), args);
}

/* ---- The command line ---- */

/* Keys and values alternate. */
static Value vm_properties(Thread *thread, Slot *args)
{
    AUTO_FREE const char **texts = checked_calloc(2 * options.property_count + 1, sizeof *texts);
    for (size_t i = 0; i < options.property_count; i++) {
        texts[2 * i] = options.properties[i].key;
        texts[2 * i + 1] = options.properties[i].value;
    }
    return OBJECT_VALUE(string_array_new(thread, texts, 2 * options.property_count, string_from_platform));
}

static Value vm_arguments(Thread *thread, Slot *args)
{
    AUTO_BUFFER all = {0};
    for (size_t i = 0; i < (size_t)options.vm_argument_count; i++)
        buffer_append(&all, &options.vm_arguments[i], sizeof(char *));
    const char *extra = options.trace || options.record ? jdk_argument_for_local_names(thread) : NULL;
    if (extra)
        buffer_append(&all, &extra, sizeof extra);
    return OBJECT_VALUE(
        string_array_new(thread, ITEMS(const char *, all), ITEM_COUNT(char *, all), string_from_platform));
}

static Value is_preview_enabled(Thread *thread, Slot *args)
{
    return INT_VALUE(options.enable_preview);
}

/* ---- The machine ---- */

static Value available_processors(Thread *thread, Slot *args)
{
    return INT_VALUE(available_processor_count());
}

/* Whether the process may use less than the whole machine. */
static Value is_containerized(Thread *thread, Slot *args)
{
    return INT_VALUE(os_memory_size() < (uint64_t)sysconf(_SC_PHYS_PAGES) * os_page_size() ||
                     os_processor_count() < sysconf(_SC_NPROCESSORS_ONLN));
}

/* ---- The VM ---- */

/* Seeds the iteration order of Set.of and Map.of. A snapshot holds such sets, so the order is fixed,
 * and a cold boot must give the same. */
static Value collection_seed(Thread *thread, Slot *args)
{
    return LONG_VALUE(0x636a766d);
}

/* The counters that the library makes are not among those that jstat reads. They lie in metaspace, so that a
 * snapshot keeps their addresses valid. */
static Value counter_new(Thread *thread, const void *value, size_t size, size_t capacity)
{
    void *counter = memcpy(arena_alloc(&vm->arena, capacity), value, size);
    return OBJECT_VALUE(jdk_new_direct_buffer(thread, counter, (int32_t)capacity));
}

/* createLong(String name, int variability, int units, long value) */
static Value create_long_counter(Thread *thread, Slot *args)
{
    return counter_new(thread, &args[4], sizeof(int64_t), sizeof(int64_t));
}

/* createByteArray(String name, int variability, int units, byte[] value, int maxLength) */
static Value create_array_counter(Thread *thread, Slot *args)
{
    const Object *value = arg_object(args, 4);
    int32_t capacity = MAX(array_length(value), arg_int(args, 5));
    return counter_new(thread, ELEMENTS(char, value), (size_t)array_length(value), (size_t)capacity);
}

static Value temporary_directory(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(string_from_utf8(thread, "/tmp"));
}

/* -1: there are no vector registers to ask about, so the Vector API uses its Java code. */
static Value max_lane_count(Thread *thread, Slot *args)
{
    return INT_VALUE(-1);
}

static Value no_features(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(string_from_utf8(thread, ""));
}

/* ---- Numbers ---- */

static Value same_32_bits(Thread *thread, Slot *args)
{
    return INT_VALUE(args[0]);
}

static Value same_64_bits(Thread *thread, Slot *args)
{
    return LONG_VALUE(arg_long(args, 0));
}

static Value square_root(Thread *thread, Slot *args)
{
    return DOUBLE_VALUE(sqrt(slot_load(args, 'D').d));
}

static const Builtin system_methods[] = {
    {"currentTimeMillis", NULL, current_time_millis},
    {"nanoTime", NULL, nano_time},
    {"setIn0", NULL, set_in},
    {"setOut0", NULL, set_out},
    {"setErr0", NULL, set_err},
    {0},
};

static const Builtin vm_methods[] = {
    {"initialize", NULL, NULL},
    {"getNanoTimeAdjustment", NULL, nano_time_adjustment},
    {"getRuntimeArguments", NULL, vm_arguments},
    {0},
};

/* The JDK's own class data sharing is off. */
static const Builtin sharing_methods[] = {
    {"isDumpingClassList0", NULL, NULL},
    {"isDumpingArchive0", NULL, NULL},
    {"isSharingEnabled0", NULL, NULL},
    {"getCDSConfigStatus", NULL, NULL},
    {"needsClassInitBarrier0", NULL, NULL},
    {"initializeFromArchive", NULL, NULL},
    {"getRandomSeedForDumping", NULL, collection_seed},
    {0},
};

static const Builtin perf_methods[] = {
    {"createLong", NULL, create_long_counter},
    {"createByteArray", NULL, create_array_counter},
    {"highResCounter", NULL, nano_time},
    {"highResFrequency", NULL, nano_frequency},
    {0},
};

const BuiltinClass platform_builtins[] = {
    {"java/lang/System", system_methods},
    {"java/lang/Runtime", METHODS({"availableProcessors", NULL, available_processors})},
    {"java/lang/Float",
     METHODS({"floatToRawIntBits", NULL, same_32_bits}, {"intBitsToFloat", NULL, same_32_bits})},
    {"java/lang/Double",
     METHODS({"doubleToRawLongBits", NULL, same_64_bits}, {"longBitsToDouble", NULL, same_64_bits})},
    {"java/lang/StrictMath", METHODS({"sqrt", NULL, square_root})},
    {"java/lang/StringUTF16", METHODS({"isBigEndian", NULL, NULL})},
    {"java/util/concurrent/atomic/AtomicLong", METHODS({"VMSupportsCS8", NULL, builtin_yes})},
    {"jdk/internal/misc/CDS", sharing_methods},
    {"jdk/internal/misc/PreviewFeatures", METHODS({"isPreviewEnabled", NULL, is_preview_enabled})},
    {"jdk/internal/misc/VM", vm_methods},
    {"jdk/internal/perf/Perf", perf_methods},
    {"jdk/internal/platform/CgroupMetrics",
     METHODS({"isUseContainerSupport", NULL, builtin_yes}, {"isContainerized0", NULL, is_containerized})},
    {"jdk/internal/util/SystemProps$Raw", METHODS({"vmProperties", NULL, vm_properties})},
    {"jdk/internal/vm/VMSupport", METHODS({"getVMTemporaryDirectory", NULL, temporary_directory})},
    {"jdk/internal/vm/vector/VectorSupport",
     METHODS({"getMaxLaneCount", NULL, max_lane_count}, {"getCPUFeatures", NULL, no_features})},
    {"sun/management/VMManagementImpl", METHODS({"getVmArguments0", NULL, vm_arguments},
                                                {"getAvailableProcessors", NULL, available_processors})},
    {0},
};
