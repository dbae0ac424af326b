/* vm.c: the address space and the globals that lead into it. */
#include "cjvm/runtime.h"

#ifdef CJVM_THREAD_SANITIZER
#define PREFERRED_START ((void *)0x1000000000) /* Among the few addresses that it leaves to the program. */
void AnnotateBenignRaceSized(const char *file, int line, const void *start, size_t size, const char *reason);
#define ALLOW_RACES(start, size) AnnotateBenignRaceSized(__FILE__, __LINE__, start, size, "Java's objects")
#else
/* Far from where executables, libraries and AddressSanitizer's shadow go, so nearly always free. */
#define PREFERRED_START ((void *)0x200000000000)
#define ALLOW_RACES(start, size) ((void)0)
#endif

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
    ALLOW_RACES(vm_base, heap_span); /* A Java program may race on its fields and elements (JLS 17.4). */
    vm = arena_region_open(start, METASPACE_SIZE, sizeof *vm);
    return true;
}
