/* search.c: finding the instances of a class, by a trace that leaves the heap as it is. */
#include "collector.h"

typedef struct Search {
    RootVisitor visitor;
    uint8_t *seen;     /* A bit for each possible reference. Only the pages that it touches cost anything. */
    Buffer unexplored; /* Refs. */
} Search;

#define SEEN_SIZE (((size_t)UINT32_MAX + 1) / 8)

static void reach(RootVisitor *visitor, Ref *cell)
{
    Search *search = (Search *)visitor;
    uint8_t *byte = &search->seen[*cell / 8], bit = (uint8_t)(1U << *cell % 8);
    if (*cell && !(*byte & bit)) {
        *byte |= bit;
        buffer_append(&search->unexplored, cell, sizeof *cell);
    }
}

void heap_find_instances(const Class *cls, Buffer *found)
{
    Search search = {.visitor = {reach, NULL}, .seen = os_reserve(NULL, SEEN_SIZE)};
    if (!search.seen)
        fatal("no address space to search the heap");
    roots_visit(1, &search.visitor);
    roots_visit_loaders(1, &search.visitor);
    while (search.unexplored.size) {
        search.unexplored.size -= sizeof(Ref);
        Object *object = ref_decode(*(Ref *)(search.unexplored.data + search.unexplored.size));
        if (class_is_subtype(class_of(object), cls))
            buffer_append(found, &object, sizeof(Object *));
        object_visit(object, &search.visitor);
    }
    buffer_free(&search.unexplored);
    os_release(search.seen, SEEN_SIZE);
}
