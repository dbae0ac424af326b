/* outline.c: describing a run of frames that is to be frozen.
 *
 * Threads that do the same job park in the same place, so they share their outline. That halves the size
 * of a parked thread, and saves looking up any reference map. */
#include "stack_chunk.h"

#include "cjvm/heap.h"

typedef struct SlotMarker {
    RootVisitor visitor;
    Outline *outline;
    const Slot *base;
} SlotMarker;

static void mark_slot(RootVisitor *visitor, Ref *cell)
{
    const SlotMarker *marker = (SlotMarker *)visitor;
    uint32_t slot = (uint32_t)(cell - marker->base), *bits = reference_bits(marker->outline);
    if (slot >= marker->outline->slot_count)
        return; /* The slot holds an argument, which belongs to the callee's frame. */
    assert(!holds_reference(bits, slot));
    bits[slot / WORD_BITS] |= 1U << slot % WORD_BITS;
    marker->outline->reference_count++;
}

static Object *outline_new(Thread *thread, const FrameRun *run)
{
    const Frame *frames = run->newest;
    uint32_t frame_count = (uint32_t)(run->oldest - frames) + 1;
    size_t size =
        sizeof(Outline) + frame_count * sizeof(OutlineFrame) + align_up(run->slot_count, WORD_BITS) / 8;
    Object *array = array_new(thread, vm->known.int_array, (int32_t)(size / sizeof(int32_t)));
    if (!array)
        return NULL;
    Outline *outline = ELEMENTS(Outline, array);
    *outline = (Outline){.frame_count = frame_count, .slot_count = run->slot_count};
    const Instruction *pc = *run->pc;
    for (uint32_t i = 0; i < frame_count; pc = frames[i++].return_pc) {
        uint32_t first_slot = (uint32_t)(frames[i].locals - run->oldest->locals);
        outline->frames[i] = (OutlineFrame){meta_encode(frames[i].code), meta_encode(pc), first_slot};
        size_t room =
            first_slot * sizeof(Slot) + frames[i].code->frame_size + (frame_count - i) * sizeof(Frame);
        outline->room = MAX(outline->room, (uint32_t)room);
        outline->mirror_count += mortal_class(&frames[i]) != NULL;
    }
    SlotMarker marker = {{mark_slot, NULL}, outline, run->oldest->locals};
    frames_visit_roots(frames, run->oldest + 1, *run->pc, &marker.visitor);
    return array;
}

/* A PC implies its code, and where the next frame's slots start. */
static bool outline_matches(const Outline *outline, const FrameRun *run)
{
    if (outline->frame_count != run->oldest - run->newest + 1 || outline->slot_count != run->slot_count)
        return false;
    const Instruction *pc = *run->pc;
    for (uint32_t i = 0; i < outline->frame_count; pc = run->newest[i++].return_pc)
        if (meta_decode(outline->frames[i].pc) != pc)
            return false;
    return true;
}

Object *outline_find(Thread *thread, const FrameRun *run)
{
    uint64_t hash = (uintptr_t)*run->pc;
    for (const Frame *frame = run->newest; frame < run->oldest; frame++)
        hash = hash * 33 + (uintptr_t)frame->return_pc;
    Object **cached = &thread->life->outlines[(hash * GOLDEN_RATIO >> 32) % CACHED_OUTLINES];
    if (!*cached || !outline_matches(ELEMENTS(Outline, *cached), run))
        *cached = outline_new(thread, run);
    return *cached;
}
