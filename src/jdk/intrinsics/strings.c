/* strings.c: intrinsics of String. */
#include "text.h"

Outcome string_construct(Thread *thread, Object *string, Text text)
{
    int coder = text_narrowest_coder(text);
    Object *value = try_new_array(thread, vm->known.byte_array, (int64_t)text.length << coder);
    if (!string || !value || !text.length || !text_copy_narrowest(ELEMENTS(uint8_t, value), coder, text))
        return DECLINED;
    FIELD_AT(uint8_t, string, vm->offsets.string_coder) = (uint8_t)coder;
    field_store_ref(string, vm->offsets.string_value, value);
    return DONE;
}

static Outcome construct_from_chars(Thread *thread, const Slot *args, int32_t start, int32_t count)
{
    if (!has_range(OBJECT_ARG(1), start, count))
        return DECLINED;
    return string_construct(thread, OBJECT_ARG(0), text_of_chars(OBJECT_ARG(1), start, count));
}

DEFINE_INTRINSIC(string_from_chars,
                 args[1] ? construct_from_chars(thread, args, 0, array_length(OBJECT_ARG(1))) : DECLINED)
DEFINE_INTRINSIC(string_from_char_range, construct_from_chars(thread, args, INT_ARG(2), INT_ARG(3)))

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

bool text_matches_at(Text text, int64_t start, Text part)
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

/* These two declare `text` for the receiver, or else decline. The second also declares `other`, for a String
 * that is the first argument. */
#define RECEIVER_TEXT() \
    if (!has_text(args[0])) \
        return DECLINED; \
    Text text = text_of(OBJECT_ARG(0))
#define BOTH_TEXTS() \
    if (!has_text(args[1])) \
        return DECLINED; \
    RECEIVER_TEXT(), other = text_of(OBJECT_ARG(1))

INTRINSIC(string_equals)
{
    if (args[0] && (args[0] == args[1] || !args[1] || OBJECT_ARG(1)->class_word != OBJECT_ARG(0)->class_word))
        return int_outcome(args[0] == args[1]);
    BOTH_TEXTS();
    return int_outcome(text_equals(text, other));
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
    return int_outcome(text_matches_at(text, INT_ARG(2), other));
}

INTRINSIC(string_has_prefix)
{
    BOTH_TEXTS();
    return int_outcome(text_matches_at(text, 0, other));
}

INTRINSIC(string_has_suffix)
{
    BOTH_TEXTS();
    return int_outcome(text_matches_at(text, text.length - other.length, other));
}

/* regionMatches(start, other, other_start, count) */
INTRINSIC(string_region_matches)
{
    if (!has_text(args[0]) || !has_text(args[2]))
        return DECLINED;
    Text other = text_of(OBJECT_ARG(2));
    if (INT_ARG(3) < 0 || INT_ARG(4) < 0 || INT_ARG(4) > other.length - INT_ARG(3))
        return DECLINED;
    return int_outcome(
        text_matches_at(text_of(OBJECT_ARG(0)), INT_ARG(1), text_slice(other, INT_ARG(3), INT_ARG(4))));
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

/* The index of a part that is not empty, or -1. Near misses can make that quadratic, so after a few the C
 * library's linear search takes over, or for wide text the interpreter, which has safepoints. */
static Outcome find_text(Text text, Text part, int32_t from)
{
    enum { BUDGET = 1024, SHORT_PART = 32 };
    for (int64_t spent = 0; (from = find_unit(text, text_at(part, 0), from)) >= 0; from++) {
        if (text_matches_at(text, from, part))
            break;
        if ((spent += part.length) < BUDGET)
            continue;
        if (text.coder == CODER_LATIN1 && part.coder == CODER_LATIN1) {
            const uint8_t *found =
                memmem(text.bytes + from, (size_t)(text.length - from), part.bytes, (size_t)part.length);
            return int_outcome(found ? (int32_t)(found - text.bytes) : -1);
        }
        if (part.length > SHORT_PART)
            return DECLINED;
    }
    return int_outcome(from);
}

static Outcome index_of_string(const Slot *args, int32_t from)
{
    BOTH_TEXTS();
    return other.length ? find_text(text, other, from) : DECLINED;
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

INTRINSIC(string_trim)
{
    RECEIVER_TEXT();
    int32_t begin = 0, end = text.length;
    while (begin < end && text_at(text, begin) <= ' ')
        begin++;
    while (begin < end && text_at(text, end - 1) <= ' ')
        end--;
    return intrinsic_string_substring(thread, (Slot[]){args[0], (Slot)begin, (Slot)end});
}

INTRINSIC(string_concat)
{
    BOTH_TEXTS();
    int coder = text.coder | other.coder;
    if (!text.length || !other.length)
        return DECLINED;
    Object *string = try_blank_string(thread, (int64_t)text.length + other.length, coder);
    if (string)
        text_copy(text_copy(text_of(string).bytes, coder, text), coder, other);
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

static bool is_latin1_string(Ref object)
{
    return is_string(object) && text_of(ref_decode(object)).coder == CODER_LATIN1;
}

/* replace(part, replacement), in Latin-1, where a search never declines. */
INTRINSIC(string_replace)
{
    if (!is_latin1_string(args[0]) || !is_latin1_string(args[1]) || !is_latin1_string(args[2]))
        return DECLINED;
    Text text = text_of(OBJECT_ARG(0)), part = text_of(OBJECT_ARG(1)), replacement = text_of(OBJECT_ARG(2));
    if (!part.length || (part.length == 1 && replacement.length == 1))
        return DECLINED;
    int64_t count = 0;
    for (int32_t at = 0; (at = (int32_t)find_text(text, part, at).bits) >= 0; at += part.length)
        count++;
    if (!count)
        return object_outcome(OBJECT_ARG(0));
    int64_t length = text.length + count * (replacement.length - part.length);
    Object *string = length ? try_blank_string(thread, length, CODER_LATIN1) : NULL;
    if (!string)
        return DECLINED;
    uint8_t *to = text_of(string).bytes;
    int32_t from = 0;
    while (count--) {
        int32_t at = (int32_t)find_text(text, part, from).bits;
        to = text_copy(to, CODER_LATIN1, text_slice(text, from, at - from));
        to = text_copy(to, CODER_LATIN1, replacement);
        from = at + part.length;
    }
    text_copy(to, CODER_LATIN1, text_slice(text, from, text.length - from));
    return object_outcome(string);
}

/* String.join(prefix, suffix, delimiter, strings, count). */
INTRINSIC(string_join)
{
    const Object *strings = OBJECT_ARG(3);
    int32_t count = INT_ARG(4);
    if (!has_text(args[0]) || !has_text(args[1]) || !has_text(args[2]) || count < 2 ||
        !has_range(strings, 0, count))
        return DECLINED;
    Text prefix = text_of(OBJECT_ARG(0)), suffix = text_of(OBJECT_ARG(1)), delimiter = text_of(OBJECT_ARG(2));
    int64_t length = (int64_t)prefix.length + suffix.length + (int64_t)(count - 1) * delimiter.length;
    int coder = prefix.coder | suffix.coder | delimiter.coder;
    for (int32_t i = 0; i < count; i++) {
        Ref piece = ELEMENTS(Ref, strings)[i];
        if (!has_text(piece) || length > INT32_MAX)
            return DECLINED;
        Text text = text_of(ref_decode(piece));
        length += text.length;
        coder |= text.coder;
    }
    Object *string = length ? try_blank_string(thread, length, coder) : NULL;
    if (!string)
        return DECLINED;
    uint8_t *to = text_of(string).bytes, *end = to + (length << coder);
    for (int32_t i = 0; i < count; i++) {
        const Object *piece = array_load_ref(strings, i);
        Text before = i ? delimiter : prefix, text = piece ? text_of(piece) : (Text){0};
        /* A StringJoiner that threads share may have changed since it was measured. */
        if (!piece || text.coder > coder ||
            ((int64_t)before.length + text.length + suffix.length) << coder > end - to)
            return DECLINED;
        to = text_copy(text_copy(to, coder, before), coder, text);
    }
    text_copy(to, coder, suffix);
    return object_outcome(string);
}

INTRINSIC(string_to_chars)
{
    RECEIVER_TEXT();
    Object *chars = try_new_array(thread, vm->known.char_array, text.length);
    if (chars)
        text_copy(ELEMENTS(uint8_t, chars), CODER_UTF16, text);
    return object_outcome(chars);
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
