/* launch.c: the launcher. It reads the command line, boots a VM, does what was asked, and ends the VM. */
#include "steps.h"

#include "cjvm/launcher.h"
#include "cjvm/natives.h"
#include "cjvm/thread/turns.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define HELPER "sun/launcher/LauncherHelper"

static bool print_help(Command *command)
{
    static const char formats[][9] = {
        [HELP_TEXT] = "", [HELP_MARKDOWN] = "markdown", [HELP_MAN] = "man", [HELP_WORDS] = "words"};
    for (HelpFormat format = HELP_TEXT; format <= HELP_WORDS; format++)
        if (strcmp(command->subject, formats[format]) == 0) {
            AUTO_BUFFER help = {0};
            options_describe(&help, format);
            fputs(help.data, command->stream == STREAM_OUTPUT ? stdout : stderr);
            return true;
        }
    return command_fail(command, "Error: the formats of --help are markdown, man and words");
}

static bool print_version(Thread *thread, Stream stream)
{
    CALL(thread, "java/lang/VersionProps", "print", "(Z)V", INT_VALUE(stream == STREAM_ERROR));
    return !thread->exception;
}

static bool print_full_version(Thread *thread, Stream stream)
{
    Object *key = string_from_utf8(thread, "java.runtime.version");
    Object *value = key ? CALL(thread, "java/lang/System", "getProperty",
                               "(Ljava/lang/String;)Ljava/lang/String;", OBJECT_VALUE(key))
                              .l
                        : NULL;
    if (!value)
        return false;
    AUTO_FREE char *version = string_to_utf8(value);
    if (stream == STREAM_ERROR)
        return dprintf(STDERR_FILENO, "openjdk full version \"%s\"\n", version) > 0;
    return dprintf(STDOUT_FILENO, "openjdk %s\n", version) > 0;
}

static bool show_settings(Thread *thread, const char *topic)
{
    AUTO_FREE char *option = checked_format("-XshowSettings%s%s", *topic ? ":" : "", topic);
    Object *text = string_from_platform(thread, option);
    if (text)
        CALL(thread, HELPER, "showSettings", "(ZLjava/lang/String;JJJ)V", INT_VALUE(true), OBJECT_VALUE(text),
             LONG_VALUE(options.initial_heap), LONG_VALUE(options.max_heap), LONG_VALUE(options.stack_size));
    return !thread->exception;
}

static int describe_module(Thread *thread, const char *name)
{
    Object *text = string_from_platform(thread, name);
    if (text)
        CALL(thread, HELPER, "describeModule", "(Ljava/lang/String;)V", OBJECT_VALUE(text));
    return thread->exception ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Returns the exit status. */
static int perform(Thread *thread, Command *command)
{
    if (command->show_settings && !show_settings(thread, command->show_settings))
        return EXIT_FAILURE;
    if (command->request == REQUEST_VERSION)
        return print_version(thread, command->stream) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (command->request == REQUEST_FULL_VERSION)
        return print_full_version(thread, command->stream) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (command->show_version && !print_version(thread, command->show_version))
        return EXIT_FAILURE;
    switch (command->request) {
    case REQUEST_DESCRIBE_MODULE: return describe_module(thread, command->subject);
    case REQUEST_LIST_MODULES:
        CALL(thread, HELPER, "listModules", "()V");
        return thread->exception ? EXIT_FAILURE : EXIT_SUCCESS;
    case REQUEST_VALIDATE_MODULES: return EXIT_SUCCESS; /* Booting has validated them. */
    default: break;
    }
    if (command->target)
        return program_run(thread, command);
    print_help(command);
    return EXIT_FAILURE;
}

static void *run_main_thread(void *command)
{
    main_jar_inspect(command);
    Thread *thread = vm_create(command);
    if (!thread)
        exit(EXIT_FAILURE);
    int status = perform(thread, command);
    thread_leave_vm(thread);
    vm_destroy();
    exit(run_exit_status(status));
}

/* The main thread is a pthread of its own, so that -Xss sizes its native stack like any other's. */
static int start_main_thread(Command *command)
{
    pthread_attr_t attributes;
    pthread_t main_thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, thread_native_stack_size(command->options.stack_size));
    /* This is read now, because the main thread is about to take the command over. */
    bool reduce_signals = command->options.reduce_signals;
    signals_promise_dispatcher();
    int error = pthread_create(&main_thread, &attributes, run_main_thread, command);
    if (!error)
        signals_dispatch(reduce_signals); /* Until the main thread ends the process. */
    fprintf(stderr, "Error: could not start the main thread: %s\n", strerror(error));
    return EXIT_FAILURE;
}

/* Carries out a request that needs no VM, or else sets *needs_vm. */
static bool prepare(Command *command, bool *needs_vm)
{
    if (command->request == REQUEST_HELP)
        return print_help(command);
    if (!jdk_find(command, NULL))
        return false;
    if (command->request == REQUEST_MAKE_HOME)
        return home_make(command, command->subject);
    if (command->options.share == SHARE_DUMP)
        return snapshot_dump(command, command->options.snapshot_file);
    return *needs_vm = true;
}

/* The next file to be opened would take a closed stream's number, and get what the program prints.
 * /dev/null, opened the wrong way round, holds the number and still fails every use. */
static void occupy_closed_streams(void)
{
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT_OF(streams), 0);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].revents & POLLNVAL)
            open("/dev/null", streams[i].fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int cjvm_launch(int argc, char **argv)
{
    occupy_closed_streams();
    os_adapt_to_limits();
    static Command command;
    command_init(&command);
    bool needs_vm = false;
    bool valid = command_line_read(&command, argc, argv) && prepare(&command, &needs_vm);
    command_report(&command);
    if (command.vm_error)
        fputs("Error: Could not create the Java Virtual Machine.\n"
              "Error: A fatal exception has occurred. Program will exit.\n",
              stderr);
    if (!needs_vm)
        return valid ? EXIT_SUCCESS : EXIT_FAILURE;
    snapshot_provide(&command);
    explore_before_boot(&command);
    return start_main_thread(&command);
}
