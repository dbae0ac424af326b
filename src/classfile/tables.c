/* tables.c: the hash tables that keep parsing and member lookup linear, even with 65,535 members.
 * All of them probe linearly and have a fixed size. */
#include "parser.h"

static uint32_t scramble(uint64_t key)
{
    return (uint32_t)(((key ^ key >> 32) * GOLDEN_RATIO) >> 32);
}

/* A power of two that leaves at least a third of the slots empty. */
static size_t capacity_for(size_t count)
{
    size_t capacity = 2;
    while (capacity <= count + count / 2)
        capacity *= 2;
    return capacity;
}

/* ---- Sets of keys ---- */

void key_set_clear(KeySet *set, size_t most_keys)
{
    set->mask = capacity_for(most_keys) - 1;
    set->memory.size = 0;
    buffer_extend(&set->memory, (set->mask + 1) * sizeof(uint64_t));
}

static uint64_t *key_slot(const KeySet *set, uint64_t key)
{
    uint64_t *slots = (uint64_t *)set->memory.data;
    size_t i = scramble(key) & set->mask;
    while (slots[i] && slots[i] != key)
        i = (i + 1) & set->mask;
    return &slots[i];
}

bool key_set_add(KeySet *set, uint64_t key)
{
    uint64_t *slot = key_slot(set, key);
    bool added = !*slot;
    *slot = key;
    return added;
}

bool key_set_has(const KeySet *set, uint64_t key)
{
    return *key_slot(set, key);
}

/* ---- Members ---- */

/* The part that a Field and a Method have in common. */
typedef struct MemberKey {
    const Symbol *name, *descriptor;
} MemberKey;

static_assert(offsetof(Field, descriptor) - offsetof(Field, name) == offsetof(MemberKey, descriptor), "");
static_assert(offsetof(Method, descriptor) - offsetof(Method, name) == offsetof(MemberKey, descriptor), "");

MemberIndex member_index_new(uint32_t count)
{
    if (!count)
        return (MemberIndex){0};
    size_t capacity = capacity_for(count);
    return (MemberIndex){checked_calloc(capacity, sizeof(uint16_t)), (uint32_t)capacity - 1};
}

size_t member_index_size(MemberIndex index)
{
    return index.slots ? (index.mask + 1) * sizeof(uint16_t) : 0;
}

/* The slot that holds the member, or would. Symbols never move, so hashing their addresses saves
 * reading them. `first` is the key of the first member, and the others follow at that stride. */
ALWAYS_INLINE uint16_t *member_slot(MemberIndex index, const void *first, size_t stride, MemberKey key)
{
    for (uint32_t i = scramble((uintptr_t)key.name * 31 + (uintptr_t)key.descriptor);; i++) {
        uint16_t *slot = &index.slots[i & index.mask];
        if (!*slot)
            return slot;
        const MemberKey *found = (const MemberKey *)((const char *)first + (*slot - 1) * stride);
        if (found->name == key.name && found->descriptor == key.descriptor)
            return slot;
    }
}

static bool claim(uint16_t *slot, uint32_t number)
{
    if (*slot)
        return false;
    *slot = (uint16_t)(number + 1);
    return true;
}

bool fields_enter(Field *fields, MemberIndex index, uint32_t number)
{
    MemberKey key = {fields[number].name, fields[number].descriptor};
    return claim(member_slot(index, &fields->name, sizeof *fields, key), number);
}

bool methods_enter(Method *methods, MemberIndex index, uint32_t number)
{
    MemberKey key = {methods[number].name, methods[number].descriptor};
    return claim(member_slot(index, &methods->name, sizeof *methods, key), number);
}

Field *fields_find(Field *fields, MemberIndex index, const Symbol *name, const Symbol *descriptor)
{
    if (!index.slots)
        return NULL;
    uint16_t found = *member_slot(index, &fields->name, sizeof *fields, (MemberKey){name, descriptor});
    return found ? &fields[found - 1] : NULL;
}

Method *methods_find(Method *methods, MemberIndex index, const Symbol *name, const Symbol *descriptor)
{
    if (!index.slots)
        return NULL;
    uint16_t found = *member_slot(index, &methods->name, sizeof *methods, (MemberKey){name, descriptor});
    return found ? &methods[found - 1] : NULL;
}
