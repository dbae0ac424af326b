/* signals.c: from a signal to the Java code that handles it.
 *
 * A C handler may do almost nothing, so it only counts the signal and wakes the dispatcher. That is a
 * bare pthread, which costs the VM nothing until the first signal makes it attach. In the launcher it is
 * the process's first thread, which has nothing else to do. It cannot be started on demand: pthread_create
 * is unsafe in a handler, and every other thread may be stuck in a read. */
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "scheduler.h"

#include <errno.h>
#include <signal.h>

#define DISPATCHER_STACK_SIZE (256 * KB)
#define SHORT_RUN_NANOS (50 * INT64_C(1000000))

/* The handlers of Signal.handle0 that are not addresses. */
enum { HANDLER_REFUSED = -1, HANDLER_DEFAULT, HANDLER_IGNORE, HANDLER_JAVA };

static _Atomic uint32_t pending[NSIG];
static Permit arrived;
static _Atomic bool has_dispatcher;
static atomic_bool object_is_wanted;
static _Atomic uint32_t has_object; /* 1 once the dispatcher has a java.lang.Thread. */

static void note_signal(int number)
{
    int saved = errno;
    pending[number]++;
    permit_give(&arrived);
    errno = saved;
}

static bool provide_object(Thread *thread)
{
    if (!thread->object && thread_create_object(thread, "Signal Dispatcher", threads_system_group(), true)) {
        has_object = 1;
        futex_wake_all(&has_object);
    }
    return thread->object;
}

/* The dispatcher may be stuck, as in writing a dump that nobody reads, so this does not wait for long. */
void signals_start_dispatcher(Thread *thread)
{
    if (!has_dispatcher || options.reduce_signals || options.seeded || has_object)
        return;
    object_is_wanted = true;
    permit_give(&arrived);
    thread_block(thread);
    for (int64_t deadline = deadline_after(timeout_of_millis(5000));
         !has_object && futex_wait(&has_object, 0, deadline);)
        continue;
    thread_unblock(thread);
}

static void dispatch(Thread *thread, int number)
{
    if (number == SIGQUIT)
        EMIT(EVENT_QUIT_SIGNALLED, .thread = thread);
    else if (provide_object(thread))
        CALL(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V", INT_VALUE(number));
    exception_describe(thread);
}

/* The process may have been started with them blocked. */
static void unblock_usual_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void await_signal(Thread *thread)
{
    if (options.seeded)
        turn_leave(thread, ABSENCE_IDLE);
    thread_block(thread);
    permit_take(&arrived, FOREVER);
    if (options.seeded)
        turn_answer_poll(thread, false);
    else
        thread_unblock(thread);
}

void signals_promise_dispatcher(void)
{
    has_dispatcher = true;
}

void signals_dispatch(bool reduce_signals)
{
    if (!reduce_signals)
        unblock_usual_signals();
    /* This pthread is idle anyway, so it is the one that notices when a run has not been a short one. */
    bool signalled = permit_take(&arrived, deadline_after(SHORT_RUN_NANOS));
    services_note_lasting_run();
    if (!signalled)
        permit_take(&arrived, FOREVER);
    Thread *thread = thread_attach(DISPATCHER_STACK_SIZE);
    if (!thread)
        fatal("no memory for the thread that dispatches signals");
    for (;; await_signal(thread)) {
        if (object_is_wanted && !provide_object(thread))
            thread->exception = NULL;
        for (int number = 1; number < NSIG; number++)
            for (; pending[number]; pending[number]--)
                dispatch(thread, number);
    }
}

static void *run_dispatcher(void *unused)
{
    signals_dispatch(options.reduce_signals);
}

static intptr_t install(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, former;
    if (sigaction(number, &action, &former) != 0)
        return HANDLER_REFUSED;
    return former.sa_handler == note_signal ? HANDLER_JAVA : (intptr_t)former.sa_handler;
}

/* Unlike SIG_IGN, this is not passed on to the programs that Java starts. */
static void disregard(int number)
{
}

/* A host's own handler serves as well, and stays. */
static void survive(int number)
{
    struct sigaction present;
    if (sigaction(number, NULL, &present) != 0 || !signal_action_is_handler(&present))
        install(number, disregard);
}

static void prepare_once(void)
{
    crash_handlers_install();
    survive(SIGPIPE);
    survive(SIGXFSZ);
    if (!options.reduce_signals)
        install(SIGQUIT, note_signal);
}

void signals_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
}

static void provide_dispatcher(void)
{
    if (!atomic_exchange(&has_dispatcher, true) &&
        !pthread_spawn(thread_native_stack_size(DISPATCHER_STACK_SIZE), run_dispatcher, NULL))
        fatal("cannot start the thread that dispatches signals");
}

static bool is_ignored(int number)
{
    struct sigaction present;
    return sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_IGN;
}

intptr_t signal_set_handler(int number, intptr_t handler)
{
    signals_prepare();
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT)
        return HANDLER_REFUSED;
    bool shuts_down = number == SIGHUP || number == SIGINT || number == SIGTERM;
    if (shuts_down && options.reduce_signals)
        return HANDLER_REFUSED;
    provide_dispatcher();
    if (shuts_down && is_ignored(number))
        return HANDLER_IGNORE; /* As under nohup. */
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Java holds a native handler as a long.
    return install(number, handler == HANDLER_JAVA ? note_signal : (void (*)(int))handler);
}
