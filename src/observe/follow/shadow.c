/* shadow.c: comparing a thread's frames with what they were at its last stop.
 *
 * A watched frame cannot change or end without a stop. So the newest one that is still there is an anchor:
 * all below it is as it was, and a step costs the same at any depth. */
#include "follow.h"

#include "cjvm/interpreter/debugging.h"

static Buffer fresh;  /* A StackWalk for each frame above the anchor, from the newest. */
static Buffer popped; /* Activations, kept until the next step. */

static uint32_t depth_of(const StackWalk *walk)
{
    return (uint32_t)(walk->bottom - walk->frame);
}

static bool is_shown(const StackWalk *walk)
{
    if (method_notes(walk->method)->is_watched)
        return true;
    const Frame *caller = walk->frame + 1;
    return !walk->method->bytecode && !(walk->method->traits & (TRAIT_HIDDEN | TRAIT_POLYMORPHIC)) &&
           caller != walk->bottom && caller->code && method_notes(caller->code->method)->is_watched;
}

bool top_frame_is_shown(const Thread *thread)
{
    StackWalk top = stack_walk_current(thread);
    return top.method && is_shown(&top);
}

static bool is_shadow_of(const Activation *frame, const StackWalk *walk)
{
    return !frame->is_leaving && frame->depth == depth_of(walk) && frame->notes->method == walk->method;
}

bool shadow_top_is_gone(const Thread *thread, const Strand *strand)
{
    const Activation *top = strand_top(strand);
    StackWalk walk = stack_walk_current(thread);
    while (walk.method && depth_of(&walk) > top->depth)
        stack_walk_next(&walk);
    return !walk.method || !is_shadow_of(top, &walk);
}

/* ---- One frame ---- */

/* The arguments of a call in progress belong to the callee. */
static int slots_in_use(const Thread *thread, const Activation *frame, const StackWalk *walk, int count)
{
    if (frame->is_unwinding)
        return local_count(walk->method);
    if (walk->frame == thread->frames.top)
        return count;
    return MAX(local_count(walk->method), MIN(count, (int)(walk->frame[-1].locals - walk->frame->locals)));
}

static Value read_slot(StackWalk *walk, int slot, char type)
{
    Slot halves[] = {activation_local(walk, slot),
                     type_slots(type) == 2 ? activation_local(walk, slot + 1) : 0};
    return slot_load(halves, type);
}

static void read_frame(const Thread *thread, Activation *frame, StackWalk *walk)
{
    frame->bci = walk->bci;
    const SlotLayout *layout = method_layout(frame->notes, walk->bci);
    int count = slots_in_use(thread, frame, walk, layout->count);
    frame->has_dropped = false;
    for (int slot = count; slot < frame->count; slot++)
        frame->has_dropped |= frame->cells[slot].type == 'L';
    for (int slot = 0; slot < count; slot++) {
        char type = layout->letters[slot];
        Cell *old = &frame->cells[slot], cell = {.type = type};
        if (type != SLOT_UNSET && type != SLOT_SECOND_HALF)
            cell = cell_of(type, read_slot(walk, slot, type));
        cell.changed = slot >= frame->count || old->type != type || old->value.j != cell.value.j;
        frame->has_dropped |= cell.changed && slot < frame->count && old->type == 'L';
        *old = cell;
    }
    frame->count = count;
}

static void push_frame(const Thread *thread, Strand *strand, StackWalk *walk, bool is_unwinding)
{
    Activation *frame = buffer_extend(&strand->frames, sizeof *frame);
    *frame = (Activation){.notes = method_notes(walk->method),
                          .depth = depth_of(walk),
                          .bci = walk->bci,
                          .is_shown = is_shown(walk),
                          .is_unwinding = is_unwinding};
    frame->bytes = (uint32_t)((size_t)(walk->frame->locals - thread->frames.slots) * sizeof(Slot)) +
                   walk->frame->code->frame_size + frame_depth(&thread->frames, walk->frame);
    if (!frame->is_shown)
        return;
    frame->cells = checked_calloc(local_count(walk->method) + walk->method->max_stack + 1, sizeof(Cell));
    read_frame(thread, frame, walk);
}

/* The row of the exception table that has led from the frame's last bci to the present one, or -1. */
static int handler_taken(const Activation *frame, StackWalk *walk)
{
    const Method *method = walk->method;
    for (int row = 0; row < method->handler_count; row++) {
        const ExceptionHandler *handler = &method->handlers[row];
        if (handler->handler_pc != walk->bci || frame->bci < handler->start_pc ||
            frame->bci >= handler->end_pc)
            continue;
        const Class *caught = handler->catch_type ? pool_resolved(&method->owner->pool, handler->catch_type)
                                                  : vm->known.throwable_class;
        if (caught && class_is_subtype(class_of(read_slot(walk, method->max_locals, 'L').l), caught))
            return row;
    }
    return -1;
}

/* ---- The stack ---- */

/* Lists the frames above the anchor in `fresh`, and returns how many shadows there are up to it. */
static size_t find_anchor(const Strand *strand, StackWalk *walk)
{
    fresh.size = 0;
    for (size_t count = strand_depth(strand); walk->method; stack_walk_next(walk)) {
        while (count && strand_frame(strand, count - 1)->depth > depth_of(walk))
            count--;
        const Activation *frame = count ? strand_frame(strand, count - 1) : NULL;
        if (frame && frame->is_shown && is_shadow_of(frame, walk))
            return count;
        buffer_append(&fresh, walk, sizeof *walk);
    }
    return 0;
}

/* Adds to step->kept the frames just above the anchor that have stayed. Returns how many of `fresh` are new.
 */
static size_t keep_unshown_frames(ObservedStep *step)
{
    size_t left = ITEM_COUNT(StackWalk, fresh);
    for (; left && step->kept < strand_depth(step->strand); left--, step->kept++)
        if (!is_shadow_of(strand_frame(step->strand, step->kept), &ITEMS(StackWalk, fresh)[left - 1]))
            break;
    return left;
}

static void pop_frames(Strand *strand, ObservedStep *step)
{
    for (size_t i = 0; i < ITEM_COUNT(Activation, popped); i++)
        free(ITEMS(Activation, popped)[i].cells);
    popped.size = 0;
    step->popped_count = strand_depth(strand) - step->kept;
    if (step->popped_count)
        buffer_append(&popped, strand_frame(strand, step->kept), step->popped_count * sizeof(Activation));
    step->popped = ITEMS(Activation, popped);
    strand->frames.size = step->kept * sizeof(Activation);
}

/* If the top frame was looking for a handler, and the same method now runs at the same depth, then it has
 * either found one or been called anew. */
static void track_unwinding(const Thread *thread, Activation *top, ObservedStep *step)
{
    StackWalk walk = stack_walk_current(thread);
    if (!is_shadow_of(top, &walk))
        return;
    step->handler = handler_taken(top, &walk);
    top->is_leaving = step->handler < 0;
    top->is_unwinding = false;
}

void shadow_update(const Thread *thread, Stop stop, ObservedStep *step)
{
    Strand *strand = step->strand;
    size_t former_depth = strand_depth(strand);
    bool has_run = former_depth && strand->stop == STOP_BYTECODE;
    step->handler = -1;
    step->ran_bci = has_run ? strand_top(strand)->bci : 0;
    if (former_depth && strand_top(strand)->is_unwinding && stop == STOP_BYTECODE)
        track_unwinding(thread, strand_top(strand), step);

    StackWalk walk = stack_walk_current(thread);
    step->kept = step->anchor = find_anchor(strand, &walk);
    /* Once no frame is shown, the strand has none at all. */
    size_t left = step->anchor || stop != STOP_OUTSIDE ? keep_unshown_frames(step) : 0;
    pop_frames(strand, step);

    if (step->anchor) {
        Activation *anchor = strand_frame(strand, step->anchor - 1);
        anchor->is_unwinding |= stop == STOP_UNWINDING && !fresh.size;
        read_frame(thread, anchor, &walk);
    }
    while (left--)
        push_frame(thread, strand, &ITEMS(StackWalk, fresh)[left], stop == STOP_UNWINDING && left == 0);

    if (has_run)
        step->ran = step->popped_count ? &step->popped[step->popped_count - 1]
                                       : strand_frame(strand, former_depth - 1);
    strand->stop = stop;
}
