/* observe.c: starts the listeners, and logs the loading and unloading of classes.
 *
 * The listeners of -verbose:gc and -verbose:class are always there, because a management bean can turn
 * either flag on while the program runs. */
#include "log.h"
#include "observer.h"
#include "profile.h"

#include "cjvm/metaspace.h"

/* -verbose:class is another name for -Xlog:class+load,class+unload. */
static void follow_verbose_class(void)
{
    static atomic_bool followed;
    bool verbose = options.verbose_class;
    if (verbose != followed) {
        LogOutput *output = log_output("stdout");
        output->levels[TOPIC_CLASS_LOAD] = output->levels[TOPIC_CLASS_UNLOAD] =
            verbose ? LEVEL_INFO : LEVEL_OFF;
        followed = verbose;
    }
}

static void class_loaded(const Event *event)
{
    follow_verbose_class();
    if (!log_is_on(TOPIC_CLASS_LOAD))
        return;
    AUTO_FREE char *name = class_binary_name(event->cls);
    log_line(TOPIC_CLASS_LOAD, LEVEL_INFO, "%s source: %s", name,
             event->text ? event->text : "__JVM_DefineClass__");
}

static void class_unloaded(const Event *event)
{
    follow_verbose_class();
    if (!log_is_on(TOPIC_CLASS_UNLOAD))
        return;
    AUTO_FREE char *name = class_binary_name(event->cls);
    log_line(TOPIC_CLASS_UNLOAD, LEVEL_INFO, "unloading class %s 0x%016zx", name, (size_t)event->cls);
}

bool observe_start(char **error)
{
    for (size_t i = 0; i < options.logs.count; i++)
        if ((*error = log_configure(options.logs.items[i])))
            return false;
    if (options.gc_log_file) {
        AUTO_FREE char *option =
            checked_format("gc%s:file=\"%s\"", options.print_gc_details ? "*" : "", options.gc_log_file);
        if ((*error = log_configure(option)))
            return false;
        options.verbose_gc = options.print_gc_details = false; /* The file takes their place. */
    }
    if (options.profile_file && (*error = profile_start(options.profile_file)))
        return false;
    gc_log_start();
    events_listen(EVENT_CLASS_LOADED, class_loaded);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
    return program_listeners_start(error);
}
