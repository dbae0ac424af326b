/* search.c: the objects that a search has met, and the search for the instances of a class. */
#include "bitmap.h"
#include "collector.h"

bool search_has_met(Ref ref)
{
    return bitmap_test(heap.live, ref);
}

bool search_meet(Ref ref)
{
    if (!ref || search_has_met(ref))
        return false;
    bitmap_set(heap.live, ref);
    return true;
}

/* After a failed promotion there are objects in both survivor spaces. */
void search_end(void)
{
    const Space *spaces[] = {&heap.old, &heap.eden, heap.from, heap.to};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        bitmap_clear_space(spaces[i]);
}

typedef struct InstanceSearch {
    RootVisitor visitor;
    Buffer unexplored; /* Refs. */
} InstanceSearch;

static void reach(RootVisitor *visitor, Ref *cell)
{
    if (search_meet(*cell))
        buffer_append(&((InstanceSearch *)visitor)->unexplored, cell, sizeof *cell);
}

void heap_find_instances(const Class *cls, Buffer *found)
{
    InstanceSearch search = {.visitor.reference = reach};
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
    search_end();
}
