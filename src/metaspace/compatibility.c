/* compatibility.c: what a new version of a class must have in common with the class. */
#include "classes.h"

static bool has_same_supertypes(const Class *cls, const ClassFile *file)
{
    const Symbol *super = file->super_class ? pool_symbol(&file->pool, file->super_class) : NULL;
    if (super != (cls->super ? cls->super->name : NULL) || file->interface_count != cls->interface_count)
        return false;
    for (size_t i = 0; i < cls->interface_count; i++)
        if (pool_symbol(&file->pool, read_u2(file->interfaces + 2 * i)) != cls->interfaces[i]->name)
            return false;
    return true;
}

/* For an attribute that lists classes, in any order. */
static bool has_same_list(const Class *cls, const Class *draft, const char *attribute)
{
    Bytes old = attribute_find(cls, cls->attributes, attribute);
    Bytes new = attribute_find(draft, draft->attributes, attribute);
    for (int i = 1; i <= attribute_item(new, 0); i++)
        if (!class_list_names(cls, old, pool_symbol(&draft->pool, attribute_item(new, i))))
            return false;
    for (int i = 1; i <= attribute_item(old, 0); i++)
        if (!class_list_names(draft, new, pool_symbol(&cls->pool, attribute_item(old, i))))
            return false;
    return old.size == new.size;
}

static const Symbol *nest_host_name(const Class *cls)
{
    int index = attribute_item(attribute_find(cls, cls->attributes, "NestHost"), 0);
    return index ? pool_symbol(&cls->pool, index) : NULL;
}

/* Appends the name and the descriptor of each of a record's components. */
static void list_components(const Class *cls, Buffer *symbols)
{
    Bytes record = attribute_find(cls, cls->attributes, "Record");
    size_t at = 2;
    for (int i = 0; i < attribute_item(record, 0); i++) {
        const uint8_t *entry = record.data + at;
        const Symbol *pair[] = {pool_symbol(&cls->pool, read_u2(entry)),
                                pool_symbol(&cls->pool, read_u2(entry + 2))};
        buffer_append(symbols, pair, sizeof pair);
        at += 4 + attribute_table_at(entry + 4).size;
    }
}

static bool has_same_components(const Class *cls, const Class *draft)
{
    AUTO_BUFFER old = {0};
    AUTO_BUFFER new = {0};
    list_components(cls, &old);
    list_components(draft, &new);
    return !((cls->traits ^ draft->traits) & TRAIT_RECORD) && old.size == new.size &&
           (!old.size || memcmp(old.data, new.data, old.size) == 0);
}

static bool has_same_fields(const Class *cls, const Class *draft)
{
    if (cls->field_count != draft->field_count)
        return false;
    for (uint32_t i = 0; i < cls->field_count; i++) {
        const Field *old = &cls->fields[i], *new = &draft->fields[i];
        if (old->name != new->name || old->descriptor != new->descriptor || old->flags != new->flags)
            return false;
    }
    return true;
}

Method *method_counterpart(const Class *version, const Method *method)
{
    if (!(method->traits & TRAIT_INJECTED))
        return class_declared_method(version, method->name, method->descriptor);
    for (Method *other = version->methods; other < version->methods + version->method_count; other++)
        if (other->traits & TRAIT_INJECTED && other->name == method->name &&
            other->descriptor == method->descriptor)
            return other;
    return NULL;
}

static RedefinitionError compare_methods(const Class *cls, const Class *draft)
{
    for (const Method *new = draft->methods; new < draft->methods + draft->method_count; new ++) {
        const Method *old = method_counterpart(cls, new);
        if (!old)
            return REDEFINITION_METHOD_ADDED;
        if (old->flags != new->flags)
            return REDEFINITION_METHOD_MODIFIERS_CHANGED;
    }
    return draft->method_count < cls->method_count ? REDEFINITION_METHOD_DELETED : REDEFINITION_OK;
}

RedefinitionError check_compatibility(const Class *cls, const Class *draft, const ClassFile *file)
{
    if (!has_same_supertypes(cls, file))
        return REDEFINITION_HIERARCHY_CHANGED;
    if (cls->flags != file->flags)
        return REDEFINITION_CLASS_MODIFIERS_CHANGED;
    if (nest_host_name(cls) != nest_host_name(draft) || !has_same_list(cls, draft, "NestMembers") ||
        !has_same_list(cls, draft, "PermittedSubclasses") || !has_same_components(cls, draft))
        return REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    return has_same_fields(cls, draft) ? compare_methods(cls, draft) : REDEFINITION_SCHEMA_CHANGED;
}
