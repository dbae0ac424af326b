/* allocate.c: new objects.
 *
 * A thread takes a small piece of Eden, zeroes it, and bumps a pointer through it. The piece fits the
 * processor's first cache, so the objects in it are written without a miss. What is left of a piece
 * stays unformatted: nothing ever walks through Eden. */
#include "cards.h"
#include "collector.h"

#include "cjvm/jdk.h"

#define SMALLEST_PIECE KB /* A thread that allocates little wastes little. */
#define LARGEST_PIECE (16 * KB)
#define LONGEST_ARRAY (INT32_MAX - 2)

static pthread_mutex_t old_lock = PTHREAD_MUTEX_INITIALIZER;

/* At least `least` bytes of Eden, and as many up to *size as there are. */
static char *claim_eden(size_t least, size_t *size)
{
    char *top = atomic_load_explicit(&heap.eden.top, memory_order_relaxed);
    do {
        *size = MIN(*size, (size_t)(heap.eden.end - top));
        if (*size < least)
            return NULL;
    } while (!atomic_compare_exchange_weak_explicit(&heap.eden.top, &top, top + *size, memory_order_relaxed,
                                                    memory_order_relaxed));
    return top;
}

/* The old generation may pass its capacity once. The next collection is then a full one. */
char *heap_claim_old(size_t size)
{
    pthread_mutex_lock(&old_lock);
    char *start = heap.old.top;
    bool fits = start <= heap.old.end && size <= space_room(&heap.old);
    if (fits) {
        heap.old.top = start + size;
        pages_prefer_huge();
        cards_note_object(heap.card_objects, word_at(start), (WordCount)(size / WORD));
    }
    pthread_mutex_unlock(&old_lock);
    return fits ? start : NULL;
}

bool heap_is_large(size_t size)
{
    return size > space_capacity(&heap.eden) / 4 * 3 ||
           (options.pretenure_size && size >= options.pretenure_size);
}

char *heap_claim(size_t size)
{
    return heap_is_large(size) ? heap_claim_old(size) : claim_eden(size, &size);
}

/* Memory that has never been used is zero already, and is better left untouched. */
static void zero(char *start, size_t size)
{
    const Space *space = space_claimed_from(start);
    if (start < space->untouched)
        memset(start, 0, MIN(size, (size_t)(space->untouched - start)));
    pages_try_fresh(space, start, start + size);
}

void heap_retire_buffer(Thread *thread)
{
    AllocationBuffer *buffer = &thread->buffer;
    thread->allocated_bytes -= (size_t)(buffer->end - buffer->top);
    *buffer = (AllocationBuffer){.size = buffer->size / 2};
}

uint64_t heap_allocated_bytes(const Thread *thread)
{
    /* The thread may be changing its buffer as this reads it. */
    size_t unused = (uintptr_t)thread->buffer.end - (uintptr_t)thread->buffer.top;
    return thread->allocated_bytes - (unused <= LARGEST_PIECE ? unused : 0);
}

static size_t largest_piece(void)
{
    if (options.gc_stress || event_is_wanted(EVENT_OBJECT_ALLOCATED)) /* Every allocation is counted. */
        return 0;
    size_t largest = MIN(LARGEST_PIECE, space_capacity(&heap.eden) / 16);
    if (options.pretenure_size) /* An object that should be old must never fit a buffer. */
        largest = MIN(largest, (options.pretenure_size - 1) / WORD * WORD);
    return largest;
}

/* Makes the thread's buffer hold `size` bytes, unless the object is better off outside it. */
static bool refill_buffer(Thread *thread, size_t size)
{
    AllocationBuffer *buffer = &thread->buffer;
    size_t piece = MIN(MAX(2 * (size_t)buffer->size, SMALLEST_PIECE) / WORD * WORD, largest_piece());
    if (size > piece / 4 && (size > piece || buffer->end != heap.eden.top))
        return false;
    char *start = claim_eden(size, &piece);
    if (!start)
        return false;
    zero(start, piece);
    if (start != buffer->end) { /* Otherwise the buffer just gets longer, and nothing is wasted. */
        heap_retire_buffer(thread);
        buffer->top = start;
    }
    buffer->end = start + piece;
    buffer->size = (uint32_t)piece;
    thread->allocated_bytes += piece;
    return true;
}

/* Room for an object outside the buffer, not zeroed. */
static char *claim_or_collect(Thread *thread, size_t size)
{
    if (options.gc_stress)
        stress_count_allocation(thread);
    char *start = heap_claim(size);
    if (!start)
        start = heap_collect_and_claim(thread, size);
    if (!start)
        return NULL;
    thread->allocated_bytes += size;
    EMIT(EVENT_OBJECT_ALLOCATED, .thread = thread, .size = size);
    return start;
}

static Object *allocate_slowly(Thread *thread, size_t size)
{
    if (refill_buffer(thread, size))
        return heap_try_allocate(thread, size);
    char *start = claim_or_collect(thread, size);
    if (start)
        zero(start, size);
    return (Object *)start;
}

Object *heap_try_allocate_slowly(Thread *thread, size_t size)
{
    if (!largest_piece() || heap_is_large(size))
        return NULL;
    if (refill_buffer(thread, size))
        return heap_try_allocate(thread, size);
    char *start = claim_eden(size, &size);
    if (start) {
        zero(start, size);
        thread->allocated_bytes += size;
    }
    return (Object *)start;
}

ALWAYS_INLINE Object *allocate(Thread *thread, const Class *cls, size_t size)
{
    Object *object = heap_try_allocate(thread, size);
    if (UNLIKELY(!object) && !(object = allocate_slowly(thread, size)))
        return NULL;
    object->class_word = meta_encode(cls);
    return object;
}

/* A thread that is handed the object without synchronisation must still see its header. */
ALWAYS_INLINE Object *publish(Object *object)
{
    atomic_thread_fence(memory_order_release);
    return object;
}

/* Roots the mirror if it may collect: until it has an instance, the class may have nothing else to keep it.
 */
ALWAYS_INLINE Object *allocate_instance_of(Thread *thread, const Class *cls, size_t size)
{
    if (LIKELY(size <= (size_t)(thread->buffer.end - thread->buffer.top)))
        return allocate(thread, cls, size);
    Object *mirror = cls->mirror ? class_mirror(cls) : NULL;
    ROOT(thread, mirror);
    return allocate(thread, cls, size);
}

Object *object_new(Thread *thread, Class *cls)
{
    ASSERT_IN_VM(thread);
    assert(!class_is_array(cls) && !class_is_primitive(cls));
    return publish(allocate_instance_of(thread, cls, cls->instance_size));
}

Object *array_new(Thread *thread, Class *array_class, int32_t length)
{
    ASSERT_IN_VM(thread);
    if (UNLIKELY(length < 0 || length > LONGEST_ARRAY)) {
        if (length < 0)
            THROW(thread, NegativeArraySizeException, "%d", length);
        else
            heap_report_exhaustion(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    Object *array = allocate_instance_of(thread, array_class, array_size(array_class, (size_t)length));
    if (array)
        ((Array *)array)->length = length;
    return publish(array);
}

Object *mirror_new(Thread *thread, Class *mirrored, uint32_t size, uint32_t static_references)
{
    size = (uint32_t)align_up(size, WORD);
    Object *mirror = allocate(thread, vm->known.class_class, size);
    if (!mirror)
        return NULL;
    FIELD_AT(Class *, mirror, vm->offsets.mirror_class) = mirrored;
    FIELD_AT(uint32_t, mirror, vm->offsets.mirror_size) = size;
    FIELD_AT(uint32_t, mirror, vm->offsets.mirror_references) = static_references;
    return publish(mirror);
}

/* ---- Copies ---- */

void array_copy_refs(Object *to, int32_t to_index, const Object *from, int32_t from_index, int32_t count)
{
    Ref *elements = ELEMENTS(Ref, to) + to_index;
    memmove(elements, ELEMENTS(Ref, from) + from_index, (size_t)count * sizeof(Ref));
    if (word_at(to) < young_start)
        cards_dirty_where_young(elements, (size_t)count);
}

/* The write barrier for all of a new copy that went straight to the old generation. */
static void dirty_cards_of(Object *copy)
{
    const Class *cls = class_of(copy);
    if (cls->shape == SHAPE_REFERENCE_ARRAY)
        cards_dirty_where_young(ELEMENTS(Ref, copy), (size_t)array_length(copy));
    for (uint32_t i = 0; i < cls->reference_count; i++)
        cards_dirty_where_young(&FIELD_AT(Ref, copy, cls->reference_offsets[i]), 1);
}

Object *object_clone(Thread *thread, Object *original)
{
    size_t size = object_size(original);
    ROOT(thread, original);
    Object *copy = heap_try_allocate(thread, size);
    if (!copy)
        copy = refill_buffer(thread, size) ? heap_try_allocate(thread, size)
                                           : (Object *)claim_or_collect(thread, size);
    if (!copy)
        return NULL;
    copy->class_word = original->class_word;
    atomic_init(&copy->mark, 0);
    memcpy(copy + 1, original + 1, size - sizeof *copy);
    if (word_at(copy) < young_start)
        dirty_cards_of(copy);
    publish(copy);
    if (!(class_of(copy)->traits & TRAIT_FINALIZER))
        return copy;
    ROOT(thread, copy);
    return jdk_register_finalizer(thread, copy) ? copy : NULL;
}
