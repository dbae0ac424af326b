/* fork.c: the helper processes of making a snapshot. What one does to its copy of the VM is lost with it. */
#include "snapshot.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t fork_helper(void)
{
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return child;
}

bool fork_await(pid_t helper, int *status)
{
    while (helper > 0 && waitpid(helper, status, 0) < 0 && errno == EINTR)
        continue;
    return helper > 0;
}

void *fork_shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fatal("out of memory");
    return memory;
}
