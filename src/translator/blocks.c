/* blocks.c: the order in which a method's bytecode is translated.
 *
 * Blocks go in the order of the bytecode, but only once some path has reached them, because that path
 * tells the depth of the operand stack. So code that cannot run, which an old class file's verifier
 * never looks at, is never translated. */
#include "../interpreter/accesses.h"
#include "cjvm/runtime/options.h"
#include "translator.h"

/* Loops that have their test at the bottom are passed over once for each level of nesting. */
enum { MOST_PASSES = 16 };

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

static void jump_to(Translator *t, int bci)
{
    settle_range(t, t->body->stack, t->top);
    emit(t, jumps_back(t, bci) ? OP_loop : OP_jump, label_for(t, bci), 0, 0);
    t->reachable = false;
}

void go_to(Translator *t, int bci)
{
    if (starts_block(t, bci) || jumps_back(t, bci))
        jump_to(t, bci);
    else
        t->at.next = bci;
}

/* A running loop can change over to warm or hot code. */
static void begin_loop(Translator *t, int bci)
{
    const Note *note = &t->body->notes[bci];
    if (t->effort >= EFFORT_WARM && !(note->flags & NOTE_HANDLER) && (note->arrivals || !t->body->has_traps))
        entry_add(t, bci, note->label);
    if (t->effort != EFFORT_HOT && !options.literal)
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
    t->top_before = t->top;
    facts_forget_since(t, body->start_time);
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

/* A block that has only one way in here may have others in the method. The collector goes by all of them, and
 * so may no longer take a local for a reference, although an operand is a copy of it. */
static void pass_into_block(Translator *t, int bci)
{
    Body *body = t->body;
    for (int slot = body->stack; slot < t->top && may_wait(t, slot); slot++) {
        const Operand *operand = &t->slots[slot];
        if (operand->where == VALUE_COPY && operand->source >= body->base && operand->source < body->stack)
            settle(t, slot);
    }
    body->arrivals = body->notes[bci].arrivals;
}

/* A frame whose code is taken back may go on at any bytecode. */
static void begin_literal_bytecode(Translator *t)
{
    entry_add(t, t->at.bci, label_to(t, ITEM_COUNT(Draft, t->drafts)));
    emit_report(t, EVENT_BYTECODE, t->top);
}

/* Under a seed. Code that reports has just emitted an instruction that can stop here. */
static void mark_step(Translator *t, bool starts_loop)
{
    Method *method = t->body->method;
    Mark marks = access_marks(method, &t->at, starts_loop);
    if (t->reports) {
        draft_at(t, ITEM_COUNT(Draft, t->drafts) - 1)->instruction.b = marks;
        return;
    }
    if ((marks || t->effort != EFFORT_HOT) && access_needs_operands(method, &t->at))
        settle_range(t, t->top - bytecode_stack_effect(&t->at, &method->owner->pool).pops, t->top);
    if (marks)
        emit(t, OP_report_access, t->top, marks, 0)->instruction.d =
            quiet_counter_of(class_exposure(method->owner));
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
        if (UNLIKELY(options.seeded))
            mark_step(t, note->flags & NOTE_LOOP);
        translate_bytecode(t);
        if (t->effort == EFFORT_LITERAL && ITEM_COUNT(Draft, t->drafts) == before)
            emit(t, OP_nop, 0, 0, 0);
        int next = t->at.next;
        if (!t->reachable || (body->notes[next].flags & (NOTE_TARGET | NOTE_DONE)) != NOTE_TARGET)
            continue;
        if (starts_block(t, next)) {
            settle_range(t, body->stack, t->top);
            label_for(t, next);
            begin_block(t, next);
        } else {
            pass_into_block(t, next);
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

/* A loop may have been running since before there were tallies, so that no path to it seems to have run. */
static void reach_running_loops(Translator *t)
{
    Body *body = t->body;
    for (int bci = 0; bci < body->method->code_length; bci++) {
        const Note *note = &body->notes[bci];
        if (note->flags & NOTE_LOOP && note->arrivals && !note->label) {
            t->top = body->stack + note->depth;
            label_for(t, bci);
        }
    }
}

void translate_body(Translator *t)
{
    Body *body = t->body;
    t->top = body->stack;
    t->reachable = true;
    body->start_time = t->time;
    if (body->notes[0].flags & NOTE_TARGET) {
        label_for(t, 0);
        begin_block(t, 0);
    } else {
        t->at.bci = 0;
        t->top_before = t->top;
        facts_forget_since(t, body->start_time);
        tally_block(t, 0);
    }
    sweep(t, translate_run(t, 0));
    if (body->has_traps && !body->caller)
        reach_running_loops(t);
    sweep_reached(t);
    reach_handlers(t);
}
