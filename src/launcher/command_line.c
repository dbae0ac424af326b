/* command_line.c: all that the launcher reads from outside before there is a VM: the arguments,
 * argument files, environment variables, and the folders behind the class path's wildcards. */
#include "steps.h"

#include <dirent.h>
#include <unistd.h>

static bool add_file(Command *command, const char *path)
{
    AUTO_BUFFER contents = {0};
    if (!os_read_file(path, &contents))
        return command_fail(command, "Error: could not open `%s'", path);
    TextList words = {0};
    if (!words_of_file(command, path, contents.data, contents.size, &words))
        return false;
    for (size_t i = 0; i < words.count; i++)
        if (!command_add_argument(command, words.items[i]))
            return false;
    return true;
}

/* Before the main class, @FILE stands for the file's words and @@ for @. */
static bool add_argument(Command *command, const char *argument)
{
    if (argument[0] != '@' || !argument[1] || command->target || command->no_argument_files)
        return command_add_argument(command, argument);
    return argument[1] == '@' ? command_add_argument(command, argument + 1) : add_file(command, argument + 1);
}

/* JDK_JAVA_OPTIONS comes before the command line. It may say how to run a program, but not which. */
static bool add_launcher_variable(Command *command)
{
    static const char name[] = "JDK_JAVA_OPTIONS";
    const char *value = getenv(name);
    if (!value)
        return true;
    buffer_printf(&command->notes, "NOTE: Picked up %s: %s\n", name, value);
    TextList words = {0};
    if (!words_of_variable(command, name, value, &words))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        if (!add_argument(command, words.items[i]))
            return false;
        if (command->request != REQUEST_RUN || command->mode == LAUNCH_JAR || command->mode == LAUNCH_MODULE)
            return command_fail(command, "Error: Option %s is not allowed in environment variable %s",
                                words.items[i], name);
        if (command->target)
            return command_fail(command, "Error: Cannot specify main class in environment variable %s", name);
    }
    return true;
}

/* Appends each jar that a wildcard stands for, and a colon. `folder` is empty or ends in a slash. */
static void append_jars(Buffer *out, const char *folder)
{
    DIR *entries = opendir(*folder ? folder : ".");
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if ((text_ends_with(entry->d_name, ".jar") || text_ends_with(entry->d_name, ".JAR")) &&
            !strchr(entry->d_name, ':'))
            buffer_printf(out, "%s%s:", folder, entry->d_name);
    closedir(entries);
}

static const char *expand_wildcards(Command *command, const char *path)
{
    if (!strchr(path, '*'))
        return path;
    Buffer expanded = {0};
    char *rest = command_own(command, checked_format("%s", path));
    for (const char *element; (element = strsep(&rest, ":"));) {
        size_t before = expanded.size;
        if ((strcmp(element, "*") == 0 || text_ends_with(element, "/*")) && access(element, F_OK) != 0) {
            AUTO_FREE char *folder = checked_format("%.*s", (int)strlen(element) - 1, element);
            append_jars(&expanded, folder);
        }
        if (expanded.size == before)
            buffer_printf(&expanded, "%s:", element);
    }
    expanded.data[expanded.size - 1] = '\0';
    return command_own(command, expanded.data);
}

/* As on java, the suffix may be in either case. */
static bool is_source_file(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && text_equals_caseless(suffix, ".java") && access(path, F_OK) == 0;
}

/* Works out what the program is and where its classes are, and tells the class library. */
static bool describe_program(Command *command)
{
    const char *target = command->target, *path = command->class_path;
    if (!path && !options_property(&command->options, "java.class.path")) {
        path = getenv("CLASSPATH");
        if (!path && target && command->mode == LAUNCH_CLASS)
            path = ".";
    }
    if (command->mode == LAUNCH_JAR && target)
        command_add_property(command, "java.class.path", target);
    else if (path)
        command_add_property(command, "java.class.path", expand_wildcards(command, path));
    command_add_property(command, "sun.java.launcher", "SUN_STANDARD");
    if (!target)
        return command->mode != LAUNCH_JAR || command->request != REQUEST_RUN ||
               command_fail(command, "Error: -jar requires jar file specification");

    Buffer line = {0};
    buffer_printf(&line, "%s", target);
    for (size_t i = 0; i < command->arguments.count; i++)
        buffer_printf(&line, " %s", command->arguments.items[i]);
    command_add_property(command, "sun.java.command", command_own(command, line.data));

    if (command->mode == LAUNCH_CLASS && is_source_file(target))
        command->mode = LAUNCH_SOURCE;
    return command->mode != LAUNCH_SOURCE || command_add_option(command, "--add-modules=ALL-DEFAULT");
}

bool command_line_read(Command *command, int argc, char **argv)
{
    if (!command_add_variable(command, "JAVA_TOOL_OPTIONS", getenv("JAVA_TOOL_OPTIONS")) ||
        !add_launcher_variable(command))
        return false;
    for (int i = 1; i < argc; i++)
        if (!add_argument(command, argv[i]))
            return false;
    return describe_program(command) &&
           command_add_variable(command, "_JAVA_OPTIONS", getenv("_JAVA_OPTIONS")) && command_finish(command);
}
