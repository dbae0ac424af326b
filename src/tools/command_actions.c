/* command_actions.c: what each diagnostic command does. */
#include "commands.h"

#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/observe.h"
#include "cjvm/options.h"
#include "cjvm/thread/inspection.h"
#include "cjvm/tools.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#define VM_SUPPORT "jdk/internal/vm/VMSupport"
#define THREAD_DUMPER "jdk/internal/vm/ThreadDumper"
#define AGENT "jdk/internal/agent/Agent"

bool prepare_to_run_java(Thread *thread)
{
    return thread->object || thread_create_object(thread, "Attach Listener", threads_system_group(), true);
}

/* Appends the byte[] that a call has returned, unless it threw. */
static bool append_bytes(Buffer *out, Value array)
{
    if (array.l)
        buffer_append(out, ELEMENTS(char, array.l), (size_t)array_length(array.l));
    return array.l;
}

static const char *property_or(const char *key, const char *otherwise)
{
    const char *value = options_property(&options, key);
    return value ? value : otherwise;
}

/* ---- GC ---- */

bool run_gc_run(Thread *thread, const Invocation *invocation, Buffer *out)
{
    heap_collect_on_request(thread, "Diagnostic Command");
    return true;
}

bool run_gc_run_finalization(Thread *thread, const Invocation *invocation, Buffer *out)
{
    if (prepare_to_run_java(thread))
        CALL(thread, "java/lang/System", "runFinalization", "()V");
    return !thread->exception;
}

bool run_gc_heap_info(Thread *thread, const Invocation *invocation, Buffer *out)
{
    heap_describe_spaces(out);
    return true;
}

bool run_gc_class_histogram(Thread *thread, const Invocation *invocation, Buffer *out)
{
    if (!invocation_is_on(invocation, "-all"))
        heap_collect_on_request(thread, "Heap Inspection Initiated GC");
    heap_describe_classes(thread, out);
    return true;
}

bool run_gc_heap_dump(Thread *thread, const Invocation *invocation, Buffer *out)
{
    const char *gzip = invocation_text(invocation, "-gz");
    int level = gzip ? (int)strtol(gzip, NULL, 10) : 0;
    if (gzip && (level < 1 || level > 9))
        return fail_with(out, "Compression level out of range (1-9): %d", level);
    if (!invocation_is_on(invocation, "-all"))
        heap_collect_on_request(thread, "Heap Dump Initiated GC");
    AUTO_FREE char *path = log_expand_path(invocation_text(invocation, "filename"));
    buffer_printf(out, "Dumping heap to %s ...\n", path);
    hprof_dump_and_report(thread, path, invocation_is_on(invocation, "-overwrite"), level, out);
    return true;
}

/* ---- Thread ---- */

bool run_thread_print(Thread *thread, const Invocation *invocation, Buffer *out)
{
    threads_describe(thread, out, invocation_is_on(invocation, "-l"), invocation_is_on(invocation, "-e"));
    return true;
}

bool save_text(const char *path, const Buffer *text, bool overwrite, Buffer *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? O_TRUNC : O_EXCL), 0666);
    bool saved = file >= 0 && os_write_all(file, text->data, text->size);
    saved = file >= 0 && close(file) == 0 && saved;
    return saved || fail_with(error, "Unable to write %s: %m", path);
}

/* For a JDK without virtual threads, whose library cannot write a dump. */
static bool save_thread_dump(Thread *thread, const char *path, bool overwrite, Buffer *out)
{
    AUTO_BUFFER text = {0};
    threads_describe(thread, &text, false, false);
    if (!save_text(path, &text, overwrite, out))
        return false;
    buffer_printf(out, "Created %s\n", path);
    return true;
}

bool run_thread_dump_to_file(Thread *thread, const Invocation *invocation, Buffer *out)
{
    const char *format = invocation_text(invocation, "-format");
    bool json = format && strcmp(format, "json") == 0, overwrite = invocation_is_on(invocation, "-overwrite");
    if (format && !json && strcmp(format, "plain") != 0)
        return fail_with(out, "The formats are plain and json, not '%s'.", format);
    AUTO_FREE char *path = log_expand_path(invocation_text(invocation, "filepath"));
    if (!prepare_to_run_java(thread))
        return false;
    if (!class_load_boot(thread, THREAD_DUMPER)) {
        thread->exception = NULL;
        return json ? fail_with(out, "The json format needs JDK 21 or later.")
                    : save_thread_dump(thread, path, overwrite, out);
    }
    Value name = OBJECT_VALUE(string_from_platform(thread, path)), replace = INT_VALUE(overwrite);
    return name.l && append_bytes(out, json ? CALL(thread, THREAD_DUMPER, "dumpThreadsToJson",
                                                   "(Ljava/lang/String;Z)[B", name, replace)
                                            : CALL(thread, THREAD_DUMPER, "dumpThreads",
                                                   "(Ljava/lang/String;Z)[B", name, replace));
}

/* ---- VM ---- */

bool run_vm_command_line(Thread *thread, const Invocation *invocation, Buffer *out)
{
    AUTO_FREE char *arguments = options_join_arguments(&options);
    const char *class_path = property_or("java.class.path", "");
    buffer_printf(out, "VM Arguments:\n");
    if (*arguments)
        buffer_printf(out, "jvm_args: %s \n", arguments);
    buffer_printf(out, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                  property_or("sun.java.command", "<unknown>"), *class_path ? class_path : "<not set>",
                  property_or("sun.java.launcher", "generic"));
    return true;
}

bool run_vm_flags(Thread *thread, const Invocation *invocation, Buffer *out)
{
    flags_describe(out, invocation_is_on(invocation, "-all") ? FLAGS_TABLE : FLAGS_COMMAND_LINE);
    return true;
}

bool run_vm_set_flag(Thread *thread, const Invocation *invocation, Buffer *out)
{
    const char *value = invocation_text(invocation, "string value");
    AUTO_FREE char *error =
        flag_set(invocation_text(invocation, "flag name"), value ? value : "", ORIGIN_ATTACH_ON_DEMAND);
    return !error || fail_with(out, "%s", error);
}

bool run_vm_system_properties(Thread *thread, const Invocation *invocation, Buffer *out)
{
    return prepare_to_run_java(thread) &&
           append_bytes(out, CALL(thread, VM_SUPPORT, "serializePropertiesToByteArray", "()[B"));
}

bool run_vm_uptime(Thread *thread, const Invocation *invocation, Buffer *out)
{
    if (invocation_is_on(invocation, "-date")) {
        int64_t now = os_epoch_nanos() / 1000000;
        char time_of_day[32], zone[8];
        struct tm parts;
        localtime_r(&(time_t){now / 1000}, &parts);
        strftime(time_of_day, sizeof time_of_day, "%Y-%m-%dT%H:%M:%S", &parts);
        strftime(zone, sizeof zone, "%z", &parts);
        buffer_printf(out, "%s.%03d%s: ", time_of_day, (int)(now % 1000), zone);
    }
    long long millis = (os_nanos() - vm_start_nanos) / 1000000;
    buffer_printf(out, "%lld.%03lld s\n", millis / 1000, millis % 1000);
    return true;
}

bool run_vm_version(Thread *thread, const Invocation *invocation, Buffer *out)
{
    buffer_printf(out, "%s version %s\nJDK %.*s\n", property_or("java.vm.name", ""),
                  property_or("java.vm.version", ""), (int)strcspn(options.jdk_release, "+-"),
                  options.jdk_release);
    return true;
}

/* ---- JVMTI ---- */

bool run_jvmti_agent_load(Thread *thread, const Invocation *invocation, Buffer *out)
{
    const char *path = invocation_text(invocation, "library path");
    const char *arguments = invocation_text(invocation, "agent option");
    if (!prepare_to_run_java(thread))
        return false;
    if (!text_ends_with(path, ".jar"))
        return agent_attach(thread, path, true, arguments, out);
    AUTO_FREE char *both = checked_format("%s%s%s", path, arguments ? "=" : "", arguments ? arguments : "");
    return agent_attach(thread, "instrument", false, both, out);
}

bool run_jvmti_data_dump(Thread *thread, const Invocation *invocation, Buffer *out)
{
    EMIT(EVENT_DUMP_REQUESTED, .thread = thread);
    return true;
}

/* ---- ManagementAgent ---- */

static bool load_agent(Thread *thread)
{
    return prepare_to_run_java(thread) && module_provide(thread, "jdk.management.agent");
}

bool describe_agent_properties(Thread *thread, Buffer *out)
{
    return prepare_to_run_java(thread) &&
           append_bytes(out, CALL(thread, VM_SUPPORT, "serializeAgentPropertiesToByteArray", "()[B"));
}

bool run_agent_start(Thread *thread, const Invocation *invocation, Buffer *out)
{
    AUTO_BUFFER settings = {0};
    for (const char *next = invocation_text(invocation, "settings"); next && *next;) {
        int length = (int)strcspn(next, "\n");
        buffer_printf(&settings, "%scom.sun.management.%.*s", settings.size ? "," : "", length, next);
        next += length + (next[length] == '\n');
    }
    Object *text =
        load_agent(thread) ? string_from_platform(thread, settings.size ? settings.data : "") : NULL;
    if (text)
        CALL(thread, AGENT, "startRemoteManagementAgent", "(Ljava/lang/String;)V", OBJECT_VALUE(text));
    return !thread->exception;
}

bool run_agent_start_local(Thread *thread, const Invocation *invocation, Buffer *out)
{
    if (load_agent(thread))
        CALL(thread, AGENT, "startLocalManagementAgent", "()V");
    return !thread->exception;
}

bool run_agent_stop(Thread *thread, const Invocation *invocation, Buffer *out)
{
    if (load_agent(thread))
        CALL(thread, AGENT, "stopRemoteManagementAgent", "()V");
    return !thread->exception;
}

bool run_agent_status(Thread *thread, const Invocation *invocation, Buffer *out)
{
    Object *status =
        load_agent(thread) ? CALL(thread, AGENT, "getManagementAgentStatus", "()Ljava/lang/String;").l : NULL;
    AUTO_FREE char *text = status ? string_to_utf8(status) : NULL;
    if (text)
        buffer_printf(out, "%s\n", text);
    return !thread->exception;
}
