/* proxy_generator.c: java.lang.reflect.ProxyGenerator.
 *
 * This chooses the methods of a proxy class, and proxies.c writes it. Wherever methods must be reconciled, or
 * something is wrong, the library's own generator runs instead. */
#include "sites.h"

#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"

#define GENERATOR "java/lang/reflect/ProxyGenerator"

enum { MOST_METHODS = 500 }; /* Every pair is compared, so the cost is quadratic. */

/* ---- What this JDK's generator would do ---- */

static bool saves_files(const Class *generator)
{
    const Field *flag = class_declared_field(generator, SYMBOL("saveGeneratedFiles"), NULL);
    if (!flag)
        flag = class_declared_field(generator, SYMBOL("SAVE_GENERATED_FILES"), NULL);
    return !flag || FIELD_AT(bool, class_mirror(generator), flag->offset);
}

/* Whether this JDK's proxies initialise the types that they name, as those of early updates do. */
static bool initializes_types(Thread *thread)
{
    const Class *writer = class_load_boot(thread, GENERATOR "$ProxyMethod");
    for (uint32_t i = 1; writer && i < writer->pool.count; i++)
        if (writer->pool.tags[i] == CONSTANT_Utf8 &&
            writer->pool.entries[i].utf8 == SYMBOL("(" STRING_TYPE ")Ljava/lang/Class;"))
            return true;
    return false;
}

/* ---- Choosing the methods ---- */

static bool have_same_parameters(const Method *first, const Method *second)
{
    const char *text = first->descriptor->text;
    return !strncmp(text, second->descriptor->text, (size_t)(descriptor_result(text) - text));
}

/* Methods that differ only in their results may stand side by side if one result is of the other's type. */
static bool are_covariant(Thread *thread, const Method *first, const Method *second)
{
    const Class *one = method_result_class(thread, first);
    const Class *other = one ? method_result_class(thread, second) : NULL;
    return other && !class_is_primitive(one) && !class_is_primitive(other) &&
           (class_is_subtype(one, other) || class_is_subtype(other, one));
}

static bool declares_exceptions(const Method *method)
{
    return attribute_item(attribute_find(method->owner, method->attributes, "Exceptions"), 0);
}

/* One method of the proxy serves both, and throws only what both may. False unless that is plain to see. */
static bool merge(ProxyMethod *first, const Method *second)
{
    if (first->method == second)
        return true;
    const Class *owner = first->method->owner;
    if (owner != vm->known.object_class && owner->loader != second->owner->loader)
        return false;
    first->throws_nothing |= !declares_exceptions(first->method) || !declares_exceptions(second);
    return first->throws_nothing;
}

static bool add_method(Thread *thread, ProxyPlan *plan, const Class *interface, const Method *method)
{
    size_t count = ITEM_COUNT(ProxyMethod, plan->methods);
    for (size_t i = 0; i < count; i++) {
        ProxyMethod *earlier = &ITEMS(ProxyMethod, plan->methods)[i];
        if (earlier->method->name != method->name || !have_same_parameters(earlier->method, method))
            continue;
        if (earlier->method->descriptor == method->descriptor)
            return merge(earlier, method);
        if (!are_covariant(thread, earlier->method, method))
            return false;
    }
    buffer_append(&plan->methods, &(ProxyMethod){method, interface, false}, sizeof(ProxyMethod));
    return count < MOST_METHODS;
}

static bool add_interface(Thread *thread, ProxyPlan *plan, Class *interface)
{
    buffer_append(&plan->interfaces, &interface, sizeof(Class *));
    Object *methods = CALL(thread, JAVA_LANG(Class), "privateGetPublicMethods",
                           "()[Ljava/lang/reflect/Method;", mirror_value(interface))
                          .l;
    ROOT(thread, methods);
    for (int32_t i = 0; methods && i < array_length(methods); i++) {
        const Method *method = method_of_reflected(array_load_ref(methods, i));
        if (!(method->flags & ACC_STATIC) && !add_method(thread, plan, interface, method))
            return false;
    }
    return methods;
}

static bool choose_methods(Thread *thread, ProxyPlan *plan, Object *list)
{
    const Class *object = vm->known.object_class;
    const Symbol *names[] = {SYMBOL("hashCode"), SYMBOL("equals"), SYMBOL("toString")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_method(thread, plan, object, class_declared_method(object, names[i], NULL));
    Object *interfaces = CALL(thread, "java/util/List", "toArray", "()[" OBJECT_TYPE, OBJECT_VALUE(list)).l;
    ROOT(thread, interfaces);
    for (int32_t i = 0; interfaces && i < array_length(interfaces); i++)
        if (!add_interface(thread, plan, class_of_mirror(array_load_ref(interfaces, i))))
            return false;
    return interfaces;
}

/* generateProxyClass(ClassLoader, String name, List<Class<?>> interfaces, int accessFlags) */
static Value generate_proxy_class(Thread *thread, Slot *args)
{
    if (!args[1] || !args[2] || !stand_in_is_on(thread, STAND_IN_proxies) ||
        saves_files(builtin_method(thread)->owner))
        return call_replaced_method(thread, args);
    AUTO_FREE char *name = string_to_internal_name(arg_object(args, 1));
    ProxyPlan plan = {
        .name = name, .flags = arg_int(args, 3), .initializes_types = initializes_types(thread)};
    AUTO_BUFFER file = {0};
    bool written = !thread->exception && choose_methods(thread, &plan, arg_object(args, 2)) &&
                   proxy_write(thread, &plan, &file);
    buffer_free(&plan.interfaces);
    buffer_free(&plan.methods);
    return written ? OBJECT_VALUE(byte_array_of(thread, file.data, file.size))
                   : call_replaced_method(thread, args);
}

const BuiltinClass proxy_generator_builtins[] = {
    {GENERATOR, METHODS({"generateProxyClass", NULL, generate_proxy_class})}, {0}};
