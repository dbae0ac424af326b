/* object.c: java.lang.Object's class, hash and monitor. */
#include "builtin.h"
#include "cjvm/thread/continuation.h"

static Value get_class(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_mirror(class_of(arg_object(args, 0))));
}

static Value hash_code(Thread *thread, Slot *args)
{
    Object *object = arg_object(args, 0);
    return INT_VALUE(object ? object_hash(thread, object) : 0);
}

static Value wait_for_notify(Thread *thread, Slot *args)
{
    int64_t millis = arg_long(args, 1);
    if (millis < 0)
        THROW(thread, IllegalArgumentException, "timeout value is negative");
    else
        monitor_wait_or_unmount(thread, arg_object(args, 0), millis ? timeout_of_millis(millis) : FOREVER);
    return VOID_VALUE;
}

static Value notify(Thread *thread, Slot *args)
{
    monitor_notify(thread, arg_object(args, 0), false);
    return VOID_VALUE;
}

static Value notify_all(Thread *thread, Slot *args)
{
    monitor_notify(thread, arg_object(args, 0), true);
    return VOID_VALUE;
}

static const Builtin object_methods[] = {
    {"getClass", NULL, get_class},
    {"hashCode", NULL, hash_code},
    {"wait", NULL, wait_for_notify},
    {"wait0", NULL, wait_for_notify},
    {"notify", NULL, notify},
    {"notifyAll", NULL, notify_all},
    {0},
};

static const Builtin system_methods[] = {{"identityHashCode", NULL, hash_code}, {0}};

const BuiltinClass object_builtins[] = {
    {"java/lang/Object", object_methods},
    {"java/lang/System", system_methods},
    {0},
};
