/* object_map.c: weak maps from objects to numbers.
 *
 * They hash an object's address and not its identity hash, so that to look an object up does not change it.
 * The price is a new index after a collection that has moved any of a map's objects. */
#include "object_map.h"

#include "cjvm/heap.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ObjectMap *maps;

static size_t entry_count(const ObjectMap *map)
{
    return ITEM_COUNT(MapEntry, map->entries);
}

/* The place in the index that leads to the object's entry, or else the empty one that would. */
static uint32_t *probe(const ObjectMap *map, Ref ref)
{
    uint32_t at = (uint32_t)(ref * GOLDEN_RATIO >> 32) & map->index_mask;
    while (map->index[at] && ITEMS(MapEntry, map->entries)[map->index[at] - 1].indexed_at != ref)
        at = (at + 1) & map->index_mask;
    return &map->index[at];
}

static void drop_index(ObjectMap *map)
{
    free(map->index);
    map->index = NULL;
}

/* Afterwards the index is there, and less than half full. */
static void provide_index(ObjectMap *map)
{
    if (map->index && entry_count(map) < map->index_mask / 2)
        return;
    drop_index(map);
    size_t size = 16;
    while (size < 3 * entry_count(map))
        size *= 2;
    map->index = checked_calloc(size, sizeof *map->index);
    map->index_mask = (uint32_t)(size - 1);
    for (uint32_t i = 0; i < entry_count(map); i++)
        *probe(map, ITEMS(MapEntry, map->entries)[i].indexed_at) = i + 1;
}

static MapEntry *find(ObjectMap *map, const Object *object)
{
    provide_index(map);
    uint32_t number = *probe(map, ref_encode(object));
    return number ? &ITEMS(MapEntry, map->entries)[number - 1] : NULL;
}

static void add(ObjectMap *map, Object *object, int64_t value)
{
    if (!map->is_listed) {
        map->is_listed = true;
        map->next = maps;
        maps = map;
    }
    MapEntry entry = {handle_new_weak(object), value, ref_encode(object)};
    buffer_append(&map->entries, &entry, sizeof entry);
    *probe(map, entry.indexed_at) = (uint32_t)entry_count(map);
}

int64_t object_map_get(ObjectMap *map, const Object *object)
{
    pthread_mutex_lock(&lock);
    const MapEntry *entry = entry_count(map) ? find(map, object) : NULL;
    int64_t value = entry ? entry->value : 0;
    pthread_mutex_unlock(&lock);
    return value;
}

int64_t object_map_set(ObjectMap *map, Object *object, int64_t value)
{
    assert(object);
    pthread_mutex_lock(&lock);
    MapEntry *entry = find(map, object);
    int64_t former = entry ? entry->value : 0;
    if (entry)
        entry->value = value;
    else if (value)
        add(map, object, value);
    pthread_mutex_unlock(&lock);
    return former;
}

void object_map_list(ObjectMap *map, Buffer *entries)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < entry_count(map); i++)
        if (ITEMS(MapEntry, map->entries)[i].value)
            buffer_append(entries, &ITEMS(MapEntry, map->entries)[i], sizeof(MapEntry));
    pthread_mutex_unlock(&lock);
}

void object_map_clear(ObjectMap *map)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < entry_count(map); i++)
        handle_free(ITEMS(MapEntry, map->entries)[i].object);
    map->entries.size = 0;
    drop_index(map);
    pthread_mutex_unlock(&lock);
}

static void sweep(ObjectMap *map)
{
    MapEntry *entries = ITEMS(MapEntry, map->entries);
    size_t kept = 0;
    bool moved = false;
    for (size_t i = 0; i < entry_count(map); i++) {
        MapEntry entry = entries[i];
        Ref ref = *entry.object;
        moved |= ref != entry.indexed_at || !entry.value;
        if (ref && entry.value) {
            entries[kept++] = (MapEntry){entry.object, entry.value, ref};
            continue;
        }
        handle_free(entry.object);
        if (entry.value && map->on_death)
            map->on_death(map, entry.value);
    }
    map->entries.size = kept * sizeof *entries;
    if (moved)
        drop_index(map);
}

/* Nobody holds the lock at a safepoint. */
void object_maps_sweep(const struct Event *event)
{
    for (ObjectMap *map = maps; map; map = map->next)
        sweep(map);
}
