/* agents.c: finding the libraries of agents, and calling their entry points.
 *
 * A Java agent is the JDK's library `instrument`, with the agent's jar as its argument. */
#include "cjvm/natives/native_code.h"
#include "environment.h"

#include "cjvm/runtime/options.h"
#include "cjvm/tools.h"

#include <dlfcn.h>
#include <unistd.h>

typedef jint EntryPoint(JavaVM *java_vm, char *arguments, void *reserved);

typedef struct Agent {
    void *library;
    char *arguments;         /* The agent may keep them. */
    _Atomic bool has_failed; /* Its library stays loaded, because it may have left callbacks. */
    _Atomic(struct Agent *) next;
} Agent;

static _Atomic(Agent *) agents; /* In the order of their loading. */

/* A name is looked for among the JDK's libraries, and then where the dynamic linker looks. */
static void *library_open(const char *library, bool is_path)
{
    if (is_path)
        return dlopen(library, RTLD_LAZY);
    AUTO_FREE char *path = checked_format("%s/lib/lib%s.so", options.java_home, library);
    AUTO_FREE char *file = checked_format("lib%s.so", library);
    return dlopen(access(path, F_OK) == 0 ? path : file, RTLD_LAZY);
}

/* Before its entry point runs, which may already need its native methods. */
static Agent *agent_add(Thread *thread, void *library, const char *arguments)
{
    Agent *agent = checked_calloc(1, sizeof *agent);
    agent->library = library;
    agent->arguments = give_text(arguments);
    settings_change_begin(thread);
    _Atomic(Agent *) *link = &agents;
    while (*link)
        link = &(*link)->next;
    *link = agent;
    life_await_end();
    settings_change_end(thread);
    return agent;
}

void *agents_find_native(const Method *method)
{
    void *function = NULL;
    for (const Agent *agent = agents; agent && !function; agent = agent->next)
        function = native_lookup_in(agent->library, method);
    return function;
}

void agents_unload(Thread *thread)
{
    for (const Agent *agent = agents; agent; agent = agent->next) {
        void (*on_unload)(JavaVM *) = dlsym(agent->library, "Agent_OnUnload");
        if (!on_unload || agent->has_failed)
            continue;
        Outcall call = outcall_begin(thread);
        thread_leave_vm(thread);
        on_unload(jni_java_vm());
        outcall_end(thread, call);
    }
}

/* ---- At start-up ---- */

/* Returns NULL, or a malloc'd message. */
static char *load(const char *library, bool is_path, const char *arguments)
{
    void *opened = library_open(library, is_path);
    if (!opened)
        return checked_format("Could not find agent library %s %s, with error: %s", library,
                              is_path ? "in absolute path" : "on the library path", dlerror());
    EntryPoint *on_load = dlsym(opened, "Agent_OnLoad");
    if (!on_load)
        return checked_format("Could not find Agent_OnLoad function in the agent library: %s", library);
    if (!arguments && strcmp(library, "instrument") == 0) /* It does not expect NULL. */
        arguments = "";
    if (on_load(jni_java_vm(), agent_add(NULL, opened, arguments)->arguments, NULL) != JNI_OK)
        return checked_format("agent library failed to init: %s", library);
    return NULL;
}

static char *load_from_option(const char *option)
{
    bool is_run = text_starts_with(option, "-Xrun");
    const char *value = is_run ? option + strlen("-Xrun") : strchr(option, ':') + 1;
    if (text_starts_with(option, "-javaagent:"))
        return load("instrument", false, value);
    const char *end = strchrnul(value, is_run ? ':' : '=');
    AUTO_FREE char *library = checked_format("%.*s", (int)(end - value), value);
    return load(library, text_starts_with(option, "-agentpath:"), *end ? end + 1 : NULL);
}

bool agents_load(char **error)
{
    if (!options.agents.count)
        return true;
    phase_set_onload(true);
    for (size_t i = 0; i < options.agents.count; i++)
        if ((*error = load_from_option(options.agents.items[i])))
            return false;
    phase_set_onload(false);
    return true;
}

/* ---- Later ---- */

static bool refuse(Buffer *answer, const char *library, const char *reason)
{
    buffer_printf(answer, "%s was not loaded.\n%s\n", library, reason);
    return false;
}

bool agent_attach(Thread *thread, const char *library, bool is_path, const char *arguments, Buffer *answer)
{
    if (!options.late_agents)
        return refuse(answer, library,
                      "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading.");
    if (!phase_is(NULL, IN_LIVE))
        return refuse(answer, library, "Dynamic agent loading is only permitted in the live phase.");
    if (!is_path && strcmp(library, "instrument") == 0 && !module_provide(thread, "java.instrument"))
        return false;
    thread_leave_vm(thread);
    void *opened = library_open(library, is_path);
    AUTO_FREE char *problem = opened ? NULL : give_text(dlerror());
    thread_enter_vm(thread);
    if (!opened)
        return refuse(answer, library, problem);
    EntryPoint *on_attach = dlsym(opened, "Agent_OnAttach");
    if (!on_attach) {
        buffer_printf(answer, "Agent_OnAttach is not available in %s\n", library);
        dlclose(opened);
        return false;
    }
    Agent *agent = agent_add(thread, opened, arguments);
    Outcall call = outcall_begin(thread);
    thread_leave_vm(thread);
    jint result = on_attach(jni_java_vm(), agent->arguments, NULL);
    outcall_end(thread, call);
    thread->exception = NULL;
    agent->has_failed = result != JNI_OK;
    buffer_printf(answer, "return code: %d\n", result);
    return true;
}

/* libinstrument asks this from JDK 21 on, where java warns of each agent that comes late. */
EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void)
{
    return false;
}
