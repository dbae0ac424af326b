/* branches.h: branches, switches and athrow (JVMS 2.11.7).
 *
 * A target is a distance in bytes from the instruction. Whatever can close a loop polls for a safepoint
 * first, and after the poll runs again. */
#include "../machine.h"

/* ---- Conditional branches ----
 *
 * ..., b, c -> ...   Each goes to the target a if its condition holds, and is followed here by its negation.
 * References compare as ints, and null is 0. So these serve for ifeq, ifnull, if_acmpeq and their like, and
 * for an lcmp or a dcmp together with the branch after it. d may have TESTS_FOR_NULL: see answer_poll. */

INSTRUCTION(if_icmpeq, BINARY, "TII-")
{
    return branch_if(m, INT_B == INT_C);
}

INSTRUCTION(if_icmpne, BINARY, "TII-")
{
    return branch_if(m, INT_B != INT_C);
}

INSTRUCTION(if_icmplt, BINARY, "TII-")
{
    return branch_if(m, INT_B < INT_C);
}

INSTRUCTION(if_icmpge, BINARY, "TII-")
{
    return branch_if(m, INT_B >= INT_C);
}

INSTRUCTION(if_icmpgt, BINARY, "TII-")
{
    return branch_if(m, INT_B > INT_C);
}

INSTRUCTION(if_icmple, BINARY, "TII-")
{
    return branch_if(m, INT_B <= INT_C);
}

INSTRUCTION(if_lcmpeq, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B == LONG_C);
}

INSTRUCTION(if_lcmpne, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B != LONG_C);
}

INSTRUCTION(if_lcmplt, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B < LONG_C);
}

INSTRUCTION(if_lcmpge, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B >= LONG_C);
}

INSTRUCTION(if_lcmpgt, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B > LONG_C);
}

INSTRUCTION(if_lcmple, BINARY, "TJJ-")
{
    return branch_if(m, LONG_B <= LONG_C);
}

/* Because of NaN, "not less" is not "greater or equal". */

INSTRUCTION(if_dcmpeq, BINARY, "TDD-")
{
    return branch_if(m, DOUBLE_B == DOUBLE_C);
}

INSTRUCTION(if_not_dcmpeq, BINARY, "TDD-")
{
    return branch_if(m, !(DOUBLE_B == DOUBLE_C));
}

INSTRUCTION(if_dcmplt, BINARY, "TDD-")
{
    return branch_if(m, DOUBLE_B < DOUBLE_C);
}

INSTRUCTION(if_not_dcmplt, BINARY, "TDD-")
{
    return branch_if(m, !(DOUBLE_B < DOUBLE_C));
}

INSTRUCTION(if_dcmpge, BINARY, "TDD-")
{
    return branch_if(m, DOUBLE_B >= DOUBLE_C);
}

INSTRUCTION(if_not_dcmpge, BINARY, "TDD-")
{
    return branch_if(m, !(DOUBLE_B >= DOUBLE_C));
}

INSTRUCTION(if_dcmpgt, BINARY, "TDD-")
{
    return branch_if(m, DOUBLE_B > DOUBLE_C);
}

INSTRUCTION(if_not_dcmpgt, BINARY, "TDD-")
{
    return branch_if(m, !(DOUBLE_B > DOUBLE_C));
}

INSTRUCTION(if_dcmple, BINARY, "TDD-")
{
    return branch_if(m, DOUBLE_B <= DOUBLE_C);
}

INSTRUCTION(if_not_dcmple, BINARY, "TDD-")
{
    return branch_if(m, !(DOUBLE_B <= DOUBLE_C));
}

/* ---- The rest, from which control never goes on to the next instruction ---- */

/* A goto to the target a that cannot close a loop. */
INSTRUCTION(jump, PLAIN, "T---")
{
    return jump_by(m, m->pc->a);
}

/* One that can. */
INSTRUCTION(loop, PLAIN, "T---")
{
    return branch_by(m, m->pc->a);
}

/* ..., b -> ...   tableswitch, on the key b and the SwitchTable c. */
INSTRUCTION(table_switch, UNARY, "-IP-")
{
    const SwitchTable *table = META(SwitchTable, c);
    uint32_t index = (uint32_t)INT_B - (uint32_t)table->cases[0].key;
    return branch_by(m, index < (uint32_t)table->count ? table->cases[index].target : table->otherwise);
}

/* The same for lookupswitch, by binary search. */
INSTRUCTION(lookup_switch, UNARY, "-IP-")
{
    const SwitchTable *table = META(SwitchTable, c);
    int32_t key = INT_B, low = 0;
    for (int32_t count = table->count; count > 1; count -= count / 2)
        low += table->cases[low + count / 2].key <= key ? count / 2 : 0;
    return branch_by(m, table->cases[low].key == key ? table->cases[low].target : table->otherwise);
}

/* ..., b -> b, in the frame that catches it */
INSTRUCTION(athrow, PLAIN, "-I--")
{
    return slow_with(m, throw_operand, REF_B);
}

/* Stands in hot code for bytecode that had never run, and goes on in warm code. a: whether that is at the
 * start of a block. b: how many more times it is to be sprung before the method is translated again. */
INSTRUCTION(trap, PLAIN, "##--")
{
    return slow(m, spring_trap);
}
