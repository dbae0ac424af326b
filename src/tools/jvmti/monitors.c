/* monitors.c: who owns a monitor and who waits for it, and the events of contention and of waiting. */
#include "targets.h"

/* From this JDK on a thread in Object.wait does not count as one that waits to enter. */
enum { FIRST_TO_TELL_WAITING_APART = 23 };

static bool counts_as_entering(ThreadStatus status)
{
    return status == STATUS_BLOCKED || jvmti_major_version() < FIRST_TO_TELL_WAITING_APART;
}

/* ---- A thread's monitors ---- */

/* How many frames are shown among so many of a walk's newest. */
static jint shown_among(StackWalk walk, int activations)
{
    jint shown = 0;
    for (; activations > 0; activations--, stack_walk_next(&walk))
        shown += method_is_shown(walk.method);
    return shown;
}

/* Appends a jvmtiMonitorStackDepthInfo for each monitor once, with the newest frame that has entered it. */
static void list_owned(Thread *thread, const Inspected *target, Buffer *list)
{
    AUTO_BUFFER held = {0};
    stack_walk_list_monitors(target->walk, true, &held);
    const FrameStack *stack = target->runner ? &target->runner->frames : NULL;
    for (uint32_t i = 0; stack && i < stack->lock_count && stack->locks[i].depth == 0; i++)
        buffer_append(&held, &(HeldMonitor){ref_decode(stack->locks[i].object), -1}, sizeof(HeldMonitor));
    const HeldMonitor *monitors = ITEMS(HeldMonitor, held);
    for (size_t i = 0; i < ITEM_COUNT(HeldMonitor, held); i++) {
        size_t first = 0;
        while (monitors[first].object != monitors[i].object)
            first++;
        if (first < i || monitors[i].object == target->awaited)
            continue;
        jvmtiMonitorStackDepthInfo info = {
            local_new(thread, monitors[i].object),
            monitors[i].activation < 0 ? -1 : shown_among(target->walk, monitors[i].activation)};
        buffer_append(list, &info, sizeof info);
    }
}

static jvmtiError get_owned_monitor_stack_depth_info(jvmtiEnv *env, jthread reference, jint *count,
                                                     jvmtiMonitorStackDepthInfo **monitors)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_owned_monitor_stack_depth_info));
    TARGET_ARGUMENT(reference);
    REQUIRE_POINTER(count && monitors);
    Buffer list = {0};
    list_owned(thread, &target, &list);
    GIVE_ARRAY(list, count, monitors);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_owned_monitor_info(jvmtiEnv *env, jthread reference, jint *count, jobject **monitors)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_owned_monitor_info));
    TARGET_ARGUMENT(reference);
    REQUIRE_POINTER(count && monitors);
    AUTO_BUFFER owned = {0};
    list_owned(thread, &target, &owned);
    Buffer list = {0};
    for (size_t i = 0; i < ITEM_COUNT(jvmtiMonitorStackDepthInfo, owned); i++)
        buffer_append(&list, &ITEMS(jvmtiMonitorStackDepthInfo, owned)[i].monitor, sizeof(jobject));
    GIVE_ARRAY(list, count, monitors);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_current_contended_monitor(jvmtiEnv *env, jthread reference, jobject *monitor)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_current_contended_monitor));
    TARGET_ARGUMENT(reference);
    REQUIRE_POINTER(monitor);
    *monitor = counts_as_entering(target.status) ? local_new(thread, target.awaited) : NULL;
    return JVMTI_ERROR_NONE;
}

/* ---- A monitor's threads. As the specification has it, virtual ones are left out. ---- */

static jint entry_count(const Thread *owner, const Object *object)
{
    jint count = 0;
    for (uint32_t i = 0; i < owner->frames.lock_count; i++)
        count += owner->frames.locks[i].object == ref_encode(object);
    return count;
}

static jvmtiError get_object_monitor_usage(jvmtiEnv *env, jobject reference, jvmtiMonitorUsage *usage)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_monitor_info));
    REQUIRE(jni_object(reference), INVALID_OBJECT);
    REQUIRE_POINTER(usage);
    *usage = (jvmtiMonitorUsage){0};
    Buffer entering = {0}, waiting = {0};
    safepoint_begin(thread);
    const Object *object = jni_object(reference);
    for (const Thread *each = threads_first(); each; each = each->next) {
        if (!thread_is_alive(each) || each->current != each->object)
            continue;
        if (thread_awaited_monitor(each) == object) {
            if (counts_as_entering(thread_status(each)))
                list_local(thread, &entering, each->object);
            if (thread_status(each) != STATUS_BLOCKED)
                list_local(thread, &waiting, each->object);
        } else if (monitor_is_held(each, object)) {
            usage->owner = local_new(thread, each->object);
            usage->entry_count = entry_count(each, object);
        }
    }
    safepoint_end(thread);
    GIVE_ARRAY(entering, &usage->waiter_count, &usage->waiters);
    GIVE_ARRAY(waiting, &usage->notify_waiter_count, &usage->notify_waiters);
    return JVMTI_ERROR_NONE;
}

/* ---- Events ---- */

static void on_monitor_event(const Event *event)
{
    Thread *thread = event->thread;
    if (!thread_is_shown(thread))
        return;
    POSTING(thread);
    jobject object = local_new(thread, (Object *)event->object);
    if (event->kind == EVENT_MONITOR_CONTENDED) {
        POST(MonitorContendedEnter, posting.jni, posting.current, object);
    } else if (event->kind == EVENT_MONITOR_ENTERED) {
        POST(MonitorContendedEntered, posting.jni, posting.current, object);
    } else if (event->kind == EVENT_MONITOR_WAITING) {
        jlong millis = event->nanos == FOREVER ? 0 : event->nanos / timeout_of_millis(1);
        POST(MonitorWait, posting.jni, posting.current, object, millis);
    } else {
        POST(MonitorWaited, posting.jni, posting.current, object, event->index != 0);
    }
}

static void adjust(Thread *thread)
{
    listen_for(EVENT_MONITOR_CONTENDED, on_monitor_event, JVMTI_EVENT_MONITOR_CONTENDED_ENTER);
    listen_for(EVENT_MONITOR_ENTERED, on_monitor_event, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED);
    listen_for(EVENT_MONITOR_WAITING, on_monitor_event, JVMTI_EVENT_MONITOR_WAIT);
    listen_for(EVENT_MONITOR_WAITED, on_monitor_event, JVMTI_EVENT_MONITOR_WAITED);
}

void jvmti_install_monitors(Offer *offer)
{
    offer->capabilities |= CAN(get_owned_monitor_info) | CAN(get_owned_monitor_stack_depth_info) |
                           CAN(get_current_contended_monitor) | CAN(get_monitor_info) |
                           CAN(generate_monitor_events);
    offer->functions.GetOwnedMonitorInfo = get_owned_monitor_info;
    offer->functions.GetOwnedMonitorStackDepthInfo = get_owned_monitor_stack_depth_info;
    offer->functions.GetCurrentContendedMonitor = get_current_contended_monitor;
    offer->functions.GetObjectMonitorUsage = get_object_monitor_usage;
    offer_adjuster(offer, adjust);
}
