/* strings.c: intrinsics of String. */
#include "support.h"

void text_copy(uint8_t *to, int coder, Text text)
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
}

static int narrowest_coder(Text text)
{
    uint16_t all = 0;
    for (int32_t i = 0; text.coder == CODER_UTF16 && i < text.length; i++)
        all |= ((const uint16_t *)text.bytes)[i];
    return all > UINT8_MAX ? CODER_UTF16 : CODER_LATIN1;
}

/* Its characters are still to be filled in. */
static Object *try_blank_string(Thread *thread, int64_t length, int coder)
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

/* Whether an empty result is the literal "" varies with the JDK, so that is left to it. */
Object *try_new_string(Thread *thread, Text text)
{
    int coder = narrowest_coder(text);
    Object *string = text.length ? try_blank_string(thread, text.length, coder) : NULL;
    if (string)
        text_copy(text_of(string).bytes, coder, text);
    return string;
}

/* The length of the common prefix of two texts, which is at most `limit`. */
static int32_t common_prefix(Text x, Text y, int32_t limit)
{
    if (x.coder == y.coder)
        return (int32_t)(bytes_mismatch(x.bytes, y.bytes, (size_t)limit << x.coder) >> x.coder);
    int32_t i = 0;
    while (i < limit && text_at(x, i) == text_at(y, i))
        i++;
    return i;
}

static bool matches_at(Text text, int64_t start, Text part)
{
    return start >= 0 && start + part.length <= text.length &&
           common_prefix(text_slice(text, (int32_t)start, part.length), part, part.length) == part.length;
}

static int32_t find_unit(Text text, uint16_t unit, int32_t from)
{
    from = MAX(from, 0);
    if (text.coder == CODER_LATIN1) {
        if (unit > UINT8_MAX || from >= text.length)
            return -1;
        const uint8_t *found = memchr(text.bytes + from, unit, (size_t)(text.length - from));
        return found ? (int32_t)(found - text.bytes) : -1;
    }
    for (int32_t i = from; i < text.length; i++)
        if (text_at(text, i) == unit)
            return i;
    return -1;
}

/* Declares `text`, and `other` for a second String. */
#define RECEIVER_TEXT() \
    if (!args[0]) \
        return DECLINED; \
    Text text = text_of(OBJECT_ARG(0))
#define BOTH_TEXTS() \
    if (!args[1]) \
        return DECLINED; \
    RECEIVER_TEXT(), other = text_of(OBJECT_ARG(1))

INTRINSIC(string_equals)
{
    if (args[0] && (args[0] == args[1] || !args[1] || OBJECT_ARG(1)->class_word != OBJECT_ARG(0)->class_word))
        return int_outcome(args[0] == args[1]);
    BOTH_TEXTS();
    return int_outcome(text.coder == other.coder && text.length == other.length &&
                       !memcmp(text.bytes, other.bytes, (size_t)text.length << text.coder));
}

INTRINSIC(string_hash_code)
{
    if (!args[0])
        return DECLINED;
    Object *string = OBJECT_ARG(0);
    uint32_t *cached = &FIELD_AT(uint32_t, string, FIELD("java/lang/String", "hash")), hash = *cached;
    if (hash)
        return int_outcome((int32_t)hash);
    Text text = text_of(string);
    for (int32_t i = 0; i < text.length; i++)
        hash = hash * 31 + text_at(text, i);
    if (!hash)
        return DECLINED; /* The library remembers that in another field. */
    *cached = hash;
    return int_outcome((int32_t)hash);
}

INTRINSIC(string_compare_to)
{
    BOTH_TEXTS();
    int32_t limit = MIN(text.length, other.length), i = common_prefix(text, other, limit);
    return int_outcome(i < limit ? text_at(text, i) - text_at(other, i) : text.length - other.length);
}

INTRINSIC(string_starts_with)
{
    BOTH_TEXTS();
    return int_outcome(matches_at(text, INT_ARG(2), other));
}

static Outcome index_of_char(const Slot *args, int32_t from)
{
    RECEIVER_TEXT();
    return args[1] > UINT16_MAX ? DECLINED : int_outcome(find_unit(text, (uint16_t)args[1], from));
}

INTRINSIC(string_index_of_char)
{
    return index_of_char(args, 0);
}

INTRINSIC(string_index_of_char_from)
{
    return index_of_char(args, INT_ARG(2));
}

INTRINSIC(string_last_index_of_char_from)
{
    RECEIVER_TEXT();
    int32_t i = MIN(INT_ARG(2), text.length - 1);
    while (i >= 0 && text_at(text, i) != args[1])
        i--;
    return args[1] > UINT16_MAX ? DECLINED : int_outcome(MAX(i, -1));
}

static Outcome index_of_string(const Slot *args, int32_t from)
{
    BOTH_TEXTS();
    if (other.length == 0)
        return DECLINED;
    for (; (from = find_unit(text, text_at(other, 0), from)) >= 0; from++)
        if (matches_at(text, from, other))
            break;
    return int_outcome(from);
}

INTRINSIC(string_index_of)
{
    return index_of_string(args, 0);
}

INTRINSIC(string_index_of_from)
{
    return index_of_string(args, INT_ARG(2));
}

INTRINSIC(string_substring)
{
    RECEIVER_TEXT();
    int32_t begin = INT_ARG(1), end = INT_ARG(2);
    if (begin < 0 || begin > end || end > text.length)
        return DECLINED;
    if (end - begin == text.length)
        return object_outcome(OBJECT_ARG(0));
    return object_outcome(try_new_string(thread, text_slice(text, begin, end - begin)));
}

INTRINSIC(string_concat)
{
    BOTH_TEXTS();
    int coder = text.coder | other.coder;
    if (!text.length || !other.length)
        return DECLINED;
    Object *string = try_blank_string(thread, (int64_t)text.length + other.length, coder);
    if (string) {
        text_copy(text_of(string).bytes, coder, text);
        text_copy(text_of(string).bytes + ((size_t)text.length << coder), coder, other);
    }
    return object_outcome(string);
}

INTRINSIC(string_replace_char)
{
    RECEIVER_TEXT();
    uint16_t from = (uint16_t)args[1], to = (uint16_t)args[2];
    if (from == to || find_unit(text, from, 0) < 0)
        return object_outcome(OBJECT_ARG(0));
    if (text.coder != CODER_LATIN1 || to > UINT8_MAX)
        return DECLINED;
    Object *string = try_blank_string(thread, text.length, CODER_LATIN1);
    uint8_t *bytes = string ? text_of(string).bytes : NULL;
    for (int32_t i = 0; bytes && i < text.length; i++)
        bytes[i] = text.bytes[i] == from ? (uint8_t)to : text.bytes[i];
    return object_outcome(string);
}

/* getChars(begin, end, chars, at) */
INTRINSIC(string_get_chars)
{
    RECEIVER_TEXT();
    int32_t begin = INT_ARG(1), end = INT_ARG(2);
    if (begin < 0 || end > text.length || !has_range(OBJECT_ARG(3), INT_ARG(4), (int64_t)end - begin))
        return DECLINED;
    uint16_t *to = ELEMENTS(uint16_t, OBJECT_ARG(3)) + INT_ARG(4);
    text_copy((uint8_t *)to, CODER_UTF16, text_slice(text, begin, end - begin));
    return DONE;
}

Text text_of_number(uint8_t buffer[static 20], int64_t number)
{
    uint8_t *first = buffer + 20;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (uint8_t)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (number < 0)
        *--first = '-';
    return (Text){first, (int32_t)(buffer + 20 - first), CODER_LATIN1};
}

INTRINSIC(int_to_string)
{
    uint8_t buffer[20];
    return object_outcome(try_new_string(thread, text_of_number(buffer, INT_ARG(0))));
}

INTRINSIC(long_to_string)
{
    uint8_t buffer[20];
    return object_outcome(try_new_string(thread, text_of_number(buffer, LONG_ARG(0))));
}
