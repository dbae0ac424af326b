/* thread_object.c: a java.lang.Thread from its start to its end, and the end of the program. */
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "scheduler.h"

#include <stdio.h>
#include <sys/prctl.h>

#define THREAD_GROUP "java/lang/ThreadGroup"

/* Programs ask new Thread for tiny stacks, and count on getting a usable one. */
#define LEAST_REQUESTED_STACK (128 * KB)

static _Atomic uint32_t non_daemons;
static atomic_bool has_dormant_helpers;
bool helpers_stay_dormant;

static _Atomic(ThreadLife *) *eetop_of(const Object *object)
{
    return &FIELD_AT(_Atomic(ThreadLife *), object, FIELD(THREAD, "eetop"));
}

ThreadLife *life_of_object(const Object *object)
{
    return *eetop_of(object);
}

Thread *thread_of_object(const Object *object)
{
    ThreadLife *life = life_of_object(object);
    return life ? life->thread : NULL;
}

char *thread_name(const Thread *thread)
{
    Object *name = thread->object ? jdk_thread_name(thread->object) : NULL;
    return name ? string_to_utf8(name) : checked_format("<no name>");
}

bool thread_was_started_by_java(const Thread *thread)
{
    return thread->life->started_by_java;
}

int64_t *threads_id_counter(void)
{
    return &vm->threads->next_thread_id;
}

Object *threads_system_group(void)
{
    return ref_decode(*vm->threads->system_group);
}

static void set_keeps_vm_alive(Thread *thread, bool keeps)
{
    if (keeps == thread->life->keeps_vm_alive)
        return;
    thread->life->keeps_vm_alive = keeps;
    if (keeps)
        non_daemons++;
    else if (--non_daemons <= 1)
        threads_announce_change(&non_daemons);
}

void threads_await_non_daemons(Thread *thread)
{
    for (uint32_t count; (count = non_daemons) > thread->life->keeps_vm_alive;)
        thread_await_change(thread, &non_daemons, count);
    thread_await_resumption(thread);
    report_edge(thread, ACCESS_ACQUIRE, NULL, 0);
}

/* ---- Beginning ---- */

void thread_adopt_object(Thread *thread, Object *object, bool daemon)
{
    thread->object = thread->current = object;
    *eetop_of(object) = thread->life;
    *jdk_thread_fields(object).daemon = daemon;
    thread_set_status(thread, STATUS_RUNNABLE);
    set_keeps_vm_alive(thread, !daemon);
    census_add(thread);
}

static void abandon_object(Thread *thread, ThreadStatus status)
{
    thread_set_status(thread, status);
    *eetop_of(thread->object) = NULL;
}

/* The constructor asks for the current thread, so the object is that before it has been constructed. */
static bool create_object(Thread *thread, const char *text, Object *group, bool daemon, bool is_main)
{
    ROOT(thread, group);
    Object *name = string_from_utf8(thread, text);
    ROOT(thread, name);
    if (thread->exception || !class_initialize(thread, vm->known.thread_class))
        return false;
    thread->object = thread->current = object_new(thread, vm->known.thread_class);
    if (!thread->object)
        return false;
    *eetop_of(thread->object) = thread->life;
    if (!jdk_thread_construct(thread, group, name, is_main)) {
        abandon_object(thread, STATUS_NEW);
        thread->object = thread->current = NULL;
        return false;
    }
    thread_adopt_object(thread, thread->object, daemon);
    return true;
}

bool thread_create_object(Thread *thread, const char *name, Object *group, bool daemon)
{
    if (!create_object(thread, name, group ? group : ref_decode(*vm->threads->main_group), daemon, false))
        return false;
    EMIT(EVENT_THREAD_STARTED, .thread = thread);
    return true;
}

static bool create_groups(Thread *thread)
{
    Object *group = CALL(thread, THREAD_GROUP, "<init>", "()V").l;
    if (!group)
        return false;
    vm->threads->system_group = loader_new_handle(vm->boot_loader, group);
    Object *name = string_from_utf8(thread, "main");
    if (!name)
        return false;
    group = CALL(thread, THREAD_GROUP, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                 OBJECT_VALUE(threads_system_group()), OBJECT_VALUE(name))
                .l;
    if (group)
        vm->threads->main_group = loader_new_handle(vm->boot_loader, group);
    return group;
}

bool thread_create_main(Thread *thread)
{
    signals_prepare();
    return create_groups(thread) &&
           create_object(thread, "main", ref_decode(*vm->threads->main_group), false, true);
}

static size_t native_size_for(const Thread *thread)
{
    return thread_native_stack_size(frame_stack_size(&thread->frames));
}

static void *run(void *argument)
{
    Thread *thread = argument;
    thread_adopt_pthread(thread, native_size_for(thread));
    if (options.seeded)
        turn_await_first(thread);
    else
        thread_unblock(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
    char *name = thread_name(thread);
    prctl(PR_SET_NAME, name);
    free(name);
    EMIT(EVENT_THREAD_STARTED, .thread = thread);
    if (thread->life->task)
        thread->life->task(thread, thread->life->task_argument);
    else
        CALL(thread, THREAD, "run", "()V", OBJECT_VALUE(thread->object));
    thread_detach(thread);
    return NULL;
}

/* Under a seed the starter stays in the VM, where nothing can take its turn. */
static bool spawn_in_turn(Thread *started, size_t native_size)
{
    if (!started->life->turn)
        turn_prepare(started);
    bool running = pthread_spawn(native_size, run, started);
    if (running)
        turn_admit(started);
    return running;
}

static bool refuse_start(Thread *thread)
{
    const char *message =
        "unable to create native thread: possibly out of memory or process/resource limits reached";
    EMIT(EVENT_OUT_OF_THREADS, .thread = thread, .text = message);
    return throw_out_of_memory(thread, message);
}

static bool undo_start(Thread *thread, Thread *started)
{
    census_remove(started);
    abandon_object(started, STATUS_NEW);
    set_keeps_vm_alive(started, false);
    threads_remove(thread, started);
    return refuse_start(thread);
}

bool thread_start(Thread *thread, Object *object)
{
    return thread_start_task(thread, object, NULL, NULL);
}

bool thread_start_task(Thread *thread, Object *object, ThreadTask *task, void *argument)
{
    ROOT(thread, object);
    if (life_of_object(object))
        return THROW(thread, IllegalThreadStateException, NULL);
    int64_t requested = *jdk_thread_fields(object).stack_size;
    size_t stack_size = requested > 0 ? MAX((size_t)requested, LEAST_REQUESTED_STACK) : options.stack_size;
    Thread *started = thread_new(stack_size);
    if (!started)
        return refuse_start(thread);
    started->life->started_by_java = true;
    started->life->task = task;
    started->life->task_argument = argument;
    threads_add(thread, started);
    thread_adopt_object(started, object, *jdk_thread_fields(object).daemon);
    if (jdk_thread_serves_collector(object)) {
        thread_set_status(started, STATUS_WAITING);
        started->life->dormant = true;
        has_dormant_helpers = true;
        return true;
    }

    /* The native stack follows the size that was asked for, so that an absurd one fails as on java. */
    if (options.seeded)
        return spawn_in_turn(started, thread_native_stack_size(stack_size)) || undo_start(thread, started);
    thread_leave_vm(thread);
    bool running = pthread_spawn(thread_native_stack_size(stack_size), run, started);
    thread_enter_vm(thread);
    return running || undo_start(thread, started);
}

void threads_rouse_helpers(void)
{
    if (!has_dormant_helpers || helpers_stay_dormant)
        return;
    has_dormant_helpers = false;
    for (Thread *each = threads_first(); each; each = each->next) {
        ThreadLife *life = each->life;
        size_t size = native_size_for(each);
        if (life->dormant && (options.seeded ? spawn_in_turn(each, size) : pthread_spawn(size, run, each)))
            life->dormant = false;
        has_dormant_helpers |= life->dormant; /* The next collection tries again. */
    }
}

/* ---- Ending ---- */

void thread_release_object(Thread *thread)
{
    census_remove(thread);
    *eetop_of(thread->object) = NULL;
    thread->object = thread->current = NULL;
}

static void report_uncaught(Thread *thread)
{
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    run_note_failure(FAILURE_UNCAUGHT, exception);
    CALL(thread, THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
         OBJECT_VALUE(thread->object), OBJECT_VALUE(exception));
    EMIT(EVENT_UNCAUGHT, .thread = thread, .object = exception);
    if (!thread->exception)
        return;
    AUTO_FREE char *class_name = class_binary_name(class_of(thread->exception));
    AUTO_FREE char *name = thread_name(thread);
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", class_name,
            name);
    thread->exception = NULL;
}

/* All that a thread has done happens before another learns of its end (JLS 17.4.4), by isAlive or getState.
 */
static void report_end(Thread *thread)
{
    ThreadFields fields = jdk_thread_fields(thread->object);
    report_edge(thread, ACCESS_RELEASE, fields.holder,
                (size_t)((char *)fields.status - (char *)fields.holder));
    report_edge(thread, ACCESS_RELEASE, thread->object, FIELD(THREAD, "eetop"));
    report_roll_call(thread, ACCESS_RELEASE);
}

static void end_object(Thread *thread)
{
    if (thread->exception)
        report_uncaught(thread);
    CALL(thread, THREAD, "exit", "()V", OBJECT_VALUE(thread->object));
    thread->exception = NULL;
    EMIT(EVENT_THREAD_ENDING, .thread = thread);
    /* Thread.join waits on the thread's own monitor. */
    monitor_enter_unscoped(thread, thread->object);
    census_remove(thread);
    if (event_is_wanted(EVENT_ACCESS))
        report_end(thread);
    abandon_object(thread, STATUS_TERMINATED);
    monitor_notify(thread, thread->object, true);
}

void thread_detach(Thread *thread)
{
    monitors_exit_all(thread);
    if (thread->object)
        end_object(thread);
    monitors_exit_all(thread);
    EMIT(EVENT_THREAD_ENDED, .thread = thread);
    thread->object = thread->current = NULL;
    heap_retire_buffer(thread);
    set_keeps_vm_alive(thread, false);
    threads_remove(thread, thread);
}

void thread_halt(Thread *thread, int status)
{
    status = run_exit_status(status);
    safepoint_begin(thread);
    EMIT(EVENT_VM_EXITING, .thread = thread, .index = status & 0xff);
    if (options.exit_hook)
        options.exit_hook(status);
    exit(status);
}
