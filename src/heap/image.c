/* image.c: the heap in a snapshot.
 *
 * A full collection leaves all objects at the bottom of the old generation, and references are distances
 * from vm_base, so those bytes are a heap under any -Xmx. Most belong to classes that the program never asks
 * for, so they count against no limit and in no figure.
 *
 * Once mapped they live and die as old objects do, but they never move and their loaders never unload. So
 * a full collection copies few of the snapshot's pages, and reads none of its untouched classes. */
#include "collector.h"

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
