/* utf8.c: modified UTF-8 (JVMS 4.4.7). NUL takes two bytes, and each surrogate three of its own. */
#include "cjvm/base.h"

enum { REPLACEMENT = 0xfffd, MALFORMED = -1 };

/* Decodes the sequence at bytes[*at] and steps past it. A malformed one costs a single byte. */
static int32_t next_code_point(const uint8_t *bytes, size_t size, size_t *at)
{
    uint8_t lead = bytes[(*at)++];
    if (lead < 0x80)
        return lead;
    size_t following = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead > 0xf4 || following > size - *at)
        return MALFORMED;
    int32_t point = lead & (0x3f >> following);
    for (size_t i = 0; i < following; i++) {
        if ((bytes[*at + i] & 0xc0) != 0x80)
            return MALFORMED;
        point = point << 6 | (bytes[*at + i] & 0x3f);
    }
    if (following == 3 && (point < 0x10000 || point > 0x10ffff))
        return MALFORMED;
    *at += following;
    return point;
}

/* Whether none of eight bytes is zero or has its top bit set. */
static bool is_plain_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word - 0x0101010101010101u)) & 0x8080808080808080u);
}

ALWAYS_INLINE bool sequences_are_valid(const uint8_t *bytes, size_t size, bool allow_overlong)
{
    for (size_t at = 0; at < size;) {
        if (bytes[at] && bytes[at] < 0x80) {
            at++;
            continue;
        }
        size_t start = at;
        int32_t point = bytes[at] ? next_code_point(bytes, size, &at) : MALFORMED;
        if (point == MALFORMED || point > 0xffff)
            return false;
        char shortest[3];
        if (!allow_overlong && (size_t)utf8_encode((uint16_t)point, shortest) != at - start)
            return false;
    }
    return true;
}

bool utf8_is_valid(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (size - at >= 8 && is_plain_word(bytes + at))
        at += 8;
    if (size >= 8 && size - at < 8 && is_plain_word(bytes + size - 8))
        return true;
    return sequences_are_valid(bytes + at, size - at, false);
}

bool utf8_is_loosely_valid(const uint8_t *bytes, size_t size)
{
    return sequences_are_valid(bytes, size, true);
}

size_t utf8_decode(const char *bytes, size_t size, uint16_t *units)
{
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        int32_t point = next_code_point((const uint8_t *)bytes, size, &at);
        if (UNLIKELY(point > 0xffff)) {
            if (units)
                units[count] = (uint16_t)(0xd800 + ((point - 0x10000) >> 10));
            count++;
            point = 0xdc00 + (point & 0x3ff);
        }
        if (units)
            units[count] = point == MALFORMED ? REPLACEMENT : (uint16_t)point;
    }
    return count;
}

int utf8_encode(uint16_t unit, char *bytes)
{
    if (unit && unit < 0x80) {
        bytes[0] = (char)unit;
        return 1;
    }
    if (unit < 0x800) {
        bytes[0] = (char)(0xc0 | unit >> 6);
        bytes[1] = (char)(0x80 | (unit & 0x3f));
        return 2;
    }
    bytes[0] = (char)(0xe0 | unit >> 12);
    bytes[1] = (char)(0x80 | (unit >> 6 & 0x3f));
    bytes[2] = (char)(0x80 | (unit & 0x3f));
    return 3;
}
