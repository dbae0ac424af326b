/* program.c: which code is the program's, and the one listener to its bytecodes.
 *
 * An event for each bytecode is dear, so a thread is mostly quiet: it only counts Thread.quiet_steps down.
 * It reports when that reaches 0, and at the bytecodes that the filter here has picked. */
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

static bool always_reports(const Method *method, int bci)
{
    return (bci == 0 && !program_has_started() && starts_program(method)) ||
           (following && follow_needs(method, bci));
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

bool program_listeners_start(char **error)
{
    if (options.explain)
        explain_start();
    if (options.heap_dump)
        hprof_start();
    following = options.trace || options.record;
    if (following && !follow_start(error))
        return false;
    counting = options.statistics || options.max_bytecodes;
    if (counting)
        counts_start();
    if (counting || following) {
        events_bytecode_filter = always_reports;
        events_listen(EVENT_BYTECODE, bytecode_reached);
    }
    if (counting || following || options.explain)
        events_listen(EVENT_THREAD_ENDED, thread_ended);
    return true;
}

/* ---- Direct memory, which the class library manages ---- */

static Value bits_static(const Symbol *name)
{
    const Class *bits = class_find_loaded(vm->boot_loader, SYMBOL("java/nio/Bits"));
    const Field *field = bits && class_is_initialized(bits) ? class_declared_field(bits, name, NULL) : NULL;
    return field ? value_load(class_mirror(bits), field->offset, field->descriptor->text[0]) : VOID_VALUE;
}

size_t direct_memory_used(void)
{
    const Object *total = bits_static(SYMBOL("TOTAL_CAPACITY")).l;
    return total ? FIELD_AT(size_t, total, FIELD("java/util/concurrent/atomic/AtomicLong", "value")) : 0;
}

size_t direct_memory_limit(void)
{
    return (size_t)bits_static(SYMBOL("MAX_MEMORY")).j;
}
