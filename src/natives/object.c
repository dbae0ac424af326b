/* object.c: java.lang.Object's class, hash, clone and monitor. */
#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"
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

static Value clone_receiver(Thread *thread, Slot *args)
{
    Object *original = arg_object(args, 0);
    const Class *cls = class_of(original);
    if (class_is_array(cls) ||
        ((cls->traits & TRAIT_CLONEABLE) && !class_is_subtype(cls, vm->known.reference_class)))
        return OBJECT_VALUE(object_clone(thread, original));
    AUTO_FREE char *name = class_binary_name(cls);
    THROW(thread, CloneNotSupportedException, "%s", name);
    return VOID_VALUE;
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
    {"getClass", NULL, get_class},    {"hashCode", NULL, hash_code},
    {"clone", NULL, clone_receiver},  {"wait", NULL, wait_for_notify},
    {"wait0", NULL, wait_for_notify}, {"notify", NULL, notify},
    {"notifyAll", NULL, notify_all},  {0},
};

const BuiltinClass object_builtins[] = {
    {"java/lang/Object", object_methods},
    {"java/lang/System", METHODS({"identityHashCode", NULL, hash_code})},
    {0},
};
