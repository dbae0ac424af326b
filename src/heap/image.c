/* image.c: the heap in a snapshot.
 *
 * A full collection leaves all objects at the bottom of the old generation, and references are distances
 * from vm_base, so those bytes are a heap under any -Xmx. Most belong to classes that the program never asks
 * for, so they count against no limit and in no figure.
 *
 * Once mapped they never move, and their loaders never unload. They are a third generation, older than the
 * old one: a full collection of a small heap takes them all to be alive, and their few references to other
 * objects to be roots. Only now and then does one trace them, and so free what the dead among them still
 * held. */
#include "bitmap.h"
#include "cards.h"
#include "collector.h"

/* The image is traced when full collections have been through this many times its size in other objects.
 * One of a tiny heap counts for a part of that size, or the day would never come. */
enum { TRACING_PERIOD = 64, LEAST_PART = 4 };

static bool traced;
static size_t collected_since_tracing;
/* While the image is not traced: a Ref * to each field in it that refers to an object outside. */
static Buffer exits;

size_t heap_compact_for_image(Thread *thread)
{
    heap_collect_thoroughly(thread);
    return space_used(&heap.old);
}

void heap_image_ranges(size_t image_size, Range ranges[HEAP_IMAGE_RANGES])
{
    size_t cards = (word_at(heap.old.start + image_size) >> CARD_WORDS_SHIFT) + 2;
    ranges[0] = (Range){heap.old.start, image_size};
    ranges[1] = (Range){(char *)heap.card_objects, cards * sizeof *heap.card_objects};
}

void heap_adopt_image(void)
{
    heap.old.top = heap_image_end();
    heap.image_loaders = vm->loaders;
}

/* ---- The references that lead out of the image ---- */

/* The write barrier notes only references to young objects. One to an old object is a number in a narrow
 * range, which little else is. This loop has no branch, so the compiler vectorises it. */
static bool may_refer_to_old(const char *card, Ref first, WordCount count)
{
    uint32_t found = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < CARD_SIZE / sizeof(Ref); i++)
        found |= -(uint32_t)(((const Ref *)card)[i] - first < count);
    return found;
}

static void note_exit(RootVisitor *visitor, Ref *cell)
{
    if (*cell >= word_at(heap_image_end()))
        buffer_append(&exits, &cell, sizeof cell);
}

/* Notes the exits in [start, end), and those of any object there that is not an array, unless it lies below
 * `*done`. So none is noted twice. */
static void note_exits(char *start, char *end, char **done)
{
    RootVisitor noter = {note_exit, NULL};
    for (char *next = MAX(cards_first_object(start), *done); next < end;) {
        Object *object = (Object *)next;
        Shape shape = class_of(object)->shape;
        next += object_size(object);
        if (shape == SHAPE_REFERENCE_ARRAY) {
            for (Slice slice = array_slice(object, start, end); slice.next < slice.end; slice.next++)
                note_exit(&noter, slice.next);
            continue;
        }
        object_visit(object, &noter);
        if (shape_is_reference(shape))
            note_exit(&noter, referent_of(object));
        *done = next;
    }
}

static void find_exits(void)
{
    char *end = heap_image_end(), *done = heap.old.start;
    Ref first = word_at(end);
    WordCount count = word_at(heap.old.top) - first;
    for (char *card = heap.old.start; card < end; card += CARD_SIZE)
        if (card_is_dirty(card) || may_refer_to_old(card, first, count))
            note_exits(card, MIN(card + CARD_SIZE, end), &done);
}

/* ---- In a full collection ---- */

void image_trace_next_time(void)
{
    collected_since_tracing = TRACING_PERIOD * heap.image_size;
}

Ref image_begin_marking(void)
{
    exits.size = 0;
    collected_since_tracing += MAX(heap_used(), heap.image_size / LEAST_PART);
    traced = collected_since_tracing >= TRACING_PERIOD * heap.image_size;
    if (traced) {
        collected_since_tracing = 0;
        return 1;
    }
    bitmap_set_range(heap.live, word_at(heap.old.start), (WordCount)(heap.image_size / WORD));
    find_exits();
    return word_at(heap_image_end());
}

bool image_is_traced(void)
{
    return traced;
}

/* A ClassLoader gets its Loader when it first needs one, which may be after the snapshot was made. */
static bool belongs_to_image_object(const Loader *loader)
{
    const Object *object = loader_object(loader);
    return object && (const char *)object < heap_image_end() &&
           FIELD_AT(Loader *, object, vm->offsets.loader_data) == loader;
}

void image_visit_roots(RootVisitor *visitor)
{
    if (traced)
        return;
    for (size_t i = 0; i < ITEM_COUNT(Ref *, exits); i++)
        visitor->reference(visitor, ITEMS(Ref *, exits)[i]);
    for (Loader *loader = vm->loaders; visitor->loader && loader != heap.image_loaders; loader = loader->next)
        if (belongs_to_image_object(loader))
            visitor->loader(visitor, loader);
}
