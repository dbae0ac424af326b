/* describe.c: what attributes say of a class, and the names by which people know classes and methods. */
#include "classes.h"

/* ---- Attributes ---- */

Bytes attribute_find(const Class *cls, Bytes attributes, const char *name)
{
    AttributeWalk walk = attribute_walk(attributes);
    return attribute_next(cls, &walk, name);
}

/* The entries may be in any order, and in several tables. */
int method_line_number(const Method *method, int bci)
{
    if (method->flags & ACC_NATIVE)
        return -2;
    int best_start = -1;
    int line = -1;
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(method->owner, &walk, "LineNumberTable")).data;) {
        for (uint32_t at = 2; at < table.size; at += 4) {
            int start = read_u2(table.data + at);
            if (start == bci)
                return read_u2(table.data + at + 2);
            if (start < bci && start >= best_start) {
                best_start = start;
                line = read_u2(table.data + at + 2);
            }
        }
    }
    return line;
}

const Symbol *method_local_name(const Method *method, int bci, int local, bool inclusive)
{
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(method->owner, &walk, "LocalVariableTable")).data;)
        for (const uint8_t *entry = table.data + 2; entry + 10 <= table.data + table.size; entry += 10)
            if (read_u2(entry + 8) == local && bci >= read_u2(entry) &&
                bci < read_u2(entry) + read_u2(entry + 2) + inclusive)
                return pool_symbol(&method->owner->pool, read_u2(entry + 4));
    return NULL;
}

const Symbol *class_source_file(const Class *cls)
{
    Bytes source = attribute_find(cls, cls->attributes, "SourceFile");
    return source.data ? pool_symbol(&cls->pool, read_u2(source.data)) : NULL;
}

/* A member class's own flags cannot say private, protected or static. Its InnerClasses entry does. */
static uint16_t declared_flags(const Class *cls)
{
    Bytes table = attribute_find(cls, cls->attributes, "InnerClasses");
    size_t count = table.data ? read_u2(table.data) : 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = table.data + 2 + 8 * i;
        if (pool_symbol(&cls->pool, read_u2(entry)) == cls->name)
            return read_u2(entry + 6);
    }
    return cls->flags;
}

uint16_t class_modifiers(const Class *cls)
{
    enum {
        VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
        MODIFIERS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                    ACC_ANNOTATION | ACC_ENUM,
    };
    uint16_t flags = declared_flags(class_element(cls));
    if (class_is_array(cls))
        return (flags & VISIBILITY) | ACC_FINAL | ACC_ABSTRACT;
    return (flags & MODIFIERS) | (flags & ACC_INTERFACE ? ACC_ABSTRACT : 0);
}

/* ---- Names ---- */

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

char *describe_origins(const Class *first, const Class *second)
{
    MESSAGE_PARTS;
    return checked_format("%s; %s", PART(class_describe_origin_and_parent(first)),
                          PART(class_describe_origin_and_parent(second)));
}

const char *class_kind(const Class *cls)
{
    return class_is_interface(cls) ? "interface" : cls->flags & ACC_ABSTRACT ? "abstract class" : "class";
}

/* ---- The parts of a message ---- */

const char *message_parts_add(MessageParts *parts, char *part)
{
    assert(parts->count < COUNT_OF(parts->parts));
    return parts->parts[parts->count++] = part;
}
