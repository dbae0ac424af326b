/* runs.c: making one run of -Xexplore, and keeping what it prints. */
#include "runs.h"

#include "cjvm/interpreter.h"
#include "cjvm/interpreter/ahead.h"
#include "cjvm/metaspace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file that the VM has open for reading, such as a jar. */
typedef struct OpenFile {
    int descriptor, flags;
    off_t position;
} OpenFile;

Runner *own_runner;
static Buffer open_files;

static _Noreturn void give_up(const char *what)
{
    fprintf(stderr, "Error: -Xexplore could not %s: %s\n", what, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* ---- Before the first run ---- */

static void note_open_file(int descriptor)
{
    struct stat status;
    int flags = fcntl(descriptor, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) == O_RDONLY && fstat(descriptor, &status) == 0 &&
        S_ISREG(status.st_mode))
        buffer_append(&open_files,
                      &(OpenFile){descriptor, fcntl(descriptor, F_GETFD), lseek(descriptor, 0, SEEK_CUR)},
                      sizeof(OpenFile));
    else if (descriptor == STDIN_FILENO)
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

/* Forks share the position in a file, so each run opens these again. Input that cannot be read twice is
 * given to no run. */
static void note_open_files(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        give_up("read /proc/self/fd");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            note_open_file((int)strtol(entry->d_name, NULL, 10));
    closedir(folder);
}

/* Only one thread of a run works at a time, and the turn passes much sooner within one processor. */
static void share_out_processors(Runner *runners, size_t count)
{
    cpu_set_t allowed;
    size_t given = 0;
    bool fills_all =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 && (size_t)CPU_COUNT(&allowed) <= count;
    for (int processor = 0; given < count; processor = (processor + 1) % CPU_SETSIZE)
        if (!fills_all || CPU_ISSET(processor, &allowed))
            runners[given++].processor = fills_all ? processor : -1;
}

Runner *runners_new(size_t count)
{
    /* The pthread that runs Java's handlers is not forked. */
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], SIG_DFL) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    note_open_files();
    Runner *runners = checked_calloc(count, sizeof *runners);
    for (Runner *runner = runners; runner < runners + count; runner++) {
        runner->output = memfd_create("output", MFD_CLOEXEC);
        runner->errors = memfd_create("errors", MFD_CLOEXEC);
        runner->report =
            mmap(NULL, sizeof(RunReport), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (runner->output < 0 || runner->errors < 0 || runner->report == MAP_FAILED)
            give_up("make room for a run's output");
    }
    share_out_processors(runners, count);
    return runners;
}

/* ---- In a run ---- */

static void print_place(Buffer *out, const Thread *thread)
{
    StackWalk walk = stack_walk_to_program(stack_walk_current(thread));
    if (!walk.method)
        return;
    AUTO_BUFFER line = {0};
    frame_print(&line, walk.method, walk.bci);
    buffer_printf(out, " %.*s", (int)line.size - 2, line.data + 1);
    const Method *top = stack_walk_current(thread).method;
    if (top != walk.method && top->bytecode && !(top->traits & TRAIT_HIDDEN)) {
        AUTO_FREE char *owner = class_binary_name(top->owner);
        buffer_printf(out, ", in %s.%s", owner, top->name->text);
    }
}

/* Makes room by leaving out a switch that the usual order makes anyway. */
static bool drop_usual_switch(RunReport *report)
{
    for (ListedSwitch *each = report->switches; each < report->switches + report->listed_count; each++) {
        if (!each->departs) {
            memmove(each, each + 1,
                    (size_t)(report->switches + --report->listed_count - each) * sizeof *each);
            return true;
        }
    }
    return false;
}

static void list_switch(const Event *event)
{
    static char *running;
    static uint32_t departures;
    RunReport *report = own_runner->report;
    if (report->record.failure) /* What follows it is of no interest. */
        return;
    AUTO_FREE char *former = running;
    running = thread_object_describe(event->thread->current);
    AUTO_FREE char *present = event->other ? thread_object_describe(event->other->current) : NULL;
    AUTO_BUFFER text = {0};
    buffer_printf(&text, "%s %s", present ? present : former ? former : "\"main\"", event->text);
    if (event->other)
        print_place(&text, event->other);
    buffer_printf(&text, "; %s runs", running);

    bool departs = report->record.departure_count != departures;
    departures = report->record.departure_count;
    report->switch_count++;
    if (report->listed_count == MOST_SWITCHES_LISTED && !(departs && drop_usual_switch(report)))
        return;
    ListedSwitch *listed = &report->switches[report->listed_count++];
    listed->departs = departs;
    snprintf(listed->text, sizeof listed->text, "%s", text.data);
}

static void note_method(const Event *event)
{
    RunReport *report = own_runner->report;
    const Method *method = event->code->method;
    if (event->code->effort == EFFORT_QUICK && report->method_count < MOST_METHODS_NOTED)
        report->methods[report->method_count++] =
            (NotedMethod){method->owner, (uint32_t)(method - method->owner->methods)};
}

static void reopen(const OpenFile *file)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file->descriptor);
    int copy = open(path, O_RDONLY);
    if (copy < 0 || lseek(copy, file->position, SEEK_SET) < 0 ||
        dup3(copy, file->descriptor, file->flags & FD_CLOEXEC ? O_CLOEXEC : 0) < 0)
        give_up("open a file again");
    close(copy);
}

static void become_run(Runner *runner, pid_t explorer, RunDuty duty)
{
    own_runner = runner;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != explorer)
        _exit(EXIT_FAILURE);
    if (runner->processor >= 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(runner->processor, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    dup2(runner->output, STDOUT_FILENO);
    dup2(runner->errors, STDERR_FILENO);
    for (size_t i = 0; i < ITEM_COUNT(OpenFile, open_files); i++)
        reopen(&ITEMS(OpenFile, open_files)[i]);
    if (duty == DUTY_SWITCHES)
        events_listen(EVENT_THREADS_SWITCHED, list_switch);
    else if (duty == DUTY_METHODS)
        events_listen(EVENT_CODE_MADE, note_method);
}

/* ---- In the explorer ---- */

static void empty(int file)
{
    if (lseek(file, 0, SEEK_END) != 0 && (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0))
        give_up("discard a run's output");
}

void run_start(Runner *runner, Seed seed, RunDuty duty)
{
    RunReport *report = runner->report;
    memset(&report->record, 0, offsetof(RunRecord, departures));
    report->switch_count = report->listed_count = report->method_count = 0;
    empty(runner->output);
    empty(runner->errors);
    runner->seed = seed;
    pid_t explorer = getpid();
    runner->process = fork();
    if (runner->process < 0)
        give_up("start a process");
    if (runner->process == 0)
        become_run(runner, explorer, duty);
}

Runner *run_await(Runner *runners, size_t count)
{
    for (;;) {
        int status;
        pid_t ended = wait(&status);
        if (ended < 0 && errno != EINTR)
            give_up("wait for a run");
        for (Runner *runner = runners; runner < runners + count; runner++) {
            if (runner->process == ended) {
                runner->process = 0;
                runner->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
                return runner;
            }
        }
    }
}

static void copy_out(int file, int stream)
{
    char bytes[16 * KB];
    ssize_t count;
    for (off_t at = 0; (count = pread(file, bytes, sizeof bytes, at)) > 0; at += count)
        os_write_all(stream, bytes, (size_t)count);
}

void run_show_output(const Runner *runner)
{
    copy_out(runner->output, STDOUT_FILENO);
    copy_out(runner->errors, STDERR_FILENO);
}

static int by_owner(const void *first, const void *second)
{
    return COMPARE((uintptr_t)((const NotedMethod *)first)->owner,
                   (uintptr_t)((const NotedMethod *)second)->owner);
}

/* A fork copies an entry for each page that is mapped, and preparing for a seed has read most of the
 * snapshot. The pages that are still the file's own are unmapped here, and a run maps the few that it needs.
 */
static void unmap_clean_pages(void)
{
    const uint64_t clean = UINT64_C(1) << 63 | UINT64_C(1) << 61; /* Present, and a page of a file. */
    char *start = vm_base - METASPACE_SPAN;
    size_t page = os_page_size(), count = arena_region_extent() / page;
    AUTO_FREE uint64_t *entries = checked_calloc(count + 1, sizeof *entries);
    int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (map < 0)
        return;
    if (pread(map, entries, count * sizeof *entries, (off_t)((uintptr_t)start / page * sizeof *entries)) >
        0) {
        for (size_t first = 0, end = 0; end <= count; end++) {
            if ((entries[end] & clean) == clean)
                continue;
            if (end > first)
                madvise(start + first * page, (end - first) * page, MADV_DONTNEED);
            first = end + 1;
        }
    }
    close(map);
}

/* A class that the run has loaded for itself does not exist here, so this starts from those that do. */
void run_learn_methods(const Runner *runner)
{
    NotedMethod *noted = runner->report->methods, *end = noted + runner->report->method_count;
    qsort(noted, (size_t)(end - noted), sizeof *noted, by_owner);
    for (const Loader *keeper = vm ? vm->loaders : NULL; keeper; keeper = keeper->next) {
        for (Class *cls = keeper->classes; cls; cls = cls->next) {
            const NotedMethod *each =
                bsearch(&(NotedMethod){cls, 0}, noted, (size_t)(end - noted), sizeof *noted, by_owner);
            while (each && each > noted && each[-1].owner == cls)
                each--;
            for (; each && each < end && each->owner == cls && cls->state != CLASS_LOADED; each++)
                if (each->index < cls->method_count && cls->methods[each->index].code == vm->untranslated)
                    method_translate_ahead(&cls->methods[each->index]);
        }
    }
    if (vm)
        unmap_clean_pages();
}
