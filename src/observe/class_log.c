/* class_log.c: the log of classes as they are loaded and unloaded. */
#include "log.h"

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

void class_log_start(void)
{
    events_listen(EVENT_CLASS_LOADED, class_loaded);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
}
