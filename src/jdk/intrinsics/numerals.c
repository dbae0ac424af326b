/* numerals.c: numbers to text and back. Whatever is malformed or unusual is declined. */
#include "text.h"

INTRINSIC(int_to_string)
{
    uint8_t buffer[LONGEST_NUMBER];
    return object_outcome(try_new_string(thread, text_of_number(buffer, INT_ARG(0))));
}

INTRINSIC(long_to_string)
{
    uint8_t buffer[LONGEST_NUMBER];
    return object_outcome(try_new_string(thread, text_of_number(buffer, LONG_ARG(0))));
}

/* ---- Parsing ---- */

typedef struct Numeral {
    const uint8_t *at, *end; /* What follows the sign. */
    bool negative;
} Numeral;

/* False unless something follows the sign. */
static bool numeral_open(Numeral *numeral, Ref string)
{
    Text text = has_text(string) ? text_of(ref_decode(string)) : (Text){0};
    if (!text.length || text.coder != CODER_LATIN1)
        return false;
    bool negative = *text.bytes == '-';
    *numeral = (Numeral){text.bytes + (negative || *text.bytes == '+'), text.bytes + text.length, negative};
    return numeral->at < numeral->end;
}

static Outcome parse_integer(Ref string, int32_t radix, uint64_t highest)
{
    Numeral numeral;
    if (!numeral_open(&numeral, string))
        return DECLINED;
    uint64_t magnitude = 0;
    for (; numeral.at < numeral.end; numeral.at++) {
        int digit = digit_value(*numeral.at, radix);
        if (digit < 0 || __builtin_mul_overflow(magnitude, radix, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return DECLINED;
    }
    if (magnitude > highest + numeral.negative)
        return DECLINED;
    return long_outcome((int64_t)(numeral.negative ? -magnitude : magnitude));
}

INTRINSIC(parse_int)
{
    Outcome outcome = parse_integer(args[0], INT_ARG(1), INT32_MAX);
    return (Outcome){(uint32_t)outcome.bits, outcome.done};
}

INTRINSIC(parse_long)
{
    return parse_integer(args[0], INT_ARG(1), INT64_MAX);
}

/* Up to 15 digits and a point. Both the digits and the power of ten are then exact, so that one division
 * rounds correctly. */
INTRINSIC(parse_double)
{
    enum { EXACT_DIGITS = 15 };
    Numeral numeral;
    if (!numeral_open(&numeral, args[0]))
        return DECLINED;
    int64_t digits = 0, scale = 1;
    int count = 0;
    for (bool in_fraction = false; numeral.at < numeral.end; numeral.at++) {
        if (*numeral.at == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (*numeral.at < '0' || *numeral.at > '9' || ++count > EXACT_DIGITS)
            return DECLINED;
        digits = digits * 10 + (*numeral.at - '0');
        scale *= in_fraction ? 10 : 1;
    }
    double magnitude = (double)digits / (double)scale;
    return count ? double_outcome(numeral.negative ? -magnitude : magnitude) : DECLINED;
}
