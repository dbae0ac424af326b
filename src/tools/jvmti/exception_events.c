/* exception_events.c: Exception and ExceptionCatch. */
#include "targets.h"

#include "cjvm/classfile/bytecode.h"

/* The exceptions that have been posted, and are on their way through C code that called Java. The interpreter
 * takes each for a new one when it comes out on the other side. */
static ObjectMap passing_through;

typedef struct Catcher {
    jmethodID method; /* NULL if nothing will catch it. */
    int bci;
    bool is_beyond_native_code;
} Catcher;

/* It may load the classes that handlers name. */
static Catcher find_catcher(Thread *thread, jobject exception)
{
    Catcher catcher = {0};
    StackWalk walk = stack_walk_current(thread);
    for (const Frame *newer = walk.frame; walk.method; newer = walk.frame, stack_walk_next(&walk)) {
        catcher.is_beyond_native_code |= walk.frame > newer + 1;
        if (!walk.method->handler_count)
            continue;
        thread->exception = jni_object(exception);
        int bci = method_find_handler(thread, walk.method, walk.bci);
        thread->exception = NULL;
        if (bci >= 0 && method_is_shown(walk.method))
            return (Catcher){method_id(walk.method), bci, catcher.is_beyond_native_code};
    }
    return catcher;
}

static void on_thrown(const Event *event)
{
    Thread *thread = event->thread;
    StackWalk top = stack_walk_start(thread);
    if (!thread_is_shown(thread) || !walk_to_shown(&top))
        return;
    POSTING(thread);
    jobject exception = local_new(thread, (Object *)event->object);
    jmethodID method = method_id(top.method);
    jlocation location = location_in(top.method, top.bci);
    bool is_athrow = event->method->bytecode[event->index] == BC_athrow;
    Catcher catcher = find_catcher(thread, exception);
    if (object_map_set(&passing_through, jni_object(exception), catcher.is_beyond_native_code) && !is_athrow)
        return;
    POST(Exception, posting.jni, posting.current, method, location, exception, catcher.method, catcher.bci);
}

static void on_caught(const Event *event)
{
    if (!thread_is_shown(event->thread) || !method_is_shown(event->method))
        return;
    POSTING(event->thread);
    jobject exception = local_new(event->thread, (Object *)event->object);
    jmethodID method = method_id(event->method);
    POST(ExceptionCatch, posting.jni, posting.current, method, event->index, exception);
}

static void adjust(Thread *thread)
{
    listen_for(EVENT_THROWN, on_thrown, JVMTI_EVENT_EXCEPTION);
    listen_for(EVENT_CAUGHT, on_caught, JVMTI_EVENT_EXCEPTION_CATCH);
}

void jvmti_install_exception_events(Offer *offer)
{
    offer->capabilities |= CAN(generate_exception_events);
    offer_adjuster(offer, adjust);
}
