/* vm.c: the address space and the globals that lead into it. */
#include "cjvm/runtime.h"
#include "cjvm/runtime/options.h"

/* Far from where executables, libraries and AddressSanitizer's shadow go, so nearly always free. */
#define PREFERRED_START ((void *)0x200000000000)

char *vm_base;
Ref young_start;
Vm *vm;
int64_t vm_start_nanos;

Options options = {
    .stack_size = MB,
    .new_ratio = 2,
    .survivor_ratio = 8,
    .max_tenuring_threshold = 15,
    .max_ram_percentage = 25,
    .gc_overhead_limit = true,
    .verify = true,
    .helpful_messages = true,
    .max_trace_depth = 1024,
};

bool vm_reserve(size_t heap_span)
{
    vm_start_nanos = os_nanos();
    char *start = os_reserve(PREFERRED_START, METASPACE_SPAN + heap_span);
    if (!start)
        return false;
    vm_base = start + METASPACE_SPAN;
    vm = arena_region_open(start, METASPACE_SIZE, sizeof *vm);
    return true;
}

const char *options_property(const Options *given, const char *key)
{
    for (size_t i = given->property_count; i-- > 0;)
        if (strcmp(given->properties[i].key, key) == 0)
            return given->properties[i].value;
    return NULL;
}
