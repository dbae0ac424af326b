/* options.h: reading a command line into a Command, and reporting and changing the flags of a running VM.
 * The values themselves are in runtime/options.h, where every room can read them. */
#ifndef CJVM_OPTIONS_H
#define CJVM_OPTIONS_H

#include "cjvm/runtime.h"
#include "cjvm/runtime/options.h"

/* ---- Flags: the options that are spelt -XX:Name ---- */

/* What last set a flag, in the order of com.sun.management.VMOption.Origin. */
typedef enum FlagOrigin {
    ORIGIN_DEFAULT,
    ORIGIN_VM_CREATION,
    ORIGIN_ENVIRON_VAR,
    ORIGIN_CONFIG_FILE,
    ORIGIN_MANAGEMENT,
    ORIGIN_ERGONOMIC,
    ORIGIN_ATTACH_ON_DEMAND,
} FlagOrigin;

typedef struct Flag {
    char *name;
    char type;   /* 'Z', 'J' or 'D'; or 'L' for text. */
    Value value; /* Unless it is text. */
    char *text;  /* The value of any type, as java prints it. */
    FlagOrigin origin;
    bool writeable;
    const struct OptionRow *row;
} Flag;

/* The ways in which java lists flags. */
typedef enum FlagListing {
    FLAGS_TABLE,       /* All of them, as -XX:+PrintFlagsFinal has it. */
    FLAGS_COMMAND_LINE /* In one line, those whose origin is not the default. */
} FlagListing;

/* Fills an empty buffer with a Flag for each flag, in the order of their names; or, given a name, for that
 * one if there is such. flags_free frees the buffer. */
void flags_list(Buffer *flags, const char *name);
void flags_free(Buffer *flags);
void flags_describe(Buffer *out, FlagListing listing);
/* As an option that would set it: -XX:+Name or -XX:Name=value. */
void flag_spell(Buffer *out, const Flag *flag);
/* Changes a writeable flag. A switch takes true, false, 1 or 0. Returns NULL, or a malloc'd message. */
char *flag_set(const char *name, const char *text, FlagOrigin origin);

#define AUTO_FLAGS __attribute__((cleanup(flags_free))) Buffer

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

/* ---- Seeds: what follows -Xseed: (docs/seeds.md) ---- */

/* A place where a schedule departs from the usual order. Threads are numbered from 0 as they start. */
typedef struct Departure {
    uint32_t thread, choice; /* At that thread's choice of this number, from 1, */
    uint32_t value;          /* the turn goes to the thread of this number; */
    bool holds;              /* or else the thread is held up for so many microseconds. */
} Departure;

typedef enum SeedForm {
    SEED_PLAIN,    /* N */
    SEED_STRICT,   /* N:strict, which fails as it does under -Xexplore. */
    SEED_SCRIPTED, /* N:none or N:1.4.0,0.9+200 are strict too, and say where the schedule departs. */
} SeedForm;

enum { MOST_DEPARTURES = 4096, LONGEST_HOLD_MICROS = 250000 };

typedef struct Seed {
    uint64_t number;
    SeedForm form;
    Buffer departures;
} Seed;

/* False if the text is malformed. Either way the caller frees the departures. */
bool seed_parse(const char *text, Seed *seed);
void seed_print(Buffer *out, const Seed *seed);
/* The number of runs that -Xexplore asks for, or 0 if it is malformed. */
uint64_t explore_run_count(const char *text);

/* ---- The flags as the VM starts ---- */

/* For -XX:+PrintFlagsInitial, while `options` still has the defaults. */
void flags_print_defaults(void);
/* Once there is a heap: notes where each flag came from, and prints the lists that the options ask for. */
void flags_start(const Command *command);

#endif
