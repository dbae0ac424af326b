/* jar_libzip.c: reads the entries that have zip64 fields, through libzip.
 *
 * For each entry libzip opens a view of the jar whose directory has that one record:
 *
 *     | the jar's entries | the record | end |
 *
 * So the cost of a read does not grow with the jar, and a launch script in front of the archive is simply
 * left out. While libzip searches for the end record, the entries read as zeros, or it might find that of a
 * jar within this one.
 *
 * Loading libzip is dear, mostly for the libcrypto that it needs, so it is opened at the first such read. */
#include "jar.h"

#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>
#include <zip.h>

#define LIBZIP_SYMBOLS(X) \
    X(environ) \
    X(uselocale) \
    X(zip_source_function_create) \
    X(zip_source_seek_compute_offset) \
    X(zip_source_free) \
    X(zip_open_from_source) \
    X(zip_discard) \
    X(zip_stat_index) \
    X(zip_fopen_index) \
    X(zip_fread) \
    X(zip_fclose)

static struct {
#define X(name) __typeof__(name) *name;
    LIBZIP_SYMBOLS(X)
#undef X
} libzip;

/* Held while libzip is loaded or runs: its C library has not seen the VM's threads start. */
static pthread_mutex_t libzip_lock = PTHREAD_MUTEX_INITIALIZER;

/* Makes libzip ready for this thread. If it cannot be loaded now, the next read tries again. */
static bool libzip_prepare(void)
{
    void *library = libzip.zip_fread ? NULL : os_open_private_library(CJVM_LIBZIP);
    if (library) {
#define X(name) libzip.name = dlsym(library, #name);
        LIBZIP_SYMBOLS(X)
#undef X
    }
    if (!libzip.zip_fread)
        return false;
    libzip.uselocale(LC_GLOBAL_LOCALE); /* This gives the thread that C library's tables of characters. */
    *libzip.environ = environ; /* A setenv may have freed the array that it was given when it loaded. */
    return true;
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

static ReadResult read_only_entry(zip_t *archive, size_t limit, Buffer *out)
{
    zip_stat_t status;
    if (libzip.zip_stat_index(archive, 0, 0, &status) != 0)
        return READ_DAMAGED;
    if (status.size > limit)
        return READ_TOO_LARGE;
    zip_file_t *entry = libzip.zip_fopen_index(archive, 0, 0);
    if (!entry)
        return READ_DAMAGED;
    /* libzip checks the CRC when it is asked for more than there is. */
    char beyond;
    bool complete =
        libzip.zip_fread(entry, buffer_extend(out, status.size), status.size) == (zip_int64_t)status.size &&
        libzip.zip_fread(entry, &beyond, 1) == 0;
    libzip.zip_fclose(entry);
    return complete ? READ_OK : READ_DAMAGED;
}

static ReadResult read_view(View *view, size_t limit, Buffer *out)
{
    zip_source_t *source =
        libzip_prepare() ? libzip.zip_source_function_create(view_serve, view, NULL) : NULL;
    if (!source)
        return READ_DAMAGED;
    zip_t *archive = libzip.zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!archive) {
        libzip.zip_source_free(source);
        return READ_DAMAGED;
    }
    view->is_open = true;
    ReadResult result = read_only_entry(archive, limit, out);
    libzip.zip_discard(archive);
    return result;
}

ReadResult jar_read_by_libzip(const Jar *jar, const ZipRecord *record, uint16_t record_size, size_t limit,
                              Buffer *out)
{
    uint64_t entries_size = jar->directory - jar->start;
    if (entries_size >= UINT32_MAX)
        return READ_DAMAGED;
    ZipEnd end = {.signature = END_SIGNATURE,
                  .count_on_disk = 1,
                  .count = 1,
                  .directory_size = record_size,
                  .directory_offset = (uint32_t)entries_size};
    AUTO_BUFFER tail = {0};
    buffer_append(&tail, record, record_size);
    buffer_append(&tail, &end, sizeof end);
    View view = {.jar = jar, .entries_size = entries_size, .size = entries_size + tail.size, .tail = tail};
    pthread_mutex_lock(&libzip_lock);
    ReadResult result = read_view(&view, limit, out);
    pthread_mutex_unlock(&libzip_lock);
    return result;
}
