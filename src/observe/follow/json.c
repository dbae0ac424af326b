/* json.c: the pieces of a recording that are JSON. */
#include "recording.h"

/* Escapes "<" and all that is not ASCII, as the format demands. */
void json_units(Buffer *out, const uint16_t *units, size_t count)
{
    buffer_append(out, "\"", 1);
    for (size_t i = 0; i < count; i++) {
        char ascii = (char)units[i];
        if (units[i] < ' ' || units[i] > '~' || strchr("\"\\<", ascii))
            buffer_printf(out, "\\u%04x", units[i]);
        else
            buffer_append(out, &ascii, 1);
    }
    buffer_append(out, "\"", 1);
}

void json_text(Buffer *out, const char *text, size_t size)
{
    AUTO_FREE uint16_t *units = checked_calloc(size + 1, sizeof *units);
    json_units(out, units, size ? utf8_decode(text, size, units) : 0);
}

void json_string(Buffer *out, const char *text)
{
    json_text(out, text, text ? strlen(text) : 0);
}

void json_end_list(Buffer *out)
{
    out->size -= out->data[out->size - 1] == ',';
    buffer_printf(out, "]");
}
