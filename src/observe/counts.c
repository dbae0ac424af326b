/* counts.c: -Xstats and -XX:MaxBytecodes.
 *
 * A thread is granted some quiet bytecodes, and at its next event those that it has used are added up. The
 * last grant ends at the limit, so a program with one thread stops exactly there. */
#include "observer.h"

enum { LARGEST_GRANT = 4096, EXIT_TOO_MANY_BYTECODES = 124 };

static _Atomic uint64_t bytecodes, objects, bytes;
static uint64_t collections[COLLECTION_KINDS];

/* The library's threads for references, finalizers and cleaners run when the scheduler lets them. Leaving
 * them out is what makes the counts repeat. */
static bool is_counted(const Thread *thread)
{
    if (!thread->object || class_of(thread->object)->loader != vm->boot_loader)
        return true;
    const Symbol *name = class_of(thread->object)->name;
    return name != SYMBOL("java/lang/ref/Reference$ReferenceHandler") &&
           name != SYMBOL("java/lang/ref/Finalizer$FinalizerThread") &&
           name != SYMBOL("jdk/internal/misc/InnocuousThread");
}

static uint32_t take_used_grant(Thread *thread)
{
    Observer *observer = thread->observer;
    uint32_t used = observer->granted - MIN(observer->granted, thread->quiet_steps);
    observer->granted = 0;
    return used;
}

static _Noreturn void end_run(Thread *thread)
{
    safepoint_begin(thread);
    bytecodes--; /* The bytecode that is over the limit has been counted, but does not run. */
    AUTO_BUFFER out = {0};
    AUTO_FREE char *name = thread_name(thread);
    buffer_printf(&out,
                  "cjvm: the program has run %zu bytecodes, which is all that -XX:MaxBytecodes allows\n",
                  options.max_bytecodes);
    buffer_printf(&out, "Thread \"%s\"\n", name);
    int room = backtrace_limit();
    for (StackWalk walk = stack_walk_current(thread); walk.method && room-- > 0; stack_walk_next(&walk))
        if (!(walk.method->traits & TRAIT_HIDDEN))
            frame_print(&out, walk.method, walk.bci);
    say(&out);
    thread_halt(thread, EXIT_TOO_MANY_BYTECODES);
}

uint32_t counts_add_bytecodes(Thread *thread)
{
    if (!is_counted(thread))
        return UINT32_MAX;
    uint64_t done = take_used_grant(thread) + 1, total = atomic_fetch_add(&bytecodes, done) + done;
    if (!options.max_bytecodes)
        return LARGEST_GRANT;
    if (total > options.max_bytecodes)
        end_run(thread);
    return (uint32_t)MIN(options.max_bytecodes - total, LARGEST_GRANT);
}

void counts_end_thread(Thread *thread)
{
    Observer *observer = thread->observer;
    if (!observer || !is_counted(thread))
        return;
    bytecodes += take_used_grant(thread);
    objects += observer->objects;
    bytes += observer->bytes;
    observer->objects = observer->bytes = 0;
}

static void object_allocated(const Event *event)
{
    if (!program_has_started())
        return;
    Observer *observer = observer_of(event->thread);
    observer->objects++;
    observer->bytes += event->size;
}

static void collection_ended(const Event *event)
{
    collections[event->collection->kind] += program_has_started();
}

static void print_statistics(const Event *event)
{
    safepoint_begin(event->thread);
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        counts_end_thread(thread);
    const struct {
        const char *name;
        uint64_t count;
    } rows[] = {{"bytecodes executed", bytecodes},
                {"objects allocated", objects},
                {"bytes allocated", bytes},
                {"minor collections", collections[COLLECTION_MINOR]},
                {"full collections", collections[COLLECTION_FULL]}};
    safepoint_end(event->thread);
    AUTO_BUFFER out = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        buffer_printf(&out, "cjvm: %s: %llu\n", rows[i].name, (unsigned long long)rows[i].count);
    say(&out);
}

void counts_start(void)
{
    if (!options.statistics)
        return;
    events_listen(EVENT_OBJECT_ALLOCATED, object_allocated);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, print_statistics);
}
