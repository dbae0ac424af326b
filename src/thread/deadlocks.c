/* deadlocks.c: what each thread waits for, who owns that, and the cycles in which threads wait for each
 * other. */
#include "cjvm/heap/search.h"
#include "cjvm/metaspace.h"
#include "life.h"

#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"

Object *thread_blocker(const Thread *thread)
{
    ThreadStatus status = thread_status(thread);
    if (status == STATUS_PARKED || status == STATUS_TIMED_PARKED)
        return field_load_ref(thread->current, FIELD(THREAD, "parkBlocker"));
    return status == STATUS_RUNNABLE ? NULL : thread->life->monitor;
}

bool lock_record_is_owned(const Thread *thread, const LockRecord *record)
{
    return record->object != ref_encode(thread->life->monitor);
}

static Thread *monitor_owner(const Object *object)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread->life->monitor != object && monitor_is_held(thread, object))
            return thread;
    return NULL;
}

static const Class *synchronizer_class(void)
{
    return class_find_loaded(vm->boot_loader, SYMBOL(SYNCHRONIZER));
}

Object *synchronizer_owner(const Object *object)
{
    const Class *cls = synchronizer_class();
    return cls && class_is_subtype(class_of(object), cls)
               ? field_load_ref(object, FIELD(SYNCHRONIZER, "exclusiveOwnerThread"))
               : NULL;
}

void synchronizers_find(Buffer *found)
{
    AUTO_BUFFER all = {0};
    if (synchronizer_class())
        heap_find_instances(synchronizer_class(), &all);
    for (size_t i = 0; i < ITEM_COUNT(Object *, all); i++)
        if (synchronizer_owner(ITEMS(Object *, all)[i]))
            buffer_append(found, &ITEMS(Object *, all)[i], sizeof(Object *));
}

Thread *thread_blocker_owner(const Thread *thread)
{
    const Object *blocker = thread_blocker(thread);
    if (!blocker)
        return NULL;
    if (blocker == thread->life->monitor)
        return monitor_owner(blocker);
    const Object *owner = synchronizer_owner(blocker);
    return owner ? thread_of_object(owner) : NULL;
}

/* The thread without which this one cannot go on, or NULL. */
static Thread *obstacle(const Thread *thread, bool with_synchronizers)
{
    if (!thread_is_alive(thread))
        return NULL;
    bool is_stuck = thread->life->monitor ? thread_status(thread) == STATUS_BLOCKED : with_synchronizers;
    return is_stuck ? thread_blocker_owner(thread) : NULL;
}

/* Each thread has at most one obstacle. So this follows the chain from each in turn, numbering the threads
 * on the way, and a chain that meets its own number has run into a cycle. */
void deadlocks_find(bool with_synchronizers, Buffer *cycles)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        thread->life->chain = 0;
    uint32_t chain = 0;
    for (Thread *start = threads_first(); start; start = start->next) {
        Thread *thread = start;
        for (chain++; thread && !thread->life->chain; thread = obstacle(thread, with_synchronizers))
            thread->life->chain = chain;
        if (!thread || thread->life->chain != chain)
            continue;
        const Thread *member = thread;
        do {
            buffer_append(cycles, &member, sizeof(Thread *));
            member = obstacle(member, with_synchronizers);
        } while (member != thread);
        buffer_extend(cycles, sizeof(Thread *));
    }
}
