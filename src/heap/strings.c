/* strings.c: making and reading java.lang.String objects. */
#include "text.h"

StringText text_of_string(const Object *string)
{
    const Object *value = field_load_ref(string, vm->offsets.string_value);
    if (!value) /* Its constructor has not run. */
        return (StringText){"", 0, CODER_LATIN1};
    return (StringText){ELEMENTS(char, value), (size_t)array_length(value),
                        FIELD_AT(uint8_t, string, vm->offsets.string_coder)};
}

/* `narrow` has room for `count` bytes, and may be `units` itself. */
static StringText text_of_units(const uint16_t *units, size_t count, uint8_t *narrow)
{
    for (size_t i = 0; i < count; i++)
        if (units[i] > UINT8_MAX)
            return (StringText){units, count * sizeof *units, CODER_UTF16};
    for (size_t i = 0; i < count; i++)
        narrow[i] = (uint8_t)units[i];
    return (StringText){narrow, count, CODER_LATIN1};
}

StringText text_of_utf8(const char *utf8, size_t size, Buffer *scratch)
{
    size_t ascii = 0;
    while (ascii < size && !(utf8[ascii] & 0x80))
        ascii++;
    if (ascii == size)
        return (StringText){utf8, size, CODER_LATIN1};
    uint16_t *units = buffer_extend(scratch, size * sizeof *units);
    return text_of_units(units, utf8_decode(utf8, size, units), (uint8_t *)units);
}

Object *string_from_text(Thread *thread, StringText text)
{
    Object *value = array_new(thread, vm->known.byte_array, (int32_t)MIN(text.size, (size_t)INT32_MAX));
    if (!value)
        return NULL;
    memcpy(ELEMENTS(char, value), text.bytes, text.size);
    ROOT(thread, value);
    Object *string = object_new(thread, vm->known.string_class);
    if (!string)
        return NULL;
    FIELD_AT(uint8_t, string, vm->offsets.string_coder) = (uint8_t)text.coder;
    field_store_ref(string, vm->offsets.string_value, value);
    return string;
}

Object *string_from_utf8(Thread *thread, const char *text)
{
    AUTO_BUFFER scratch = {0};
    return text ? string_from_text(thread, text_of_utf8(text, strlen(text), &scratch)) : NULL;
}

Object *string_from_units(Thread *thread, const uint16_t *units, size_t count)
{
    uint8_t small[256];
    AUTO_BUFFER large = {0};
    uint8_t *narrow = count <= sizeof small ? small : buffer_extend(&large, count);
    return string_from_text(thread, text_of_units(units, count, narrow));
}

static uint16_t text_unit(StringText text, size_t index)
{
    return text.coder == CODER_LATIN1 ? ((const uint8_t *)text.bytes)[index]
                                      : ((const uint16_t *)text.bytes)[index];
}

int32_t string_length(const Object *string)
{
    StringText text = text_of_string(string);
    return (int32_t)(text.size >> text.coder);
}

uint16_t string_unit(const Object *string, int32_t index)
{
    return text_unit(text_of_string(string), (size_t)index);
}

char *string_to_utf8(const Object *string)
{
    StringText text = text_of_string(string);
    size_t count = text.size >> text.coder;
    char *utf8 = checked_realloc(NULL, count * (text.coder == CODER_LATIN1 ? 2 : 3) + 1);
    char *end = utf8;
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = text_unit(text, i);
        if (unit > 0 && unit < 0x80)
            *end++ = (char)unit;
        else
            end += utf8_encode(unit, end);
    }
    *end = '\0';
    return utf8;
}
