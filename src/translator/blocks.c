/* blocks.c: the order in which a method's bytecode is translated.
 *
 * Blocks go in the order of the bytecode, but only once some path has reached them, because that path
 * tells the depth of the operand stack. So code that cannot run, which an old class file's verifier
 * never looks at, is never translated. */
#include "translator.h"

/* Loops that have their test at the bottom are passed over once for each level of nesting. */
enum { MOST_PASSES = 16 };

/* ---- The survey ---- */

/* Such a goto is translated as the return itself, which keeps `return a < b` cheap. */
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

static void survey(const Translator *t, Body *body)
{
    const Method *method = body->method;
    Bytecode at;
    for (int bci = 0; bytecode_decode(method->bytecode, method->code_length, bci, &at); bci = at.next) {
        if ((at.opcode >= BC_istore && at.opcode <= BC_astore) || at.opcode == BC_iinc) {
            bool wide = at.opcode == BC_lstore || at.opcode == BC_dstore;
            body->stored |= (uint64_t)1 << MIN(at.index, 63) | (uint64_t)1 << MIN(at.index + wide, 63);
        } else if (at.opcode == BC_monitorenter || at.opcode == BC_monitorexit) {
            body->has_monitors = true;
        } else if ((at.opcode >= BC_ireturn && at.opcode <= BC_return) || jumps_to_return(t, method, &at)) {
            body->return_count++;
        } else if (bytecode_has_target(&at)) {
            note_target(body, bci, at.target);
            for (int i = 0; at.cases && i < at.index; i++)
                note_target(body, bci, bytecode_case_target(&at, i));
        }
    }
    for (int i = 0; i < method->handler_count; i++)
        note_target(body, -1, method->handlers[i].handler_pc);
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
    survey(t, body);
    if (t->effort == EFFORT_HOT)
        gather_profile(body);
}

void body_end(Body *body)
{
    free(body->notes);
    buffer_free(&body->reached);
    if (body->zone_has_code) {
        coverage_free(&body->coverage);
        free(body->zone_has_code);
        buffer_free(&body->zones);
    }
}

/* ---- Labels ---- */

int label_for(Translator *t, int bci)
{
    Note *note = &t->body->notes[bci];
    if (!note->label) {
        note->label = label_new(t);
        note->depth = (uint16_t)(t->top - t->body->stack);
        buffer_append(&t->body->reached, &bci, sizeof bci);
        t->body->blocks_to_do++;
    }
    return note->label;
}

void jump_to(Translator *t, int bci)
{
    settle_range(t, t->body->stack, t->top);
    emit(t, jumps_back(t, bci) ? OP_loop : OP_jump, label_for(t, bci), 0, 0);
    t->reachable = false;
}

/* Hot code knows nothing of a loop that has never run, so that keeps its counter and its chance of
 * another translation. */
static void begin_loop(Translator *t, int bci)
{
    const Note *note = &t->body->notes[bci];
    if (t->effort >= EFFORT_WARM && !(note->flags & NOTE_HANDLER))
        entry_add(t, bci, note->label);
    if (t->counts_loops && !note->arrivals)
        emit_counter(t, bci);
}

static void begin_block(Translator *t, int bci)
{
    Body *body = t->body;
    const Note *note = &body->notes[bci];
    t->top = body->stack + note->depth;
    for (int slot = body->stack; slot < t->top && may_wait(t, slot); slot++)
        set_operand(t, slot, (Operand){0});
    label_place(t, note->label);
    body->blocks_to_do--;
    t->reachable = true;
    t->at.bci = bci;
    if (note->flags & NOTE_LOOP && !body->caller)
        begin_loop(t, bci);
    tally_block(t, bci);
}

void move_to(Translator *t, int bci)
{
    Body *body = t->body;
    bytecode_decode(body->method->bytecode, body->method->code_length, bci, &t->at);
    t->top_before = t->top;
    for (int zone = coverage_leaf(&body->coverage, bci); zone && !body->zone_has_code[zone]; zone /= 2) {
        body->zone_has_code[zone] = true;
        if (coverage_first(&body->coverage, zone))
            buffer_append(&body->zones, &zone, sizeof zone);
    }
}

/* A frame whose code is taken back may go on at any bytecode. */
static void begin_literal_bytecode(Translator *t)
{
    entry_add(t, t->at.bci, label_to(t, ITEM_COUNT(Draft, t->drafts)));
    emit_report(t, EVENT_BYTECODE, t->top);
}

/* Translates from bci for as long as control falls through. Returns the bci where that ended. */
static int translate_run(Translator *t, int bci)
{
    Body *body = t->body;
    for (; t->reachable; bci = t->at.next) {
        Note *note = &body->notes[bci];
        move_to(t, bci);
        if (note->flags & NOTE_DONE) {
            jump_to(t, bci);
            return bci;
        }
        note->flags |= NOTE_DONE;
        size_t before = ITEM_COUNT(Draft, t->drafts) + t->reports;
        if (t->effort == EFFORT_LITERAL)
            begin_literal_bytecode(t);
        translate_bytecode(t);
        if (t->effort == EFFORT_LITERAL && ITEM_COUNT(Draft, t->drafts) == before)
            emit(t, OP_nop, 0, 0, 0);
        if (t->reachable && (body->notes[t->at.next].flags & (NOTE_TARGET | NOTE_DONE)) == NOTE_TARGET) {
            settle_range(t, body->stack, t->top);
            label_for(t, t->at.next);
            begin_block(t, t->at.next);
        }
    }
    return bci;
}

/* Translates the blocks that have been reached, from bci up to one that is done already. Going on
 * across code that nothing has reached only keeps blocks in order, so that is not tried for ever. */
static void sweep(Translator *t, int bci)
{
    Body *body = t->body;
    while (body->blocks_to_do && bci < body->method->code_length && !(body->notes[bci].flags & NOTE_DONE)) {
        if (body->notes[bci].label) {
            begin_block(t, bci);
            bci = translate_run(t, bci);
        } else if (body->notes[bci].passes < MOST_PASSES) {
            body->notes[bci++].passes++;
        } else {
            return;
        }
    }
}

static void sweep_reached(Translator *t)
{
    Buffer *reached = &t->body->reached;
    for (size_t i = 0; i < ITEM_COUNT(int, *reached); i++)
        sweep(t, ITEMS(int, *reached)[i]);
    reached->size = 0;
}

static void reach_handler(Translator *t, int bci)
{
    Note *note = &t->body->notes[bci];
    if (note->flags & NOTE_HANDLER)
        return;
    note->flags |= NOTE_HANDLER;
    t->top = t->body->stack + 1;
    int label = label_for(t, bci);
    if (t->effort != EFFORT_LITERAL)
        entry_add(t, bci, label);
    sweep_reached(t);
}

/* Reaches each handler that protects some translated code, that of other handlers included. */
static void reach_handlers(Translator *t)
{
    Body *body = t->body;
    for (size_t i = 0; i < ITEM_COUNT(int, body->zones); i++)
        for (const Cover *cover = coverage_first(&body->coverage, ITEMS(int, body->zones)[i]); cover;
             cover = cover_next(cover))
            reach_handler(t, body->method->handlers[cover->handler].handler_pc);
}

void translate_body(Translator *t)
{
    Body *body = t->body;
    t->top = body->stack;
    t->reachable = true;
    if (body->notes[0].flags & NOTE_TARGET) {
        label_for(t, 0);
        begin_block(t, 0);
    } else {
        t->at.bci = 0;
        tally_block(t, 0);
    }
    sweep(t, translate_run(t, 0));
    sweep_reached(t);
    reach_handlers(t);
}
