/* text.c: reading values from text. */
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
