/* upkeep.h: the instructions that stand for no bytecode, and count, report, link or change a frame's code. */
#include "../accesses.h"
#include "../machine.h"
#include "cjvm/runtime/events.h"

/* Starts each method and each loop that is not yet hot. d picks one of the thread's counters, which sites
 * share at random, so that counting writes to no shared page. When that reaches c it is full, and when it has
 * been full b times the code is translated again. a is the bci of the loop, or COUNTS_CALLS. */
INSTRUCTION(count, PLAIN, "####")
{
    return LIKELY(++m->thread->heat[m->pc->d] < m->pc->c) ? STEP_ON : slow(m, heat_up);
}

/* Threads may lose each other's counts, which does no harm. */
ALWAYS_INLINE Step tally(void *counter)
{
    uint32_t *count = counter;
    __atomic_store_n(count, __atomic_load_n(count, __ATOMIC_RELAXED) + 1, __ATOMIC_RELAXED);
    return STEP_ON;
}

/* Warm code counts in b how often control comes to a block. d: the depth of the operand stack there. */
INSTRUCTION(tally_block, PLAIN, "-#-#")
{
    return tally(&m->pc->b);
}

/* The same for going on past a conditional branch. c: whether that branch has sprung a trap. */
INSTRUCTION(tally_branch, PLAIN, "-##-")
{
    return tally(&m->pc->b);
}

/* The same for the class of a call's receiver b, in the Receivers c. */
INSTRUCTION(tally_receiver, PLAIN, "-IP-")
{
    Receivers *seen = META(Receivers, c);
    if (UNLIKELY(!REF_B))
        return tally(&seen->others);
    for (int i = 0; i < RECEIVER_LIMIT; i++)
        if (__atomic_load_n(&seen->classes[i], __ATOMIC_RELAXED) == object_at(m, REF_B)->class_word)
            return tally(&seen->counts[i]);
    return __atomic_load_n(&seen->others, __ATOMIC_RELAXED) ? tally(&seen->others) : slow(m, add_receiver);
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

/* Under a seed, comes before each bytecode that is a step, in other code. a and b: as above. d: which count
 * of quiet steps it uses. */
INSTRUCTION(report_access, PLAIN, "S#-#")
{
    uint32_t *quiet = &quiet_accesses[m->pc->d];
    if (UNLIKELY(m->pc->b & MARK_URGENT || !*quiet) ||
        (event_is_wanted(EVENT_ACCESS) && m->pc->b & MARK_ACCESS))
        return slow(m, report_access);
    --*quiet;
    return STEP_ON;
}

/* Under a seed, goes to a, past the attempt of an intrinsic, if that would hide steps which matter now. */
INSTRUCTION(skip_intrinsic, PLAIN, "T---")
{
    return !quiet_accesses[QUIET_LIBRARY] || event_is_wanted(EVENT_ACCESS) ? jump_by(m, m->pc->a) : STEP_ON;
}

/* In code that reports, comes at the start and at each end of a method. a: the slot of any result. c: the
 * EventKind. */
INSTRUCTION(report_frame, PLAIN, "S-#-")
{
    return m->thread->reports || event_is_wanted(m->pc->c) ? slow(m, report_frame) : STEP_ON;
}

/* Both instructions of a stub. stub_new says what its operands are. */
INSTRUCTION(deoptimize, PLAIN, "S##-")
{
    return slow(m, deoptimize);
}

/* Any bytecode whose symbolic reference is not resolved yet. It turns into another instruction, and
 * has the operands of that one which name slots. */
INSTRUCTION(unlinked, PLAIN, "SS--")
{
    return slow(m, link_site);
}

/* The same for checkcast and instanceof. Null passes, or is no instance, without resolving anything. */
INSTRUCTION(unlinked_test, PLAIN, "SS--")
{
    return SLOT(Ref, b) ? slow(m, link_site) : give_int(m, 0);
}
