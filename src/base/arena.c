/* arena.c: arenas, and the region that their chunks are cut from.
 *
 *     | Region | root | chunk | chunk | free chunk | chunk | ... extent        never touched |
 *
 * Chunks come in sizes of 4, 5, 6 or 7 times a power of two, each with a list of free ones. An arena
 * starts with a small chunk and takes larger ones as it grows, so a loader of one class wastes little. */
#include "cjvm/base.h"

#include <pthread.h>

enum {
    FIRST_CHUNK = 1024,
    FULL_CHUNK = 64 * 1024,  /* The most that an arena takes at a time, but for one large block. */
    LARGE_CHUNK = 16 * 1024, /* From here on a free chunk gives its pages back. */
    BUSY_GROWTH = 256 * 1024,
    GREAT_GROWTH = 1024 * 1024,
    RESERVATION_STEP = 2 * 1024 * 1024,
    LEAST_MARGIN = 8 * 1024 * 1024,
    CHUNK_KINDS = 4 * 32,
    POISON = 0xdb,
};

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size; /* With this header. */
} ArenaChunk;

typedef struct Region {
    size_t size, extent;
    _Atomic size_t used;
    ArenaChunk *free[CHUNK_KINDS];
} Region;

static Region *region;
static char *image_end; /* Below it the region may be a mapped file. */
static size_t image_used;
/* How many bytes of the region are reserved, or SIZE_MAX if all are. */
static _Atomic size_t reserved = SIZE_MAX;
static pthread_mutex_t region_lock = PTHREAD_MUTEX_INITIALIZER;

void *arena_region_open(char *start, size_t size, size_t root_size)
{
    assert(size <= UINT32_MAX);
    region = (Region *)start;
    image_end = start + align_up(region->extent, os_page_size());
    image_used = region->used;
    region->size = size;
    if (!region->extent)
        region->extent = align_up(sizeof *region + root_size, 64);
    return region + 1;
}

void arena_region_seal(void)
{
    memset(region->free, 0, sizeof region->free);
}

size_t arena_region_extent(void)
{
    return region->extent;
}

size_t arena_region_used(void)
{
    size_t used = region->used;
    return used - MIN(used, image_used);
}

/* ---- A region that is reserved as it grows ---- */

void arena_region_is_partial(size_t size)
{
    reserved = size;
}

static bool reserve(size_t size)
{
    ASSERT_LOCKED(&region_lock);
    if (size <= reserved)
        return true;
    size = MIN(align_up(size, RESERVATION_STEP), region->size);
    if (!os_reserve_at((char *)region + reserved, size - reserved))
        return false;
    reserved = size;
    return true;
}

bool arena_region_reserve(size_t size)
{
    if (size <= reserved)
        return true;
    pthread_mutex_lock(&region_lock);
    bool done = reserve(size);
    pthread_mutex_unlock(&region_lock);
    return done;
}

bool arena_region_reserve_more(size_t more)
{
    size_t wanted = region->used + more + MAX(arena_region_used() / 4, LEAST_MARGIN);
    return arena_region_reserve(MIN(wanted, region->size));
}

/* ---- Chunks ---- */

/* The distance between the chunk sizes near `size`, as a shift. */
static int size_step(size_t size)
{
    return 63 - __builtin_clzll(size) - 2;
}

static ArenaChunk **free_list(size_t size)
{
    int step = size_step(size);
    return &region->free[4 * step + (int)((size >> step) & 3)];
}

static bool chunk_is_discarded_when_free(const ArenaChunk *chunk)
{
    return chunk->size >= LARGE_CHUNK && (const char *)chunk >= image_end;
}

/* Zeroes a free chunk, without touching the pages that it gave back. */
static void chunk_clear(ArenaChunk *chunk)
{
    char *start = (char *)(chunk + 1), *end = (char *)chunk + chunk->size;
    size_t page = os_page_size();
    size_t head = -(uintptr_t)start & (page - 1), tail = (uintptr_t)end & (page - 1);
    if (chunk_is_discarded_when_free(chunk) && head + tail < (size_t)(end - start)) {
        memset(start, 0, head);
        memset(end - tail, 0, tail);
    } else {
        memset(start, 0, (size_t)(end - start));
    }
}

/* A process that has loaded this much will fill the chunks that it takes, and one call is cheaper than a
 * fault for each page. Beyond the second mark, huge pages are cheaper still, and spare the processor's TLB. A
 * short run stays below both, and so stays small. */
static void region_extend(size_t size)
{
    char *start = (char *)region + region->extent;
    if (start >= image_end + BUSY_GROWTH && size >= LARGE_CHUNK && size <= FULL_CHUNK)
        os_populate(start, size);
    if (start < image_end + GREAT_GROWTH && start + size >= image_end + GREAT_GROWTH)
        os_advise_huge_pages(start, (char *)region + region->size);
    region->extent += size;
}

/* Gives the arena a zeroed chunk of at least `size` bytes. */
static ArenaChunk *chunk_take(Arena *arena, size_t size)
{
    size = align_up(size, (size_t)1 << size_step(size));
    ArenaChunk *chunk = size <= region->size ? *free_list(size) : NULL;
    if (chunk) {
        *free_list(size) = chunk->next;
        chunk_clear(chunk);
    } else {
        if (size > region->size - region->extent || !reserve(region->extent + size))
            fatal("no room for %zu more bytes of class metadata", size);
        chunk = (ArenaChunk *)((char *)region + region->extent);
        region_extend(size);
    }
    *chunk = (ArenaChunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->size += size;
    region->used += size;
    return chunk;
}

static void chunk_give_back(ArenaChunk *chunk)
{
    if (chunk_is_discarded_when_free(chunk))
        os_discard(chunk + 1, chunk->size - sizeof *chunk);
#ifndef NDEBUG
    else
        memset(chunk + 1, POISON, chunk->size - sizeof *chunk);
#endif
    region->used -= chunk->size;
    chunk->next = *free_list(chunk->size);
    *free_list(chunk->size) = chunk;
}

/* ---- Arenas ---- */

/* Arena.room is one word, so that one compare-and-swap allocates:
 * | 32 bits: free bytes | 32 bits: their offset in the region | */
static uint64_t room_of(size_t offset, size_t size)
{
    return (uint64_t)size << 32 | offset;
}

static void *allocate_in_new_chunk(Arena *arena, size_t size)
{
    pthread_mutex_lock(&region_lock);
    size_t needed = sizeof(ArenaChunk) + size;
    size_t usual = MIN(MAX(arena->size / 2, FIRST_CHUNK), FULL_CHUNK);
    /* A large block gets a chunk to itself, and the current one stays in use. */
    ArenaChunk *chunk = chunk_take(arena, needed > usual / 2 ? needed : usual);
    size_t left = chunk->size - needed;
    if (left > arena->room >> 32)
        arena->room = room_of((size_t)((char *)chunk - (char *)region) + needed, left);
    pthread_mutex_unlock(&region_lock);
    return chunk + 1;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = align_up(MAX(size, 1), 8);
    uint64_t room = atomic_load_explicit(&arena->room, memory_order_relaxed);
    while (LIKELY(size <= room >> 32)) {
        size_t offset = (uint32_t)room;
        if (atomic_compare_exchange_weak(&arena->room, &room, room_of(offset + size, (room >> 32) - size)))
            return (char *)region + offset;
    }
    return allocate_in_new_chunk(arena, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

size_t arena_size(const Arena *arena)
{
    pthread_mutex_lock(&region_lock);
    size_t size = arena->size;
    pthread_mutex_unlock(&region_lock);
    return size;
}

void arena_make_room(Arena *arena, size_t size)
{
    pthread_mutex_lock(&region_lock);
    ArenaChunk *chunk = chunk_take(arena, size);
    arena->room = room_of((size_t)((char *)(chunk + 1) - (char *)region), chunk->size - sizeof *chunk);
    pthread_mutex_unlock(&region_lock);
}

void arena_seal(Arena *arena)
{
    arena->room = 0;
    arena->size = 0;
}

void arena_free(Arena *arena)
{
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){0}; /* First, because an arena may lie in one of its own chunks. */
    pthread_mutex_lock(&region_lock);
    while (chunk) {
        ArenaChunk *next = chunk->next;
        chunk_give_back(chunk);
        chunk = next;
    }
    pthread_mutex_unlock(&region_lock);
}
