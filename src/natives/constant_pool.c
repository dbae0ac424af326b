/* constant_pool.c: jdk.internal.reflect.ConstantPool, through which the library reads annotations.
 * Each method takes the mirror of the pool's class in slot 1, and an index in slot 2. */
#include "builtin.h"
#include "reflection.h"

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"

#define CONSTANT_POOL "jdk/internal/reflect/ConstantPool"

/* Sets of tags. */
#define TAG(name) (1U << CONSTANT_##name)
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

/* The entry that the arguments name, if it has one of these tags. */
static const Constant *entry_of(Thread *thread, const Slot *args, uint32_t tags)
{
    const ConstantPool *pool = pool_of(args);
    uint32_t index = args[2];
    if (index == 0 || index >= pool->count)
        THROW(thread, IllegalArgumentException, "Constant pool index out of bounds");
    else if (!(tags >> pool->tags[index] & 1))
        THROW(thread, IllegalArgumentException, "Wrong type at constant pool index");
    return thread->exception ? NULL : &pool->entries[index];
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
    const Constant *entry = entry_of(thread, args, tag);
    return entry ? entry->number : VOID_VALUE;
}

static Value get_utf8(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, TAG(Utf8));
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
    return OBJECT_VALUE(cls ? class_mirror(cls) : NULL);
}

static Value get_member(Thread *thread, Slot *args, uint32_t tags)
{
    const Constant *entry = entry_of(thread, args, tags);
    const Class *cls = entry ? class_at(thread, arg_class(args, 1), entry->first) : NULL;
    if (!cls)
        return VOID_VALUE;
    const Symbol *name = pool_member_name(pool_of(args), arg_int(args, 2));
    const Symbol *descriptor = pool_member_descriptor(pool_of(args), arg_int(args, 2));
    const Field *field = tags == METHOD_TAGS ? NULL : class_find_field(cls, name, descriptor);
    const Method *method = tags == METHOD_TAGS ? class_find_method(cls, name, descriptor) : NULL;
    if (field || method)
        return OBJECT_VALUE(field ? reflect_field(thread, field) : reflect_method(thread, method));
    THROW(thread, RuntimeException, "Unable to look up %s in target class",
          tags == METHOD_TAGS ? "method" : "field");
    return VOID_VALUE;
}

static Value get_field(Thread *thread, Slot *args)
{
    return get_member(thread, args, TAG(Fieldref));
}

static Value get_method(Thread *thread, Slot *args)
{
    return get_member(thread, args, METHOD_TAGS);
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

/* A String[] with the text of each of these entries. */
static Value texts_at(Thread *thread, const ConstantPool *pool, const int *indexes, int32_t count)
{
    Object *texts = array_new(thread, vm->known.string_array, count);
    ROOT(thread, texts);
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        Object *text = string_from_utf8(thread, pool_symbol(pool, indexes[i])->text);
        array_store_ref(texts, i, text);
    }
    return OBJECT_VALUE(thread->exception ? NULL : texts);
}

static Value get_member_info(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, MEMBER_TAGS);
    if (!entry)
        return VOID_VALUE;
    const Constant *name_and_type = &pool_of(args)->entries[entry->second];
    return texts_at(thread, pool_of(args), (int[]){entry->first, name_and_type->first, name_and_type->second},
                    3);
}

static Value get_name_and_type_info(Thread *thread, Slot *args)
{
    const Constant *entry = entry_of(thread, args, TAG(NameAndType));
    return entry ? texts_at(thread, pool_of(args), (int[]){entry->first, entry->second}, 2) : VOID_VALUE;
}

static const Builtin class_methods[] = {
    {"getConstantPool", NULL, get_constant_pool},
    {0},
};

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
    {"java/lang/Class", class_methods},
    {CONSTANT_POOL, pool_methods},
    {0},
};
