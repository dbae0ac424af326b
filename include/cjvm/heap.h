/* heap.h: Eden, two survivor spaces and the old generation; references; strings.
 * What loading a class needs of it, such as object_new, is in runtime/upcalls.h. */
#ifndef CJVM_HEAP_H
#define CJVM_HEAP_H

#include "cjvm/runtime.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"

/* Sizes the heap from `options` and calls vm_reserve. False, with a malloc'd message, if it cannot. */
bool heap_create(char **error);

/* Bump allocation, which never collects: `size` zero bytes, a multiple of 8, or NULL if the thread's
 * buffer is too small. The caller fills in the header. */
ALWAYS_INLINE Object *heap_try_allocate(Thread *thread, size_t size)
{
    char *start = thread->buffer.top;
    if (UNLIKELY(size > (size_t)(thread->buffer.end - start)))
        return NULL;
    thread->buffer.top = start + size;
    return (Object *)start;
}

/* The same from anywhere in Eden. NULL if that needs a collection, or if the object should start old. */
Object *heap_try_allocate_slowly(Thread *thread, size_t size);

/* Gives up the buffer of a thread that is ending. Does not collect. */
void heap_retire_buffer(Thread *thread);

/* A zeroed array. A negative length throws. */
Object *array_new(Thread *thread, Class *array_class, int32_t length);

static inline Object *byte_array_of(Thread *thread, const void *bytes, size_t size)
{
    Object *array = array_new(thread, vm->known.byte_array, (int32_t)size);
    if (array && size)
        memcpy(ELEMENTS(uint8_t, array), bytes, size);
    return array;
}

Object *object_clone(Thread *thread, Object *original);
/* Copies references that need no store check, with the barrier. The ranges may overlap. */
void array_copy_refs(Object *to, int32_t to_index, const Object *from, int32_t from_index, int32_t count);

/* ---- Global handles: roots outside any loader. A weak one is cleared when its object dies. ---- */

Handle handle_new(Object *object);
Handle handle_new_weak(Object *object);
void handle_free(Handle handle);
bool handle_is_global(Handle handle); /* Weak or not. */
bool handle_is_weak(Handle handle);

/* ---- References that the collector has cleared, linked through Reference.discovered ---- */

bool references_are_pending(void);
Object *references_take_pending(void);
void references_await_pending(Thread *thread);

/* ---- Strings ---- */

enum { CODER_LATIN1, CODER_UTF16 };

Object *string_from_units(Thread *thread, const uint16_t *units, size_t count); /* Outside the heap. */
Object *string_intern(Object *string);
bool string_is_interned(const Object *string);
int32_t string_length(const Object *string);
uint16_t string_unit(const Object *string, int32_t index);

/* ---- Collections and sizes ---- */

void heap_collect_explicitly(Thread *thread); /* System.gc() */
/* The same for a tool, which -XX:+DisableExplicitGC does not stop. The cause is a literal. */
void heap_collect_on_request(Thread *thread, const char *cause);
size_t heap_max(void);
size_t heap_committed(void);
size_t heap_used(void);

/* ---- For the management beans and the logs. Nothing here collects. ---- */

typedef struct AreaStatistics {
    size_t initial, max; /* max is SIZE_MAX if there is no limit. */
    Usage now, peak;
    Usage after_collection; /* After the last one that covered the area; zero before that. */
} AreaStatistics;

typedef struct CollectorStatistics {
    uint64_t count;
    int64_t nanos;   /* Of all its pauses. */
    Collection last; /* Valid if count is not 0. */
} CollectorStatistics;

/* A space holds objects up to `top`, is full at `end`, and can grow as far as `limit`. */
typedef struct SpaceBounds {
    const char *start, *top, *end, *limit;
} SpaceBounds;

typedef struct HeapLayout {
    SpaceBounds eden, from, to, old;
} HeapLayout;

HeapLayout heap_layout(void);
AreaStatistics heap_area_statistics(Area area);
void heap_reset_peak(Area area);
CollectorStatistics heap_collector_statistics(CollectionKind kind);
uint64_t heap_allocated_bytes(const Thread *thread);

/* ---- Snapshots ---- */

typedef struct Range {
    char *start; /* At a page boundary. */
    size_t size;
} Range;

enum { HEAP_IMAGE_RANGES = 2, HEAP_IMAGE_LIMIT = 12 << 20 };

/* Moves all objects together, and returns their size. */
size_t heap_compact_for_image(Thread *thread);
/* After that: a run is to keep the strings that it interns apart, so that adding one copies no page. */
void string_pool_freeze(void);
/* Whether ulimit allows for so many bytes of address space beside the heap that these options ask for. */
bool heap_leaves_room_for(const Options *given, size_t size);
/* heap_create, with room for an image of that size if vm_base turns out to be `base`, and for `snapshot_size`
 * bytes of metaspace. */
bool heap_create_for_image(const char *base, size_t image_size, size_t snapshot_size, char **error);
/* The memory to save, or to fill in before heap_adopt_image. */
void heap_image_ranges(size_t image_size, Range ranges[HEAP_IMAGE_RANGES]);
void heap_adopt_image(void);

#endif
