/* timers.c: elapsed time, and the processor time of threads. */
#include "cjvm/natives/builtin.h"
#include "environment.h"

#include "cjvm/thread/inspection.h"

static jvmtiError describe_timer(jvmtiTimerKind kind, jvmtiTimerInfo *info)
{
    REQUIRE_POINTER(info);
    *info = (jvmtiTimerInfo){.max_value = -1, .kind = kind}; /* It is unsigned, and uses all 64 bits. */
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_timer_info(jvmtiEnv *env, jvmtiTimerInfo *info)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    return describe_timer(JVMTI_TIMER_ELAPSED, info);
}

static jvmtiError get_time(jvmtiEnv *env, jlong *nanos)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(nanos);
    *nanos = os_nanos();
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_current_thread_cpu_timer_info(jvmtiEnv *env, jvmtiTimerInfo *info)
{
    JVMTI_CHECK(env, IN_START_OR_LIVE);
    REQUIRE_CAPABILITY(CAN(get_current_thread_cpu_time));
    return describe_timer(JVMTI_TIMER_TOTAL_CPU, info);
}

static jvmtiError get_current_thread_cpu_time(jvmtiEnv *env, jlong *nanos)
{
    JVMTI_CHECK(env, IN_START_OR_LIVE);
    REQUIRE_CAPABILITY(CAN(get_current_thread_cpu_time));
    REQUIRE_POINTER(nanos);
    REQUIRE(thread_current(), UNATTACHED_THREAD);
    *nanos = thread_cpu_nanos(thread_current(), false);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_thread_cpu_timer_info(jvmtiEnv *env, jvmtiTimerInfo *info)
{
    JVMTI_CHECK(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_thread_cpu_time));
    return describe_timer(JVMTI_TIMER_TOTAL_CPU, info);
}

static jvmtiError get_thread_cpu_time(jvmtiEnv *env, jthread reference, jlong *nanos)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(get_thread_cpu_time));
    THREAD_ARGUMENT(object, reference);
    REQUIRE_POINTER(nanos);
    if (class_extends_boot_class(class_of(object), SYMBOL(JAVA_LANG(BaseVirtualThread))))
        return (jvmtiError)ERROR_UNSUPPORTED_OPERATION;
    const Thread *target = handshake_begin(thread, object);
    if (target)
        *nanos = MAX(thread_cpu_nanos(target, false), 0);
    handshake_end(thread);
    return target ? JVMTI_ERROR_NONE : JVMTI_ERROR_THREAD_NOT_ALIVE;
}

static jvmtiError get_available_processors(jvmtiEnv *env, jint *count)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(count);
    *count = available_processor_count();
    return JVMTI_ERROR_NONE;
}

void jvmti_install_timers(Offer *offer)
{
    offer->capabilities |= CAN(get_current_thread_cpu_time) | CAN(get_thread_cpu_time);
    offer->functions.GetTimerInfo = get_timer_info;
    offer->functions.GetTime = get_time;
    offer->functions.GetCurrentThreadCpuTimerInfo = get_current_thread_cpu_timer_info;
    offer->functions.GetCurrentThreadCpuTime = get_current_thread_cpu_time;
    offer->functions.GetThreadCpuTimerInfo = get_thread_cpu_timer_info;
    offer->functions.GetThreadCpuTime = get_thread_cpu_time;
    offer->functions.GetAvailableProcessors = get_available_processors;
}
