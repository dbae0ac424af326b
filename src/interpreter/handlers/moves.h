/* moves.h: loads, stores, constants, and the dup family.
 *
 * Locals and operands are slots of one frame, so iload and istore are both a move. Outside -Xliteral
 * most of them vanish: the instruction that uses a value names the slot where it already is. */
#include "../machine.h"
#include "cjvm/classfile/bytecode.h"

HANDLER(nop)
{
    return STEP_ON;
}

HANDLER(move)
{
    return give_int(m, INT_B);
}

HANDLER(move_wide)
{
    return give_long(m, LONG_B);
}

/* c: the bits. */
HANDLER(constant)
{
    return give_int(m, m->pc->c);
}

/* b and c: the low and the high bits. */
HANDLER(constant_wide)
{
    return give_long(m, (uint32_t)m->pc->b | (uint64_t)m->pc->c << 32);
}

/* ldc of an object. c: its Handle. */
HANDLER(load_handle)
{
    return give_int(m, *META(Ref, c));
}

/* Rearranges the slots from a on, as the opcode table says for the bytecode b: "ab" to "bab", say. */
HANDLER(shuffle)
{
    Slot *window = &SLOT(Slot, a);
    const Slot before[] = {window[0], window[1], window[2], window[3]};
    for (const char *from = opcode_info[m->pc->b].pushes; *from; from++)
        *window++ = before[*from - 'a'];
    return STEP_ON;
}
