/* jimage.c: reads lib/modules, the file that holds a JDK's classes.
 *
 *     | header | redirects | offsets | locations | strings | resources |
 *
 * The first two tables are a perfect hash from a resource's name to its location, which is a short list
 * of attributes: the parts of the name, as offsets into the strings, and where the contents lie. Words
 * are in the machine's byte order. Every offset is checked before it is used. */
#include "cjvm/classfile/archive.h"
#include "cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define IMAGE_MAGIC 0xcafedadau
#define PACKED_MAGIC 0xcafefafau

enum {
    IMAGE_VERSION = 0x10000, /* 1.0 */
    HASH_PRIME = 0x01000193,
    MAX_PACKINGS = 4,         /* jlink can pack a resource twice. */
    MAX_DEFLATE_RATIO = 1032, /* No deflate stream expands by more. */
};

typedef struct JimageHeader {
    uint32_t magic, version, flags, resource_count, slot_count, locations_size, strings_size;
} JimageHeader;

enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, PACKED_SIZE, PLAIN_SIZE };
_Static_assert(PLAIN_SIZE + 1 == JIMAGE_ATTRIBUTE_COUNT, "a location has room for each attribute");

/* What comes before the bytes of a compressed resource. */
typedef struct __attribute__((packed)) Packing {
    uint32_t magic;
    uint64_t packed_size, plain_size;
    uint32_t method, settings; /* Strings. */
    uint8_t is_last;
} Packing;

/* ---- The index ---- */

const char *jimage_parse(Jimage *image, const uint8_t *bytes, size_t size)
{
    JimageHeader header = {0};
    if (size >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    if (header.magic != IMAGE_MAGIC)
        return "it is not a run-time image for this processor";
    if (header.version != IMAGE_VERSION)
        return "its format is not version 1.0";
    *image = (Jimage){.bytes = bytes, .size = size, .slot_count = header.slot_count};
    image->redirects = sizeof header;
    image->offsets = image->redirects + sizeof(uint32_t) * header.slot_count;
    image->locations = image->offsets + sizeof(uint32_t) * header.slot_count;
    image->strings = image->locations + header.locations_size;
    image->resources = image->strings + header.strings_size;
    if (image->resources > size)
        return "it is truncated";
    return header.slot_count ? NULL : "it is empty";
}

const char *jimage_map(Jimage *image, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    struct stat status = {0};
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0)
        bytes = mmap(NULL, MAX((size_t)status.st_size, 1), PROT_READ, MAP_SHARED, file, 0);
    const char *problem =
        bytes == MAP_FAILED ? strerror(errno) : jimage_parse(image, bytes, (size_t)status.st_size);
    close(file);
    return problem;
}

/* NULL unless a whole string lies at that offset. */
static const char *string_at(const Jimage *image, uint64_t offset)
{
    size_t size = image->resources - image->strings;
    if (offset >= size)
        return NULL;
    const char *text = (const char *)image->bytes + image->strings + offset;
    return memchr(text, '\0', size - offset) ? text : NULL;
}

static uint32_t word_at(const Jimage *image, size_t table, uint32_t slot)
{
    uint32_t word;
    memcpy(&word, image->bytes + table + sizeof word * slot, sizeof word);
    return word;
}

uint32_t jimage_hash(uint32_t seed, const uint8_t *name, size_t size)
{
    for (size_t i = 0; i < size; i++)
        seed = seed * HASH_PRIME ^ name[i];
    return seed;
}

static uint32_t slot_of(const Jimage *image, const char *name, uint32_t seed)
{
    return (jimage_hash(seed, (const uint8_t *)name, strlen(name)) & INT32_MAX) % image->slot_count;
}

/* Each attribute is a byte | 5 bits: kind | 3 bits: size - 1 | and a big-endian number. */
bool jimage_decode_location(const uint8_t *bytes, size_t size, uint64_t attributes[JIMAGE_ATTRIBUTE_COUNT])
{
    Cursor cursor = {bytes, bytes + size, false};
    for (uint64_t tag; (tag = take_number(&cursor, 1)) >> 3 != END;) {
        if (tag >> 3 >= JIMAGE_ATTRIBUTE_COUNT)
            return false;
        attributes[tag >> 3] = take_number(&cursor, (tag & 7) + 1);
    }
    return !cursor.failed;
}

static bool read_location(const Jimage *image, uint32_t slot, uint64_t location[JIMAGE_ATTRIBUTE_COUNT])
{
    if (slot >= image->slot_count)
        return false;
    size_t start = image->locations + word_at(image, image->offsets, slot);
    return start < image->strings &&
           jimage_decode_location(image->bytes + start, image->strings - start, location);
}

/* Steps over one part of a name, with its separators unless it is empty. NULL if it is not there. */
static const char *skip_part(const char *name, char before, const char *part, char after)
{
    if (!name || !part)
        return NULL;
    size_t length = strlen(part);
    if (!length)
        return name;
    if ((before && *name++ != before) || strncmp(name, part, length) != 0)
        return NULL;
    name += length;
    return after && *name++ != after ? NULL : name;
}

static bool location_has_name(const Jimage *image, const uint64_t *location, const char *name)
{
    name = skip_part(name, '/', string_at(image, location[MODULE]), '/');
    name = skip_part(name, 0, string_at(image, location[PARENT]), '/');
    name = skip_part(name, 0, string_at(image, location[BASE]), 0);
    name = skip_part(name, '.', string_at(image, location[EXTENSION]), 0);
    return name && !*name;
}

static ReadResult find_location(const Jimage *image, const char *name, uint64_t *location)
{
    /* Negative: the slot itself, inverted. Positive: the seed of a second hash that finds it. */
    int32_t redirect = (int32_t)word_at(image, image->redirects, slot_of(image, name, HASH_PRIME));
    if (!redirect)
        return READ_MISSING;
    uint32_t slot = redirect < 0 ? ~(uint32_t)redirect : slot_of(image, name, (uint32_t)redirect);
    if (!read_location(image, slot, location))
        return READ_DAMAGED;
    return location_has_name(image, location, name) ? READ_OK : READ_MISSING;
}

/* ---- jlink --compress=1, "compact-cp": a class's Utf8 constants are among the image's strings ---- */

enum { TAG_UTF8 = 1, TAG_LONG = 5, TAG_DOUBLE = 6, TAG_SHARED = 23, TAG_SHARED_DESCRIPTOR = 25 };

static void take_bytes(Cursor *cursor, size_t size, Buffer *out)
{
    cursor->failed |= size > (size_t)(cursor->end - cursor->at);
    if (cursor->failed)
        return;
    buffer_append(out, cursor->at, size);
    cursor->at += size;
}

/* | 1 | 2 bits: size in bytes | the number |, or a four-byte number with the top bit clear. */
static uint64_t take_index(Cursor *cursor)
{
    uint64_t first = take_number(cursor, 1);
    size_t more = first & 0x80 ? MAX(first >> 5 & 3, 1) - 1 : 3;
    return (first & 0x80 ? first & 0x1f : first) << 8 * more | take_number(cursor, more);
}

static const char *take_string(const Jimage *image, Cursor *cursor)
{
    const char *text = string_at(image, take_index(cursor));
    cursor->failed |= !text;
    return text ? text : "";
}

/* The descriptor has lost its class names. A package and a simple name follow for each 'L'. */
static void expand_descriptor(const Jimage *image, Cursor *cursor, Buffer *text)
{
    const char *outline = take_string(image, cursor);
    take_index(cursor); /* The size of the indexes that follow. */
    for (; *outline && !cursor->failed && text->size <= UINT16_MAX; outline++) {
        buffer_append(text, outline, 1);
        if (*outline != 'L')
            continue;
        const char *package = take_string(image, cursor);
        buffer_printf(text, "%s%s%s", package, *package ? "/" : "", take_string(image, cursor));
    }
}

static void expand_utf8(const Jimage *image, uint8_t tag, Cursor *cursor, Buffer *out)
{
    AUTO_BUFFER text = {0};
    if (tag == TAG_UTF8)
        take_bytes(cursor, take_number(cursor, 2), &text);
    else if (tag == TAG_SHARED)
        buffer_printf(&text, "%s", take_string(image, cursor));
    else
        expand_descriptor(image, cursor, &text);
    cursor->failed |= text.size > UINT16_MAX;
    buffer_append(out, (uint8_t[]){TAG_UTF8, (uint8_t)(text.size >> 8), (uint8_t)text.size}, 3);
    buffer_append(out, text.data, text.size);
}

static bool expand_constants(const Jimage *image, Cursor *cursor, size_t plain_size, Buffer *out)
{
    static const uint8_t sizes[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    take_bytes(cursor, 8, out); /* The magic number and the version. */
    Cursor ahead = *cursor;
    uint64_t count = take_number(&ahead, 2);
    take_bytes(cursor, 2, out);
    for (uint64_t i = 1; i < count && !cursor->failed && out->size <= plain_size; i++) {
        uint8_t tag = (uint8_t)take_number(cursor, 1);
        if (tag == TAG_UTF8 || tag == TAG_SHARED || tag == TAG_SHARED_DESCRIPTOR) {
            expand_utf8(image, tag, cursor, out);
            continue;
        }
        if (tag >= sizeof sizes || !sizes[tag])
            return false;
        buffer_append(out, &tag, 1);
        take_bytes(cursor, sizes[tag], out);
        i += tag == TAG_LONG || tag == TAG_DOUBLE;
    }
    take_bytes(cursor, (size_t)(cursor->end - cursor->at), out);
    return !cursor->failed && out->size == plain_size;
}

/* ---- jlink --compress=2, "zip" ---- */

static bool inflate_all(const Cursor *cursor, size_t plain_size, Buffer *out)
{
    size_t packed_size = (size_t)(cursor->end - cursor->at);
    uLongf size = plain_size;
    return plain_size / MAX_DEFLATE_RATIO <= packed_size &&
           uncompress(buffer_extend(out, plain_size), &size, cursor->at, packed_size) == Z_OK &&
           size == plain_size;
}

/* ---- Resources ---- */

/* Undoes one layer of compression. */
static bool unpack(const Jimage *image, Resource *resource)
{
    Packing packing;
    if (resource->size < sizeof packing)
        return false;
    memcpy(&packing, resource->bytes, sizeof packing);
    const char *method = string_at(image, packing.method);
    if (packing.magic != PACKED_MAGIC || !method || packing.plain_size > MAX_RESOURCE_SIZE)
        return false;

    Cursor cursor = {resource->bytes + sizeof packing, resource->bytes + resource->size, false};
    Buffer plain = {0};
    bool done = false;
    if (strcmp(method, "zip") == 0)
        done = inflate_all(&cursor, packing.plain_size, &plain);
    else if (strcmp(method, "compact-cp") == 0)
        done = expand_constants(image, &cursor, packing.plain_size, &plain);
    buffer_free(&resource->storage);
    resource->storage = plain;
    resource_use_storage(resource);
    return done;
}

static bool is_packed(const Resource *resource)
{
    static const uint32_t magic = PACKED_MAGIC;
    return resource->size >= sizeof magic && memcmp(resource->bytes, &magic, sizeof magic) == 0;
}

ReadResult jimage_read(const Jimage *image, const char *name, Resource *resource)
{
    uint64_t location[JIMAGE_ATTRIBUTE_COUNT] = {0};
    ReadResult result = find_location(image, name, location);
    if (result != READ_OK)
        return result;
    uint64_t size = location[PACKED_SIZE] ? location[PACKED_SIZE] : location[PLAIN_SIZE];
    size_t available = image->size - image->resources;
    if (location[OFFSET] > available || size > available - location[OFFSET])
        return READ_DAMAGED;
    resource->bytes = image->bytes + image->resources + location[OFFSET];
    resource->size = size;
    for (int layers = 0; location[PACKED_SIZE] && is_packed(resource); layers++)
        if (layers == MAX_PACKINGS || !unpack(image, resource))
            return READ_DAMAGED;
    return resource->size == location[PLAIN_SIZE] ? READ_OK : READ_DAMAGED;
}

char *jimage_class_at(const Jimage *image, uint32_t slot)
{
    uint64_t location[JIMAGE_ATTRIBUTE_COUNT] = {0};
    if (!read_location(image, slot, location))
        return NULL;
    const char *package = string_at(image, location[PARENT]), *base = string_at(image, location[BASE]);
    const char *extension = string_at(image, location[EXTENSION]);
    bool is_class = package && *package && base && extension && strcmp(extension, "class") == 0;
    return is_class ? checked_format("%s/%s", package, base) : NULL;
}
