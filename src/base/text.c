/* text.c: reading and changing NUL-terminated text. */
#include "cjvm/base.h"

#include <ctype.h>
#include <errno.h>

bool text_parse_size(const char *text, size_t *size)
{
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, text[1] == 'x' || text[1] == 'X' ? 16 : 10);
    const char *unit = *end ? strchr(units, *end | 0x20) : NULL;
    size_t scale = unit ? KB << (10 * (unit - units)) : 1;
    return !errno && !end[unit != NULL] && !__builtin_mul_overflow(number, scale, size);
}

static int ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c | 0x20 : c;
}

bool text_matches_caseless(const char *first, const char *second, size_t most)
{
    for (size_t i = 0; i < most && (first[i] || second[i]); i++)
        if (ascii_lower(first[i]) != ascii_lower(second[i]))
            return false;
    return true;
}

bool text_equals_caseless(const char *first, const char *second)
{
    return text_matches_caseless(first, second, SIZE_MAX);
}

bool text_contains_caseless(const char *text, const char *part)
{
    for (size_t length = strlen(part); !text_matches_caseless(text, part, length); text++)
        if (!*text)
            return false;
    return true;
}

bool text_is_ascii(const char *text)
{
    for (; *text; text++)
        if (*text & 0x80)
            return false;
    return true;
}

char *text_replace(char *text, char from, char to)
{
    for (char *found = text; (found = strchr(found, from)); found++)
        *found = to;
    return text;
}

bool url_path_decode(char *path)
{
    char *out = path;
    for (const char *in = path; *in; in++) {
        char byte = *in;
        if (byte == '%') {
            if (!isxdigit((uint8_t)in[1]) || !isxdigit((uint8_t)in[2]))
                return false;
            byte = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        }
        if (!byte)
            return false;
        *out++ = byte;
    }
    *out = '\0';
    return true;
}
