/* inspection.c: threads' states and statistics, who waits for whom, and deadlocks. */
#include "cjvm/heap.h"
#include "cjvm/heap/search.h"
#include "cjvm/metaspace.h"
#include "life.h"

#include <time.h>

#define THREAD "java/lang/Thread"
#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"

/* ---- Counting threads ---- */

static Census census;
static pthread_mutex_t census_mutex = PTHREAD_MUTEX_INITIALIZER;

void census_add(const Thread *thread)
{
    pthread_mutex_lock(&census_mutex);
    census.started++;
    census.live++;
    census.daemons += !thread->life->keeps_vm_alive;
    census.peak = MAX(census.peak, census.live);
    pthread_mutex_unlock(&census_mutex);
}

void census_remove(const Thread *thread)
{
    pthread_mutex_lock(&census_mutex);
    census.live--;
    census.daemons -= !thread->life->keeps_vm_alive;
    census.ended_allocation += (int64_t)heap_allocated_bytes(thread);
    pthread_mutex_unlock(&census_mutex);
}

Census census_take(void)
{
    pthread_mutex_lock(&census_mutex);
    Census copy = census;
    pthread_mutex_unlock(&census_mutex);
    return copy;
}

void census_reset_peak(void)
{
    pthread_mutex_lock(&census_mutex);
    census.peak = census.live;
    pthread_mutex_unlock(&census_mutex);
}

/* ---- One thread ---- */

ThreadStatus thread_status(const Thread *thread)
{
    return (ThreadStatus)*jdk_thread_fields(thread->object).status;
}

bool thread_is_alive(const Thread *thread)
{
    return thread->object && life_of_object(thread->object) && thread_status(thread) != STATUS_NEW;
}

int64_t thread_id(const Thread *thread)
{
    return FIELD_AT(int64_t, thread->object, FIELD(THREAD, "tid"));
}

static bool is_waiting(ThreadStatus status)
{
    enum { WAITING_BIT = 0x80 };
    return status & WAITING_BIT;
}

static void add_time(Contention *contention, ThreadStatus status, int64_t nanos)
{
    if (status == STATUS_BLOCKED)
        contention->blocked_nanos += nanos;
    else if (is_waiting(status))
        contention->waited_nanos += nanos;
}

void thread_set_status(Thread *thread, ThreadStatus status)
{
    if (!thread->object)
        return;
    int32_t *field = jdk_thread_fields(thread->object).status;
    if ((ThreadStatus)*field == status)
        return;
    ThreadLife *life = thread->life;
    int64_t now = os_nanos();
    add_time(&life->contention, (ThreadStatus)*field, now - life->status_since);
    life->status_since = now;
    life->contention.blocked_count += status == STATUS_BLOCKED;
    life->contention.waited_count += is_waiting(status);
    __atomic_store_n(field, status, __ATOMIC_RELEASE);
}

Contention thread_contention(const Thread *thread)
{
    Contention contention = thread->life->contention;
    add_time(&contention, thread_status(thread), os_nanos() - thread->life->status_since);
    return contention;
}

void thread_reset_contention_times(Thread *thread)
{
    thread->life->contention.blocked_nanos = thread->life->contention.waited_nanos = 0;
    thread->life->status_since = os_nanos();
}

int64_t thread_cpu_nanos(const Thread *thread, bool user_only)
{
    /* In the kernel's number for a thread's clock, these bits choose what it counts. */
    enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1 };
    clockid_t clock;
    struct timespec time;
    if (!thread->life->system_id)
        return 0; /* It has yet to run. */
    if (pthread_getcpuclockid(thread->life->pthread, &clock) != 0 ||
        clock_gettime(user_only ? (clock & ~CLOCK_KIND_MASK) | CLOCK_KIND_USER : clock, &time) != 0)
        return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* ---- Who waits for whom ---- */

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
    for (size_t i = 0; i < all.size / sizeof(Object *); i++)
        if (synchronizer_owner(((Object **)all.data)[i]))
            buffer_append(found, (Object **)all.data + i, sizeof(Object *));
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
