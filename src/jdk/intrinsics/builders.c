/* builders.c: intrinsics of AbstractStringBuilder, and so of StringBuilder and StringBuffer.
 *
 * Threads may race on a StringBuilder. They may garble its text, but must not break the heap, so each
 * field is read once and checked against the array. */
#include "text.h"

#define BUILDER_FIELD(name) FIELD("java/lang/AbstractStringBuilder", name)

typedef struct Builder {
    Object *object, *value;
    Text text;
} Builder;

ALWAYS_INLINE bool builder_open(Builder *builder, Ref ref)
{
    if (!ref)
        return false;
    Object *object = builder->object = ref_decode(ref);
    Object *value = builder->value = field_load_ref(object, BUILDER_FIELD("value"));
    int32_t count = FIELD_AT(volatile int32_t, object, BUILDER_FIELD("count"));
    int coder = FIELD_AT(volatile uint8_t, object, BUILDER_FIELD("coder"));
    if (!value)
        return false;
    builder->text = (Text){ELEMENTS(uint8_t, value), count, coder};
    return (uint32_t)count <= (uint32_t)array_length(value) >> coder;
}

/* Grows as the library does, since capacity() shows it. */
static bool builder_grow(Thread *thread, Builder *builder, int64_t size)
{
    int64_t doubled = 2 * (int64_t)array_length(builder->value) + (2 << builder->text.coder);
    Object *value = try_new_array(thread, vm->known.byte_array, MAX(size, doubled));
    if (!value)
        return false;
    memcpy(ELEMENTS(uint8_t, value), builder->text.bytes, (size_t)array_length(builder->value));
    field_store_ref(builder->object, BUILDER_FIELD("value"), value);
    builder->text.bytes = ELEMENTS(uint8_t, value);
    return true;
}

ALWAYS_INLINE Outcome append(Thread *thread, Ref ref, Text text)
{
    Builder builder;
    if (!builder_open(&builder, ref) ||
        (text.coder > builder.text.coder && text_narrowest_coder(text) != CODER_LATIN1))
        return DECLINED;
    int coder = builder.text.coder;
    int64_t length = (int64_t)builder.text.length + text.length;
    if (length << coder > array_length(builder.value) && !builder_grow(thread, &builder, length << coder))
        return DECLINED;
    uint8_t *end = builder.text.bytes + ((size_t)builder.text.length << coder);
    if (text.length == 1 && coder == CODER_LATIN1)
        *end = (uint8_t)text_at(text, 0);
    else
        text_copy(end, coder, text);
    FIELD_AT(int32_t, builder.object, BUILDER_FIELD("count")) = (int32_t)length;
    return (Outcome){ref, true};
}

INTRINSIC(builder_construct)
{
    enum { FIRST_CAPACITY = 16 };
    Object *value = args[0] ? try_new_array(thread, vm->known.byte_array, FIRST_CAPACITY) : NULL;
    if (!value)
        return DECLINED;
    field_store_ref(OBJECT_ARG(0), BUILDER_FIELD("value"), value);
    return DONE;
}

/* Also for an Object or a CharSequence that is a String. */
INTRINSIC(append_string)
{
    return is_string(args[1]) ? append(thread, args[0], text_of(OBJECT_ARG(1))) : DECLINED;
}

/* append(string, begin, end) */
INTRINSIC(append_substring)
{
    int32_t begin = INT_ARG(2), end = INT_ARG(3);
    if (!is_string(args[1]) || begin < 0 || begin > end || end > text_of(OBJECT_ARG(1)).length)
        return DECLINED;
    return append(thread, args[0], text_slice(text_of(OBJECT_ARG(1)), begin, end - begin));
}

/* append(chars, start, count) */
INTRINSIC(append_chars)
{
    if (!has_range(OBJECT_ARG(1), INT_ARG(2), INT_ARG(3)))
        return DECLINED;
    return append(thread, args[0], text_of_chars(OBJECT_ARG(1), INT_ARG(2), INT_ARG(3)));
}

INTRINSIC(append_char)
{
    uint16_t unit = (uint16_t)args[1];
    uint8_t byte = (uint8_t)unit;
    return append(thread, args[0],
                  unit == byte ? (Text){&byte, 1, CODER_LATIN1} : (Text){(uint8_t *)&unit, 1, CODER_UTF16});
}

INTRINSIC(append_int)
{
    uint8_t buffer[LONGEST_NUMBER];
    return append(thread, args[0], text_of_number(buffer, INT_ARG(1)));
}

INTRINSIC(append_long)
{
    uint8_t buffer[LONGEST_NUMBER];
    return append(thread, args[0], text_of_number(buffer, LONG_ARG(1)));
}

INTRINSIC(builder_to_string)
{
    Builder builder;
    return builder_open(&builder, args[0]) ? object_outcome(try_new_string(thread, builder.text)) : DECLINED;
}

INTRINSIC(builder_char_at)
{
    Builder builder;
    if (!builder_open(&builder, args[0]) || args[1] >= (uint32_t)builder.text.length)
        return DECLINED;
    return int_outcome(text_at(builder.text, INT_ARG(1)));
}
