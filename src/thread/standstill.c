/* standstill.c: ending a run with a seed that cannot go on, with a report of who waits for what. */
#include "cjvm/heap.h"
#include "cjvm/heap/search.h"
#include "cjvm/metaspace.h"
#include "scheduler.h"

#include <inttypes.h>
#include <unistd.h>

enum { MOST_THREADS_SHOWN = 40, MOST_FRAMES_SHOWN = 16 };

typedef struct Holding {
    const Object *monitor, *owner;
} Holding;

char *thread_object_describe(const Object *object)
{
    if (!object) /* The thread that ends the VM has none until it needs one. */
        return checked_format("\"DestroyJavaVM\"");
    const Object *name = jdk_thread_name(object);
    if (!name || !string_length(name))
        return checked_format("thread #%" PRId64, thread_object_id(object));
    AUTO_FREE char *text = string_to_utf8(name);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\177')
            *c = '?';
    return checked_format("\"%s\"", text);
}

/* ---- Who waits for whom. All of it is at a safepoint, and nothing collects. ---- */

static int by_id(const void *first, const void *second)
{
    return COMPARE(thread_object_id(*(const Object *const *)first),
                   thread_object_id(*(const Object *const *)second));
}

/* The live threads of both kinds, as Object pointers, from the oldest. */
static void list_threads(Buffer *objects)
{
    AUTO_BUFFER virtual_threads = {0};
    const Class *cls = class_find_loaded(vm->boot_loader, SYMBOL(VIRTUAL_THREAD));
    if (cls)
        heap_find_instances(cls, &virtual_threads);
    for (size_t i = 0; i < ITEM_COUNT(Object *, virtual_threads); i++) {
        ThreadStatus status = virtual_thread_status(ITEMS(Object *, virtual_threads)[i]);
        if (status != STATUS_NEW && status != STATUS_TERMINATED)
            buffer_append(objects, &ITEMS(Object *, virtual_threads)[i], sizeof(Object *));
    }
    for (Thread *each = threads_first(); each; each = each->next)
        if (thread_is_alive(each) && !thread_is_helper(each))
            buffer_append(objects, &each->object, sizeof(Object *));
    if (objects->size)
        qsort(objects->data, ITEM_COUNT(Object *, *objects), sizeof(Object *), by_id);
}

static void list_holdings(const Object *object, const Inspected *inspected, Buffer *holdings)
{
    AUTO_BUFFER held = {0};
    stack_walk_list_monitors(inspected->walk, true, &held);
    for (size_t i = 0; i < ITEM_COUNT(HeldMonitor, held); i++)
        if (ITEMS(HeldMonitor, held)[i].object != inspected->awaited)
            buffer_append(holdings, &(Holding){ITEMS(HeldMonitor, held)[i].object, object}, sizeof(Holding));
}

/* An idle daemon of the library, or the thread that waits to end the VM, would only be noise. */
static bool is_worth_showing(const Object *object, const Inspected *inspected)
{
    const Method *method = stack_walk_to_program(inspected->walk).method;
    return method && (class_exposure(method->owner) == EXPOSURE_PROGRAM ||
                      (!inspected->is_virtual && !*jdk_thread_fields((Object *)object).daemon));
}

static bool is_thread(const Object *object)
{
    return class_is_subtype(class_of(object), vm->known.thread_class);
}

static const Object *owner_of(const StuckThread *stuck, const Buffer *holdings)
{
    Object *chunk;
    ThreadStatus status = thread_inspect(stuck->waiter, &chunk).status;
    if (!stuck->blocker)
        return NULL;
    if (status == STATUS_PARKED)
        return synchronizer_owner(stuck->blocker);
    if (status == STATUS_WAITING)
        return is_thread(stuck->blocker) && thread_of_object(stuck->blocker) ? stuck->blocker : NULL;
    for (size_t i = 0; status == STATUS_BLOCKED && i < ITEM_COUNT(Holding, *holdings); i++)
        if (ITEMS(Holding, *holdings)[i].monitor == stuck->blocker)
            return ITEMS(Holding, *holdings)[i].owner;
    return NULL;
}

/* The entry of a thread, or NULL. They are in the order of ids, and each starts with its thread. */
static StuckThread *entry_of(const Buffer *list, const Object *object)
{
    return object ? bsearch(&object, list->data, ITEM_COUNT(StuckThread, *list), sizeof(StuckThread), by_id)
                  : NULL;
}

/* Follows each chain of owners once. One that meets itself has run into a cycle. */
static void mark_cycles(const Buffer *list)
{
    StuckThread *all = ITEMS(StuckThread, *list);
    AUTO_FREE size_t *chains = checked_calloc(ITEM_COUNT(StuckThread, *list) + 1, sizeof *chains);
    for (size_t i = 0; i < ITEM_COUNT(StuckThread, *list); i++) {
        StuckThread *each = &all[i];
        for (; each && !chains[each - all]; each = entry_of(list, each->owner))
            chains[each - all] = i + 1;
        for (; each && chains[each - all] == i + 1 && !each->in_cycle; each = entry_of(list, each->owner))
            each->in_cycle = true;
    }
}

/* Appends a StuckThread for each thread that is worth showing. */
static void find_stuck(Buffer *list)
{
    AUTO_BUFFER objects = {0};
    AUTO_BUFFER holdings = {0};
    list_threads(&objects);
    for (size_t i = 0; i < ITEM_COUNT(Object *, objects); i++) {
        Object *object = ITEMS(Object *, objects)[i], *chunk;
        Inspected inspected = thread_inspect(object, &chunk);
        list_holdings(object, &inspected, &holdings);
        bool is_parked = inspected.status == STATUS_PARKED || inspected.status == STATUS_TIMED_PARKED;
        const Object *blocker =
            is_parked ? field_load_ref(object, FIELD(THREAD, "parkBlocker")) : inspected.awaited;
        if (is_worth_showing(object, &inspected))
            buffer_append(list, &(StuckThread){.waiter = object, .blocker = blocker}, sizeof(StuckThread));
    }
    for (size_t i = 0; i < ITEM_COUNT(StuckThread, *list); i++)
        ITEMS(StuckThread, *list)[i].owner = owner_of(&ITEMS(StuckThread, *list)[i], &holdings);
    mark_cycles(list);
}

/* ---- The report ---- */

static void print_wait(Buffer *out, const StuckThread *stuck, ThreadStatus status, bool is_deadlock)
{
    AUTO_FREE char *owner = stuck->owner ? thread_object_describe(stuck->owner) : NULL;
    const Object *blocker = stuck->blocker;
    if (!blocker) {
        buffer_printf(out, "%s",
                      status == STATUS_SLEEPING   ? "sleeps"
                      : status != STATUS_RUNNABLE ? "is parked"
                      : is_deadlock ? "waits for another thread to initialise a class, or to resume it"
                                    : "is running");
        return;
    }
    if (stuck->owner == blocker && status == STATUS_WAITING) {
        buffer_printf(out, "waits for %s to end", owner);
        return;
    }
    bool is_mirror = class_of(blocker) == vm->known.class_class;
    AUTO_FREE char *name = class_binary_name(is_mirror ? class_of_mirror(blocker) : class_of(blocker));
    buffer_printf(out, "waits %s %s %s",
                  status == STATUS_BLOCKED || owner                            ? "to lock"
                  : status == STATUS_WAITING || status == STATUS_TIMED_WAITING ? "to be notified on"
                                                                               : "for",
                  is_mirror ? "the class" : "a", name);
    if (owner)
        buffer_printf(out, ", which %s holds", owner);
    if (owner && !thread_object_is_virtual(stuck->owner) && !thread_of_object(stuck->owner))
        buffer_printf(out, " although it has ended");
}

static void print_thread(Buffer *out, const StuckThread *stuck, bool is_deadlock)
{
    Object *chunk;
    Inspected inspected = thread_inspect(stuck->waiter, &chunk);
    AUTO_FREE char *name = thread_object_describe(stuck->waiter);
    buffer_printf(out, "%s ", name);
    print_wait(out, stuck, inspected.status, is_deadlock);
    buffer_printf(out, "\n");
    int room = MOST_FRAMES_SHOWN;
    for (StackWalk walk = inspected.walk; walk.method && room; stack_walk_next(&walk)) {
        if (!(walk.method->traits & TRAIT_HIDDEN)) {
            frame_print(out, walk.method, walk.bci);
            room--;
        }
    }
}

/* The members of cycles come first. */
static _Noreturn void end_run(Thread *thread, RunFailure failure, const char *heading, const Buffer *list)
{
    AUTO_BUFFER out = {0};
    buffer_printf(&out, "cjvm: %s\n", heading);
    size_t count = ITEM_COUNT(StuckThread, *list), shown = 0;
    for (int in_cycle = 1; in_cycle >= 0; in_cycle--)
        for (size_t i = 0; i < count; i++)
            if (ITEMS(StuckThread, *list)[i].in_cycle == in_cycle && shown++ < MOST_THREADS_SHOWN)
                print_thread(&out, &ITEMS(StuckThread, *list)[i], failure == FAILURE_DEADLOCK);
    if (count > MOST_THREADS_SHOWN)
        buffer_printf(&out, "and %zu more threads\n", count - MOST_THREADS_SHOWN);
    os_write_all(STDERR_FILENO, out.data, out.size);
    run_note_failure(failure, NULL);
    if (failure == FAILURE_DEADLOCK)
        EMIT(EVENT_DEADLOCK, .thread = thread, .stuck = ITEMS(StuckThread, *list), .size = count);
    thread_halt(thread, failure == FAILURE_DEADLOCK ? EXIT_DEADLOCK : EXIT_TOO_MANY_STEPS);
}

void standstill_end_in_deadlock(Thread *thread)
{
    Buffer list = {0};
    safepoint_begin(thread);
    find_stuck(&list);
    end_run(thread, FAILURE_DEADLOCK, "deadlock: no thread can ever run again", &list);
}

void standstill_end_at_limit(Thread *thread, uint64_t limit)
{
    Buffer list = {0};
    safepoint_begin(thread);
    find_stuck(&list);
    end_run(
        thread, FAILURE_STEPS,
        checked_format("the run has taken %" PRIu64 " steps, which is all that -XX:MaxSteps allows", limit),
        &list);
}

/* Daemons that wait for each other keep nothing from ending. */
static bool holds_up_the_end(const Buffer *list, const StuckThread *stuck)
{
    const Thread *waiter = thread_of_object(stuck->waiter);
    if (!waiter || !waiter->life->keeps_vm_alive)
        return false;
    while (stuck && !stuck->in_cycle)
        stuck = entry_of(list, stuck->owner);
    return stuck;
}

void standstill_look_for_cycle(Thread *thread)
{
    AUTO_BUFFER list = {0};
    safepoint_begin(thread);
    find_stuck(&list);
    for (size_t i = 0; i < ITEM_COUNT(StuckThread, list); i++)
        if (holds_up_the_end(&list, &ITEMS(StuckThread, list)[i]))
            end_run(thread, FAILURE_DEADLOCK,
                    "deadlock: threads wait for each other, and only timers still run", &list);
    safepoint_end(thread);
}
