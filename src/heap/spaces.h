/* spaces.h: how the heap is laid out, and the side tables that describe it.
 *
 *     vm_base                                  young_start
 *     | unused | old generation ............ | survivor 0 | Eden ............ | survivor 1 |
 *
 * Eden lies between the survivor spaces, so it forms one range with whichever of them is in use.
 * A full collection leaves the young generation empty, and may then move the boundary. */
#ifndef CJVM_HEAP_SPACES_H
#define CJVM_HEAP_SPACES_H

#include "cjvm/heap.h"
#include "cjvm/runtime/options.h"

/* Spaces start and end at multiples of this, which is a whole number of pages. */
#define GRAIN (64 * KB)

/*     start         top          end              limit
 *     | objects ... | free ..... | room to grow ... |        */
typedef struct Space {
    char *start;
    _Atomic(char *) top;
    char *end, *limit;
    char *untouched; /* Above both this and `top`, memory is still zero. */
} Space;

typedef struct Heap {
    Space old, eden, survivors[2];
    Space *from, *to;      /* Between collections `to` is empty. */
    size_t dead_wood;      /* Bytes of filler in the old generation: see compact.c. */
    size_t image_size;     /* Of a snapshot's objects: see image.c. */
    Loader *image_loaders; /* The end of vm->loaders that came with them, or NULL. */
    uint32_t tenuring_threshold;

    /* A Ref numbers a word of the heap, and these tables are indexed by parts of it. */
    Ref *card_objects; /* For each old card, the last object that starts before it. */
    uint64_t *live;    /* A bit for each word of each marked object. Clear while the program runs. */
    Ref *destinations; /* For each word of `live`, where the first of its live words is going. */
    Ref *highest;      /* For each region, the highest reference in it. Clear between collections. */

    Ref *stack;       /* Objects that are found but not yet scanned. */
    Ref *stack_limit; /* See stack_with_room. */
} Heap;

extern INTERNAL Heap heap;

/* A size or a distance, in heap words. A Ref plus a WordCount is another Ref. */
typedef uint32_t WordCount;

enum { WORD = 1 << REF_SHIFT, CARD_WORDS_SHIFT = CARD_SHIFT - REF_SHIFT };
enum { REGION_WORDS_SHIFT = SUMMARY_SHIFT - REF_SHIFT }; /* A region has one summary byte. */

static inline size_t space_used(const Space *space)
{
    return (size_t)(space->top - space->start);
}

static inline size_t space_capacity(const Space *space)
{
    return (size_t)(space->end - space->start);
}

static inline size_t space_room(const Space *space)
{
    return (size_t)(space->limit - space->top);
}

/* The room for a snapshot's objects, which the old generation has on top of its share of -Xmx. It is rounded
 * down, so that it adds no room for other objects. */
static inline size_t heap_image_room(void)
{
    return heap.image_size / GRAIN * GRAIN;
}

static inline char *heap_image_end(void)
{
    return heap.old.start + heap.image_size;
}

/* As ref_encode and ref_decode, for any address in the heap and with no test for null. */
static inline Ref word_at(const void *address)
{
    return (Ref)((size_t)((const char *)address - vm_base) >> REF_SHIFT);
}

static inline char *address_of(Ref word)
{
    return (char *)object_from(vm_base, word);
}

/* ---- spaces.c ---- */

/* Reserves address space for a heap of max_size bytes, and the side tables. */
bool spaces_reserve(size_t max_size);
/* Sets the limits of all spaces. The young generation must be empty. */
void spaces_divide(size_t old_size, size_t eden_size, size_t survivor_size);
/* Moves `end`, within top and limit. The pages above it go back to the system. */
void space_set_capacity(Space *space, size_t capacity);
/* For a collection that has moved objects in or out, and has written nothing above `written`. */
void space_set_top(Space *space, char *top, char *written);
/* heap.stack, which is allocated for the first collection. */
Ref *spaces_empty_stack(void);
/* Doubles heap.stack, which may move it, and returns the new place of its top. */
Ref *spaces_grow_stack(Ref *top);
/* Gives back what a deep graph made a collection use of heap.stack. */
void spaces_trim_stack(void);

/* The most that is pushed between two checks: the fields of one region, and of the objects at its ends. */
enum { STACK_SLACK = 2 * (1 << SUMMARY_SHIFT) / sizeof(Ref) };

/* The top of heap.stack, with room above it for STACK_SLACK more entries. */
ALWAYS_INLINE Ref *stack_with_room(Ref *top)
{
    assert(top <= heap.stack_limit + STACK_SLACK);
    return LIKELY(top <= heap.stack_limit) ? top : spaces_grow_stack(top);
}

/* ---- pages.c ---- */

/* At first, only the heap's upper part has huge pages. `end` is that of the whole reservation. */
void pages_begin(char *huge_from, char *end);
/* A program that needs a collection is not a tiny one, so the lower part gets huge pages too. */
void pages_prefer_huge(void);
/* Given free memory that is about to be used: touches and times the first fresh huge page in it. */
void pages_try_fresh(const Space *space, const char *start, const char *end);

/* ---- sizing.c ---- */

size_t sizing_initial(Area area);
/* `work` is what the collection cost, as a number of bytes copied. */
void sizing_after_minor(size_t eden_used, size_t work);
/* Makes room for `needed` more bytes if the heap has it. `eager` shrinks at once to what is live. */
void sizing_after_full(size_t needed, bool eager);
/* So little is free that it all goes to Eden, and nearly every collection is a full one. */
bool heap_is_crowded(void);

#endif
