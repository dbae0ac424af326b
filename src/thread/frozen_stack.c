/* frozen_stack.c: moving frames to the heap and back.
 *
 * A StackChunk holds them as three ordinary arrays, so the collector needs to know nothing about it:
 *
 *     outline     int[]     each frame's code, PC and place, and which slots hold references
 *     references  Object[]  those slots; the locked objects; mirrors of the classes that could be unloaded
 *     words       int[]     all the other slots; the rest of each lock record
 *
 * Threads that do the same job park in the same place, so they share their outline. That halves the size
 * of a parked thread, and saves looking up any reference map. */
#include "frozen_stack.h"

typedef struct OutlineFrame {
    MetaWord code, pc;
    uint32_t first_slot; /* Counted from the oldest frame's local 0. */
} OutlineFrame;

typedef struct Outline {
    uint32_t frame_count, slot_count, reference_count, mirror_count;
    uint32_t room;         /* The bytes of frame stack that the frames need. */
    OutlineFrame frames[]; /* The newest first. A bit for each slot follows. */
} Outline;

enum { WORD_BITS = 32 };
/* A lock record's word has its LockKind in so many bits, below its depth above the oldest frame. */
enum { KIND_BITS = 2 };

static uint32_t *reference_bits(const Outline *outline)
{
    return (uint32_t *)(outline->frames + outline->frame_count);
}

static bool holds_reference(const uint32_t *bits, uint32_t slot)
{
    return bits[slot / WORD_BITS] >> slot % WORD_BITS & 1;
}

static const Outline *outline_of(const Object *chunk)
{
    return ELEMENTS(Outline, field_load_ref(chunk, FIELD(STACK_CHUNK, "outline")));
}

static Object *references_of(const Object *chunk)
{
    return field_load_ref(chunk, FIELD(STACK_CHUNK, "references"));
}

static uint32_t *words_of(const Object *chunk)
{
    return ELEMENTS(uint32_t, field_load_ref(chunk, FIELD(STACK_CHUNK, "words")));
}

static int32_t *word_count_of(const Object *chunk)
{
    return &FIELD_AT(int32_t, chunk, FIELD(STACK_CHUNK, "size"));
}

/* StackChunk.isEmpty compares sp with bottom, which stays 0. */
static int32_t *fullness_of(const Object *chunk)
{
    return &FIELD_AT(int32_t, chunk, FIELD(STACK_CHUNK, "sp"));
}

static const Class *mortal_class(const Frame *frame)
{
    const Class *cls = frame->code->method->owner;
    return cls->keeper->permanent ? NULL : cls;
}

uint32_t locks_older_than(const FrameStack *stack, const Frame *oldest)
{
    uint32_t count = stack->lock_count;
    while (count && stack->locks[count - 1].depth >= frame_depth(stack, oldest))
        count--;
    return count;
}

/* ---- Outlines ---- */

typedef struct SlotMarker {
    RootVisitor visitor;
    Outline *outline;
    const Slot *base;
} SlotMarker;

static void mark_slot(RootVisitor *visitor, Ref *cell)
{
    const SlotMarker *marker = (SlotMarker *)visitor;
    uint32_t slot = (uint32_t)(cell - marker->base), *bits = reference_bits(marker->outline);
    assert(slot < marker->outline->slot_count && !holds_reference(bits, slot));
    bits[slot / WORD_BITS] |= 1U << slot % WORD_BITS;
    marker->outline->reference_count++;
}

static Object *outline_new(Thread *thread, const Frame *oldest)
{
    const Frame *top = thread->frames.top;
    uint32_t frame_count = (uint32_t)(oldest - top) + 1;
    uint32_t slot_count = (uint32_t)(top->locals - oldest->locals + top->code->frame_size / sizeof(Slot));
    size_t size = sizeof(Outline) + frame_count * sizeof(OutlineFrame) + align_up(slot_count, WORD_BITS) / 8;
    Object *array = array_new(thread, vm->known.int_array, (int32_t)(size / sizeof(int32_t)));
    if (!array)
        return NULL;
    Outline *outline = ELEMENTS(Outline, array);
    *outline = (Outline){.frame_count = frame_count, .slot_count = slot_count};
    const Instruction *pc = thread->pc;
    for (uint32_t i = 0; i < frame_count; pc = top[i++].return_pc) {
        uint32_t first_slot = (uint32_t)(top[i].locals - oldest->locals);
        outline->frames[i] = (OutlineFrame){meta_encode(top[i].code), meta_encode(pc), first_slot};
        size_t room = first_slot * sizeof(Slot) + top[i].code->frame_size + (frame_count - i) * sizeof(Frame);
        outline->room = MAX(outline->room, (uint32_t)room);
        outline->mirror_count += mortal_class(&top[i]) != NULL;
    }
    SlotMarker marker = {{mark_slot, NULL}, outline, oldest->locals};
    frames_visit_roots(top, oldest + 1, thread->pc, &marker.visitor);
    return array;
}

/* A PC implies its code, and where the next frame's slots start. */
static bool outline_matches(const Outline *outline, const Thread *thread, const Frame *oldest)
{
    const Frame *top = thread->frames.top;
    if (outline->frame_count != oldest - top + 1)
        return false;
    const Instruction *pc = thread->pc;
    for (uint32_t i = 0; i < outline->frame_count; pc = top[i++].return_pc)
        if (meta_decode(outline->frames[i].pc) != pc)
            return false;
    return true;
}

static Object *outline_find(Thread *thread, const Frame *oldest)
{
    uint64_t hash = (uintptr_t)thread->pc;
    for (const Frame *frame = thread->frames.top; frame < oldest; frame++)
        hash = hash * 33 + (uintptr_t)frame->return_pc;
    Object **cached = &thread->life->outlines[(hash * 0x9e3779b97f4a7c15U >> 32) % CACHED_OUTLINES];
    if (!*cached || !outline_matches(ELEMENTS(Outline, *cached), thread, oldest))
        *cached = outline_new(thread, oldest);
    return *cached;
}

/* ---- Freezing ---- */

static Object *current_chunk(Thread *thread)
{
    Object *chunk = chunk_of(continuation_current(thread));
    if (chunk)
        return chunk;
    chunk = object_new(thread, class_find_loaded(vm->boot_loader, SYMBOL(STACK_CHUNK)));
    field_store_ref(continuation_current(thread), FIELD(CONTINUATION, "tail"), chunk);
    return chunk;
}

/* Keeps the array of an earlier yield, unless it is too small or far too large. */
static bool provide_array(Thread *thread, Object *const *chunk, uint32_t offset, Class *cls, uint32_t length)
{
    Object *array = field_load_ref(*chunk, offset);
    if (array && (uint32_t)array_length(array) >= length && (uint32_t)array_length(array) / 4 <= length)
        return true;
    array = array_new(thread, cls, (int32_t)length);
    field_store_ref(*chunk, offset, array);
    return array;
}

static void copy_out(const Thread *thread, const Frame *oldest, Object *chunk)
{
    const FrameStack *stack = &thread->frames;
    const Outline *outline = outline_of(chunk);
    const uint32_t *bits = reference_bits(outline);
    const Object *references = references_of(chunk);
    Ref *first_reference = ELEMENTS(Ref, references), *reference = first_reference;
    uint32_t *word = words_of(chunk);
    const Slot *slots = oldest->locals;
    for (uint32_t slot = 0, count = outline->slot_count; slot < count; slot++)
        *(holds_reference(bits, slot) ? reference++ : word++) = slots[slot];
    for (uint32_t i = locks_older_than(stack, oldest); i < stack->lock_count; i++) {
        *reference++ = stack->locks[i].object;
        *word++ = (stack->locks[i].depth - frame_depth(stack, oldest)) << KIND_BITS | stack->locks[i].kind;
    }
    for (const Frame *frame = stack->top; outline->mirror_count && frame <= oldest; frame++)
        if (mortal_class(frame))
            *reference++ = *mortal_class(frame)->mirror;
    Ref holder = ref_encode(references); /* An array that is young needs no barrier. */
    while (holder < young_start && reference-- > first_reference)
        write_barrier(vm_base, holder, reference, *reference);
}

Object *stack_freeze(Thread *thread, const Frame *oldest)
{
    Object *chunk = current_chunk(thread);
    ROOT(thread, chunk);
    Object *array = chunk ? outline_find(thread, oldest) : NULL;
    if (!array)
        return NULL;
    field_store_ref(chunk, FIELD(STACK_CHUNK, "outline"), array);
    const Outline *outline = ELEMENTS(Outline, array);
    uint32_t locks = thread->frames.lock_count - locks_older_than(&thread->frames, oldest);
    uint32_t references = outline->reference_count + locks + outline->mirror_count;
    uint32_t words = outline->slot_count - outline->reference_count + locks;
    if (!provide_array(thread, &chunk, FIELD(STACK_CHUNK, "references"), vm->known.object_array,
                       references) ||
        !provide_array(thread, &chunk, FIELD(STACK_CHUNK, "words"), vm->known.int_array, words))
        return NULL;
    copy_out(thread, oldest, chunk);
    *word_count_of(chunk) = (int32_t)words;
    *fullness_of(chunk) = 1;
    return chunk;
}

void stack_pop_frozen(Thread *thread, const Frame *oldest)
{
    thread->frames.lock_count = locks_older_than(&thread->frames, oldest);
    thread->frames.top = (Frame *)oldest + 1;
    thread->pc = oldest->return_pc;
}

void stack_discard_frozen(Object *chunk)
{
    Object *references = references_of(chunk);
    memset(ELEMENTS(Ref, references), 0, (size_t)array_length(references) * sizeof(Ref));
    *fullness_of(chunk) = 0;
}

/* ---- Thawing ---- */

/* Writes the frames from `top` on, but for the oldest one's return_pc. Returns the PC. */
static Instruction *rebuild_frames(const Outline *outline, Frame *top, Slot *slots)
{
    for (uint32_t i = 0; i < outline->frame_count; i++) {
        top[i].code = meta_decode(outline->frames[i].code);
        top[i].locals = slots ? slots + outline->frames[i].first_slot : NULL;
        if (i > 0)
            top[i - 1].return_pc = meta_decode(outline->frames[i].pc);
    }
    return meta_decode(outline->frames[0].pc);
}

bool stack_can_thaw(const Thread *thread, const Object *chunk)
{
    const Frame *oldest = thread->frames.top;
    return outline_of(chunk)->room <= (size_t)((const char *)(oldest + 1) - (const char *)oldest->locals);
}

void stack_thaw(Thread *thread, Object *chunk)
{
    FrameStack *stack = &thread->frames;
    const Outline *outline = outline_of(chunk);
    const uint32_t *bits = reference_bits(outline);
    const Ref *reference = ELEMENTS(Ref, references_of(chunk));
    const uint32_t *word = words_of(chunk);
    const uint32_t *last_word = word + *word_count_of(chunk);
    uint32_t depth = frame_depth(stack, stack->top);
    Slot *slots = stack->top->locals;
    for (uint32_t slot = 0, count = outline->slot_count; slot < count; slot++)
        slots[slot] = *(holds_reference(bits, slot) ? reference++ : word++);
    for (; word < last_word; word++)
        lock_record_insert(stack, (LockRecord){.object = *reference++,
                                               .kind = *word & ((1U << KIND_BITS) - 1),
                                               .depth = depth + (*word >> KIND_BITS)});
    stack->top -= outline->frame_count - 1;
    thread->pc = rebuild_frames(outline, stack->top, slots);
    stack_discard_frozen(chunk);
}

/* ---- Looking at frames where they are ---- */

/* NULL unless the continuation has yielded. */
static const Object *full_chunk_of(const Object *continuation)
{
    const Object *chunk = chunk_of(continuation);
    return chunk && *fullness_of(chunk) ? chunk : NULL;
}

StackWalk continuation_walk(const Object *continuation, Buffer *frames)
{
    const Object *chunk = full_chunk_of(continuation);
    if (!chunk)
        return (StackWalk){0};
    const Outline *outline = outline_of(chunk);
    Frame *top = buffer_extend(frames, outline->frame_count * sizeof(Frame));
    const Instruction *pc = rebuild_frames(outline, top, NULL);
    StackWalk walk = stack_walk_frames(top, top + outline->frame_count, pc);
    if (walk.method->name == SYMBOL("doYield") && (walk.method->flags & ACC_NATIVE))
        stack_walk_next(&walk);
    return walk;
}

void continuation_list_monitors(const Object *continuation, Buffer *held)
{
    const Object *chunk = full_chunk_of(continuation);
    if (!chunk)
        return;
    const Outline *outline = outline_of(chunk);
    const Object *references = references_of(chunk);
    const uint32_t *words = words_of(chunk);
    const Object *awaited = continuation_awaited_monitor(continuation);
    uint32_t first = outline->slot_count - outline->reference_count;
    for (uint32_t i = (uint32_t)*word_count_of(chunk) - first; i-- > 0;) {
        HeldMonitor monitor = {array_load_ref(references, (int32_t)(outline->reference_count + i)),
                               (words[first + i] >> KIND_BITS) + (uint32_t)sizeof(Frame)};
        if (monitor.object != awaited)
            buffer_append(held, &monitor, sizeof monitor);
    }
}

Object *continuation_awaited_monitor(const Object *continuation)
{
    const Object *chunk = chunk_of(continuation);
    return chunk ? chunk_monitor(chunk) : NULL;
}
