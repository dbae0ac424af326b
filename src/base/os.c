/* os.c: clocks, memory, files and the size of the machine, on Linux. */
#include "container.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return timespec_nanos(now);
}

int64_t os_nanos(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t os_epoch_nanos(void)
{
    return read_clock(CLOCK_REALTIME);
}

size_t os_page_size(void)
{
    return (size_t)getpagesize();
}

/* ---- The machine. Each limit is read when first needed: a short run may need neither. ---- */

static Buffer groups;

static void read_groups(void)
{
    if (!os_read_file("/proc/self/cgroup", &groups))
        buffer_append(&groups, "", 0);
}

static uint64_t cached_limit(_Atomic uint64_t *cache, uint64_t (*read)(const char *, const char *))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!*cache) {
        pthread_once(&once, read_groups);
        *cache = read(groups.data, CGROUP_ROOT);
    }
    return *cache;
}

int os_processor_count(void)
{
    static _Atomic uint64_t cache;
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    if (count <= 1)
        return 1;
    uint64_t limit = cached_limit(&cache, container_processor_limit);
    return (int)MIN((uint64_t)count, limit);
}

uint64_t os_memory_size(void)
{
    static _Atomic uint64_t cache;
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * os_page_size();
    uint64_t limit = cached_limit(&cache, container_memory_limit);
    return MIN(physical, limit);
}

/* ---- Address space ---- */

void *os_reserve(void *wanted, size_t size)
{
    void *start =
        mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool os_reserve_at(void *start, size_t size)
{
    void *reserved = os_reserve(start, size);
    if (reserved && reserved != start)
        os_release(reserved, size);
    return reserved == start;
}

void os_release(void *start, size_t size)
{
    munmap(start, size);
}

void os_discard(void *start, size_t size)
{
    size_t page = os_page_size();
    size_t head = -(uintptr_t)start & (page - 1);
    if (size < head + page)
        return;
    char *first = (char *)start + head;
    size_t whole = (size - head) & ~(page - 1);
    if (madvise(first, whole, MADV_DONTNEED) != 0) /* The pages are locked in memory. */
        memset(first, 0, whole);
}

static atomic_bool huge_pages_given_up;

void os_advise_huge_pages(void *start, void *end)
{
    if (start < end && !huge_pages_given_up)
        madvise(start, (size_t)((char *)end - (char *)start), MADV_HUGEPAGE);
}

void os_give_up_huge_pages(void *start, void *end)
{
    if (!atomic_exchange(&huge_pages_given_up, true))
        madvise(start, (size_t)((char *)end - (char *)start), MADV_NOHUGEPAGE);
}

void os_populate(void *start, size_t size)
{
    enum { POPULATE_WRITE = 23 }; /* From Linux 5.14; older headers lack its name. */
    size_t head = (uintptr_t)start & (os_page_size() - 1);
    madvise((char *)start - head, head + size, POPULATE_WRITE);
}

/* ---- Files ---- */

static bool read_to_end(int file, Buffer *contents)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    /* One byte more than its size, so that the read which finds the end needs no new room. */
    size_t room = status.st_size ? (size_t)status.st_size + 1 : KB;
    for (;;) {
        ssize_t count = read(file, buffer_extend(contents, room), room);
        size_t unused = room - (size_t)MAX(count, 0);
        contents->size -= unused;
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        room = unused ? unused : contents->size;
    }
}

bool os_read_file(const char *path, Buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool uses_spare = file < 0 && errno == EMFILE && os_free_spare_descriptor();
    if (uses_spare)
        file = open(path, O_RDONLY | O_CLOEXEC);
    bool complete = file >= 0 && read_to_end(file, contents);
    int reason = errno;
    if (file >= 0)
        close(file);
    if (uses_spare)
        os_keep_spare_descriptor();
    errno = reason;
    return complete;
}

bool os_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}
