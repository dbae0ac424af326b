/* text.h: the characters of a String, a StringBuilder or a char[], as intrinsics read and write them. */
#ifndef CJVM_INTRINSICS_TEXT_H
#define CJVM_INTRINSICS_TEXT_H

#include "support.h"

/* A run of UTF-16 units, of one byte each or two. One in the heap lasts until the next collection. */
typedef struct Text {
    uint8_t *bytes;
    int32_t length;
    int coder; /* CODER_LATIN1 or CODER_UTF16, which is also the shift from units to bytes. */
} Text;

/* ---- Reading ---- */

/* False for null, and for a String whose constructor has not run, as Unsafe and JNI can make. The library
 * throws a NullPointerException for both. */
static inline bool has_text(Ref string)
{
    return string && FIELD_AT(Ref, ref_decode(string), vm->offsets.string_value);
}

/* The same for an object that may be of another class. */
static inline bool is_string(Ref object)
{
    return object && class_of(ref_decode(object)) == vm->known.string_class && has_text(object);
}

/* Of a String that has_text. */
static inline Text text_of(const Object *string)
{
    Object *value = object_from(vm_base, FIELD_AT(Ref, string, vm->offsets.string_value));
    int coder = FIELD_AT(uint8_t, string, vm->offsets.string_coder);
    return (Text){ELEMENTS(uint8_t, value), array_length(value) >> coder, coder};
}

/* A range of a char[]. The caller has checked the bounds. */
static inline Text text_of_chars(const Object *chars, int32_t start, int32_t length)
{
    return (Text){(uint8_t *)(ELEMENTS(uint16_t, chars) + start), length, CODER_UTF16};
}

enum { LONGEST_NUMBER = 20 }; /* Long.MIN_VALUE */

/* A number's digits, at the end of `buffer`. */
static inline Text text_of_number(uint8_t buffer[static LONGEST_NUMBER], int64_t number)
{
    uint8_t *end = buffer + LONGEST_NUMBER, *first = (uint8_t *)text_put_decimal((char *)end, number);
    return (Text){first, (int32_t)(end - first), CODER_LATIN1};
}

static inline uint16_t text_at(Text text, int32_t index)
{
    return text.coder == CODER_LATIN1 ? text.bytes[index] : ((const uint16_t *)text.bytes)[index];
}

static inline Text text_slice(Text text, int32_t start, int32_t length)
{
    return (Text){text.bytes + ((size_t)start << text.coder), length, text.coder};
}

/* For whole Strings, which are always in their narrowest coder. */
static inline bool text_equals(Text x, Text y)
{
    return x.coder == y.coder && x.length == y.length &&
           !memcmp(x.bytes, y.bytes, (size_t)x.length << x.coder);
}

static inline int text_narrowest_coder(Text text)
{
    uint16_t all = 0;
    for (int32_t i = 0; text.coder == CODER_UTF16 && i < text.length; i++)
        all |= ((const uint16_t *)text.bytes)[i];
    return all > UINT8_MAX ? CODER_UTF16 : CODER_LATIN1;
}

/* ---- Writing ---- */

/* Copies `text` to `to` in that coder, which must be able to hold it. Returns the end of the copy. */
static inline uint8_t *text_copy(uint8_t *to, int coder, Text text)
{
    if (coder == text.coder) {
        memmove(to, text.bytes, (size_t)text.length << coder);
    } else if (coder == CODER_UTF16) {
        for (int32_t i = 0; i < text.length; i++)
            ((uint16_t *)to)[i] = text.bytes[i];
    } else {
        for (int32_t i = 0; i < text.length; i++)
            to[i] = (uint8_t)((const uint16_t *)text.bytes)[i];
    }
    return to + ((size_t)text.length << coder);
}

/* Copies `text` in the coder that was its narrowest. False if it no longer is, because another thread has
 * changed the source meanwhile: as a String, such a copy would differ from an equal one. */
static inline bool text_copy_narrowest(uint8_t *to, int coder, Text text)
{
    text_copy(to, coder, text);
    for (int32_t i = 0; coder == CODER_UTF16 && i < text.length; i++)
        if (((const uint16_t *)to)[i] > UINT8_MAX)
            return true;
    return coder == CODER_LATIN1;
}

/* A String whose characters are still to be filled in. NULL rather than collect. */
static inline Object *try_blank_string(Thread *thread, int64_t length, int coder)
{
    const Class *cls = vm->known.string_class;
    Object *value = try_new_array(thread, vm->known.byte_array, length << coder);
    Object *string = value ? try_new(thread, cls, cls->instance_size) : NULL;
    if (string) {
        FIELD_AT(Ref, string, vm->offsets.string_value) = ref_encode(value);
        FIELD_AT(uint8_t, string, vm->offsets.string_coder) = (uint8_t)coder;
    }
    return string;
}

/* A String of `text`, or NULL. Whether an empty result is the literal "" varies with the JDK, so that gives
 * NULL too. */
static inline Object *try_new_string(Thread *thread, Text text)
{
    int coder = text_narrowest_coder(text);
    Object *string = text.length ? try_blank_string(thread, text.length, coder) : NULL;
    return string && text_copy_narrowest(text_of(string).bytes, coder, text) ? string : NULL;
}

/* ---- What one file of intrinsics lends to the others ---- */

/* strings.c. The second does the work of a constructor, for a new String. */
bool text_matches_at(Text text, int64_t start, Text part);
Outcome string_construct(Thread *thread, Object *string, Text text);
/* hashing.c: as String.hashCode. */
uint32_t text_hash(Text text);
/* letters.c: Character.digit, for ASCII. */
int digit_value(uint32_t c, int32_t radix);
/* coding.c: how many of the first bytes are ASCII. */
int32_t ascii_prefix(const uint8_t *bytes, int32_t count);
/* buffers.c: a ByteBuffer's bytes from an index to its limit. Empty if Java must check anything. */
Text buffer_from(Object *buffer, int32_t index);

#endif
