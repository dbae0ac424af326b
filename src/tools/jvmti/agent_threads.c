/* agent_threads.c: the agents' own threads, which run a C function in place of run(), and thread-local
 * storage. */
#include "environment.h"

#include "cjvm/thread/inspection.h"

typedef struct AgentTask {
    jvmtiEnv *env;
    jvmtiStartFunction function;
    void *argument;
} AgentTask;

static void run_task(Thread *thread, void *argument)
{
    AgentTask task = *(AgentTask *)argument;
    free(argument);
    Outcall call = outcall_begin(thread);
    thread_leave_vm(thread);
    task.function(task.env, (JNIEnv *)thread, task.argument);
    outcall_end(thread, call);
}

static jvmtiError run_agent_thread(jvmtiEnv *env, jthread reference, jvmtiStartFunction function,
                                   const void *argument, jint priority)
{
    JVMTI_ENTER(env, IN_LIVE);
    Object *object = instance_argument(reference, SYMBOL(JAVA_LANG(Thread)));
    REQUIRE(object, INVALID_THREAD);
    REQUIRE_POINTER(function);
    if (class_extends_boot_class(class_of(object), SYMBOL(JAVA_LANG(BaseVirtualThread))))
        return (jvmtiError)ERROR_UNSUPPORTED_OPERATION;
    ThreadFields fields = jdk_thread_fields(object);
    REQUIRE(*fields.status == STATUS_NEW, INVALID_THREAD);
    REQUIRE(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY, INVALID_PRIORITY);
    *fields.priority = priority;
    *fields.daemon = true;
    AgentTask *task = checked_calloc(1, sizeof *task);
    *task = (AgentTask){env, function, (void *)argument};
    if (thread_start_task(thread, object, run_task, task))
        return JVMTI_ERROR_NONE;
    free(task);
    return JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError get_thread_local_storage(jvmtiEnv *env, jthread reference, void **data)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    THREAD_ARGUMENT(object, reference);
    REQUIRE(object == thread->current || thread_object_is_alive(object), THREAD_NOT_ALIVE);
    REQUIRE_POINTER(data);
    *data = (void *)object_map_get(&self->thread_storage, object);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_thread_local_storage(jvmtiEnv *env, jthread reference, const void *data)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    THREAD_ARGUMENT(object, reference);
    REQUIRE(object == thread->current || thread_object_is_alive(object), THREAD_NOT_ALIVE);
    object_map_set(&self->thread_storage, object, (intptr_t)data);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_agent_threads(Offer *offer)
{
    offer->functions.RunAgentThread = run_agent_thread;
    offer->functions.GetThreadLocalStorage = get_thread_local_storage;
    offer->functions.SetThreadLocalStorage = set_thread_local_storage;
}
