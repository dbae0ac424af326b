/* vm_beans.c: what the management beans say about the VM itself: uptime, classes and flags. */
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "management.h"

#include <unistd.h>

#define VM_MANAGEMENT "sun/management/VMManagementImpl"
#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

/* There is no compiler to time, and there are no diagnostic commands. */
static Value declare_features(Thread *thread, Slot *args)
{
    static const char *const supported[] = {
        "threadContentionMonitoringSupport",
        "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport",
        "objectMonitorUsageSupport",
        "synchronizerUsageSupport",
        "threadAllocatedMemorySupport",
        "gcNotificationSupport",
    };
    Object *mirror = class_mirror(builtin_method(thread)->owner);
    for (size_t i = 0; i < COUNT_OF(supported); i++) {
        uint32_t offset = boot_field_offset(VM_MANAGEMENT, supported[i]);
        if (offset)
            FIELD_AT(uint8_t, mirror, offset) = true;
    }
    return VOID_VALUE;
}

/* ---- The process ---- */

int64_t uptime_millis(int64_t nanos)
{
    return (nanos - vm_start_nanos) / 1000000;
}

static Value uptime(Thread *thread, Slot *args)
{
    return LONG_VALUE(uptime_millis(os_nanos()));
}

static Value start_time(Thread *thread, Slot *args)
{
    return LONG_VALUE(os_epoch_nanos() / 1000000 - uptime_millis(os_nanos()));
}

static Value process_id(Thread *thread, Slot *args)
{
    return INT_VALUE(getpid());
}

/* ---- Classes ---- */

static Value total_class_count(Thread *thread, Slot *args)
{
    safepoint_begin(thread);
    int64_t count = vm->unloaded_class_count;
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (const Class *cls = loader->classes; cls; cls = cls->next)
            count += cls->type == 'L';
    safepoint_end(thread);
    return LONG_VALUE(count);
}

static Value unloaded_class_count(Thread *thread, Slot *args)
{
    return LONG_VALUE(vm->unloaded_class_count);
}

/* ---- Verbosity ---- */

static Value is_verbose_class(Thread *thread, Slot *args)
{
    return INT_VALUE(options.verbose_class);
}

static Value set_verbose_class(Thread *thread, Slot *args)
{
    options.verbose_class = args[0];
    return VOID_VALUE;
}

static Value is_verbose_gc(Thread *thread, Slot *args)
{
    return INT_VALUE(options.verbose_gc);
}

static Value set_verbose_gc(Thread *thread, Slot *args)
{
    options.verbose_gc = args[1];
    return VOID_VALUE;
}

/* ---- Flags. Libraries read these to size their caches and to estimate the size of an object. ---- */

typedef struct Flag {
    const char *name;
    char type; /* 'Z', 'J' or 'D' */
    Value value;
} Flag;

#define SWITCH(name, on) \
    { \
        name, 'Z', INT_VALUE(on) \
    }
#define NUMBER(name, number) \
    { \
        name, 'J', LONG_VALUE((int64_t)(number)) \
    }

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
    Class *origins = value ? class_load_boot(thread, ORIGIN) : NULL;
    if (!origins || !class_initialize(thread, origins))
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

static const Builtin vm_methods[] = {
    {"initOptionalSupportFields", NULL, declare_features},
    {"getUptime0", NULL, uptime},
    {"getStartupTime", NULL, start_time},
    {"getProcessId", NULL, process_id},
    {"getTotalClassCount", NULL, total_class_count},
    {"getUnloadedClassCount", NULL, unloaded_class_count},
    {"getVerboseClass", NULL, is_verbose_class},
    {"getVerboseGC", NULL, is_verbose_gc},
    {0},
};

const BuiltinClass vm_beans_builtins[] = {
    {VM_MANAGEMENT, vm_methods},
    {"sun/management/ClassLoadingImpl", METHODS({"setVerboseClass", NULL, set_verbose_class})},
    {"sun/management/MemoryImpl", METHODS({"setVerboseGC", NULL, set_verbose_gc})},
    {FLAG, METHODS({"getInternalFlagCount", NULL, flag_count}, {"getFlags", NULL, get_flags})},
    {0},
};
