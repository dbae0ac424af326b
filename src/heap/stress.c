/* stress.c: -XX:GCStress=N, which finds missing roots and barriers close to where they are missing.
 *
 * Every Nth allocation collects. Vacated memory is poisoned, and the heap is verified: the roots and the
 * objects just copied every time, and the whole old generation as often as a fixed budget allows. So a
 * run's time grows with its allocations, and not with their product with the live set. */
#include "cards.h"
#include "collector.h"

enum {
    POISON = 0xBD, /* Makes a misaligned class word, and a reference far outside any usual heap. */
    VERIFICATIONS_PER_FULL = 8,
};

#define BUDGET_PER_COLLECTION (128 * KB) /* Of old generation to verify. */

static _Atomic size_t allocations;
static size_t budget, verifications;
static char *verified_top; /* Of the old generation. */

typedef struct HeapChecker {
    RootVisitor visitor;
    Object *holder; /* NULL for roots. */
} HeapChecker;

void stress_poison(char *start, const char *end)
{
    if (start < end)
        memset(start, POISON, (size_t)(end - start));
}

static bool space_holds(const Space *space, const void *address)
{
    return (const char *)address >= space->start && (const char *)address < space->top;
}

static bool looks_like_object(const Object *object)
{
    if (!space_holds(&heap.old, object) && !space_holds(&heap.eden, object) &&
        !space_holds(heap.from, object))
        return false;
    MetaWord word = object->class_word;
    const char *metaspace = vm_base - METASPACE_SPAN;
    if (word >= 0 || word % 8 || (char *)meta_decode(word) >= metaspace + arena_region_extent())
        return false;
    const Class *cls = meta_decode(word);
    return type_is_reference(cls->type) && cls->instance_size >= sizeof(Object) && cls->keeper;
}

static _Noreturn void fail(const Object *holder, const Ref *cell, const char *problem)
{
    if (!holder)
        fatal("GCStress: a root holds %#x, which %s", *cell, problem);
    fatal("GCStress: offset %td of a %s holds %#x, which %s", (const char *)cell - (const char *)holder,
          class_of(holder)->name->text, *cell, problem);
}

static bool is_remembered(const Object *holder, const Ref *cell)
{
    Shape shape = class_of(holder)->shape;
    if (shape == SHAPE_PLAIN || shape == SHAPE_REFERENCE_ARRAY)
        return card_is_dirty(cell);
    const char *last = (const char *)holder + object_size(holder) - 1;
    for (const char *address = (const char *)holder; address < last; address += CARD_SIZE)
        if (card_is_dirty(address))
            return true;
    return card_is_dirty(last);
}

static void verify_cell(RootVisitor *visitor, Ref *cell)
{
    const Object *holder = ((HeapChecker *)visitor)->holder;
    if (*cell && !looks_like_object(ref_decode(*cell)))
        fail(holder, cell, "is no object");
    if (holder && word_at(holder) < young_start && *cell >= young_start && !is_remembered(holder, cell))
        fail(holder, cell, "is young, but the card is clean");
}

static void verify_objects(char *start, const char *end)
{
    for (char *next = start; next < end; next += object_size((Object *)next)) {
        HeapChecker verifier = {{verify_cell, NULL}, (Object *)next};
        if (!looks_like_object(verifier.holder))
            fatal("GCStress: the object at %#x has a damaged header", word_at(next));
        object_visit(verifier.holder, &verifier.visitor);
        if (shape_is_reference(class_of(verifier.holder)->shape))
            verify_cell(&verifier.visitor, referent_of(verifier.holder));
    }
}

static void verify_roots(Ref lowest)
{
    HeapChecker verifier = {{verify_cell, NULL}, NULL};
    roots_visit(lowest, &verifier.visitor);
    roots_visit_loaders(lowest, &verifier.visitor);
}

bool stress_before_collection(void)
{
    verify_roots(young_start);
    /* Without allocation buffers Eden has no gaps. Its dead objects may refer to nothing worse than the
     * live ones do, since all were reachable after the last collection. */
    verify_objects(heap.eden.start, heap.eden.top);
    verified_top = heap.old.top;
    budget += BUDGET_PER_COLLECTION;
    if (budget < space_used(&heap.old))
        return false;
    budget = 0;
    verify_objects(heap.old.start, heap.old.top);
    return ++verifications % VERIFICATIONS_PER_FULL == 0;
}

void stress_after_collection(CollectionKind kind)
{
    if (kind == COLLECTION_FULL) {
        verify_roots(1);
        verified_top = heap.old.start;
    }
    verify_objects(heap.from->start, heap.from->top);
    if (verified_top)
        verify_objects(verified_top, heap.old.top);
    verified_top = heap.old.top;
}

/* Until the known classes are loaded, objects exist whose classes are not laid out. */
void stress_count_allocation(Thread *thread)
{
    if (++allocations % options.gc_stress == 0 && vm->known.string_array && vm->offsets.reference_referent)
        heap_collect_for_stress(thread);
}
