/* vm_beans.c: what the management beans say about the VM itself: uptime, classes and verbosity. */
#include "management.h"

#include "cjvm/runtime/options.h"
#include "cjvm/runtime/seeded.h"

#include <unistd.h>

#define VM_MANAGEMENT "sun/management/VMManagementImpl"

/* Sets the flags that say what the beans support. Compilation time is left out: there is no compiler. */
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
        "remoteDiagnosticCommandsSupport",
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
    return (nanos - vm_start_nanos) / NANOS_PER_MILLI;
}

static Value uptime(Thread *thread, Slot *args)
{
    return LONG_VALUE(program_uptime() / NANOS_PER_MILLI);
}

static Value start_time(Thread *thread, Slot *args)
{
    return LONG_VALUE((program_epoch_nanos() - program_uptime()) / NANOS_PER_MILLI);
}

static Value process_id(Thread *thread, Slot *args)
{
    return INT_VALUE(getpid());
}

/* ---- Classes ---- */

static Value total_class_count(Thread *thread, Slot *args)
{
    return LONG_VALUE(vm->loaded_class_count);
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

static const Builtin vm_methods[] = {
    {"initOptionalSupportFields", NULL, declare_features},
    {"getUptime0", NULL, uptime},
    {"getStartupTime", NULL, start_time},
    {"getProcessId", NULL, process_id},
    {"getTotalClassCount", NULL, total_class_count},
    {"getUnloadedClassCount", NULL, unloaded_class_count},
    {"getVerboseClass", NULL, is_verbose_class},
    {"getVerboseGC", NULL, is_verbose_gc},
    {"endAOTRecording", NULL, NULL}, /* False: there is none to end. */
    {0},
};

const BuiltinClass vm_beans_builtins[] = {
    {VM_MANAGEMENT, vm_methods},
    {"sun/management/ClassLoadingImpl", METHODS({"setVerboseClass", NULL, set_verbose_class})},
    {"sun/management/MemoryImpl", METHODS({"setVerboseGC", NULL, set_verbose_gc})},
    {0},
};
