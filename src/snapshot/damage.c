/* damage.c: finds out that a snapshot is no longer what was written, and removes it.
 *
 * Its checksum takes several times as long as a whole start, so it is computed only when there is cause: the
 * file has been written to since it was made, or a run that uses it has crashed or failed to start. */
#include "snapshot.h"

#include <fcntl.h>
#include <unistd.h>

/* Uses no malloc, because the process may have crashed. */
uint64_t snapshot_checksum(int file, const SnapshotHeader *header)
{
    static char block[PART_ALIGNMENT];
    uint64_t sum = hash_bytes(header, offsetof(SnapshotHeader, checksum));
    ssize_t count;
    for (off_t at = sizeof *header; (count = pread(file, block, sizeof block, at)) > 0; at += count)
        sum = sum * GOLDEN_RATIO + hash_bytes(block, (size_t)count);
    return sum;
}

bool snapshot_set_time(int file, struct timespec time)
{
    return futimens(file, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, time}) == 0;
}

static bool is_later(struct timespec time, struct timespec other)
{
    return time.tv_sec != other.tv_sec ? time.tv_sec > other.tv_sec : time.tv_nsec > other.tv_nsec;
}

/* A file that passes gets its old time back, and so is checked once. If this user cannot set that time, every
 * run would pay, so the file is not checked at all. */
bool snapshot_vet(const char *path, int file, const SnapshotHeader *header, struct timespec modified)
{
    if (!is_later(modified, header->written) || !snapshot_set_time(file, modified))
        return true;
    if (snapshot_checksum(file, header) != header->checksum) {
        unlink(path);
        return false;
    }
    snapshot_set_time(file, header->written);
    return true;
}

static void say(const char *text)
{
    os_write_all(STDERR_FILENO, text, strlen(text));
}

void snapshot_examine(const char *path, const SnapshotHeader *header)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    static SnapshotHeader present; /* Another process may have replaced the file. */
    if (read(file, &present, sizeof present) == sizeof present && present.checksum == header->checksum &&
        snapshot_checksum(file, header) != header->checksum) {
        say("\ncjvm: the snapshot ");
        say(path);
        say(unlink(path) == 0
                ? " was damaged, and has been removed. Run the program again.\n"
                : " is damaged, and cannot be removed. Install it again, or use -Xshare:off.\n");
    }
    close(file);
}
