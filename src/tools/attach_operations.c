/* attach_operations.c: the operations of the attach protocol. jcmd has one for all its commands. Those of
 * jstack, jmap and jinfo are older, and most of them stand for one diagnostic command each. */
#include "attach.h"
#include "commands.h"

#include "cjvm/options.h"
#include "cjvm/thread.h"
#include "cjvm/tools.h"

typedef bool Operation(Thread *thread, const char *const *arguments, Buffer *out);

/* Runs a command, given the name and the value of each parameter. An empty value is left out. */
static bool run_command(Thread *thread, Buffer *out, const char *name, const char *const *pairs)
{
    Invocation invocation = {.command = diagnostic_find(name)};
    for (; *pairs; pairs += 2)
        if (*pairs[1] && !invocation_set(&invocation, pairs[0], pairs[1], out))
            return false;
    return invocation.command->run(thread, &invocation, out);
}

#define RUN(name, ...) run_command(thread, out, name, (const char *const[]){__VA_ARGS__, NULL})

static const char *on_if(bool condition)
{
    return condition ? "true" : "";
}

static bool check_selection(const char *selection, Buffer *out)
{
    return !*selection || strcmp(selection, "-live") == 0 || strcmp(selection, "-all") == 0 ||
           fail_with(out, "Expected -live or -all, not '%s'.", selection);
}

/* Its argument is jstack's options. */
static bool thread_dump(Thread *thread, const char *const *arguments, Buffer *out)
{
    return RUN("Thread.print", "-l", on_if(strchr(arguments[0], 'l')), "-e",
               on_if(strchr(arguments[0], 'e')));
}

static bool data_dump(Thread *thread, const char *const *arguments, Buffer *out)
{
    services_print_dump(thread);
    return true;
}

/* The file, -live or -all, and the level of compression. */
static bool dump_heap(Thread *thread, const char *const *arguments, Buffer *out)
{
    if (!*arguments[0])
        return fail_with(out, "No dump file specified");
    return check_selection(arguments[1], out) &&
           RUN("GC.heap_dump", "filename", arguments[0], "-all", on_if(strcmp(arguments[1], "-all") == 0),
               "-gz", arguments[2]);
}

/* -live or -all, any file for the histogram, and a number of threads. */
static bool inspect_heap(Thread *thread, const char *const *arguments, Buffer *out)
{
    size_t start = out->size;
    if (!check_selection(arguments[0], out) ||
        !RUN("GC.class_histogram", "-all", on_if(strcmp(arguments[0], "-all") == 0), "-parallel",
             arguments[2]))
        return false;
    if (!*arguments[1])
        return true;
    AUTO_BUFFER histogram = {0};
    buffer_append(&histogram, out->data + start, out->size - start);
    out->size = start;
    if (!save_text(arguments[1], &histogram, true, out))
        return false;
    buffer_printf(out, "Heap inspection file created: %s\n", arguments[1]);
    return true;
}

static bool set_flag(Thread *thread, const char *const *arguments, Buffer *out)
{
    if (!*arguments[0])
        return fail_with(out, "flag name is missing");
    return RUN("VM.set_flag", "flag name", arguments[0], "string value", arguments[1]);
}

static bool print_flag(Thread *thread, const char *const *arguments, Buffer *out)
{
    AUTO_FLAGS found = {0};
    flags_list(&found, arguments[0]);
    if (found.size)
        flag_spell(out, ITEMS(Flag, found));
    else
        buffer_printf(out, "no such flag '%s'", arguments[0]);
    buffer_printf(out, "\n");
    return true;
}

static bool system_properties(Thread *thread, const char *const *arguments, Buffer *out)
{
    return diagnostics_run(thread, "VM.system_properties", out);
}

static bool agent_properties(Thread *thread, const char *const *arguments, Buffer *out)
{
    return describe_agent_properties(thread, out);
}

static bool diagnostic_commands(Thread *thread, const char *const *arguments, Buffer *out)
{
    return diagnostics_run(thread, arguments[0], out);
}

/* The agent's library, whether that is a path, and its options. */
static bool load_agent(Thread *thread, const char *const *arguments, Buffer *out)
{
    return prepare_to_run_java(thread) &&
           agent_attach(thread, arguments[0], strcmp(arguments[1], "true") == 0, arguments[2], out);
}

/* A newer tool asks which version of the protocol it may use. */
static bool get_version(Thread *thread, const char *const *arguments, Buffer *out)
{
    buffer_printf(out, "1");
    return true;
}

static const struct {
    char name[16];
    Operation *perform;
} operations[] = {
    {"agentProperties", agent_properties},
    {"datadump", data_dump},
    {"dumpheap", dump_heap},
    {"getversion", get_version},
    {"inspectheap", inspect_heap},
    {"jcmd", diagnostic_commands},
    {"load", load_agent},
    {"printflag", print_flag},
    {"properties", system_properties},
    {"setflag", set_flag},
    {"threaddump", thread_dump},
};

bool attach_perform(Thread *thread, const AttachRequest *request, Buffer *reply)
{
    size_t i = 0;
    while (i < COUNT_OF(operations) && strcmp(operations[i].name, request->operation) != 0)
        i++;
    if (i == COUNT_OF(operations))
        return fail_with(reply, "Operation %s not recognized!", request->operation);
    bool succeeded = operations[i].perform(thread, request->arguments, reply);
    assert(!succeeded || !thread->exception);
    if (thread->exception)
        throwable_describe(reply, thread->exception);
    thread->exception = NULL;
    return succeeded;
}
