/* manifest.c: the main section of a jar's manifest (JAR File Specification).
 *
 * A line is "Name: value", and one that starts with a space continues it. A blank line ends a section.
 * Lines end with CR LF, LF or CR. */
#include "cjvm/classfile/archive.h"

/* Near these limits java.util.jar refuses a manifest, or the search for repeated names grows dear. */
enum { MAX_LINE = 500, MAX_NAME = 70, MAX_ATTRIBUTES = 200 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

const char *manifest_value(const Manifest *manifest, const char *name)
{
    for (size_t at = 0; at < manifest->main.size;) {
        const char *key = manifest->main.data + at, *value = key + strlen(key) + 1;
        if (text_equals_caseless(key, name))
            return value;
        at = (size_t)(value - manifest->main.data) + strlen(value) + 1;
    }
    return NULL;
}

/* False if the line is irregular. It ends with a line break or the file's NUL, which is not in `length`. */
static bool add_line(Manifest *manifest, const char *line, size_t length, size_t *count)
{
    Buffer *main = &manifest->main;
    if (memchr(line, '\0', length))
        return false;
    size_t skipped = 1;
    bool regular = length <= MAX_LINE;
    if (line[0] == ' ') {
        if (!main->size)
            return false;
        main->size--; /* The line continues the last value, so this takes its NUL off. */
    } else {
        size_t name_length = strspn(line, NAME_CHARACTERS);
        if (!name_length || name_length > MAX_NAME || line[name_length] != ':' ||
            line[name_length + 1] != ' ')
            return false;
        char name[MAX_NAME + 1] = {0};
        memcpy(name, line, name_length);
        regular &= ++*count <= MAX_ATTRIBUTES && !manifest_value(manifest, name);
        buffer_append(main, name, name_length + 1);
        skipped = name_length + 2;
    }
    buffer_append(main, line + skipped, length - skipped);
    buffer_extend(main, 1);
    return regular;
}

void manifest_parse(Manifest *manifest)
{
    const char *text = (const char *)manifest->file.bytes;
    size_t size = manifest->file.size, at = 0, count = 0;
    manifest->is_regular = true;
    while (at < size) {
        const char *line = text + at;
        size_t length = 0;
        while (at + length < size && line[length] != '\r' && line[length] != '\n')
            length++;
        /* java.util.jar ignores a last line that has no end, but the reader of an agent's manifest takes it.
         */
        manifest->is_regular &= at + length < size;
        at += length + (text_starts_with(line + length, "\r\n") ? 2 : 1);
        if (!length)
            break;
        manifest->is_regular &= add_line(manifest, line, length, &count);
    }
    while (at < size && (text[at] == '\r' || text[at] == '\n'))
        at++;
    manifest->has_sections = at < size;
}

void manifest_free(Manifest *manifest)
{
    resource_free(&manifest->file);
    buffer_free(&manifest->main);
}
