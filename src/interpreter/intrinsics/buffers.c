/* buffers.c: java.nio's buffers, and the UTF-8 coder that works on them. */
#include "support.h"

#define BUFFER_FIELD(type, buffer, name) FIELD_AT(type, buffer, FIELD("java/nio/Buffer", name))
#define POSITION(buffer) BUFFER_FIELD(int32_t, buffer, "position")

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

#define DEFINE(name, outcome) \
    INTRINSIC(name) \
    { \
        return unless_faulted(thread, outcome); \
    }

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

/* ---- UTF-8 ----
 *
 * After its first character that is not ASCII, the JDK's coder does the rest of a buffer in a Java loop.
 * These two convert as much as is plain and well formed, move both positions past it, and then always
 * decline: the real method starts from there, and so reports every error and every end itself. */

/* What remains of a heap buffer, as indexes into its array. */
typedef struct Window {
    Object *buffer, *array;
    int64_t start, at, end;
} Window;

static Window window_of(Object *buffer, uint32_t array_field, uint32_t offset_field)
{
    Object *array = field_load_ref(buffer, array_field);
    int64_t offset = FIELD_AT(int32_t, buffer, offset_field), start = offset + POSITION(buffer);
    int64_t end = offset + BUFFER_FIELD(int32_t, buffer, "limit");
    return (Window){buffer, array, start, start, has_range(array, start, end - start) ? end : start};
}

static Window bytes_of(Object *buffer)
{
    return window_of(buffer, FIELD("java/nio/ByteBuffer", "hb"), FIELD("java/nio/ByteBuffer", "offset"));
}

static Window chars_of(Object *buffer)
{
    return window_of(buffer, FIELD("java/nio/CharBuffer", "hb"), FIELD("java/nio/CharBuffer", "offset"));
}

static Outcome advance(Window first, Window second)
{
    POSITION(first.buffer) += (int32_t)(first.at - first.start);
    POSITION(second.buffer) += (int32_t)(second.at - second.start);
    return DECLINED;
}

static bool is_surrogate(uint32_t unit)
{
    return unit >= 0xd800 && unit <= 0xdfff;
}

static bool continues(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Units go in blocks while they are ASCII. The compiler vectorises these loops. */
enum { BLOCK = 16 };

#define COPY_ASCII_BLOCK(to, from) \
    ({ \
        __typeof__(*(from) + 0) any = 0; \
        for (int i = 0; i < BLOCK; i++) \
            any |= (from)[i]; \
        if (any < 0x80) \
            for (int i = 0; i < BLOCK; i++) \
                (to)[i] = (uint8_t)(from)[i]; \
        any < 0x80; \
    })

static bool has_block(Window from, Window to)
{
    return from.end - from.at >= BLOCK && to.end - to.at >= BLOCK;
}

/* (decoder, ByteBuffer from, CharBuffer to) */
INTRINSIC(decode_utf8)
{
    if (!args[0] || !args[1] || !args[2])
        return DECLINED;
    Window from = bytes_of(OBJECT_ARG(1)), to = chars_of(OBJECT_ARG(2));
    while (from.at < from.end && to.at < to.end) {
        const uint8_t *restrict in = ELEMENTS(uint8_t, from.array) + from.at;
        uint16_t *restrict out = ELEMENTS(uint16_t, to.array) + to.at;
        if (in[0] < 0x80 && has_block(from, to) && COPY_ASCII_BLOCK(out, in)) {
            from.at += BLOCK;
            to.at += BLOCK;
            continue;
        }
        uint32_t unit = in[0], size = unit < 0x80 ? 1 : unit < 0xe0 ? 2 : 3;
        if (size > from.end - from.at || (size > 1 && (unit < 0xc2 || unit > 0xef || !continues(in[1]))))
            break;
        if (size == 2)
            unit = (unit & 0x1f) << 6 | (in[1] & 0x3f);
        if (size == 3)
            unit = (unit & 0xf) << 12 | (in[1] & 0x3f) << 6 | (in[2] & 0x3f);
        if (size == 3 && (!continues(in[2]) || unit < 0x800 || is_surrogate(unit)))
            break;
        *out = (uint16_t)unit;
        from.at += size;
        to.at++;
    }
    return advance(from, to);
}

/* (encoder, CharBuffer from, ByteBuffer to) */
INTRINSIC(encode_utf8)
{
    if (!args[0] || !args[1] || !args[2])
        return DECLINED;
    Window from = chars_of(OBJECT_ARG(1)), to = bytes_of(OBJECT_ARG(2));
    while (from.at < from.end && to.end - to.at >= 3) {
        const uint16_t *restrict in = ELEMENTS(uint16_t, from.array) + from.at;
        uint8_t *restrict out = ELEMENTS(uint8_t, to.array) + to.at;
        uint16_t unit = *in;
        if (unit < 0x80 && has_block(from, to) && COPY_ASCII_BLOCK(out, in)) {
            from.at += BLOCK;
            to.at += BLOCK;
            continue;
        }
        if (is_surrogate(unit))
            break;
        if (unit < 0x80) /* Modified UTF-8 would give NUL two bytes. */
            *out = (uint8_t)unit;
        to.at += unit < 0x80 ? 1 : utf8_encode(unit, (char *)out);
        from.at++;
    }
    return advance(from, to);
}
