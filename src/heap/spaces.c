/* spaces.c: the heap's address space. How much each space gets is up to sizing.c. */
#include "spaces.h"

/* Eden starts so far below a huge page's boundary, so that a tiny program touches only small pages. */
#define SMALL_PAGES_SPAN MB
#define USUAL_STACK_SIZE MB

Heap heap;
static size_t span; /* From vm_base to the end of the reservation. */
static size_t stack_size;

static size_t table_size(size_t entry_size, int bytes_per_entry_shift)
{
    return align_up(((span >> bytes_per_entry_shift) + 1) * entry_size, GRAIN);
}

static void resize_stack(size_t size)
{
    heap.stack = checked_realloc(heap.stack, size);
    heap.stack_limit = heap.stack + size / sizeof(Ref) - STACK_SLACK;
    stack_size = size;
}

Ref *spaces_grow_stack(Ref *top)
{
    ptrdiff_t depth = top - heap.stack;
    resize_stack(2 * stack_size);
    return heap.stack + depth;
}

Ref *spaces_empty_stack(void)
{
    if (!heap.stack)
        resize_stack(USUAL_STACK_SIZE);
    return heap.stack;
}

void spaces_trim_stack(void)
{
    if (stack_size > USUAL_STACK_SIZE)
        resize_stack(USUAL_STACK_SIZE);
}

bool spaces_reserve(size_t max_size)
{
    span = GRAIN + max_size + HUGE_PAGE + GRAIN;
    size_t bits = table_size(sizeof(uint64_t), CARD_SHIFT);
    size_t cards = table_size(sizeof(Ref), CARD_SHIFT);
    size_t regions = table_size(sizeof(Ref), SUMMARY_SHIFT);
    char *tables = vm_reserve(span) ? os_reserve(NULL, bits + 2 * cards + regions) : NULL;
    if (!tables)
        return false;
    heap.live = (uint64_t *)tables;
    heap.destinations = (Ref *)(tables + bits);
    heap.card_objects = (Ref *)(tables + bits + cards);
    heap.highest = (Ref *)(tables + bits + 2 * cards);

    heap.old.start = heap.old.end = heap.old.untouched = vm_base + GRAIN;
    heap.old.top = heap.old.start;
    heap.from = &heap.survivors[0];
    heap.to = &heap.survivors[1];
    return true;
}

static void place(Space *space, char *start, size_t size, bool is_zero)
{
    space->start = space->end = start;
    space->top = start;
    space->limit = start + size;
    space->untouched = is_zero ? start : space->limit;
}

void spaces_divide(size_t old_size, size_t eden_size, size_t survivor_size)
{
    bool first = !heap.eden.start;
    if (!first && heap.old.limit == heap.old.start + old_size && space_room(&heap.eden) == eden_size &&
        space_room(heap.to) == survivor_size)
        return;
    size_t below_eden = GRAIN + old_size + survivor_size;
    if (first)
        below_eden = align_up(below_eden + SMALL_PAGES_SPAN, HUGE_PAGE) - SMALL_PAGES_SPAN;
    char *eden = vm_base + below_eden;
    place(&heap.survivors[0], eden - survivor_size, survivor_size, first);
    place(&heap.eden, eden, eden_size, first);
    place(&heap.survivors[1], eden + eden_size, survivor_size, first);
    young_start = word_at(heap.survivors[0].start);
    heap.old.limit = heap.old.start + old_size;
    if (first) {
        pages_begin(eden + SMALL_PAGES_SPAN, vm_base + span);
    } else {
        heap.old.untouched = heap.old.limit;
        os_discard(heap.survivors[1].limit, (size_t)(vm_base + span - heap.survivors[1].limit));
    }
}

static void discard_side_tables(const char *start, const char *end)
{
    /* The entry of the card after `start` is still in use. */
    size_t first = (word_at(start) >> CARD_WORDS_SHIFT) + 2;
    size_t last = word_at(end) >> CARD_WORDS_SHIFT;
    os_discard(&heap.live[first], (last - first) * sizeof *heap.live);
    os_discard(&heap.destinations[first], (last - first) * sizeof(Ref));
    os_discard(&heap.card_objects[first], (last - first) * sizeof(Ref));
}

void space_set_capacity(Space *space, size_t capacity)
{
    char *end = space->start + align_up(MAX(capacity, space_used(space)), GRAIN);
    space->end = end = MIN(end, space->limit);
    char *touched = vm_base + align_up((size_t)(MIN(space->untouched, space->limit) - vm_base), GRAIN);
    if (touched > end) {
        os_discard(end, (size_t)(touched - end));
        discard_side_tables(end, touched);
        space->untouched = end;
    }
}

void space_set_top(Space *space, char *top, char *written)
{
    char *before = space->top;
    space->untouched = MAX(space->untouched, MAX(before, written));
    space->top = top;
}
