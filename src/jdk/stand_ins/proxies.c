/* proxies.c: the class file of a java.lang.reflect.Proxy. Every annotation type that a program reads has one.
 *
 *     public final class $Proxy0 extends Proxy implements Example {
 *         private static final Method m3 = Example.class.getMethod("size", long.class);
 *
 *         public final int size(long key) throws IOException {
 *             try {
 *                 return (Integer) h.invoke(this, m3, new Object[] {key});
 *             } catch (Error | RuntimeException | IOException e) {
 *                 throw e;
 *             } catch (Throwable e) {
 *                 throw new UndeclaredThrowableException(e);
 *             }
 *         }
 *     }
 *
 * It has the members that the library would give it, and the library defines it. */
#include "sites.h"

#include <stdio.h>

#define LOOKUP "java/lang/invoke/MethodHandles$Lookup"
#define LOOKUP_TYPE "L" LOOKUP ";"
#define CLASS_TYPE "Ljava/lang/Class;"
#define HANDLER_TYPE "Ljava/lang/reflect/InvocationHandler;"
#define REFLECTED_TYPE "Ljava/lang/reflect/Method;"

typedef struct FieldName {
    char text[16];
} FieldName;

static FieldName field_name(size_t number)
{
    FieldName name;
    snprintf(name.text, sizeof name.text, "m%d", (int)number);
    return name;
}

static int parameter_count(const Method *method)
{
    int count = 0;
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        count++;
    return count;
}

/* Throws a new exception of that class, made from the one value on the stack. */
static void throw_made(Assembler *a, const char *class_name, const char *descriptor)
{
    asm_type_named(a, BC_new, class_name);
    asm_op(a, BC_dup_x1);
    asm_op(a, BC_swap);
    asm_call_named(a, BC_invokespecial, class_name, "<init>", descriptor);
    asm_op(a, BC_athrow);
}

static void write_constructor(Assembler *a)
{
    asm_begin_method(a, ACC_PUBLIC, "<init>", "(" HANDLER_TYPE ")V");
    asm_load(a, 'L', 0);
    asm_load(a, 'L', 1);
    asm_call_named(a, BC_invokespecial, a->host->name->text, "<init>", "(" HANDLER_TYPE ")V");
    asm_return(a, 'V');
    asm_end_method(a);
}

/* ---- The interfaces' methods ---- */

/* An Object[] of the arguments, or null for none. */
static void push_arguments(Assembler *a, const Method *method)
{
    int count = parameter_count(method), slot = 1;
    if (!count) {
        asm_op(a, BC_aconst_null);
        return;
    }
    asm_int(a, count);
    asm_type(a, BC_anewarray, vm->known.object_class);
    const char *type = method->descriptor->text + 1;
    for (int i = 0; i < count; i++, type = descriptor_skip(type)) {
        asm_op(a, BC_dup);
        asm_int(a, i);
        asm_load(a, *type, slot);
        if (!type_is_reference(*type))
            asm_box(a, *type);
        asm_op(a, BC_aastore);
        slot += type_slots(*type);
    }
}

static bool return_result(Assembler *a, const Method *method)
{
    char type = method->return_type;
    if (type == 'L') {
        Class *cls = method_result_class(a->thread, method);
        if (!cls)
            return false;
        asm_type(a, BC_checkcast, cls);
    } else if (type != 'V') {
        asm_type_named(a, BC_checkcast, wrapper_name(type));
        asm_unbox(a, wrapper_name(type), type);
    }
    asm_return(a, type);
    return true;
}

static bool is_among(const Class *cls, Buffer classes, size_t first)
{
    for (size_t i = first; i < ITEM_COUNT(Class *, classes); i++)
        if (ITEMS(Class *, classes)[i] == cls)
            return true;
    return false;
}

/* Appends the classes that the method may throw, unchecked ones first. False if there are too many, if one is
 * no Throwable, or if one is repeated: the library drops the repeat only where it merges methods. */
static bool declare_exceptions(Assembler *a, const ProxyMethod *proxied, Buffer *passed)
{
    enum { MOST_EXCEPTIONS = 64 }; /* Every pair is compared, so the cost is quadratic. */
    Thread *thread = a->thread;
    Class *unchecked[] = {class_load_boot(thread, JAVA_LANG(Error)),
                          class_load_boot(thread, JAVA_LANG(RuntimeException))};
    buffer_append(passed, unchecked, sizeof unchecked);
    const Class *owner = proxied->method->owner;
    PIN_VERSION(thread, owner);
    Bytes names = attribute_find(owner, proxied->method->attributes, "Exceptions");
    for (int i = 1; !proxied->throws_nothing && i <= attribute_item(names, 0); i++) {
        Class *cls = class_load(thread, owner->loader, pool_symbol(&owner->pool, attribute_item(names, i)));
        if (!cls || i > MOST_EXCEPTIONS || !class_extends_boot_class(cls, SYMBOL(JAVA_LANG(Throwable))) ||
            is_among(cls, *passed, COUNT_OF(unchecked)))
            return false;
        asm_declare_exception(a, cls->name->text);
        buffer_append(passed, &cls, sizeof(Class *));
    }
    return !thread->exception;
}

/* An exception whose superclass is caught needs no handler of its own, which the proxy might have no access
 * to name. */
static bool has_superclass_among(const Class *cls, Buffer classes)
{
    for (size_t i = 0; i < ITEM_COUNT(Class *, classes); i++)
        if (class_is_subtype(cls->super, ITEMS(Class *, classes)[i]))
            return true;
    return false;
}

static void write_handlers(Assembler *a, Buffer passed)
{
    int end = (int)a->code.size;
    asm_begin_handler(a);
    for (size_t i = 0; i < ITEM_COUNT(Class *, passed); i++)
        if (!has_superclass_among(ITEMS(Class *, passed)[i], passed))
            asm_catch(a, end, ITEMS(Class *, passed)[i]->name->text);
    asm_op(a, BC_athrow);

    asm_begin_handler(a);
    asm_catch(a, end, JAVA_LANG(Throwable));
    throw_made(a, "java/lang/reflect/UndeclaredThrowableException", "(Ljava/lang/Throwable;)V");
}

static bool write_method(Assembler *a, const ProxyMethod *proxied, FieldName field, Class *handler)
{
    const Method *method = proxied->method;
    asm_add_field(a, ACC_PRIVATE | ACC_STATIC | ACC_FINAL, field.text, REFLECTED_TYPE);
    asm_begin_method(a, ACC_PUBLIC | ACC_FINAL | (method->flags & ACC_VARARGS), method->name->text,
                     method->descriptor->text);
    asm_load(a, 'L', 0);
    asm_field(a, class_declared_field(a->host, SYMBOL("h"), NULL), false);
    asm_load(a, 'L', 0);
    asm_own_field(a, BC_getstatic, field.text, REFLECTED_TYPE);
    push_arguments(a, method);
    asm_call(a, handler, class_declared_method(handler, SYMBOL("invoke"), NULL));
    AUTO_BUFFER passed = {0};
    if (!return_result(a, method) || !declare_exceptions(a, proxied, &passed))
        return false;
    write_handlers(a, passed);
    asm_end_method(a);
    return true;
}

/* ---- The static initialiser ---- */

/* By its name, since the proxy class may have no access to it. */
static void push_class(Assembler *a, const ProxyPlan *plan, const Class *cls)
{
    if (class_is_primitive(cls)) {
        const Class *wrapper = class_load_boot(a->thread, wrapper_name(cls->type));
        if (wrapper)
            asm_field(a, class_declared_field(wrapper, SYMBOL("TYPE"), NULL), false);
        return;
    }
    AUTO_FREE char *name = class_binary_name(cls);
    asm_text(a, name);
    if (!plan->initializes_types) {
        asm_int(a, false);
        asm_type_named(a, BC_ldc_w, NULL);
        asm_call_named(a, BC_invokevirtual, JAVA_LANG(Class), "getClassLoader", "()Ljava/lang/ClassLoader;");
    }
    asm_call_named(a, BC_invokestatic, JAVA_LANG(Class), "forName",
                   plan->initializes_types ? "(" STRING_TYPE ")" CLASS_TYPE
                                           : "(" STRING_TYPE "ZLjava/lang/ClassLoader;)" CLASS_TYPE);
}

static void look_up_method(Assembler *a, const ProxyPlan *plan, const ProxyMethod *proxied)
{
    const Method *method = proxied->method;
    push_class(a, plan, proxied->interface);
    asm_text(a, method->name->text);
    asm_int(a, parameter_count(method));
    asm_type_named(a, BC_anewarray, JAVA_LANG(Class));
    const char *type = method->descriptor->text + 1;
    for (int i = 0; *type != ')' && !a->thread->exception; i++, type = descriptor_skip(type)) {
        const Class *parameter = class_load_type(a->thread, method->owner->loader, type);
        asm_op(a, BC_dup);
        asm_int(a, i);
        if (parameter)
            push_class(a, plan, parameter);
        asm_op(a, BC_aastore);
    }
    asm_call_named(a, BC_invokevirtual, JAVA_LANG(Class), "getMethod",
                   "(" STRING_TYPE "[" CLASS_TYPE ")" REFLECTED_TYPE);
}

static void turn_into_error(Assembler *a, int end, const char *exception, const char *error)
{
    asm_begin_handler(a);
    asm_catch(a, end, exception);
    asm_call_named(a, BC_invokevirtual, JAVA_LANG(Throwable), "getMessage", "()" STRING_TYPE);
    throw_made(a, error, "(" STRING_TYPE ")V");
}

static void write_initializer(Assembler *a, const ProxyPlan *plan)
{
    asm_begin_method(a, ACC_STATIC, "<clinit>", "()V");
    for (size_t i = 0; i < ITEM_COUNT(ProxyMethod, plan->methods) && !a->thread->exception; i++) {
        look_up_method(a, plan, &ITEMS(ProxyMethod, plan->methods)[i]);
        asm_own_field(a, BC_putstatic, field_name(i).text, REFLECTED_TYPE);
    }
    asm_return(a, 'V');
    int end = (int)a->code.size;
    turn_into_error(a, end, JAVA_LANG(NoSuchMethodException), JAVA_LANG(NoSuchMethodError));
    turn_into_error(a, end, JAVA_LANG(ClassNotFoundException), JAVA_LANG(NoClassDefFoundError));
    asm_end_method(a);
}

/* ---- The class ---- */

/* Gives the class's own Lookup to Proxy and to nobody else, for InvocationHandler.invokeDefault. */
static void write_lookup_accessor(Assembler *a)
{
    AsmLabel refused = {0};
    asm_begin_method(a, ACC_PRIVATE | ACC_STATIC, "proxyClassLookup", "(" LOOKUP_TYPE ")" LOOKUP_TYPE);
    asm_declare_exception(a, JAVA_LANG(IllegalAccessException));
    asm_load(a, 'L', 0);
    asm_call_named(a, BC_invokevirtual, LOOKUP, "lookupClass", "()" CLASS_TYPE);
    asm_type(a, BC_ldc_w, a->host);
    asm_jump(a, BC_if_acmpne, &refused);
    asm_load(a, 'L', 0);
    asm_call_named(a, BC_invokevirtual, LOOKUP, "hasFullPrivilegeAccess", "()Z");
    asm_jump(a, BC_ifeq, &refused);
    asm_call_named(a, BC_invokestatic, "java/lang/invoke/MethodHandles", "lookup", "()" LOOKUP_TYPE);
    asm_return(a, 'L');

    asm_place(a, &refused);
    asm_declare_frame(a);
    asm_load(a, 'L', 0);
    asm_call_named(a, BC_invokevirtual, LOOKUP, "toString", "()" STRING_TYPE);
    throw_made(a, JAVA_LANG(IllegalAccessException), "(" STRING_TYPE ")V");
    asm_end_method(a);
}

bool proxy_write(Thread *thread, const ProxyPlan *plan, Buffer *file)
{
    Class *proxy = class_load_boot(thread, "java/lang/reflect/Proxy");
    Class *handler = proxy ? class_load_boot(thread, "java/lang/reflect/InvocationHandler") : NULL;
    if (!handler)
        return false;
    AUTO_ASSEMBLER a = assembler_begin_file(thread, plan->flags, plan->name, proxy);
    for (size_t i = 0; i < ITEM_COUNT(Class *, plan->interfaces); i++)
        asm_add_interface(&a, ITEMS(Class *, plan->interfaces)[i]);
    write_constructor(&a);
    for (size_t i = 0; i < ITEM_COUNT(ProxyMethod, plan->methods); i++)
        if (!write_method(&a, &ITEMS(ProxyMethod, plan->methods)[i], field_name(i), handler))
            return false;
    write_initializer(&a, plan);
    write_lookup_accessor(&a);
    return assembler_write(&a, file);
}
