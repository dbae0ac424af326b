/* perf_file.c: the files that hold performance counters: this VM's, stale ones, and those that a tool reads.
 *
 * A VM's file is /tmp/hsperfdata_USER/PID. Containers that share /tmp can have the same process ids, so, as
 * with java, a file is in use for as long as its VM holds a flock on it. The mapping holds that, with no
 * descriptor. */
#include "attach.h"
#include "cjvm/jdk.h"
#include "cjvm/natives/builtin.h"
#include "perf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX TOOLS_FOLDER "/hsperfdata_"

static char *folder;
static _Atomic(char *) own_path; /* NULL until the file is ours. */

/* Anyone can make a folder of that name, so it must be the user's own, and closed to others' writing. */
bool perf_folder_open(void)
{
    char text[16 * KB];
    struct passwd entry, *user = NULL;
    if (getpwuid_r(geteuid(), &entry, text, sizeof text, &user) != 0 || !user)
        return false;
    folder = checked_format(FOLDER_PREFIX "%s", user->pw_name);
    mkdir(folder, 0755);
    struct stat status;
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* False if a VM is using the file. */
static bool remove_unless_locked(const char *path)
{
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    bool removed = flock(file, LOCK_EX | LOCK_NB) == 0 && unlink(path) == 0;
    close(file);
    return removed;
}

static bool is_dead(int pid)
{
    return kill(pid, 0) != 0 && errno == ESRCH;
}

/* The older updates of java take no lock, so the process must be gone too. */
void perf_folder_sweep(void)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        char *end;
        long pid = strtol(entry->d_name, &end, 10);
        AUTO_FREE char *path = checked_format("%s/%s", folder, entry->d_name);
        if (!*end && pid > 0 && pid <= INT32_MAX && is_dead((int)pid) && remove_unless_locked(path))
            attach_remove_stale((int)pid);
    }
    closedir(entries);
}

/* The contents are written, and not only mapped, so that a full disk is an error now and no SIGBUS later. */
char *perf_file_create(const Buffer *contents)
{
    AUTO_FREE char *path = checked_format("%s/%d", folder, getpid());
    remove_unless_locked(path);
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return NULL;
    char *start = MAP_FAILED;
    if (flock(file, LOCK_EX | LOCK_NB) == 0 && os_write_all(file, contents->data, contents->size))
        start = mmap(NULL, contents->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (start == MAP_FAILED) {
        unlink(path);
        return NULL;
    }
    own_path = checked_format("%s", path);
    return start;
}

void perf_file_remove(void)
{
    char *path = atomic_exchange(&own_path, NULL);
    if (path)
        unlink(path);
}

/* ---- jdk.internal.perf.Perf, for the tools that run on cjvm ---- */

/* The newest file for a process, under any user's name; or -1. */
static int open_file_of(int pid, struct stat *status)
{
    AUTO_FREE char *pattern = checked_format(FOLDER_PREFIX "*/%d", pid);
    glob_t paths;
    if (glob(pattern, 0, NULL, &paths) != 0)
        return -1;
    int newest = -1;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        int file = open(paths.gl_pathv[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), loser = file;
        struct stat found;
        if (file >= 0 && fstat(file, &found) == 0 && S_ISREG(found.st_mode) &&
            (newest < 0 || found.st_ctime > status->st_ctime)) {
            loser = newest;
            newest = file;
            *status = found;
        }
        if (loser >= 0)
            close(loser);
    }
    globfree(&paths);
    return newest;
}

/* The mapping is private, so that a program's writes harm nobody. Its other pages still follow the file. */
static Value attach_to(Thread *thread, int pid)
{
    if (pid == 0 || pid == getpid()) {
        pid = getpid();
        perf_publish();
    }
    struct stat status;
    int file = pid > 0 && !is_dead(pid) ? open_file_of(pid, &status) : -1;
    if (file < 0) {
        THROW(thread, IllegalArgumentException, "Process not found");
        return VOID_VALUE;
    }
    size_t size = (size_t)MIN(status.st_size, INT32_MAX);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    close(file);
    if (start == MAP_FAILED) {
        throw_new(thread, "java/io/IOException", "Could not map the counters of process %d", pid);
        return VOID_VALUE;
    }
    Object *buffer = jdk_new_direct_buffer(thread, start, (int32_t)size);
    if (!buffer)
        munmap(start, size);
    return OBJECT_VALUE(buffer);
}

/* attach(String user, int pid, int mode), on JDK 17. */
static Value attach_as_user(Thread *thread, Slot *args)
{
    return attach_to(thread, arg_int(args, 2));
}

static Value attach(Thread *thread, Slot *args)
{
    return attach_to(thread, arg_int(args, 1));
}

static Value detach(Thread *thread, Slot *args)
{
    const Object *buffer = arg_object(args, 1);
    munmap(FIELD_AT(void *, buffer, FIELD("java/nio/Buffer", "address")),
           (size_t)FIELD_AT(int32_t, buffer, FIELD("java/nio/Buffer", "capacity")));
    return VOID_VALUE;
}

const BuiltinClass perf_file_builtins[] = {
    {"jdk/internal/perf/Perf",
     METHODS({"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach_as_user},
             {"attach0", NULL, attach}, {"detach", NULL, detach})},
    {0},
};
