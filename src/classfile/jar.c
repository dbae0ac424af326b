/* jar.c: reads jars, through libzip.
 *
 * Loading libzip costs a millisecond, most of it for the libcrypto that it needs, so it is opened at the
 * first jar and not linked. */
#include "cjvm/classfile/archive.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>
#include <zip.h>

#define LIBZIP_FUNCTIONS(X) \
    X(zip_fdopen) X(zip_discard) X(zip_name_locate) X(zip_fopen_index) X(zip_fread) X(zip_fclose)

static struct {
#define X(name) __typeof__(name) *name;
    LIBZIP_FUNCTIONS(X)
#undef X
} libzip;

struct Jar {
    zip_t *archive;
    pthread_mutex_t lock; /* An archive has one file position. */
};

static void libzip_load(void)
{
    void *library = dlopen(CJVM_LIBZIP, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return;
#define X(name) libzip.name = dlsym(library, #name);
    LIBZIP_FUNCTIONS(X)
#undef X
}

Jar *jar_open(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, libzip_load);
    int file = libzip.zip_fdopen ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    int error;
    zip_t *archive = libzip.zip_fdopen(file, 0, &error);
    if (!archive) {
        close(file);
        return NULL;
    }
    Jar *jar = checked_calloc(1, sizeof *jar);
    *jar = (Jar){archive, PTHREAD_MUTEX_INITIALIZER};
    return jar;
}

void jar_close(Jar *jar)
{
    libzip.zip_discard(jar->archive);
    free(jar);
}

static bool read_entry(zip_t *archive, zip_uint64_t index, Buffer *out)
{
    zip_file_t *entry = libzip.zip_fopen_index(archive, index, 0);
    if (!entry)
        return false;
    char block[8 * KB];
    zip_int64_t count;
    while ((count = libzip.zip_fread(entry, block, sizeof block)) > 0 && out->size <= MAX_RESOURCE_SIZE)
        buffer_append(out, block, (size_t)count);
    libzip.zip_fclose(entry);
    return count == 0;
}

ReadResult jar_read(Jar *jar, const char *name, Resource *resource)
{
    pthread_mutex_lock(&jar->lock);
    zip_int64_t index = libzip.zip_name_locate(jar->archive, name, 0);
    ReadResult result = READ_MISSING;
    if (index >= 0)
        result = read_entry(jar->archive, (zip_uint64_t)index, &resource->storage) ? READ_OK : READ_DAMAGED;
    pthread_mutex_unlock(&jar->lock);
    resource_use_storage(resource);
    return result;
}
