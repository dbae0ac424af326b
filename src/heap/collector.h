/* collector.h: what the files of the two collections share. */
#ifndef CJVM_HEAP_COLLECTOR_H
#define CJVM_HEAP_COLLECTOR_H

#include "cjvm/heap/search.h"
#include "spaces.h"

/* ---- What outlasts the process in a snapshot: vm->heap ---- */

typedef struct HandleSet {
    struct HandleChunk *chunks;
    struct HandleCell *free;
} HandleSet;

typedef struct StringPool {
    Arena arena; /* Holds `entries` alone. */
    struct InternedString *entries;
    uint32_t capacity; /* 0 or a power of two. */
    uint32_t occupied; /* With the entries whose strings have died. */
    uint32_t count;
} StringPool;

typedef struct HeapState {
    HandleSet strong_handles, weak_handles;
    StringPool strings, image_strings; /* Nothing is added to those of a snapshot. */
    Ref pending;                       /* The references that wait for the Reference Handler thread. */
} HeapState;

/* ---- Reading objects ---- */

static inline Ref *referent_of(Object *reference)
{
    return &FIELD_AT(Ref, reference, vm->offsets.reference_referent);
}

/* object_size in words, given the class. */
ALWAYS_INLINE WordCount object_words(const Object *object, const Class *cls)
{
    return (WordCount)((LIKELY(cls->shape == SHAPE_PLAIN) ? cls->instance_size : object_size(object)) / WORD);
}

/* Runs the statement that follows for each reference field of a plain object. It steps through the mask
 * and does not look offsets up, so the processor can guess its way to a field before the class is read:
 * that is the critical path when a collection follows a chain. */
#define FOR_EACH_FIELD(field, object, cls) \
    for (uint32_t mask_ = (cls)->reference_mask; mask_; mask_ = 0) \
        for (Ref *field = (Ref *)((object) + 1); mask_; field++, mask_ >>= 1) \
            if (mask_ & 1)

/* How many bytes ahead of a scan to fetch, so that memory has answered when the scan gets there. */
enum { LOOKAHEAD = 1024 };

/* What was allocated together is mostly traced together: upwards if parents came first, else downwards. */
ALWAYS_INLINE void prefetch_neighbours(const Object *object)
{
    __builtin_prefetch((const char *)object + LOOKAHEAD);
    __builtin_prefetch((const char *)object - LOOKAHEAD);
}

/* Part of a long array of references, which is scanned a piece at a time to keep the stack short. */
typedef struct Slice {
    Ref *next, *end;
} Slice;

enum { SLICE_LENGTH = 128 };

/* Takes a piece off the newest Slice in a buffer of them, which is not empty. */
static inline Slice slices_take(Buffer *slices)
{
    Slice *newest = (Slice *)(slices->data + slices->size) - 1;
    Slice piece = {newest->next, MIN(newest->end, newest->next + SLICE_LENGTH)};
    newest->next = piece.end;
    if (newest->next == newest->end)
        slices->size -= sizeof(Slice);
    return piece;
}

static inline Slice array_elements(Object *array)
{
    Ref *elements = ELEMENTS(Ref, array);
    return (Slice){elements, elements + array_length(array)};
}

/* The elements of an array of references that lie between two addresses. */
static inline Slice array_slice(Object *array, char *start, char *end)
{
    Slice all = array_elements(array);
    return (Slice){MAX(all.next, (Ref *)start), MIN(all.end, (Ref *)end)};
}

/* ---- Roots: roots.c, handles.c and string_pool.c. All pass over references below `lowest`. ---- */

void handles_visit(HandleSet *set, Ref lowest, RootVisitor *visitor);
void string_pool_sweep(Ref lowest, RootVisitor *visitor);

/* The strong roots: threads and global handles; and the handles of every loader. */
void roots_visit(Ref lowest, RootVisitor *visitor);
void roots_visit_loaders(Ref lowest, RootVisitor *visitor);
/* The visitor updates each cell, or clears it if its object has died. */
void roots_sweep_weak(Ref lowest, RootVisitor *visitor);

/* ---- references.c ---- */

/* A collection as reference processing sees it. */
typedef struct Tracer {
    RootVisitor *keep;                /* Keeps a cell's object alive. */
    void (*drain)(RootVisitor *keep); /* Keeps alive all that those objects lead to. */
    RootVisitor *weak;                /* As for roots_sweep_weak. */
} Tracer;

typedef enum SoftPolicy { SOFT_KEEP, SOFT_CLEAR_STALE, SOFT_CLEAR_ALL } SoftPolicy;

void references_begin(SoftPolicy policy);
/* Takes charge of a live Reference's referent; or returns false, and the caller must keep that alive. */
bool reference_discover(Object *reference);
/* Once all that is strongly reachable is traced: clears the references to the rest. */
void references_process(const Tracer *tracer);
/* After a full collection: advances the clock by which soft references go stale. */
void references_tick(void);
/* After the safepoint: wakes the Reference Handler if it has work. */
void references_announce(void);

/* ---- image.c: a snapshot's objects in a full collection ---- */

/* Decides whether this collection traces the snapshot's objects. If it does not, they are all marked at once.
 * Returns the lowest reference that may still be unmarked. */
Ref image_begin_marking(void);
void image_trace_next_time(void);
bool image_is_traced(void);
/* If those objects are not traced, this visits their fields that refer to other objects, and the loaders that
 * they keep alive. */
void image_visit_roots(RootVisitor *visitor);

/* ---- minor.c, mark.c and compact.c: the collections themselves, at a safepoint ---- */

typedef struct MinorOutcome {
    size_t promoted; /* With what should have been, had there been room. */
    size_t work;     /* See sizing_after_minor. */
} MinorOutcome;

/* After a failed promotion objects are left in all three young spaces: a full collection must follow. */
MinorOutcome minor_collect(Collection *collection);
/* Fills in heap.live and heap.highest, processes references, and unloads classes. */
void mark_live_objects(SoftPolicy policy);
/* Slides the marked objects to the bottom of the old generation. `thorough` leaves no dead wood. */
void compact_live_objects(bool thorough);

/* ---- collect.c and allocate.c ---- */

/* Room for one object in the space where it belongs, not zeroed; NULL if that takes a collection. */
char *heap_claim(size_t size);
char *heap_claim_old(size_t size);
bool heap_is_large(size_t size); /* Whether such an object belongs in the old generation from the start. */

static inline Space *space_claimed_from(const char *start)
{
    return start < heap.old.limit ? &heap.old : &heap.eden;
}

/* heap_claim after as many collections as it takes. NULL, with an OutOfMemoryError, if none helps. */
char *heap_collect_and_claim(Thread *thread, size_t size);
void heap_collect_for_stress(Thread *thread);
void heap_collect_thoroughly(Thread *thread); /* Leaves no dead wood, and keeps soft references. */

/* ---- statistics.c ---- */

void statistics_begin(Collection *collection, CollectionKind kind, const char *cause);
void statistics_end(Collection *collection);

/* ---- stress.c: -XX:GCStress ---- */

void stress_count_allocation(Thread *thread);
/* Checks the heap, and says whether it is time for a full collection. */
bool stress_before_collection(void);
void stress_after_collection(CollectionKind kind);
void stress_poison(char *start, const char *end);

/* Empties a space from `top` up. */
static inline void space_vacate(Space *space, char *top)
{
    if (options.gc_stress)
        stress_poison(top, space->top);
    space_set_top(space, top, top);
}

#endif
