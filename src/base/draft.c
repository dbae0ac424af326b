/* draft.c: how a file is written without ever being seen half done.
 *
 * A draft gets its name only when all of it is on the disk, so not even a power cut leaves one that is partly
 * zeroes. Until then it has no name at all, and a process that is killed leaves nothing. Where the file
 * system cannot do that, it has a temporary name, and the next draft in that folder removes what was left. */
#include "cjvm/base/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define DRAFT_PREFIX ".cjvm-draft-"
#define OWN_FILES "/proc/self/fd" /* Only through this can a file without a name get one. */

/* The lock on a network's folder may not reach other machines. If one of them is writing a draft that this
 * removes, it cannot publish it, and no harm is done. */
static void remove_leftovers(int folder)
{
    DIR *entries = fdopendir(openat(folder, ".", O_RDONLY | O_CLOEXEC));
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (text_starts_with(entry->d_name, DRAFT_PREFIX))
            unlinkat(folder, entry->d_name, 0);
    closedir(entries);
}

static bool create_file(DraftFile *draft)
{
    if (access(OWN_FILES, X_OK) == 0 &&
        (draft->file = openat(draft->folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0644)) >= 0)
        return true;
    remove_leftovers(draft->folder);
    draft->temporary_name = checked_format(DRAFT_PREFIX "%d-%lld", getpid(), (long long)os_epoch_nanos());
    draft->file = openat(draft->folder, draft->temporary_name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0644);
    return draft->file >= 0;
}

/* Makes a full disk, or ulimit -f, fail before any work is done. */
static bool claim_room(int file, size_t room)
{
    if (os_file_size_limit() < room) {
        errno = EFBIG;
        return false;
    }
    if (!room || fallocate(file, 0, 0, (off_t)room) == 0)
        return true;
    struct statvfs disk;
    if ((errno != EOPNOTSUPP && errno != ENOSYS) || fstatvfs(file, &disk) != 0)
        return false;
    errno = ENOSPC;
    return !disk.f_blocks || disk.f_bavail * disk.f_frsize >= room;
}

bool draft_begin(DraftFile *draft, int folder, size_t room)
{
    *draft = (DraftFile){.folder = folder, .file = -1};
    chore_give_way(folder);
    return create_file(draft) && claim_room(draft->file, room);
}

bool draft_publish(const DraftFile *draft, const char *name)
{
    if (fsync(draft->file) != 0)
        return false;
    chore_give_way(draft->folder);
    if (draft->temporary_name)
        return renameat(draft->folder, draft->temporary_name, draft->folder, name) == 0;
    AUTO_FREE char *self = checked_format(OWN_FILES "/%d", draft->file);
    return (unlinkat(draft->folder, name, 0) == 0 || errno == ENOENT) &&
           linkat(AT_FDCWD, self, draft->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

void draft_end(const DraftFile *draft)
{
    if (draft->file >= 0)
        close(draft->file);
    if (draft->temporary_name)
        unlinkat(draft->folder, draft->temporary_name, 0);
    free(draft->temporary_name);
}
