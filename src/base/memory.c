/* memory.c: malloc that does not fail, and the growing buffers built on it. */
#include "cjvm/base.h"

#include <stdio.h>

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("cjvm: fatal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *checked_calloc(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), MAX(size, 1));
    if (!memory)
        fatal("out of native memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *checked_realloc(void *memory, size_t size)
{
    memory = realloc(memory, MAX(size, 1));
    if (!memory)
        fatal("out of native memory for %zu bytes", size);
    return memory;
}

char *checked_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fatal("out of native memory for a message");
    va_end(arguments);
    return text;
}

/* Makes room for `size` more bytes and the NUL, and returns where they go. */
static char *buffer_reserve(Buffer *buffer, size_t size)
{
    if (size >= buffer->capacity - buffer->size) {
        buffer->capacity = MAX(buffer->size + size + 1, 2 * buffer->capacity + 120);
        buffer->data = checked_realloc(buffer->data, buffer->capacity);
    }
    return buffer->data + buffer->size;
}

void *buffer_extend(Buffer *buffer, size_t size)
{
    char *added = buffer_reserve(buffer, size);
    buffer->size += size;
    return memset(added, 0, size + 1);
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    char *added = buffer_reserve(buffer, size);
    buffer->size += size;
    if (size)
        memcpy(added, bytes, size);
    added[size] = '\0';
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    size_t length = 0;
    for (bool fits = false; !fits;) {
        char *added = buffer_reserve(buffer, length);
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int printed = vsnprintf(added, room, format, arguments);
        va_end(arguments);
        if (printed < 0)
            fatal("cannot format \"%s\"", format);
        length = (size_t)printed;
        fits = length < room;
    }
    buffer->size += length;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
