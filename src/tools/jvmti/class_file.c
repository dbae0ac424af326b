/* class_file.c: the class file of a loaded class, made again.
 *
 * A class keeps its file's body as it was, whatever the VM has since injected or rewritten. So only what
 * comes before the fields needs writing, and the constant pool keeps its indexes. */
#include "environment.h"

static void put(Buffer *out, uint64_t value, int size)
{
    uint8_t *bytes = buffer_extend(out, (size_t)size);
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static void put_constant(Buffer *out, ConstantTag tag, const Constant *entry)
{
    put(out, tag, 1);
    switch (tag) {
    case CONSTANT_Utf8:
        put(out, entry->utf8->length, 2);
        buffer_append(out, entry->utf8->text, entry->utf8->length);
        break;
    case CONSTANT_Integer:
    case CONSTANT_Float: put(out, (uint32_t)entry->number.i, 4); break;
    case CONSTANT_Long:
    case CONSTANT_Double: put(out, (uint64_t)entry->number.j, 8); break;
    case CONSTANT_Class:
    case CONSTANT_String:
    case CONSTANT_MethodType:
    case CONSTANT_Module:
    case CONSTANT_Package: put(out, entry->first, 2); break;
    default: put(out, entry->first, tag == CONSTANT_MethodHandle ? 1 : 2); put(out, entry->second, 2);
    }
}

void pool_write(const ConstantPool *pool, Buffer *out)
{
    for (uint32_t i = 1; i < pool->count; i++)
        if (pool->tags[i])
            put_constant(out, pool->tags[i], &pool->entries[i]);
}

/* The index of a Class entry for the class itself or a direct supertype, which `cls` must have. */
static uint32_t index_of(const Class *cls, const Class *named)
{
    uint32_t index = 1;
    while (cls->pool.tags[index] != CONSTANT_Class || pool_symbol(&cls->pool, (int)index) != named->name) {
        index++;
        assert(index < cls->pool.count);
    }
    return index;
}

void class_file_write(const Class *cls, Buffer *out)
{
    put(out, 0xcafebabe, 4);
    put(out, cls->minor_version, 2);
    put(out, cls->major_version, 2);
    put(out, cls->pool.count, 2);
    pool_write(&cls->pool, out);
    put(out, cls->flags, 2);
    put(out, index_of(cls, cls), 2);
    put(out, cls->super ? index_of(cls, cls->super) : 0, 2);
    put(out, cls->interface_count, 2);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        put(out, index_of(cls, cls->interfaces[i]), 2);
    Bytes body = classfile_body(cls);
    buffer_append(out, body.data, body.size);
}
