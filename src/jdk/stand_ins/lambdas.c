/* lambdas.c: what LambdaMetafactory does, for the sites that compilers write.
 *
 *     final class Host$$Lambda implements Function {
 *         private final int arg$1;
 *         static Function get$Lambda(int x) { return new Host$$Lambda(x); }
 *         public Object apply(Object s) { return Host.lambda$main$0(arg$1, (String) s); }
 *     }
 *
 * The site calls the static method. A site that breaks a rule is left to the class library, which explains
 * why. */
#include "sites.h"

#include <stdio.h>

/* The flags of altMetafactory. */
enum { SERIALIZABLE = 1, HAS_MARKERS = 2, HAS_BRIDGES = 4 };

enum { MAX_EXTRAS = 8, FIELD_NAME_SIZE = 16 };

typedef struct Lambda {
    const Symbol *name; /* Of the interface's method. */
    Signature factory;  /* The captured values, and the interface. */
    Signature dynamic;  /* The types that the interface's method has here, with generics filled in. */
    Signature target;   /* With the receiver first; for a constructor, with its class as the result. */
    ReferenceKind kind;
    Class *cls; /* In which `method` was found. */
    Method *method;
    bool serializable;
    int interface_count, descriptor_count;
    Class *interfaces[1 + MAX_EXTRAS + 1];     /* The functional one, markers, and Serializable. */
    const Symbol *descriptors[1 + MAX_EXTRAS]; /* Of the interface's method, and of its bridges. */
} Lambda;

/* ---- Reading the site ---- */

static const Symbol *descriptor_argument(const DynamicSite *site, int n)
{
    int index = site_argument(site, n, CONSTANT_MethodType);
    return index ? pool_symbol(&site->host->pool, index) : NULL;
}

/* -1 if the argument is no int. */
static int int_argument(const DynamicSite *site, int n)
{
    int index = site_argument(site, n, CONSTANT_Integer);
    return index ? site->host->pool.entries[index].number.i : -1;
}

static void add_interface(Lambda *lambda, Class *interface)
{
    for (int i = 0; i < lambda->interface_count; i++)
        if (lambda->interfaces[i] == interface)
            return;
    lambda->interfaces[lambda->interface_count++] = interface;
}

static bool add_descriptor(Lambda *lambda, const Symbol *descriptor)
{
    for (int i = 0; i < lambda->descriptor_count; i++)
        if (lambda->descriptors[i] == descriptor)
            return false;
    lambda->descriptors[lambda->descriptor_count++] = descriptor;
    return descriptor;
}

/* altMetafactory's further arguments: flags, then counted lists of markers and of bridges. */
static bool read_extras(Thread *thread, const DynamicSite *site, Lambda *lambda)
{
    int n = 3, flags = int_argument(site, n++);
    int count = flags & HAS_MARKERS ? int_argument(site, n++) : 0;
    if (flags < 0 || count < 0 || count > MAX_EXTRAS)
        return false;
    lambda->serializable = flags & SERIALIZABLE;
    while (count-- > 0) {
        int index = site_argument(site, n++, CONSTANT_Class);
        Class *marker = index ? resolve_class(thread, site->host, index) : NULL;
        if (!marker)
            return false;
        add_interface(lambda, marker);
    }
    count = flags & HAS_BRIDGES ? int_argument(site, n++) : 0;
    if (count < 0 || count > MAX_EXTRAS)
        return false;
    while (count-- > 0)
        if (!add_descriptor(lambda, descriptor_argument(site, n++)))
            return false;
    return n == site->bootstrap.argument_count;
}

static bool read_target(Thread *thread, const DynamicSite *site, Lambda *lambda)
{
    Class *host = site->host;
    int index = site_argument(site, 1, CONSTANT_MethodHandle);
    if (!index || reference_is_to_field(lambda->kind = host->pool.entries[index].first))
        return false;
    Method *method = lambda->method = resolve_handle_member(thread, host, index, &lambda->cls);
    /* A class of its own cannot make these calls as the host would. */
    if (!method || method->traits & TRAIT_POLYMORPHIC || class_is_array(lambda->cls) ||
        (method->flags & ACC_PROTECTED && method->owner->package != host->package) ||
        (lambda->kind == REF_invokeSpecial && !(method->flags & ACC_PRIVATE && method->owner == host)))
        return false;

    Signature *target = &lambda->target;
    if (!signature_load(thread, host, method->descriptor, target))
        return false;
    if (lambda->kind == REF_newInvokeSpecial) {
        target->result = lambda->cls;
    } else if (lambda->kind != REF_invokeStatic) {
        memmove(target->parameters + 1, target->parameters, (size_t)target->count++ * sizeof(Class *));
        target->parameters[0] = lambda->cls;
    }
    return true;
}

/* ---- The rules, as LambdaMetafactory's documentation gives them ---- */

static bool is_assignable(const Class *from, const Class *to)
{
    return from == to || (!class_is_primitive(from) && !class_is_primitive(to) && class_is_subtype(from, to));
}

/* The letter of the primitive type that a class wraps, or 0. */
static char wrapped_type(const Class *cls)
{
    for (const char *type = "ZCFDBSIJ"; *type; type++)
        if (strcmp(cls->name->text, wrapper_name(*type)) == 0)
            return *type;
    return 0;
}

static bool widens(char from, char to)
{
    return value_widen(&VOID_VALUE, from, to);
}

/* Unless it is strict, a cast at run time is good enough. */
static bool is_adaptable(Thread *thread, const Class *from, const Class *to, bool strict)
{
    if (from->type == 'V' || to->type == 'V')
        return from == to || (!strict && to->type == 'V');
    if (class_is_primitive(from) && class_is_primitive(to))
        return widens(from->type, to->type);
    if (class_is_primitive(from)) {
        const Class *wrapper = class_load_boot(thread, wrapper_name(from->type));
        return wrapper && class_is_subtype(wrapper, to);
    }
    if (class_is_primitive(to) && wrapped_type(from))
        return widens(wrapped_type(from), to->type);
    return !strict || is_assignable(from, to);
}

static bool target_fits(Thread *thread, const Lambda *lambda)
{
    const Signature *factory = &lambda->factory, *dynamic = &lambda->dynamic, *target = &lambda->target;
    if (target->count != factory->count + dynamic->count)
        return false;
    bool has_receiver = lambda->kind != REF_invokeStatic && lambda->kind != REF_newInvokeSpecial;
    for (int i = 0; i < target->count; i++) {
        const Class *given =
            i < factory->count ? factory->parameters[i] : dynamic->parameters[i - factory->count];
        const Class *wanted = target->parameters[i];
        bool fits = i == 0 && has_receiver ? is_assignable(given, wanted)
                    : i < factory->count   ? given == wanted
                                           : is_adaptable(thread, given, wanted, true);
        if (!fits)
            return false;
    }
    return is_adaptable(thread, target->result, dynamic->result, false);
}

static bool method_fits(Thread *thread, const Signature *method, const Signature *dynamic)
{
    if (method->count != dynamic->count)
        return false;
    for (int i = 0; i < method->count; i++)
        if (!is_assignable(dynamic->parameters[i], method->parameters[i]))
            return false;
    return is_adaptable(thread, dynamic->result, method->result, true);
}

static bool interfaces_fit(Lambda *lambda)
{
    bool inherits_serializable = false;
    for (int i = 0; i < lambda->interface_count; i++) {
        if (!class_is_interface(lambda->interfaces[i]))
            return false;
        inherits_serializable |= class_is_subtype(lambda->interfaces[i], vm->known.serializable_class);
    }
    if (!lambda->serializable)
        return !inherits_serializable;
    if (!inherits_serializable)
        add_interface(lambda, vm->known.serializable_class);
    /* The serial form of an inherited method would name another class than the library's does. */
    return lambda->method->owner == lambda->cls;
}

/* ---- Writing the class ---- */

static void write_unboxing(Assembler *a, const Class *from, char to)
{
    char held = wrapped_type(from);
    if (held == 'C' || held == 'Z') {
        asm_unbox(a, wrapper_name(held), held);
        asm_widen(a, held, to);
    } else if (held) {
        asm_unbox(a, wrapper_name(held), to);
    } else {
        const char *box = to == 'C' || to == 'Z' ? wrapper_name(to) : JAVA_LANG(Number);
        asm_type_named(a, BC_checkcast, box);
        asm_unbox(a, box, to);
    }
}

static void write_cast(Assembler *a, const Class *from, Class *to)
{
    if (from != to && to != vm->known.object_class)
        asm_type(a, BC_checkcast, to);
}

/* `known` is a type that the value must have on the way. */
static void write_conversion(Assembler *a, Class *from, Class *known, Class *to)
{
    if (to->type == 'V') {
        asm_discard(a, from->type);
    } else if (class_is_primitive(from) && class_is_primitive(to)) {
        asm_widen(a, from->type, to->type);
    } else if (class_is_primitive(from)) {
        char boxed = (char)(wrapped_type(to) ? wrapped_type(to) : from->type);
        asm_widen(a, from->type, boxed);
        asm_box(a, boxed);
    } else {
        known = class_is_primitive(known) ? from : known;
        write_cast(a, from, known);
        if (class_is_primitive(to))
            write_unboxing(a, known, to->type);
        else if (class_is_interface(to) || !class_is_subtype(known, to))
            write_cast(a, known, to);
    }
}

/* Gets or sets the field for a captured value. Only the constructor sets it, so that adds it too. */
static void write_captured(Assembler *a, const Lambda *lambda, int n, Opcode opcode)
{
    char name[FIELD_NAME_SIZE];
    snprintf(name, sizeof name, "arg$%d", n + 1);
    AUTO_BUFFER descriptor = {0};
    descriptor_append(&descriptor, lambda->factory.parameters[n]);
    if (opcode == BC_putfield)
        asm_add_field(a, ACC_PRIVATE | ACC_FINAL, name, descriptor.data);
    asm_own_field(a, opcode, name, descriptor.data);
}

static void write_factory(Assembler *a, const Lambda *lambda, const char *factory, const char *constructor)
{
    asm_begin_method(a, ACC_PRIVATE | ACC_STATIC, "get$Lambda", factory);
    if (lambda->factory.count == 0) {
        /* A placeholder, which share_instance replaces with the instance. */
        asm_object(a, class_mirror(a->host));
    } else {
        asm_type_named(a, BC_new, NULL);
        asm_op(a, BC_dup);
        asm_load_parameters(a, factory, 0);
        asm_call_named(a, BC_invokespecial, NULL, "<init>", constructor);
    }
    asm_return(a, 'L');
    asm_end_method(a);
}

static void write_constructor(Assembler *a, const Lambda *lambda, const char *constructor)
{
    asm_begin_method(a, ACC_PRIVATE, "<init>", constructor);
    for (int i = 0, slot = 1; i < lambda->factory.count; i++) {
        char type = lambda->factory.parameters[i]->type;
        asm_load(a, 'L', 0);
        asm_load(a, type, slot);
        write_captured(a, lambda, i, BC_putfield);
        slot += type_slots(type);
    }
    asm_return(a, 'V');
    asm_end_method(a);
}

static bool write_forwarder(Assembler *a, const Lambda *lambda, const Symbol *descriptor)
{
    Signature own;
    if (!signature_load(a->thread, a->host, descriptor, &own) ||
        !method_fits(a->thread, &own, &lambda->dynamic))
        return false;
    bool marked = descriptor != lambda->descriptors[0] && jdk_marks_lambda_bridges();
    asm_begin_method(a, ACC_PUBLIC | (marked ? ACC_BRIDGE : 0), lambda->name->text, descriptor->text);
    if (lambda->kind == REF_newInvokeSpecial) {
        asm_type(a, BC_new, lambda->cls);
        asm_op(a, BC_dup);
    }
    int captured = lambda->factory.count;
    for (int i = 0; i < captured; i++) {
        asm_load(a, 'L', 0);
        write_captured(a, lambda, i, BC_getfield);
    }
    for (int i = 0, slot = 1; i < own.count; slot += type_slots(own.parameters[i++]->type)) {
        asm_load(a, own.parameters[i]->type, slot);
        write_conversion(a, own.parameters[i], lambda->dynamic.parameters[i],
                         lambda->target.parameters[captured + i]);
    }
    asm_call(a, lambda->cls, lambda->method);
    write_conversion(a, lambda->target.result, own.result, own.result);
    asm_return(a, own.result->type);
    asm_end_method(a);
    return true;
}

static void write_serial_form(Assembler *a, const Lambda *lambda, const Symbol *dynamic)
{
    const char *serialized = "java/lang/invoke/SerializedLambda";
    asm_begin_method(a, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT_TYPE);
    asm_type_named(a, BC_new, serialized);
    asm_op(a, BC_dup);
    asm_object(a, class_mirror(a->host));
    asm_text(a, lambda->factory.result->name->text);
    asm_text(a, lambda->name->text);
    asm_text(a, lambda->descriptors[0]->text);
    asm_int(a, lambda->kind);
    asm_text(a, lambda->cls->name->text);
    asm_text(a, lambda->method->name->text);
    asm_text(a, lambda->method->descriptor->text);
    asm_text(a, dynamic->text);
    asm_int(a, lambda->factory.count);
    asm_type(a, BC_anewarray, vm->known.object_class);
    for (int i = 0; i < lambda->factory.count; i++) {
        asm_op(a, BC_dup);
        asm_int(a, i);
        asm_load(a, 'L', 0);
        write_captured(a, lambda, i, BC_getfield);
        if (class_is_primitive(lambda->factory.parameters[i]))
            asm_box(a, lambda->factory.parameters[i]->type);
        asm_op(a, BC_aastore);
    }
    asm_call_named(a, BC_invokespecial, serialized, "<init>",
                   "(Ljava/lang/Class;" STRING_TYPE STRING_TYPE STRING_TYPE
                   "I" STRING_TYPE STRING_TYPE STRING_TYPE STRING_TYPE "[" OBJECT_TYPE ")V");
    asm_return(a, 'L');
    asm_end_method(a);
}

/* A lambda that captures nothing has one instance, which becomes the constant that its factory returns. */
static bool share_instance(Thread *thread, Method *make)
{
    Object *instance = object_new(thread, make->owner);
    Handle constant = pool_resolved(&make->owner->pool, bytecode_at(make, 0).index);
    *constant = ref_encode(instance);
    return instance;
}

static Method *write_lambda(Thread *thread, const DynamicSite *site, const Lambda *lambda)
{
    AUTO_FREE char *suffix = jdk_lambda_suffix(thread);
    if (!suffix)
        return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, site->host, suffix);
    a.stub = false;
    for (int i = 0; i < lambda->interface_count; i++)
        asm_add_interface(&a, lambda->interfaces[i]);
    const char *factory = site->descriptor->text;
    AUTO_FREE char *constructor =
        checked_format("%.*sV", (int)(descriptor_result(factory) - factory), factory);
    write_factory(&a, lambda, factory, constructor);
    write_constructor(&a, lambda, constructor);
    for (int i = 0; i < lambda->descriptor_count; i++)
        if (!write_forwarder(&a, lambda, lambda->descriptors[i]))
            return NULL;
    if (lambda->serializable)
        write_serial_form(&a, lambda, descriptor_argument(site, 2));
    Class *cls = assembler_define(&a);
    if (!cls)
        return NULL;
    loader_depend_on(site->host->keeper, cls);
    Method *make = &cls->methods[0];
    make->traits |= TRAIT_INJECTED | TRAIT_FORCE_INLINE;
    return lambda->factory.count > 0 || share_instance(thread, make) ? make : NULL;
}

static Method *link_with_extras(Thread *thread, const DynamicSite *site, bool has_extras)
{
    Lambda lambda;
    lambda.name = site->name;
    lambda.serializable = false;
    lambda.interface_count = lambda.descriptor_count = 0;
    const Symbol *dynamic = descriptor_argument(site, 2);
    if (!dynamic || !add_descriptor(&lambda, descriptor_argument(site, 0)) ||
        strpbrk(site->name->text, "<>") ||
        !signature_load(thread, site->host, site->descriptor, &lambda.factory))
        return NULL;
    add_interface(&lambda, lambda.factory.result);
    bool fits = (has_extras ? read_extras(thread, site, &lambda) : site->bootstrap.argument_count == 3) &&
                read_target(thread, site, &lambda) &&
                signature_load(thread, site->host, dynamic, &lambda.dynamic) && interfaces_fit(&lambda) &&
                target_fits(thread, &lambda);
    return fits ? write_lambda(thread, site, &lambda) : NULL;
}

Method *link_lambda(Thread *thread, const DynamicSite *site)
{
    return link_with_extras(thread, site, false);
}

Method *link_alternative_lambda(Thread *thread, const DynamicSite *site)
{
    return link_with_extras(thread, site, true);
}
