/* draft.c: how a snapshot is written without ever being seen half done.
 *
 * A draft gets the snapshot's name only when all of it is on the disk, so not even a power cut leaves one
 * that is partly zeroes. Until then it has no name at all, and a process that is killed leaves nothing. Where
 * the file system cannot do that, it has a temporary name, and the next draft in that folder removes what was
 * left. */
#include "snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define DRAFT_PREFIX ".cjvm-draft-"
#define OWN_FILES "/proc/self/fd" /* Only through this can a file without a name get one. */

enum { CACHE_LIMIT = 8 };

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

static DIR *list_folder(const DraftFile *draft)
{
    return fdopendir(openat(draft->folder, ".", O_RDONLY | O_CLOEXEC));
}

/* The lock on a network's folder may not reach other machines. If one of them is writing a draft that this
 * removes, it cannot publish it, and no harm is done. */
static void remove_leftovers(const DraftFile *draft)
{
    DIR *entries = list_folder(draft);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (text_starts_with(entry->d_name, DRAFT_PREFIX))
            unlinkat(draft->folder, entry->d_name, 0);
    closedir(entries);
}

static bool create_file(DraftFile *draft)
{
    if (access(OWN_FILES, X_OK) == 0 &&
        (draft->file = openat(draft->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0644)) >= 0)
        return true;
    remove_leftovers(draft);
    draft->temporary_name = checked_format(DRAFT_PREFIX "%d-%lld", getpid(), (long long)os_epoch_nanos());
    draft->file = openat(draft->folder, draft->temporary_name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0644);
    return draft->file >= 0;
}

/* Makes a full disk, or ulimit -f, fail before any work is done. */
static bool claim_room(int file)
{
    if (os_file_size_limit() < LARGEST_SNAPSHOT) {
        errno = EFBIG;
        return false;
    }
    if (fallocate(file, 0, 0, LARGEST_SNAPSHOT) == 0)
        return true;
    struct statvfs disk;
    if ((errno != EOPNOTSUPP && errno != ENOSYS) || fstatvfs(file, &disk) != 0)
        return false;
    errno = ENOSPC;
    return !disk.f_blocks || disk.f_bavail * disk.f_frsize >= LARGEST_SNAPSHOT;
}

/* The lock only saves work, so a file system that has none will do. */
bool draft_begin(DraftFile *draft, const char *path, bool wait)
{
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *folder =
        slash ? checked_format("%.*s", (int)MAX(slash - path, 1), path) : checked_format(".");
    *draft = (DraftFile){.folder = open_folder(folder), .file = -1, .name = slash ? slash + 1 : path};
    if (draft->folder < 0 ||
        (flock(draft->folder, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK))
        return false;
    return create_file(draft) && claim_room(draft->file);
}

bool draft_publish(const DraftFile *draft)
{
    if (fsync(draft->file) != 0)
        return false;
    if (draft->temporary_name)
        return renameat(draft->folder, draft->temporary_name, draft->folder, draft->name) == 0;
    AUTO_FREE char *self = checked_format(OWN_FILES "/%d", draft->file);
    return (unlinkat(draft->folder, draft->name, 0) == 0 || errno == ENOENT) &&
           linkat(AT_FDCWD, self, draft->folder, draft->name, AT_SYMLINK_FOLLOW) == 0;
}

void draft_end(const DraftFile *draft)
{
    if (draft->file >= 0)
        close(draft->file);
    if (draft->temporary_name)
        unlinkat(draft->folder, draft->temporary_name, 0);
    free(draft->temporary_name);
    if (draft->folder >= 0)
        close(draft->folder);
}

/* One snapshot has just been added, so at most one is too many. */
void cache_trim(const DraftFile *draft)
{
    DIR *entries = list_folder(draft);
    if (!entries)
        return;
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    int count = 0;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (!text_ends_with(entry->d_name, SNAPSHOT_SUFFIX) || strcmp(entry->d_name, draft->name) == 0 ||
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
