/* exhaustion.c: what the options say to do when memory is full: run commands, and end the process. */
#include "observer.h"

#include <stdio.h>
#include <unistd.h>

enum { EXIT_OUT_OF_MEMORY = 3 };

static void run_commands(const char *message)
{
    if (options.on_out_of_memory.count) {
        dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n", message);
        run_error_commands("OnOutOfMemoryError", &options.on_out_of_memory);
    }
    if (options.crash_on_out_of_memory)
        run_error_commands("OnError", &options.on_error);
}

/* The thread waits outside the VM, because a command may be a tool that attaches. Any other thread whose
 * memory is full waits too, so that it cannot end the process before the commands have run. */
static void run_commands_once(Thread *thread, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool done;
    bool may_leave = !safepoint_is_held(thread);
    if (may_leave)
        thread_leave_vm(thread);
    pthread_mutex_lock(&lock);
    if (!done)
        run_commands(message);
    done = true;
    pthread_mutex_unlock(&lock);
    if (may_leave)
        thread_enter_vm(thread);
}

static void out_of_memory(const Event *event)
{
    if (options.on_out_of_memory.count || options.on_error.count)
        run_commands_once(event->thread, event->text);
    if (options.exit_on_out_of_memory || options.crash_on_out_of_memory) {
        (void)dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: %s\n", event->text);
        EMIT(EVENT_VM_EXITING, .thread = event->thread, .index = EXIT_OUT_OF_MEMORY);
        _exit(EXIT_OUT_OF_MEMORY);
    }
}

void exhaustion_start(void)
{
    events_listen(EVENT_OUT_OF_MEMORY, out_of_memory);
}
