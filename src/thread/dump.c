/* dump.c: the thread dump that SIGQUIT and jstack ask for, in the format that java prints and tools read. */
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "life.h"

#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

typedef struct StatusText {
    ThreadStatus status;
    const char *activity, *state;
    const char *relation; /* To its blocker. */
} StatusText;

static const StatusText status_texts[] = {
    {STATUS_RUNNABLE, "runnable", "RUNNABLE", NULL},
    {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)", NULL},
    {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
    {STATUS_TIMED_WAITING, "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"},
    {STATUS_PARKED, "waiting on condition", "WAITING (parking)", "parking to wait for "},
    {STATUS_TIMED_PARKED, "waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "},
    {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"},
};

static const StatusText *status_text(const Thread *thread)
{
    for (size_t i = 0; i < COUNT_OF(status_texts); i++)
        if (status_texts[i].status == thread_status(thread))
            return &status_texts[i];
    return &status_texts[0];
}

static void print_lock(Buffer *out, const char *relation, const Object *object)
{
    bool is_mirror = class_of(object) == vm->known.class_class;
    AUTO_FREE char *name = class_binary_name(is_mirror ? class_of_mirror(object) : class_of(object));
    buffer_printf(out, "\t- %s <" ADDRESS "> (a %s%s)\n", relation, (uintptr_t)object,
                  is_mirror ? "java.lang.Class for " : "", name);
}

static void print_blocker(Buffer *out, const Thread *thread)
{
    const Object *blocker = thread_blocker(thread);
    if (!blocker)
        return;
    bool was_notified = thread_status(thread) == STATUS_BLOCKED && monitor_is_held(thread, blocker);
    print_lock(out, was_notified ? "waiting to re-lock in wait()" : status_text(thread)->relation, blocker);
}

static void print_stack(Buffer *out, const Thread *thread)
{
    AUTO_BUFFER held = {0};
    stack_walk_list_monitors(stack_walk_start(thread), true, &held);
    size_t next = 0;
    int count = 0;
    StackWalk walk = stack_walk_start(thread);
    stack_walk_pass_blocked_entry(&walk);
    for (; walk.method && count < backtrace_limit(); stack_walk_next(&walk), count++) {
        frame_print(out, walk.method, walk.bci);
        if (count == 0)
            print_blocker(out, thread);
        while (next < ITEM_COUNT(HeldMonitor, held) && ITEMS(HeldMonitor, held)[next].activation == count)
            print_lock(out, "locked", ITEMS(HeldMonitor, held)[next++].object);
    }
}

static void print_synchronizers(Buffer *out, const Thread *thread, const Buffer *synchronizers)
{
    buffer_printf(out, "   Locked ownable synchronizers:\n");
    size_t start = out->size;
    for (size_t i = 0; i < ITEM_COUNT(Object *, *synchronizers); i++) {
        const Object *object = ITEMS(Object *, *synchronizers)[i];
        if (synchronizer_owner(object) != thread->object)
            continue;
        AUTO_FREE char *name = class_binary_name(class_of(object));
        buffer_printf(out, "\t- <" ADDRESS "> (a %s)\n", (uintptr_t)object, name);
    }
    buffer_printf(out, "%s\n", out->size == start ? "\t- None\n" : "");
}

static void print_thread(Buffer *out, const Thread *thread, bool with_allocation)
{
    AUTO_FREE char *name = thread_name(thread);
    ThreadFields fields = jdk_thread_fields(thread->object);
    buffer_printf(out, "\"%s\" #%" PRId64 " %sprio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs", name,
                  thread_id(thread), *fields.daemon ? "daemon " : "", *fields.priority,
                  (double)thread_cpu_nanos(thread, false) / 1e6,
                  (double)(os_nanos() - thread->life->birth) / 1e9);
    if (with_allocation)
        buffer_printf(out, " allocated=%" PRIu64 "K", heap_allocated_bytes(thread) / KB);
    buffer_printf(out, " tid=" ADDRESS " nid=0x%x %s  [" ADDRESS "]\n", (uintptr_t)thread,
                  (unsigned)thread->life->system_id, status_text(thread)->activity,
                  (uintptr_t)thread->frames.top);
    buffer_printf(out, "   java.lang.Thread.State: %s\n", status_text(thread)->state);
    print_stack(out, thread);
    buffer_printf(out, "\n");
}

static void print_deadlocked(Buffer *out, const Thread *thread)
{
    const Object *blocker = thread_blocker(thread);
    AUTO_FREE char *name = thread_name(thread);
    AUTO_FREE char *owner = thread_name(thread_of_object(thread_blocker_owner(thread)));
    AUTO_FREE char *class_name = class_binary_name(class_of(blocker));
    uintptr_t address = (uintptr_t)blocker;
    buffer_printf(out, "\"%s\":\n", name);
    if (thread->life->monitor)
        buffer_printf(out, "  waiting to lock monitor " ADDRESS " (object " ADDRESS ", a %s),\n", address,
                      address, class_name);
    else
        buffer_printf(out, "  waiting for ownable synchronizer " ADDRESS ", (a %s),\n", address, class_name);
    buffer_printf(out, "  which is held by \"%s\"\n\n", owner);
}

/* Returns the number of threads in the cycle. */
static size_t print_cycle(Buffer *out, Thread *const *cycle)
{
    buffer_printf(out, "\nFound one Java-level deadlock:\n=============================\n");
    size_t count = 0;
    while (cycle[count])
        print_deadlocked(out, cycle[count++]);
    buffer_printf(out, "Java stack information for the threads listed above:\n"
                       "===================================================\n");
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *name = thread_name(cycle[i]);
        buffer_printf(out, "\"%s\":\n", name);
        print_stack(out, cycle[i]);
    }
    return count;
}

static void print_deadlocks(Buffer *out)
{
    AUTO_BUFFER cycles = {0};
    deadlocks_find(true, &cycles);
    int count = 0;
    for (size_t at = 0; at < ITEM_COUNT(Thread *, cycles); count++)
        at += print_cycle(out, &ITEMS(Thread *, cycles)[at]) + 1;
    if (count)
        buffer_printf(out, "\nFound %d deadlock%s.\n\n", count, count == 1 ? "" : "s");
}

static const char *property(const char *key)
{
    const char *value = options_property(&options, key);
    return value ? value : "";
}

static void print_heading(Buffer *out)
{
    char date[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", localtime_r(&now, &parts));
    buffer_printf(out, "%s\nFull thread dump %s (%s %s):\n\n", date, property("java.vm.name"),
                  property("java.vm.version"), property("java.vm.info"));
}

void threads_describe(Thread *thread, Buffer *out, bool with_synchronizers, bool with_allocation)
{
    AUTO_BUFFER synchronizers = {0};
    print_heading(out);
    safepoint_begin(thread);
    if (with_synchronizers)
        synchronizers_find(&synchronizers);
    for (const Thread *other = threads_first(); other; other = other->next) {
        if (!thread_is_alive(other))
            continue;
        print_thread(out, other, with_allocation);
        if (with_synchronizers)
            print_synchronizers(out, other, &synchronizers);
    }
    print_deadlocks(out);
    safepoint_end(thread);
}
