/* copy.c: moving a parsed class into the two blocks that it keeps in the method area.
 *
 *     members:  | methods | fields | member indexes |
 *     the rest: | pool entries | exception handlers | pool tags | the file's body |
 *
 * Code that is translated and linked reads only the first, so a snapshot keeps the two apart. */
#include "parser.h"

size_t classfile_members_size(const ClassFile *file)
{
    return align_up(file->method_count * sizeof(Method) + file->field_count * sizeof(Field) +
                        member_index_size(file->field_index) + member_index_size(file->method_index),
                    sizeof(Constant));
}

size_t classfile_copy_size(const ClassFile *file)
{
    return classfile_members_size(file) + file->pool.count * (sizeof(Constant) + 1) +
           file->handler_count * sizeof(ExceptionHandler) + file->body.size;
}

static void *append(char **next, const void *bytes, size_t size)
{
    if (!size)
        return NULL;
    *next += size;
    return memcpy(*next - size, bytes, size);
}

static MemberIndex append_index(char **next, MemberIndex index)
{
    return (MemberIndex){append(next, index.slots, member_index_size(index)), index.mask};
}

/* Makes a pointer into the file's body point into its copy. */
static void relocate(const uint8_t **pointer, const ClassFile *file, const uint8_t *body)
{
    if (*pointer)
        *pointer = body + (*pointer - file->body.data);
}

Bytes classfile_body(const Class *cls)
{
    const uint8_t *start = cls->pool.tags + cls->pool.count;
    return (Bytes){start, (uint32_t)(cls->attributes.data + cls->attributes.size - start)};
}

void classfile_copy(const ClassFile *file, Class *cls, void *memory)
{
    classfile_copy_apart(file, cls, memory, (char *)memory + classfile_members_size(file));
}

void classfile_copy_apart(const ClassFile *file, Class *cls, void *members, void *rest)
{
    char *next = members; /* The most strictly aligned parts come first. */
    cls->methods = append(&next, file->methods, file->method_count * sizeof(Method));
    cls->fields = append(&next, file->fields, file->field_count * sizeof(Field));
    cls->field_index = append_index(&next, file->field_index);
    cls->method_index = append_index(&next, file->method_index);
    next = rest;
    cls->pool.entries = append(&next, file->pool.entries, file->pool.count * sizeof(Constant));
    ExceptionHandler *handlers = append(&next, file->handlers, file->handler_count * sizeof *handlers);
    cls->pool.tags = append(&next, file->pool.tags, file->pool.count);
    const uint8_t *body = append(&next, file->body.data, file->body.size);

    cls->pool.count = file->pool.count;
    cls->field_count = file->field_count;
    cls->method_count = file->method_count;
    cls->major_version = file->major_version;
    cls->minor_version = file->minor_version;
    cls->attributes = file->attributes;
    relocate(&cls->attributes.data, file, body);
    for (uint32_t i = 0; i < cls->field_count; i++) {
        cls->fields[i].owner = cls;
        relocate(&cls->fields[i].attributes.data, file, body);
    }
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        method->owner = cls;
        relocate(&method->bytecode, file, body);
        relocate(&method->attributes.data, file, body);
        relocate(&method->code_attributes.data, file, body);
        if (method->handlers)
            method->handlers = handlers + (method->handlers - file->handlers);
    }
}
