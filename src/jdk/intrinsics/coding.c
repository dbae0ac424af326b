/* coding.c: the inner loops of charsets and of compact strings.
 *
 * Most take (from, start, to, at, count). A UTF-16 string is kept in a byte[], and indexed by chars. */
#include "text.h"

#define SOURCE(size) units_in(OBJECT_ARG(0), INT_ARG(1), INT_ARG(4), size)
#define DESTINATION(size) units_in(OBJECT_ARG(2), INT_ARG(3), INT_ARG(4), size)

int32_t ascii_prefix(const uint8_t *bytes, int32_t count)
{
    int32_t i = 0;
    for (uint64_t word; i <= count - 8; i += 8) {
        memcpy(&word, bytes + i, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (i < count && bytes[i] < 0x80)
        i++;
    return i;
}

INTRINSIC(count_positives)
{
    const uint8_t *bytes = units_in(OBJECT_ARG(0), INT_ARG(1), INT_ARG(2), 1);
    return bytes ? int_outcome(ascii_prefix(bytes, INT_ARG(2))) : DECLINED;
}

INTRINSIC(has_negatives)
{
    Outcome outcome = intrinsic_count_positives(thread, args);
    return (Outcome){outcome.bits != args[2], outcome.done};
}

INTRINSIC(inflate)
{
    uint8_t *from = SOURCE(1), *to = DESTINATION(2);
    if (!from || !to)
        return DECLINED;
    text_copy(to, CODER_UTF16, (Text){from, INT_ARG(4), CODER_LATIN1});
    return DONE;
}

/* Widens the ASCII prefix, and gives its length. */
INTRINSIC(decode_ascii)
{
    uint8_t *from = SOURCE(1), *to = DESTINATION(2);
    if (!from || !to)
        return DECLINED;
    int32_t count = ascii_prefix(from, INT_ARG(4));
    text_copy(to, CODER_UTF16, (Text){from, count, CODER_LATIN1});
    return int_outcome(count);
}

/* Narrows the prefix that has no char above `highest`, and gives its length. */
static Outcome narrow(const Slot *args, uint16_t highest)
{
    const uint16_t *from = SOURCE(2);
    uint8_t *to = DESTINATION(1);
    if (!from || !to)
        return DECLINED;
    enum { BLOCK = 16 }; /* Units go in blocks while they fit, in loops that the compiler vectorises. */
    int32_t i = 0, count = INT_ARG(4);
    for (uint16_t all = 0; i <= count - BLOCK; i += BLOCK) {
        for (int j = 0; j < BLOCK; j++)
            all |= from[i + j];
        if (all > highest)
            break;
        for (int j = 0; j < BLOCK; j++)
            to[i + j] = (uint8_t)from[i + j];
    }
    for (; i < count && from[i] <= highest; i++)
        to[i] = (uint8_t)from[i];
    return int_outcome(i);
}

INTRINSIC(encode_ascii)
{
    return narrow(args, 0x7f);
}

INTRINSIC(encode_latin1)
{
    return narrow(args, 0xff);
}

/* JDKs differ in how they report a failure, so this declines then. That is safe even after some output,
 * because the Java writes the same prefix again. */
INTRINSIC(compress)
{
    Outcome outcome = narrow(args, 0xff);
    return outcome.bits == args[4] ? outcome : DECLINED;
}

INTRINSIC(utf16_get_char)
{
    const uint16_t *unit = units_in(OBJECT_ARG(0), INT_ARG(1), 1, 2);
    return unit ? int_outcome(*unit) : DECLINED;
}

INTRINSIC(utf16_put_char)
{
    uint16_t *unit = units_in(OBJECT_ARG(0), INT_ARG(1), 1, 2);
    if (!unit)
        return DECLINED;
    *unit = (uint16_t)args[2];
    return DONE;
}
