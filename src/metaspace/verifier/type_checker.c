/* type_checker.c: verification by type checking (JVMS 4.10.1).
 *
 * The class file declares the frame wherever paths meet. One pass through the code then checks that
 * each path arrives with a frame that is assignable to the declared one. */
#include "verifier.h"

#define FRAME_EXPECTED "Expected stackmap frame at this location."

/* The frame declared for a bci, or NULL. */
static const SavedFrame *stack_map_frame(const Verifier *verifier, int bci)
{
    if ((unsigned)bci >= verifier->method->code_length || !verifier->places[bci].frame)
        return NULL;
    return &ITEMS(SavedFrame, verifier->stack_map)[verifier->places[bci].frame - 1];
}

/* A comparison with a declared frame, and the error if it fails. */
typedef struct FrameMatch {
    Verifier *verifier;
    const char *part;
    const char *headline; /* A format that may show `target`. */
    int target;
} FrameMatch;

static uint32_t match_slot(void *context, int slot, Type declared, Type actual)
{
    const FrameMatch *match = context;
    if (!type_is_assignable(match->verifier, actual, declared))
        type_error(match->verifier, (Mismatch){match->part, slot, actual, declared, NULL, true},
                   match->headline, match->target);
    return declared;
}

static void match_locals(FrameMatch *match, const SavedFrame *declared)
{
    AbstractFrame *frame = &match->verifier->frame;
    match->part = "locals";
    row_combine(&frame->locals, declared->locals, row_save(&frame->locals), match_slot, match);
    if (frame->constructing && !declared->constructing)
        verify_error(match->verifier, "Current frame's flags are not assignable to stack map frame's.",
                     match->headline, match->target);
}

static void match_stack(FrameMatch *match, const SavedFrame *declared)
{
    AbstractFrame *frame = &match->verifier->frame;
    match->part = "stack";
    if (frame->depth == declared->depth)
        row_combine(&frame->stack, declared->stack, row_save(&frame->stack), match_slot, match);
    else
        verify_error(match->verifier, "Current frame's stack size doesn't match stackmap.", match->headline,
                     match->target);
}

static void match_frame(Verifier *verifier, const SavedFrame *declared, const char *headline, int target)
{
    FrameMatch match = {verifier, NULL, headline, target};
    match_locals(&match, declared);
    match_stack(&match, declared);
}

/* The frame that every target of a jump or an exception must have declared. NULL after a fault. */
static const SavedFrame *frame_at_target(Verifier *verifier, int target)
{
    const SavedFrame *declared = stack_map_frame(verifier, target);
    if (UNLIKELY(!declared))
        verify_error(verifier, FRAME_EXPECTED, "Expecting a stackmap frame at branch target %d", target);
    return declared;
}

static void check_jump(Verifier *verifier, int target)
{
    const SavedFrame *declared = frame_at_target(verifier, target);
    if (declared)
        match_frame(verifier, declared, "Inconsistent stackmap frames at branch target %d", target);
}

/* ---- Exception handlers ---- */

#define HANDLER_MISMATCH "Stack map does not match the one at exception handler %d"

/* What does not depend on where the exception comes from: the handler's stack is that one object. */
static void check_handler_stack(Verifier *verifier, const ExceptionHandler *handler)
{
    verifier->bci = handler->handler_pc;
    const SavedFrame *declared = frame_at_target(verifier, handler->handler_pc);
    if (!declared)
        return;
    push_type(verifier, handler_catch_type(verifier, handler));
    match_stack(&(FrameMatch){verifier, NULL, HANDLER_MISMATCH, handler->handler_pc}, declared);
    row_set(&verifier->frame.stack, 0, TYPE_TOP);
    verifier->frame.depth = 0;
}

static bool declare_same_locals(void *context, const ExceptionHandler *first, const ExceptionHandler *second)
{
    const SavedFrame *one = stack_map_frame(context, first->handler_pc);
    const SavedFrame *other = stack_map_frame(context, second->handler_pc);
    return one->locals == other->locals && one->constructing == other->constructing;
}

static bool prepare_handlers(Verifier *verifier)
{
    const Method *method = verifier->method;
    for (int n = 0; n < method->handler_count && !verifier->failed; n++)
        check_handler_stack(verifier, &method->handlers[n]);
    if (verifier->failed)
        return false;
    coverage_build(&verifier->coverage, method, declare_same_locals, verifier);
    verifier->zones.size = 0;
    buffer_extend(&verifier->zones, 2 * sizeof(SavedFrame) * (size_t)verifier->coverage.leaves);
    return true;
}

/* Each zone remembers the locals that its handlers last accepted. Zone 0 has those last offered. */
void check_handler_frames(Verifier *verifier)
{
    const Coverage *coverage = &verifier->coverage;
    if (!coverage->leaves)
        return;
    SavedFrame *accepted = (SavedFrame *)verifier->zones.data;
    SavedFrame now = {row_save(&verifier->frame.locals), 0, 0, verifier->frame.constructing, true};
    if (!verifier->places[verifier->bci].handler_start && memcmp(&accepted[0], &now, sizeof now) == 0)
        return;
    accepted[0] = now;
    for (int zone = coverage_leaf(coverage, verifier->bci); zone; zone /= 2) {
        const Cover *cover = coverage_first(coverage, zone);
        if (!cover || memcmp(&accepted[zone], &now, sizeof now) == 0)
            continue;
        accepted[zone] = now;
        for (; cover && !verifier->failed; cover = cover_next(cover)) {
            int target = verifier->method->handlers[cover->handler].handler_pc;
            match_locals(&(FrameMatch){verifier, NULL, HANDLER_MISMATCH, target},
                         stack_map_frame(verifier, target));
        }
    }
}

/* ---- The pass ---- */

/* A debugging table, but java refuses one whose ranges cut through instructions. */
static bool check_variable_table(Verifier *verifier)
{
    const Method *method = verifier->method;
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(verifier->cls, &walk, "LocalVariableTable")).data;) {
        for (int n = 0; n < read_u2(table.data); n++) {
            LocalVariable variable = local_variable_at(table.data, n);
            int start = variable.start_pc, length = variable.length;
            if (!is_instruction(verifier, start))
                return format_error(verifier, "Illegal local variable table start_pc %d", start);
            if (start + length != method->code_length && !is_instruction(verifier, start + length))
                return format_error(verifier, "Illegal local variable table length %d", length);
        }
    }
    return true;
}

static void check_instruction(Verifier *verifier, const Bytecode *bytecode)
{
    check_handler_frames(verifier);
    if (verifier->failed || !check_operands(verifier, bytecode))
        return;
    apply_rule(verifier, bytecode);
    if (verifier->failed || !bytecode_has_target(bytecode))
        return;
    check_jump(verifier, bytecode->target);
    for (int n = 0; bytecode->cases && n < bytecode->index; n++)
        check_jump(verifier, bytecode_case_target(bytecode, n));
}

void check_types(Verifier *verifier)
{
    const Method *method = verifier->method;
    int argument_slots = enter_method(verifier);
    if (!find_instructions(verifier) || !check_handlers(verifier) || !check_variable_table(verifier) ||
        !read_stack_map(verifier, argument_slots) || !prepare_handlers(verifier))
        return;
    bool reached = true; /* Whether the previous instruction falls through to this one. */
    for (verifier->bci = 0; verifier->bci < method->code_length && !verifier->failed;) {
        const SavedFrame *declared = stack_map_frame(verifier, verifier->bci);
        if (declared) {
            if (reached)
                match_frame(verifier, declared, "Instruction type does not match stack map", 0);
            abstract_frame_restore(&verifier->frame, declared);
            verifier->start_depth = declared->depth;
        } else if (!reached) {
            verify_error(verifier, FRAME_EXPECTED, "Expecting a stack map frame");
        }
        Bytecode bytecode;
        bytecode_decode(method->bytecode, method->code_length, verifier->bci, &bytecode);
        check_instruction(verifier, &bytecode);
        reached = bytecode_falls_through(&bytecode);
        verifier->bci = bytecode.next;
    }
    if (reached)
        verify_error(verifier, BAD_BYTECODE, "Control flow falls through code end");
}
