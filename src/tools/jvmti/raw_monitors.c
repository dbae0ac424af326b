/* raw_monitors.c: the agents' own monitors, which any pthread may use, even during a collection.
 *
 * Their users are outside the VM, so to block on one holds up no safepoint. A suspended thread must not come
 * to own one: it would stop at its next call of the VM, and the debugger that is to resume it needs the same
 * monitors. */
#include "cjvm/thread/futex.h"
#include "environment.h"

enum { MAGIC = 0x7261776d };

/* A pthread in RawMonitorWait. */
typedef struct RawWaiter {
    Permit *permit;
    _Atomic bool notified;
    struct RawWaiter *next;
} RawWaiter;

typedef struct RawMonitor {
    _Atomic uint32_t magic;
    pthread_mutex_t mutex; /* Guards the rest, and is held only briefly. */
    pthread_cond_t released;
    pthread_t owner;
    uint32_t entries;   /* 0 while it has no owner. */
    uint32_t users;     /* The pthreads that are blocked on it or waiting. */
    RawWaiter *waiters; /* Oldest first. */
} RawMonitor;

#define MONITOR_ARGUMENT(monitor, id) \
    RawMonitor *monitor = (RawMonitor *)(id); \
    REQUIRE((monitor) && (monitor)->magic == MAGIC, INVALID_MONITOR)

static void unlock(RawMonitor *const *monitor)
{
    pthread_mutex_unlock(&(*monitor)->mutex);
}

/* Holds its mutex until the block ends. The helpers below all need that. */
#define GUARD(monitor) \
    __attribute__((cleanup(unlock))) RawMonitor *const guarded = (monitor); \
    pthread_mutex_lock(&guarded->mutex)

static bool is_owned(const RawMonitor *monitor)
{
    return monitor->entries && pthread_equal(monitor->owner, pthread_self());
}

/* The calling thread, unless it is not attached or is in a callback that runs within the VM. */
static Thread *thread_outside_vm(void)
{
    Thread *thread = thread_current();
    return thread && thread->mode != MODE_IN_VM ? thread : NULL;
}

static void await_resumption(RawMonitor *monitor, Thread *thread)
{
    pthread_cond_signal(&monitor->released); /* Passes on the signal that this thread may have taken. */
    pthread_mutex_unlock(&monitor->mutex);
    while (thread->poll & POLL_SUSPEND)
        permit_take(thread_nudge(thread), FOREVER);
    pthread_mutex_lock(&monitor->mutex);
}

static void acquire(RawMonitor *monitor, uint32_t entries)
{
    Thread *thread = thread_outside_vm();
    monitor->users++;
    for (;;) {
        if (monitor->entries)
            pthread_cond_wait(&monitor->released, &monitor->mutex);
        else if (thread && thread->poll & POLL_SUSPEND)
            await_resumption(monitor, thread);
        else
            break;
    }
    monitor->users--;
    monitor->owner = pthread_self();
    monitor->entries = entries;
}

static void release(RawMonitor *monitor, uint32_t entries)
{
    monitor->entries -= entries;
    if (!monitor->entries)
        pthread_cond_signal(&monitor->released);
}

static jvmtiError create_raw_monitor(jvmtiEnv *env, const char *name, jrawMonitorID *id)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(name && id);
    RawMonitor *monitor = checked_calloc(1, sizeof *monitor);
    monitor->magic = MAGIC;
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->released, NULL);
    *id = (jrawMonitorID)monitor;
    return JVMTI_ERROR_NONE;
}

static jvmtiError destroy_raw_monitor(jvmtiEnv *env, jrawMonitorID id)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    MONITOR_ARGUMENT(monitor, id);
    {
        GUARD(monitor);
        if (is_owned(monitor))
            release(monitor, monitor->entries);
        REQUIRE(!monitor->entries && !monitor->users, NOT_MONITOR_OWNER);
        monitor->magic = 0;
    }
    free(monitor);
    return JVMTI_ERROR_NONE;
}

static jvmtiError raw_monitor_enter(jvmtiEnv *env, jrawMonitorID id)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    MONITOR_ARGUMENT(monitor, id);
    GUARD(monitor);
    if (is_owned(monitor))
        monitor->entries++;
    else
        acquire(monitor, 1);
    return JVMTI_ERROR_NONE;
}

static jvmtiError raw_monitor_exit(jvmtiEnv *env, jrawMonitorID id)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    MONITOR_ARGUMENT(monitor, id);
    GUARD(monitor);
    REQUIRE(is_owned(monitor), NOT_MONITOR_OWNER);
    release(monitor, 1);
    return JVMTI_ERROR_NONE;
}

/* ---- Waiting ---- */

static bool clear_interrupt(Object *object)
{
    return object &&
           atomic_exchange(&FIELD_AT(_Atomic bool, object, FIELD(JAVA_LANG(Thread), "interrupted")), false);
}

/* A virtual thread's interrupt is set in its carrier too. After the VM's death nobody can enter it. */
static bool take_interrupt(Thread *thread)
{
    if (!thread || !phase_is(NULL, IN_START_OR_LIVE))
        return false;
    jni_enter((JNIEnv *)thread);
    bool of_carrier = clear_interrupt(thread->object), of_current = clear_interrupt(thread->current);
    jni_leave(&thread);
    return of_carrier || of_current;
}

/* False if it was interrupted. The permit of a Thread is the one that an interrupt gives too. */
static bool await_notification(RawMonitor *monitor, RawWaiter *waiter, Thread *thread, int64_t deadline)
{
    pthread_mutex_unlock(&monitor->mutex);
    bool interrupted = false;
    while (!waiter->notified && !(interrupted = take_interrupt(thread)) &&
           permit_take(waiter->permit, deadline))
        continue;
    pthread_mutex_lock(&monitor->mutex);
    return !interrupted;
}

static RawWaiter **link_to(RawMonitor *monitor, const RawWaiter *waiter)
{
    RawWaiter **link = &monitor->waiters;
    while (*link != waiter)
        link = &(*link)->next;
    return link;
}

static jvmtiError raw_monitor_wait(jvmtiEnv *env, jrawMonitorID id, jlong millis)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    MONITOR_ARGUMENT(monitor, id);
    GUARD(monitor);
    REQUIRE(is_owned(monitor), NOT_MONITOR_OWNER);
    Thread *thread = thread_outside_vm();
    Permit own = {0};
    RawWaiter waiter = {.permit = thread ? thread_nudge(thread) : &own};
    *link_to(monitor, NULL) = &waiter;
    uint32_t entries = monitor->entries;
    release(monitor, entries);
    monitor->users++;
    bool undisturbed = await_notification(monitor, &waiter, thread,
                                          millis > 0 ? deadline_after(timeout_of_millis(millis)) : FOREVER);
    monitor->users--;
    if (!waiter.notified)
        *link_to(monitor, &waiter) = waiter.next;
    acquire(monitor, entries);
    return undisturbed ? JVMTI_ERROR_NONE : JVMTI_ERROR_INTERRUPT;
}

static jvmtiError notify(jvmtiEnv *env, jrawMonitorID id, size_t count)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    MONITOR_ARGUMENT(monitor, id);
    GUARD(monitor);
    REQUIRE(is_owned(monitor), NOT_MONITOR_OWNER);
    for (RawWaiter *waiter; count && (waiter = monitor->waiters); count--) {
        monitor->waiters = waiter->next;
        waiter->notified = true;
        permit_give(waiter->permit);
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError raw_monitor_notify(jvmtiEnv *env, jrawMonitorID id)
{
    return notify(env, id, 1);
}

static jvmtiError raw_monitor_notify_all(jvmtiEnv *env, jrawMonitorID id)
{
    return notify(env, id, SIZE_MAX);
}

void jvmti_install_raw_monitors(Offer *offer)
{
    offer->functions.CreateRawMonitor = create_raw_monitor;
    offer->functions.DestroyRawMonitor = destroy_raw_monitor;
    offer->functions.RawMonitorEnter = raw_monitor_enter;
    offer->functions.RawMonitorExit = raw_monitor_exit;
    offer->functions.RawMonitorWait = raw_monitor_wait;
    offer->functions.RawMonitorNotify = raw_monitor_notify;
    offer->functions.RawMonitorNotifyAll = raw_monitor_notify_all;
}
