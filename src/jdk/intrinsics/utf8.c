/* utf8.c: UTF-8, for the charset's coders and for String.
 *
 * Only what is well formed is converted here, so the library reports or replaces every error itself. */
#include "text.h"

/* ---- Converting as much as is well formed and fits. Each moves both pointers past that. ---- */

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

/* The code point of a sequence of `size` bytes, or -1. */
static int32_t decode_sequence(const uint8_t *bytes, int size)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    /* The mask keeps the bit that must be 0. If that is set, the code point is too high and is refused. */
    int32_t point = bytes[0] & (0xff >> size);
    for (int i = 1; i < size; i++) {
        if (!continues(bytes[i]))
            return -1;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    bool valid =
        !continues(bytes[0]) && point >= least[size] && point <= 0x10ffff && !is_surrogate((uint32_t)point);
    return valid ? point : -1;
}

static void decode(const uint8_t **from, const uint8_t *from_end, uint16_t **to, const uint16_t *to_end)
{
    const uint8_t *in = *from;
    uint16_t *out = *to;
    while (in < from_end && out < to_end) {
        uint8_t first = *in;
        if (first < 0x80 && from_end - in >= BLOCK && to_end - out >= BLOCK && COPY_ASCII_BLOCK(out, in)) {
            in += BLOCK;
            out += BLOCK;
            continue;
        }
        int size = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
        int32_t point = size == 1 ? first : size <= from_end - in ? decode_sequence(in, size) : -1;
        if (point < 0 || (point > UINT16_MAX && to_end - out < 2))
            break;
        if (point > UINT16_MAX) {
            *out++ = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        *out++ = (uint16_t)point;
        in += size;
    }
    *from = in;
    *to = out;
}

enum { LONGEST_SEQUENCE = 4 };

static void encode(const uint16_t **from, const uint16_t *from_end, uint8_t **to, const uint8_t *to_end)
{
    const uint16_t *in = *from;
    uint8_t *out = *to;
    while (in < from_end && to_end - out >= LONGEST_SEQUENCE) {
        uint16_t unit = *in;
        if (unit < 0x80 && from_end - in >= BLOCK && to_end - out >= BLOCK && COPY_ASCII_BLOCK(out, in)) {
            in += BLOCK;
            out += BLOCK;
        } else if (unit < 0x80) { /* Modified UTF-8 would give NUL two bytes. */
            *out++ = (uint8_t)*in++;
        } else if (!is_surrogate(unit)) {
            out += utf8_encode(*in++, (char *)out);
        } else if (unit < 0xdc00 && from_end - in > 1 && (in[1] & 0xfc00) == 0xdc00) {
            int32_t point = 0x10000 + ((unit & 0x3ff) << 10 | (in[1] & 0x3ff));
            *out++ = (uint8_t)(0xf0 | point >> 18);
            for (int shift = 12; shift >= 0; shift -= 6)
                *out++ = (uint8_t)(0x80 | (point >> shift & 0x3f));
            in += 2;
        } else {
            break;
        }
    }
    *from = in;
    *to = out;
}

/* ---- The charset's coders ----
 *
 * These two convert what they can, move both positions past it, and then always decline: the real method
 * starts from there, and so reports the end. */

#define BUFFER_FIELD(type, buffer, name) FIELD_AT(type, buffer, FIELD("java/nio/Buffer", name))
#define POSITION(buffer) BUFFER_FIELD(int32_t, buffer, "position")

/* What remains of a heap buffer. Both pointers are NULL if it has no array. */
typedef struct Window {
    void *start, *end;
} Window;

static Window window_of(Object *buffer, uint32_t array_field, uint32_t offset_field, int64_t size)
{
    int64_t position = POSITION(buffer), count = BUFFER_FIELD(int32_t, buffer, "limit") - position;
    char *start = units_in(field_load_ref(buffer, array_field),
                           FIELD_AT(int32_t, buffer, offset_field) + position, count, size);
    return (Window){start, start ? start + count * size : NULL};
}

static Window bytes_of(Object *buffer)
{
    return window_of(buffer, FIELD("java/nio/ByteBuffer", "hb"), FIELD("java/nio/ByteBuffer", "offset"), 1);
}

static Window chars_of(Object *buffer)
{
    return window_of(buffer, FIELD("java/nio/CharBuffer", "hb"), FIELD("java/nio/CharBuffer", "offset"), 2);
}

/* (decoder, ByteBuffer from, CharBuffer to) */
INTRINSIC(decode_utf8)
{
    if (!args[0] || !args[1] || !args[2])
        return DECLINED;
    Window from = bytes_of(OBJECT_ARG(1)), to = chars_of(OBJECT_ARG(2));
    const uint8_t *in = from.start;
    uint16_t *out = to.start;
    decode(&in, from.end, &out, to.end);
    POSITION(OBJECT_ARG(1)) += (int32_t)(in - (uint8_t *)from.start);
    POSITION(OBJECT_ARG(2)) += (int32_t)(out - (uint16_t *)to.start);
    return DECLINED;
}

/* (encoder, CharBuffer from, ByteBuffer to) */
INTRINSIC(encode_utf8)
{
    if (!args[0] || !args[1] || !args[2])
        return DECLINED;
    Window from = chars_of(OBJECT_ARG(1)), to = bytes_of(OBJECT_ARG(2));
    const uint16_t *in = from.start;
    uint8_t *out = to.start;
    encode(&in, from.end, &out, to.end);
    POSITION(OBJECT_ARG(1)) += (int32_t)(in - (uint16_t *)from.start);
    POSITION(OBJECT_ARG(2)) += (int32_t)(out - (uint8_t *)to.start);
    return DECLINED;
}

/* ---- Strings. The size of a result is not known beforehand, so it is made on the native stack. ---- */

enum { MOST_UNITS = 4096 };

static Outcome construct(Thread *thread, const Slot *args, int32_t start, int32_t count,
                         const Object *charset)
{
    uint8_t *bytes = units_in(OBJECT_ARG(1), start, count, 1);
    if (!bytes || !charset || !IS_BOOT_CLASS(class_of(charset), "sun/nio/cs/UTF_8"))
        return DECLINED;
    if (ascii_prefix(bytes, count) == count)
        return string_construct(thread, OBJECT_ARG(0), (Text){bytes, count, CODER_LATIN1});
    const uint8_t *in = bytes;
    uint16_t units[MOST_UNITS], *out = units;
    decode(&in, bytes + count, &out, units + MOST_UNITS);
    if (in < bytes + count)
        return DECLINED;
    return string_construct(thread, OBJECT_ARG(0),
                            (Text){(uint8_t *)units, (int32_t)(out - units), CODER_UTF16});
}

DEFINE_INTRINSIC(string_from_bytes,
                 args[1] ? construct(thread, args, 0, array_length(OBJECT_ARG(1)), OBJECT_ARG(2)) : DECLINED)
DEFINE_INTRINSIC(string_from_byte_range, construct(thread, args, INT_ARG(2), INT_ARG(3), OBJECT_ARG(4)))

/* decodeUTF8_UTF16(from, start, end, to, at), which longer text reaches. Gives the end of what it stored. */
INTRINSIC(string_decode_utf8)
{
    int64_t count = (int64_t)INT_ARG(2) - INT_ARG(1);
    const uint8_t *in = units_in(OBJECT_ARG(0), INT_ARG(1), count, 1);
    uint16_t *out = units_in(OBJECT_ARG(3), INT_ARG(4), 0, 2);
    if (!in || !out)
        return DECLINED;
    const uint8_t *end = in + count;
    uint16_t *units = ELEMENTS(uint16_t, OBJECT_ARG(3));
    decode(&in, end, &out, units + array_length(OBJECT_ARG(3)) / 2);
    return in == end ? int_outcome((int32_t)(out - units)) : DECLINED;
}

/* encodeUTF8(coder, value) */
INTRINSIC(string_encode_utf8)
{
    if (!args[1] || args[0] > CODER_UTF16)
        return DECLINED;
    Text text = {ELEMENTS(uint8_t, OBJECT_ARG(1)), array_length(OBJECT_ARG(1)) >> args[0], INT_ARG(0)};
    if (text.coder == CODER_LATIN1 && ascii_prefix(text.bytes, text.length) == text.length)
        return intrinsic_clone(thread, &args[1]);
    if (text.length > MOST_UNITS)
        return DECLINED;
    uint16_t units[MOST_UNITS];
    uint8_t bytes[3 * MOST_UNITS + LONGEST_SEQUENCE], *out = bytes;
    const uint16_t *in = units;
    text_copy((uint8_t *)units, CODER_UTF16, text);
    encode(&in, units + text.length, &out, bytes + sizeof bytes);
    Object *array =
        in == units + text.length ? try_new_array(thread, vm->known.byte_array, out - bytes) : NULL;
    if (array)
        memcpy(ELEMENTS(uint8_t, array), bytes, (size_t)(out - bytes));
    return object_outcome(array);
}
