/* mark.c: the first half of a full collection, which finds the live objects and the live classes.
 *
 * Marks go in a bitmap, so marking writes to no object. An object's first bit is set when it is found,
 * and the rest when it is scanned; compact.c then needs nothing but the bitmap to know where it goes. */
#include "bitmap.h"
#include "collector.h"

#include "cjvm/metaspace.h"

enum { QUEUE_SIZE = 32, NEAR_WORDS = 4096, CACHE_LINE = 64 };

/* An object near the last one is probably in the cache, and is scanned at once. A far one waits here
 * while its memory is fetched, so that many cache misses overlap. */
typedef struct Queue {
    Ref objects[QUEUE_SIZE];
    uint32_t entered, left;
} Queue;

/* What the inner loop needs. It works on a local copy, which the compiler keeps in registers. */
typedef struct Marker {
    uint64_t *live;
    Ref *stack;
} Marker;

static Marker shared;
static Buffer slices;
static Ref lowest; /* Lower references are null, or count as marked. */

ALWAYS_INLINE void mark(Marker *m, Ref ref)
{
    if (ref && !bitmap_test(m->live, ref)) {
        bitmap_set(m->live, ref);
        *m->stack++ = ref;
    }
}

/* Lets compact.c pass over a region that stays in place and refers to nothing that moves. An array's
 * elements count for the region that they lie in, and other fields for that of their object's start. */
ALWAYS_INLINE void note_highest(Ref *regions, Ref holder, Ref highest)
{
    Ref *entry = &regions[holder >> REGION_WORDS_SHIFT];
    *entry = MAX(*entry, highest);
}

static void mark_cell(RootVisitor *visitor, Ref *cell)
{
    shared.stack = stack_with_room(shared.stack);
    mark(&shared, *cell);
}

static void mark_loader(RootVisitor *visitor, Loader *loader)
{
    if (loader->marked)
        return;
    loader->marked = true;
    loader_visit_handles(loader, lowest, visitor);
}

static RootVisitor marker = {mark_cell, mark_loader};

/* From the last element, so that the first is scanned first. */
ALWAYS_INLINE void scan_slice(Marker *m, Slice slice)
{
    Ref highest = 0;
    for (const Ref *element = slice.end; element > slice.next;) {
        Ref ref = *--element;
        highest = MAX(highest, ref);
        mark(m, ref);
    }
    note_highest(heap.highest, word_at(slice.next), highest);
    note_highest(heap.highest, word_at(slice.end - 1), highest);
}

/* The visitor does not tell how high the object's references go, so compact.c must correct its region. */
static void scan_uncommon(Object *object)
{
    object_visit(object, &marker);
    if (shape_is_reference(class_of(object)->shape) && *referent_of(object) && !reference_discover(object))
        mark(&shared, *referent_of(object));
    note_highest(heap.highest, word_at(object), UINT32_MAX);
}

ALWAYS_INLINE void scan(Marker *m, char *base, Ref *regions, Ref ref)
{
    Object *object = object_from(base, ref);
    const Class *cls = meta_from(base, object->class_word);
    bitmap_set_range(m->live, ref, object_words(object, cls));
    if (UNLIKELY(!cls->keeper->marked)) {
        shared = *m;
        mark_loader(&marker, cls->keeper);
        *m = shared;
    }
    if (LIKELY(cls->shape == SHAPE_PLAIN)) {
        Ref highest = 0;
        FOR_EACH_FIELD (field, object, cls) {
            highest = MAX(highest, *field);
            mark(m, *field);
        }
        note_highest(regions, ref, highest);
    } else if (cls->shape == SHAPE_REFERENCE_ARRAY) {
        Slice slice = array_elements(object);
        if (array_length(object) > SLICE_LENGTH) /* Appending a copy lets `slice` stay in registers. */
            buffer_append(&slices, &(Slice){slice.next, slice.end}, sizeof slice);
        else
            scan_slice(m, slice);
    } else if (cls->shape != SHAPE_PRIMITIVE_ARRAY) {
        shared = *m;
        scan_uncommon(object);
        *m = shared;
    }
}

/* The next object to scan, or null when there is none. */
ALWAYS_INLINE Ref next_object(Marker *m, Queue *queue, char *base, Ref last)
{
    for (;;) {
        if (LIKELY(m->stack > heap.stack)) {
            Ref ref = *--m->stack;
            if (LIKELY(ref - last + NEAR_WORDS <= 2 * NEAR_WORDS)) {
                prefetch_neighbours(object_from(base, ref));
                return ref;
            }
            __builtin_prefetch(object_from(base, ref));
            queue->objects[queue->entered++ % QUEUE_SIZE] = ref;
            if (queue->entered - queue->left == QUEUE_SIZE)
                break;
        } else if (slices.size) {
            Slice slice = slices_take(&slices);
            for (size_t line = 0; line < SLICE_LENGTH * sizeof(Ref); line += CACHE_LINE)
                __builtin_prefetch((char *)slice.end + line);
            scan_slice(m, slice);
        } else {
            break;
        }
    }
    return queue->entered == queue->left ? 0 : queue->objects[queue->left++ % QUEUE_SIZE];
}

/* Scans all the marked objects, and the objects that this marks. */
static void drain(RootVisitor *visitor)
{
    Marker m = shared;
    Queue queue = {0};
    char *base = vm_base;
    Ref *regions = heap.highest;
    for (Ref ref = 0; (ref = next_object(&m, &queue, base, ref));) {
        m.stack = stack_with_room(m.stack);
        scan(&m, base, regions, ref);
    }
    shared = m;
}

static void sweep_cell(RootVisitor *visitor, Ref *cell)
{
    if (*cell && !bitmap_test(heap.live, *cell))
        *cell = 0;
}

void mark_live_objects(SoftPolicy policy)
{
    ASSERT_AT_SAFEPOINT();
    RootVisitor weak = {sweep_cell, NULL};
    shared = (Marker){heap.live, spaces_empty_stack()};
    references_begin(policy);
    lowest = image_begin_marking();
    image_visit_roots(&marker);
    heap_visit_roots(&marker);
    drain(&marker);
    references_process(&(Tracer){&marker, drain, &weak});
    roots_sweep_weak(lowest, &weak);
    loaders_unload();
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        loader->marked = false;
}
