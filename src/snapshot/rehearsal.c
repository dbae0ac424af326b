/* rehearsal.c: finds out what typical programs use, so that a snapshot can have it close together.
 *
 * The kernel maps a file 64 KB at a time, and metadata cannot be moved once it is made, so the order of
 * making it decides how much of a snapshot a run touches. A forked copy of the VM runs classlib's Rehearsal
 * twice: early, to tell in what order it loads classes, and at the end, from the replay on, to tell in what
 * order it calls methods. Nothing else of those runs is kept. */
#include "snapshot.h"

#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

#include <fcntl.h>
#include <unistd.h>

/* Runs in the fork, and appends what it finds out. */
typedef void Performance(Thread *thread, Buffer *report);

/* Gives the performance's report, which is empty if the fork failed. */
static Buffer run_in_fork(Thread *thread, Performance *performance)
{
    Buffer report = {0};
    int ends[2];
    if (pipe(ends) != 0)
        return report;
    pid_t performer = fork_helper();
    if (performer == 0) {
        int nowhere = open("/dev/null", O_WRONLY), out = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
        if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
            _exit(EXIT_FAILURE);
        performance(thread, &report);
        _exit(os_write_all(out, report.data, report.size) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    char block[4096];
    for (ssize_t count; (count = read(ends[0], block, sizeof block)) > 0;)
        buffer_append(&report, block, (size_t)count);
    close(ends[0]);
    int status = -1;
    if (!fork_await(performer, &status) || status != 0)
        report.size = 0;
    return report;
}

/* Ends as a program does, and leaves the other threads stopped. */
static void perform(Thread *thread)
{
    CALL(thread, "jdk/internal/vm/Rehearsal", "perform", "()V");
    thread->exception = NULL;
    CALL(thread, "java/lang/Shutdown", "shutdown", "()V");
    safepoint_begin(thread);
}

/* ---- Classes ---- */

/* Reports names, each with its NUL. */
static void report_classes(Thread *thread, Buffer *report)
{
    perform(thread);
    AUTO_BUFFER classes = list_classes();
    EACH (Class *, cls, classes)
        if ((*cls)->type == 'L' && !((*cls)->traits & TRAIT_HIDDEN))
            buffer_append(report, (*cls)->name->text, (*cls)->name->length + 1);
}

void rehearse_loading(Thread *thread)
{
    AUTO_BUFFER names = run_in_fork(thread, report_classes);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        class_try_load(thread, vm->boot_loader, symbol_of(names.data + at));
        thread->exception = NULL; /* A class that the rehearsal generated has no file to load. */
    }
}

/* ---- Methods ---- */

static const Code *first_code(const Method *method)
{
    const Code *code = method->code;
    while (code->previous)
        code = code->previous;
    return code;
}

/* Both were made in one arena, whose chunks lie in the order of their making. */
static int compare_code(const void *first, const void *second)
{
    const Code *one = first_code(*(Method *const *)first), *other = first_code(*(Method *const *)second);
    return (one > other) - (one < other);
}

/* Reports Method pointers, of only those classes that the parent has too. */
static void report_calls(Thread *thread, Buffer *report)
{
    AUTO_BUFFER classes = list_classes();
    thread_release_object(thread);
    if (!jdk_replay(thread))
        return;
    perform(thread);
    EACH (Class *, cls, classes)
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (method->code != vm->untranslated)
                buffer_append(report, &method, sizeof(Method *));
    qsort(report->data, ITEM_COUNT(Method *, *report), sizeof(Method *), compare_code);
}

Buffer rehearse_calls(Thread *thread)
{
    return run_in_fork(thread, report_calls);
}
