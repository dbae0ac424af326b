/* capacity.c: how far metaspace may grow beyond the snapshot (-XX:MetaspaceSize, -XX:MaxMetaspaceSize).
 *
 * Only a full collection finds dead loaders, and a program can fill metaspace without ever filling the
 * heap. So passing a mark starts a collection, and the mark then moves to twice what is left. */
#include "classes.h"

#include "cjvm/runtime/options.h"

/* Arenas do not fail, so this much stays free for linking and translating what has been defined. */
#define HEADROOM (512 * MB)

static _Atomic size_t mark;

static bool fits(size_t size, size_t limit)
{
    return arena_region_used() + size <= limit;
}

static bool has_room(size_t size, size_t limit)
{
    return fits(size, limit) && arena_region_reserve_more(size);
}

static void collect(Thread *thread, bool clear_soft_references)
{
    heap_collect_for_metaspace(thread, clear_soft_references);
    mark = 2 * arena_region_used();
}

/* A snapshot's classes count against no limit, so neither may the same classes in a run without one. */
static size_t size_of_boot_classes(void)
{
    return arena_size(&vm->boot_loader->arena) + arena_size(&vm->jdk_classes) + arena_size(&vm->boot_members);
}

bool metaspace_make_room(Thread *thread, size_t size, bool unloadable)
{
    size_t limit = METASPACE_SIZE - HEADROOM;
    if (options.max_metaspace_size)
        limit = MIN(limit, MIN(options.max_metaspace_size, limit) + size_of_boot_classes());
    if (!has_room(size, limit) || (unloadable && !fits(size, MAX(mark, options.metaspace_size))))
        collect(thread, false);
    if (!has_room(size, limit))
        collect(thread, true);
    return has_room(size, limit) || heap_report_exhaustion(thread, "Metaspace");
}

void metaspace_freeze(void)
{
    arena_region_seal();
    symbols_freeze();
    table_freeze(&vm->boot_loader->dictionary, &vm->arena);
    arena_seal(&vm->arena);
    arena_seal(&vm->jdk_classes);
    arena_seal(&vm->boot_members);
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        arena_seal(&loader->arena);
}
