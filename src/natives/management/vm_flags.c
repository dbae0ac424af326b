/* vm_flags.c: the flags that HotSpotDiagnosticMXBean.getVMOption reads.
 *
 * Libraries read them to size their caches and to estimate the size of an object. None is writeable. */
#include "../builtin.h"

#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/runtime/options.h"

#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

typedef struct Flag {
    const char *name;
    char type; /* 'Z', 'J' or 'D' */
    Value value;
} Flag;

// clang-format off
#define SWITCH(name, on) {name, 'Z', INT_VALUE(on)}
#define NUMBER(name, number) {name, 'J', LONG_VALUE((int64_t)(number))}
// clang-format on

/* The flag at that place in the list; after the last, one with no name. */
static Flag flag_at(size_t index)
{
    const Flag flags[] = {
        NUMBER("MaxHeapSize", heap_max()),
        NUMBER("NewRatio", options.new_ratio),
        NUMBER("SurvivorRatio", options.survivor_ratio),
        NUMBER("MaxTenuringThreshold", options.max_tenuring_threshold),
        NUMBER("PretenureSizeThreshold", options.pretenure_size),
        NUMBER("MaxMetaspaceSize", options.max_metaspace_size ? options.max_metaspace_size : SIZE_MAX),
        NUMBER("MaxDirectMemorySize", options.max_direct_memory),
        NUMBER("ThreadStackSize", options.stack_size / KB),
        NUMBER("MaxJavaStackTraceDepth", options.max_trace_depth),
        NUMBER("ActiveProcessorCount",
               options.active_processor_count ? options.active_processor_count : SIZE_MAX),
        NUMBER("ObjectAlignmentInBytes", 1 << REF_SHIFT),
        {"MaxRAMPercentage", 'D', DOUBLE_VALUE(options.max_ram_percentage)},
        {"MinRAMPercentage", 'D', DOUBLE_VALUE(options.min_ram_percentage)},
        SWITCH("DisableExplicitGC", options.disable_explicit_gc),
        SWITCH("ExitOnOutOfMemoryError", options.exit_on_out_of_memory),
        SWITCH("HeapDumpOnOutOfMemoryError", options.heap_dump),
        SWITCH("UseGCOverheadLimit", options.gc_overhead_limit),
        SWITCH("PrintGC", options.verbose_gc),
        SWITCH("PrintGCDetails", options.print_gc_details),
        SWITCH("ShowCodeDetailsInExceptionMessages", options.helpful_messages),
        SWITCH("UseCompressedOops", true),
        SWITCH("UseCompressedClassPointers", true),
        SWITCH("UseCompactObjectHeaders", true),
        SWITCH("CompactStrings", true),
        SWITCH("UseSerialGC", true),
        SWITCH("UseParallelGC", false),
        SWITCH("UseG1GC", false),
        SWITCH("UseZGC", false),
        SWITCH("UseShenandoahGC", false),
        SWITCH("UseCompiler", false),
    };
    return index < COUNT_OF(flags) ? flags[index] : (Flag){0};
}

static Object *flag_new(Thread *thread, Flag flag)
{
    Object *name = string_from_utf8(thread, flag.name);
    ROOT(thread, name);
    Object *value = name ? value_box(thread, flag.type, flag.value) : NULL;
    ROOT(thread, value);
    Class *origins = value ? class_initialize_boot(thread, ORIGIN) : NULL;
    if (!origins)
        return NULL;
    Object *origin = field_load_ref(class_mirror(origins), FIELD(ORIGIN, "OTHER"));
    return CALL(thread, FLAG, "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZL" ORIGIN ";)V",
                OBJECT_VALUE(name), OBJECT_VALUE(value), INT_VALUE(false), INT_VALUE(false),
                OBJECT_VALUE(origin))
        .l;
}

static Value flag_count(Thread *thread, Slot *args)
{
    size_t count = 0;
    while (flag_at(count).name)
        count++;
    return INT_VALUE(count);
}

/* getFlags(String[] names, Flag[] out, int count): `names` is one name, or null for all. */
static Value get_flags(Thread *thread, Slot *args)
{
    AUTO_FREE char *wanted = args[0] ? string_to_utf8(array_load_ref(arg_object(args, 0), 0)) : NULL;
    int32_t found = 0;
    for (size_t i = 0; flag_at(i).name && found < arg_int(args, 2); i++) {
        if (wanted && strcmp(wanted, flag_at(i).name) != 0)
            continue;
        Object *flag = flag_new(thread, flag_at(i));
        if (!flag)
            break;
        array_store_ref(arg_object(args, 1), found++, flag);
    }
    return INT_VALUE(found);
}

const BuiltinClass vm_flags_builtins[] = {
    {FLAG, METHODS({"getInternalFlagCount", NULL, flag_count}, {"getFlags", NULL, get_flags})},
    {0},
};
