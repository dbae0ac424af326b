/* chore.c: work for the cache that a process does on its own, so that no run waits for it.
 *
 * Whoever started the job must not notice it. So it holds none of the job's pipes, is nobody's child, and
 * gives up soon after the last job that wanted it has ended. A job says that it wants the chore by touching
 * the folder, which lets a series of short jobs see a long chore through. */
#include "cjvm/base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    FOLDER = STDERR_FILENO + 1, /* The chore's descriptor for its folder. */
    GRACE_SECONDS = 10,         /* For which it outlives the last job, at most. */
    CHECK_MICROS = 20 * 1000,
    QUIET_MILLIS = 40,      /* After a job has touched the folder: see chore_give_way. */
    PATIENCE_MILLIS = 1000, /* In all, so that a stream of jobs cannot put the work off for ever. */
    /* Beside a busy job this leaves it a tenth of a processor. With less, a machine that is never idle would
     * never get its cache. */
    NICENESS = 10,
};

static pid_t job;
static int64_t last_wanted;
static time_t last_touched;
static int patience; /* For how many more milliseconds it gives way. Only a chore has any. */

static void end_if_unwanted(int signal_number)
{
    int saved_errno = errno;
    struct stat folder;
    if (fstat(FOLDER, &folder) != 0 || !folder.st_nlink)
        _exit(EXIT_FAILURE);
    if (job && kill(job, 0) != 0)
        job = 0;
    if (job || folder.st_mtime != last_touched)
        last_wanted = os_nanos();
    last_touched = folder.st_mtime;
    if (os_nanos() - last_wanted > (int64_t)GRACE_SECONDS * 1000000000)
        _exit(EXIT_FAILURE);
    errno = saved_errno;
}

static void watch_for_the_end(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, number == SIGXFSZ ? SIG_IGN : SIG_DFL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_if_unwanted, .sa_flags = SA_RESTART}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    last_wanted = os_nanos();
    setitimer(ITIMER_REAL, &(struct itimerval){{0, CHECK_MICROS}, {0, CHECK_MICROS}}, NULL);
}

/* It stays in the job's session. The kernel may share processors equally between sessions, whatever their
 * niceness. */
static bool leave_the_job(int folder)
{
    if (dup2(folder, FOLDER) < 0)
        return false;
    closefrom(FOLDER + 1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; stream < FOLDER; stream++)
        if (dup2(nowhere, stream) < 0)
            return false;
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    return chdir("/") == 0;
}

/* The first fork ends at once, so that the job has no child which it did not start. */
static void detach(const Chore *chore, int folder)
{
    job = getpid();
    pid_t child = fork();
    if (child == 0) {
        if ((chore->at_exit || fork() == 0) && leave_the_job(folder)) {
            watch_for_the_end();
            patience = PATIENCE_MILLIS;
            chore->work(FOLDER, chore->context);
        }
        _exit(EXIT_SUCCESS);
    }
    while (child > 0 && !chore->at_exit && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void chore_start(const Chore *chore)
{
    int folder = cache_open_folder(chore->folder);
    if (folder < 0)
        return;
    futimens(folder, NULL);
    if (cache_lock(folder, false))
        detach(chore, folder);
    close(folder);
}

/* It goes by the time of access, which a touch changes and the chore's own new files do not. */
void chore_give_way(int folder)
{
    for (struct stat status; patience > 0 && fstat(folder, &status) == 0; patience--) {
        if (os_epoch_nanos() - timespec_nanos(status.st_atim) > QUIET_MILLIS * INT64_C(1000000))
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}
