/* handle_calls.c: the methods that stand for calls of MethodHandle.invoke and invokeExact.
 *
 *     if (handle == the one that the site first met)      only if that came from a static final field
 *         return what it does, written in line;
 *     if (handle.type != the site's type)
 *         throw, or for invoke: handle = handle.asType(the site's type);
 *     return handle.invokeBasic(arguments); */
#include "sites.h"

#define INVOKERS "java/lang/invoke/Invokers"

/* The library needs one more slot for the handle, and one for the member that it calls. */
enum { MAX_HANDLE_SLOTS = UINT8_MAX - 2 };

static void write_type_check(Assembler *a, const Class *handle_class, Object *type, bool exact)
{
    AsmLabel fits = {0};
    asm_load(a, 'L', 0);
    asm_field(a, named_field(handle_class, "type"), false);
    asm_object(a, type);
    asm_jump(a, BC_if_acmpeq, &fits);
    asm_load(a, 'L', 0);
    asm_object(a, type);
    if (exact) {
        asm_call_named(a, BC_invokestatic, INVOKERS, "checkExactType", "(" HANDLE_TYPE METHOD_TYPE ")V");
    } else {
        asm_call_named(a, BC_invokestatic, INVOKERS, "checkGenericType",
                       "(" HANDLE_TYPE METHOD_TYPE ")" HANDLE_TYPE);
        asm_store(a, 'L', 0);
    }
    asm_place(a, &fits);
}

/* Lets the handle count its calls, until it has a form of its own: see lambda_form_compile. */
static void write_counting(Assembler *a, const Class *handle_class, const Class *form_class)
{
    AsmLabel customized = {0};
    asm_load(a, 'L', 0);
    asm_field(a, named_field(handle_class, "form"), false);
    asm_field(a, named_field(form_class, "customized"), false);
    asm_jump(a, BC_ifnonnull, &customized);
    asm_load(a, 'L', 0);
    asm_call_named(a, BC_invokevirtual, METHOD_HANDLE, "maybeCustomize", "()V");
    asm_place(a, &customized);
}

/* The handle with that type, or NULL if it has another. A failure is the call's to report. */
static Object *fit_to_type(Thread *thread, Object *handle, Object *type, bool exact)
{
    if (named_value(handle, "type").l == type)
        return handle;
    if (exact)
        return NULL;
    Object *fitted = CALL(thread, METHOD_HANDLE, "asType", "(" METHOD_TYPE ")" HANDLE_TYPE,
                          OBJECT_VALUE(handle), OBJECT_VALUE(type))
                         .l;
    thread->exception = NULL;
    return fitted;
}

Method *link_method_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle)
{
    const char *descriptor = site->descriptor->text;
    if (descriptor_argument_slots(descriptor) >= MAX_HANDLE_SLOTS)
        return NULL;
    ROOT(thread, handle);
    Class *host = site->caller->owner, *handle_class = site->declared->owner;
    Object *type = method_type_of(thread, host, site->descriptor);
    if (!type)
        return NULL;
    ROOT(thread, type);
    bool exact = site->declared->name == SYMBOL("invokeExact");
    Object *fitted = receiver_is_constant(site, handle) ? fit_to_type(thread, handle, type, exact) : NULL;

    AUTO_ASSEMBLER a = assembler_begin(thread, host, "$$MethodHandle");
    asm_begin_method(&a, ACC_PRIVATE, site->declared->name->text, descriptor);
    if (fitted) {
        AsmLabel another = {0};
        asm_load(&a, 'L', 0);
        asm_object(&a, handle);
        asm_jump(&a, BC_if_acmpne, &another);
        asm_return_handle_call(&a, fitted, descriptor, 1);
        asm_place(&a, &another);
    }
    write_type_check(&a, handle_class, type, exact);
    write_counting(&a, handle_class, class_of(named_value(handle, "form").l));
    asm_load(&a, 'L', 0);
    asm_load_parameters(&a, descriptor, 1);
    asm_call_named(&a, BC_invokevirtual, METHOD_HANDLE, "invokeBasic", descriptor);
    asm_return(&a, descriptor_return_type(descriptor));
    return assembler_define_target(&a);
}

Method *link_constant_call_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle)
{
    AUTO_ASSEMBLER a = assembler_begin(thread, host, "$$CallSite");
    asm_begin_method(&a, ACC_STATIC, "invoke", descriptor->text);
    asm_return_handle_call(&a, handle, descriptor->text, 0);
    return assembler_define_target(&a);
}
