/* frozen_stack.c: moving frames to the heap and back. stack_chunk.h has the layout.
 *
 * A virtual thread resumes with only the frames of its head chunk. If that has parents, a *barrier* takes the
 * place of Continuation.enter's frame and stands for them. It has no code, like an entry frame, so a return
 * or an exception that reaches it leaves the interpreter, and the next chunk is then thawed.
 *
 *     slots:   | carrier's | gap | head's |          frames:   | head's | barrier | carrier's |
 *
 * The gap is as large as the parents' slots and frames would be, so the stack overflows at the same depth
 * however much of it is frozen. The lock records of the parents' frames have the barrier's depth. */
#include "cjvm/heap.h"
#include "cjvm/runtime/events.h"
#include "stack_chunk.h"

/* A head that would have more frames than the second gives its oldest to new parents, the first at a time.
 * The difference keeps a thread that yields at about one depth from making a parent each time. */
enum { PARENT_FRAMES = 32, MOST_HEAD_FRAMES = 48 };

/* ---- Freezing ---- */

static Object *chunk_new(Thread *thread)
{
    return object_new(thread, class_find_loaded(vm->boot_loader, SYMBOL(STACK_CHUNK)));
}

static Object *current_head(Thread *thread)
{
    Object *head = chunk_of(continuation_current(thread));
    if (head)
        return head;
    head = chunk_new(thread);
    field_store_ref(continuation_current(thread), FIELD(CONTINUATION, "tail"), head);
    return head;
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

/* What goes into one chunk. */
typedef struct Freezing {
    FrameRun run;
    uint32_t first_lock, lock_count;
    bool is_head;
} Freezing;

static void copy_out(const FrameStack *stack, const Freezing *what, Object *chunk)
{
    const FrameRun *run = &what->run;
    const Outline *outline = outline_of(chunk);
    const uint32_t *bits = reference_bits(outline);
    const Object *references = references_of(chunk);
    Ref *first_reference = ELEMENTS(Ref, references), *reference = first_reference;
    uint32_t *word = header_of(chunk)->words;
    const Slot *slots = run->oldest->locals;
    for (uint32_t slot = 0, count = outline->slot_count; slot < count; slot++)
        *(holds_reference(bits, slot) ? reference++ : word++) = slots[slot];
    uint32_t below = frame_depth(stack, run->oldest + 1);
    for (uint32_t i = 0; i < what->lock_count; i++) {
        const LockRecord *lock = &stack->locks[what->first_lock + i];
        if (what->is_head)
            *reference++ = lock->object;
        *word++ = (MAX((uint32_t)lock->depth, below) - below) / sizeof(Frame) << KIND_BITS | lock->kind;
    }
    for (const Frame *frame = run->newest; outline->mirror_count && frame <= run->oldest; frame++)
        if (mortal_class(frame))
            *reference++ = ref_encode(version_token(mortal_class(frame)));
    Ref holder = ref_encode(references); /* An array that is young needs no barrier. */
    while (holder < young_start && reference-- > first_reference)
        write_barrier(vm_base, holder, reference, *reference);
}

static void chain_to(Object *chunk, const Object *parent, uint32_t lock_count)
{
    const Outline *outline = outline_of(chunk);
    ChunkHeader below = parent ? *header_of(parent) : (ChunkHeader){0};
    *header_of(chunk) = (ChunkHeader){
        .extent = below.extent + outline->slot_count * sizeof(Slot) + outline->frame_count * sizeof(Frame),
        .room = MAX(below.room, below.extent + outline->room),
        .lock_count = lock_count,
    };
    field_store_ref(chunk, FIELD(STACK_CHUNK, "parent"), parent);
    *fullness_of(chunk) = 1;
}

/* Returns the chunk, or NULL if the heap is full. `chunk` is NULL if allocating it has already failed. */
static Object *fill(Thread *thread, Object *chunk, const Freezing *what, Object *const *parent)
{
    ROOT(thread, chunk);
    Object *array = chunk ? outline_find(thread, &what->run) : NULL;
    if (!array)
        return NULL;
    field_store_ref(chunk, FIELD(STACK_CHUNK, "outline"), array);
    const Outline *outline = ELEMENTS(Outline, array);
    uint32_t references =
        outline->reference_count + (what->is_head ? what->lock_count : 0) + outline->mirror_count;
    uint32_t words = sizeof(ChunkHeader) / sizeof(uint32_t) + outline->slot_count - outline->reference_count +
                     what->lock_count;
    if (!provide_array(thread, &chunk, FIELD(STACK_CHUNK, "references"), vm->known.object_array,
                       references) ||
        !provide_array(thread, &chunk, FIELD(STACK_CHUNK, "words"), vm->known.int_array, words))
        return NULL;
    copy_out(&thread->frames, what, chunk);
    chain_to(chunk, *parent, what->lock_count);
    return chunk;
}

/* A thread has at most one barrier, which is that of its virtual thread. The listeners to these events show
 * how the frames lie on the stack, or may pop them, so for them all frames are thawed together. */
static bool may_have_parents(const Thread *thread, const Frame *base)
{
    return base == thread->life->mount_frame && !event_is_wanted(EVENT_BYTECODE) &&
           !event_is_wanted(EVENT_STEP) && !event_is_wanted(EVENT_UNWINDING) &&
           !event_is_wanted(EVENT_STACK_OVERFLOW);
}

/* Freezes old frames into new parents until the rest suit a head, and returns the oldest of those. */
static const Frame *freeze_parents(Thread *thread, const Frame *oldest, Object **parent)
{
    const FrameStack *stack = &thread->frames;
    for (; oldest - stack->top >= MOST_HEAD_FRAMES; oldest -= PARENT_FRAMES) {
        const Frame *callee = oldest - PARENT_FRAMES;
        Freezing what = {
            .run = {callee + 1, oldest, &callee->return_pc, (uint32_t)(callee->locals - oldest->locals)},
            .first_lock = locks_older_than(stack, oldest),
            .lock_count = locks_older_than(stack, callee) - locks_older_than(stack, oldest),
        };
        *parent = fill(thread, chunk_new(thread), &what, parent);
        if (!*parent)
            return NULL;
    }
    return oldest;
}

Object *stack_freeze(Thread *thread, const Frame *base)
{
    const FrameStack *stack = &thread->frames;
    Object *parent = frame_is_barrier(thread, base) ? thread->life->frozen : NULL;
    ROOT(thread, parent);
    const Frame *top = stack->top, *oldest = parent ? base - 1 : base;
    if (oldest - top >= MOST_HEAD_FRAMES && may_have_parents(thread, base))
        oldest = freeze_parents(thread, oldest, &parent);
    if (!oldest)
        return NULL;
    uint32_t slot_count = (uint32_t)(top->locals - oldest->locals + top->code->slot_count);
    uint32_t older = locks_older_than(stack, base);
    Freezing what = {{top, oldest, &thread->pc, slot_count}, older, stack->lock_count - older, true};
    return fill(thread, current_head(thread), &what, &parent);
}

void stack_pop_frozen(Thread *thread, const Frame *base)
{
    if (base == thread->life->mount_frame)
        thread->life->frozen = NULL;
    thread->frames.lock_count = locks_older_than(&thread->frames, base);
    thread->frames.top = (Frame *)base + 1;
    thread->pc = base->return_pc;
}

void stack_discard_frozen(Object *head)
{
    Object *references = references_of(head);
    memset(ELEMENTS(Ref, references), 0, (size_t)array_length(references) * sizeof(Ref));
    field_store_ref(head, FIELD(STACK_CHUNK, "parent"), NULL);
    *fullness_of(head) = 0;
}

/* ---- Thawing ---- */

bool stack_can_thaw(const Thread *thread, const Object *head)
{
    const Frame *base = thread->frames.top;
    return header_of(head)->room <= (size_t)((const char *)(base + 1) - (const char *)base->locals);
}

/* Makes the top frame the barrier for a parent, and starts the frame above it. */
static void push_barrier(Thread *thread, const Object *parent)
{
    FrameStack *stack = &thread->frames;
    assert(stack->top == thread->life->mount_frame && !stack->bottom[-1].code);
    Frame *barrier = stack->top--;
    barrier->code = NULL;
    /* The frame returns to the barrier by the same instruction as the thread's first method returns to C. */
    stack->top->return_pc = stack->bottom[-2].return_pc;
    stack->top->locals = barrier->locals + (header_of(parent)->extent - sizeof(Frame)) / sizeof(Slot);
}

/* The one place where frames are thawed. They take the place of the top frame, which is enterSpecial's or a
 * barrier. The chunk's lock records are the thread's last, and get the depths of their frames. Returns the
 * end of the slots that were thawed. */
static Slot *thaw(Thread *thread, const Object *chunk)
{
    FrameStack *stack = &thread->frames;
    if (stack->top == thread->life->mount_frame)
        thread->life->frozen = parent_of(chunk);
    if (parent_of(chunk))
        push_barrier(thread, parent_of(chunk));
    const Outline *outline = outline_of(chunk);
    const uint32_t *bits = reference_bits(outline);
    const Ref *reference = ELEMENTS(Ref, references_of(chunk));
    const uint32_t *word = header_of(chunk)->words;
    Slot *slots = stack->top->locals;
    for (uint32_t slot = 0, count = outline->slot_count; slot < count; slot++)
        slots[slot] = *(holds_reference(bits, slot) ? reference++ : word++);
    uint32_t below = frame_depth(stack, stack->top + 1);
    for (uint32_t i = stack->lock_count - header_of(chunk)->lock_count; i < stack->lock_count; i++)
        stack->locks[i].depth = below + (*word++ >> KIND_BITS) * sizeof(Frame);
    Frame *top = stack->top -= outline->frame_count - 1;
    for (uint32_t i = 0; i < outline->frame_count; i++) {
        top[i].code = meta_decode(outline->frames[i].code);
        top[i].locals = slots + outline->frames[i].first_slot;
        *(i ? &top[i - 1].return_pc : &thread->pc) = meta_decode(outline->frames[i].pc);
    }
    return slots + outline->slot_count;
}

void stack_thaw(Thread *thread, Object *head)
{
    FrameStack *stack = &thread->frames;
    uint32_t depth = frame_depth(stack, stack->top);
    for (uint32_t i = 0, count = header_of(head)->lock_count; i < count; i++) {
        Ref object = ELEMENTS(Ref, references_of(head))[outline_of(head)->reference_count + i];
        LockKind kind = lock_words_of(head)[i] & ((1U << KIND_BITS) - 1);
        lock_record_insert(stack, (LockRecord){.object = object, .kind = kind, .depth = depth});
    }
    thaw(thread, head);
    stack_discard_frozen(head);
}

Slot *continuation_thaw_callers(Thread *thread)
{
    assert(frame_is_barrier(thread, thread->frames.top));
    return thaw(thread, thread->life->frozen);
}

Object *continuation_awaited_monitor(const Object *continuation)
{
    const Object *head = chunk_of(continuation);
    return head ? chunk_monitor(head) : NULL;
}
