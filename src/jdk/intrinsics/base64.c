/* base64.c: the inner loops of java.util.Base64.
 *
 * The arguments are (coder, from, start, end, to, at, for URLs). */
#include "support.h"

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const char alphabets[2][65] = {LETTERS_AND_DIGITS "+/", LETTERS_AND_DIGITS "-_"};

INTRINSIC(base64_encode)
{
    int64_t groups = ((int64_t)INT_ARG(3) - INT_ARG(2) + 2) / 3;
    const uint8_t *from = units_in(OBJECT_ARG(1), INT_ARG(2), 3 * groups, 1);
    char *to = units_in(OBJECT_ARG(4), INT_ARG(5), 4 * groups, 1);
    if (!args[0] || !from || !to)
        return DECLINED;
    for (const char *alphabet = alphabets[args[6] != 0]; groups--; from += 3) {
        int bits = from[0] << 16 | from[1] << 8 | from[2];
        for (int shift = 18; shift >= 0; shift -= 6)
            *to++ = alphabet[bits >> shift & 63];
    }
    return DONE;
}

static int8_t values[2][UINT8_MAX + 1]; /* -1 outside the alphabet. */

static void fill_values(void)
{
    memset(values, -1, sizeof values);
    for (int kind = 0; kind < 2; kind++)
        for (int8_t value = 0; value < 64; value++)
            values[kind][(uint8_t)alphabets[kind][value]] = value;
}

/* Decodes groups of four until one has anything else in it, and gives the number of bytes made. */
INTRINSIC(base64_decode)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int64_t count = (int64_t)INT_ARG(3) - INT_ARG(2);
    const uint8_t *from = units_in(OBJECT_ARG(1), INT_ARG(2), count, 1);
    if (!args[0] || !from || !has_range(OBJECT_ARG(4), INT_ARG(5), 0))
        return DECLINED;
    pthread_once(&once, fill_values);
    const int8_t *value = values[args[6] != 0];
    uint8_t *to = ELEMENTS(uint8_t, OBJECT_ARG(4)) + INT_ARG(5);
    int32_t made = 0, room = array_length(OBJECT_ARG(4)) - INT_ARG(5);
    for (; count >= 4 && room - made >= 3; count -= 4, from += 4) {
        int32_t bits = value[from[0]] * (1 << 18) | value[from[1]] * (1 << 12) | value[from[2]] * (1 << 6) |
                       value[from[3]];
        if (bits < 0)
            break;
        for (int shift = 16; shift >= 0; shift -= 8)
            to[made++] = (uint8_t)(bits >> shift);
    }
    return int_outcome(made);
}
