/* general.h: instructions that each do the work of several common ones, without a branch to tell which.
 *
 * They are a little slower than those, and only fusions have them. With so few kinds of instruction, the same
 * number of fusions covers much longer runs of a large program, where each dispatch is mispredicted.
 * translator/fuse.c gives the instructions that they stand for the operands that these need. */
#include "../machine.h"

/* The operand d as a mask, which keeps all of the slot b or none. */
#define MASK ((uint32_t)(int16_t)m->pc->d)

/* move, constant and iadd_k: a = (b & d) + c */
INSTRUCTION(any_move, PLAIN, "iI##")
{
    return give_int(m, (INT_B & MASK) + (uint32_t)m->pc->c);
}

/* get_int, arraylength and null_check, which read the word at the offset c in the object b; and load_handle,
 * for which that is the offset from the heap's start. */
INSTRUCTION(any_load, PLAIN, "iI##")
{
    Ref holder = REF_B & MASK;
    if (UNLIKELY(holder == ~MASK))
        return slow(m, fault_null);
    return give_int(m, *(const uint32_t *)((char *)object_at(m, holder) + m->pc->c));
}

/* if_icmpeq to if_icmple. d has the Outcomes for which it goes to a. */
INSTRUCTION(any_if, BINARY, "TII#")
{
    return branch_if(m, m->pc->d >> ((INT_B >= INT_C) + (INT_B > INT_C)) & 1);
}
