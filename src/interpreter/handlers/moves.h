/* moves.h: loads, stores, constants, and the dup family.
 *
 * Locals and operands are slots of one frame, so iload and istore are both a move. Outside -Xliteral
 * most of them vanish: the instruction that uses a value names the slot where it already is. */
#include "../machine.h"
#include "cjvm/classfile/bytecode.h"

/* Stands for a bytecode that has nothing to do, such as pop. */
INSTRUCTION(nop, PLAIN, "----")
{
    return STEP_ON;
}

/* iload, istore and their like: a = b */
INSTRUCTION(move, UNARY, "iI--")
{
    return give_int(m, INT_B);
}

/* The same for a long or a double. */
INSTRUCTION(move_wide, UNARY, "jJ--")
{
    return give_long(m, LONG_B);
}

/* iconst, bipush, aconst_null, ldc and their like: a = the bits in c */
INSTRUCTION(constant, PLAIN, "i-#-")
{
    return give_int(m, m->pc->c);
}

/* The same for a long or a double, whose low bits are in b. */
INSTRUCTION(constant_wide, PLAIN, "j##-")
{
    return give_long(m, (uint32_t)m->pc->b | (uint64_t)m->pc->c << 32);
}

/* ldc of an object: a = what the Handle c holds */
INSTRUCTION(load_handle, PLAIN, "i-H-")
{
    return give_int(m, *META(Ref, c));
}

/* Rearranges the slots from a on, as the opcode table says for the bytecode b: "ab" to "bab", say. */
INSTRUCTION(shuffle, PLAIN, "S#--")
{
    Slot *window = &SLOT(Slot, a);
    const Slot before[] = {window[0], window[1], window[2], window[3]};
    for (const char *from = opcode_info[m->pc->b].pushes; *from; from++)
        *window++ = before[*from - 'a'];
    return STEP_ON;
}
