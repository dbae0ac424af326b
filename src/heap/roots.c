/* roots.c: where tracing starts, and how it gets from one object to the next. */
#include "collector.h"

static void visit_cells(Ref *cells, size_t count, Ref lowest, RootVisitor *visitor)
{
    for (size_t i = 0; i < count; i++)
        if (cells[i] >= lowest)
            visitor->reference(visitor, &cells[i]);
}

enum { GROUP = 32 };

/* Nearly all of a loader's handles are old. This loop has no branch, so the compiler vectorises it. */
static bool any_reaches(const Ref *group, Ref lowest)
{
    uint32_t found = 0;
    for (int i = 0; i < GROUP; i++)
        found |= group[i] >= lowest;
    return found;
}

void loader_visit_handles(Loader *loader, Ref lowest, RootVisitor *visitor)
{
    for (HandleBlock *block = loader->handles; block; block = block->next) {
        uint32_t first = 0;
        while (first + GROUP <= block->count && !any_reaches(&block->cells[first], lowest))
            first += GROUP;
        visit_cells(&block->cells[first], block->count - first, lowest, visitor);
    }
}

void roots_visit(Ref lowest, RootVisitor *visitor)
{
    threads_visit_roots(visitor);
    handles_visit(&vm->heap->strong_handles, lowest, visitor);
    visit_cells(&vm->heap->pending, 1, lowest, visitor);
}

void roots_visit_loaders(Ref lowest, RootVisitor *visitor)
{
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        loader_visit_handles(loader, lowest, visitor);
}

void roots_sweep_weak(Ref lowest, RootVisitor *visitor)
{
    handles_visit(&vm->heap->weak_handles, lowest, visitor);
    string_pool_sweep(lowest, visitor);
}

static void visit_loader(Loader *loader, RootVisitor *visitor)
{
    if (loader && visitor->loader)
        visitor->loader(visitor, loader);
}

void heap_visit_roots(RootVisitor *visitor)
{
    for (Loader *loader = vm->loaders; loader; loader = loader->next)
        if (loader->permanent)
            visitor->loader(visitor, loader);
    for (Loader *loader = heap.image_loaders; loader; loader = loader->next)
        visitor->loader(visitor, loader);
    roots_visit(1, visitor);
}

/* The collections read plain objects and arrays themselves, and come here for every other shape. */
void object_visit(Object *object, RootVisitor *visitor)
{
    const Class *cls = class_of(object);
    const KnownOffsets *offsets = &vm->offsets;
    for (uint32_t i = 0; i < cls->reference_count; i++)
        visit_cells(&FIELD_AT(Ref, object, cls->reference_offsets[i]), 1, 1, visitor);
    switch (cls->shape) {
    case SHAPE_REFERENCE_ARRAY:
        visit_cells(ELEMENTS(Ref, object), (size_t)array_length(object), 1, visitor);
        break;
    case SHAPE_MIRROR:
        visit_cells(&FIELD_AT(Ref, object, offsets->mirror_statics),
                    FIELD_AT(uint32_t, object, offsets->mirror_references), 1, visitor);
        if ((char *)object >= heap_image_end()) /* A snapshot's classes stay loaded, and are left unread. */
            visit_loader(class_of_mirror(object)->keeper, visitor);
        break;
    case SHAPE_LOADER: visit_loader(FIELD_AT(Loader *, object, offsets->loader_data), visitor); break;
    default: break;
    }
}
