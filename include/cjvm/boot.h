/* boot.h: the command line, the choice of a JDK, and the VM's beginning and end. */
#ifndef CJVM_BOOT_H
#define CJVM_BOOT_H

#include "cjvm/runtime.h"
#include "cjvm/runtime/flags.h"
#include "cjvm/runtime/options.h"

/* ---- Parsing options. Nothing here prints, exits or reads the environment. ---- */

/* What names the program. The numbers are those of the JDK's LauncherHelper. */
typedef enum LaunchMode { LAUNCH_CLASS = 1, LAUNCH_JAR, LAUNCH_MODULE, LAUNCH_SOURCE } LaunchMode;

/* What the launcher is to do. */
typedef enum Request {
    REQUEST_RUN,
    REQUEST_DRY_RUN,
    REQUEST_LIST_MODULES,
    REQUEST_DESCRIBE_MODULE,
    REQUEST_VALIDATE_MODULES,
    REQUEST_MAKE_HOME,
    /* After one of these the rest of the command line is not read. */
    REQUEST_VERSION,
    REQUEST_FULL_VERSION,
    REQUEST_HELP,
} Request;

typedef enum Stream { STREAM_NONE, STREAM_OUTPUT, STREAM_ERROR } Stream;

typedef struct Command {
    Options options;

    Request request;
    const char *subject; /* The request's argument, or "". */
    Stream stream;       /* Where its answer goes. */
    LaunchMode mode;
    const char *target; /* The main class, jar, module or source file; NULL until it is met. */
    TextList arguments; /* For the program. */
    const char *class_path, *show_settings;
    Stream show_version;
    bool no_argument_files;
    uint8_t origins[sizeof(Options)]; /* The FlagOrigin of the member at each offset. */
    bool (*read_file)(const char *path,
                      Buffer *contents); /* For -XX:VMOptionsFile. It starts as os_read_file. */

    Buffer notes;      /* Lines for standard error. */
    const char *error; /* Why a function returned false. */
    bool vm_error;     /* The fault is in an option of the VM, not of the launcher. */

    /* The parser's own. */
    const struct OptionRow *waiting; /* For its value, which is the next argument. */
    const char *waiting_name, *unrecognized;
    FlagOrigin origin; /* Of the option that is being read. */
    bool in_options_file;
    Buffer owned; /* Pointers to free. */
} Command;

/* A command with the default options. It keeps pointers to the text that it is given. */
void command_init(Command *command);
void command_free(Command *command);

/* The next word of a command line. */
bool command_add_argument(Command *command, const char *argument);
/* One option of the VM, in the one-word form that JNI_CreateJavaVM takes. */
bool command_add_option(Command *command, const char *option);
/* The options in an environment variable such as JAVA_TOOL_OPTIONS, whose value may be NULL. */
bool command_add_variable(Command *command, const char *name, const char *value);
/* Reports what only the end can show: a missing value, or an option that nobody said to ignore. */
bool command_finish(Command *command);

void command_add_property(Command *command, const char *key, const char *value);
/* Makes malloc memory last as long as the command, and returns it. */
char *command_own(Command *command, char *memory);
/* Sets command->error, and returns false. */
bool command_fail(Command *command, const char *format, ...) PRINTF_LIKE(2);

/* Split text into words, which the command owns: a variable's value, an argument file's contents, and those
 * of a -XX:VMOptionsFile, which a NUL must follow. */
bool words_of_variable(Command *command, const char *name, const char *value, TextList *words);
bool words_of_file(Command *command, const char *name, const char *text, size_t size, TextList *words);
bool words_of_options_file(Command *command, const char *name, const char *text, size_t size,
                           TextList *words);

typedef enum HelpFormat { HELP_TEXT, HELP_MARKDOWN, HELP_MAN, HELP_WORDS } HelpFormat;

void options_describe(Buffer *out, HelpFormat format);

/* ---- The JDK ---- */

/* Sets java_home, jdk_version and jdk_release in the command's options. `home` is a JDK that the caller
 * insists on, or NULL. */
bool jdk_find(Command *command, const char *home);
/* The path by which libjvm.so was loaded. */
const char *vm_library_path(void);

/* ---- The start-up snapshot. The command has its JDK. ---- */

/* These two fork, so the process must have only one thread, and no VM. */

/* Makes the snapshot in the user's cache, if this run could use one and there is none. Never fails. */
void snapshot_provide(Command *command);
/* Makes one in that file, or if it is NULL in the user's cache. */
bool snapshot_dump(Command *command, const char *path);

/* Where a snapshot goes that belongs with that libjvm.so, in malloc memory. */
char *snapshot_path_beside(const char *library);

/* ---- The VM ---- */

/* Prints a command's notes, and its error if it has one. */
void command_report(Command *command);

/* Boots the class library, and returns the calling pthread as the main thread; or prints why it cannot
 * and returns NULL. The command has its JDK, and is never freed. A process gets one attempt. */
Thread *vm_create(Command *command);
/* Ends the calling thread's life in Java, waits for the threads that are not daemons, and runs the
 * shutdown hooks. */
void vm_destroy(void);

#endif
