/* cursor.h: reading big-endian numbers from bytes that may end too soon. */
#ifndef CJVM_CLASSFILE_CURSOR_H
#define CJVM_CLASSFILE_CURSOR_H

#include "cjvm/base.h"

/* Reading past the end sets `failed`, and gives zeros. */
typedef struct Cursor {
    const uint8_t *at, *end;
    bool failed;
} Cursor;

static inline uint64_t take_number(Cursor *cursor, size_t size)
{
    cursor->failed |= size > (size_t)(cursor->end - cursor->at);
    uint64_t number = 0;
    while (size-- && !cursor->failed)
        number = number << 8 | *cursor->at++;
    return number;
}

#endif
