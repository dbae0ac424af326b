/* error_commands.c: runs the shell commands of -XX:OnError and -XX:OnOutOfMemoryError.
 *
 * After a crash malloc and stdio may be damaged or locked, so neither is used. */
#include "cjvm/runtime/options.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PID_DIGITS = 10 };

static void say(const char *const *parts)
{
    for (; *parts; parts++)
        os_write_all(STDOUT_FILENO, *parts, strlen(*parts));
}

#define SAY(...) say((const char *const[]){__VA_ARGS__, NULL})

/* Copies the text with the process id for each %p, and a percent sign for each %%. */
static void expand(char *out, const char *text)
{
    char digits[PID_DIGITS + 1] = {0};
    const char *pid = text_put_decimal(digits + PID_DIGITS, getpid());
    for (; *text; text++) {
        bool escape = text[0] == '%' && (text[1] == 'p' || text[1] == '%');
        text += escape;
        if (escape && *text == 'p')
            out = stpcpy(out, pid);
        else
            *out++ = *text;
    }
    *out = '\0';
}

static void run(char *command)
{
    SAY("#   Executing /bin/sh -c \"", command, "\"...\n");
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none); /* A handler's mask would be inherited. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t shell;
    int error =
        posix_spawn(&shell, "/bin/sh", NULL, &attributes, (char *[]){"sh", "-c", command, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    if (error)
        SAY("#   It could not be started: ", strerror(error), "\n");
    else
        TEMP_FAILURE_RETRY(waitpid(shell, NULL, 0));
}

void run_error_commands(const char *flag, const TextList *texts)
{
    for (size_t i = 0; i < texts->count; i++) {
        SAY("# -XX:", flag, "=\"", texts->items[i], "\"\n");
        size_t size = strlen(texts->items[i]) * PID_DIGITS / 2 + 1;
        char *expanded = os_reserve(NULL, size), *rest = expanded;
        if (!expanded) {
            SAY("#   There is no memory to run it.\n");
            continue;
        }
        expand(expanded, texts->items[i]);
        for (char *command; (command = strsep(&rest, ";\n"));) {
            command += strspn(command, " ");
            if (*command)
                run(command);
        }
        os_release(expanded, size);
    }
}
