/* files.c: where snapshots are, which can be trusted, and how one is written without ever being seen half
 * done. */
#include "snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".snapshot"
#define ROOM_NEEDED (80 * MB) /* More than a snapshot takes. */

enum { CACHE_LIMIT = 8 };

/* ---- Identity ---- */

extern INTERNAL const char __ehdr_start[]; /* The linker's name for this library's own header. */

static bool read_build_id(Identity *identity)
{
    const char *start = __ehdr_start;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(start + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++) {
        for (size_t at = 0; segments[i].p_type == PT_NOTE && at < segments[i].p_filesz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(start + segments[i].p_offset + at);
            const char *contents = (const char *)(note + 1) + align_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID) {
                memcpy(identity->build, contents, MIN(note->n_descsz, sizeof identity->build));
                return true;
            }
            at += sizeof *note + align_up(note->n_namesz, 4) + align_up(note->n_descsz, 4);
        }
    }
    return false;
}

/* Hashes the first page of a JDK's file, and gives its size; or -1. */
static off_t sample(const char *java_home, const char *name, uint32_t *hash)
{
    AUTO_FREE char *path = checked_format("%s/%s", java_home, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    char page[4096];
    ssize_t count = read(file, page, sizeof page);
    off_t size = count < 0 ? -1 : lseek(file, 0, SEEK_END);
    close(file);
    *hash = hash_bytes(page, (size_t)MAX(count, 0));
    return size;
}

/* Neither a path nor a time is part of it, so a JDK that is moved or unpacked again keeps its snapshot. */
bool identity_compute(const char *java_home, Identity *identity)
{
    *identity = (Identity){.magic = "cjvm snapshot"};
    off_t size = sample(java_home, "lib/modules", &identity->image_hash);
    identity->image_size = (uint64_t)size;
    return size > 0 && sample(java_home, "release", &identity->release_hash) > 0 && read_build_id(identity);
}

/* ---- Finding ---- */

char *snapshot_path_beside(const char *library)
{
    const char *slash = strrchr(library, '/');
    return checked_format("%.*scjvm" SUFFIX, slash ? (int)(slash + 1 - library) : 0, library);
}

/* The name depends on where libjvm.so is and not on its build, so an update replaces the file. */
char *cache_path(const Identity *identity)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME"), *library = vm_library_path();
    bool has_cache = cache && *cache == '/';
    if (!has_cache && (!home || *home != '/'))
        return NULL;
    return checked_format("%s%s/cjvm/%08x-%08x" SUFFIX, has_cache ? cache : home, has_cache ? "" : "/.cache",
                          hash_bytes(library, strlen(library)),
                          identity->image_hash ^ identity->release_hash);
}

/* A snapshot is as good as code, so nobody else may have been able to write it. */
static bool is_safe(const struct stat *status)
{
    return S_ISREG(status->st_mode) && (status->st_uid == 0 || status->st_uid == geteuid()) &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static int try_path(const char *path, const Identity *identity, Header *header)
{
    int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && is_safe(&status) &&
                     read(file, header, sizeof *header) == sizeof *header &&
                     memcmp(&header->identity, identity, sizeof *identity) == 0 &&
                     header->file_size == (uint64_t)status.st_size && !header->keys[sizeof header->keys - 1]))
        return file;
    close(file);
    return -1;
}

int snapshot_find(const Options *given, const Identity *identity, Header *header)
{
    if (given->snapshot_file)
        return try_path(given->snapshot_file, identity, header);
    AUTO_FREE char *installed = snapshot_path_beside(vm_library_path());
    int file = try_path(installed, identity, header);
    AUTO_FREE char *cached = file < 0 ? cache_path(identity) : NULL;
    return file < 0 ? try_path(cached, identity, header) : file;
}

/* ---- Writing ---- */

/* Makes the folder and its parent if need be, but no home. */
static int open_folder(char *path)
{
    char *slash = strrchr(path, '/');
    if (mkdir(path, 0700) != 0 && errno == ENOENT && slash) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
        mkdir(path, 0700);
    }
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The file gets its name only when it is whole, and the lock is on the folder itself, so a process that is
 * killed leaves nothing behind. Claiming the space first makes a full disk fail before any work is done. */
bool draft_begin(Draft *draft, const char *path, bool wait)
{
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *folder =
        slash ? checked_format("%.*s", (int)MAX(slash - path, 1), path) : checked_format(".");
    *draft = (Draft){.folder = open_folder(folder), .file = -1, .name = slash ? slash + 1 : path};
    if (draft->folder < 0 || flock(draft->folder, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0)
        return false;
    draft->file = openat(draft->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0644);
    return draft->file >= 0 && (fallocate(draft->file, 0, 0, ROOM_NEEDED) == 0 || errno == EOPNOTSUPP);
}

bool draft_publish(const Draft *draft)
{
    AUTO_FREE char *self = checked_format("/proc/self/fd/%d", draft->file);
    return fdatasync(draft->file) == 0 && (unlinkat(draft->folder, draft->name, 0) == 0 || errno == ENOENT) &&
           linkat(AT_FDCWD, self, draft->folder, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

void draft_end(const Draft *draft)
{
    if (draft->file >= 0)
        close(draft->file);
    if (draft->folder >= 0)
        close(draft->folder);
}

/* One snapshot has just been added, so at most one is too many. */
void cache_trim(const Draft *draft)
{
    DIR *entries = fdopendir(openat(draft->folder, ".", O_RDONLY | O_CLOEXEC));
    if (!entries)
        return;
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    int count = 0;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (!text_ends_with(entry->d_name, SUFFIX) || strcmp(entry->d_name, draft->name) == 0 ||
            fstatat(draft->folder, entry->d_name, &status, 0) != 0)
            continue;
        if (!count++ || status.st_mtime < oldest_time) {
            oldest_time = status.st_mtime;
            snprintf(oldest, sizeof oldest, "%s", entry->d_name);
        }
    }
    closedir(entries);
    if (count >= CACHE_LIMIT)
        unlinkat(draft->folder, oldest, 0);
}
