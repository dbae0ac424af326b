/* object_map.h: a number for each of some objects, which the map does not keep alive.
 *
 * The caller is in the VM. Any number of threads may use a map at once, and nothing here collects. */
#ifndef CJVM_JVMTI_OBJECT_MAP_H
#define CJVM_JVMTI_OBJECT_MAP_H

#include "cjvm/runtime.h"

typedef struct MapEntry {
    Handle object; /* Weak. */
    int64_t value; /* 0 counts as no entry. */
    Ref indexed_at;
} MapEntry;

/* Start one as {0}. Once it has had an entry it must stay where it is for good. */
typedef struct ObjectMap {
    Buffer entries;
    /* A hash table by address, of an entry's number plus one. NULL from when objects move until it is
     * next needed. */
    uint32_t *index;
    uint32_t index_mask;
    /* Told, during a collection, the value of each object that has died. May be NULL. */
    void (*on_death)(struct ObjectMap *map, int64_t value);
    bool is_listed;
    struct ObjectMap *next;
} ObjectMap;

int64_t object_map_get(ObjectMap *map, const Object *object); /* 0 if it has none. */
/* Returns the former value. */
int64_t object_map_set(ObjectMap *map, Object *object, int64_t value);
/* Appends a MapEntry for each object. They are good until the next collection. */
void object_map_list(ObjectMap *map, Buffer *entries);
void object_map_clear(ObjectMap *map);

/* The listener of EVENT_COLLECTION_ENDED on which all maps depend. */
struct Event;
void object_maps_sweep(const struct Event *event);

#endif
