/* symbols.c: the one copy of each name, descriptor and literal, so that they compare as pointers.
 *
 * Parsing a class interns every Utf8 constant, which makes this the hottest table in the VM. It is
 * therefore not a Table: a slot is a single word, half the size, and a search makes no indirect call.
 * As in a Table, readers take no lock, and outgrown slots stay in the arena.
 *
 * A symbol that only unloadable classes have asked for counts the Loaders that hold it, and goes with the
 * last of them. Once anything else asks for it, it is permanent. So a search that may fail, with a name that
 * a program has made up, uses a loose symbol, which never enters the table. */
#include "../loaders/loaders.h"

enum {
    FIRST_CAPACITY = 1 << 15, /* Booting the class library interns about half as many. */
    OLDEST_COUNT = FIRST_CAPACITY / 4 * 3,
    CAPACITY_AFTER_FREEZING = 512,
    SMALL_WORDS = 32, /* Up to this many 8-byte words each size has a free list, then each power of two. */
};

typedef struct SymbolTable {
    uint32_t mask, count;
    const struct SymbolTable *frozen; /* The symbols of a snapshot, or NULL. */
    _Atomic uint64_t slots[];         /* | 32 bits: hash | 32 bits: MetaWord |, or 0. */
} SymbolTable;

static pthread_mutex_t symbol_lock = PTHREAD_MUTEX_INITIALIZER;
static MetaWord free_lists[SMALL_WORDS + 32]; /* Linked through Symbol.hash. */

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

static void put(SymbolTable *table, uint64_t slot)
{
    uint32_t i = (uint32_t)(slot >> 32) & table->mask;
    while (table->slots[i])
        i = (i + 1) & table->mask;
    atomic_store_explicit(&table->slots[i], slot, memory_order_release);
    table->count++;
}

static int compare_ages(const void *first, const void *second)
{
    return COMPARE((char *)meta_decode((MetaWord) * (const uint64_t *)first),
                   (char *)meta_decode((MetaWord) * (const uint64_t *)second));
}

/* A search goes to a random place in a table, and the kernel maps 64 KB of a snapshot at a time. So the
 * oldest symbols, which are all that starting looks for, are in a small table too, which is searched first.
 */
void symbols_freeze(void)
{
    const SymbolTable *all = vm->symbols;
    AUTO_FREE uint64_t *slots = checked_calloc(all->count, sizeof *slots);
    size_t count = 0;
    for (uint32_t i = 0; i <= all->mask; i++)
        if (all->slots[i])
            ((Symbol *)meta_decode((MetaWord)(slots[count++] = all->slots[i])))->holders = 0;
    if (count > FIRST_CAPACITY) {
        qsort(slots, count, sizeof *slots, compare_ages);
        SymbolTable *oldest = table_new(FIRST_CAPACITY, all);
        for (size_t i = 0; i < OLDEST_COUNT; i++)
            put(oldest, slots[i]);
        vm->symbols = oldest;
    }
    vm->symbols = table_new(CAPACITY_AFTER_FREEZING, vm->symbols);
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

/* Later slots move up into the hole, unless that would put one before its home. */
static void take_out(SymbolTable *table, const Symbol *symbol)
{
    uint32_t mask = table->mask, hole = symbol->hash & mask;
    while (meta_decode((MetaWord)table->slots[hole]) != symbol)
        hole = (hole + 1) & mask;
    for (uint32_t i = (hole + 1) & mask; table->slots[i]; i = (i + 1) & mask) {
        uint32_t home = (uint32_t)(table->slots[i] >> 32);
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            table->slots[hole] = table->slots[i];
            hole = i;
        }
    }
    table->slots[hole] = 0;
    table->count--;
}

/* ---- Making and freeing ---- */

/* Rounds *size up to what the list holds. */
static MetaWord *free_list(size_t *size)
{
    size_t words = (*size + 7) / 8;
    if (words <= SMALL_WORDS)
        return &free_lists[words];
    int power = 64 - __builtin_clzll(words - 1);
    *size = (size_t)8 << power;
    return &free_lists[SMALL_WORDS + power];
}

static Symbol *symbol_new(uint32_t hash, const char *text, size_t length, bool mortal)
{
    size_t size = sizeof(Symbol) + length + 1;
    MetaWord *list = mortal ? free_list(&size) : NULL;
    Symbol *symbol;
    if (list && *list) {
        symbol = meta_decode(*list);
        *list = (MetaWord)symbol->hash;
    } else {
        symbol = arena_alloc(&vm->arena, size);
    }
    symbol->hash = hash;
    symbol->length = (uint32_t)length;
    atomic_init(&symbol->holders, mortal);
    memcpy(symbol->text, text, length);
    symbol->text[length] = '\0';
    put(table_with_room(), (uint64_t)hash << 32 | (uint32_t)meta_encode(symbol));
    return symbol;
}

void symbols_release(Loader *dying)
{
    Symbol *symbol;
    for (uint32_t cursor = 0; (symbol = table_next(&dying->symbols, &cursor));) {
        if (!symbol->holders || --symbol->holders)
            continue;
        take_out(vm->symbols, symbol);
        size_t size = sizeof *symbol + symbol->length + 1;
        MetaWord *list = free_list(&size);
        symbol->hash = (uint32_t)*list;
        symbol->text[0] = '\0';
        *list = meta_encode(symbol);
    }
}

/* ---- Interning ---- */

static const Symbol *hold(Loader *loader, uint32_t hash, const char *text, size_t length)
{
    bool mortal = loader && !loader->permanent;
    pthread_mutex_lock(&symbol_lock);
    Symbol *symbol = (Symbol *)lookup(hash, text, length);
    bool made = !symbol;
    if (made)
        symbol = symbol_new(hash, text, length, mortal);
    if (!symbol_is_permanent(symbol) && !mortal) {
        symbol->holders = 0;
    } else if (!symbol_is_permanent(symbol) && !set_contains(&loader->symbols, symbol)) {
        symbol->holders += !made;
        table_insert(&loader->symbols, &loader->arena, pointer_hash(symbol), symbol);
    }
    pthread_mutex_unlock(&symbol_lock);
    return symbol;
}

ALWAYS_INLINE const Symbol *intern(Loader *loader, uint32_t hash, const char *text, size_t length)
{
    const Symbol *symbol = lookup(hash, text, length);
    if (symbol && (LIKELY(symbol_is_permanent(symbol)) || (loader && set_contains(&loader->symbols, symbol))))
        return symbol;
    return hold(loader, hash, text, length);
}

const Symbol *symbol_held_by(Loader *loader, const char *text, size_t length)
{
    return intern(loader, hash_bytes(text, length), text, length);
}

const Symbol *symbol_intern(const char *text, size_t length)
{
    return symbol_held_by(NULL, text, length);
}

/* A search misses the cache twice, on the slot and on the symbol, and that is most of its time. In a
 * batch the misses overlap. */
void symbols_intern(Loader *loader, const PoolText *texts, size_t count)
{
    const SymbolTable *table = atomic_load_explicit(&vm->symbols, memory_order_acquire);
    while (table && table->frozen)
        table = table->frozen;
    uint32_t hashes[TEXT_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_bytes(texts[i].text, texts[i].length);
        if (table)
            __builtin_prefetch(&table->slots[hashes[i] & table->mask]);
    }
    /* This reads the large table, which a small class may otherwise hardly touch. */
    for (size_t i = 0; table && count == TEXT_BATCH && i < count; i++) {
        uint64_t slot = atomic_load_explicit(&table->slots[hashes[i] & table->mask], memory_order_relaxed);
        __builtin_prefetch(meta_decode((MetaWord)slot));
    }
    for (size_t i = 0; i < count; i++)
        *texts[i].symbol = intern(loader, hashes[i], texts[i].text, texts[i].length);
}

const Symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}

const Symbol *symbol_find(const char *text, size_t length)
{
    return lookup(hash_bytes(text, length), text, length);
}

Symbol *symbol_loose(const char *text, size_t length)
{
    Symbol *symbol = checked_calloc(1, sizeof *symbol + length + 1);
    symbol->hash = hash_bytes(text, length);
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    return symbol;
}
