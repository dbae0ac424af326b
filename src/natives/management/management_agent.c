/* management_agent.c: the JDK's own agent, which serves JMX as the com.sun.management properties ask. */
#include "../agents.h"
#include "../builtin.h"

#include "cjvm/runtime/options.h"

static bool is_wanted(void)
{
    for (size_t i = 0; i < options.property_count; i++)
        if (text_starts_with(options.properties[i].key, "com.sun.management"))
            return true;
    return false;
}

bool management_agent_start(Thread *thread)
{
    if (!is_wanted())
        return true;
    Object *module_name = string_from_utf8(thread, "jdk.management.agent");
    if (module_name)
        CALL(thread, "jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
             OBJECT_VALUE(module_name));
    if (!thread->exception)
        CALL(thread, "jdk/internal/agent/Agent", "startAgent", "()V");
    return !thread->exception;
}

/* The VM adds nothing to the agent's properties, which only a tool that attaches could read. */
static Value init_agent_properties(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(arg_object(args, 0));
}

const BuiltinClass management_agent_builtins[] = {
    {"jdk/internal/vm/VMSupport", METHODS({"initAgentProperties", NULL, init_agent_properties})},
    {0},
};
