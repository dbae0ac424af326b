/* symbols.c: the one copy of each name, descriptor and literal, so that they compare as pointers.
 *
 * Parsing a class interns every Utf8 constant, which makes this the hottest table in the VM. It is
 * therefore not a Table: a slot is a single word, half the size, and a search makes no indirect call.
 * As in a Table, readers take no lock, and outgrown slots stay in the arena. Symbols are never freed. */
#include "cjvm/metaspace.h"

enum {
    FIRST_CAPACITY = 1 << 15, /* Booting the class library interns about half as many. */
    CAPACITY_AFTER_FREEZING = 512,
};

typedef struct SymbolTable {
    uint32_t mask, count;
    const struct SymbolTable *frozen; /* The symbols of a snapshot, or NULL. */
    _Atomic uint64_t slots[];         /* | 32 bits: hash | 32 bits: MetaWord |, or 0. */
} SymbolTable;

static pthread_mutex_t symbol_lock = PTHREAD_MUTEX_INITIALIZER;

ALWAYS_INLINE const Symbol *lookup_in(const SymbolTable *table, uint32_t hash, const char *text,
                                      size_t length)
{
    for (uint32_t i = hash;; i++) {
        uint64_t slot = atomic_load_explicit(&table->slots[i & table->mask], memory_order_acquire);
        if (!slot)
            return NULL;
        if (slot >> 32 != hash)
            continue;
        const Symbol *symbol = meta_decode((MetaWord)slot);
        if (LIKELY(symbol->length == length && memcmp(symbol->text, text, length) == 0))
            return symbol;
    }
}

ALWAYS_INLINE const Symbol *lookup(uint32_t hash, const char *text, size_t length)
{
    const Symbol *symbol = NULL;
    for (const SymbolTable *table = atomic_load_explicit(&vm->symbols, memory_order_acquire);
         table && !symbol; table = table->frozen)
        symbol = lookup_in(table, hash, text, length);
    return symbol;
}

static SymbolTable *table_new(uint32_t capacity, const SymbolTable *frozen)
{
    SymbolTable *table = arena_alloc(&vm->arena, sizeof *table + capacity * sizeof table->slots[0]);
    /* Reading a fresh page and then writing it faults twice. Writing first faults once. */
    memset((void *)table->slots, 0, capacity * sizeof table->slots[0]);
    table->mask = capacity - 1;
    table->frozen = frozen;
    return table;
}

void symbols_freeze(void)
{
    vm->symbols = table_new(CAPACITY_AFTER_FREEZING, vm->symbols);
}

static void put(SymbolTable *table, uint64_t slot)
{
    uint32_t i = (uint32_t)(slot >> 32) & table->mask;
    while (table->slots[i])
        i = (i + 1) & table->mask;
    atomic_store_explicit(&table->slots[i], slot, memory_order_release);
    table->count++;
}

static SymbolTable *table_with_room(void)
{
    SymbolTable *old = vm->symbols;
    if (old && old->count < old->mask - old->mask / 4)
        return old;
    SymbolTable *table = old ? table_new(2 * (old->mask + 1), old->frozen) : table_new(FIRST_CAPACITY, NULL);
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i])
            put(table, old->slots[i]);
    vm->symbols = table;
    return table;
}

static const Symbol *add(uint32_t hash, const char *text, size_t length)
{
    pthread_mutex_lock(&symbol_lock);
    const Symbol *symbol = lookup(hash, text, length);
    if (!symbol) {
        Symbol *made = arena_alloc(&vm->arena, sizeof *made + length + 1);
        made->hash = hash;
        made->length = (uint32_t)length;
        memcpy(made->text, text, length);
        put(table_with_room(), (uint64_t)hash << 32 | (uint32_t)meta_encode(made));
        symbol = made;
    }
    pthread_mutex_unlock(&symbol_lock);
    return symbol;
}

const Symbol *symbol_intern(const char *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length);
    const Symbol *symbol = lookup(hash, text, length);
    return symbol ? symbol : add(hash, text, length);
}

/* A search misses the cache twice, on the slot and on the symbol, and that is most of its time. In a
 * batch the misses overlap. */
void symbols_intern(const PoolText *texts, size_t count)
{
    const SymbolTable *table = atomic_load_explicit(&vm->symbols, memory_order_acquire);
    if (table && table->frozen && table->frozen->count > table->count)
        table = table->frozen;
    uint32_t hashes[TEXT_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_bytes(texts[i].text, texts[i].length);
        if (table)
            __builtin_prefetch(&table->slots[hashes[i] & table->mask]);
    }
    for (size_t i = 0; table && i < count; i++) {
        uint64_t slot = atomic_load_explicit(&table->slots[hashes[i] & table->mask], memory_order_relaxed);
        __builtin_prefetch(meta_decode((MetaWord)slot));
    }
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = lookup(hashes[i], texts[i].text, texts[i].length);
        *texts[i].symbol = symbol ? symbol : add(hashes[i], texts[i].text, texts[i].length);
    }
}

const Symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}

const Symbol *symbol_find(const char *text, size_t length)
{
    return lookup(hash_bytes(text, length), text, length);
}
