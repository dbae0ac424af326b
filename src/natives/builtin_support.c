/* builtin_support.c: the services that built-ins and JNI's functions have in common. */
#include "cjvm/interpreter.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread/turns.h"

#include <sched.h>

Object *boot_array_new(Thread *thread, const char *array_name, int32_t length)
{
    Class *cls = class_load_boot(thread, array_name);
    return cls ? array_new(thread, cls, length) : NULL;
}

Object *string_array_new(Thread *thread, const char *const *texts, size_t count,
                         Object *(*decode)(Thread *thread, const char *text))
{
    Object *array = array_new(thread, vm->known.string_array, (int32_t)count);
    ROOT(thread, array);
    for (size_t i = 0; i < count && !thread->exception; i++) {
        Object *string = decode(thread, texts[i]);
        array_store_ref(array, (int32_t)i, string);
    }
    return thread->exception ? NULL : array;
}

Object *instance_allocate(Thread *thread, Class *cls)
{
    if (cls->type == 'L' && !(cls->flags & (ACC_ABSTRACT | ACC_INTERFACE)) && cls != vm->known.class_class)
        return instance_new(thread, cls);
    AUTO_FREE char *name = class_binary_name(cls);
    if (cls == vm->known.class_class)
        THROW(thread, IllegalAccessException, "%s", name);
    else if (class_is_primitive(cls))
        THROW(thread, InstantiationException, NULL);
    else
        THROW(thread, InstantiationException, "%s", name);
    return NULL;
}

bool array_check_region(Thread *thread, const Object *array, int32_t start, int32_t count)
{
    if (count < 0)
        return THROW(thread, ArrayIndexOutOfBoundsException, "Length %d is negative", count);
    if (start < 0 || start > array_length(array) - count)
        return THROW(thread, ArrayIndexOutOfBoundsException,
                     "Array region %d..%lld out of bounds for length %d", start, (long long)start + count,
                     array_length(array));
    return true;
}

Object *system_class_loader(Thread *thread)
{
    return CALL(thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").l;
}

void yield_processor(Thread *thread)
{
    if (UNLIKELY(options.seeded)) {
        schedule_sync_step(thread, DEED_YIELD);
        return;
    }
    thread_leave_vm(thread);
    sched_yield();
    thread_enter_vm(thread);
}

int available_processor_count(void)
{
    return options.active_processor_count ? (int)options.active_processor_count : os_processor_count();
}

/* The original is the later of the two methods with that name and descriptor. */
Value call_replaced_method(Thread *thread, const Slot *args)
{
    if (thread->exception)
        return VOID_VALUE;
    const Method *native = builtin_method(thread);
    Method *original = &native->owner->methods[native->owner->method_count - 1];
    while (original->name != native->name || original->descriptor != native->descriptor)
        original--;
    Value values[UINT8_MAX], *value = values;
    if (!(native->flags & ACC_STATIC))
        *value++ = slot_load(args++, 'L');
    for (const char *type = native->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        *value++ = slot_load(args, *type);
        args += type_slots(*type);
    }
    return call_method(thread, original, values);
}
