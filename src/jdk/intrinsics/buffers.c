/* buffers.c: java.nio's buffers. */
#include "text.h"

/* ---- Values of `size` bytes, in either byte order. Each declines for a NULL address. ---- */

ALWAYS_INLINE uint64_t in_order(uint64_t bits, int size, bool big_endian)
{
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

ALWAYS_INLINE Outcome load(const void *address, int size, bool is_signed, bool big_endian)
{
    uint64_t bits = 0;
    if (!address)
        return DECLINED;
    memcpy(&bits, address, (size_t)size);
    bits = in_order(bits, size, big_endian);
    int unused = is_signed ? 64 - 8 * size : 0;
    return long_outcome((int64_t)(bits << unused) >> unused);
}

ALWAYS_INLINE bool store(void *address, int size, const Slot *value, bool big_endian)
{
    uint64_t bits = 0;
    memcpy(&bits, value, (size_t)size);
    bits = in_order(bits, size, big_endian);
    return address && memcpy(address, &bits, (size_t)size);
}

/* ---- ByteBuffer. Only a view of a MemorySegment has a session, and its checks are left to Java. ---- */

/* The offsets in one place, so that an access tests only once whether they are known. */
typedef struct BufferFields {
    uint32_t position, limit, address, segment, array, big_endian;
} BufferFields;

static BufferFields fields;
static atomic_bool fields_are_known;

static void find_fields(void)
{
    fields = (BufferFields){
        FIELD("java/nio/Buffer", "position"), FIELD("java/nio/Buffer", "limit"),
        FIELD("java/nio/Buffer", "address"),  FIELD("java/nio/Buffer", "segment"),
        FIELD("java/nio/ByteBuffer", "hb"),   FIELD("java/nio/ByteBuffer", "bigEndian"),
    };
    fields_are_known = true;
}

/* Where the bytes at `index` are; without an index, those at the position, which moves past them.
 * Buffer.address is an offset into the array, if there is one. */
ALWAYS_INLINE void *buffer_address(Object *buffer, const Slot *index, int size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!buffer)
        return NULL;
    if (UNLIKELY(!fields_are_known))
        pthread_once(&once, find_fields);
    int64_t at = index ? (int32_t)*index : FIELD_AT(int32_t, buffer, fields.position);
    if (FIELD_AT(Ref, buffer, fields.segment) || at < 0 ||
        at + size > FIELD_AT(int32_t, buffer, fields.limit))
        return NULL;
    if (!index)
        FIELD_AT(int32_t, buffer, fields.position) = (int32_t)(at + size);
    return (void *)((uintptr_t)field_load_ref(buffer, fields.array) +
                    FIELD_AT(uintptr_t, buffer, fields.address) + at);
}

Text buffer_from(Object *buffer, int32_t index)
{
    uint8_t *bytes = buffer_address(buffer, &(Slot){(Slot)index}, 1);
    return (Text){bytes, bytes ? MAX(FIELD_AT(int32_t, buffer, fields.limit) - index, 0) : 0, CODER_LATIN1};
}

ALWAYS_INLINE Outcome buffer_get(Object *buffer, const Slot *index, int size, bool is_signed)
{
    const void *address = buffer_address(buffer, index, size);
    return load(address, size, is_signed, address && FIELD_AT(bool, buffer, fields.big_endian));
}

ALWAYS_INLINE Outcome buffer_put(Object *buffer, const Slot *index, int size, const Slot *value)
{
    void *address = buffer_address(buffer, index, size);
    bool stored = address && store(address, size, value, FIELD_AT(bool, buffer, fields.big_endian));
    return stored ? object_outcome(buffer) : DECLINED;
}

/* ---- ScopedMemoryAccess, through which the other kinds of buffer reach a ByteBuffer's memory ----
 *
 * The arguments are (receiver, session, object, offset, [value,] [big-endian]). */

enum { SESSION = 1, BASE = 2, REST = 5 };

ALWAYS_INLINE void *scoped_address(const Slot *args)
{
    return args[0] && !args[SESSION] ? unsafe_address(args + BASE) : NULL;
}

#define DEFINE(name, outcome) DEFINE_INTRINSIC(name, unless_faulted(thread, outcome))

#define BYTE_BUFFER_ACCESSORS(type, size, is_signed) \
    DEFINE(buffer_get_##type, buffer_get(OBJECT_ARG(0), NULL, size, is_signed)) \
    DEFINE(buffer_get_##type##_at, buffer_get(OBJECT_ARG(0), &args[1], size, is_signed)) \
    DEFINE(buffer_put_##type, buffer_put(OBJECT_ARG(0), NULL, size, &args[1])) \
    DEFINE(buffer_put_##type##_at, buffer_put(OBJECT_ARG(0), &args[1], size, &args[2]))

#define ACCESSORS(type, size, is_signed) \
    BYTE_BUFFER_ACCESSORS(type, size, is_signed) \
    DEFINE(scoped_get_##type, load(scoped_address(args), size, is_signed, false)) \
    DEFINE(scoped_get_ordered_##type, load(scoped_address(args), size, is_signed, args[REST])) \
    DEFINE(scoped_put_##type, store(scoped_address(args), size, &args[REST], false) ? DONE : DECLINED) \
    DEFINE(scoped_put_ordered_##type, \
           store(scoped_address(args), size, &args[REST], args[REST + ((size) + 3) / 4]) ? DONE : DECLINED)

BYTE_BUFFER_ACCESSORS(byte, 1, true)
ACCESSORS(short, 2, true)
ACCESSORS(char, 2, false)
ACCESSORS(int, 4, true)
ACCESSORS(long, 8, true)
