/* upkeep.h: the instructions that stand for no bytecode, and count, report, link or change a frame's code. */
#include "../machine.h"
#include "cjvm/runtime/events.h"

/* Starts each method and each loop that is not yet hot. d picks one of the thread's counters, which sites
 * share at random, so that counting writes to no shared page. When that reaches c it is full, and when it has
 * been full b times the code is translated again. a is the bci of the loop, or COUNTS_CALLS. */
INSTRUCTION(count, PLAIN, "####")
{
    return LIKELY(++m->thread->heat[m->pc->d] < m->pc->c) ? STEP_ON : slow(m, heat_up);
}

/* Warm code counts in b how often control comes here: to a block, or if a is set past a branch. */
INSTRUCTION(tally, PLAIN, "##--")
{
    __atomic_store_n(&m->pc->b, __atomic_load_n(&m->pc->b, __ATOMIC_RELAXED) + 1U, __ATOMIC_RELAXED);
    return STEP_ON;
}

/* Comes before each bytecode in code that reports. a: the slot above the operand stack. b: the Marks that
 * make even a quiet thread report it. */
INSTRUCTION(report_bytecode, PLAIN, "S#--")
{
    if (m->pc->b || !m->thread->quiet_steps)
        return slow(m, report_bytecode);
    m->thread->quiet_steps--;
    return STEP_ON;
}

/* Comes at the start and at each end of a method, in such code. a: the slot of any result. c: the EventKind.
 */
INSTRUCTION(report_frame, PLAIN, "S-#-")
{
    return m->thread->reports || event_is_wanted(m->pc->c) ? slow(m, report_frame) : STEP_ON;
}

/* Both instructions of a stub. stub_new says what its operands are. */
INSTRUCTION(deoptimize, PLAIN, "S##-")
{
    return slow(m, deoptimize);
}

/* Replaces the first instruction of hot code that is taken back, for the callers that are bound to it. */
INSTRUCTION(change_code, PLAIN, "----")
{
    return slow(m, change_code);
}

/* Any bytecode whose symbolic reference is not resolved yet. It turns into another instruction, and
 * has the operands of that one which name slots. */
INSTRUCTION(unlinked, PLAIN, "SS--")
{
    return slow(m, link_site);
}
