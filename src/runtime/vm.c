/* vm.c: the address space and the globals that lead into it. */
#include "cjvm/runtime.h"

#ifdef CJVM_THREAD_SANITIZER
/* ThreadSanitizer leaves only a few ranges of addresses to the program, and this is in one. */
#define PREFERRED_START ((void *)0x1000000000)
void AnnotateBenignRaceSized(const char *file, int line, const void *start, size_t size, const char *reason);
#define ALLOW_RACES(start, size) AnnotateBenignRaceSized(__FILE__, __LINE__, start, size, "Java's objects")

void class_acquire(const Class *cls)
{
    (void)atomic_load_explicit(&cls->state, memory_order_acquire);
}
#else
/* Far from where executables, libraries and AddressSanitizer's shadow go, so nearly always free. */
#define PREFERRED_START ((void *)0x200000000000)
#define ALLOW_RACES(start, size) ((void)0)
#endif
#define LOW_START ((void *)0x1000000000) /* For a kernel whose addresses have only 39 bits. */
#define FIRST_METASPACE (8 * MB)

char *vm_base;
Ref young_start;
Vm *vm;
int64_t vm_start_nanos;

/* Under a limit on address space, the parts are reserved without the gaps between them, and metaspace as it
 * grows. The kernel hands out addresses from the top down, so it never comes near these gaps. */
static bool reserve_parts(char *start, size_t heap_span)
{
    char *base = start + METASPACE_SPAN;
    struct {
        char *start;
        size_t size;
    } parts[] = {
        {start, FIRST_METASPACE},
        {base + SUMMARY_AT, align_up(CARDS_AT - SUMMARY_AT + (heap_span >> CARD_SHIFT) + 1, 64 * KB)},
        {base, heap_span},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (os_reserve_at(parts[i].start, parts[i].size))
            continue;
        while (i--)
            os_release(parts[i].start, parts[i].size);
        return false;
    }
    arena_region_is_partial(FIRST_METASPACE);
    return true;
}

static char *reserve(size_t heap_span)
{
    char *const starts[] = {PREFERRED_START, LOW_START};
    for (size_t i = 0; i < COUNT_OF(starts) && os_space_is_limited(); i++)
        if (reserve_parts(starts[i], heap_span))
            return starts[i];
    return os_reserve(PREFERRED_START, METASPACE_SPAN + heap_span);
}

bool vm_reserve(size_t heap_span)
{
    vm_start_nanos = os_nanos();
    char *start = reserve(heap_span);
    if (!start)
        return false;
    vm_base = start + METASPACE_SPAN;
    ALLOW_RACES(vm_base, heap_span); /* A Java program may race on its fields and elements (JLS 17.4). */
    vm = arena_region_open(start, METASPACE_SIZE, sizeof *vm);
    return true;
}
