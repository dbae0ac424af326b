/* jar.c: reads a jar's entries, through libzip.
 *
 * For each entry libzip opens a view of the jar whose directory has that one record:
 *
 *     | the jar's entries | the record | end |
 *
 * So the cost of a read does not grow with the jar, no lock is needed, and a launch script in front of
 * the archive is simply left out. While libzip searches for the end record, the entries read as zeros, or it
 * might find that of a jar within this one.
 *
 * Loading libzip is dear, mostly for the libcrypto that it needs, so it is opened at the first read. */
#include "jar.h"

#include <dlfcn.h>
#include <pthread.h>
#include <zip.h>

#define MAX_MANIFEST_SIZE (7 * MB) /* Below where java.util.jar starts to refuse them. */

#define LIBZIP_FUNCTIONS(X) \
    X(zip_source_function_create) \
    X(zip_source_seek_compute_offset) \
    X(zip_source_free) \
    X(zip_open_from_source) \
    X(zip_discard) \
    X(zip_fopen_index) \
    X(zip_fread) \
    X(zip_fclose)

static struct {
#define X(name) __typeof__(name) *name;
    LIBZIP_FUNCTIONS(X)
#undef X
} libzip;

static void libzip_load(void)
{
    void *library = dlopen(CJVM_LIBZIP, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return;
#define X(name) libzip.name = dlsym(library, #name);
    LIBZIP_FUNCTIONS(X)
#undef X
}

void *jar_prepare(void *unused)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, libzip_load);
    return NULL;
}

/* ---- The view ---- */

typedef struct View {
    const Jar *jar;
    uint64_t entries_size, size, position;
    Buffer tail; /* The record and the end. */
    bool is_open;
} View;

static zip_int64_t view_read(View *view, char *out, uint64_t wanted)
{
    uint64_t start = view->position, end = MIN(start + wanted, view->size);
    uint64_t middle = MIN(MAX(view->entries_size, start), end);
    if (!view->is_open)
        memset(out, 0, middle - start);
    else if (start < middle && !jar_read_at(view->jar, view->jar->start + start, out, middle - start))
        return -1;
    if (middle < end)
        memcpy(out + (middle - start), view->tail.data + (middle - view->entries_size), end - middle);
    view->position = end;
    return (zip_int64_t)(end - start);
}

/* A zip_source_callback. */
static zip_int64_t view_serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    View *view = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_READ: return view_read(view, data, size);
    case ZIP_SOURCE_TELL: return (zip_int64_t)view->position;
    case ZIP_SOURCE_SEEK: {
        zip_int64_t position =
            libzip.zip_source_seek_compute_offset(view->position, view->size, data, size, NULL);
        if (position < 0)
            return -1;
        view->position = (uint64_t)position;
        return 0;
    }
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = view->size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: memcpy(data, (int[]){ZIP_ER_READ, 0}, sizeof(int[2])); return sizeof(int[2]);
    default: return 0;
    }
}

/* ---- Reading ---- */

/* Reads on to the end, where libzip checks the size and the CRC. It gives up past `most` bytes. */
static bool read_only_entry(zip_t *archive, size_t most, Buffer *out)
{
    zip_file_t *entry = libzip.zip_fopen_index(archive, 0, 0);
    if (!entry)
        return false;
    zip_int64_t count;
    size_t room = MIN(most, MB) + 1;
    do {
        count = libzip.zip_fread(entry, buffer_extend(out, room), room);
        size_t unused = room - (size_t)MAX(count, 0);
        out->size -= unused;
        room = unused ? unused : MB;
    } while (count > 0 && out->size <= most);
    libzip.zip_fclose(entry);
    return count == 0;
}

static bool read_view(View *view, size_t most, Buffer *out)
{
    jar_prepare(NULL);
    zip_source_t *source =
        libzip.zip_fread ? libzip.zip_source_function_create(view_serve, view, NULL) : NULL;
    if (!source)
        return false;
    zip_t *archive = libzip.zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!archive) {
        libzip.zip_source_free(source);
        return false;
    }
    view->is_open = true;
    bool complete = read_only_entry(archive, most, out);
    libzip.zip_discard(archive);
    return complete;
}

static ReadResult read_if_named(const Jar *jar, const JarEntry *entry, const char *name, size_t limit,
                                Buffer *out)
{
    View view = {.jar = jar, .entries_size = jar->directory - jar->start};
    AUTO_BUFFER tail = {0};
    ZipRecord *record = buffer_extend(&tail, entry->size + sizeof(ZipEnd));
    if (!jar_read_at(jar, jar->directory + entry->offset, record, entry->size) ||
        record->signature != RECORD_SIGNATURE || sizeof *record + record->name_size > entry->size ||
        view.entries_size >= UINT32_MAX)
        return READ_DAMAGED;
    if (record->name_size != strlen(name) || memcmp(record->name, name, record->name_size) != 0)
        return READ_MISSING;

    *(ZipEnd *)(tail.data + entry->size) = (ZipEnd){.signature = END_SIGNATURE,
                                                    .count_on_disk = 1,
                                                    .count = 1,
                                                    .directory_size = entry->size,
                                                    .directory_offset = (uint32_t)view.entries_size};
    view.tail = tail;
    view.size = view.entries_size + tail.size;
    return read_view(&view, MIN(record->size, limit), out) ? READ_OK : READ_DAMAGED;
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
    if (result == READ_DAMAGED)
        return false;
    manifest_parse(manifest);
    manifest->is_regular &= !jar->is_unusual && jar->manifest_count == (result == READ_OK) &&
                            !jar_has_variant(jar, MANIFEST_NAME);
    return true;
}
