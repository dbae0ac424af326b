/* resolve.c: turning the symbolic references of a constant pool into classes, fields, methods and
 * strings (JVMS 5.4.3), each when it is first used.
 *
 * Threads may resolve an entry at the same time, and the first result stands. Only the failure to resolve
 * a class is recorded: given the class, looking for a member has the same outcome every time. */
#include "cjvm/runtime/events.h"
#include "classes.h"

static void *publish(Class *from, int index, const void *result)
{
    MetaWord first = 0;
    if (!atomic_compare_exchange_strong(&from->pool.entries[index].resolved, &first, meta_encode(result)))
        return meta_decode(first);
    EMIT(EVENT_ENTRY_RESOLVED, .cls = from, .index = index);
    return (void *)result;
}

/* ---- Classes and strings ---- */

Class *resolve_class(Thread *thread, Class *from, int index)
{
    Class *cls = pool_resolved(&from->pool, index);
    if (cls || !resolution_check_failure(thread, from, index, 0))
        return cls;
    PIN_VERSION(thread, from);
    cls = class_load(thread, from->loader, pool_symbol(&from->pool, index));
    if (cls && !class_check_access(thread, class_current(from), cls))
        cls = NULL;
    cls = resolution_publish(thread, from, index, 0, &from->pool.entries[index].resolved, cls);
    if (cls)
        EMIT(EVENT_ENTRY_RESOLVED, .cls = from, .index = index);
    return cls;
}

Handle resolve_string(Thread *thread, Class *from, int index)
{
    Handle handle = pool_resolved(&from->pool, index);
    if (handle)
        return handle;
    PIN_VERSION(thread, from);
    Object *string = string_of_symbol(thread, pool_symbol(&from->pool, index));
    return string ? publish(from, index, loader_new_handle(from->version_keeper, string)) : NULL;
}

/* ---- Fields ---- */

static bool constrain_field(Thread *thread, const Class *from, const Field *field)
{
    const Class *owner = field->owner;
    const Symbol *type = loaders_constrain(from->loader, owner->loader, field->descriptor);
    MESSAGE_PARTS;
    return !type ||
           THROW(thread, LinkageError,
                 "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s "
                 "of the current class, %s, and the class loader %s for the field's defining %s, %s, have "
                 "different Class objects for type %s (%s)",
                 field->name->text, type->text, PART(loader_describe(from->loader)), NAME_OF(from),
                 PART(loader_describe(owner->loader)), class_kind(owner), NAME_OF(owner), type->text,
                 PART(describe_origins(from, owner)));
}

static bool refuse_missing_field(Thread *thread, const Class *cls, const Symbol *name,
                                 const Symbol *descriptor)
{
    if (!jdk_wording().describes_missing_field)
        return THROW(thread, NoSuchFieldError, "%s", name->text);
    MESSAGE_PARTS;
    AUTO_BUFFER type = {0};
    descriptor_print(&type, descriptor->text);
    return THROW(thread, NoSuchFieldError, "Class %s does not have member field '%s %s'", NAME_OF(cls),
                 type.data, name->text);
}

Field *resolve_field_in(Thread *thread, Class *from, Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Field *field = class_find_field(cls, name, descriptor);
    if (!field) {
        refuse_missing_field(thread, cls, name, descriptor);
        return NULL;
    }
    bool usable =
        !from || (check_field_access(thread, from, cls, field) && constrain_field(thread, from, field));
    return usable ? field : NULL;
}

static Field *resolve_field(Thread *thread, Class *from, int index)
{
    PIN_VERSION(thread, from);
    const ConstantPool *pool = &from->pool;
    Class *cls = resolve_class(thread, from, pool->entries[index].first);
    if (!cls)
        return NULL;
    Field *field = resolve_field_in(thread, class_current(from), cls, pool_member_name(pool, index),
                                    pool_member_descriptor(pool, index));
    return field ? publish(from, index, field) : NULL;
}

/* The class in a member reference that is resolved. */
static Class *named_class(const Class *from, int index)
{
    return pool_resolved(&from->pool, from->pool.entries[index].first);
}

/* A final field is set by its own class and, since Java 9, only by the initialiser. */
static bool check_final_store(Thread *thread, const Method *from, const Class *named, const Field *field)
{
    MESSAGE_PARTS;
    bool is_static = field->flags & ACC_STATIC;
    const char *kind = is_static ? "static" : "non-static";
    const Symbol *initializer = is_static ? vm->clinit_name : vm->init_name;
    if (class_current(from->owner) != field->owner)
        return REFUSE(thread, IllegalAccessError,
                      "Update to %s final field %s.%s attempted from a different class (%s) than the "
                      "field's declaring class",
                      kind, NAME_OF(named), field->name->text, NAME_OF(from->owner));
    return from->name == initializer || from->owner->major_version < JAVA_9 ||
           REFUSE(thread, IllegalAccessError,
                  "Update to %s final field %s.%s attempted from a different method (%s) than the "
                  "initializer method %s ",
                  kind, NAME_OF(named), field->name->text, from->name->text, initializer->text);
}

static bool check_field_use(Thread *thread, const Method *from, int opcode, int index, const Field *field)
{
    bool wants_static = opcode == BC_getstatic || opcode == BC_putstatic;
    if (wants_static != ((field->flags & ACC_STATIC) != 0)) {
        MESSAGE_PARTS;
        return REFUSE(thread, IncompatibleClassChangeError, "Expected %s field %s.%s",
                      wants_static ? "static" : "non-static", NAME_OF(named_class(from->owner, index)),
                      field->name->text);
    }
    return opcode == BC_getfield || opcode == BC_getstatic || !(field->flags & ACC_FINAL) ||
           check_final_store(thread, from, named_class(from->owner, index), field);
}

Field *link_field(Thread *thread, const Method *from, int opcode, int index)
{
    Field *field = pool_resolved(&from->owner->pool, index);
    if (!field && thread)
        field = resolve_field(thread, from->owner, index);
    if (field && !thread && field->traits & TRAIT_WATCHED)
        return NULL; /* So it is neither linked in advance nor taken for a constant. */
    return field && check_field_use(thread, from, opcode, index, field) ? field : NULL;
}

/* ---- Methods ---- */

static bool constrain_method(Thread *thread, const Class *from, const Class *named, const Method *method)
{
    const Class *owner = method->owner;
    const Symbol *type = loaders_constrain(from->loader, owner->loader, method->descriptor);
    MESSAGE_PARTS;
    return !type ||
           THROW(thread, LinkageError,
                 "loader constraint violation: when resolving %s '%s' the class loader %s of the current "
                 "class, %s, and the class loader %s for the method's defining class, %s, have different "
                 "Class objects for the type %s used in the signature (%s)",
                 class_is_interface(named) ? "interface method" : "method",
                 PART(describe_method(named, method->name, method->descriptor)),
                 PART(loader_describe(from->loader)), from->name->text, PART(loader_describe(owner->loader)),
                 owner->name->text, type->text, PART(describe_origins(from, owner)));
}

Method *resolve_method_in(Thread *thread, Class *from, Class *cls, const Symbol *name,
                          const Symbol *descriptor)
{
    Method *method = class_find_method(cls, name, descriptor);
    if (!method) {
        AUTO_FREE char *wanted = describe_method(cls, name, descriptor);
        THROW(thread, NoSuchMethodError, "'%s'", wanted);
        return NULL;
    }
    bool usable = !from || (check_method_access(thread, from, cls, method) &&
                            constrain_method(thread, from, cls, method));
    return usable ? method : NULL;
}

/* A Methodref names a class, and an InterfaceMethodref an interface. */
static bool check_reference_kind(Thread *thread, const ConstantPool *pool, int index, int opcode,
                                 const Class *cls)
{
    bool interface = class_is_interface(cls);
    if (interface == (pool->tags[index] == CONSTANT_InterfaceMethodref))
        return true;
    MESSAGE_PARTS;
    if (opcode == BC_invokevirtual || opcode == BC_invokeinterface)
        return THROW(thread, IncompatibleClassChangeError, "Found %s %s, but %s was expected",
                     interface ? "interface" : "class", NAME_OF(cls), interface ? "class" : "interface");
    return THROW(
        thread, IncompatibleClassChangeError, "Method '%s' must be %sMethodref constant",
        PART(describe_method(cls, pool_member_name(pool, index), pool_member_descriptor(pool, index))),
        interface ? "Interface" : "");
}

static Method *resolve_method(Thread *thread, Class *from, int opcode, int index)
{
    PIN_VERSION(thread, from);
    const ConstantPool *pool = &from->pool;
    Class *cls = resolve_class(thread, from, pool->entries[index].first);
    if (!cls || !check_reference_kind(thread, pool, index, opcode, cls))
        return NULL;
    Method *method = resolve_method_in(thread, class_current(from), cls, pool_member_name(pool, index),
                                       pool_member_descriptor(pool, index));
    return method ? publish(from, index, method) : NULL;
}

static bool refuse_method_use(Thread *thread, int opcode, const Class *named, const Method *method)
{
    MESSAGE_PARTS;
    const char *expected = opcode == BC_invokestatic    ? "Expected static"
                           : opcode == BC_invokevirtual ? "Expecting non-static"
                                                        : "Expected instance not static";
    return REFUSE(thread, IncompatibleClassChangeError, "%s method '%s'", expected,
                  PART(describe_method(named, method->name, method->descriptor)));
}

Method *link_method(Thread *thread, const Method *from, int opcode, int index)
{
    Method *method = pool_resolved(&from->owner->pool, index);
    if (!method && thread)
        method = resolve_method(thread, from->owner, opcode, index);
    if (!method)
        return NULL;
    if ((opcode == BC_invokestatic) != ((method->flags & ACC_STATIC) != 0)) {
        refuse_method_use(thread, opcode, named_class(from->owner, index), method);
        return NULL;
    }
    if (opcode != BC_invokespecial)
        return method;
    return method_select_special(thread, class_current(from->owner), named_class(from->owner, index), method);
}
