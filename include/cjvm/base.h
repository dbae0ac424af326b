/* base.h: buffers, arenas, tables, text and OS calls. Nothing here knows Java. */
#ifndef CJVM_BASE_H
#define CJVM_BASE_H

#include <assert.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LIKELY(test) __builtin_expect(!!(test), 1)
#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define EXPORT __attribute__((visibility("default")))
/* On a global's declaration: it is in this library, so address it without the GOT. */
#define INTERNAL __attribute__((visibility("hidden")))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* For qsort. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)

/* Some x86-64 processors lack POPCNT, as do some virtual machines' models. In a function that is WITH_POPCNT,
 * __builtin_popcount is that instruction, so it may be called only if HAS_POPCNT. Elsewhere it is a call. */
#ifdef __x86_64__
#define WITH_POPCNT __attribute__((target("popcnt")))
#define HAS_POPCNT __builtin_cpu_supports("popcnt")
#else
#define WITH_POPCNT
#define HAS_POPCNT true
#endif

static inline size_t align_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/* Prints the message and aborts. For cjvm's own bugs and a failed malloc, never for bad input. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

/* For a function whose caller must hold a mutex. It cannot tell which thread is the holder. */
#define ASSERT_LOCKED(mutex) assert(pthread_mutex_trylock(mutex) != 0)

/* malloc memory that is never NULL. checked_calloc zeroes. */
void *checked_calloc(size_t count, size_t size);
void *checked_realloc(void *memory, size_t size);
char *checked_format(const char *format, ...) PRINTF_LIKE(1);

static inline void free_indirect(void *variable)
{
    free(*(void **)variable);
}

/* Frees a pointer variable's malloc memory when its block ends. */
#define AUTO_FREE __attribute__((cleanup(free_indirect)))

/* ---- Buffers: growing arrays in malloc memory. Start one as {0}. ---- */

typedef struct Buffer {
    char *data; /* Followed by a NUL once anything has been added. */
    size_t size, capacity;
} Buffer;

void *buffer_extend(Buffer *buffer, size_t size); /* Adds size zero bytes and returns them. */
void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_free(Buffer *buffer);

#define AUTO_BUFFER __attribute__((cleanup(buffer_free))) Buffer
/* A buffer as an array of that type. */
#define ITEMS(type, buffer) ((type *)(buffer).data)
#define ITEM_COUNT(type, buffer) ((buffer).size / sizeof(type))

/* ---- Arenas: memory that is freed all at once. ----
 *
 * Every arena takes its chunks from one region. The region's own state lies at its start, so
 * [start, start + arena_region_extent()) can be saved and mapped again at the same address. */

typedef struct Arena {
    struct ArenaChunk *chunks;
    _Atomic uint64_t room; /* What is left of the current chunk: see arena.c. */
    size_t size;           /* Of all its chunks, since it was last sealed. */
} Arena;

/* The region is zeroed, writable memory, or an image of an earlier one. Returns its first
 * root_size bytes of client data, which are zero in a new region. */
void *arena_region_open(char *start, size_t size, size_t root_size);
/* Says that only the region's first `size` bytes are reserved. The rest will be, as it is needed. */
void arena_region_is_partial(size_t size);
/* Has the region's first `size` bytes reserved. False if the process may not have so many. */
bool arena_region_reserve(size_t size);
/* The same for what is in use, `more` bytes, and a margin for the allocations that cannot fail. */
bool arena_region_reserve_more(size_t more);
void arena_region_seal(void);     /* Leaves its free chunks unused. */
size_t arena_region_extent(void); /* Bytes from the start that have ever been handed out. */
size_t arena_region_used(void);   /* Bytes in the chunks of live arenas, beyond an image's. */

/* Zeroed and 8-aligned. Thread-safe. Never fails: callers enforce their limits beforehand. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
void arena_free(Arena *arena);
size_t arena_size(const Arena *arena); /* Of the chunks that it has taken since it was last sealed. */
/* Starts a chunk of about `size` bytes, so that the blocks which follow lie side by side. */
void arena_make_room(Arena *arena, size_t size);
/* Leaves the rest of its current chunk unused, and has it grow again as a new arena does. */
void arena_seal(Arena *arena);

/* ---- Tables: hash sets of pointers, in an arena. Start one as {0}. ----
 *
 * table_find takes no lock and may run beside one writer. Writers exclude each other. */

typedef struct Table {
    uint32_t count;
    _Atomic(struct TableSlots *) slots;
} Table;

typedef bool TableMatch(const void *entry, const void *key);

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key);
void table_insert(Table *table, Arena *arena, uint32_t hash, void *entry);
void table_remove(Table *table, uint32_t hash, const void *entry);
/* For a snapshot: later entries get slots of their own, so that adding one copies no page of these. The
 * present ones can no longer be removed. */
void table_freeze(Table *table, Arena *arena);
/* The next entry, or NULL after the last. *cursor starts at 0. Removal on the way is allowed. */
void *table_next(const Table *table, uint32_t *cursor);
uint32_t hash_bytes(const void *bytes, size_t size);

/* 2^64 divided by the golden ratio. A product with it has all of a number's bits mixed into its top half. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* ---- Content keys: hashes so wide that they can stand for the bytes. ---- */

typedef struct ContentKey {
    uint64_t low, high;
} ContentKey;

ContentKey content_key(const void *bytes, size_t size, uint64_t seed);
/* It differs between any two builds whose code does. */
ContentKey content_key_of_build(void);

static inline bool content_keys_equal(ContentKey first, ContentKey second)
{
    return first.low == second.low && first.high == second.high;
}

/* ---- Text ---- */

/* Decimal or hexadecimal digits, and at most one of k, m, g and t. */
bool text_parse_size(const char *text, size_t *size);

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

/* These ignore the case of ASCII's letters. strcasecmp and its kin follow the locale, which the class library
 * sets to the user's, and in Turkish "I" is not the capital of "i". */
bool text_matches_caseless(const char *first, const char *second, size_t most); /* As strncasecmp compares. */
bool text_equals_caseless(const char *first, const char *second);
bool text_contains_caseless(const char *text, const char *part);

bool text_is_ascii(const char *text);
char *text_replace(char *text, char from, char to); /* Each one, in place. Returns `text`. */
/* Undoes the %xx escapes of a URL's path, in place. False if one is malformed or stands for NUL. */
bool url_path_decode(char *path);

/* Writes a number in decimal so that it ends at `end`, in at most 20 characters. Returns its start.
 * Several times quicker than printf, for the places that convert little else. */
static inline char *text_put_decimal(char *end, int64_t number)
{
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--end = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (number < 0)
        *--end = '-';
    return end;
}

/* ---- Modified UTF-8 (JVMS 4.4.7) ---- */

bool utf8_is_valid(const uint8_t *bytes, size_t size);
/* The same, but a character may take more bytes than it needs. */
bool utf8_is_loosely_valid(const uint8_t *bytes, size_t size);
/* Returns the number of UTF-16 units, and stores them unless units is NULL. Four-byte forms of
 * standard UTF-8 give a surrogate pair, and a malformed byte gives U+FFFD. */
size_t utf8_decode(const char *bytes, size_t size, uint16_t *units);
/* Stores one to three bytes and returns how many. */
int utf8_encode(uint16_t unit, char *bytes);

/* ---- The limits that ulimit sets ---- */

/* How many bytes the process may still map, and how many of those may be writable. os_reserve counts against
 * both. */
typedef struct SpaceLeft {
    uint64_t mappable, writable;
} SpaceLeft;

bool os_space_is_limited(void);
SpaceLeft os_space_left(void);
uint64_t os_file_size_limit(void);
/* For the launcher, before it has threads: makes malloc frugal, and a write past the limit a plain error. */
void os_adapt_to_limits(void);

/* ---- The operating system ---- */

static inline int64_t timespec_nanos(struct timespec time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t os_nanos(void);       /* Monotonic. */
int64_t os_epoch_nanos(void); /* The time of day. */
size_t os_page_size(void);
int os_processor_count(void);  /* Within the affinity mask and the container's quota. */
uint64_t os_memory_size(void); /* Physical memory, or the container's limit if that is less. */
/* Zeroed, writable address space that costs nothing until touched: at `wanted` if that is free,
 * else anywhere. NULL if there is none. */
void *os_reserve(void *wanted, size_t size);
/* The same, but at `start` or not at all. */
bool os_reserve_at(void *start, size_t size);
void os_release(void *start, size_t size);
/* Gives the whole pages in the range back to the system. They read as zero afterwards, unless a file
 * has been mapped over them: those read as the file does. */
void os_discard(void *start, size_t size);
#define HUGE_PAGE (2 * MB)
/* A hint that the range will be filled densely. */
void os_advise_huge_pages(void *start, void *end);
/* Takes that hint back for the range, and ignores it from now on. */
void os_give_up_huge_pages(void *start, void *end);
/* A hint that every page in the range is about to be written. */
void os_populate(void *start, size_t size);
/* Appends a whole file. False, with errno set, if it cannot be read. */
bool os_read_file(const char *path, Buffer *contents);
/* Writes all the bytes. False, with errno set, if it cannot. */
bool os_write_all(int file, const void *bytes, size_t size);

/* The VM keeps one descriptor spare, so that it can open a file of its own even when the program has used up
 * all the others. A caller that frees it must soon keep it again. */
void os_keep_spare_descriptor(void);
bool os_free_spare_descriptor(void); /* False if there is none. */
/* dlopen, with the spare descriptor if need be. After NULL, dlerror tells why. */
void *os_open_library(const char *path);
/* The same for a library of the VM's own, in a new namespace. Neither it nor any library that it needs can
 * take the place of one with the same name that a JNI library brings. It gets its own C library too. */
void *os_open_private_library(const char *soname);

#endif
