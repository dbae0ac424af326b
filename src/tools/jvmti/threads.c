/* threads.c: what threads and their groups say of themselves, disturbing a thread, and its start and end. */
#include "targets.h"

#include "cjvm/thread/continuation.h"

#define THREAD JAVA_LANG(Thread)
#define GROUP JAVA_LANG(ThreadGroup)

Thread *target_stop(Thread *thread, Object *object)
{
    if (object == thread->current)
        return NULL;
    handshake_begin(thread, object);
    return thread;
}

void target_release(Thread *const *stopper)
{
    if (*stopper)
        handshake_end(*stopper);
}

/* ---- One thread ---- */

bool thread_object_is_alive(Object *object)
{
    if (!thread_object_is_virtual(object))
        return thread_of_object(object);
    ThreadStatus status = virtual_thread_status(object);
    return status != STATUS_NEW && status != STATUS_TERMINATED;
}

jint thread_state_of(const Object *object, const Inspected *inspected)
{
    jint state = (jint)inspected->status;
    if (!(state & JVMTI_THREAD_STATE_ALIVE))
        return state;
    const Thread *runner = inspected->runner;
    if (thread_object_is_suspended(object))
        state |= JVMTI_THREAD_STATE_SUSPENDED;
    if (FIELD_AT(_Atomic bool, object, FIELD(THREAD, "interrupted")))
        state |= JVMTI_THREAD_STATE_INTERRUPTED;
    if (runner && runner->current == object && thread_is_in_native(runner))
        state |= JVMTI_THREAD_STATE_IN_NATIVE;
    return state;
}

static jvmtiError get_thread_state(jvmtiEnv *env, jthread reference, jint *state)
{
    JVMTI_ENTER(env, IN_LIVE);
    THREAD_ARGUMENT(object, reference);
    REQUIRE_POINTER(state);
    ROOT(thread, object);
    Object *chunk = NULL;
    __attribute__((cleanup(target_release), unused)) Thread *const stopper = target_stop(thread, object);
    const Inspected inspected = thread_inspect(object, &chunk);
    *state = thread_state_of(object, &inspected);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_current_thread(jvmtiEnv *env, jthread *current)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    REQUIRE_POINTER(current);
    *current = local_new(thread, thread->current);
    return JVMTI_ERROR_NONE;
}

static Object *platform_group(const Object *object)
{
    if (OPTIONAL_FIELD(THREAD, "group"))
        return field_load_ref(object, FIELD(THREAD, "group"));
    const Object *holder = field_load_ref(object, FIELD(THREAD, "holder"));
    return holder ? field_load_ref(holder, FIELD(THREAD "$FieldHolder", "group")) : NULL;
}

static Object *virtual_group(Thread *thread)
{
    const Class *cls = class_initialize_boot(thread, THREAD "$Constants");
    return cls ? field_load_ref(class_mirror(cls), FIELD(THREAD "$Constants", "VTHREAD_GROUP")) : NULL;
}

static char *give_name(const Object *string)
{
    return string ? string_to_utf8(string) : give_text("");
}

static jvmtiError get_thread_info(jvmtiEnv *env, jthread reference, jvmtiThreadInfo *info)
{
    JVMTI_ENTER(env, IN_LIVE);
    THREAD_ARGUMENT(object, reference);
    REQUIRE_POINTER(info);
    ROOT(thread, object);
    bool is_virtual = thread_object_is_virtual(object);
    Object *group = is_virtual ? virtual_group(thread) : platform_group(object);
    bool has_ended = is_virtual ? virtual_thread_status(object) == STATUS_TERMINATED
                                : *jdk_thread_fields(object).status == STATUS_TERMINATED;
    *info = (jvmtiThreadInfo){
        .name = give_name(jdk_thread_name(object)),
        .priority = is_virtual ? JVMTI_THREAD_NORM_PRIORITY : *jdk_thread_fields(object).priority,
        .is_daemon = is_virtual || *jdk_thread_fields(object).daemon,
        .thread_group = has_ended ? NULL : local_new(thread, group),
        .context_class_loader =
            local_new(thread, field_load_ref(object, FIELD(THREAD, "contextClassLoader"))),
    };
    return JVMTI_ERROR_NONE;
}

static jvmtiError stop_thread(jvmtiEnv *env, jthread reference, jobject exception)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(signal_thread));
    REQUIRE(reference, INVALID_THREAD);
    REQUIRE(instance_argument(exception, SYMBOL(JAVA_LANG(Throwable))), INVALID_OBJECT);
    TARGET_ARGUMENT(reference);
    if (target.is_virtual)
        REQUIRE_SUSPENDED_OR_CURRENT();
    REQUIRE(target.runner && target.runner->current == target_object, OPAQUE_FRAME);
    thread_throw_later(target.runner, jni_object(exception));
    return JVMTI_ERROR_NONE;
}

static jvmtiError interrupt_thread(jvmtiEnv *env, jthread reference)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(signal_thread));
    REQUIRE(reference, INVALID_THREAD);
    THREAD_ARGUMENT(object, reference);
    REQUIRE(thread_object_is_alive(object), THREAD_NOT_ALIVE);
    if (thread_object_is_virtual(object)) {
        CALL(thread, THREAD, "interrupt", "()V", OBJECT_VALUE(object));
    } else {
        FIELD_AT(_Atomic bool, object, FIELD(THREAD, "interrupted")) = true;
        thread_interrupt(object);
    }
    return JVMTI_ERROR_NONE;
}

/* ---- Lists and groups ---- */

void list_threads(Thread *thread, jthreadGroup group, Buffer *list)
{
    safepoint_begin(thread);
    for (const Thread *each = threads_first(); each; each = each->next)
        if (thread_is_alive(each) && (!group || platform_group(each->object) == jni_object(group)))
            list_local(thread, list, each->object);
    safepoint_end(thread);
}

static jvmtiError get_all_threads(jvmtiEnv *env, jint *count, jthread **threads)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(count && threads);
    Buffer list = {0};
    list_threads(thread, NULL, &list);
    GIVE_ARRAY(list, count, threads);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_top_thread_groups(jvmtiEnv *env, jint *count, jthreadGroup **groups)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(count && groups);
    Buffer list = {0};
    list_local(thread, &list, threads_system_group());
    GIVE_ARRAY(list, count, groups);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_thread_group_info(jvmtiEnv *env, jthreadGroup reference, jvmtiThreadGroupInfo *info)
{
    JVMTI_ENTER(env, IN_LIVE);
    const Object *group = instance_argument(reference, SYMBOL(GROUP));
    REQUIRE(group, INVALID_THREAD_GROUP);
    REQUIRE_POINTER(info);
    *info = (jvmtiThreadGroupInfo){
        .parent = local_new(thread, field_load_ref(group, FIELD(GROUP, "parent"))),
        .name = give_name(field_load_ref(group, FIELD(GROUP, "name"))),
        .max_priority = FIELD_AT(int32_t, group, FIELD(GROUP, "maxPriority")),
        .is_daemon = FIELD_AT(bool, group, FIELD(GROUP, "daemon")),
    };
    return JVMTI_ERROR_NONE;
}

/* The unused part of each of a group's arrays is null. From JDK 21 on most subgroups are held weakly. */
static void list_subgroups(Thread *thread, const Object *array, bool are_weak, Buffer *list)
{
    for (int32_t i = 0; array && i < array_length(array); i++) {
        Object *group = array_load_ref(array, i);
        if (group && are_weak)
            group = field_load_ref(group, vm->offsets.reference_referent);
        if (group)
            list_local(thread, list, group);
    }
}

static jvmtiError get_thread_group_children(jvmtiEnv *env, jthreadGroup reference, jint *thread_count,
                                            jthread **threads, jint *group_count, jthreadGroup **groups)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE(instance_argument(reference, SYMBOL(GROUP)), INVALID_THREAD_GROUP);
    REQUIRE_POINTER(thread_count && threads && group_count && groups);
    Buffer list = {0};
    safepoint_begin(thread);
    list_threads(thread, reference, &list);
    GIVE_ARRAY(list, thread_count, threads);
    const Object *group = jni_object(reference);
    list_subgroups(thread, field_load_ref(group, FIELD(GROUP, "groups")), false, &list);
    if (OPTIONAL_FIELD(GROUP, "weaks"))
        list_subgroups(thread, field_load_ref(group, FIELD(GROUP, "weaks")), true, &list);
    GIVE_ARRAY(list, group_count, groups);
    safepoint_end(thread);
    return JVMTI_ERROR_NONE;
}

/* ---- Starting and ending ---- */

/* Thread.currentThread() has yet to have its start posted, or has had its end posted. */
static _Thread_local bool is_outside_life;

bool thread_is_shown(const Thread *thread)
{
    return !is_outside_life && thread->current &&
           (thread->current == thread->object || thread_carrying(thread->current));
}

typedef void ThreadCallback(jvmtiEnv *env, JNIEnv *jni, jthread thread);

static void post_for_thread(Thread *thread, int of_platform, int of_virtual)
{
    int event = thread->current == thread->object ? of_platform : of_virtual;
    if (!notification_is_wanted(event))
        return;
    POSTING(thread);
    POST_AS(event, ThreadCallback *, posting.jni, posting.current);
}

static void on_started(const Event *event)
{
    is_outside_life = false;
    reports_update(event->thread);
    post_for_thread(event->thread, JVMTI_EVENT_THREAD_START, NOTIFY_VIRTUAL_THREAD_START);
}

static void on_ending(const Event *event)
{
    post_for_thread(event->thread, JVMTI_EVENT_THREAD_END, NOTIFY_VIRTUAL_THREAD_END);
    is_outside_life = true;
    notifications_forget_thread(event->thread, event->thread->current);
}

static void on_current_thread_changed(const Event *event)
{
    Thread *thread = event->thread;
    is_outside_life = thread->current != thread->object && !continuation_current(thread) &&
                      !virtual_thread_has_yielded(thread->current);
    reports_update(thread);
    suspension_follow_current(thread);
}

static void adjust(Thread *thread)
{
    events_listen(EVENT_THREAD_STARTED, on_started);
    events_listen(EVENT_THREAD_ENDING, on_ending);
    events_listen(EVENT_CURRENT_THREAD_CHANGED, on_current_thread_changed);
}

void jvmti_install_threads(Offer *offer)
{
    offer->capabilities |= CAN(signal_thread);
    if (jvmti_major_version() >= FIRST_WITH_VIRTUAL_THREADS)
        offer->capabilities |= CAN_SUPPORT_VIRTUAL_THREADS;
    offer->functions.GetThreadState = get_thread_state;
    offer->functions.GetCurrentThread = get_current_thread;
    offer->functions.GetThreadInfo = get_thread_info;
    offer->functions.StopThread = stop_thread;
    offer->functions.InterruptThread = interrupt_thread;
    offer->functions.GetAllThreads = get_all_threads;
    offer->functions.GetTopThreadGroups = get_top_thread_groups;
    offer->functions.GetThreadGroupInfo = get_thread_group_info;
    offer->functions.GetThreadGroupChildren = get_thread_group_children;
    offer_adjuster(offer, adjust);
}
