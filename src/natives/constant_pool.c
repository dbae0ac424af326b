/* constant_pool.c: jdk.internal.reflect.ConstantPool, through which the library reads annotations.
 * Each method takes the mirror of the pool's class in slot 1, and an index in slot 2. */
#include "cjvm/interpreter.h"
#include "cjvm/metaspace/versions.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#define CONSTANT_POOL "jdk/internal/reflect/ConstantPool"

#define METHOD_TAGS (TAG(Methodref) | TAG(InterfaceMethodref))
#define MEMBER_TAGS (METHOD_TAGS | TAG(Fieldref))

/* Class.getConstantPool() */
static Value get_constant_pool(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0)->type == 'L' ? class_load_boot(thread, CONSTANT_POOL) : NULL;
    Object *pool = cls ? instance_new(thread, cls) : NULL;
    if (pool)
        field_store_ref(pool, FIELD(CONSTANT_POOL, "constantPoolOop"), arg_object(args, 0));
    return OBJECT_VALUE(pool);
}

static const ConstantPool *pool_of(const Slot *args)
{
    return &arg_class(args, 1)->pool;
}

const Constant *pool_entry_checked(Thread *thread, const ConstantPool *pool, uint32_t index, uint32_t tags)
{
    if (index == 0 || index >= pool->count)
        THROW(thread, IllegalArgumentException, "Constant pool index out of bounds");
    else if (!(tags >> pool->tags[index] & 1))
        THROW(thread, IllegalArgumentException, "Wrong type at constant pool index");
    return thread->exception ? NULL : &pool->entries[index];
}

/* The entry that the arguments name, if it has one of these tags. */
static const Constant *entry_of(Thread *thread, const Slot *args, uint32_t tags)
{
    return pool_entry_checked(thread, pool_of(args), args[2], tags);
}

/* The same for a number or a text, which are what annotations refer to. */
static const Constant *annotation_entry(Thread *thread, const Slot *args, uint32_t tags)
{
    return pool_entry_checked(thread, class_annotation_pool(arg_class(args, 1)), args[2], tags);
}

static Value get_size(Thread *thread, Slot *args)
{
    return INT_VALUE(pool_of(args)->count);
}

static Value get_tag(Thread *thread, Slot *args)
{
    return INT_VALUE(entry_of(thread, args, UINT32_MAX) ? pool_of(args)->tags[args[2]] : 0);
}

static Value get_number(Thread *thread, Slot *args)
{
    char type = builtin_method(thread)->return_type;
    uint32_t tag = type == 'I'   ? TAG(Integer)
                   : type == 'J' ? TAG(Long)
                   : type == 'F' ? TAG(Float)
                                 : TAG(Double);
    const Constant *entry = annotation_entry(thread, args, tag);
    return entry ? entry->number : VOID_VALUE;
}

static Value get_utf8(Thread *thread, Slot *args)
{
    const Constant *entry = annotation_entry(thread, args, TAG(Utf8));
    return OBJECT_VALUE(entry ? string_from_utf8(thread, entry->utf8->text) : NULL);
}

static Value get_string(Thread *thread, Slot *args)
{
    if (!entry_of(thread, args, TAG(String)))
        return VOID_VALUE;
    return OBJECT_VALUE(string_of_symbol(thread, pool_symbol(pool_of(args), arg_int(args, 2))));
}

/* Resolves a Class entry; but the methods that end in IfLoaded0 load nothing. */
static Class *class_at(Thread *thread, Class *from, int index)
{
    if (strstr(builtin_method(thread)->name->text, "IfLoaded"))
        return class_find_loaded(from->loader, pool_symbol(&from->pool, index));
    return resolve_class(thread, from, index);
}

static Value get_class(Thread *thread, Slot *args)
{
    Class *cls =
        entry_of(thread, args, TAG(Class)) ? class_at(thread, arg_class(args, 1), arg_int(args, 2)) : NULL;
    return mirror_value(cls);
}

/* A member's entry, with its class resolved. `cls` is NULL if that threw, or was not to be loaded. */
typedef struct MemberEntry {
    const Class *cls;
    const Symbol *name, *descriptor;
} MemberEntry;

static MemberEntry member_at(Thread *thread, const Slot *args, uint32_t tags)
{
    PIN_VERSION(thread, arg_class(args, 1));
    const Constant *entry = entry_of(thread, args, tags);
    if (!entry)
        return (MemberEntry){0};
    return (MemberEntry){class_at(thread, arg_class(args, 1), entry->first),
                         pool_member_name(pool_of(args), arg_int(args, 2)),
                         pool_member_descriptor(pool_of(args), arg_int(args, 2))};
}

static Value get_field(Thread *thread, Slot *args)
{
    MemberEntry member = member_at(thread, args, TAG(Fieldref));
    const Field *field = member.cls ? class_find_field(member.cls, member.name, member.descriptor) : NULL;
    if (member.cls && !field)
        THROW(thread, RuntimeException, "Unable to look up field in target class");
    return OBJECT_VALUE(field ? reflect_field(thread, field) : NULL);
}

static Value get_method(Thread *thread, Slot *args)
{
    MemberEntry member = member_at(thread, args, METHOD_TAGS);
    const Method *method = member.cls ? class_find_method(member.cls, member.name, member.descriptor) : NULL;
    if (member.cls && !method)
        THROW(thread, RuntimeException, "Unable to look up method in target class");
    return OBJECT_VALUE(method ? reflect_method(thread, method) : NULL);
}

static Value get_class_index(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, MEMBER_TAGS);
    return INT_VALUE(entry ? entry->first : 0);
}

static Value get_name_and_type_index(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, MEMBER_TAGS | TAG(InvokeDynamic));
    return INT_VALUE(entry ? entry->second : 0);
}

static const char *text_at(const Slot *args, int index)
{
    return pool_symbol(pool_of(args), index)->text;
}

static Value get_member_info(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, MEMBER_TAGS);
    if (!entry)
        return VOID_VALUE;
    const Constant *name_and_type = &pool_of(args)->entries[entry->second];
    const char *texts[] = {text_at(args, entry->first), text_at(args, name_and_type->first),
                           text_at(args, name_and_type->second)};
    return OBJECT_VALUE(string_array_new(thread, texts, COUNT_OF(texts), string_from_utf8));
}

static Value get_name_and_type_info(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, TAG(NameAndType));
    if (!entry)
        return VOID_VALUE;
    const char *texts[] = {text_at(args, entry->first), text_at(args, entry->second)};
    return OBJECT_VALUE(string_array_new(thread, texts, COUNT_OF(texts), string_from_utf8));
}

static const Builtin pool_methods[] = {
    {"getSize0", NULL, get_size},
    {"getTagAt0", NULL, get_tag},
    {"getIntAt0", NULL, get_number},
    {"getLongAt0", NULL, get_number},
    {"getFloatAt0", NULL, get_number},
    {"getDoubleAt0", NULL, get_number},
    {"getUTF8At0", NULL, get_utf8},
    {"getStringAt0", NULL, get_string},
    {"getClassAt0", NULL, get_class},
    {"getClassAtIfLoaded0", NULL, get_class},
    {"getFieldAt0", NULL, get_field},
    {"getFieldAtIfLoaded0", NULL, get_field},
    {"getMethodAt0", NULL, get_method},
    {"getMethodAtIfLoaded0", NULL, get_method},
    {"getClassRefIndexAt0", NULL, get_class_index},
    {"getNameAndTypeRefIndexAt0", NULL, get_name_and_type_index},
    {"getMemberRefInfoAt0", NULL, get_member_info},
    {"getNameAndTypeRefInfoAt0", NULL, get_name_and_type_info},
    {0},
};

const BuiltinClass constant_pool_builtins[] = {
    {"java/lang/Class", METHODS({"getConstantPool", NULL, get_constant_pool})},
    {CONSTANT_POOL, pool_methods},
    {0},
};
