/* stack_walk.c: reading frames through the side tables of their code (see runtime/code.h), whether they are
 * on a thread's stack or frozen in the heap. */
#include "stack_chunk.h"

#include "cjvm/classfile/bytecode.h"

/* Stops at the innermost activation of a frame that is at walk->pc. */
static void arrive(StackWalk *walk, const Code *code)
{
    const Site *site = code_site(code, walk->pc);
    walk->code = code;
    walk->scope = site->scope;
    walk->bci = site->bci;
    walk->method = site->scope ? code->scopes[site->scope].method : code->method;
}

/* ---- Frozen frames ---- */

/* The chunk that the walk is in, which is found anew if a collection may have moved it. */
static const Object *chunk_reached(FrozenPlace *place)
{
    if (place->root_visits != threads_root_visits) {
        place->chunk = *place->newest;
        for (uint32_t i = 0; i < place->chunks_passed; i++)
            place->chunk = parent_of(place->chunk);
        place->root_visits = threads_root_visits;
    }
    return place->chunk;
}

static void arrive_in_chunk(StackWalk *walk)
{
    const OutlineFrame *frame = &outline_of(walk->frozen.chunk)->frames[walk->frozen.frame];
    walk->pc = meta_decode(frame->pc);
    arrive(walk, meta_decode(frame->code));
}

static void enter_chunks(StackWalk *walk, Object *const *newest)
{
    walk->frozen = (FrozenPlace){.newest = newest, .chunk = *newest, .root_visits = threads_root_visits};
    arrive_in_chunk(walk);
}

/* False after the oldest. */
static bool next_frozen_frame(StackWalk *walk)
{
    FrozenPlace *place = &walk->frozen;
    if (++place->frame == outline_of(chunk_reached(place))->frame_count) {
        place->chunk = parent_of(place->chunk);
        place->chunks_passed++;
        place->frame = 0;
    }
    if (place->chunk)
        arrive_in_chunk(walk);
    return place->chunk;
}

StackWalk continuation_walk(const Object *continuation, Object **root)
{
    StackWalk walk = {0};
    *root = chunk_of(continuation);
    if (!*root || !*fullness_of(*root))
        return walk;
    enter_chunks(&walk, root);
    if (walk.method->name == SYMBOL("doYield") && (walk.method->flags & ACC_NATIVE))
        stack_walk_next(&walk);
    return walk;
}

/* ---- Any frames ---- */

/* Stops at the innermost activation of walk->frame, or of the first Java frame below it. */
static void stop_at_java_frame(StackWalk *walk)
{
    for (; walk->frame != walk->bottom; walk->pc = walk->frame++->return_pc) {
        if (walk->frame->code) {
            arrive(walk, walk->frame->code);
            return;
        }
        if (frame_is_barrier(walk->thread, walk->frame)) {
            enter_chunks(walk, &walk->thread->life->frozen);
            return;
        }
    }
    walk->method = NULL;
}

StackWalk stack_walk_frames(const Thread *thread, const Frame *top, const Frame *bottom)
{
    const Instruction *pc = top == thread->frames.top ? thread->pc : top[-1].return_pc;
    StackWalk walk = {.thread = thread, .frame = top, .bottom = bottom, .pc = pc};
    stop_at_java_frame(&walk);
    return walk;
}

StackWalk stack_walk_start(const Thread *thread)
{
    return stack_walk_frames(thread, thread->frames.top, thread->frames.bottom);
}

void stack_walk_pass_blocked_entry(StackWalk *walk)
{
    const uint8_t *bytecode = walk->method ? walk->method->bytecode : NULL;
    if (bytecode && walk->thread && walk->thread->life->monitor && bytecode[walk->bci] == BC_monitorenter)
        walk->bci++;
}

void stack_walk_next(StackWalk *walk)
{
    if (walk->scope) {
        const Scope *scopes = walk->code->scopes;
        walk->bci = scopes[walk->scope].caller_bci;
        walk->scope = scopes[walk->scope].caller;
        walk->method = scopes[walk->scope].method;
    } else if (!stack_walk_is_frozen(walk) || !next_frozen_frame(walk)) {
        if (walk->thread)
            walk->pc = walk->frame++->return_pc;
        stop_at_java_frame(walk);
    }
}

Slot stack_walk_local(StackWalk *walk, int index)
{
    uint32_t slot = (walk->scope ? walk->code->scopes[walk->scope].base : 0) + (uint32_t)index;
    if (!stack_walk_is_frozen(walk))
        return walk->frame->locals[slot];
    const Object *chunk = chunk_reached(&walk->frozen);
    const Outline *outline = outline_of(chunk);
    const uint32_t *bits = reference_bits(outline);
    slot += outline->frames[walk->frozen.frame].first_slot;
    assert(slot < outline->slot_count);
    uint32_t references = 0;
    for (uint32_t i = 0; i < slot; i++)
        references += holds_reference(bits, i);
    return holds_reference(bits, slot) ? ELEMENTS(Ref, references_of(chunk))[references]
                                       : header_of(chunk)->words[slot - references];
}

/* ---- The monitors that frames hold ---- */

static uint32_t frozen_lock_count(FrozenPlace *place)
{
    const Object *chunk = chunk_reached(place);
    uint32_t number = outline_of(chunk)->frame_count - place->frame, count = 0;
    for (uint32_t i = 0; i < header_of(chunk)->lock_count; i++)
        count += lock_words_of(chunk)[i] >> KIND_BITS == number;
    return count;
}

void stack_walk_list_monitors(StackWalk walk, bool with_hidden, Buffer *held)
{
    if (!walk.method)
        return;
    const FrameStack *stack = walk.thread ? &walk.thread->frames : NULL;
    const Object *head = stack ? NULL : *walk.frozen.newest;
    uint32_t count = stack ? locks_older_than(stack, walk.frame - 1) : header_of(head)->lock_count;
    for (int index = 0; walk.method && count; stack_walk_next(&walk)) {
        uint32_t older = count;
        if (!walk.scope)
            older = stack_walk_is_frozen(&walk) ? count - frozen_lock_count(&walk.frozen)
                                                : locks_older_than(stack, walk.frame);
        for (; count > older; count--) {
            Ref ref = stack
                          ? stack->locks[count - 1].object
                          : ELEMENTS(Ref, references_of(head))[outline_of(head)->reference_count + count - 1];
            buffer_append(held, &(HeldMonitor){ref_decode(ref), index}, sizeof(HeldMonitor));
        }
        index += with_hidden || !(walk.method->traits & TRAIT_HIDDEN);
    }
}
