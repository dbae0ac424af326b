/* survey.c: a look over a method's bytecode before it is translated, for its blocks and for what it stores.
 *
 * For hot code the survey passes over what has never run, and counts the ways into each block. A block with
 * only one is no join, so values go on waiting across its start, and facts go on holding. */
#include "translator.h"

/* A goto whose target is a return is translated as that return, which keeps `return a < b` cheap. */
bool jumps_to_return(const Translator *t, const Method *method, const Bytecode *bytecode)
{
    return bytecode->opcode == BC_goto && t->effort != EFFORT_LITERAL &&
           (unsigned)bytecode->target < method->code_length &&
           method->bytecode[bytecode->target] >= BC_ireturn &&
           method->bytecode[bytecode->target] <= BC_return;
}

static void note_target(Body *body, int from, int bci)
{
    if ((unsigned)bci < body->method->code_length)
        body->notes[bci].flags |= bci <= from ? NOTE_TARGET | NOTE_LOOP : NOTE_TARGET;
}

static void note_stores(Body *body, const Bytecode *at)
{
    if ((at->opcode >= BC_istore && at->opcode <= BC_astore) || at->opcode == BC_iinc) {
        bool wide = at->opcode == BC_lstore || at->opcode == BC_dstore;
        body->stored |= (uint64_t)1 << MIN(at->index, 63) | (uint64_t)1 << MIN(at->index + wide, 63);
    }
}

static bool returns(const Translator *t, const Method *method, const Bytecode *at)
{
    return (at->opcode >= BC_ireturn && at->opcode <= BC_return) || jumps_to_return(t, method, at);
}

static void find_blocks(const Translator *t, Body *body)
{
    const Method *method = body->method;
    Bytecode at;
    for (int bci = 0; bytecode_decode(method->bytecode, method->code_length, bci, &at); bci = at.next) {
        if (at.opcode == BC_monitorenter || at.opcode == BC_monitorexit) {
            body->has_monitors = true;
        } else if (bytecode_has_target(&at) && !jumps_to_return(t, method, &at)) {
            note_target(body, bci, at.target);
            for (int i = 0; at.cases && i < at.index; i++)
                note_target(body, bci, bytecode_case_target(&at, i));
        }
    }
    for (int i = 0; i < method->handler_count; i++) {
        note_target(body, -1, method->handlers[i].handler_pc);
        body->notes[method->handlers[i].handler_pc].flags |= NOTE_JOINS;
    }
}

/* ---- The paths that hot code will have ---- */

/* A way in is `alone` if nothing else is translated from where it starts. */
static void note_way_in(Body *body, int bci, bool alone)
{
    if ((unsigned)bci >= body->method->code_length)
        return;
    Note *note = &body->notes[bci];
    note->flags |= alone && !(note->flags & (NOTE_ENTERED | NOTE_LOOP)) ? NOTE_ENTERED : NOTE_JOINS;
}

/* Notes where control goes from a bytecode, and says whether it goes on to the next. */
static bool note_ways_out(const Translator *t, Body *body, const Bytecode *at, uint32_t *arrivals)
{
    if (returns(t, body->method, at)) {
        body->return_count++;
        return false;
    }
    if (!bytecode_has_target(at))
        return bytecode_falls_through(at);
    for (int i = 0; at->cases && i < at->index; i++)
        note_way_in(body, bytecode_case_target(at, i), false);
    if (!bytecode_falls_through(at)) {
        note_way_in(body, at->target, at->opcode == BC_goto);
        return false;
    }
    Ways ways = branch_ways(body, at, *arrivals);
    if (ways != NEVER_TAKEN)
        note_way_in(body, at->target, ways == ALWAYS_TAKEN);
    *arrivals = body->notes[at->bci].fall_throughs;
    return ways != ALWAYS_TAKEN;
}

static void follow_paths(const Translator *t, Body *body)
{
    const Method *method = body->method;
    uint32_t arrivals = 0;
    bool runs = true;
    Bytecode at;
    for (int bci = 0; bytecode_decode(method->bytecode, method->code_length, bci, &at); bci = at.next) {
        Note *note = &body->notes[bci];
        if (bci == 0 || note->flags & NOTE_TARGET) {
            if (runs)
                note_way_in(body, bci, true);
            arrivals = note->arrivals;
            runs = arrivals || !body->has_traps;
            if (!runs || note->flags & NOTE_LOOP)
                note->flags |= NOTE_JOINS;
        }
        if (runs) {
            body->size += at.next - bci;
            note_stores(body, &at);
            runs = note_ways_out(t, body, &at, &arrivals);
        }
    }
}

void body_begin(Translator *t, Body *body, Method *method, int base)
{
    *body = (Body){.method = method, .caller = t->body, .base = base, .stack = base + method->max_locals};
    if (!method->bytecode) {
        body->stack = base + method->argument_slots;
        return;
    }
    body->notes = checked_calloc(method->code_length + 1, sizeof(Note));
    if (method->handler_count) {
        coverage_build(&body->coverage, method, NULL, NULL);
        body->zone_has_code = checked_calloc(2 * (size_t)body->coverage.leaves, sizeof(bool));
    }
    find_blocks(t, body);
    if (t->effort == EFFORT_HOT) {
        gather_profile(body);
        body->has_traps = t->may_trap && body->tallied;
        follow_paths(t, body);
    }
}

void body_end(Body *body)
{
    free(body->notes);
    free(body->facts);
    buffer_free(&body->reached);
    if (body->zone_has_code) {
        coverage_free(&body->coverage);
        free(body->zone_has_code);
        buffer_free(&body->zones);
    }
}
