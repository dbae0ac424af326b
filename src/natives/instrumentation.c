/* instrumentation.c: Java agents, and the natives of sun.instrument.InstrumentationImpl.
 *
 * The JDK's libinstrument is written against JVMTI, so this takes its place. An agent may change a class
 * as it is loaded, but not afterwards. */
#include "native_code.h"

#include "cjvm/metaspace/modules.h"
#include "cjvm/natives.h"
#include "cjvm/runtime/options.h"

#include <strings.h>

#define INSTRUMENTATION "sun/instrument/InstrumentationImpl"

/* What the natives know as `long nativeAgent`. */
typedef struct Agent {
    Handle instrumentation;
    bool can_retransform;
    _Atomic bool has_transformers[2]; /* Ordinary, and retransformation capable. */
    _Atomic(struct Agent *) next;
} Agent;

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

/* Makes the Instrumentation, and calls one of its two methods that start an agent's class. */
static bool agent_start(Thread *thread, const Manifest *manifest, const char *class_name,
                        NamedMethod *starter, const char *arguments)
{
    Agent *agent = checked_calloc(1, sizeof *agent);
    agent->can_retransform = manifest_says(manifest, "Can-Retransform-Classes");
    agent->instrumentation = loader_new_handle(vm->boot_loader, NULL);
    _Atomic(Agent *) *link = &agents;
    for (Agent *last = NULL; !atomic_compare_exchange_strong(link, &last, agent); last = NULL)
        link = &last->next;
    class_transformer = transform_class;

    Object *instrumentation =
        jdk_new_instrumentation(thread, (intptr_t)agent, manifest_says(manifest, "Can-Redefine-Classes"));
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

static bool append_to_class_path(Thread *thread, Object *path)
{
    ROOT(thread, path);
    Object *loader =
        CALL(thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").l;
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
        if (!string || !append_to_class_path(thread, string))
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
    return true;
}

/* The launcher calls this for a jar with a Launcher-Agent-Class. */
static Value load_agent(Thread *thread, Slot *args)
{
    static NamedMethod agentmain = {INSTRUMENTATION, "loadClassAndCallAgentmain",
                                    "(Ljava/lang/String;Ljava/lang/String;)V", NULL};
    AUTO_FREE char *path = string_to_utf8(arg_object(args, 0));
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

/* ---- The natives. Their arguments are (this, long nativeAgent, ...). ---- */

enum { AGENT = 1, FIRST = 3 };

static Agent *arg_agent(const Slot *args)
{
    return (Agent *)(intptr_t)arg_long(args, AGENT);
}

static Value set_has_transformers(Thread *thread, Slot *args)
{
    arg_agent(args)->has_transformers[false] = arg_int(args, FIRST);
    return VOID_VALUE;
}

static Value set_has_retransformable_transformers(Thread *thread, Slot *args)
{
    arg_agent(args)->has_transformers[true] = arg_int(args, FIRST);
    return VOID_VALUE;
}

static Value is_retransform_supported(Thread *thread, Slot *args)
{
    return INT_VALUE(arg_agent(args)->can_retransform);
}

static Value is_modifiable_class(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, FIRST);
    return INT_VALUE(cls->type == 'L' && !(cls->traits & TRAIT_HIDDEN));
}

static Value refuse_redefinition(Thread *thread, Slot *args)
{
    THROW(thread, UnsupportedOperationException,
          "cjvm cannot redefine or retransform a class that is already loaded");
    return VOID_VALUE;
}

static Value get_object_size(Thread *thread, Slot *args)
{
    return LONG_VALUE((int64_t)object_size(arg_object(args, FIRST)));
}

static Value append_to_search(Thread *thread, Slot *args)
{
    if (arg_int(args, FIRST + 1)) {
        AUTO_FREE char *path = string_to_utf8(arg_object(args, FIRST));
        boot_path_append(path);
    } else {
        append_to_class_path(thread, arg_object(args, FIRST));
    }
    return VOID_VALUE;
}

/* ---- Lists of classes ---- */

static void list_with_arrays(Buffer *list, const Class *cls)
{
    for (; cls; cls = cls->array_class)
        buffer_append(list, &cls, sizeof cls);
}

/* The classes that a loader has initiated; or with NULL, all that there are. */
static void list_classes(Buffer *list, const Loader *initiator)
{
    if (initiator) {
        const Class *cls;
        for (uint32_t cursor = 0; (cls = table_next(&initiator->dictionary, &cursor));)
            list_with_arrays(list, cls);
    } else {
        for (const Loader *loader = vm->loaders; loader; loader = loader->next)
            for (const Class *cls = loader->classes; cls; cls = cls->next)
                if (cls->type == 'L')
                    list_with_arrays(list, cls);
    }
    for (const char *type = "ZCFDBSIJ"; *type; type++)
        list_with_arrays(list, class_of_primitive(*type)->array_class);
}

/* Allocating the array may unload classes, so the list is made again afterwards. Classes that other
 * threads load meanwhile may be left out. */
static Object *class_array(Thread *thread, const Loader *initiator)
{
    for (Object *array = NULL;;) {
        AUTO_BUFFER list = {0};
        list_classes(&list, initiator);
        int32_t count = (int32_t)(list.size / sizeof(Class *));
        if (array && array_length(array) <= count) {
            const Class **oldest = (const Class **)list.data + count - array_length(array);
            for (int32_t i = 0; i < array_length(array); i++)
                array_store_ref(array, i, class_mirror(oldest[i]));
            return array;
        }
        if (!(array = array_new(thread, vm->known.class_array, count)))
            return NULL;
    }
}

static Value get_all_loaded_classes(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_array(thread, NULL));
}

static Value get_initiated_classes(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_array(thread, loader_of(arg_object(args, FIRST))));
}

const BuiltinClass instrumentation_builtins[] = {
    {INSTRUMENTATION,
     METHODS({"loadAgent0", NULL, load_agent}, {"setHasTransformers", NULL, set_has_transformers},
             {"setHasRetransformableTransformers", NULL, set_has_retransformable_transformers},
             {"isRetransformClassesSupported0", NULL, is_retransform_supported},
             {"isModifiableClass0", NULL, is_modifiable_class},
             {"retransformClasses0", NULL, refuse_redefinition},
             {"redefineClasses0", NULL, refuse_redefinition}, {"getObjectSize0", NULL, get_object_size},
             {"appendToClassLoaderSearch0", NULL, append_to_search},
             {"getAllLoadedClasses0", NULL, get_all_loaded_classes},
             {"getInitiatedClasses0", NULL, get_initiated_classes})},
    {0},
};
