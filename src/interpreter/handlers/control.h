/* control.h: branches, switches and throwing, and the instructions that stand for no bytecode.
 *
 * A target is a byte distance from the instruction. Whatever can close a loop polls for a safepoint first,
 * and after the poll runs again. */
#include "../machine.h"

ALWAYS_INLINE Step branch_by(Machine *m, int32_t bytes)
{
    return must_poll(m) ? slow(m, answer_poll) : jump_by(m, bytes);
}

/* A comparison and its branch are one instruction. References compare as ints, and null is 0. */
#define BRANCH(name, condition) \
    HANDLER(name) \
    { \
        return (condition) ? branch_by(m, m->pc->a) : STEP_ON; \
    }

#define INTEGER_BRANCHES(name, operator) \
    BRANCH(if_icmp##name, INT_B operator INT_C) \
    BRANCH(if_lcmp##name, LONG_B operator LONG_C)

INTEGER_BRANCHES(eq, ==)
INTEGER_BRANCHES(ne, !=)
INTEGER_BRANCHES(lt, <)
INTEGER_BRANCHES(ge, >=)
INTEGER_BRANCHES(gt, >)
INTEGER_BRANCHES(le, <=)

/* Because of NaN, "not less" is not "greater or equal". */
#define DOUBLE_BRANCHES(name, operator) \
    BRANCH(if_dcmp##name, DOUBLE_B operator DOUBLE_C) \
    BRANCH(if_not_dcmp##name, !(DOUBLE_B operator DOUBLE_C))

DOUBLE_BRANCHES(eq, ==)
DOUBLE_BRANCHES(lt, <)
DOUBLE_BRANCHES(ge, >=)
DOUBLE_BRANCHES(gt, >)
DOUBLE_BRANCHES(le, <=)

/* A goto that cannot close a loop, and one that can. */
HANDLER(jump)
{
    return jump_by(m, m->pc->a);
}

HANDLER(loop)
{
    return branch_by(m, m->pc->a);
}

HANDLER(table_switch)
{
    const SwitchTable *table = META(SwitchTable, c);
    uint32_t index = (uint32_t)INT_B - (uint32_t)table->cases[0].key;
    return branch_by(m, index < (uint32_t)table->count ? table->cases[index].target : table->otherwise);
}

HANDLER(lookup_switch)
{
    const SwitchTable *table = META(SwitchTable, c);
    int32_t key = INT_B, low = 0;
    for (int32_t count = table->count; count > 1; count -= count / 2)
        low += table->cases[low + count / 2].key <= key ? count / 2 : 0;
    return branch_by(m, table->cases[low].key == key ? table->cases[low].target : table->otherwise);
}

HANDLER(athrow)
{
    return slow_with(m, throw_operand, REF_B);
}

/* ---- Counting, reporting and linking ---- */

/* Starts each method and each loop that is not yet hot. d picks a counter, which sites share at random but
 * threads do not: counting writes to no shared page. c is the count at which to look closer. */
HANDLER(count)
{
    return LIKELY(++m->thread->heat[m->pc->d] < m->pc->c) ? STEP_ON : slow(m, heat_up);
}

/* Warm code counts in b how often control comes here: to a block, or if a is set past a branch. */
HANDLER(tally)
{
    __atomic_store_n(&m->pc->b, __atomic_load_n(&m->pc->b, __ATOMIC_RELAXED) + 1U, __ATOMIC_RELAXED);
    return STEP_ON;
}

/* Literal code has one before each bytecode and around native code, if there is a listener. c: the
 * EventKind; b: whether even a quiet thread reports it. */
HANDLER(report)
{
    if (m->pc->b || !m->thread->quiet_steps)
        return slow(m, report_event);
    m->thread->quiet_steps--;
    return STEP_ON;
}

/* Any bytecode whose symbolic reference is not resolved yet. It turns into another instruction. */
HANDLER(unlinked)
{
    return slow(m, link_site);
}
