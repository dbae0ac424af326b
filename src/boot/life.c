/* life.c: the VM's beginning and its end (JVMS 5.2, 5.7). */
#include "../snapshot/snapshot.h"

#include "cjvm/interpreter.h"
#include "cjvm/jdk.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/loaders/class_cache.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/natives.h"
#include "cjvm/observe.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread/turns.h"
#include "cjvm/tools.h"
#include "cjvm/tools/services.h"

#include <stdio.h>
#include <sys/resource.h>

static atomic_bool attempted, running;
static bool host_goes_on; /* The process outlives the VM. */

bool vm_was_attempted(void)
{
    return attempted;
}

bool vm_is_running(void)
{
    return running;
}

void command_report(Command *command)
{
    if (command->notes.size)
        fputs(command->notes.data, stderr);
    command->notes.size = 0;
    if (command->error)
        fprintf(stderr, "%s\n", command->error);
}

/* Returns NULL. Like java, this writes to standard output. */
static Thread *fail(Thread *thread, char *message)
{
    if (message || thread->exception)
        printf("Error occurred during initialization of VM\n%s%s", message ? message : "",
               message ? "\n" : "");
    fflush(stdout);
    free(message);
    if (thread && thread->exception)
        exception_describe(thread);
    if (thread)
        thread_leave_vm(thread);
    return NULL;
}

static jint destroy_java_vm(JavaVM *java_vm)
{
    if (!running)
        return JNI_ERR;
    host_goes_on = true;
    vm_destroy();
    return JNI_OK;
}

/* As java does: programs count on being able to open more files than the usual soft limit allows. */
static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool resume(Thread *thread, char **error)
{
    if (!boot_path_open(error) || !natives_open(error) || !jdk_replay(thread))
        return false;
    jvmti_start(thread);
    return true;
}

static void save_classes(const Event *event)
{
    if (options.print_class_cache)
        class_cache_print();
    if (!options.explore)
        class_cache_save(method_write_for_cache, !host_goes_on);
}

static void prepare_for_seed(bool restored)
{
    helpers_stay_dormant = true; /* Until schedule_begin, so that -Xexplore can fork. */
    for (Loader *keeper = restored ? vm->loaders : NULL; keeper; keeper = keeper->next)
        for (Class *cls = keeper->classes; cls; cls = cls->next)
            class_forget_unmarked_code(cls);
}

Thread *vm_create(Command *command)
{
    if (atomic_exchange(&attempted, true))
        return NULL;
    char *error = NULL;
    if (command->options.print_flags_initial) {
        flags_print_defaults();
        exit(EXIT_SUCCESS);
    }
    raise_file_limit();
    options = command->options;
    signals_prepare();
    bool restored = false;
    if (!(snapshot_look(&options) == SNAPSHOT_READY ? snapshot_create_heap(&restored, &error)
                                                    : heap_create(&error)))
        return fail(NULL, error);
    if (options.share == SHARE_ON && !restored)
        return fail(NULL, checked_format("There is no snapshot that suits this JDK and these options"));
    properties_complete(command, restored);
    options = command->options;
    flags_start(command);

    if (!agents_load(&error) || !observe_start(&error))
        return fail(NULL, error);
    if (!restored)
        snapshot_lend_verdicts(&options);
    services_prepare();
    class_cache_open();
    events_listen(EVENT_VM_EXITING, save_classes);
    if (options.seeded)
        prepare_for_seed(restored);
    Thread *thread = thread_attach(options.stack_size);
    if (!thread)
        return fail(NULL, checked_format("Could not reserve the main thread's stack"));
    jni_set_destructor(destroy_java_vm);
    if (!(restored ? resume(thread, &error) : library_boot(thread, &error))) {
        snapshot_suspect();
        return fail(thread, error);
    }
    if (!properties_amend(thread))
        return fail(thread, NULL);
    running = true;
    if (options.print_stand_ins)
        stand_ins_print();
    services_start();
    jvmti_go_live(thread);
    return management_agent_start(thread) ? thread : fail(thread, NULL);
}

void vm_destroy(void)
{
    /* The caller's own Thread ends first, because others may be waiting to join it. */
    Thread *thread = thread_current();
    if (thread) {
        thread_enter_vm(thread);
        if (options.seeded)
            turn_keep(thread);
        thread_detach(thread);
    }
    thread = thread_attach(options.stack_size);
    if (!thread)
        fatal("no memory for the thread that shuts the VM down");
    /* A full heap may leave it without an object. It can still wait, but cannot run the hooks. */
    bool has_object = thread_create_object(thread, "DestroyJavaVM", NULL, false);
    thread->exception = NULL;
    threads_await_non_daemons(thread);
    if (has_object)
        CALL(thread, "java/lang/Shutdown", "shutdown", "()V");
    thread->exception = NULL;
    EMIT(EVENT_VM_DYING, .thread = thread);
    running = false;
    jni_set_destructor(NULL);
    safepoint_begin(thread); /* It never ends, so the daemons run no more Java. */
    EMIT(EVENT_VM_EXITING, .thread = thread, .index = -1);
}
