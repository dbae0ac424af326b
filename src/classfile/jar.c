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

bool resource_unpack(Resource *resource)
{
    if (!resource->is_packed)
        return true;
    AUTO_BUFFER plain = {0};
    z_stream stream = {.next_in = (Bytef *)resource->storage.data,
                       .avail_in = (uInt)resource->storage.size,
                       .next_out = buffer_extend(&plain, resource->size),
                       .avail_out = (uInt)resource->size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    bool complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    if (!complete || crc32(0, (Bytef *)plain.data, (uInt)plain.size) != resource->crc)
        return false;
    Buffer packed = resource->storage;
    *resource = (Resource){.storage = plain};
    plain = packed;
    resource_use_storage(resource);
    return true;
}

static ReadResult read_ordinary(const Jar *jar, const ZipRecord *record, size_t limit, Resource *resource)
{
    if (record->size > limit)
        return READ_TOO_LARGE;
    uint64_t offset = contents_offset(jar, record);
    /* Deflating adds little to any file, so twice the limit is more than a sound entry takes. */
    if (!offset || offset + record->packed_size > jar->directory || record->packed_size > 2 * limit ||
        !jar_read_at(jar, offset, buffer_extend(&resource->storage, record->packed_size),
                     record->packed_size))
        return READ_DAMAGED;
    if (record->method == DEFLATED) {
        *resource = (Resource){NULL, record->size, resource->storage, true, record->crc};
        return READ_OK;
    }
    resource_use_storage(resource);
    bool sound = resource->size == record->size && crc32(0, resource->bytes, record->size) == record->crc;
    return sound ? READ_OK : READ_DAMAGED;
}

static ReadResult read_if_named(const Jar *jar, const JarEntry *entry, const char *name, size_t limit,
                                Resource *resource)
{
    AUTO_FREE ZipRecord *record = checked_realloc(NULL, entry->size);
    if (!jar_read_at(jar, jar->directory + entry->offset, record, entry->size) ||
        record->signature != RECORD_SIGNATURE || sizeof *record + record->name_size > entry->size)
        return READ_DAMAGED;
    if (record->name_size != strlen(name) || memcmp(record->name, name, record->name_size) != 0)
        return READ_MISSING;
    if (!zip64_field_size(record))
        return read_ordinary(jar, record, limit, resource);
    /* libzip would not check the entry's local header. */
    if (record->offset != UINT32_MAX && !contents_offset(jar, record))
        return READ_DAMAGED;
    ReadResult result = jar_read_by_libzip(jar, record, entry->size, limit, &resource->storage);
    resource_use_storage(resource);
    return result;
}

static ReadResult read_within(const Jar *jar, const char *name, size_t limit, Resource *resource)
{
    uint32_t hash = hash_bytes(name, strlen(name));
    ReadResult result = READ_MISSING;
    for (const JarEntry *entry = NULL; result == READ_MISSING && (entry = jar_next_entry(jar, hash, entry));)
        result = read_if_named(jar, entry, name, limit, resource);
    return result;
}

static ReadResult unpacked(ReadResult result, Resource *resource)
{
    return result != READ_OK || resource_unpack(resource) ? result : READ_DAMAGED;
}

ReadResult jar_read_packed(const Jar *jar, const char *name, Resource *resource)
{
    return read_within(jar, name, MAX_RESOURCE_SIZE, resource);
}

ReadResult jar_read(const Jar *jar, const char *name, Resource *resource)
{
    return unpacked(jar_read_packed(jar, name, resource), resource);
}

bool jar_read_manifest(const Jar *jar, Manifest *manifest)
{
    ReadResult result =
        unpacked(read_within(jar, MANIFEST_NAME, MAX_MANIFEST_SIZE, &manifest->file), &manifest->file);
    if (result != READ_OK && result != READ_MISSING)
        return false;
    manifest_parse(manifest);
    manifest->is_regular &= !jar->is_unusual && jar->manifest_count == (result == READ_OK) &&
                            !jar_has_variant(jar, MANIFEST_NAME);
    return true;
}
