/* class.c: java.lang.Class: names, supertypes and flags.
 * Its members are in reflect_members.c, and its relatives in class_relatives.c. */
#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#define CLASS "java/lang/Class"

enum { WRITTEN_FLAGS = 0x7FFF };

/* ---- Finding a class ---- */

/* Only a JDK that has a security manager passes the caller. */
static bool caller_may_name(Thread *thread, const Slot *args, const Class *cls)
{
    enum { CALLER = 3 };
    if (builtin_method(thread)->argument_slots <= CALLER || !args[CALLER])
        return true;
    const Loader *loader = loader_of(arg_object(args, 2));
    return class_check_package_access(thread, loader, class_protection_domain(arg_class(args, CALLER)), cls);
}

/* forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller) */
static Value for_name(Thread *thread, Slot *args)
{
    if (!arg_check_not_null(thread, args, 0))
        return VOID_VALUE;
    AUTO_FREE char *name = arg_text(args, 0);
    Loader *loader = loader_of(arg_object(args, 2));
    Class *cls = NULL;
    if (!strchr(name, '/')) {
        text_replace(name, '.', '/');
        if (strlen(name) <= UINT16_MAX && class_name_is_valid(name, strlen(name)))
            cls = class_try_load_named(thread, loader, name);
    }
    if (!cls && !thread->exception)
        THROW(thread, ClassNotFoundException, "%s", name);
    if (!cls || !caller_may_name(thread, args, cls) || (arg_int(args, 1) && !class_initialize(thread, cls)))
        return VOID_VALUE;
    return OBJECT_VALUE(class_mirror(cls));
}

static Value get_primitive_class(Thread *thread, Slot *args)
{
    AUTO_FREE char *name = arg_text(args, 0);
    for (const char *type = "ZBCSIJFDV"; *type; type++)
        if (strcmp(class_of_primitive(*type)->name->text, name) == 0)
            return OBJECT_VALUE(class_mirror(class_of_primitive(*type)));
    THROW(thread, ClassNotFoundException, "%s", name);
    return VOID_VALUE;
}

static Value init_class_name(Thread *thread, Slot *args)
{
    AUTO_FREE char *text = class_binary_name(arg_class(args, 0));
    Object *name = string_from_utf8(thread, text);
    name = name ? string_intern(name) : NULL;
    field_store_ref(arg_object(args, 0), FIELD(CLASS, "name"), name);
    return OBJECT_VALUE(name);
}

/* ---- Kinds and supertypes ---- */

static Value is_instance(Thread *thread, Slot *args)
{
    return INT_VALUE(args[1] && class_is_subtype(class_of(arg_object(args, 1)), arg_class(args, 0)));
}

static Value is_assignable_from(Thread *thread, Slot *args)
{
    if (!arg_check_not_null(thread, args, 1))
        return VOID_VALUE;
    return INT_VALUE(class_is_subtype(arg_class(args, 1), arg_class(args, 0)));
}

static Value is_interface(Thread *thread, Slot *args)
{
    return INT_VALUE(class_is_interface(arg_class(args, 0)));
}

static Value is_array(Thread *thread, Slot *args)
{
    return INT_VALUE(class_is_array(arg_class(args, 0)));
}

static Value is_primitive(Thread *thread, Slot *args)
{
    return INT_VALUE(class_is_primitive(arg_class(args, 0)));
}

static Value is_hidden(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return INT_VALUE(cls->type == 'L' && cls->traits & TRAIT_HIDDEN);
}

static Value is_record(Thread *thread, Slot *args)
{
    return INT_VALUE((arg_class(args, 0)->traits & TRAIT_RECORD) != 0);
}

static Value get_superclass(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return mirror_value(class_is_interface(cls) ? NULL : cls->super);
}

static Value get_interfaces(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return OBJECT_VALUE(reflect_classes(thread, cls->interfaces, cls->interface_count));
}

Object *reflect_classes(Thread *thread, Class *const *classes, size_t count)
{
    Object *mirrors = array_new(thread, vm->known.class_array, (int32_t)count);
    for (size_t i = 0; mirrors && i < count; i++)
        array_store_ref(mirrors, (int32_t)i, class_mirror(classes[i]));
    return mirrors;
}

/* ---- What the class file says ---- */

static Value get_modifiers(Thread *thread, Slot *args)
{
    return INT_VALUE(class_modifiers(arg_class(args, 0)));
}

/* The flags of the class file itself, which for a nested class are not its modifiers. */
static Value get_access_flags(Thread *thread, Slot *args)
{
    return INT_VALUE(arg_class(args, 0)->flags & WRITTEN_FLAGS);
}

static Value get_class_file_version(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0)->type == 'L' ? arg_class(args, 0) : vm->known.object_class;
    return INT_VALUE((uint32_t)cls->minor_version << 16 | cls->major_version);
}

static Value get_generic_signature(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return OBJECT_VALUE(reflect_signature(thread, cls, cls->attributes));
}

static Value get_raw_annotations(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return OBJECT_VALUE(reflect_attribute(thread, cls, cls->attributes, "RuntimeVisibleAnnotations"));
}

static Value get_raw_type_annotations(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    return OBJECT_VALUE(reflect_attribute(thread, cls, cls->attributes, "RuntimeVisibleTypeAnnotations"));
}

/* ObjectStreamClass.hasStaticInitializer(Class), which initialises the class. */
static Value has_static_initializer(Thread *thread, Slot *args)
{
    Class *cls = arg_class(args, 0);
    return INT_VALUE(cls->type == 'L' && class_initialize(thread, cls) &&
                     class_declared_method(cls, vm->clinit_name, SYMBOL("()V")));
}

/* ---- Protection domain and signers ---- */

/* The class is in slot 0: as the receiver of Class's method, or as the argument of AccessController's. */
static Value get_protection_domain(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_protection_domain(arg_class(args, 0)));
}

static Value get_signers(Thread *thread, Slot *args)
{
    Object *signers = field_load_ref(arg_object(args, 0), FIELD(CLASS, "signers"));
    return OBJECT_VALUE(signers ? object_clone(thread, signers) : NULL);
}

static Value set_signers(Thread *thread, Slot *args)
{
    if (arg_class(args, 0)->type == 'L')
        field_store_ref(arg_object(args, 0), FIELD(CLASS, "signers"), arg_object(args, 1));
    return VOID_VALUE;
}

static const Builtin class_methods[] = {
    {"forName0", NULL, for_name},
    {"getPrimitiveClass", NULL, get_primitive_class},
    {"initClassName", NULL, init_class_name},
    {"isInstance", NULL, is_instance},
    {"isAssignableFrom", NULL, is_assignable_from},
    {"isInterface", NULL, is_interface},
    {"isArray", NULL, is_array},
    {"isPrimitive", NULL, is_primitive},
    {"isHidden", NULL, is_hidden},
    {"isRecord0", NULL, is_record},
    {"getSuperclass", NULL, get_superclass},
    {"getInterfaces0", NULL, get_interfaces},
    {"getModifiers", NULL, get_modifiers},
    {"getClassAccessFlagsRaw0", NULL, get_access_flags},
    {"getClassFileVersion0", NULL, get_class_file_version},
    {"getGenericSignature0", NULL, get_generic_signature},
    {"getRawAnnotations", NULL, get_raw_annotations},
    {"getRawTypeAnnotations", NULL, get_raw_type_annotations},
    {"getProtectionDomain0", NULL, get_protection_domain},
    {"getSigners", NULL, get_signers},
    {"setSigners", NULL, set_signers},
    {0},
};

const BuiltinClass class_builtins[] = {
    {CLASS, class_methods},
    {"jdk/internal/reflect/Reflection", METHODS({"getClassAccessFlags", NULL, get_access_flags})},
    {"java/security/AccessController", METHODS({"getProtectionDomain", NULL, get_protection_domain})},
    {"java/io/ObjectStreamClass",
     METHODS({"initNative", NULL, NULL}, {"hasStaticInitializer", NULL, has_static_initializer})},
    {0},
};
