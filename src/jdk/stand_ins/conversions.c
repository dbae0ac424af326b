/* conversions.c: the bytecode of widening, boxing, unboxing and casting (JLS 5.1). */
#include "assembler.h"

#include <stdio.h>

void asm_widen(Assembler *a, char from, char to)
{
    if (from == to || !strchr("JFD", to) || from == 'D' || (from == 'F' && to == 'J'))
        return;
    if (from == 'F')
        asm_op(a, BC_f2d);
    else if (from == 'J')
        asm_op(a, to == 'F' ? BC_l2f : BC_l2d);
    else
        asm_op(a, to == 'J' ? BC_i2l : to == 'F' ? BC_i2f : BC_i2d);
}

void asm_box(Assembler *a, char type)
{
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, "(%c)L%s;", type, wrapper_name(type));
    asm_call_named(a, BC_invokestatic, wrapper_name(type), "valueOf", descriptor);
}

void asm_unbox(Assembler *a, const char *class_name, char type)
{
    char name[16];
    snprintf(name, sizeof name, "%sValue", class_of_primitive(type)->name->text);
    asm_call_named(a, BC_invokevirtual, class_name, name, (const char[]){'(', ')', type, '\0'});
}

void asm_cast(Assembler *a, Class *cls)
{
    if (cls == vm->known.object_class)
        return;
    AsmLabel passed = {0};
    asm_op(a, BC_dup);
    asm_type(a, BC_instanceof, cls);
    asm_jump(a, BC_ifne, &passed);
    asm_object(a, class_mirror(cls));
    asm_op(a, BC_swap);
    asm_call_named(a, BC_invokevirtual, JAVA_LANG(Class), "cast", "(" OBJECT_TYPE ")" OBJECT_TYPE);
    asm_place(a, &passed);
}
