/* steps.c: counting a run's steps, giving attention to those at which there is a choice, and moving the
 * clock.
 *
 * The scheduler is either *quiet* or *careful*. While it is quiet, the interpreter only counts the program's
 * steps down to the end of a quantum, and the library's do not matter: so intrinsics may run. While it is
 * careful, each step comes here. It is careful only when there is something to choose, and only for as long
 * as it has credit, which bounds the cost of a long run.
 *
 * Nothing here may depend on how code has been translated, or on what opaque code does. */
#include "scheduler.h"

enum {
    QUANTUM = 20000,            /* Of the program's steps. */
    LIBRARY_QUANTUM = 20000000, /* Of the library's, if the program takes none. */
    PROBE = 32,                 /* So many steps after a quantum show whether the thread only spins. */
    LONGEST_WAIT = 500000,      /* A thread that has been ready for so many steps is next. */
    WAIT_STEPS = 20,            /* What a wait counts as, */
    SWITCH_STEPS = 200,         /* and a switch or a yield. */

    STEP_NANOS = 10,
    CLOCK_READ_NANOS = 1000,
    SWITCH_NANOS = 2000,
    SPIN_GROWTH = 64, /* A quantum of spinning lasts this share of all the spinning before it. */

    /* A careful step costs 1. */
    FIRST_CREDIT = 50000,
    MOST_CREDIT = 150000,
    CREDIT_FOR_START = 4000,
    CREDIT_FOR_QUANTUM = 100,
    CREDIT_FOR_WAIT = 10,
    PREEMPTION_COST = 50,
};

uint32_t quiet_accesses[3] = {QUANTUM, LIBRARY_QUANTUM, UINT32_MAX};

static bool is_careful;
static int64_t credit = FIRST_CREDIT;
static uint64_t step_limit = UINT64_MAX;
static uint64_t steps_at_last_look; /* When the library's steps last ran out. */
static uint32_t unseen_steps;       /* In a row, while it is careful. */

static bool is_with_helper;
static uint32_t interrupted_quiet[2]; /* The program's counts meanwhile. */

static struct {
    int steps; /* That are still to be looked at. */
    bool has_polled, has_written;
    int64_t spun; /* The time for which the threads have done nothing but spin. */
} probe;

/* ---- For whom code runs ---- */

/* Goes down the stack until it meets the program or opaque code. A thread of a pool has neither. */
static Behalf behalf_from(StackWalk walk)
{
    Behalf behalf = {.is_seen = true, .is_checked = true};
    for (; walk.method; stack_walk_next(&walk)) {
        Exposure exposure = class_exposure(walk.method->owner);
        if (!behalf.method && exposure != EXPOSURE_CONDUIT)
            behalf.method = walk.method;
        if (exposure == EXPOSURE_PROGRAM) {
            behalf.call = (uintptr_t)walk.method << 16 | (uintptr_t)walk.bci;
            return behalf;
        }
        if (exposure == EXPOSURE_OPAQUE || walk.method->name == vm->clinit_name)
            return (Behalf){.method = behalf.method};
        behalf.is_checked &= exposure == EXPOSURE_CONDUIT || exposure >= EXPOSURE_STEPPED;
    }
    behalf.is_checked = false;
    return behalf;
}

Behalf thread_behalf(const Thread *thread)
{
    return behalf_from(stack_walk_start(thread));
}

Behalf thread_callers_behalf(const Thread *thread)
{
    StackWalk walk = stack_walk_start(thread);
    if (!walk.method || walk.method->name == vm->clinit_name)
        return (Behalf){0};
    stack_walk_next(&walk);
    return walk.method ? behalf_from(walk) : (Behalf){0};
}

StackWalk stack_walk_to_program(StackWalk walk)
{
    for (StackWalk older = walk; older.method; stack_walk_next(&older))
        if (class_exposure(older.method->owner) == EXPOSURE_PROGRAM && !(older.method->traits & TRAIT_HIDDEN))
            return older;
    return walk;
}

/* ---- The pace ---- */

static bool has_choice(void)
{
    return credit > 0 && (ready_count() || choices_may_hold(false));
}

static void start_quantum(void)
{
    quiet_accesses[QUIET_PROGRAM] = QUANTUM;
    quiet_accesses[QUIET_LIBRARY] = LIBRARY_QUANTUM;
}

/* The part of a quantum that is cut short takes no time. So how much a thread has done by itself, which may
 * hang on something like the name of a temporary file, seldom shows afterwards. */
void steps_set_pace(void)
{
    bool was_careful = is_careful;
    if (is_with_helper || (is_careful = probe.steps || has_choice()) == was_careful)
        return;
    if (is_careful)
        quiet_accesses[QUIET_PROGRAM] = quiet_accesses[QUIET_LIBRARY] = 0;
    else
        start_quantum();
}

static void earn(int64_t amount)
{
    credit = MIN(credit + amount, MOST_CREDIT);
}

static void count_steps(Thread *thread, uint64_t count)
{
    scheduler.steps += count;
    if (UNLIKELY(scheduler.steps > step_limit))
        standstill_end_at_limit(thread, step_limit);
}

void steps_begin(uint64_t limit)
{
    step_limit = limit ? limit : UINT64_MAX;
    scheduler.steps = 0;
    credit = FIRST_CREDIT;
    probe.steps = 0;
    is_careful = false;
    start_quantum();
    steps_set_pace();
}

void steps_note_start(void)
{
    if (!is_with_helper)
        earn(CREDIT_FOR_START);
    steps_set_pace();
}

void steps_resume(Thread *thread, bool switched)
{
    if (thread_is_helper(thread)) {
        if (!is_with_helper)
            memcpy(interrupted_quiet, quiet_accesses, sizeof interrupted_quiet);
        is_with_helper = true;
        start_quantum();
        return;
    }
    if (is_with_helper)
        memcpy(quiet_accesses, interrupted_quiet, sizeof interrupted_quiet);
    is_with_helper = false;
    count_steps(thread, switched ? SWITCH_STEPS : 0);
    if (switched)
        turns_pass_time(SWITCH_NANOS);
    steps_set_pace();
}

/* ---- Choosing ---- */

/* Without credit the threads go round in order. So that is how a thread that has been passed over for too
 * long gets a whole quantum. */
static void keep_fair(void)
{
    if (ready_count() && scheduler.steps - ready_turn(0)->ready_since > LONGEST_WAIT)
        credit = MIN(credit, -CREDIT_FOR_QUANTUM * (int64_t)ready_count());
}

Turn *steps_pick_successor(Chooser *last)
{
    scheduler.steps += WAIT_STEPS;
    keep_fair();
    if (credit > 0)
        return choose_successor(last);
    earn(CREDIT_FOR_WAIT);
    return ready_turn(0);
}

static void go_round(Thread *thread, const char *reason)
{
    turn_pass(thread, ready_count() ? ready_turn(0) : thread->life->turn, reason);
}

/* The head of a loop only helps to tell that a thread spins, since no other thread could see a switch there.
 * So a loop over local variables can take any number of turns, and leave the schedule as it is. */
static void make_choice(Thread *thread, bool in_program, Deed deed)
{
    Turn *turn = thread->life->turn;
    turn->idle_steps = deed == DEED_WRITE ? 0 : turn->idle_steps + 1;
    bool yields = deed == DEED_YIELD || turn->idle_steps > choices_spin_limit();
    if (deed == DEED_LOOP && !yields)
        return;
    credit -= deed == DEED_LOOP ? turn->idle_steps : 1;
    if (yields)
        turn->idle_steps = 0;
    turns_pass_time(STEP_NANOS);
    keep_fair();
    Choice choice = choose_at_step(thread, in_program, yields, deed == DEED_CLOCK);
    turn->has_written = deed == DEED_WRITE || deed == DEED_UPDATE;
    if (choice.next != turn)
        credit -= PREEMPTION_COST;
    if (choice.hold)
        turn_hold_up(thread, choice.hold);
    else if (choice.next != turn || yields)
        turn_pass(thread, choice.next, yields ? "yields" : "is preempted");
}

/* ---- Time ---- */

/* While the threads only spin, time goes ever faster, but never beyond the next deadline. */
static void finish_probe(void)
{
    probe.spun = probe.has_polled && !probe.has_written ? probe.spun + (int64_t)QUANTUM * STEP_NANOS : 0;
    int64_t extra = MIN(probe.spun / SPIN_GROWTH, timeout_of_millis(60000));
    if (ready_count())
        extra = MIN(extra, timeout_of_millis(1000));
    probe.spun += extra;
    turns_pass_time(MAX(MIN(extra, scheduler.next_deadline - virtual_nanos), 0));
}

static void examine(Deed deed)
{
    probe.has_polled |= deed == DEED_POLL || deed == DEED_YIELD;
    probe.has_written |= deed == DEED_WRITE || deed == DEED_UPDATE;
    if (--probe.steps == 0)
        finish_probe();
}

static void end_quantum(Thread *thread)
{
    count_steps(thread, QUANTUM);
    turns_pass_time((int64_t)QUANTUM * STEP_NANOS);
    earn(CREDIT_FOR_QUANTUM);
    probe.steps = PROBE;
    probe.has_polled = probe.has_written = false;
    steps_set_pace();
    go_round(thread, "is preempted");
}

/* The library has run for long with no step that counts. It may be spinning, or be in a loop for ever. How
 * many steps it takes depends on the intrinsics, so this changes nothing unless another thread is waiting. */
static void end_library_quantum(Thread *thread)
{
    static uint32_t quiet_at_last_look;
    bool is_alone =
        scheduler.steps == steps_at_last_look && quiet_accesses[QUIET_PROGRAM] == quiet_at_last_look;
    if (is_alone)
        count_steps(thread, LIBRARY_QUANTUM);
    steps_at_last_look = scheduler.steps;
    quiet_at_last_look = quiet_accesses[QUIET_PROGRAM];
    if (is_alone && (ready_count() || scheduler.next_deadline != FOREVER)) {
        turns_pass_time((int64_t)LIBRARY_QUANTUM * STEP_NANOS);
        go_round(thread, "is preempted");
        steps_set_pace();
    }
}

/* ---- Steps ---- */

/* The first step in each call of the library is as much the program's as one in its own code. That is where a
 * pair of safe calls goes wrong. `call` is as in Behalf. */
static void take_careful_step(Thread *thread, bool in_program, uintptr_t call, Deed deed)
{
    Turn *turn = thread->life->turn;
    in_program |= call && call != turn->last_call;
    turn->last_call = call;
    unseen_steps = 0;
    count_steps(thread, 1);
    if (probe.steps)
        examine(deed);
    if (has_choice()) {
        make_choice(thread, in_program, deed);
    } else if (deed == DEED_YIELD) {
        go_round(thread, "yields");
    }
    steps_set_pace();
}

/* A yield is worth many steps, since the thread is waiting for something. */
static void yield_quietly(Thread *thread)
{
    uint32_t *quiet = &quiet_accesses[QUIET_PROGRAM];
    *quiet -= MIN(*quiet, SWITCH_STEPS);
    if (!is_careful && !*quiet)
        end_quantum(thread);
    else
        go_round(thread, "yields");
}

static void take_step(Thread *thread, int counter, Deed deed, bool is_sync)
{
    Behalf behalf = {.is_seen = counter == QUIET_PROGRAM};
    if (is_careful && !is_with_helper && counter == QUIET_LIBRARY)
        behalf = is_sync ? thread_callers_behalf(thread) : thread_behalf(thread);
    if (quiet_accesses[counter] && deed != DEED_YIELD) {
        quiet_accesses[counter]--;
    } else if (counter == QUIET_UNSEEN && deed != DEED_YIELD) {
        quiet_accesses[counter] = UINT32_MAX;
    } else if (is_with_helper) {
        turns_pass_time(deed == DEED_YIELD ? SWITCH_NANOS : QUANTUM * STEP_NANOS);
        turn_pass(thread, NULL, NULL);
    } else if (is_careful && behalf.is_seen) {
        take_careful_step(thread, counter == QUIET_PROGRAM, behalf.call, deed);
    } else if (deed == DEED_YIELD) {
        if (is_careful)
            turns_pass_time(SWITCH_NANOS);
        yield_quietly(thread);
    } else if (counter == QUIET_PROGRAM) {
        end_quantum(thread);
    } else if (!is_careful || ++unseen_steps % LIBRARY_QUANTUM == 0) {
        quiet_accesses[QUIET_LIBRARY] = is_careful ? 0 : LIBRARY_QUANTUM;
        end_library_quantum(thread);
    }
}

void schedule_step(Thread *thread, int counter, Deed deed)
{
    take_step(thread, counter, deed, false);
}

void schedule_sync_step(Thread *thread, Deed deed)
{
    const Method *method = stack_walk_start(thread).method;
    bool in_program = method && class_exposure(method->owner) == EXPOSURE_PROGRAM;
    take_step(thread, in_program ? QUIET_PROGRAM : QUIET_LIBRARY, deed, true);
}

/* Opaque code reads the clock for its own statistics, as when it loads a class, and that takes no time. */
void schedule_read_clock(Thread *thread)
{
    probe.has_polled = true;
    if (is_with_helper || !thread_callers_behalf(thread).is_seen)
        return;
    turns_pass_time(CLOCK_READ_NANOS);
    if (is_careful)
        take_careful_step(thread, false, 0, DEED_CLOCK);
    else if (credit > 0 && choices_may_hold(true))
        make_choice(thread, false, DEED_CLOCK);
    steps_set_pace();
}
