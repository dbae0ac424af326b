/* jar_index.c: opens a jar, and indexes the names in its directory.
 *
 * Most jars on a class path are only asked for classes that they lack, and most entries are never read.
 * libzip would decode every record when it opens an archive, with a call of mktime for each, so this file
 * notes where each record is, and jar.c reads the ones that are wanted. */
#include "jar.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { END64_SIGNATURE = 0x06064b50, LOCATOR_SIGNATURE = 0x07064b50 };
enum { ENCRYPTED = 1, EXTRA_ZIP64 = 1 };

/* The zip64 end record and its locator. */
typedef struct __attribute__((packed)) ZipEnd64 {
    uint32_t signature;
    uint64_t size;
    uint16_t made_by, needed;
    uint32_t disk, directory_disk;
    uint64_t count_on_disk, count, directory_size, directory_offset;
    uint32_t locator_signature, locator_disk;
    uint64_t offset;
    uint32_t disk_count;
} ZipEnd64;

typedef struct Directory {
    uint64_t end, size, offset, count;
} Directory;

bool jar_read_at(const Jar *jar, uint64_t offset, void *bytes, size_t size)
{
    return pread(jar->file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* ---- Finding the directory ---- */

static bool has_record_at(const Jar *jar, uint64_t offset)
{
    uint32_t signature;
    return jar_read_at(jar, offset, &signature, sizeof signature) && signature == RECORD_SIGNATURE;
}

/* Searches the last `span` bytes for the end record. Its comment should end the file. If it does not, the
 * record is believed as long as it leads to a directory. */
static bool find_end(Jar *jar, uint64_t file_size, size_t span, Directory *directory)
{
    span = MIN(span, file_size);
    AUTO_FREE char *tail = checked_realloc(NULL, span + 1);
    if (!jar_read_at(jar, file_size - span, tail, span))
        return false;
    for (size_t distance = sizeof(ZipEnd); distance <= span; distance++) {
        const ZipEnd *end = (const ZipEnd *)(tail + span - distance);
        if (end->signature != END_SIGNATURE)
            continue;
        *directory =
            (Directory){file_size - distance, end->directory_size, end->directory_offset, end->count};
        if (sizeof *end + end->comment_size == distance)
            return true;
        jar->is_unusual = true;
        if (directory->size <= directory->end && has_record_at(jar, directory->end - directory->size))
            return true;
    }
    return false;
}

/* A zip64 number stands in for one that is the same, or too large for its field. */
static bool widens(uint64_t wide, uint64_t narrow, uint64_t limit)
{
    return wide == narrow || narrow == limit;
}

static bool find_directory(Jar *jar, uint64_t file_size, Directory *directory)
{
    if (!find_end(jar, file_size, sizeof(ZipEnd), directory) &&
        !find_end(jar, file_size, sizeof(ZipEnd) + UINT16_MAX, directory)) {
        jar->refusal = "";
        return false;
    }
    ZipEnd64 end;
    if (directory->end < sizeof end)
        return true;
    uint64_t at = directory->end - sizeof end;
    if (!jar_read_at(jar, at, &end, sizeof end))
        return false;
    if (end.locator_signature != LOCATOR_SIGNATURE)
        return true;
    Directory narrow = *directory;
    *directory = (Directory){at, end.directory_size, end.directory_offset, end.count};
    return end.signature == END64_SIGNATURE && end.offset == at &&
           widens(end.count, narrow.count, UINT16_MAX) &&
           widens(end.directory_size, narrow.size, UINT32_MAX) &&
           widens(end.directory_offset, narrow.offset, UINT32_MAX);
}

/* ---- Checking records ---- */

/* Modified UTF-8 is standard too, without its NUL and its surrogates. */
static bool text_is_sound(const char *text, size_t size)
{
    return !size || (utf8_is_valid((const uint8_t *)text, size) && !memchr(text, 0xc0, size) &&
                     !memchr(text, 0xed, size));
}

/* The zip64 field must hold just the numbers that the record leaves to it. */
static bool extra_fields_are_sound(const char *fields, size_t size, size_t zip64_size)
{
    struct {
        uint16_t tag, size;
    } field;
    bool lacks_zip64 = zip64_size;
    for (size_t at = 0; size - at >= sizeof field; at += sizeof field + field.size) {
        memcpy(&field, fields + at, sizeof field);
        if (field.size > size - at - sizeof field || (field.tag == EXTRA_ZIP64 && field.size != zip64_size))
            return false;
        lacks_zip64 &= field.tag != EXTRA_ZIP64;
    }
    return !lacks_zip64;
}

/* False if java.util.zip might refuse the whole jar because of this record, or might refuse its entry for a
 * local header that jar.c does not see. */
static bool record_is_sound(const ZipRecord *record)
{
    const char *extra = record->name + record->name_size;
    return text_is_sound(record->name, record->name_size) && record->offset != UINT32_MAX &&
           record->disk != UINT16_MAX &&
           extra_fields_are_sound(extra, record->extra_size, zip64_field_size(record)) &&
           text_is_sound(extra + record->extra_size, record->comment_size);
}

/* Why no JDK opens a jar that has this record, or NULL. */
static const char *record_refusal(const ZipRecord *record)
{
    if (record->flags & ENCRYPTED)
        return "it is encrypted";
    switch (record->method) {
    case STORED:
    case DEFLATED: return NULL;
    case DEFLATED_64: return "it is packed with Deflate64";
    case BZIP2: return "it is packed with bzip2";
    default: return "it is packed with another method than Deflate";
    }
}

/* 0 if there is no whole record. */
static size_t record_size(const ZipRecord *record, size_t available)
{
    if (available < sizeof *record || record->signature != RECORD_SIGNATURE)
        return 0;
    size_t size = sizeof *record + record->name_size + record->extra_size + record->comment_size;
    return size <= MIN(available, UINT16_MAX) ? size : 0;
}

/* ---- Indexing names ---- */

typedef struct EntryName {
    const char *text;
    size_t size;
} EntryName;

/* These three ignore case, as java.util.jar does. */
static bool name_starts_with(EntryName name, const char *prefix)
{
    return name.size >= strlen(prefix) && text_matches_caseless(name.text, prefix, strlen(prefix));
}

static bool name_ends_with(EntryName name, const char *suffix)
{
    size_t size = strlen(suffix);
    return name.size >= size && text_matches_caseless(name.text + name.size - size, suffix, size);
}

static bool name_is(EntryName name, const char *text)
{
    return name.size == strlen(text) && name_starts_with(name, text);
}

/* Notes what a name in META-INF says of the jar. Returns the name that it is a version of, or itself. */
static EntryName note_meta_name(Jar *jar, EntryName name)
{
    static const char versions[] = "META-INF/versions/";
    jar->manifest_count += name_is(name, MANIFEST_NAME);
    jar->has_index |= name_is(name, "META-INF/INDEX.LIST");
    jar->is_signed |= name_ends_with(name, ".SF") || name_ends_with(name, ".RSA") ||
                      name_ends_with(name, ".DSA") || name_ends_with(name, ".EC");
    if (!name_starts_with(name, versions))
        return name;
    const char *end = name.text + name.size;
    const char *slash = memchr(name.text + strlen(versions), '/', name.size - strlen(versions));
    return slash ? (EntryName){slash + 1, (size_t)(end - slash - 1)} : name;
}

static void index_record(Jar *jar, uint32_t number, const ZipRecord *record)
{
    EntryName name = {record->name, record->name_size};
    if (name.size && (name.text[0] | 0x20) == 'm' && name_starts_with(name, "META-INF/"))
        name = note_meta_name(jar, name);
    if (name.size && name.text[name.size - 1] == '/')
        name.size--;
    JarEntry *entry = &jar->entries[number];
    entry->hash = hash_bytes(name.text, name.size);
    entry->is_variant = name.size != record->name_size;
    entry->next = jar->buckets[entry->hash & jar->mask];
    jar->buckets[entry->hash & jar->mask] = number + 1;
}

static bool index_directory(Jar *jar, const Directory *directory)
{
    if (directory->size > MIN(directory->end, INT32_MAX / 2) ||
        directory->offset > directory->end - directory->size ||
        directory->count > directory->size / sizeof(ZipRecord))
        return false;
    jar->directory = directory->end - directory->size;
    jar->start = jar->directory - directory->offset;
    while (jar->mask < directory->count / 2)
        jar->mask = 2 * jar->mask + 1;
    jar->buckets = checked_calloc(jar->mask + 1, sizeof *jar->buckets);
    jar->entries = checked_calloc(directory->count, sizeof *jar->entries);

    AUTO_FREE char *records = checked_realloc(NULL, directory->size);
    if (!jar_read_at(jar, jar->directory, records, directory->size))
        return false;
    size_t offset = 0;
    for (uint32_t i = 0; i < directory->count; i++) {
        const ZipRecord *record = (const ZipRecord *)(records + offset);
        size_t size = record_size(record, directory->size - offset);
        if (!size || (jar->refusal = record_refusal(record)))
            return false;
        jar->is_unusual |= !record_is_sound(record);
        jar->entries[i] = (JarEntry){.offset = (uint32_t)offset, .size = (uint16_t)size};
        index_record(jar, i, record);
        offset += size;
    }
    return offset == directory->size;
}

/* ---- Jars ---- */

static bool index_file(Jar *jar)
{
    struct stat status;
    Directory directory;
    uint64_t size = fstat(jar->file, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return find_directory(jar, size, &directory) && index_directory(jar, &directory);
}

Jar *jar_open_or_explain(const char *path, const char **refusal)
{
    *refusal = NULL;
    /* O_NONBLOCK keeps a named pipe from blocking the VM. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    Jar *jar = checked_calloc(1, sizeof *jar);
    jar->file = file;
    if (index_file(jar))
        return jar;
    *refusal = jar->refusal;
    jar_close(jar);
    errno = EINVAL;
    return NULL;
}

Jar *jar_open_borrowed(int file)
{
    Jar *jar = checked_calloc(1, sizeof *jar);
    jar->file = file;
    jar->borrows_file = true;
    if (index_file(jar) && !jar->is_unusual)
        return jar;
    jar_close(jar);
    return NULL;
}

Jar *jar_open(const char *path)
{
    const char *refusal;
    return jar_open_or_explain(path, &refusal);
}

void jar_close(Jar *jar)
{
    if (!jar->borrows_file)
        close(jar->file);
    free(jar->entries);
    free(jar->buckets);
    free(jar);
}

int jar_descriptor(const Jar *jar)
{
    return jar->file;
}

static bool is_same_file(const Jar *jar, const struct stat *other)
{
    struct stat opened;
    return fstat(jar->file, &opened) == 0 && opened.st_dev == other->st_dev && opened.st_ino == other->st_ino;
}

bool jar_is_at(const Jar *jar, const char *path)
{
    struct stat named;
    return stat(path, &named) == 0 && is_same_file(jar, &named);
}

bool jar_borrow_descriptor(Jar *jar, int file)
{
    struct stat lent;
    if (jar->borrows_file || fstat(file, &lent) != 0 || !is_same_file(jar, &lent))
        return false;
    close(jar->file);
    jar->file = file;
    return jar->borrows_file = true;
}

const JarEntry *jar_next_entry(const Jar *jar, uint32_t hash, const JarEntry *after)
{
    uint32_t next = after ? after->next : jar->buckets[hash & jar->mask];
    while (next && jar->entries[next - 1].hash != hash)
        next = jar->entries[next - 1].next;
    return next ? &jar->entries[next - 1] : NULL;
}

bool jar_has_variant(const Jar *jar, const char *name)
{
    uint32_t hash = hash_bytes(name, strlen(name));
    for (const JarEntry *entry = NULL; (entry = jar_next_entry(jar, hash, entry));)
        if (entry->is_variant)
            return true;
    return false;
}

bool jar_may_have(const Jar *jar, const char *name)
{
    return jar_next_entry(jar, hash_bytes(name, strlen(name)), NULL);
}

bool jar_is_signed(const Jar *jar)
{
    return jar->is_signed;
}

bool jar_has_index(const Jar *jar)
{
    return jar->has_index;
}
