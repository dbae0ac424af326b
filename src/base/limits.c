/* limits.c: the limits that ulimit sets on address space (-v), on writable memory (-d) and on files (-f). */
#include "cjvm/base.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

static uint64_t address_limit, data_limit;

static uint64_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

static void read_limits(void)
{
    address_limit = limit_on(RLIMIT_AS);
    data_limit = limit_on(RLIMIT_DATA);
}

bool os_space_is_limited(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_limits);
    return MIN(address_limit, data_limit) != UINT64_MAX;
}

SpaceLeft os_space_left(void)
{
    enum { ALL = 0, DATA = 5 }; /* The columns of statm that count all pages, and those of data. */
    uint64_t used[DATA + 1] = {0};
    AUTO_BUFFER statm = {0};
    if (os_space_is_limited() && os_read_file("/proc/self/statm", &statm)) {
        char *at = statm.data;
        for (size_t i = 0; i < COUNT_OF(used); i++)
            used[i] = strtoull(at, &at, 10) * os_page_size();
    }
    return (SpaceLeft){address_limit - MIN(address_limit, used[ALL]),
                       data_limit - MIN(data_limit, used[DATA])};
}

uint64_t os_file_size_limit(void)
{
    return limit_on(RLIMIT_FSIZE);
}

/* Unlike SIG_IGN, this is not passed on to the programs that the process starts. */
static void disregard(int number)
{
}

void os_adapt_to_limits(void)
{
    /* glibc reserves 64 MB for each of up to eight arenas for each processor, and leaves none for stacks. */
    if (os_space_is_limited() && address_limit != UINT64_MAX)
        mallopt(M_ARENA_MAX, (int)MIN(1 + address_limit / (4 * GB), 64));
    if (os_file_size_limit() != UINT64_MAX)
        signal(SIGXFSZ, disregard);
}
