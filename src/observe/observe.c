/* observe.c: starts the listeners that the options ask for.
 *
 * Those of -verbose:gc, -verbose:class and heap dumps are always there, because a management bean or a tool
 * can turn their flags on while the program runs. */
#include "cjvm/observe.h"
#include "log.h"

static char *configure_logs(void)
{
    char *error = NULL;
    for (size_t i = 0; i < options.logs.count && !error; i++)
        error = log_configure(options.logs.items[i]);
    if (error || !options.gc_log_file)
        return error;
    AUTO_FREE char *option =
        checked_format("gc%s:file=\"%s\"", options.print_gc_details ? "*" : "", options.gc_log_file);
    /* The log goes to the file, and not to standard output too. */
    options.verbose_gc = options.print_gc_details = false;
    return log_configure(option);
}

bool observe_start(char **error)
{
    *error = configure_logs();
    if (!*error && options.profile_file)
        *error = profile_start(options.profile_file);
    if (*error)
        return false;
    gc_log_start();
    class_log_start();
    if (options.explain) {
        explain_stack_start();
        explain_memory_start();
    }
    hprof_start();
    exhaustion_start();
    *error = options.races ? races_start() : NULL;
    if (!*error)
        *error = program_start();
    return !*error;
}
