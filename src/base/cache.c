/* cache.c: where the user's cache is, which of its files can be trusted, and how large it may grow. */
#include "cjvm/base/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

char *cache_folder(const char *given)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (given && *given)
        return checked_format("%s", given);
    if (cache && *cache == '/')
        return checked_format("%s/cjvm", cache);
    return home && *home == '/' ? checked_format("%s/.cache/cjvm", home) : NULL;
}

/* A service's account often names a home that is not meant to exist. */
static void make_folders(const char *path)
{
    const char *home = getenv("HOME"), *slash = strrchr(path, '/');
    if ((home && strcmp(path, home) == 0) || mkdir(path, 0700) == 0 || errno != ENOENT || !slash)
        return;
    AUTO_FREE char *parent = checked_format("%.*s", (int)(slash - path), path);
    make_folders(parent);
    mkdir(path, 0700);
}

int cache_open_folder(const char *path)
{
    make_folders(path);
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                                                            : -1;
}

int cache_open_file(int folder, const char *name, struct stat *status)
{
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 ||
        (fstat(file, status) == 0 && S_ISREG(status->st_mode) &&
         (status->st_uid == 0 || status->st_uid == geteuid()) && !(status->st_mode & (S_IWGRP | S_IWOTH))))
        return file;
    close(file);
    errno = EPERM;
    return -1;
}

/* The lock only saves work, so a file system that has none will do. */
bool cache_lock(int folder, bool wait)
{
    return flock(folder, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0 || errno != EWOULDBLOCK;
}

/* ---- The size limit ---- */

typedef struct CachedFile {
    int64_t modified;
    uint64_t size;
    char name[NAME_MAX + 1];
} CachedFile;

static int compare_ages(const void *first, const void *second)
{
    return COMPARE(((const CachedFile *)second)->modified, ((const CachedFile *)first)->modified);
}

void cache_trim(int folder, const char *suffix, uint64_t limit)
{
    DIR *entries = fdopendir(openat(folder, ".", O_RDONLY | O_CLOEXEC));
    if (!entries)
        return;
    AUTO_BUFFER files = {0};
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (!text_ends_with(entry->d_name, suffix) || fstatat(folder, entry->d_name, &status, 0) != 0)
            continue;
        CachedFile *file = buffer_extend(&files, sizeof *file);
        file->modified = timespec_nanos(status.st_mtim);
        file->size = align_up((size_t)status.st_size, 4 * KB);
        memcpy(file->name, entry->d_name, strnlen(entry->d_name, NAME_MAX));
    }
    closedir(entries);
    size_t count = ITEM_COUNT(CachedFile, files);
    if (count)
        qsort(files.data, count, sizeof(CachedFile), compare_ages);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        if ((total += ITEMS(CachedFile, files)[i].size) > limit && i > 0)
            unlinkat(folder, ITEMS(CachedFile, files)[i].name, 0);
}
