/* describe.c: the names by which people know classes, types and methods. */
#include "messages.h"

static void print_dotted(Buffer *out, const char *name, size_t length)
{
    size_t start = out->size;
    buffer_append(out, name, length);
    text_replace(out->data + start, '/', '.');
}

char *binary_name_of(const Symbol *internal_name)
{
    Buffer out = {0};
    print_dotted(&out, internal_name->text, internal_name->length);
    return out.data;
}

/* A hidden class's suffix follows a slash, which no binary name has. */
static void print_binary_name(Buffer *out, const Class *cls)
{
    print_dotted(out, cls->name->text, cls->name->length);
    if (!(class_element(cls)->traits & TRAIT_HIDDEN))
        return;
    char *suffix = strrchr(out->data + out->size - cls->name->length, '+');
    if (suffix)
        *suffix = '/';
}

char *class_binary_name(const Class *cls)
{
    Buffer out = {0};
    print_binary_name(&out, cls);
    return out.data;
}

char *class_source_name(const Class *cls)
{
    Buffer out = {0};
    print_binary_name(&out, class_element(cls));
    for (; cls->component; cls = cls->component)
        buffer_append(&out, "[]", 2);
    return out.data;
}

const char *descriptor_print(Buffer *out, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    const char *end = descriptor_skip(element);
    if (*element == 'L')
        print_dotted(out, element + 1, (size_t)(end - element) - 2);
    else
        print_binary_name(out, class_of_primitive(*element));
    while (dimensions--)
        buffer_append(out, "[]", 2);
    return end;
}

char *describe_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    AUTO_BUFFER parameters = {0};
    const char *type = descriptor->text + 1;
    while (*type != ')') {
        if (parameters.size)
            buffer_append(&parameters, ", ", 2);
        type = descriptor_print(&parameters, type);
    }
    Buffer out = {0};
    descriptor_print(&out, type + 1);
    buffer_append(&out, " ", 1);
    if (cls) {
        print_binary_name(&out, cls);
        buffer_append(&out, ".", 1);
    }
    buffer_printf(&out, "%s(%s)", name->text, parameters.size ? parameters.data : "");
    return out.data;
}

char *method_source_name(const Method *method)
{
    return describe_method(method->owner, method->name, method->descriptor);
}

const char *class_kind(const Class *cls)
{
    return class_is_interface(cls) ? "interface" : cls->flags & ACC_ABSTRACT ? "abstract class" : "class";
}
