/* lookup.c: reading the attributes of a loaded class, which the parser has checked and left as they were. */
#include "parser.h"

/* ---- Finding them ---- */

Bytes attribute_next(const Class *cls, AttributeWalk *walk, const char *name)
{
    size_t length = strlen(name);
    while (walk->left) {
        Bytes contents;
        const Symbol *found = cls->pool.entries[attribute_step(walk, &contents)].utf8;
        if (found->length == length && memcmp(found->text, name, length) == 0 &&
            cls->major_version >= attribute_first_version(found))
            return contents;
    }
    return (Bytes){0};
}

Bytes attribute_table_at(const uint8_t *count)
{
    AttributeWalk walk = attribute_walk((Bytes){count, 2});
    for (Bytes contents; walk.left;)
        attribute_step(&walk, &contents);
    return (Bytes){count, (uint32_t)(walk.next - count)};
}

Bytes attribute_find(const Class *cls, Bytes attributes, const char *name)
{
    AttributeWalk walk = attribute_walk(attributes);
    return attribute_next(cls, &walk, name);
}

/* ---- What they say ---- */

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

DeclaredLocal method_local(const Method *method, int bci, int local, bool inclusive)
{
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(method->owner, &walk, "LocalVariableTable")).data;) {
        for (int n = 0; n < read_u2(table.data); n++) {
            LocalVariable variable = local_variable_at(table.data, n);
            if (variable.slot == local && bci >= variable.start_pc &&
                bci < variable.start_pc + variable.length + inclusive)
                return (DeclaredLocal){pool_symbol(&method->owner->pool, variable.name),
                                       pool_symbol(&method->owner->pool, variable.type)};
        }
    }
    return (DeclaredLocal){0};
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
    enum { MODIFIERS = INNER_CLASS_FLAGS & ~ACC_SUPER };
    uint16_t flags = declared_flags(class_element(cls));
    if (class_is_array(cls))
        return (flags & VISIBILITY) | ACC_FINAL | ACC_ABSTRACT;
    return (flags & MODIFIERS) | (flags & ACC_INTERFACE ? ACC_ABSTRACT : 0);
}
