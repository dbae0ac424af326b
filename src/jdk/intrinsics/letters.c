/* letters.c: intrinsics of Character, and those of String that depend on case.
 *
 * They know ASCII, which no version of Unicode changes, and decline for anything else. */
#include "text.h"

static bool is_between(uint32_t c, char first, char last)
{
    return c - (uint32_t)first <= (uint32_t)(last - first);
}

static bool is_letter(uint32_t c)
{
    return is_between(c | 0x20, 'a', 'z');
}

static bool is_digit(uint32_t c)
{
    return is_between(c, '0', '9');
}

static uint32_t to_lower(uint32_t c)
{
    return is_between(c, 'A', 'Z') ? c + 0x20 : c;
}

static uint32_t to_upper(uint32_t c)
{
    return is_between(c, 'a', 'z') ? c - 0x20 : c;
}

static bool starts_identifier(uint32_t c)
{
    return is_letter(c) || c == '$' || c == '_';
}

static bool is_whitespace(uint32_t c)
{
    return is_between(c, '\t', '\r') || is_between(c, 0x1c, ' ');
}

/* The control characters that are not white space. */
static bool is_ignorable(uint32_t c)
{
    return (c < ' ' && !is_whitespace(c)) || c == 0x7f;
}

/* Each serves for a char and for a code point. */
#define CHARACTER(name, result) \
    INTRINSIC(name) \
    { \
        uint32_t c = args[0]; \
        return c < 0x80 ? int_outcome((int32_t)(result)) : DECLINED; \
    }

CHARACTER(is_letter, is_letter(c))
CHARACTER(is_digit, is_digit(c))
CHARACTER(is_letter_or_digit, is_letter(c) || is_digit(c))
CHARACTER(is_upper_case, is_between(c, 'A', 'Z'))
CHARACTER(is_lower_case, is_between(c, 'a', 'z'))
CHARACTER(is_whitespace, is_whitespace(c))
CHARACTER(is_identifier_start, starts_identifier(c))
CHARACTER(is_identifier_part, starts_identifier(c) || is_digit(c) || is_ignorable(c))
CHARACTER(is_ignorable, is_ignorable(c))
CHARACTER(to_lower_case, to_lower(c))
CHARACTER(to_upper_case, to_upper(c))

int digit_value(uint32_t c, int32_t radix)
{
    int value = is_digit(c) ? (int)c - '0' : is_letter(c) ? (int)to_lower(c) - 'a' + 10 : radix;
    return radix >= 2 && radix <= 36 && value < radix ? value : -1;
}

CHARACTER(digit, digit_value(c, INT_ARG(1)))

/* ---- Strings ---- */

/* Turkish, Azerbaijani and Lithuanian have their own rules for the letter I. */
static bool has_usual_cases(const Object *locale)
{
    const Object *base = field_load_ref(locale, FIELD("java/util/Locale", "baseLocale"));
    const Object *name = base ? field_load_ref(base, FIELD("sun/util/locale/BaseLocale", "language")) : NULL;
    if (!name)
        return false;
    Text language = text_of(name);
    return language.length != 2 ||
           (memcmp(language.bytes, "tr", 2) != 0 && memcmp(language.bytes, "az", 2) != 0 &&
            memcmp(language.bytes, "lt", 2) != 0);
}

/* (string, locale). Flips the case of the letters from `first` to `last`. */
ALWAYS_INLINE Outcome change_case(Thread *thread, const Slot *args, char first, char last)
{
    if (!has_text(args[0]) || !args[1])
        return DECLINED;
    Text text = text_of(OBJECT_ARG(0));
    if (text.coder != CODER_LATIN1)
        return DECLINED;
    uint8_t all = 0, changes = 0;
    for (int32_t i = 0; i < text.length; i++) {
        all |= text.bytes[i];
        changes |= is_between(text.bytes[i], first, last);
    }
    if (all < 0x80 && !changes)
        return object_outcome(OBJECT_ARG(0));
    if (all >= 0x80 || !has_usual_cases(OBJECT_ARG(1)))
        return DECLINED;
    Object *string = try_blank_string(thread, text.length, CODER_LATIN1);
    if (!string)
        return DECLINED;
    uint8_t *bytes = text_of(string).bytes;
    for (int32_t i = 0; i < text.length; i++)
        bytes[i] = text.bytes[i] ^ (is_between(text.bytes[i], first, last) ? 0x20 : 0);
    return object_outcome(string);
}

INTRINSIC(string_to_lower_case)
{
    return change_case(thread, args, 'A', 'Z');
}

INTRINSIC(string_to_upper_case)
{
    return change_case(thread, args, 'a', 'z');
}

/* The difference of the first of `count` pairs that differ in more than case, or else `tie`. */
static Outcome compare_folded(const uint8_t *x, const uint8_t *y, int32_t count, int32_t tie)
{
    for (int32_t i = 0; i < count; i++) {
        if (x[i] == y[i])
            continue;
        if ((x[i] | y[i]) >= 0x80)
            return DECLINED;
        if (to_lower(x[i]) != to_lower(y[i]))
            return int_outcome((int32_t)to_lower(x[i]) - (int32_t)to_lower(y[i]));
    }
    return int_outcome(tie);
}

/* StringLatin1.compareToCI(x, y) */
INTRINSIC(compare_ignoring_case)
{
    const Object *x = OBJECT_ARG(0), *y = OBJECT_ARG(1);
    if (!x || !y)
        return DECLINED;
    return compare_folded(ELEMENTS(uint8_t, x), ELEMENTS(uint8_t, y), MIN(array_length(x), array_length(y)),
                          array_length(x) - array_length(y));
}

/* StringLatin1.regionMatchesCI(x, x_start, y, y_start, count) */
INTRINSIC(match_ignoring_case)
{
    const Object *x = OBJECT_ARG(0), *y = OBJECT_ARG(2);
    if (!has_range(x, INT_ARG(1), INT_ARG(4)) || !has_range(y, INT_ARG(3), INT_ARG(4)))
        return DECLINED;
    Outcome order =
        compare_folded(ELEMENTS(uint8_t, x) + INT_ARG(1), ELEMENTS(uint8_t, y) + INT_ARG(3), INT_ARG(4), 0);
    return (Outcome){order.bits == 0, order.done};
}
