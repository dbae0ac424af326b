/* crash.c: the report that cjvm prints when it or a native library crashes.
 *
 * The process is damaged by then, so each line is written as soon as it is known, the Java stack is
 * printed without malloc, and a second fault or a hang ends the report early. */
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "life.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_JAVA_FRAMES = 200, MOST_NATIVE_FRAMES = 32, SECONDS_TO_REPORT = 10 };

static const struct {
    int number;
    const char *name;
} crashes[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"}, {SIGABRT, "SIGABRT"}};

static struct sigaction former_actions[COUNT_OF(crashes)];

PRINTF_LIKE(1) static void say(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    os_write_all(STDERR_FILENO, line, MIN((size_t)size, sizeof line - 1));
}

static void say_frame(const Method *method, int bci)
{
    char name[256];
    snprintf(name, sizeof name, "%s", method->owner->name->text);
    text_replace(name, '/', '.');
    const Symbol *file = class_source_file(method->owner);
    if (method->flags & ACC_NATIVE)
        say("\tat %s.%s(Native Method)\n", name, method->name->text);
    else
        say("\tat %s.%s(%s:%d)\n", name, method->name->text, file ? file->text : "Unknown Source",
            method_line_number(method, bci));
}

static void say_java_stack(const Thread *thread)
{
    say("Java stack%s:\n",
        thread_is_in_native(thread) ? "" : " (as of the last call out of the interpreter)");
    int count = 0;
    for (StackWalk walk = stack_walk_start(thread); walk.method && count++ < MOST_JAVA_FRAMES;
         stack_walk_next(&walk))
        say_frame(walk.method, walk.bci);
}

static void say_native_stack(void)
{
    void *addresses[MOST_NATIVE_FRAMES];
    say("Native stack:\n");
    backtrace_symbols_fd(addresses, backtrace(addresses, MOST_NATIVE_FRAMES), STDERR_FILENO);
}

/* Runs a handler that was installed before the VM's, as the kernel would have. False if there is none. */
static bool chain_to_host(struct sigaction *former, int number, siginfo_t *info, void *context)
{
    struct sigaction host = *former;
    if (!signal_action_is_handler(&host))
        return false;
    if (host.sa_flags & SA_RESETHAND)
        *former = (struct sigaction){.sa_handler = SIG_DFL};
    sigset_t mask = ((ucontext_t *)context)->uc_sigmask; /* Returning from the signal restores this. */
    sigorset(&mask, &mask, &host.sa_mask);
    if (!(host.sa_flags & SA_NODEFER))
        sigaddset(&mask, number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (host.sa_flags & SA_SIGINFO)
        host.sa_sigaction(number, info, context);
    else
        host.sa_handler(number);
    return true;
}

static void report(int number, siginfo_t *info, void *context)
{
    if (number == SIGBUS && info->si_code == BUS_ADRERR &&
        mapped_fault_absorb(thread_current(), info->si_addr))
        return;
    size_t kind = 0;
    while (crashes[kind].number != number)
        kind++;
    const Thread *thread = thread_current();
    bool is_fault = info->si_code > 0;
    /* A host may recover from a fault in native code, but not from one in the VM, which gets its report. */
    bool is_the_vms = thread && thread->mode == MODE_IN_VM && (is_fault || number == SIGABRT);
    if (!is_the_vms && chain_to_host(&former_actions[kind], number, info, context))
        return;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i].number, &former_actions[i], NULL);
    alarm(SECONDS_TO_REPORT);
    EMIT(EVENT_VM_CRASHED, .thread = NULL);
    say("\ncjvm: fatal error: %s", crashes[kind].name);
    if (is_fault)
        say(" at address %p", info->si_addr);
    say(" in %s\n", thread && !thread_is_in_native(thread) ? "the VM" : "native code");
    if (thread)
        say_java_stack(thread);
    say_native_stack();
    alarm(0);
    run_error_commands("OnError", &options.on_error);
    /* A fault happens again on return, now for the former handler: by default that ends the process. */
    if (!is_fault)
        raise(number);
}

void crash_handlers_install(void)
{
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i].number, &action, &former_actions[i]);
}
