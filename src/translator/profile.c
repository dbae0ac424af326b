/* profile.c: the counters that find hot code, and what the hot translation learns from earlier ones. */
#include "cjvm/runtime/options.h"
#include "translator.h"

/* The threshold is reached by filling a counter FILLS times (see heat_up). A method is quick for the first of
 * those, and warm for the rest. */
enum { DEFAULT_THRESHOLD = 1200, FILLS = 8, QUICK_FILLS = 2 };
enum { FREQUENT_ARRIVALS = 200 };

void emit_counter(Translator *t, int bci)
{
    size_t threshold = options.hot_threshold ? options.hot_threshold : DEFAULT_THRESHOLD;
    int fills = threshold < FILLS ? 1 : t->effort == EFFORT_WARM ? FILLS - QUICK_FILLS : QUICK_FILLS;
    uint32_t hash = (uint32_t)(meta_encode(t->method) + bci) * 0x9e3779b1U;
    /* At least 2, so that a frame that has just changed over gets somewhere before it changes again. */
    int full = (int)MIN(MAX(threshold / FILLS, 2), UINT16_MAX);
    emit(t, OP_count, bci, fills, full)->instruction.d = (hash >> 16) % HEAT_COUNTERS;
}

/* Whether a call of `code` says more than the one noted so far: a site that has seen several targets in any
 * translation is not worth a guard. */
static bool tells_of_receivers(const Code *code, Op op, const Note *note)
{
    if (op == OP_invoke_virtual || op == OP_invoke_interface)
        return code->effort != EFFORT_HOT && !code->lacks_caches; /* Or it may have started so. */
    return !note->profile && (op == OP_invoke_virtual_cached || op == OP_invoke_interface_cached);
}

void gather_profile(Body *body)
{
    for (const Code *code = body->method->code; code; code = code->previous) {
        body->tallied |= code->effort == EFFORT_WARM;
        for (uint32_t i = 0; i < code->instruction_count; i++) {
            const Instruction *instruction = &code->instructions[i];
            Op op = __atomic_load_n(&instruction->op, __ATOMIC_ACQUIRE);
            if (code->sites[i].scope != 0)
                continue;
            Note *note = &body->notes[code->sites[i].bci];
            if (op == OP_tally) {
                *(instruction->a ? &note->fall_throughs : &note->arrivals) +=
                    (uint32_t)__atomic_load_n(&instruction->b, __ATOMIC_RELAXED);
            } else if (tells_of_receivers(code, op, note)) {
                note->profile = instruction;
            }
        }
    }
}

void tally_block(Translator *t, int bci)
{
    if (t->effort == EFFORT_WARM)
        emit(t, OP_tally, false, 0, 0);
    t->body->arrivals = t->body->notes[bci].arrivals;
}

void tally_branch(Translator *t, Draft *branch)
{
    Body *body = t->body;
    uint32_t fall_throughs = body->notes[t->at.bci].fall_throughs;
    branch->mostly_taken = fall_throughs < body->arrivals / 2;
    body->arrivals = fall_throughs;
    if (t->effort == EFFORT_WARM)
        emit(t, OP_tally, true, 0, 0);
}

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
