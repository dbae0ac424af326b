/* profile.c: the counters that find hot code, and what the hot translation learns from earlier ones. */
#include "cjvm/runtime/options.h"
#include "translator.h"

/* The threshold is reached by filling a counter FILLS times (see heat_up). A method is quick for the first of
 * those, and warm for the rest. */
enum { DEFAULT_THRESHOLD = 1200, FILLS = 8, QUICK_FILLS = 2 };
enum { FREQUENT_ARRIVALS = 200 };
/* A trap brings another translation once it has been sprung as often as the threshold divided by this. */
enum { THRESHOLD_PER_SPRING = 30 };

static size_t hot_threshold(void)
{
    return options.hot_threshold ? options.hot_threshold : DEFAULT_THRESHOLD;
}

uint16_t heat_counter_of(const Method *method, int bci)
{
    uint32_t hash = (uint32_t)(meta_encode(method) + bci) * 0x9e3779b1U;
    return (hash >> 16) % HEAT_COUNTERS;
}

void emit_counter(Translator *t, int bci)
{
    size_t threshold = hot_threshold();
    int fills = threshold < FILLS ? 1 : t->effort == EFFORT_WARM ? FILLS - QUICK_FILLS : QUICK_FILLS;
    /* At least 2, so that a frame that has just changed over gets somewhere before it changes again. */
    int full = (int)MIN(MAX(threshold / FILLS, 2), UINT16_MAX);
    emit(t, OP_count, bci, fills, full)->instruction.d = heat_counter_of(t->method, bci);
}

/* ---- Tallies ---- */

static void note_tally(Note *note, const Instruction *tally)
{
    uint32_t count = (uint32_t)__atomic_load_n(&tally->b, __ATOMIC_RELAXED);
    if (tally->op == OP_tally_branch) {
        note->fall_throughs = count;
        note->flags |= __atomic_load_n(&tally->c, __ATOMIC_RELAXED) ? NOTE_TRAPPED : 0;
    } else {
        note->arrivals = count;
        note->depth = tally->d;
    }
}

void gather_profile(Body *body)
{
    const Code *code = method_profiling_code(body->method);
    body->tallied = code && code->effort == EFFORT_WARM;
    for (uint32_t i = 0; body->tallied && i < code->instruction_count; i++) {
        const Instruction *instruction = &code->instructions[i];
        Note *note = &body->notes[code->sites[i].bci];
        Op op = __atomic_load_n(&instruction->op, __ATOMIC_ACQUIRE);
        if (op == OP_tally_block || op == OP_tally_branch)
            note_tally(note, instruction);
        else if (op == OP_tally_receiver)
            note->receivers = meta_decode(instruction->c);
    }
}

void tally_block(Translator *t, int bci)
{
    Body *body = t->body;
    if (t->effort == EFFORT_WARM)
        emit(t, OP_tally_block, 0, 0, 0)->instruction.d = (uint16_t)(t->top - body->stack);
    body->arrivals = body->notes[bci].arrivals;
    if (body->has_traps && !body->arrivals) {
        body->notes[bci].flags |= NOTE_DONE;
        emit_trap(t, true);
    }
}

void tally_branch(Translator *t, int bci, Draft *branch)
{
    Body *body = t->body;
    uint32_t fall_throughs = body->notes[bci].fall_throughs;
    if (branch)
        branch->mostly_taken = fall_throughs < body->arrivals / 2;
    body->arrivals = fall_throughs;
    if (t->effort == EFFORT_WARM)
        emit(t, OP_tally_branch, 0, 0, 0)->site.bci = (uint16_t)bci;
}

void tally_receiver(Translator *t, int slot)
{
    if (t->effort == EFFORT_WARM)
        emit(t, OP_tally_receiver, 0, source_of(t, slot),
             meta_encode(arena_alloc(t->arena, sizeof(Receivers))));
}

/* A branch that closes a loop keeps both ways. A frame that has come into the middle of a block has not been
 * counted at its start, so the tallies may hide that a branch was taken. Its trap then says so. */
Ways branch_ways(const Body *body, const Bytecode *branch, uint32_t arrivals)
{
    const Note *note = &body->notes[branch->bci];
    if (!body->has_traps || !arrivals || note->flags & NOTE_TRAPPED || branch->target <= branch->bci)
        return BOTH_WAYS;
    if (note->fall_throughs >= arrivals || !body->notes[branch->target].arrivals)
        return NEVER_TAKEN;
    return note->fall_throughs ? BOTH_WAYS : ALWAYS_TAKEN;
}

/* ---- Traps ---- */

void emit_trap(Translator *t, bool at_block)
{
    emit(t, OP_trap, at_block, (int)MAX(hot_threshold() / THRESHOLD_PER_SPRING, 1), 0);
    t->reachable &= t->setting_aside;
}

int label_of_trap(Translator *t)
{
    int label = label_new(t);
    t->setting_aside = true;
    label_place(t, label);
    emit_trap(t, false);
    t->setting_aside = false;
    return label;
}

/* ---- How often the present bytecode runs ---- */

bool is_rare(const Translator *t)
{
    for (const Body *body = t->body; body; body = body->caller)
        if (body->tallied && !body->arrivals)
            return true;
    return false;
}

bool is_frequent(const Translator *t)
{
    for (const Body *body = t->body; body; body = body->caller)
        if (body->arrivals < FREQUENT_ARRIVALS)
            return false;
    return true;
}
