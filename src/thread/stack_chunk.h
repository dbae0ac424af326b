/* stack_chunk.h: how frames lie in the heap.
 *
 * A StackChunk holds a run of frames as three ordinary arrays, so the collector needs to know nothing of it:
 *
 *     outline     int[]     each frame's code, PC and place, and which slots hold references
 *     references  Object[]  those slots; the locked objects; mirrors of the classes that could be unloaded
 *     words       int[]     a ChunkHeader; all the other slots; the rest of each lock record
 *
 * A continuation's own chunk, its *head*, has the newest frames and is used again at each yield. Older frames
 * of a deep stack are in a chain of parents, which are written once. The head has all the locked objects,
 * since a thread needs all its lock records as soon as it runs. */
#ifndef CJVM_THREAD_STACK_CHUNK_H
#define CJVM_THREAD_STACK_CHUNK_H

#include "cjvm/metaspace/versions.h"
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

/* The two sizes are bytes of frame stack, and include the chunk's parents. */
typedef struct ChunkHeader {
    uint32_t extent; /* What lies below a callee of its newest frame. */
    uint32_t room;   /* What the frames need. */
    uint32_t lock_count;
    uint32_t words[];
} ChunkHeader;

enum { WORD_BITS = 32 };
/* A lock record's word has its LockKind in so many bits. Above them is the number of its frame, where the
 * chunk's oldest is 1, and 0 stands for any frame of a parent. */
enum { KIND_BITS = 2 };

static inline uint32_t *reference_bits(const Outline *outline)
{
    return (uint32_t *)(outline->frames + outline->frame_count);
}

static inline bool holds_reference(const uint32_t *bits, uint32_t slot)
{
    return bits[slot / WORD_BITS] >> slot % WORD_BITS & 1;
}

static inline const Outline *outline_of(const Object *chunk)
{
    return ELEMENTS(Outline, field_load_ref(chunk, FIELD(STACK_CHUNK, "outline")));
}

static inline Object *references_of(const Object *chunk)
{
    return field_load_ref(chunk, FIELD(STACK_CHUNK, "references"));
}

static inline ChunkHeader *header_of(const Object *chunk)
{
    return ELEMENTS(ChunkHeader, field_load_ref(chunk, FIELD(STACK_CHUNK, "words")));
}

static inline const uint32_t *lock_words_of(const Object *chunk)
{
    const Outline *outline = outline_of(chunk);
    return header_of(chunk)->words + outline->slot_count - outline->reference_count;
}

static inline Object *parent_of(const Object *chunk)
{
    return field_load_ref(chunk, FIELD(STACK_CHUNK, "parent"));
}

/* StackChunk.isEmpty compares sp with bottom, which stays 0. */
static inline int32_t *fullness_of(const Object *chunk)
{
    return &FIELD_AT(int32_t, chunk, FIELD(STACK_CHUNK, "sp"));
}

/* ---- outline.c ---- */

/* Adjacent frames of the current thread. */
typedef struct FrameRun {
    const Frame *newest, *oldest;
    Instruction *const *pc; /* Where that of the newest is kept. It changes if its code is taken back. */
    uint32_t slot_count;    /* Up to the first slot of the newest one's callee, if it has one. */
} FrameRun;

/* The int[] that holds the run's Outline, which other chunks may share. NULL if the heap is full. */
Object *outline_find(Thread *thread, const FrameRun *run);

/* The version of the class of the frame's method if that could be unloaded, or else NULL. */
static inline const Class *mortal_class(const Frame *frame)
{
    const Class *cls = frame->code->method->owner;
    return cls->keeper->permanent && version_is_lasting(cls) ? NULL : cls;
}

#endif
