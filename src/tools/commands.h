/* commands.h: the diagnostic commands, which jcmd, the other tools and the DiagnosticCommand bean share. */
#ifndef CJVM_TOOLS_COMMANDS_H
#define CJVM_TOOLS_COMMANDS_H

#include "cjvm/runtime.h"

enum { MAX_PARAMETERS = 5 };

/* An option if its name starts with a dash, and otherwise an argument that is known by its place. */
typedef struct Parameter {
    const char *name;
    char type; /* 'Z', 'I' or 'L' for text; '[' takes the rest of the line, a word on each line. */
    const char *help;
    bool required;
} Parameter;

typedef struct Invocation Invocation;

/* Appends what the command prints. False, with a message in `out` or an exception pending, if it fails. */
typedef bool Action(Thread *thread, const Invocation *invocation, Buffer *out);

typedef struct Diagnostic {
    const char *name, *help, *impact;
    Action *run;
    Parameter parameters[MAX_PARAMETERS + 1]; /* Ends with one that has no name. */
    bool only_looks;                          /* It changes nothing, writes no file and shows no property. */
} Diagnostic;

/* A command, with the text that was given for each of its parameters, or NULL. */
struct Invocation {
    const Diagnostic *command;
    const char *values[MAX_PARAMETERS];
};

static inline bool parameter_is_option(const Parameter *parameter)
{
    return parameter->name[0] == '-';
}

/* ---- requests.c ---- */

/* Takes a line such as `GC.heap_dump -gz=1 "my file"` apart, in place. False, with a message, if it is
 * wrong. Any command that is followed by -h, -help or --help becomes a call of `help`. */
bool invocation_parse(char *line, Invocation *invocation, Buffer *error);
/* The parameter of that name: its text or NULL, and whether it is an option that is on. */
const char *invocation_text(const Invocation *invocation, const char *name);
bool invocation_is_on(const Invocation *invocation, const char *name);
/* Gives it a value, after checking that. False, with a message, if there is no such parameter or value. */
bool invocation_set(Invocation *invocation, const char *name, const char *value, Buffer *error);
/* Appends a line to the buffer, and returns false. */
bool fail_with(Buffer *out, const char *format, ...) PRINTF_LIKE(2);

/* ---- commands.c ---- */

extern INTERNAL const Diagnostic diagnostics[]; /* By name. It ends with one that has no name. */

const Diagnostic *diagnostic_find(const char *name); /* Or NULL. */
const char *parameter_type_name(const Parameter *parameter);
/* Runs each line of the text as a command, until one fails as an Action does. */
bool diagnostics_run(Thread *thread, const char *text, Buffer *out);

/* ---- command_actions.c ---- */

Action run_gc_class_histogram, run_gc_heap_dump, run_gc_heap_info, run_gc_run, run_gc_run_finalization;
Action run_jvmti_agent_load, run_jvmti_data_dump;
Action run_agent_start, run_agent_start_local, run_agent_status, run_agent_stop;
Action run_thread_dump_to_file, run_thread_print;
Action run_vm_command_line, run_vm_flags, run_vm_set_flag, run_vm_system_properties, run_vm_uptime,
    run_vm_version;

/* The attach listener has no java.lang.Thread until a command needs to run Java. So a thread dump can be had
 * even when the heap is full, or when the locks that making one takes are held for ever. */
bool prepare_to_run_java(Thread *thread);
/* The properties of the JDK's agent for JMX, in the format of a properties file. */
bool describe_agent_properties(Thread *thread, Buffer *out);
/* Writes a file, which must be new unless `overwrite` is given. False, with a message, if it cannot. */
bool save_text(const char *path, const Buffer *text, bool overwrite, Buffer *error);

#endif
