/* tallies.c: a hash table of Tallies. */
#include "tallies.h"

static bool tally_has_key(const void *tally, const void *key)
{
    return ((const Tally *)tally)->key == *(const uintptr_t *)key;
}

void tally_add(Tallies *tallies, uintptr_t key, uint64_t weight, uint32_t sample)
{
    uint32_t hash = hash_bytes(&key, sizeof key);
    Tally *tally = table_find(&tallies->table, hash, tally_has_key, &key);
    if (!tally) {
        tally = arena_copy(&tallies->arena, &(Tally){.key = key}, sizeof *tally);
        table_insert(&tallies->table, &tallies->arena, hash, tally);
    }
    tally->weight += weight;
    tally->count++;
    tally->sample = sample;
}

Tally tallies_take(Tallies *tallies)
{
    Tally *best = NULL, *tally;
    for (uint32_t cursor = 0; (tally = table_next(&tallies->table, &cursor));)
        if (!best || tally->weight > best->weight)
            best = tally;
    if (!best)
        return (Tally){0};
    table_remove(&tallies->table, hash_bytes(&best->key, sizeof best->key), best);
    return *best;
}

void tallies_free(Tallies *tallies)
{
    arena_free(&tallies->arena);
}
