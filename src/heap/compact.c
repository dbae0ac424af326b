/* compact.c: the second half of a full collection, which slides the live objects together.
 *
 * Objects keep their order, so an object's new address is the count of live words below it. A table
 * has that count for every 64 words, and the bitmap gives the rest. No header is overwritten, and one
 * pass both moves the objects and corrects their references.
 *
 * The bottom of the old generation is usually almost all alive. That dense prefix stays where it is,
 * and its few gaps are filled with dead wood: objects that nothing refers to. */
#include "bitmap.h"
#include "cards.h"
#include "collector.h"

enum {
    DEAD_WOOD_SHARE = 64, /* At most one part in so many of the dense prefix. */
    PIECE_WORDS = 512,    /* So much is corrected and then moved while it is still in the cache. */
};

/* What the inner loops need. They work on a local copy, which the compiler keeps in registers. */
typedef struct Plan {
    const uint64_t *live;
    const Ref *destinations;
    Ref prefix_end;
} Plan;

static Plan plan;

/* ---- The plan ---- */

/* The longest prefix that ends with a live object and has no more than its share of dead words. */
static Ref find_prefix_end(bool thorough)
{
    Ref start = word_at(heap_image_end());
    Ref top = word_at(heap.old.top);
    WordCount allowed = thorough ? 0 : (top - start) / DEAD_WOOD_SHARE;
    Ref prefix_end = start;
    WordCount dead = 0;
    for (Ref word = start; word < top && dead <= allowed;) {
        Ref gap = bitmap_find(heap.live, word, top, false);
        if (dead <= (gap - start) / DEAD_WOOD_SHARE)
            prefix_end = gap;
        word = bitmap_find(heap.live, gap, top, true);
        dead += word - gap;
    }
    return prefix_end;
}

/* Dead objects cannot stay as they are: a dirty card would lead a minor collection into them. */
static void fill_gap(Ref start, Ref end)
{
    Array *filler = (Array *)address_of(start);
    bool is_array = end - start >= sizeof(Array) / WORD;
    filler->header.class_word = meta_encode(is_array ? vm->known.long_array : vm->known.object_class);
    if (is_array)
        filler->length = (int32_t)(end - start - sizeof(Array) / WORD);
    for (uint32_t card = (start >> CARD_WORDS_SHIFT) + 1; card <= end >> CARD_WORDS_SHIFT; card++)
        heap.card_objects[card] = start;
}

/* Returns the number of bytes that it filled. */
static size_t fill_gaps(Ref word, Ref prefix_end)
{
    size_t filled = 0;
    while ((word = bitmap_find(heap.live, word, prefix_end, false)) < prefix_end) {
        Ref end = bitmap_find(heap.live, word, prefix_end, true);
        fill_gap(word, end);
        filled += (size_t)(end - word) * WORD;
        word = end;
    }
    return filled;
}

/* Sends the live words of [start, top) to `destination`, and returns where they end. */
static Ref plan_moves(Ref start, Ref top, Ref destination)
{
    if (start == top)
        return destination;
    destination -= bitmap_rank(heap.live, start);
    for (uint32_t i = start / 64; i <= (top - 1) / 64; i++) {
        heap.destinations[i] = destination;
        destination += (WordCount)__builtin_popcountll(heap.live[i]);
    }
    return destination;
}

/* ---- Correcting references ---- */

ALWAYS_INLINE void correct(const Plan *p, Ref *field)
{
    Ref ref = *field;
    if (ref >= p->prefix_end)
        *field = p->destinations[ref / 64] + bitmap_rank(p->live, ref);
}

static void correct_cell(RootVisitor *visitor, Ref *cell)
{
    correct(&plan, cell);
}

static RootVisitor corrector = {correct_cell, NULL};

ALWAYS_INLINE void correct_slice(const Plan *p, Slice slice)
{
    for (Ref *element = slice.next; element < slice.end; element++)
        correct(p, element);
}

ALWAYS_INLINE void correct_object(const Plan *p, Object *object, const Class *cls)
{
    if (LIKELY(cls->shape == SHAPE_PLAIN)) {
        FOR_EACH_FIELD (field, object, cls)
            correct(p, field);
    } else if (cls->shape == SHAPE_REFERENCE_ARRAY) {
        correct_slice(p, array_elements(object));
    } else if (cls->shape != SHAPE_PRIMITIVE_ARRAY) {
        object_visit(object, &corrector);
        if (shape_is_reference(cls->shape))
            correct(p, referent_of(object));
    }
}

static void correct_region(char *start, char *end)
{
    Plan p = plan;
    for (char *next = cards_first_object(start); next < end;) {
        Object *object = (Object *)next;
        const Class *cls = class_of(object);
        next += (size_t)object_words(object, cls) * WORD;
        if (cls->shape == SHAPE_REFERENCE_ARRAY)
            correct_slice(&p, array_slice(object, start, end));
        else if ((char *)object >= start)
            correct_object(&p, object, cls);
    }
}

static void correct_prefix(void)
{
    char *traced = image_is_traced() ? heap.old.start : heap_image_end(), *end = address_of(plan.prefix_end);
    size_t region_size = (size_t)1 << SUMMARY_SHIFT;
    for (char *region = heap.old.start; region < end; region += region_size)
        if (heap.highest[word_at(region) >> REGION_WORDS_SHIFT] >= plan.prefix_end)
            correct_region(MAX(region, traced), MIN(region + region_size, end));
}

/* ---- Moving ---- */

/* Corrects the live objects of [word, top), and moves them to `destination`. Returns where they end. */
static Ref slide(Ref word, Ref top, Ref destination)
{
    Plan p = plan;
    char *base = vm_base;
    Ref *card_objects = heap.card_objects;
    while ((word = bitmap_find(p.live, word, top, true)) < top) {
        Ref piece = word;
        WordCount distance = piece - destination;
        Ref end = bitmap_find(p.live, piece, MIN(top, piece + PIECE_WORDS), false);
        do {
            Object *object = object_from(base, word);
            const Class *cls = meta_from(base, object->class_word);
            WordCount words = object_words(object, cls);
            __builtin_prefetch((char *)object + LOOKAHEAD, 1);
            correct_object(&p, object, cls);
            cards_note_object(card_objects, word - distance, words);
            word += words;
        } while (word < end);
        memmove(object_from(base, destination), object_from(base, piece), (size_t)(word - piece) * WORD);
        destination += word - piece;
    }
    return destination;
}

/* ---- The collection ---- */

static void clear_tables(const Space *space)
{
    bitmap_clear_space(space);
    memset(&heap.highest[word_at(space->start) >> REGION_WORDS_SHIFT], 0,
           ((space_used(space) >> SUMMARY_SHIFT) + 1) * sizeof(Ref));
}

/* The young spaces by address, which is the order in which their objects follow the old ones. */
static Space *const young[] = {&heap.survivors[0], &heap.eden, &heap.survivors[1]};

static void make_plan(bool thorough)
{
    plan = (Plan){heap.live, heap.destinations, find_prefix_end(thorough)};
    fill_gaps(word_at(heap.old.start), word_at(heap_image_end()));
    heap.dead_wood = fill_gaps(word_at(heap_image_end()), plan.prefix_end);
    Ref top = plan_moves(plan.prefix_end, word_at(heap.old.top), plan.prefix_end);
    for (size_t i = 0; i < COUNT_OF(young); i++)
        top = plan_moves(word_at(young[i]->start), word_at(young[i]->top), top);
}

/* Nothing is young now. The objects end at `top`, which may lie in what was the young generation. */
static void reset_spaces(char *top)
{
    cards_clean(heap.old.limit);
    clear_tables(&heap.old);
    space_vacate(&heap.old, top);
    for (size_t i = 0; i < COUNT_OF(young); i++) {
        clear_tables(young[i]);
        if (options.gc_stress)
            stress_poison(MAX(young[i]->start, top), young[i]->top);
        space_set_top(young[i], young[i]->start, young[i]->start);
    }
}

static void compact(bool thorough)
{
    make_plan(thorough);
    roots_visit(plan.prefix_end, &corrector);
    roots_visit_loaders(plan.prefix_end, &corrector);
    roots_sweep_weak(plan.prefix_end, &corrector);
    image_visit_roots(&corrector);
    correct_prefix();
    Ref top = slide(plan.prefix_end, word_at(heap.old.top), plan.prefix_end);
    for (size_t i = 0; i < COUNT_OF(young); i++)
        top = slide(word_at(young[i]->start), word_at(young[i]->top), top);
    reset_spaces(address_of(top));
}

/* Correcting a reference counts bits, so all of the above is compiled a second time, for the processors that
 * have an instruction for that. */
WITH_POPCNT __attribute__((flatten)) static void compact_with_popcnt(bool thorough)
{
    compact(thorough);
}

void compact_live_objects(bool thorough)
{
    ASSERT_AT_SAFEPOINT();
    (HAS_POPCNT ? compact_with_popcnt : compact)(thorough);
}
