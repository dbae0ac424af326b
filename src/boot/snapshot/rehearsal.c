/* rehearsal.c: finds out what typical programs use, so that a snapshot can have it close together.
 *
 * The kernel maps a file 64 KB at a time, and metadata cannot be moved once it is made, so the order of
 * making it decides how much of a snapshot a run touches. A forked copy of the VM runs classlib's Rehearsal,
 * and tells in what order it loaded classes and translated methods. Nothing else of that run is kept. */
#include "snapshot.h"

#include "cjvm/metaspace.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WHOLE_CLASS = -1 };

/* Both were made in one arena, whose chunks lie in the order of their making. */
static int compare_code(const void *first, const void *second)
{
    const Code *one = (*(Method *const *)first)->code, *other = (*(Method *const *)second)->code;
    return (one > other) - (one < other);
}

/* Writes a line "INDEX CLASS" for each class, and then for each method that has been translated. */
static void report(FILE *out)
{
    AUTO_BUFFER classes = list_classes();
    AUTO_BUFFER methods = {0};
    EACH (Class *, cls, classes) {
        if ((*cls)->type != 'L' || (*cls)->traits & TRAIT_HIDDEN)
            continue;
        fprintf(out, "%d %s\n", WHOLE_CLASS, (*cls)->name->text);
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (method->code != vm->untranslated)
                buffer_append(&methods, &method, sizeof(Method *));
    }
    qsort(methods.data, methods.size / sizeof(Method *), sizeof(Method *), compare_code);
    EACH (Method *, method, methods)
        fprintf(out, "%d %s\n", (int)(*method - (*method)->owner->methods), (*method)->owner->name->text);
    fflush(out);
}

static void perform(Thread *thread, int pipe)
{
    int nowhere = open("/dev/null", O_WRONLY);
    FILE *out = fdopen(fcntl(pipe, F_DUPFD, STDERR_FILENO + 1), "w");
    if (nowhere < 0 || !out || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        return;
    CALL(thread, "jdk/internal/vm/Rehearsal", "perform", "()V");
    thread->exception = NULL;
    safepoint_begin(thread);
    report(out);
}

void rehearse(Thread *thread, Buffer *methods)
{
    int ends[2];
    if (pipe(ends) != 0)
        return;
    pid_t performer = fork_helper();
    if (performer == 0) {
        perform(thread, ends[1]);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    FILE *in = fdopen(ends[0], "r");
    AUTO_FREE char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, in) > 0;) {
        char *name;
        long index = strtol(line, &name, 10);
        Class *cls =
            class_try_load(thread, vm->boot_loader, symbol_intern(name + 1, strcspn(name + 1, "\n")));
        thread->exception = NULL; /* It was made at run time. */
        if (cls && index != WHOLE_CLASS && index < cls->method_count)
            buffer_append(methods, &(Method *){&cls->methods[index]}, sizeof(Method *));
    }
    fclose(in);
    if (performer > 0)
        waitpid(performer, NULL, 0);
}
