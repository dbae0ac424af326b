/* program.c: which code is the program's, and the one listener to its bytecodes.
 *
 * An event for each bytecode is dear, so a thread is mostly quiet: it only counts Thread.quiet_steps down.
 * It reports when that reaches 0, and at the bytecodes that are picked here. */
#include "cjvm/interpreter/debugging.h"
#include "follow/follow.h"

/* How long a thread stays quiet when it may soon have to be counted. */
enum { QUIET_BEFORE_START = 4096 };

static atomic_bool started;
static bool counting, following;

Observer *observer_of(Thread *thread)
{
    if (!thread->observer)
        thread->observer = checked_calloc(1, sizeof(Observer));
    return thread->observer;
}

void observer_wake(Thread *thread)
{
    Observer *observer = observer_of(thread);
    observer->granted -= MIN(observer->granted, thread->quiet_steps);
    thread->quiet_steps = 0;
}

static void thread_ended(const Event *event)
{
    Observer *observer = event->thread->observer;
    if (!observer)
        return;
    if (counting)
        counts_end_thread(event->thread);
    free(observer->overflow);
    free(observer);
    event->thread->observer = NULL;
}

bool class_is_programs(const Class *cls)
{
    return cls->type == 'L' && !(cls->traits & (TRAIT_TRUSTED | TRAIT_HIDDEN)) &&
           !(cls->loader == vm->boot_loader && text_starts_with(cls->name->text, "java/")) &&
           !(cls->super && cls->super->name == SYMBOL("java/lang/reflect/Proxy"));
}

bool program_has_started(void)
{
    return atomic_load_explicit(&started, memory_order_relaxed);
}

/* A tool of the JDK has no classes of its own, and starts at its main method. The one that runs a source
 * file is only the way to the program. */
static bool starts_program(const Method *method)
{
    const Class *cls = method->owner;
    return class_is_programs(cls) ||
           (method->name == SYMBOL("main") && method->descriptor == SYMBOL("([Ljava/lang/String;)V") &&
            !text_starts_with(cls->name->text, "com/sun/tools/javac/launcher/"));
}

static void pick_bytecodes(const Event *event)
{
    const Method *method = event->code->method;
    assert(event->code->reports);
    if (method->bytecode && !program_has_started() && starts_program(method))
        code_always_report(event->code, 0);
    for (int bci = 0; following && bci < method->code_length; bci = bytecode_at(method, bci).next)
        if (follow_needs(method, bci))
            code_always_report(event->code, bci);
}

static void bytecode_reached(const Event *event)
{
    Thread *thread = event->thread;
    if (!program_has_started()) {
        if (!starts_program(event->method)) {
            thread->quiet_steps = QUIET_BEFORE_START;
            return;
        }
        started = true;
    }
    Observer *observer = observer_of(thread);
    uint32_t quiet = counting ? counts_add_bytecodes(thread) : UINT32_MAX;
    if (following && follow_bytecode(event))
        quiet = 0;
    thread->quiet_steps = observer->granted = quiet;
}

char *program_start(void)
{
    if (options.print_translation)
        translations_start();
    following = options.trace || options.record;
    char *error = following ? follow_start() : NULL;
    if (error)
        return error;
    counting = options.statistics || options.max_bytecodes;
    if (counting)
        counts_start();
    if (counting || following) {
        events_listen(EVENT_CODE_MADE, pick_bytecodes);
        events_listen(EVENT_BYTECODE, bytecode_reached);
    }
    if (counting || following || options.explain)
        events_listen(EVENT_THREAD_ENDED, thread_ended);
    return NULL;
}
