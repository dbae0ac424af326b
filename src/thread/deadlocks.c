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

Object *thread_awaited_monitor(const Thread *thread)
{
    return thread->life->monitor;
}

typedef struct Ownership {
    Ref monitor;
    Thread *owner;
} Ownership;

static int compare_monitors(const void *first, const void *second)
{
    return COMPARE(((const Ownership *)first)->monitor, ((const Ownership *)second)->monitor);
}

void monitor_owners_find(void)
{
    AUTO_BUFFER owned = {0};
    buffer_extend(&owned, sizeof(Ownership)); /* The first entry is for null, which has no owner. */
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        for (uint32_t i = 0; i < thread->frames.lock_count; i++) {
            const LockRecord *record = &thread->frames.locks[i];
            if (record->kind == LOCK_FIRST && ref_decode(record->object) != thread->life->monitor)
                buffer_append(&owned, &(Ownership){record->object, thread}, sizeof(Ownership));
        }
    }
    size_t count = ITEM_COUNT(Ownership, owned);
    qsort(owned.data, count, sizeof(Ownership), compare_monitors);
    for (Thread *thread = threads_first(); thread; thread = thread->next) {
        Ownership key = {.monitor = ref_encode(thread->life->monitor)};
        const Ownership *found = bsearch(&key, owned.data, count, sizeof key, compare_monitors);
        thread->life->monitor_owner = found ? found->owner : NULL;
        if (found && found->owner)
            thread->life->monitor_owner_id = found->owner->life->id;
    }
}

/* The owner that an earlier search found for the waiter is likely to be the owner still. Its Thread may have
 * been freed since, so it is remembered by its id. */
void monitor_owner_find(Thread *thread, Thread *waiter)
{
    ThreadLife *life = waiter->life;
    life->monitor_owner = NULL;
    if (!life->monitor || !(*lock_byte(life->monitor) & MARK_LOCKED))
        return;
    const Object *suspect = census_find(life->monitor_owner_id);
    Thread *owner = suspect ? thread_of_object(suspect) : NULL;
    if (owner) {
        stopper_stop(thread, owner);
        if (owner->life->monitor != life->monitor && monitor_is_held(owner, life->monitor)) {
            life->monitor_owner = owner;
            return;
        }
    }
    safepoint_begin(thread);
    monitor_owners_find();
    safepoint_end(thread);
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

Object *thread_blocker_owner(const Thread *thread)
{
    const Object *blocker = thread_blocker(thread);
    if (!blocker)
        return NULL;
    if (blocker != thread->life->monitor)
        return synchronizer_owner(blocker);
    return thread->life->monitor_owner ? thread->life->monitor_owner->object : NULL;
}

/* The thread without which this one cannot go on, or NULL. */
static Thread *obstacle(const Thread *thread, bool with_synchronizers)
{
    if (!thread_is_alive(thread))
        return NULL;
    bool is_stuck = thread->life->monitor ? thread_status(thread) == STATUS_BLOCKED : with_synchronizers;
    const Object *owner = is_stuck ? thread_blocker_owner(thread) : NULL;
    return owner ? thread_of_object(owner) : NULL;
}

/* Each thread has at most one obstacle. So this follows the chain from each in turn, numbering the threads
 * on the way, and a chain that meets its own number has run into a cycle. */
void deadlocks_find(bool with_synchronizers, Buffer *cycles)
{
    ASSERT_AT_SAFEPOINT();
    monitor_owners_find();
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
