/* services.c: when the attach listener and the performance counters begin and end.
 *
 * Most runs are over before any tool could find them, so nothing is made at the start. The counters appear
 * once a run has lasted a moment, and the listener when a tool asks for it. */
#include "cjvm/tools/services.h"
#include "cjvm/observe.h"

#include "attach.h"
#include "perf.h"

#include "cjvm/heap.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread/inspection.h"

#include <stdio.h>
#include <unistd.h>

/* What has happened so far. Either of the last two may come before the first, and then waits for it. */
enum { VM_IS_UP = 1, RUN_HAS_LASTED = 2, ATTACH_IS_WANTED = 4 };

static _Atomic unsigned facts;
static _Atomic pid_t owner; /* The process that made the tools' files. A forked child must not remove them. */

/* ---- Beginning ---- */

static void listen_for_tools(void)
{
    if (!options.disable_attach && !attach_listen())
        (void)dprintf(STDERR_FILENO, "cjvm: warning: A tool cannot attach, for want of a socket in %s: %m\n",
                      TOOLS_FOLDER);
}

static void act_on(unsigned news)
{
    if (news & RUN_HAS_LASTED) {
        /* A tool would take an earlier process's socket for this one's, and never send SIGQUIT. */
        attach_remove_stale(getpid());
        perf_start();
        if (options.reduce_signals && !options.disable_attach) /* No tool can ask for it by SIGQUIT. */
            attach_listen();
    }
    if (news & ATTACH_IS_WANTED)
        listen_for_tools();
}

static void note(unsigned fact)
{
    unsigned earlier = atomic_fetch_or(&facts, fact);
    /* A tool may have to ask again, but the counters start once. */
    if (earlier & VM_IS_UP)
        act_on(fact & ~(earlier & RUN_HAS_LASTED));
}

void services_note_lasting_run(void)
{
    note(RUN_HAS_LASTED);
}

/* A program that loads one of these is a tool, and may be about to look at its own VM, as Mockito does.
 * Having the socket ready saves it the 100 ms for which it would sleep after sending SIGQUIT. */
static void class_loaded(const Event *event)
{
    const char *name = event->cls->name->text;
    if (strcmp(name, "com/sun/tools/attach/VirtualMachine") == 0 && !options.disable_attach &&
        (facts & VM_IS_UP))
        attach_listen();
    else if (strcmp(name, "sun/jvmstat/monitor/MonitoredHost") == 0)
        perf_publish();
}

void services_start(void)
{
    unsigned earlier = atomic_fetch_or(&facts, VM_IS_UP);
    act_on(earlier | (options.start_attach_listener ? ATTACH_IS_WANTED : 0));
}

/* ---- SIGQUIT ---- */

void services_print_dump(Thread *thread)
{
    AUTO_BUFFER out = {0};
    threads_describe(thread, &out, options.print_concurrent_locks, false);
    if (options.print_class_histogram)
        heap_describe_classes(thread, &out);
    thread_leave_vm(thread); /* The write may block, if standard output is a pipe that nobody reads. */
    fputs(out.data, stdout);
    fflush(stdout);
    thread_enter_vm(thread);
    EMIT(EVENT_DUMP_REQUESTED, .thread = thread);
}

/* A tool sends SIGQUIT in order to attach, and leaves a file to say so. A user sends it for a thread dump. */
static void answer_quit(const Event *event)
{
    Thread *thread = event->thread;
    if (options.disable_attach || !attach_is_requested()) {
        services_print_dump(thread);
        return;
    }
    thread_leave_vm(thread); /* Noting it may print a warning, which can block. */
    note(ATTACH_IS_WANTED);
    thread_enter_vm(thread);
}

/* ---- Ending ---- */

static void end(void)
{
    if (owner == getpid()) {
        perf_end();
        attach_end();
    }
}

static void vm_exiting(const Event *event)
{
    end();
}

/* This runs in a signal handler, so it takes no lock. */
static void vm_crashed(const Event *event)
{
    if (owner == getpid()) {
        perf_file_remove();
        attach_remove_file();
    }
}

void services_prepare(void)
{
    owner = getpid();
    perf_prepare();
    events_listen(EVENT_CLASS_LOADED, class_loaded);
    events_listen(EVENT_QUIT_SIGNALLED, answer_quit);
    events_listen(EVENT_VM_EXITING, vm_exiting);
    events_listen(EVENT_VM_CRASHED, vm_crashed);
    atexit(end); /* Native code may call exit. */
}
