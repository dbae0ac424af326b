/* accessors.c: the code behind Method.invoke, Constructor.newInstance and Field.get and set, for the
 * class libraries that build those on method handles.
 *
 * Such a library wraps a direct handle in adapters that cast, unbox and box, until it has a type made of
 * Objects. These methods do the same work in one step, and fail in the same helpers. Each takes the handle
 * that stands for it as an unused first argument. */
#include "sites.h"

#include <stdio.h>

/* Up to this many arguments are passed one by one, and more in an array. */
enum { MAX_SEPARATE_ARGUMENTS = 3 };

static void convert_object(Assembler *a, Class *to)
{
    if (!class_is_primitive(to)) {
        asm_cast(a, to);
        return;
    }
    char name[24], descriptor[24];
    snprintf(name, sizeof name, "unbox%s", strrchr(wrapper_name(to->type), '/') + 1);
    snprintf(descriptor, sizeof descriptor, "(" OBJECT_TYPE "Z)%c", to->type);
    asm_int(a, false); /* Widen, but do not narrow. */
    asm_call_named(a, BC_invokestatic, "sun/invoke/util/ValueConversions", name, descriptor);
}

/* `first` is the slot of the first argument, or of the array. */
static void write_arguments(Assembler *a, Class *const *types, int count, int first)
{
    for (int i = 0; i < count; i++) {
        asm_load(a, 'L', count > MAX_SEPARATE_ARGUMENTS ? first : first + i);
        if (count > MAX_SEPARATE_ARGUMENTS) {
            asm_int(a, i);
            asm_op(a, BC_aaload);
        }
        convert_object(a, types[i]);
    }
}

static void begin_invoker(Assembler *a, int first, int count)
{
    AUTO_BUFFER descriptor = {0};
    buffer_append(&descriptor, "(", 1);
    for (int i = 0; i < first + (count > MAX_SEPARATE_ARGUMENTS ? 0 : count); i++)
        descriptor_append_erased(&descriptor, 'L');
    buffer_printf(&descriptor, "%s)" OBJECT_TYPE, count > MAX_SEPARATE_ARGUMENTS ? "[" OBJECT_TYPE : "");
    asm_begin_method(a, ACC_STATIC, "invoke", descriptor.data);
}

Class *accessor_of_method(Thread *thread, Method *method, Class *instantiated)
{
    Signature signature;
    signature.count = 0;
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        if (!(signature.parameters[signature.count++] = class_load_type(thread, method->owner->loader, type)))
            return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, instantiated ? instantiated : method->owner, "$$Accessor");
    a.weak = true;
    int first = instantiated ? 1 : 2; /* A method has a slot for the receiver even if it is static. */
    begin_invoker(&a, first, signature.count);
    if (instantiated) {
        asm_type(&a, BC_new, instantiated);
        asm_op(&a, BC_dup);
    } else if (!(method->flags & ACC_STATIC)) {
        asm_load(&a, 'L', 1); /* The library has already checked the receiver's class. */
    }
    write_arguments(&a, signature.parameters, signature.count, first);
    asm_call(&a, method->owner, method);
    if (method->return_type == 'V' && !instantiated)
        asm_object(&a, NULL);
    else if (!strchr("VL", method->return_type))
        asm_box(&a, method->return_type);
    asm_return(&a, 'L');
    asm_end_method(&a);
    return assembler_define(&a);
}

static void write_field_method(Assembler *a, Field *field, Class *type, bool store)
{
    bool is_static = field->flags & ACC_STATIC;
    char letter[] = {type->type, '\0'};
    const char *value = class_is_primitive(type) ? letter : OBJECT_TYPE;
    AUTO_FREE char *descriptor = checked_format("(" OBJECT_TYPE "%s%s)%s", is_static ? "" : OBJECT_TYPE,
                                                store ? value : "", store ? "V" : value);
    asm_begin_method(a, ACC_STATIC, store ? "set" : "get", descriptor);
    if (!is_static) {
        asm_load(a, 'L', 1);
        asm_cast(a, field->owner);
    }
    if (store)
        asm_load(a, type->type, is_static ? 1 : 2);
    if (store && !class_is_primitive(type))
        asm_cast(a, type);
    asm_field(a, field, store);
    asm_return(a, (char)(store ? 'V' : type->type));
    asm_end_method(a);
}

Class *accessor_of_field(Thread *thread, Field *field)
{
    Class *type = class_load_type(thread, field->owner->loader, field->descriptor->text);
    if (!type)
        return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, field->owner, "$$Accessor");
    a.weak = true;
    write_field_method(&a, field, type, false);
    write_field_method(&a, field, type, true);
    return assembler_define(&a);
}
