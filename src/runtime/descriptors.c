/* descriptors.c: stepping through descriptors that the parser has accepted (JVMS 4.3). */
#include "cjvm/runtime/class.h"

const char *descriptor_skip(const char *type)
{
    while (*type == '[')
        type++;
    return *type == 'L' ? strchr(type, ';') + 1 : type + 1;
}

int descriptor_argument_slots(const char *descriptor)
{
    int slots = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        slots += type_slots(*type);
    return slots;
}

const char *descriptor_result(const char *descriptor)
{
    const char *type = descriptor + 1;
    while (*type != ')') /* Not strchr: a class name may contain a parenthesis. */
        type = descriptor_skip(type);
    return type + 1;
}

char descriptor_return_type(const char *descriptor)
{
    const char *type = descriptor_result(descriptor);
    if (*type == '[')
        return 'L';
    return *type;
}
