/* string_pool.c: the interned strings (JVMS 5.1). The strings are ordinary objects, and the pool is a
 * weak hash table of them: one that nothing else refers to is collected. */
#include "collector.h"
#include "text.h"

/* An entry that was never used has the hash 0. One whose string has died keeps its hash, so that
 * searches go on past it. */
typedef struct InternedString {
    uint32_t hash;
    Ref string;
} InternedString;

enum { SMALLEST_CAPACITY = 2048 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The indexes of the entries that may be young, which are all that a minor collection reads. */
static Buffer young_entries;

static uint32_t hash_text(StringText text)
{
    uint32_t hash = hash_bytes(text.bytes, text.size);
    return hash ? hash : 1;
}

static Object *find(const StringPool *pool, uint32_t hash, StringText text)
{
    uint32_t mask = pool->capacity - 1;
    for (uint32_t i = hash & mask; pool->capacity && pool->entries[i].hash; i = (i + 1) & mask) {
        Object *string = ref_decode(pool->entries[i].string);
        if (pool->entries[i].hash != hash || !string)
            continue;
        StringText other = text_of_string(string);
        if (other.size == text.size && other.coder == text.coder &&
            memcmp(other.bytes, text.bytes, text.size) == 0)
            return string;
    }
    return NULL;
}

static void insert(StringPool *pool, InternedString entry)
{
    uint32_t mask = pool->capacity - 1;
    uint32_t i = entry.hash & mask;
    while (pool->entries[i].string)
        i = (i + 1) & mask;
    pool->occupied += !pool->entries[i].hash;
    pool->count++;
    pool->entries[i] = entry;
    if (entry.string >= young_start)
        buffer_append(&young_entries, &i, sizeof i);
}

/* Moves the live entries to a table of the right size for them. */
static void rebuild(StringPool *pool)
{
    StringPool old = *pool;
    *pool = (StringPool){.capacity = SMALLEST_CAPACITY};
    while (pool->capacity / 2 < old.count)
        pool->capacity *= 2;
    pool->entries = arena_alloc(&pool->arena, pool->capacity * sizeof(InternedString));
    young_entries.size = 0;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].string)
            insert(pool, old.entries[i]);
    arena_free(&old.arena);
}

/* The pooled string with that text. If there is none, `candidate` becomes it, unless that is NULL. */
static Object *find_or_add(StringText text, uint32_t hash, Object *candidate)
{
    StringPool *pool = &vm->heap->strings;
    pthread_mutex_lock(&lock);
    Object *string = find(pool, hash, text);
    if (!string)
        string = find(&vm->heap->image_strings, hash, text);
    if (!string && candidate) {
        if (pool->occupied >= pool->capacity / 4 * 3)
            rebuild(pool);
        insert(pool, (InternedString){hash, ref_encode(candidate)});
        string = candidate;
    }
    pthread_mutex_unlock(&lock);
    return string;
}

Object *string_intern(Object *string)
{
    StringText text = text_of_string(string);
    return find_or_add(text, hash_text(text), string);
}

bool string_is_interned(const Object *string)
{
    StringText text = text_of_string(string);
    return find_or_add(text, hash_text(text), NULL) == string;
}

Object *string_of_symbol(Thread *thread, const Symbol *symbol)
{
    AUTO_BUFFER scratch = {0};
    StringText text = text_of_utf8(symbol->text, symbol->length, &scratch);
    uint32_t hash = hash_text(text);
    Object *string = find_or_add(text, hash, NULL);
    if (string)
        return string;
    string = string_from_text(thread, text);
    return string ? find_or_add(text, hash, string) : NULL;
}

void string_pool_freeze(void)
{
    vm->heap->image_strings = vm->heap->strings;
    vm->heap->strings = (StringPool){0};
}

static void sweep_entry(StringPool *pool, InternedString *entry, Ref lowest, RootVisitor *visitor)
{
    if (entry->string < lowest)
        return;
    visitor->reference(visitor, &entry->string);
    pool->count -= !entry->string;
}

static void sweep_all(StringPool *pool, Ref lowest, RootVisitor *visitor)
{
    for (uint32_t i = 0; i < pool->capacity; i++)
        sweep_entry(pool, &pool->entries[i], lowest, visitor);
}

static void forget_old_entries(const StringPool *pool)
{
    uint32_t *young = ITEMS(uint32_t, young_entries);
    size_t kept = 0;
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, young_entries); i++)
        if (pool->entries[young[i]].string >= young_start)
            young[kept++] = young[i];
    young_entries.size = kept * sizeof *young;
}

void string_pool_sweep(Ref lowest, RootVisitor *visitor)
{
    StringPool *pool = &vm->heap->strings;
    if (lowest >= young_start) {
        for (size_t i = 0; i < ITEM_COUNT(uint32_t, young_entries); i++)
            sweep_entry(pool, &pool->entries[ITEMS(uint32_t, young_entries)[i]], lowest, visitor);
    } else {
        if (lowest < word_at(heap_image_end()))
            sweep_all(&vm->heap->image_strings, lowest, visitor);
        sweep_all(pool, lowest, visitor);
        if (pool->capacity > SMALLEST_CAPACITY && pool->count < pool->capacity / 16)
            rebuild(pool);
    }
    forget_old_entries(pool);
}
