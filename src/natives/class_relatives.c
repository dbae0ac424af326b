/* class_relatives.c: java.lang.Class: inner and enclosing classes, nests and permitted subclasses. */
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"
#include "cjvm/thread.h"

static Bytes class_attribute(const Class *cls, const char *name)
{
    return attribute_find(cls, cls->attributes, name);
}

/* The classes in a Buffer of them, or null if an exception is pending. */
static Value class_list(Thread *thread, const Buffer *list)
{
    if (thread->exception)
        return VOID_VALUE;
    return OBJECT_VALUE(reflect_classes(thread, ITEMS(Class *, *list), ITEM_COUNT(Class *, *list)));
}

static void list_add(Buffer *list, Class *cls)
{
    *(Class **)buffer_extend(list, sizeof(Class *)) = cls;
}

/* ---- Inner classes (JVMS 4.7.6, 4.7.7) ---- */

typedef struct InnerClass {
    int inner, outer, name; /* Pool indexes. The last two may be 0. */
} InnerClass;

static InnerClass inner_class_at(Bytes attribute, int n)
{
    return (InnerClass){attribute_item(attribute, 1 + 4 * n), attribute_item(attribute, 2 + 4 * n),
                        attribute_item(attribute, 3 + 4 * n)};
}

/* Whether an entry in the pool of `from` stands for `cls`. Loads no class of another name. */
static bool entry_means(Thread *thread, Class *from, int index, const Class *cls)
{
    return index && !thread->exception && pool_symbol(&from->pool, index) == cls->name &&
           resolve_class(thread, from, index) == cls;
}

/* What `from` says of `cls`, or all zeros. */
static InnerClass inner_class_entry(Thread *thread, Class *from, const Class *cls)
{
    PIN_VERSION(thread, from);
    Bytes attribute = class_attribute(from, "InnerClasses");
    for (int i = 0; i < attribute_item(attribute, 0); i++)
        if (entry_means(thread, from, inner_class_at(attribute, i).inner, cls))
            return inner_class_at(attribute, i);
    return (InnerClass){0};
}

/* Each of the two must know of the other, or a class could claim to be a member of any. */
static bool check_outer_agrees(Thread *thread, Class *outer, const Class *inner, bool is_member)
{
    PIN_VERSION(thread, outer);
    InnerClass entry = inner_class_entry(thread, outer, inner);
    if (is_member ? entry_means(thread, outer, entry.outer, outer) : entry.inner && !entry.outer)
        return true;
    if (thread->exception)
        return false;
    AUTO_FREE char *outer_name = class_binary_name(outer);
    AUTO_FREE char *inner_name = class_binary_name(inner);
    return THROW(thread, IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute",
                 outer_name, inner_name);
}

static Value get_declaring_class(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    PIN_VERSION(thread, cls);
    InnerClass entry = inner_class_entry(thread, cls, cls);
    Bytes enclosing = class_attribute(cls, "EnclosingMethod");
    int index = entry.outer ? entry.outer : attribute_item(enclosing, 0);
    Class *outer = entry.inner && index ? resolve_class(thread, cls, index) : NULL;
    if (!outer || !check_outer_agrees(thread, outer, cls, entry.outer) || !entry.outer)
        return VOID_VALUE;
    return OBJECT_VALUE(class_mirror(outer));
}

static Value get_simple_binary_name(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    PIN_VERSION(thread, cls);
    int name = inner_class_entry(thread, cls, cls).name;
    return OBJECT_VALUE(name ? string_of_symbol(thread, pool_symbol(&cls->pool, name)) : NULL);
}

static Value get_declared_classes(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    PIN_VERSION(thread, cls);
    Bytes attribute = class_attribute(cls, "InnerClasses");
    AUTO_BUFFER members = {0};
    for (int i = 0; i < attribute_item(attribute, 0); i++) {
        InnerClass entry = inner_class_at(attribute, i);
        if (entry.inner && entry_means(thread, cls, entry.outer, cls))
            list_add(&members, resolve_class(thread, cls, entry.inner));
    }
    return class_list(thread, &members);
}

/* The enclosing class, and the name and descriptor of the enclosing method if there is one. */
static Value get_enclosing_method(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    PIN_VERSION(thread, cls);
    Bytes attribute = class_attribute(cls, "EnclosingMethod");
    Class *outer = attribute.data ? resolve_class(thread, cls, attribute_item(attribute, 0)) : NULL;
    Object *info = outer ? array_new(thread, vm->known.object_array, 3) : NULL;
    if (!info)
        return VOID_VALUE;
    ROOT(thread, info);
    array_store_ref(info, 0, class_mirror(outer));
    int method = attribute_item(attribute, 1);
    for (int i = 1; method && i <= 2; i++) {
        const Constant *name_and_type = &cls->pool.entries[method];
        Object *text = string_of_symbol(
            thread, pool_symbol(&cls->pool, i == 1 ? name_and_type->first : name_and_type->second));
        if (!text)
            return VOID_VALUE;
        array_store_ref(info, i, text);
    }
    return OBJECT_VALUE(info);
}

/* ---- Nests and sealed classes (JVMS 4.7.29, 4.7.31) ---- */

/* Adds the classes that an attribute lists, but for those that do not load or, given a host, have another. */
static void add_listed_classes(Thread *thread, Buffer *list, Class *from, Bytes attribute, const Class *host)
{
    PIN_VERSION(thread, from);
    for (int i = 1; i <= attribute_item(attribute, 0); i++) {
        Class *cls = resolve_class(thread, from, attribute_item(attribute, i));
        if (cls && cls->type == 'L' && (!host || class_nest_host(thread, cls) == host))
            list_add(list, cls);
        if (exception_is(thread, JAVA_LANG(VirtualMachineError)))
            return;
        thread->exception = NULL;
    }
}

static Value get_nest_host(Thread *thread, Slot *args)
{
    return mirror_value(class_nest_host(thread, arg_class(args, 0)));
}

static Value get_nest_members(Thread *thread, Slot *args)
{
    Class *host = class_nest_host(thread, arg_class(args, 0));
    if (!host)
        return VOID_VALUE;
    AUTO_BUFFER members = {0};
    list_add(&members, host);
    if (!(host->traits & TRAIT_HIDDEN))
        add_listed_classes(thread, &members, host, class_attribute(host, "NestMembers"), host);
    return class_list(thread, &members);
}

/* Reflection.areNestMates(Class, Class) */
static Value are_nest_mates(Thread *thread, Slot *args)
{
    return INT_VALUE(classes_are_nestmates(thread, arg_class(args, 0), arg_class(args, 1)));
}

static Value get_permitted_subclasses(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    Bytes attribute = class_attribute(cls, "PermittedSubclasses");
    if (!attribute.data)
        return VOID_VALUE;
    AUTO_BUFFER subclasses = {0};
    add_listed_classes(thread, &subclasses, cls, attribute, NULL);
    return class_list(thread, &subclasses);
}

static const Builtin class_methods[] = {
    {"getDeclaringClass0", NULL, get_declaring_class},
    {"getSimpleBinaryName0", NULL, get_simple_binary_name},
    {"getDeclaredClasses0", NULL, get_declared_classes},
    {"getEnclosingMethod0", NULL, get_enclosing_method},
    {"getNestHost0", NULL, get_nest_host},
    {"getNestMembers0", NULL, get_nest_members},
    {"getPermittedSubclasses0", NULL, get_permitted_subclasses},
    {0},
};

const BuiltinClass class_relatives_builtins[] = {
    {"java/lang/Class", class_methods},
    {"jdk/internal/reflect/Reflection", METHODS({"areNestMates", NULL, are_nest_mates})},
    {0},
};
