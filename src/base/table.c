/* table.c: hash sets with linear probing, whose readers take no lock.
 *
 * A writer fills in a slot's hash and then publishes its entry. A table grows into new slots and leaves
 * the old ones in the arena, where a reader may still be; together they are smaller than the new. */
#include "cjvm/base.h"

enum { FIRST_CAPACITY = 4 };

/* Stands where an entry was, so that a search goes on past it. */
#define REMOVED ((void *)1)

typedef struct TableSlot {
    _Atomic(void *) entry;
    _Atomic uint32_t hash;
} TableSlot;

typedef struct TableSlots {
    uint32_t mask;
    uint32_t filled; /* Entries and REMOVED marks. */
    Table frozen;    /* The entries from before table_freeze. */
    TableSlot at[];
} TableSlots;

static void *slot_entry(const TableSlot *slot)
{
    return atomic_load_explicit(&slot->entry, memory_order_acquire);
}

static bool is_entry(const void *entry)
{
    return entry && entry != REMOVED;
}

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key)
{
    for (const TableSlots *slots; (slots = atomic_load_explicit(&table->slots, memory_order_acquire));
         table = &slots->frozen) {
        void *entry;
        for (uint32_t i = hash; (entry = slot_entry(&slots->at[i & slots->mask])); i++)
            if (slots->at[i & slots->mask].hash == hash && entry != REMOVED && matches(entry, key))
                return entry;
    }
    return NULL;
}

static void slots_put(TableSlots *slots, uint32_t hash, void *entry)
{
    uint32_t i = hash & slots->mask;
    while (is_entry(slot_entry(&slots->at[i])))
        i = (i + 1) & slots->mask;
    slots->filled += !slot_entry(&slots->at[i]);
    atomic_store_explicit(&slots->at[i].hash, hash, memory_order_relaxed);
    atomic_store_explicit(&slots->at[i].entry, entry, memory_order_release);
}

static TableSlots *slots_grow(const TableSlots *old, Arena *arena)
{
    uint32_t capacity = old ? 2 * (old->mask + 1) : FIRST_CAPACITY;
    TableSlots *slots = arena_alloc(arena, sizeof *slots + capacity * sizeof(TableSlot));
    slots->mask = capacity - 1;
    slots->frozen.slots = old ? old->frozen.slots : NULL;
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (is_entry(slot_entry(&old->at[i])))
            slots_put(slots, old->at[i].hash, slot_entry(&old->at[i]));
    return slots;
}

void table_insert(Table *table, Arena *arena, uint32_t hash, void *entry)
{
    assert(is_entry(entry));
    TableSlots *slots = table->slots;
    if (!slots || slots->filled >= slots->mask - slots->mask / 4) {
        slots = slots_grow(slots, arena);
        table->slots = slots;
    }
    slots_put(slots, hash, entry);
    table->count++;
}

void table_remove(Table *table, uint32_t hash, const void *entry)
{
    TableSlots *slots = table->slots;
    if (!slots)
        return;
    uint32_t i = hash & slots->mask;
    for (; slot_entry(&slots->at[i]) != entry; i = (i + 1) & slots->mask)
        if (!slot_entry(&slots->at[i]))
            return;
    slots->at[i].entry = REMOVED;
    table->count--;
    /* Marks just before an empty slot lead nowhere. Clearing them keeps a busy table from filling up. */
    if (slot_entry(&slots->at[(i + 1) & slots->mask]))
        return;
    for (; slot_entry(&slots->at[i]) == REMOVED; i = (i - 1) & slots->mask) {
        slots->at[i].entry = NULL;
        slots->filled--;
    }
}

void table_freeze(Table *table, Arena *arena)
{
    TableSlots *slots = slots_grow(NULL, arena);
    slots->frozen.slots = table->slots;
    table->slots = slots;
}

void *table_next(const Table *table, uint32_t *cursor)
{
    uint32_t passed = 0;
    for (const TableSlots *slots = table->slots; slots; slots = slots->frozen.slots) {
        while (*cursor - passed <= slots->mask) {
            void *entry = slot_entry(&slots->at[(*cursor)++ - passed]);
            if (is_entry(entry))
                return entry;
        }
        passed += slots->mask + 1;
    }
    return NULL;
}

/* ---- Hashing ---- */

/* Both halves of a wide product, so that every bit of the word reaches every bit of the result. */
static uint64_t mix(uint64_t word)
{
    __uint128_t product = (__uint128_t)word * GOLDEN_RATIO;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

ALWAYS_INLINE uint64_t load_word(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* A word at a time. The last one overlaps its neighbour rather than read past the end. */
uint32_t hash_bytes(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t hash = size * 0xc2b2ae3d27d4eb4fu;
    if (size >= 8) {
        const uint8_t *last = at + size - 8;
        for (; at < last; at += 8)
            hash = mix(hash ^ load_word(at, 8));
        hash ^= load_word(last, 8);
    } else if (size >= 4) {
        hash ^= load_word(at, 4) << 32 | load_word(at + size - 4, 4);
    } else if (size) {
        hash ^= (uint64_t)at[0] << 16 | (uint64_t)at[size / 2] << 8 | at[size - 1];
    }
    hash = mix(hash);
    return (uint32_t)(hash ^ hash >> 32);
}
