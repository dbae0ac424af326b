/* seeded.c: the virtual clock, and the random numbers that follow from a seed. */
#include "cjvm/runtime/seeded.h"

#include "cjvm/runtime/options.h"
#include "cjvm/runtime/vm.h"

#define SECOND INT64_C(1000000000)
#define FIRST_DAY (1893456000 * SECOND) /* 1 January 2030, at midnight UTC. */

typedef struct Sequence {
    uint32_t key, count;
} Sequence;

int64_t virtual_nanos = SECOND;
static int64_t virtual_start = SECOND;
static uint64_t seed;
static Arena arena;
static Table sequences;

int64_t program_nanos(void)
{
    return UNLIKELY(options.seeded) ? virtual_nanos : os_nanos();
}

int64_t program_epoch_nanos(void)
{
    return UNLIKELY(options.seeded) ? FIRST_DAY + virtual_nanos : os_epoch_nanos();
}

int64_t program_uptime(void)
{
    return program_nanos() - (options.seeded ? virtual_start : vm_start_nanos);
}

/* The library seeds its generators from the clock, so each seed starts at a time of its own. */
void seeded_begin(uint64_t number)
{
    seed = scramble(number + GOLDEN_RATIO);
    virtual_nanos += (int64_t)(seed % (1000 * SECOND));
    virtual_start = virtual_nanos;
    sequences = (Table){0}; /* A cold boot has drawn more than one from a snapshot. */
}

static bool has_key(const void *entry, const void *key)
{
    return ((const Sequence *)entry)->key == *(const uint32_t *)key;
}

uint64_t seeded_draw(uint32_t key)
{
    Sequence *sequence = table_find(&sequences, key, has_key, &key);
    if (!sequence) {
        sequence = arena_copy(&arena, &(Sequence){key, 0}, sizeof(Sequence));
        table_insert(&sequences, &arena, key, sequence);
    }
    return scramble(scramble(seed + key) + ++sequence->count * GOLDEN_RATIO);
}
