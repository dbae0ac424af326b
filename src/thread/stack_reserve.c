/* stack_reserve.c: which frames may use the last few kilobytes of a frame stack.
 *
 * A StackOverflowError between two steps of ReentrantLock.lock would leave the lock taken and with no owner.
 * The library marks such methods with @ReservedStackAccess (JEP 270). It does not mark the methods that lead
 * to them, or the code that wakes the next thread, where an overflow would leave a lock held or its waiters
 * asleep. So the reserve goes to the whole of the classes that have such methods, and of the locks' package.
 * It also goes to the cache of proxy classes, which spins for ever on a failed entry that it could not
 * remove.
 */
#include "cjvm/metaspace.h"
#include "life.h"

/* The methods that may use the reserve make only shallow calls, so only the newest frames are searched. */
enum { FRAMES_SEARCHED = 64 };

static bool is_reserved(const Method *method)
{
    const Class *cls = method->owner;
    return cls->loader == vm->boot_loader &&
           (text_starts_with(cls->name->text, "java/util/concurrent/locks/") ||
            cls->name == SYMBOL("java/lang/VirtualThread") ||
            cls->name == SYMBOL("jdk/internal/vm/StackableScope") ||
            cls->name == SYMBOL("jdk/internal/loader/AbstractClassLoaderValue"));
}

bool stack_reserve_is_for(const Thread *thread, const Method *callee)
{
    StackWalk walk = stack_walk_start(thread);
    for (int i = 0; walk.method && i < FRAMES_SEARCHED; i++, stack_walk_next(&walk))
        if (is_reserved(walk.method))
            return true;
    return is_reserved(callee);
}
