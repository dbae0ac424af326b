/* minor.c: the minor collection, which copies the live young objects and never looks at the dead.
 *
 * An object goes to the empty survivor space with its age one higher, or to the old generation if it is
 * old enough or that space is full. It leaves its new address behind for the other references to it.
 * Copies wait on a stack to be scanned, so a structure is copied depth first and stays together.
 *
 * If the old generation is full too, the object stays where it is and gets a bit in heap.live. The
 * collection still ends with every reference right, and a full collection then makes room. */
#include "bitmap.h"
#include "cards.h"
#include "collector.h"

enum {
    FORWARDED = 0, /* In place of the class word. The mark word then holds the new address. */
    /* Most objects are small, so every copy starts with this many words, whatever its size. */
    COPY_WORDS = 4,
    PREFETCH_DISTANCE = 32, /* In elements of an array. */
    ROOT_COST = 32,         /* Finding a root takes about as long as copying so many bytes. */
};

/* What the inner loop needs. It works on a local copy, which the compiler keeps in registers. */
typedef struct Copier {
    char *base;
    Ref *stack;
    Ref low;        /* The first of the words being vacated: Eden and the survivor space in use. */
    WordCount span; /* How many there are. */
    Ref young;      /* young_start */
    Ref survivor_top, survivor_end;
    Ref old_top, old_end;
    uint32_t threshold;
    struct Minor *minor;
} Copier;

/* All the state of one collection. */
typedef struct Minor {
    Copier copier;
    Buffer slices; /* Of the long arrays that are still to be scanned. */
    size_t words_of_age[MAX_AGE + 1];
    size_t unmoved_words; /* Of the objects whose promotion has failed. */
    size_t work;          /* For MinorOutcome, without the copies. */
} Minor;

/* ---- Copying ---- */

/* Reads all before it writes: past the last object of a space, the excess may be the copy itself. */
ALWAYS_INLINE void copy_block(uint64_t *to, const uint64_t *from)
{
    uint64_t block[COPY_WORDS];
    memcpy(block, from, sizeof block);
    memcpy(to, block, sizeof block);
}

ALWAYS_INLINE void copy_words(uint64_t *to, const uint64_t *from, WordCount words)
{
    copy_block(to, from);
    if (words <= COPY_WORDS)
        return;
    if (words <= 2 * COPY_WORDS)
        copy_block(to + COPY_WORDS, from + COPY_WORDS);
    else
        memcpy(to + COPY_WORDS, from + COPY_WORDS, (size_t)(words - COPY_WORDS) * WORD);
}

/* How far copies may go in a space, so that copy_words stays within it. */
static Ref copy_limit(const Space *space, const char *end)
{
    return MAX(word_at(space->top), word_at(end) - COPY_WORDS);
}

/* Promotion goes a huge page at a time, so that pages.c sees each. Returns the new old_end. */
static __attribute__((noinline)) Ref open_old_page(Ref top, Ref end, WordCount words)
{
    char *wanted = vm_base + align_up(((size_t)top + words + COPY_WORDS) * WORD, HUGE_PAGE);
    if (wanted > heap.old.limit)
        wanted = heap.old.limit;
    Ref new_end = copy_limit(&heap.old, wanted);
    if (new_end > end)
        pages_try_fresh(&heap.old, address_of(end), wanted);
    return MAX(new_end, end);
}

/* A failed promotion. Returns whether this is the first reference to the object. */
static __attribute__((noinline)) bool leave_in_place(Minor *minor, Ref ref, WordCount words)
{
    if (bitmap_test(heap.live, ref))
        return false;
    bitmap_set(heap.live, ref);
    minor->unmoved_words += words;
    return true;
}

/* Whether an instance of the class can lead to other objects. */
ALWAYS_INLINE bool class_holds_references(const Class *cls)
{
    return cls->reference_count || cls->shape > SHAPE_PRIMITIVE_ARRAY;
}

/* Returns the new address of an object in the vacated range, and copies it if nobody has. */
ALWAYS_INLINE Ref evacuate(Copier *c, Ref ref)
{
    Object *object = object_from(c->base, ref);
    uint32_t mark = atomic_load_explicit(&object->mark, memory_order_relaxed);
    if (object->class_word == FORWARDED)
        return mark;
    const Class *cls = meta_from(c->base, object->class_word);
    WordCount words = object_words(object, cls);
    uint32_t age = (mark & MARK_AGE_MASK) >> MARK_AGE_SHIFT;
    Ref copy;
    if (age < c->threshold && words <= c->survivor_end - c->survivor_top) {
        copy = c->survivor_top;
        c->survivor_top += words;
        uint32_t older = age < MAX_AGE;
        mark += older << MARK_AGE_SHIFT;
        c->minor->words_of_age[age + older] += words;
    } else if (LIKELY(words <= c->old_end - c->old_top) ||
               words <= (c->old_end = open_old_page(c->old_top, c->old_end, words)) - c->old_top) {
        copy = c->old_top;
        c->old_top += words;
        cards_note_object(heap.card_objects, copy, words);
    } else {
        if (leave_in_place(c->minor, ref, words) && class_holds_references(cls))
            *c->stack++ = ref;
        return ref;
    }
    if (class_holds_references(cls))
        *c->stack++ = copy;
    copy_words((uint64_t *)object_from(c->base, copy), (const uint64_t *)object, words);
    atomic_init(&object_from(c->base, copy)->mark, mark); /* With its new age. */
    object->class_word = FORWARDED;
    atomic_init(&object->mark, copy);
    return copy;
}

ALWAYS_INLINE bool is_vacated(const Copier *c, Ref ref)
{
    return ref - c->low < c->span;
}

/* ---- Scanning. A field is written only if it changes, so clean pages stay clean. ---- */

ALWAYS_INLINE void scan_field(Copier *c, Ref *field, bool in_old)
{
    Ref ref = *field;
    if (ref < c->young)
        return;
    if (LIKELY(is_vacated(c, ref)))
        *field = ref = evacuate(c, ref);
    if (in_old && ref >= c->young)
        card_dirty(c->base, field);
}

ALWAYS_INLINE void scan_plain(Copier *c, Object *object, const Class *cls, bool in_old)
{
    FOR_EACH_FIELD (field, object, cls) {
        if (*field >= c->young) {
            prefetch_neighbours(object_from(c->base, *field));
            scan_field(c, field, in_old);
        }
    }
}

static void scan_slice(Minor *minor, Slice slice)
{
    Copier c = minor->copier;
    bool in_old = word_at(slice.next) < c.young;
    for (Ref *element = slice.next; element < slice.end; element++) {
        /* Near the end this reads past the array. Prefetching such a wild address does no harm. */
        Ref ahead = element[PREFETCH_DISTANCE];
        const uint64_t *words = (uint64_t *)object_from(c.base, MAX(ahead, c.low));
        __builtin_prefetch(words, 1);
        __builtin_prefetch(words + COPY_WORDS - 1);
        scan_field(&c, element, in_old);
    }
    minor->copier = c;
}

static void scan_elements(Minor *minor, Slice slice)
{
    if (slice.end - slice.next > SLICE_LENGTH)
        buffer_append(&minor->slices, &slice, sizeof slice);
    else
        scan_slice(minor, slice);
}

/* Visits the roots, and the fields of objects of uncommon shapes. */
typedef struct CellScanner {
    RootVisitor visitor;
    Minor *minor;
    size_t cells;
    bool found_young;
} CellScanner;

static void keep_cell(RootVisitor *visitor, Ref *cell)
{
    CellScanner *scanner = (CellScanner *)visitor;
    Minor *minor = scanner->minor;
    if (is_vacated(&minor->copier, *cell)) {
        minor->copier.stack = stack_with_room(minor->copier.stack);
        *cell = evacuate(&minor->copier, *cell);
    }
    scanner->cells++;
    scanner->found_young |= *cell >= young_start;
}

/* An array of references, or an object of an uncommon shape. */
static void scan_other(Minor *minor, Object *object, bool was_young)
{
    Shape shape = class_of(object)->shape;
    if (shape == SHAPE_REFERENCE_ARRAY) {
        scan_elements(minor, array_elements(object));
        return;
    }
    CellScanner scanner = {.visitor.reference = keep_cell, .minor = minor};
    object_visit(object, &scanner.visitor);
    /* A Reference that was old already may be dead, and must not be enqueued: it counts as strong. */
    if (shape_is_reference(shape) &&
        !(was_young && is_vacated(&minor->copier, *referent_of(object)) && reference_discover(object)))
        keep_cell(&scanner.visitor, referent_of(object));
    if (scanner.found_young && word_at(object) < young_start)
        card_dirty(vm_base, object);
}

static void drain_stack(Minor *minor)
{
    Copier c = minor->copier;
    while (c.stack > heap.stack) {
        c.stack = stack_with_room(c.stack);
        Ref ref = *--c.stack;
        Object *object = object_from(c.base, ref);
        const Class *cls = meta_from(c.base, object->class_word);
        if (LIKELY(cls->shape == SHAPE_PLAIN)) {
            scan_plain(&c, object, cls, ref < c.young);
        } else {
            minor->copier = c;
            scan_other(minor, object, true);
            c = minor->copier;
        }
    }
    minor->copier = c;
}

/* Scans all the copies, and the copies that this makes. */
static void drain(Minor *minor)
{
    for (drain_stack(minor); minor->slices.size; drain_stack(minor))
        scan_slice(minor, slices_take(&minor->slices));
}

static void scan_cards(void *context, char *start, char *end)
{
    Minor *minor = context;
    minor->work += (size_t)(end - start);
    for (char *next = cards_first_object(start); next < end;) {
        Object *object = (Object *)next;
        const Class *cls = class_of(object);
        next += (size_t)object_words(object, cls) * WORD;
        if (next <= start)
            continue;
        if (cls->shape == SHAPE_PLAIN)
            scan_plain(&minor->copier, object, cls, true);
        else if (cls->shape == SHAPE_REFERENCE_ARRAY)
            scan_elements(minor, array_slice(object, start, end));
        else if (cls->shape != SHAPE_PRIMITIVE_ARRAY)
            scan_other(minor, object, false);
    }
    drain(minor);
}

static void drain_for_references(RootVisitor *visitor)
{
    drain(((CellScanner *)visitor)->minor);
}

/* Updates a weak cell, or clears it if its object has died. */
static void sweep_cell(RootVisitor *visitor, Ref *cell)
{
    const Minor *minor = ((CellScanner *)visitor)->minor;
    if (!is_vacated(&minor->copier, *cell))
        return;
    const Object *object = ref_decode(*cell);
    if (object->class_word == FORWARDED)
        *cell = object->mark;
    else if (!minor->unmoved_words || !bitmap_test(heap.live, *cell))
        *cell = 0;
}

/* ---- The collection ---- */

static void prepare(Minor *minor)
{
    const Space *lower = heap.from < heap.to ? heap.from : &heap.eden;
    const Space *upper = heap.from < heap.to ? &heap.eden : heap.from;
    *minor = (Minor){0};
    minor->copier = (Copier){
        .base = vm_base,
        .stack = spaces_empty_stack(),
        .low = word_at(lower->start),
        .span = word_at(upper->top) - word_at(lower->start),
        .young = young_start,
        .survivor_top = word_at(heap.to->start),
        .survivor_end = copy_limit(heap.to, heap.to->end),
        .old_top = word_at(heap.old.top),
        .old_end = word_at(heap.old.top),
        .threshold = heap.tenuring_threshold,
        .minor = minor,
    };
}

static void trace(Minor *minor)
{
    CellScanner roots = {.visitor.reference = keep_cell, .minor = minor};
    CellScanner weak = {.visitor.reference = sweep_cell, .minor = minor};
    references_begin(SOFT_KEEP);
    cards_scan(heap.old.top, scan_cards, minor);
    roots_visit(young_start, &roots.visitor);
    roots_visit_loaders(young_start, &roots.visitor);
    drain(minor);
    references_process(&(Tracer){&roots.visitor, drain_for_references, &weak.visitor});
    roots_sweep_weak(young_start, &weak.visitor);
    minor->work += roots.cells * ROOT_COST;
}

/* Promotes from the age at which the survivors, youngest first, fill half of their space. */
static void adapt_tenuring_threshold(const Minor *minor, Collection *collection)
{
    size_t desired = space_capacity(heap.to) / 2;
    size_t total = 0;
    uint32_t threshold = (uint32_t)options.max_tenuring_threshold;
    for (uint32_t age = 1; age <= MAX_AGE; age++) {
        collection->bytes_of_age[age] = minor->words_of_age[age] * WORD;
        total += minor->words_of_age[age] * WORD;
        if (total > desired)
            threshold = MIN(threshold, age);
    }
    collection->tenuring_threshold = heap.tenuring_threshold = threshold;
    collection->desired_survivor_size = desired;
}

/* Makes the copies up to `top` part of a space, and returns their size. */
static size_t take_copies(Space *space, Ref top)
{
    size_t copied = (size_t)(address_of(top) - space->top);
    space_set_top(space, address_of(top), MIN(address_of(top + COPY_WORDS), space->limit));
    return copied;
}

MinorOutcome minor_collect(Collection *collection)
{
    ASSERT_AT_SAFEPOINT();
    assert(!space_used(heap.to));
    Minor minor;
    prepare(&minor);
    trace(&minor);
    buffer_free(&minor.slices);
    size_t survived = take_copies(heap.to, minor.copier.survivor_top);
    size_t promoted = take_copies(&heap.old, minor.copier.old_top);
    adapt_tenuring_threshold(&minor, collection);
    collection->promotion_failed = minor.unmoved_words != 0;
    if (collection->promotion_failed) {
        bitmap_clear_space(&heap.eden);
        bitmap_clear_space(heap.from);
    } else {
        Space *emptied = heap.from;
        space_vacate(&heap.eden, heap.eden.start);
        space_vacate(emptied, emptied->start);
        heap.from = heap.to;
        heap.to = emptied;
    }
    return (MinorOutcome){promoted + minor.unmoved_words * WORD, minor.work + survived + promoted};
}
