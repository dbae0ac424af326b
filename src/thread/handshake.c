/* handshake.c: stopping the one thread that a java.lang.Thread stands for.
 *
 * A virtual thread is stopped by stopping its carrier. One that has no carrier is kept from being mounted:
 * a carrier stores itself in the virtual thread and then reads virtual_threads_are_held, and the stopper
 * does the reverse, so at least one of them notices the other. */
#include "cjvm/metaspace.h"
#include "life.h"

atomic_bool virtual_threads_are_held;

Thread *carrier_of(const Object *object)
{
    if (!thread_object_is_virtual(object))
        return NULL;
    const Object *carrier = ref_decode(FIELD_AT(_Atomic Ref, object, FIELD(VIRTUAL_THREAD, "carrierThread")));
    return carrier ? thread_of_object(carrier) : NULL;
}

static Thread *runner_of(const Object *object)
{
    Thread *own = thread_of_object(object);
    return own ? own : carrier_of(object);
}

Thread *handshake_begin(Thread *thread, Object *target)
{
    ROOT(thread, target);
    stopper_begin(thread);
    if (!thread_of_object(target))
        virtual_threads_are_held = true;
    /* Until the runner has stopped, the thread may end or move to another carrier. */
    Thread *stopped = NULL;
    for (Thread *runner; (runner = runner_of(target)) && runner != stopped; stopped = runner)
        stopper_stop(thread, runner);
    return stopped && runner_of(target) == stopped ? stopped : NULL;
}

void handshake_end(Thread *thread)
{
    safepoint_end(thread);
}

void handshakes_await_end(Thread *thread)
{
    world_lock(thread);
    world_unlock();
}
