/* files.c: where snapshots are, and which can be trusted. */
#include "snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Provenance ---- */

static FileTimes times_of(int file)
{
    struct statx status;
    if (statx(file, "", AT_EMPTY_PATH, STATX_BTIME | STATX_MTIME, &status) != 0 ||
        !(status.stx_mask & STATX_BTIME))
        return (FileTimes){0};
    return (FileTimes){status.stx_btime.tv_sec * 1000000000 + status.stx_btime.tv_nsec,
                       status.stx_mtime.tv_sec * 1000000000 + status.stx_mtime.tv_nsec};
}

/* Hashes the first page of a JDK's file, and gives its size; or -1. `times` may be NULL. */
static off_t sample(const char *java_home, const char *name, uint32_t *hash, FileTimes *times)
{
    AUTO_FREE char *path = checked_format("%s/%s", java_home, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    char page[4096];
    ssize_t count = read(file, page, sizeof page);
    off_t size = count < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (times)
        *times = times_of(file);
    close(file);
    *hash = hash_bytes(page, (size_t)MAX(count, 0));
    return size;
}

bool provenance_compute(const char *java_home, Provenance *provenance)
{
    *provenance = (Provenance){.magic = "cjvm snapshot", .build = content_key_of_build()};
    off_t size = sample(java_home, "lib/modules", &provenance->image_hash, &provenance->image_times);
    provenance->image_size = (uint64_t)size;
    return size > 0 && sample(java_home, "release", &provenance->release_hash, NULL) > 0;
}

/* A JDK that is moved, copied or unpacked again keeps its snapshot. So no path counts, and a time only when
 * it shows that the very same file has been edited. */
static bool provenance_matches(const Provenance *saved, const Provenance *present)
{
    FileTimes then = saved->image_times, now = present->image_times;
    return memcmp(saved, present, offsetof(Provenance, image_times)) == 0 &&
           (then.created != now.created || then.modified == now.modified);
}

/* ---- Finding ---- */

char *snapshot_path_beside(const char *library)
{
    const char *slash = strrchr(library, '/');
    return checked_format("%.*scjvm" SNAPSHOT_SUFFIX, slash ? (int)(slash + 1 - library) : 0, library);
}

/* The name depends on where libjvm.so is and not on its build, so an update replaces the file. */
char *snapshot_path_in_cache(const Options *given, const Provenance *provenance)
{
    AUTO_FREE char *folder = cache_folder(given->cache_directory);
    const char *library = vm_library_path();
    return folder
               ? checked_format("%s/%08x-%08x" SNAPSHOT_SUFFIX, folder, hash_bytes(library, strlen(library)),
                                provenance->image_hash ^ provenance->release_hash)
               : NULL;
}

/* Takes over the path, which is in malloc memory or NULL. */
static bool try_path(char *path, const Provenance *provenance, Snapshot *found)
{
    struct stat status;
    int file = path ? cache_open_file(AT_FDCWD, path, &status) : -1;
    SnapshotHeader *header = &found->header;
    if (file >= 0 && read(file, header, sizeof *header) == sizeof *header &&
        provenance_matches(&header->provenance, provenance) &&
        header->file_size == (uint64_t)status.st_size && !header->keys[sizeof header->keys - 1] &&
        snapshot_vet(path, file, header, status.st_mtim)) {
        found->file = file;
        found->path = path;
        return true;
    }
    if (file >= 0)
        close(file);
    free(path);
    return false;
}

bool snapshot_find(const Options *given, const Provenance *provenance, Snapshot *found)
{
    if (given->snapshot_file)
        return try_path(checked_format("%s", given->snapshot_file), provenance, found);
    return try_path(snapshot_path_beside(vm_library_path()), provenance, found) ||
           try_path(snapshot_path_in_cache(given, provenance), provenance, found);
}
