/* annotation_pool.c: the constants of the annotations of a class that has been redefined.
 * cjvm/metaspace/versions.h says why they have a pool of their own. */
#include "classes.h"

static pthread_mutex_t annotation_lock = PTHREAD_MUTEX_INITIALIZER;

const ConstantPool *class_annotation_pool(const Class *cls)
{
    const ConstantPool *pool = __atomic_load_n(&cls->annotation_pool, __ATOMIC_ACQUIRE);
    while (!pool && cls->previous_version)
        cls = cls->previous_version;
    return pool ? pool : &cls->pool;
}

typedef struct Renumbering {
    Class *cls;
    Buffer tags, entries; /* The annotation pool, as it grows. */
} Renumbering;

static bool holds_constant(const Renumbering *r, size_t index, uint8_t tag, Constant constant)
{
    const Constant *held = ITEMS(Constant, r->entries) + index;
    if (index >= r->tags.size || (uint8_t)r->tags.data[index] != tag)
        return false;
    return tag == CONSTANT_Integer || tag == CONSTANT_Float ? held->number.i == constant.number.i
                                                            : held->number.j == constant.number.j;
}

/* An index that is no annotation's constant becomes 0, as does one for which the pool has no room. */
static uint16_t renumber(uint16_t index, void *context)
{
    Renumbering *r = context;
    const ConstantPool *pool = &r->cls->pool;
    uint8_t tag = index < pool->count ? pool->tags[index] : 0;
    if (!tag || tag > CONSTANT_Double)
        return 0;
    Constant constant = {.number = pool->entries[index].number};
    if (holds_constant(r, index, tag, constant))
        return index;
    for (size_t other = 1; other < r->tags.size; other++)
        if (holds_constant(r, other, tag, constant))
            return (uint16_t)other;
    if (r->tags.size > UINT16_MAX)
        return 0;
    if (tag == CONSTANT_Utf8)
        symbol_held_by(r->cls->keeper, constant.utf8->text, constant.utf8->length);
    buffer_append(&r->tags, &tag, 1);
    buffer_append(&r->entries, &constant, sizeof constant);
    return (uint16_t)(r->tags.size - 1);
}

/* The number of entries that the arrays of an annotation pool have room for. */
static size_t capacity_for(size_t count)
{
    return (size_t)2 << (31 - __builtin_clz((uint32_t)count));
}

/* The longer pool shares the arrays of the shorter while they have room, since no entry ever changes. */
static void publish(const Renumbering *r, const ConstantPool *pool)
{
    Arena *arena = &r->cls->keeper->arena;
    ConstantPool grown = {pool->tags, pool->entries, (uint32_t)r->tags.size};
    size_t kept = pool->count, capacity = capacity_for(grown.count);
    if (pool != r->cls->annotation_pool || capacity > capacity_for(pool->count)) {
        grown.tags = arena_alloc(arena, capacity);
        grown.entries = arena_alloc(arena, capacity * sizeof(Constant));
        kept = 0;
    }
    memcpy((uint8_t *)grown.tags + kept, r->tags.data + kept, grown.count - kept);
    memcpy(grown.entries + kept, ITEMS(Constant, r->entries) + kept, (grown.count - kept) * sizeof(Constant));
    __atomic_store_n(&r->cls->annotation_pool, arena_copy(arena, &grown, sizeof grown), __ATOMIC_RELEASE);
}

void annotations_renumber(Class *cls, const char *attribute, uint8_t *bytes, size_t size)
{
    if (!cls->version)
        return;
    pthread_mutex_lock(&annotation_lock);
    const ConstantPool *pool = class_annotation_pool(cls);
    Renumbering r = {.cls = cls};
    buffer_append(&r.tags, pool->tags, pool->count);
    buffer_append(&r.entries, pool->entries, pool->count * sizeof(Constant));
    annotations_map_indexes(attribute, bytes, size, renumber, &r);
    if (r.tags.size > pool->count)
        publish(&r, pool);
    pthread_mutex_unlock(&annotation_lock);
    buffer_free(&r.tags);
    buffer_free(&r.entries);
}
