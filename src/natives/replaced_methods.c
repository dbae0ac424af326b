/* replaced_methods.c: running the code of a library method that a built-in has taken the place of. */
#include "builtin.h"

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
