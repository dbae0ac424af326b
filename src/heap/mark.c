/* mark.c: the first half of a full collection, which finds the live objects and the live classes.
 *
 * Marks go in a bitmap, so marking writes to no object. An object's first bit is set when it is found,
 * and the rest when it is scanned; compact.c then needs nothing but the bitmap to know where it goes. */
#include "bitmap.h"
#include "collector.h"

#include "cjvm/metaspace.h"

/* Objects pass through a short queue between the stack and their scan, while their memory is fetched. */
enum { QUEUE_SIZE = 32, NEAR_WORDS = 4096 };

/* What the inner loop needs. It works on a local copy, which the compiler keeps in registers. */
typedef struct Marker {
    uint64_t *live;
    Ref *stack;
} Marker;

static Marker shared;
static Buffer slices;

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
    mark(&shared, *cell);
}

static void mark_loader(RootVisitor *visitor, Loader *loader)
{
    if (loader->marked)
        return;
    loader->marked = true;
    loader_visit_handles(loader, 1, visitor);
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
        const uint32_t *offset = cls->reference_offsets;
        for (uint32_t count = cls->reference_count; count; count--) {
            Ref field = FIELD_AT(Ref, object, *offset++);
            highest = MAX(highest, field);
            mark(m, field);
        }
        note_highest(regions, ref, highest);
    } else if (cls->shape == SHAPE_REFERENCE_ARRAY) {
        Slice slice = {ELEMENTS(Ref, object), ELEMENTS(Ref, object) + array_length(object)};
        if (array_length(object) > SLICE_LENGTH)
            buffer_append(&slices, &(Slice){slice.next, slice.end}, sizeof slice);
        else
            scan_slice(m, slice);
    } else if (cls->shape != SHAPE_PRIMITIVE_ARRAY) {
        shared = *m;
        scan_uncommon(object);
        *m = shared;
    }
}

/* Scans all the marked objects, and the objects that this marks. */
static void drain(void)
{
    Marker m = shared;
    char *base = vm_base;
    Ref *regions = heap.highest;
    const Ref *bottom = heap.stack;
    Ref queue[QUEUE_SIZE];
    uint32_t entered = 0;
    uint32_t left = 0;
    for (Ref last = 0;;) {
        Ref ref;
        if (LIKELY(m.stack > bottom)) {
            ref = *--m.stack;
            if (ref - last + NEAR_WORDS > 2 * NEAR_WORDS) {
                __builtin_prefetch(object_from(base, ref));
                queue[entered++ % QUEUE_SIZE] = ref;
                if (entered - left < QUEUE_SIZE)
                    continue;
                ref = queue[left++ % QUEUE_SIZE];
            } else {
                __builtin_prefetch((char *)object_from(base, ref) + NEIGHBOURHOOD);
            }
        } else if (slices.size) {
            scan_slice(&m, slices_take(&slices));
            continue;
        } else if (entered != left) {
            ref = queue[left++ % QUEUE_SIZE];
        } else {
            break;
        }
        scan(&m, base, regions, ref);
        last = ref;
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
    RootVisitor weak = {sweep_cell, NULL};
    shared = (Marker){heap.live, heap.stack};
    references_begin(policy);
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        if (loader->permanent)
            mark_loader(&marker, loader);
    roots_visit(1, &marker);
    drain();
    references_process(&(Tracer){&marker, drain, &weak});
    roots_sweep_weak(1, &weak);
    loaders_unload();
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        loader->marked = false;
}
