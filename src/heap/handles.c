/* handles.c: global handles, the roots that C code keeps beyond a call and outside any loader. */
#include "collector.h"

typedef struct HandleCell {
    Ref ref;            /* First, so that a Handle points to its cell. Null while the cell is free. */
    MetaWord next_free; /* 0 at the end of the free list, or IN_USE. */
} HandleCell;

/* Each chunk is twice as large as the one before, so there are few to search. */
typedef struct HandleChunk {
    struct HandleChunk *next;
    size_t count, capacity;
    HandleCell cells[];
} HandleChunk;

enum { IN_USE = 1, FIRST_CAPACITY = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static HandleCell *take_cell(HandleSet *set)
{
    HandleCell *cell = set->free;
    if (cell) {
        set->free = cell->next_free ? meta_decode(cell->next_free) : NULL;
        return cell;
    }
    HandleChunk *chunk = set->chunks;
    if (!chunk || chunk->count == chunk->capacity) {
        size_t capacity = chunk ? 2 * chunk->capacity : FIRST_CAPACITY;
        chunk = arena_alloc(&vm->arena, sizeof *chunk + capacity * sizeof *cell);
        chunk->next = set->chunks;
        chunk->capacity = capacity;
        set->chunks = chunk;
    }
    return &chunk->cells[chunk->count++];
}

static Handle add(HandleSet *set, Object *object)
{
    pthread_mutex_lock(&lock);
    HandleCell *cell = take_cell(set);
    *cell = (HandleCell){ref_encode(object), IN_USE};
    pthread_mutex_unlock(&lock);
    return &cell->ref;
}

Handle handle_new(Object *object)
{
    return add(&vm->heap->strong_handles, object);
}

Handle handle_new_weak(Object *object)
{
    return add(&vm->heap->weak_handles, object);
}

static bool contains(const HandleSet *set, const HandleCell *cell)
{
    for (const HandleChunk *chunk = set->chunks; chunk; chunk = chunk->next)
        if ((uintptr_t)cell - (uintptr_t)chunk->cells < chunk->count * sizeof *cell)
            return cell->next_free == IN_USE;
    return false;
}

/* NULL for a handle that is not global, or that has been freed. */
static HandleSet *set_of(const HandleCell *cell)
{
    ASSERT_LOCKED(&lock);
    if (contains(&vm->heap->strong_handles, cell))
        return &vm->heap->strong_handles;
    return contains(&vm->heap->weak_handles, cell) ? &vm->heap->weak_handles : NULL;
}

void handle_free(Handle handle)
{
    HandleCell *cell = (HandleCell *)handle;
    pthread_mutex_lock(&lock);
    HandleSet *set = set_of(cell);
    if (set) {
        *cell = (HandleCell){0, set->free ? meta_encode(set->free) : 0};
        set->free = cell;
    }
    pthread_mutex_unlock(&lock);
}

static const HandleSet *find_set(Handle handle)
{
    pthread_mutex_lock(&lock);
    const HandleSet *set = set_of((HandleCell *)handle);
    pthread_mutex_unlock(&lock);
    return set;
}

bool handle_is_global(Handle handle)
{
    return find_set(handle) != NULL;
}

bool handle_is_weak(Handle handle)
{
    return find_set(handle) == &vm->heap->weak_handles;
}

void handles_visit(HandleSet *set, Ref lowest, RootVisitor *visitor)
{
    for (HandleChunk *chunk = set->chunks; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++)
            if (chunk->cells[i].ref >= lowest)
                visitor->reference(visitor, &chunk->cells[i].ref);
}
