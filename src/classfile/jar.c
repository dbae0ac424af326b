/* jar.c: reads a jar's entries.
 *
 * Nearly every entry is stored or deflated, with its place and its sizes in the record itself. That takes one
 * call of zlib. The rest have zip64 fields, and jar_libzip.c reads them. */
#include "jar.h"

#include <zlib.h>

#define MAX_MANIFEST_SIZE (7 * MB) /* Below where java.util.jar starts to refuse them. */

/* Where the bytes that follow the record's local header lie in the file; 0 if there is no such header. */
static uint64_t contents_offset(const Jar *jar, const ZipRecord *record)
{
    ZipLocalHeader header;
    uint64_t at = jar->start + record->offset;
    if (!jar_read_at(jar, at, &header, sizeof header) || header.signature != LOCAL_SIGNATURE)
        return 0;
    return at + sizeof header + header.name_size + header.extra_size;
}

/* False unless the deflate stream at that offset gives exactly the record's size. */
static bool inflate_entry(const Jar *jar, const ZipRecord *record, uint64_t offset, Bytef *plain)
{
    AUTO_FREE Bytef *packed = checked_realloc(NULL, (size_t)record->packed_size + 1);
    z_stream stream = {
        .next_in = packed, .avail_in = record->packed_size, .next_out = plain, .avail_out = record->size};
    if (!jar_read_at(jar, offset, packed, record->packed_size) || inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    bool complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    return complete;
}

static ReadResult read_ordinary(const Jar *jar, const ZipRecord *record, size_t limit, Buffer *out)
{
    if (record->size > limit)
        return READ_TOO_LARGE;
    uint64_t offset = contents_offset(jar, record);
    /* Deflating never doubles a file of the largest size. */
    if (!offset || offset + record->packed_size > jar->directory || record->packed_size > 2 * limit)
        return READ_DAMAGED;
    Bytef *plain = buffer_extend(out, record->size);
    bool complete = record->method == DEFLATED ? inflate_entry(jar, record, offset, plain)
                                               : record->packed_size == record->size &&
                                                     jar_read_at(jar, offset, plain, record->size);
    return complete && crc32(0, plain, record->size) == record->crc ? READ_OK : READ_DAMAGED;
}

static ReadResult read_if_named(const Jar *jar, const JarEntry *entry, const char *name, size_t limit,
                                Buffer *out)
{
    AUTO_FREE ZipRecord *record = checked_realloc(NULL, entry->size);
    if (!jar_read_at(jar, jar->directory + entry->offset, record, entry->size) ||
        record->signature != RECORD_SIGNATURE || sizeof *record + record->name_size > entry->size)
        return READ_DAMAGED;
    if (record->name_size != strlen(name) || memcmp(record->name, name, record->name_size) != 0)
        return READ_MISSING;
    if (!zip64_field_size(record))
        return read_ordinary(jar, record, limit, out);
    /* libzip would not check the entry's local header. */
    if (record->offset != UINT32_MAX && !contents_offset(jar, record))
        return READ_DAMAGED;
    return jar_read_by_libzip(jar, record, entry->size, limit, out);
}

static ReadResult read_within(const Jar *jar, const char *name, size_t limit, Resource *resource)
{
    uint32_t hash = hash_bytes(name, strlen(name));
    ReadResult result = READ_MISSING;
    for (const JarEntry *entry = NULL; result == READ_MISSING && (entry = jar_next_entry(jar, hash, entry));)
        result = read_if_named(jar, entry, name, limit, &resource->storage);
    resource_use_storage(resource);
    return result;
}

ReadResult jar_read(const Jar *jar, const char *name, Resource *resource)
{
    return read_within(jar, name, MAX_RESOURCE_SIZE, resource);
}

bool jar_read_manifest(const Jar *jar, Manifest *manifest)
{
    ReadResult result = read_within(jar, MANIFEST_NAME, MAX_MANIFEST_SIZE, &manifest->file);
    if (result != READ_OK && result != READ_MISSING)
        return false;
    manifest_parse(manifest);
    manifest->is_regular &= !jar->is_unusual && jar->manifest_count == (result == READ_OK) &&
                            !jar_has_variant(jar, MANIFEST_NAME);
    return true;
}
