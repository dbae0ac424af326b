/* descriptors.c: writing descriptors (JVMS 4.3), as they are or erased to the basic types. */
#include "cjvm/linkage.h"

char basic_type(char type)
{
    return (char)(type_is_reference(type) ? 'L' : strchr("ZBCS", type) ? 'I' : type);
}

void descriptor_append(Buffer *out, const Class *cls)
{
    if (!class_is_array(cls))
        buffer_append(out, &cls->type, 1);
    if (!class_is_primitive(cls))
        buffer_append(out, cls->name->text, cls->name->length);
    if (cls->type == 'L')
        buffer_append(out, ";", 1);
}

Class *method_result_class(Thread *thread, const Method *method)
{
    return class_load_type(thread, method->owner->loader, descriptor_result(method->descriptor->text));
}

void descriptor_append_erased(Buffer *out, char type)
{
    if (type_is_reference(type))
        buffer_append(out, OBJECT_TYPE, strlen(OBJECT_TYPE));
    else
        buffer_append(out, &(char){basic_type(type)}, 1);
}

const Symbol *descriptor_erase(const Symbol *descriptor)
{
    AUTO_BUFFER erased = {0};
    const char *type = descriptor->text + 1;
    buffer_append(&erased, "(", 1);
    for (; *type != ')'; type = descriptor_skip(type))
        descriptor_append_erased(&erased, *type);
    buffer_append(&erased, ")", 1);
    descriptor_append_erased(&erased, type[1]);
    return symbol_intern(erased.data, erased.size);
}
