/* sources.c: finding the source of a class, which a class file only names. */
#include "follow.h"

#include <sys/stat.h>

#define LARGEST_SOURCE (2 * MB)

static Buffer sources; /* Each SourceFile * so far, named by its path. */

/* The text ends up in a page that may be passed on, so a class may not name just any file. */
static bool names_source_file(const char *name)
{
    static const char endings[][8] = {".java", ".kt", ".scala", ".groovy", ".clj", ".j"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(name, endings[i]))
            return !strchr(name, '/');
    return false;
}

static SourceFile *read_source(const char *path)
{
    for (size_t i = 0; i < ITEM_COUNT(SourceFile *, sources); i++)
        if (strcmp(ITEMS(SourceFile *, sources)[i]->name, path) == 0)
            return ITEMS(SourceFile *, sources)[i];
    struct stat status;
    Buffer text = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size > LARGEST_SOURCE ||
        !os_read_file(path, &text)) {
        buffer_free(&text);
        return NULL;
    }
    SourceFile *source = checked_calloc(1, sizeof *source);
    *source = (SourceFile){checked_format("%s", path), .text = text, .modified = status.st_mtime};
    for (size_t at = 0; at <= text.size; at++)
        if (at == 0 || at == text.size || text.data[at - 1] == '\n')
            buffer_append(&source->lines, &at, sizeof at);
    buffer_append(&sources, &source, sizeof(SourceFile *));
    return source;
}

/* Looks under the package's folders in each of `folders`, which colons separate, and at last directly in
 * the final one. */
static SourceFile *search(const char *folders, const char *package, const char *name)
{
    SourceFile *source = NULL;
    for (int length; !source && *folders; folders += length + (folders[length] == ':')) {
        length = (int)strcspn(folders, ":");
        AUTO_FREE char *nested = checked_format("%.*s/%s%s", length, folders, package, name);
        AUTO_FREE char *flat = checked_format("%.*s/%s", length, folders, name);
        if (length && !(source = read_source(nested)) && *package && !strchr(folders, ':'))
            source = read_source(flat);
    }
    return source;
}

/* The folder, the jar or the source file that a class came from, in malloc memory; or NULL. */
static char *origin_path(const ClassNotes *notes)
{
    if (!notes->origin || !text_starts_with(notes->origin, "file:"))
        return NULL;
    char *path = checked_format("%s", notes->origin + strlen("file:"));
    if (url_path_decode(path))
        return path;
    free(path);
    return NULL;
}

static SourceFile *search_near_origin(const ClassNotes *notes, const char *package, const char *name)
{
    AUTO_FREE char *path = origin_path(notes);
    if (!path)
        return NULL;
    char *slash = strrchr(path, '/');
    if (slash && strcmp(slash + 1, name) == 0)
        return read_source(path); /* The program was launched from this very source file. */
    if (slash)
        *slash = '\0';
    return search(path, package, name);
}

SourceFile *class_source(ClassNotes *notes)
{
    if (notes->source_sought)
        return notes->source;
    notes->source_sought = true;
    const Symbol *file = class_source_file(notes->cls);
    if (!file || !names_source_file(file->text))
        return NULL;
    const char *class_name = notes->cls->name->text, *slash = strrchr(class_name, '/');
    AUTO_FREE char *package = checked_format("%.*s", slash ? (int)(slash + 1 - class_name) : 0, class_name);
    if (strchr(package, '.') || *package == '/')
        return NULL;
    SourceFile *source = options.source_path ? search(options.source_path, package, file->text) : NULL;
    if (!source)
        source = search_near_origin(notes, package, file->text);
    if (!source && class_is_programs(notes->cls))
        source = search("src/main/java:src/test/java:src:.", package, file->text);
    return notes->source = source;
}

bool class_source_is_newer(ClassNotes *notes)
{
    const SourceFile *source = class_source(notes);
    AUTO_FREE char *origin = source ? origin_path(notes) : NULL;
    if (!origin)
        return false;
    AUTO_FREE char *file = checked_format("%s/%s.class", origin, notes->cls->name->text);
    struct stat status;
    return stat(text_ends_with(origin, "/") ? file : origin, &status) == 0 &&
           source->modified > status.st_mtime;
}

Bytes source_line(const SourceFile *source, int line)
{
    if (!source || line < 1 || (size_t)line >= ITEM_COUNT(size_t, source->lines))
        return (Bytes){0};
    const uint8_t *text = (const uint8_t *)source->text.data;
    size_t start = ITEMS(size_t, source->lines)[line - 1], end = ITEMS(size_t, source->lines)[line];
    while (start < end && text[start] <= ' ')
        start++;
    while (start < end && text[end - 1] <= ' ')
        end--;
    return (Bytes){text + start, (uint32_t)(end - start)};
}
