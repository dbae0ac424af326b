/* vm.c: the address space and the globals that lead into it. */
#include "cjvm/runtime.h"

/* Far from where executables, libraries and AddressSanitizer's shadow go, so nearly always free. */
#define PREFERRED_START ((void *)0x200000000000)

char *vm_base;
Ref young_start;
Vm *vm;
int64_t vm_start_nanos;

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
