/* management_agent.c: the JDK's own agent, which serves JMX as the com.sun.management properties ask. */
#include "cjvm/natives.h"
#include "cjvm/natives/builtin.h"

bool module_provide(Thread *thread, const char *name)
{
    Object *module_name = string_from_utf8(thread, name);
    if (module_name)
        CALL(thread, "jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
             OBJECT_VALUE(module_name));
    return !thread->exception;
}

bool management_agent_start(Thread *thread)
{
    if (options_have_properties(&options, "com.sun.management") &&
        module_provide(thread, "jdk.management.agent"))
        CALL(thread, "jdk/internal/agent/Agent", "startAgent", "()V");
    return !thread->exception;
}

static bool put_property(Thread *thread, const Slot *args, const char *key, const char *value)
{
    Object *texts =
        string_array_new(thread, (const char *[]){key, value ? value : ""}, 2, string_from_platform);
    if (texts)
        CALL(thread, "java/util/Properties", "setProperty",
             "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;", OBJECT_VALUE(arg_object(args, 0)),
             OBJECT_VALUE(array_load_ref(texts, 0)), OBJECT_VALUE(array_load_ref(texts, 1)));
    return !thread->exception;
}

/* Only a tool that attaches reads these. */
static Value init_agent_properties(Thread *thread, Slot *args)
{
    AUTO_FREE char *arguments = options_join_arguments(&options);
    bool filled =
        put_property(thread, args, "sun.java.command", options_property(&options, "sun.java.command")) &&
        put_property(thread, args, "sun.jvm.args", arguments) &&
        put_property(thread, args, "sun.jvm.flags", "");
    return OBJECT_VALUE(filled ? arg_object(args, 0) : NULL);
}

const BuiltinClass management_agent_builtins[] = {
    {"jdk/internal/vm/VMSupport", METHODS({"initAgentProperties", NULL, init_agent_properties})},
    {0},
};
