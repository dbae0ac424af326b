/* commands.c: the table of diagnostic commands, and `help`, which prints it. The names, the parameters and
 * the layout of the help are java's, because scripts and VisualVM depend on them. */
#include "commands.h"

/* ---- help ---- */

const char *parameter_type_name(const Parameter *parameter)
{
    switch (parameter->type) {
    case 'Z': return "BOOLEAN";
    case 'I': return "INT";
    case '[': return "STRING SET";
    default: return "STRING";
    }
}

static void describe_parameters(Buffer *out, const Diagnostic *command, bool options, const char *heading)
{
    for (const Parameter *each = command->parameters; each->name; each++) {
        if (parameter_is_option(each) != options)
            continue;
        buffer_printf(out, "%s\t%s : %s%s (%s)\n", heading, each->name, each->required ? "" : "[optional] ",
                      each->help, parameter_type_name(each));
        heading = "";
    }
}

static void describe_command(Buffer *out, const Diagnostic *command)
{
    buffer_printf(out, "%s\n%s\n\nImpact: %s\n\nSyntax : %s", command->name, command->help, command->impact,
                  command->name);
    for (const Parameter *each = command->parameters; each->name; each++)
        buffer_printf(out,
                      parameter_is_option(each) ? " [%s]"
                      : each->required          ? " <%s>"
                                                : " [<%s>]",
                      each->name);
    buffer_printf(out, "\n");
    describe_parameters(out, command, false, "\nArguments:\n");
    describe_parameters(out, command, true, "\nOptions: (each is given as <key> or <key>=<value>)\n");
}

static bool run_help(Thread *thread, const Invocation *invocation, Buffer *out)
{
    const char *name = invocation_text(invocation, "command name");
    if (name && diagnostic_find(name)) {
        describe_command(out, diagnostic_find(name));
    } else if (name) {
        buffer_printf(out, "Help unavailable : '%s' : No such command\n", name);
    } else if (invocation_is_on(invocation, "-all")) {
        for (const Diagnostic *command = diagnostics; command->name; command++)
            buffer_printf(out, "%s\n\t%s\n\n", command->name, command->help);
    } else {
        buffer_printf(out, "The following commands are available:\n");
        for (const Diagnostic *command = diagnostics; command->name; command++)
            buffer_printf(out, "%s\n", command->name);
        buffer_printf(out, "\nFor more information about a specific command use 'help <command>'.\n");
    }
    return true;
}

/* ---- The table ---- */

#define PARAMETERS(...) .parameters = {__VA_ARGS__}
#define OPTIONAL(name, type, help) \
    { \
        name, type, help, false \
    }
#define REQUIRED(name, help) \
    { \
        name, 'L', help, true \
    }
#define ONLY_LOOKS .only_looks = true
#define KEEP_DEAD \
    OPTIONAL("-all", 'Z', "Do not collect first. Unreachable objects are left out all the same.")
#define PARALLEL OPTIONAL("-parallel", 'I', "Ignored: one thread does the work.")
#define OVERWRITE OPTIONAL("-overwrite", 'Z', "Replace the file if it exists.")

/* clang-format off */
const Diagnostic diagnostics[] = {
    {"GC.class_histogram", "Count the objects and bytes of each class.", "High", run_gc_class_histogram,
     PARAMETERS(KEEP_DEAD, PARALLEL), ONLY_LOOKS},
    {"GC.heap_dump", "Write the heap as HPROF.", "High", run_gc_heap_dump,
     PARAMETERS(KEEP_DEAD, OPTIONAL("-gz", 'I', "Compress with gzip, at a level from 1 to 9."), OVERWRITE, PARALLEL,
                REQUIRED("filename", "The file. %p stands for the process id."))},
    {"GC.heap_info", "Print the size and use of each space.", "Low", run_gc_heap_info, ONLY_LOOKS},
    {"GC.run", "Run a full collection, even under -XX:+DisableExplicitGC.", "Medium", .run = run_gc_run},
    {"GC.run_finalization", "Call System.runFinalization().", "Medium", .run = run_gc_run_finalization},
    {"JVMTI.agent_load", "Load an agent.", "Low", run_jvmti_agent_load,
     PARAMETERS(REQUIRED("library path", "A JVMTI agent's library, or a Java agent's jar."),
                OPTIONAL("agent option", 'L', "Its options."))},
    {"JVMTI.data_dump", "Ask the JVMTI agents to dump their data.", "High", .run = run_jvmti_data_dump},
    {"ManagementAgent.start", "Start the JMX agent for remote clients.", "Low", run_agent_start,
     PARAMETERS(OPTIONAL("settings", '[', "Each is a com.sun.management property without that prefix, as in "
                                          "jmxremote.port=9010."))},
    {"ManagementAgent.start_local", "Start the JMX agent for clients on this machine.", "Low",
     .run = run_agent_start_local},
    {"ManagementAgent.status", "Print the JMX agent's state.", "Low", run_agent_status, ONLY_LOOKS},
    {"ManagementAgent.stop", "Stop the JMX agent for remote clients.", "Low", .run = run_agent_stop},
    {"Thread.dump_to_file", "Write the stacks of all threads, virtual ones too, to a file.", "Medium",
     run_thread_dump_to_file,
     PARAMETERS(OVERWRITE, OPTIONAL("-format", 'L', "plain, or from JDK 21 json."),
                REQUIRED("filepath", "The file. %p stands for the process id."))},
    {"Thread.print", "Print the stacks of the platform threads, and any deadlocks.", "Medium", run_thread_print,
     PARAMETERS(OPTIONAL("-l", 'Z', "Add the java.util.concurrent locks that each thread holds."),
                OPTIONAL("-e", 'Z', "Add the bytes that each thread has allocated.")), ONLY_LOOKS},
    {"VM.command_line", "Print the command line.", "Low", .run = run_vm_command_line},
    {"VM.flags", "Print the flags that were given or worked out.", "Low", run_vm_flags,
     PARAMETERS(OPTIONAL("-all", 'Z', "Print all of them, as -XX:+PrintFlagsFinal does.")), ONLY_LOOKS},
    {"VM.set_flag", "Change a manageable flag.", "Low", run_vm_set_flag,
     PARAMETERS(REQUIRED("flag name", "Without -XX:."), OPTIONAL("string value", 'L', "Its new value."))},
    {"VM.system_properties", "Print the system properties.", "Low", .run = run_vm_system_properties},
    {"VM.uptime", "Print the seconds since the VM started.", "Low", run_vm_uptime,
     PARAMETERS(OPTIONAL("-date", 'Z', "Add the date and time.")), ONLY_LOOKS},
    {"VM.version", "Print the versions of the VM and of the JDK.", "Low", run_vm_version, ONLY_LOOKS},
    {"help", "List the commands, or describe one.", "Low", run_help,
     PARAMETERS(OPTIONAL("-all", 'Z', "Say what each command does."),
                OPTIONAL("command name", 'L', "The command to describe.")), ONLY_LOOKS},
    {0},
};
/* clang-format on */

const Diagnostic *diagnostic_find(const char *name)
{
    for (const Diagnostic *command = diagnostics; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool diagnostics_run(Thread *thread, const char *text, Buffer *out)
{
    AUTO_FREE char *copy = checked_format("%s", text);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        Invocation invocation;
        if (*line &&
            !(invocation_parse(line, &invocation, out) && invocation.command->run(thread, &invocation, out)))
            return false;
    }
    return true;
}
