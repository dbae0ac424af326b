/* fence.c: the heavy side of thread/fence.h. */
#include "cjvm/thread/fence.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { CHANGEOVER_NANOS = 20000000 };

atomic_bool fences_are_explicit;
static atomic_bool membarrier_is_needed = true; /* Some thread may be relying on it. */

static bool membarrier(int command)
{
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

/* Registering is instant while the process has one thread, and takes milliseconds afterwards. */
__attribute__((constructor)) static void register_for_fences(void)
{
    membarrier_is_needed = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    fences_are_explicit = !membarrier_is_needed;
}

/* A sandbox was closed around the running program. A thread that has just skipped its fence may still have
 * its store on the way to memory, and nothing is left that could force it out. That takes microseconds, and
 * any interrupt ends it, so this waits for two ticks of the slowest timer that Linux has. */
static void change_over(void)
{
    fences_are_explicit = true;
    struct timespec rest = {.tv_nsec = CHANGEOVER_NANOS};
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR)
        continue;
    membarrier_is_needed = false;
}

void fence_all_threads(void)
{
    if (membarrier_is_needed && !membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
        change_over();
    atomic_thread_fence(memory_order_seq_cst);
}
