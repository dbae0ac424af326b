/* names.c: classes, methods and numbers as traces and explanations show them. */
#include "observer.h"

#include <inttypes.h>
#include <unistd.h>

void print_class(Buffer *out, const Class *cls)
{
    if (class_is_array(cls)) {
        print_class(out, cls->component);
        buffer_printf(out, "[]");
        return;
    }
    const char *name = cls->name->text, *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    const char *address = cls->traits & TRAIT_HIDDEN ? strrchr(name, '+') : NULL;
    buffer_append(out, name, address ? (size_t)(address - name) : strlen(name));
}

void print_method(Buffer *out, const Method *method)
{
    print_class(out, method->owner);
    buffer_printf(out, ".%s", method->name->text);
}

void print_count(Buffer *out, uint64_t count)
{
    if (count >= 1000)
        print_count(out, count / 1000);
    buffer_printf(out, count >= 1000 ? ",%03d" : "%d", (int)(count % 1000));
}

/* Without %f, whose point is a comma in the locale that the class library may have set. */
void print_size(Buffer *out, uint64_t bytes)
{
    uint64_t unit = bytes < MB ? KB : MB, tenths = (10 * bytes + unit / 2) / unit;
    if (bytes < KB)
        buffer_printf(out, "%" PRIu64 " bytes", bytes);
    else
        buffer_printf(out, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10, tenths % 10, unit == KB ? "KB" : "MB");
}

void print_harmless(Buffer *out, const char *text, size_t size)
{
    size_t start = out->size;
    buffer_append(out, text, size);
    for (uint8_t *at = (uint8_t *)out->data + start; size--; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) /* U+0080 to U+009F */
            at[0] = at[1] = '?';
        else if ((*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7f)
            *at = '?';
    }
}

void say(Buffer *text)
{
    AUTO_BUFFER harmless = {0};
    print_harmless(&harmless, text->data, text->size);
    os_write_all(STDERR_FILENO, harmless.data, harmless.size);
    text->size = 0;
}
