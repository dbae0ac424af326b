/* suspension.c: suspending and resuming threads.
 *
 * A platform thread and the virtual thread that it carries are suspended apart, and the Thread waits only for
 * the one that it is running. A virtual thread that has no carrier stops the next one that mounts it. */
#include "targets.h"

/* A virtual thread is suspended if just one of these two holds for it. They change only at a safepoint. */
static bool all_virtual_are_suspended;
static ObjectMap exceptions;

bool thread_object_is_suspended(const Object *object)
{
    if (thread_object_is_virtual(object))
        return all_virtual_are_suspended != (object_map_get(&exceptions, object) != 0);
    const Thread *target = thread_of_object(object);
    return target && thread_is_suspended(target);
}

static void set_suspended(Object *object, bool suspended)
{
    if (thread_object_is_virtual(object))
        object_map_set(&exceptions, object, suspended != all_virtual_are_suspended);
    else
        thread_set_suspended(thread_of_object(object), suspended);
}

static void update_carrier(Thread *target)
{
    thread_set_carried_suspended(target, target->current != target->object &&
                                             thread_object_is_suspended(target->current));
}

void suspension_follow_current(Thread *thread)
{
    update_carrier(thread);
    thread_await_resumption(thread);
}

/* Ends the safepoint in which threads were suspended or resumed. The caller may be one of them. */
static void finish_change(Thread *thread)
{
    for (Thread *each = threads_first(); each; each = each->next)
        update_carrier(each);
    safepoint_end(thread);
    thread_await_resumption(thread);
}

/* ---- Threads that are named ---- */

static jvmtiError change_one(Thread *thread, jthread reference, bool suspended)
{
    THREAD_ARGUMENT(object, reference);
    REQUIRE(thread_object_is_alive(object), THREAD_NOT_ALIVE);
    if (thread_object_is_suspended(object) == suspended)
        return suspended ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    set_suspended(object, suspended);
    return JVMTI_ERROR_NONE;
}

static jvmtiError change_list(jvmtiEnv *env, jint count, const jthread *list, jvmtiError *results,
                              bool suspended)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(suspend));
    REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(list && results);
    safepoint_begin(thread);
    for (jint i = 0; i < count; i++)
        results[i] = change_one(thread, list[i], suspended);
    finish_change(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError suspend_thread_list(jvmtiEnv *env, jint count, const jthread *list, jvmtiError *results)
{
    return change_list(env, count, list, results, true);
}

static jvmtiError resume_thread_list(jvmtiEnv *env, jint count, const jthread *list, jvmtiError *results)
{
    return change_list(env, count, list, results, false);
}

static jvmtiError suspend_thread(jvmtiEnv *env, jthread reference)
{
    jvmtiError result;
    TRY(change_list(env, 1, &reference, &result, true));
    return result;
}

static jvmtiError resume_thread(jvmtiEnv *env, jthread reference)
{
    jvmtiError result;
    TRY(change_list(env, 1, &reference, &result, false));
    return result;
}

/* ---- All virtual threads, those to come too, but for some that stay as they are ---- */

static jvmtiError change_all_virtual(jvmtiEnv *env, jint count, const jthread *left_out, bool suspended)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(suspend));
    REQUIRE_CAPABILITY(CAN_SUPPORT_VIRTUAL_THREADS);
    REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(left_out || !count);
    for (jint i = 0; i < count; i++)
        REQUIRE(instance_argument(left_out[i], SYMBOL(JAVA_LANG(VirtualThread))), INVALID_THREAD);
    AUTO_FREE bool *former = checked_calloc((size_t)count + 1, sizeof *former);
    safepoint_begin(thread);
    for (jint i = 0; i < count; i++)
        former[i] = thread_object_is_suspended(jni_object(left_out[i]));
    object_map_clear(&exceptions);
    all_virtual_are_suspended = suspended;
    for (jint i = 0; i < count; i++)
        set_suspended(jni_object(left_out[i]), former[i]);
    finish_change(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError suspend_all_virtual_threads(jvmtiEnv *env, jint count, const jthread *left_out)
{
    return change_all_virtual(env, count, left_out, true);
}

static jvmtiError resume_all_virtual_threads(jvmtiEnv *env, jint count, const jthread *left_out)
{
    return change_all_virtual(env, count, left_out, false);
}

void jvmti_install_suspension(Offer *offer)
{
    offer->capabilities |= CAN(suspend);
    offer->exclusive |= CAN(suspend);
    offer->functions.SuspendThread = suspend_thread;
    offer->functions.ResumeThread = resume_thread;
    offer->functions.SuspendThreadList = suspend_thread_list;
    offer->functions.ResumeThreadList = resume_thread_list;
    offer_slot(offer, SLOT_SUSPEND_ALL_VIRTUAL_THREADS, suspend_all_virtual_threads);
    offer_slot(offer, SLOT_RESUME_ALL_VIRTUAL_THREADS, resume_all_virtual_threads);
}
