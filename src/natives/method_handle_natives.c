/* method_handle_natives.c: java.lang.invoke.MethodHandleNatives.
 *
 * A MemberName is the class library's handle on a Field or a Method. The VM keeps the pointer in a
 * field that it adds, vmtarget. The field clazz is the member's class or a subclass of it, and so
 * keeps the member loaded. */
#include "cjvm/linkage.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

/* MemberName.flags, above the modifiers. reflection.h has two more. */
enum {
    IS_METHOD = 1 << 16,
    IS_CONSTRUCTOR = 1 << 17,
    IS_FIELD = 1 << 18,
    IS_TRUSTED_FINAL = 1 << 21,
};

enum { LOOKUP_UNCONDITIONAL = 0x20, LOOKUP_TRUSTED = -1 };

static void set_target(Object *member, void *target, const Class *cls, int flags, ReferenceKind kind)
{
    __atomic_store_n(&MEMBER_TARGET(member), target, __ATOMIC_RELEASE);
    MEMBER_FLAGS(member) = flags | (int)kind << MEMBER_KIND_SHIFT;
    field_store_ref(member, FIELD(MEMBER_NAME, "clazz"), class_mirror(cls));
}

static void set_field(Object *member, Field *field, bool is_setter)
{
    int flags = (field->flags & FIELD_MODIFIERS) | IS_FIELD;
    if (field_is_trusted_final(field))
        flags |= IS_TRUSTED_FINAL;
    if (field->flags & ACC_STATIC)
        set_target(member, field, field->owner, flags, is_setter ? REF_putStatic : REF_getStatic);
    else
        set_target(member, field, field->owner, flags, is_setter ? REF_putField : REF_getField);
}

/* The cheapest kind of call that reaches a method which was found in `cls`. */
static ReferenceKind kind_of_call(const Method *method, const Class *cls)
{
    if (method->flags & ACC_STATIC)
        return REF_invokeStatic;
    if (method->name == vm->init_name || method->flags & (ACC_PRIVATE | ACC_FINAL) ||
        method->owner->flags & ACC_FINAL)
        return REF_invokeSpecial;
    return class_is_interface(cls) && class_is_interface(method->owner) ? REF_invokeInterface
                                                                        : REF_invokeVirtual;
}

static void set_method(Object *member, Method *method, const Class *cls, ReferenceKind kind)
{
    int flags = (method->flags & METHOD_MODIFIERS) | method_trait_flags(method) |
                (method->name == vm->init_name ? IS_CONSTRUCTOR : IS_METHOD);
    /* A virtual call names a class, even if that only inherits the method from an interface. */
    bool inherited = kind == REF_invokeVirtual && class_is_interface(method->owner);
    set_target(member, method, inherited ? cls : method->owner, flags, kind);
}

void member_name_set_method(Object *member_name, Method *method)
{
    set_method(member_name, method, method->owner, kind_of_call(method, method->owner));
}

Object *member_name_new(Thread *thread, Method *method)
{
    Object *mirror = class_mirror(method->owner); /* Keeps a weak class loaded meanwhile. */
    ROOT(thread, mirror);
    Class *cls = class_load_boot(thread, MEMBER_NAME);
    Object *member = cls ? instance_new(thread, cls) : NULL;
    if (member)
        member_name_set_method(member, method);
    return member;
}

/* init(MemberName, Object): from a reflected member. The library itself sees to polymorphic methods. */
static Value init(Thread *thread, Slot *args)
{
    Object *member = arg_object(args, 0), *reflected = arg_object(args, 1);
    if (class_of(reflected)->name == SYMBOL("java/lang/reflect/Field")) {
        set_field(member, field_of_reflected(reflected), false);
    } else {
        Method *method = method_of_reflected(reflected);
        if (!(method->traits & TRAIT_POLYMORPHIC))
            member_name_set_method(member, method);
    }
    return VOID_VALUE;
}

/* Stores a text in a field of the MemberName in slot 0, if that is still null. */
static bool supply_text(Thread *thread, const Slot *args, uint32_t offset, const Symbol *text)
{
    if (field_load_ref(arg_object(args, 0), offset))
        return true;
    Object *string = string_of_symbol(thread, text);
    field_store_ref(arg_object(args, 0), offset, string);
    return string;
}

static void expand_member(Thread *thread, const Slot *args, const Class *owner, const Symbol *name,
                          const Symbol *descriptor)
{
    if (!field_load_ref(arg_object(args, 0), FIELD(MEMBER_NAME, "clazz")))
        field_store_ref(arg_object(args, 0), FIELD(MEMBER_NAME, "clazz"), class_mirror(owner));
    if (supply_text(thread, args, FIELD(MEMBER_NAME, "name"), name))
        supply_text(thread, args, FIELD(MEMBER_NAME, "type"), descriptor);
}

/* expand(MemberName): fills in what is null. The library parses a type that is given as a descriptor. */
static Value expand(Thread *thread, Slot *args)
{
    const Object *member = arg_object(args, 0);
    if (!MEMBER_TARGET(member)) {
        THROW(thread, InternalError, "nothing to expand");
    } else if (MEMBER_FLAGS(member) & IS_FIELD) {
        const Field *field = MEMBER_TARGET(member);
        expand_member(thread, args, field->owner, field->name, field->descriptor);
    } else {
        const Method *method = MEMBER_TARGET(member);
        expand_member(thread, args, method->owner, method->name, method->descriptor);
    }
    return VOID_VALUE;
}

static Symbol *loose_symbol_of_string(const Object *string)
{
    AUTO_FREE char *text = string_to_utf8(string);
    return symbol_loose(text, strlen(text));
}

/* The descriptor of a MemberName's type, which is a Class, a MethodType or already a descriptor. */
static Symbol *loose_descriptor_of(const Object *type)
{
    if (class_of(type) == vm->known.string_class)
        return loose_symbol_of_string(type);
    AUTO_BUFFER text = {0};
    if (class_of(type) == vm->known.class_class) {
        descriptor_append(&text, class_of_mirror(type));
    } else {
        const Object *parameters = field_load_ref(type, FIELD("java/lang/invoke/MethodType", "ptypes"));
        buffer_append(&text, "(", 1);
        for (int32_t i = 0; i < array_length(parameters); i++)
            descriptor_append(&text, class_of_mirror(array_load_ref(parameters, i)));
        buffer_append(&text, ")", 1);
        descriptor_append(
            &text, class_of_mirror(field_load_ref(type, FIELD("java/lang/invoke/MethodType", "rtype"))));
    }
    return symbol_loose(text.data, text.size);
}

/* What an unresolved MemberName asks for. */
typedef struct MemberQuery {
    Class *from, *cls;
    const Symbol *name, *descriptor;
    ReferenceKind kind;
    bool speculative;   /* A miss is usual, and need not be explained. */
    bool unconditional; /* The public lookup, whose class has no say in which types are meant. */
} MemberQuery;

/* Swaps the request's loose symbols for interned ones, if they may name a member. Otherwise the search fails
 * with the loose ones, and nothing is kept of them. */
static void request_intern(MemberQuery *request)
{
    const Symbol *name = symbol_find(request->name->text, request->name->length);
    const Symbol *descriptor = symbol_find(request->descriptor->text, request->descriptor->length);
    /* A signature polymorphic method is found by any descriptor. */
    if (!name || (!descriptor && !class_find_method(request->cls, name, request->descriptor)))
        return;
    Loader *loader = request->cls->loader;
    request->name = symbol_held_by(loader, name->text, name->length);
    request->descriptor = symbol_held_by(loader, request->descriptor->text, request->descriptor->length);
}

static bool resolve_field(Thread *thread, const Slot *args, MemberQuery *request)
{
    const Field *found = class_find_field(request->cls, request->name, request->descriptor);
    if (found && request->unconditional && found->flags & ACC_PUBLIC)
        request->from = NULL;
    Field *field = resolve_field_in(thread, request->from, request->cls, request->name, request->descriptor);
    if (field)
        set_field(arg_object(args, 0), field, request->kind >= REF_putField);
    return field;
}

static bool resolve_method(Thread *thread, const Slot *args, MemberQuery *request)
{
    Class *cls = request->cls;
    const Method *found = class_find_method(cls, request->name, request->descriptor);
    if (!found && request->speculative && cls->name != SYMBOL(METHOD_HANDLE))
        return false;
    if (found && request->unconditional && found->flags & ACC_PUBLIC)
        request->from = NULL;
    ReferenceKind kind = request->kind;
    Method *method =
        resolve_method_of_kind(thread, request->from, kind, cls, request->name, request->descriptor);
    if (!method || (method->traits & TRAIT_POLYMORPHIC && method->flags & ACC_PUBLIC))
        return false;
    set_method(arg_object(args, 0), method, cls,
               kind == REF_invokeSpecial ? kind : kind_of_call(method, cls));
    return true;
}

/* False, with or without an exception, if there is no such member. An array has those of Object. */
static bool resolve_request(Thread *thread, const Slot *args, MemberQuery *request)
{
    if (class_is_array(request->cls))
        request->cls = vm->known.object_class;
    if (class_is_primitive(request->cls) || symbols_equal(request->name, vm->clinit_name) ||
        !class_link(thread, request->cls))
        return false;
    request_intern(request);
    return reference_is_to_field(request->kind) ? resolve_field(thread, args, request)
                                                : resolve_method(thread, args, request);
}

/* resolve(MemberName, Class caller, int lookupMode, boolean speculative) */
static Value resolve(Thread *thread, Slot *args)
{
    const Object *member = arg_object(args, 0);
    if (MEMBER_TARGET(member))
        return OBJECT_VALUE(arg_object(args, 0));
    const Object *mirror = field_load_ref(member, FIELD(MEMBER_NAME, "clazz"));
    const Object *name = field_load_ref(member, FIELD(MEMBER_NAME, "name"));
    const Object *type = field_load_ref(member, FIELD(MEMBER_NAME, "type"));
    if (!mirror || !name || !type) {
        THROW(thread, IllegalArgumentException, "nothing to resolve");
        return VOID_VALUE;
    }
    AUTO_FREE Symbol *loose_name = loose_symbol_of_string(name);
    AUTO_FREE Symbol *loose_descriptor = loose_descriptor_of(type);
    MemberQuery request = {
        .from = args[1] ? arg_class(args, 1) : NULL,
        .cls = class_of_mirror(mirror),
        .name = loose_name,
        .descriptor = loose_descriptor,
        .kind = member_name_kind(member),
        .speculative = arg_int(args, 3),
        .unconditional = arg_int(args, 2) != LOOKUP_TRUSTED && arg_int(args, 2) & LOOKUP_UNCONDITIONAL,
    };
    if (resolve_request(thread, args, &request))
        return OBJECT_VALUE(arg_object(args, 0));
    if (request.speculative)
        thread->exception = NULL;
    else if (!thread->exception && reference_is_to_field(request.kind))
        THROW(thread, NoSuchFieldError, "field resolution failed");
    else if (!thread->exception)
        THROW(thread, NoSuchMethodError, "method resolution failed");
    return VOID_VALUE;
}

static Value field_offset(Thread *thread, Slot *args)
{
    const Field *field = MEMBER_TARGET(arg_object(args, 0));
    return LONG_VALUE(field->offset);
}

static Value static_field_base(Thread *thread, Slot *args)
{
    Field *field = MEMBER_TARGET(arg_object(args, 0));
    if (member_name_kind(arg_object(args, 0)) == REF_putStatic)
        field_make_unstable(thread, field);
    field_set_constant_early(thread, field);
    return OBJECT_VALUE(class_mirror(field->owner));
}

/* For the library's assertions: an index, which is negative for a direct call, and the target. */
static Value get_member_vm_info(Thread *thread, Slot *args)
{
    ReferenceKind kind = member_name_kind(arg_object(args, 0));
    bool is_field = reference_is_to_field(kind);
    int64_t index = kind == REF_invokeVirtual || kind == REF_invokeInterface ? 0 : -1;
    Object *boxed = value_box(thread, 'J', is_field ? field_offset(thread, args) : LONG_VALUE(index));
    ROOT(thread, boxed);
    Object *info = boxed ? array_new(thread, vm->known.object_array, 2) : NULL;
    if (info) {
        array_store_ref(info, 0, boxed);
        array_store_ref(info, 1, is_field ? static_field_base(thread, args).l : arg_object(args, 0));
    }
    return OBJECT_VALUE(info);
}

/* A linked site reads the target at every call, so nothing more depends on it. */
static Value set_call_site_target(Thread *thread, Slot *args)
{
    field_store_ref(arg_object(args, 0), FIELD("java/lang/invoke/CallSite", "target"), arg_object(args, 1));
    atomic_thread_fence(memory_order_seq_cst);
    return VOID_VALUE;
}

static const Builtin methods[] = {
    {"getNamedCon", NULL, NULL},          /* The VM has no list of constants for an assertion to compare. */
    {"clearCallSiteContext", NULL, NULL}, /* Only compiled code depends on a site's target. */
    {"init", NULL, init},
    {"expand", NULL, expand},
    {"resolve", NULL, resolve},
    {"objectFieldOffset", NULL, field_offset},
    {"staticFieldOffset", NULL, field_offset},
    {"staticFieldBase", NULL, static_field_base},
    {"getMemberVMInfo", NULL, get_member_vm_info},
    {"setCallSiteTargetNormal", NULL, set_call_site_target},
    {"setCallSiteTargetVolatile", NULL, set_call_site_target},
    {0},
};

const BuiltinClass method_handle_natives_builtins[] = {
    {METHOD_HANDLE_NATIVES, methods},
    {0},
};
