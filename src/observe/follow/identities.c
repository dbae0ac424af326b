/* identities.c: a number for each object that has been seen.
 *
 * Each has a weak handle, so the collector itself says where the object has gone and when it has died, and
 * being watched keeps nothing alive. The table by address is made anew after each collection. */
#include "follow.h"

static Arena address_arena, number_arena;
static Table by_address, by_number;
static uint32_t last_number;

static uint32_t hash_word(uint32_t word)
{
    return hash_bytes(&word, sizeof word);
}

static bool has_address(const void *identity, const void *ref)
{
    return *((const Identity *)identity)->handle == *(const Ref *)ref;
}

static bool has_number(const void *identity, const void *number)
{
    return ((const Identity *)identity)->number == *(const uint32_t *)number;
}

Identity *identity_if_any(Ref ref)
{
    return table_find(&by_address, hash_word(ref), has_address, &ref);
}

Identity *identity_by_number(uint32_t number)
{
    return table_find(&by_number, hash_word(number), has_number, &number);
}

static void enter(Identity *identity)
{
    table_insert(&by_address, &address_arena, hash_word(*identity->handle), identity);
    table_insert(&by_number, &number_arena, hash_word(identity->number), identity);
}

Identity *identity_of(const Object *object)
{
    Identity *identity = identity_if_any(ref_encode(object));
    if (identity)
        return identity;
    identity = checked_calloc(1, sizeof *identity);
    last_number += last_number == UINT32_MAX ? 2 : 1;
    *identity =
        (Identity){last_number, handle_new_weak((Object *)object), .cls = class_notes(class_of(object))};
    enter(identity);
    return identity;
}

Identity *identities_next(uint32_t *cursor)
{
    return table_next(&by_number, cursor);
}

void identities_update(Buffer *dead)
{
    Arena former_arena = number_arena;
    Table former = by_number;
    arena_free(&address_arena);
    address_arena = number_arena = (Arena){0};
    by_address = by_number = (Table){0};
    Identity *identity;
    for (uint32_t cursor = 0; (identity = table_next(&former, &cursor));) {
        if (*identity->handle)
            enter(identity);
        else
            buffer_append(dead, &identity, sizeof(Identity *));
    }
    arena_free(&former_arena);
}

void identity_free(Identity *identity)
{
    handle_free(identity->handle);
    free(identity->recorded);
    free(identity);
}
