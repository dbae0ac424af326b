/* agents.c: starting Java agents, and showing them each class as it is loaded.
 *
 * An agent may change a class then, but not afterwards. */
#include "agents.h"
#include "../jdk/jdk.h"
#include "builtin.h"

#include "cjvm/metaspace/modules.h"
#include "cjvm/natives.h"

#include <strings.h>

/* The agents whose transformers this thread is in. They do not see the classes that they themselves need. */
typedef struct Visit {
    const Agent *agent;
    const struct Visit *outer;
} Visit;

static _Atomic(Agent *) agents;
static _Thread_local const Visit *visits;

/* Tells the class library that libinstrument is part of the VM. */
EXPORT jint JNI_OnLoad_instrument(JavaVM *java_vm, void *reserved)
{
    return JNI_VERSION_1_8;
}

/* ---- Transforming ---- */

static bool is_visiting(const Agent *agent)
{
    for (const Visit *visit = visits; visit; visit = visit->outer)
        if (visit->agent == agent)
            return true;
    return false;
}

static Object *module_of_definition(const ClassDefinition *definition)
{
    const Package *package =
        definition->name ? package_find_for_class(definition->loader, definition->name) : NULL;
    return package && package->module->name ? module_object(package->module) : NULL;
}

/* The agent's version of the class file, or NULL. */
static Object *agent_transform(Thread *thread, const Agent *agent, bool capable,
                               const ClassDefinition *definition)
{
    Object *name = string_from_utf8(thread, definition->name ? definition->name->text : NULL);
    ROOT(thread, name);
    Object *bytes = thread->exception ? NULL : byte_array_of(thread, definition->bytes, definition->size);
    if (!bytes)
        return NULL;
    return CALL(thread, INSTRUMENTATION, "transform",
                "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;"
                "Ljava/security/ProtectionDomain;[BZ)[B",
                OBJECT_VALUE(ref_decode(*agent->instrumentation)),
                OBJECT_VALUE(module_of_definition(definition)),
                OBJECT_VALUE(loader_object(definition->loader)), OBJECT_VALUE(name), OBJECT_VALUE(NULL),
                OBJECT_VALUE(definition->protection_domain), OBJECT_VALUE(bytes), INT_VALUE(capable))
        .l;
}

static void agent_visit(Thread *thread, const Agent *agent, bool capable, ClassDefinition *definition,
                        Buffer *storage)
{
    Visit visit = {agent, visits};
    visits = &visit;
    const Object *changed = agent_transform(thread, agent, capable, definition);
    if (changed) {
        storage->size = 0;
        buffer_append(storage, ELEMENTS(uint8_t, changed), (size_t)array_length(changed));
        definition->bytes = (const uint8_t *)storage->data;
        definition->size = storage->size;
        /* The new code may call the agent's classes, so its module must read theirs. */
        Object *module = module_of_definition(definition);
        if (module)
            CALL(thread, "jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V",
                 OBJECT_VALUE(module));
    }
    thread->exception = NULL; /* A transformer that fails changes nothing. */
    visits = visit.outer;
}

/* A ClassTransformer, in the order that java.lang.instrument specifies. */
static void transform_class(Thread *thread, ClassDefinition *definition, Buffer *storage)
{
    for (int capable = 0; capable <= 1; capable++)
        for (const Agent *agent = agents; agent; agent = agent->next)
            if (agent->has_transformers[capable] && !is_visiting(agent))
                agent_visit(thread, agent, capable, definition, storage);
}

/* ---- Starting agents ---- */

static bool manifest_says(const Manifest *manifest, const char *name)
{
    const char *value = manifest_value(manifest, name);
    return value && strncasecmp(value + strspn(value, " "), "true", strlen("true")) == 0;
}

static bool read_agent_manifest(const char *path, Manifest *manifest)
{
    Jar *jar = jar_open(path);
    if (!jar)
        return false;
    bool found = jar_read_manifest(jar, manifest) && manifest->file.size;
    jar_close(jar);
    return found;
}

/* Appends ":path" for each element of Boot-Class-Path. They are URI paths, relative to the agent's jar. */
static void list_boot_class_path(const char *jar_path, const Manifest *manifest, Buffer *paths)
{
    const char *value = manifest_value(manifest, "Boot-Class-Path");
    AUTO_FREE char *folder = value ? realpath(jar_path, NULL) : NULL;
    if (!folder)
        return;
    *strrchr(folder, '/') = '\0';
    AUTO_FREE char *list = checked_format("%s", value);
    char *rest;
    for (char *path = strtok_r(list, " ", &rest); path; path = strtok_r(NULL, " ", &rest))
        if (url_path_decode(path))
            buffer_printf(paths, ":%s%s%s", *path == '/' ? "" : folder, *path == '/' ? "" : "/", path);
}

/* Adds an agent, with no Instrumentation yet, to the end of the list. */
static Agent *agent_add(const Manifest *manifest)
{
    Agent *agent = checked_calloc(1, sizeof *agent);
    agent->can_retransform = manifest_says(manifest, "Can-Retransform-Classes");
    agent->instrumentation = loader_new_handle(vm->boot_loader, NULL);
    _Atomic(Agent *) *link = &agents;
    for (Agent *last = NULL; !atomic_compare_exchange_strong(link, &last, agent); last = NULL)
        link = &last->next;
    class_transformer = transform_class;
    return agent;
}

/* Makes the Instrumentation, and calls one of its two methods that start an agent's class. */
static bool agent_start(Thread *thread, const Manifest *manifest, const char *class_name,
                        NamedMethod *starter, const char *arguments)
{
    Agent *agent = agent_add(manifest);
    Object *instrumentation =
        jdk_new_instrumentation(thread, agent, manifest_says(manifest, "Can-Redefine-Classes"));
    *agent->instrumentation = ref_encode(instrumentation);
    class_name += strspn(class_name, " \t");
    AUTO_FREE char *trimmed = checked_format("%.*s", (int)strcspn(class_name, " \t"), class_name);
    Object *name = instrumentation ? string_from_utf8(thread, trimmed) : NULL;
    ROOT(thread, name);
    Object *text = name && arguments ? string_from_platform(thread, arguments) : NULL;
    if (!thread->exception)
        call_named(thread, starter,
                   (Value[]){OBJECT_VALUE(ref_decode(*agent->instrumentation)), OBJECT_VALUE(name),
                             OBJECT_VALUE(text)});
    return !thread->exception;
}

bool agents_append_to_class_path(Thread *thread, Object *path)
{
    ROOT(thread, path);
    Object *loader = system_class_loader(thread);
    if (!loader)
        return false;
    Method *append = class_find_method(class_of(loader), SYMBOL("appendToClassPathForInstrumentation"),
                                       SYMBOL("(Ljava/lang/String;)V"));
    if (!append || append->flags & ACC_STATIC)
        return THROW(thread, UnsupportedOperationException,
                     "The system class loader has no appendToClassPathForInstrumentation");
    call_method(thread, append, (Value[]){OBJECT_VALUE(loader), OBJECT_VALUE(path)});
    return !thread->exception;
}

/* The jar of "jar" or "jar=arguments". */
static char *jar_of_option(const char *option)
{
    return checked_format("%.*s", (int)strcspn(option, "="), option);
}

bool agents_check(const TextList *given, Buffer *boot_class_path, char **error)
{
    for (size_t i = 0; i < given->count; i++) {
        AUTO_FREE char *path = jar_of_option(given->items[i]);
        AUTO_MANIFEST manifest = {0};
        if (!read_agent_manifest(path, &manifest)) {
            *error = checked_format("Error opening zip file or JAR manifest missing : %s", path);
            return false;
        }
        if (!manifest_value(&manifest, "Premain-Class")) {
            *error = checked_format("Failed to find Premain-Class manifest attribute in %s", path);
            return false;
        }
        list_boot_class_path(path, &manifest, boot_class_path);
    }
    return true;
}

bool agents_start(Thread *thread)
{
    static NamedMethod premain = {INSTRUMENTATION, "loadClassAndCallPremain",
                                  "(Ljava/lang/String;Ljava/lang/String;)V", NULL};
    for (size_t i = 0; i < options.agents.count; i++) {
        AUTO_FREE char *path = jar_of_option(options.agents.items[i]);
        Object *string = string_from_platform(thread, path);
        if (!string || !agents_append_to_class_path(thread, string))
            return false;
        AUTO_MANIFEST manifest = {0};
        const char *class_name =
            read_agent_manifest(path, &manifest) ? manifest_value(&manifest, "Premain-Class") : NULL;
        if (!class_name)
            return THROW(thread, InternalError, "The agent %s has changed", path);
        const char *equals = strchr(options.agents.items[i], '=');
        if (!agent_start(thread, &manifest, class_name, &premain, equals ? equals + 1 : NULL))
            return false;
    }
    return management_agent_start(thread);
}

/* The launcher calls this for a jar with a Launcher-Agent-Class. */
static Value load_agent(Thread *thread, Slot *args)
{
    static NamedMethod agentmain = {INSTRUMENTATION, "loadClassAndCallAgentmain",
                                    "(Ljava/lang/String;Ljava/lang/String;)V", NULL};
    AUTO_FREE char *path = arg_text(args, 0);
    AUTO_MANIFEST manifest = {0};
    const char *class_name =
        read_agent_manifest(path, &manifest) ? manifest_value(&manifest, "Launcher-Agent-Class") : NULL;
    if (!class_name) {
        THROW(thread, InternalError, "No Launcher-Agent-Class in %s", path);
        return VOID_VALUE;
    }
    AUTO_BUFFER paths = {0};
    list_boot_class_path(path, &manifest, &paths);
    boot_path_append(paths.data);
    agent_start(thread, &manifest, class_name, &agentmain, "");
    return VOID_VALUE;
}

const BuiltinClass agents_builtins[] = {
    {INSTRUMENTATION, METHODS({"loadAgent0", NULL, load_agent})},
    {0},
};
