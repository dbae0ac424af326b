/* modules.c: listing modules, and adding to their graph. The class library makes each change, so that its own
 * copy of the graph follows. */
#include "environment.h"

#include "cjvm/metaspace/modules.h"

#define MODULES "jdk/internal/module/Modules"

#define MODULE_ARGUMENT(object, reference) \
    REQUIRE_POINTER(reference); \
    Object *object = instance_argument(reference, SYMBOL(JAVA_LANG(Module))); \
    REQUIRE(object, INVALID_MODULE)

static void list_modules(Thread *thread, Buffer *list, const Loader *loader)
{
    if (loader->unnamed_module->loader != loader) /* It only keeps a hidden class. */
        return;
    const Object *class_loader = loader_object(loader);
    Object *unnamed =
        class_loader ? class_loader_unnamed_module(class_loader) : module_object(loader->unnamed_module);
    if (unnamed)
        list_local(thread, list, unnamed);
    const Module *module;
    for (uint32_t cursor = 0; (module = table_next(&loader->modules, &cursor));)
        if (module_object(module))
            list_local(thread, list, module_object(module));
}

static jvmtiError get_all_modules(jvmtiEnv *env, jint *count, jobject **modules)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(count && modules);
    Buffer list = {0};
    safepoint_begin(thread);
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        list_modules(thread, &list, loader);
    safepoint_end(thread);
    GIVE_ARRAY(list, count, modules);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_named_module(jvmtiEnv *env, jobject loader, const char *name, jobject *module)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(name && module);
    REQUIRE(!loader || instance_argument(loader, SYMBOL(JAVA_LANG(ClassLoader))), ILLEGAL_ARGUMENT);
    const Package *package = package_find(loader_of(jni_object(loader)), name, strlen(name));
    *module = package && package->module->name ? local_new(thread, module_object(package->module)) : NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError is_modifiable_module(jvmtiEnv *env, jobject reference, jboolean *result)
{
    JVMTI_ENTER(env, IN_LIVE);
    MODULE_ARGUMENT(module, reference);
    REQUIRE_POINTER(result);
    *result = true;
    return JVMTI_ERROR_NONE;
}

/* ---- Changes ---- */

static jvmtiError outcome(Thread *thread)
{
    if (!thread->exception)
        return JVMTI_ERROR_NONE;
    return exception_is(thread, JAVA_LANG(IllegalArgumentException)) ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                                                                     : JVMTI_ERROR_INTERNAL;
}

static jvmtiError add_module_reads(jvmtiEnv *env, jobject from, jobject to)
{
    JVMTI_ENTER(env, IN_LIVE);
    MODULE_ARGUMENT(module, from);
    MODULE_ARGUMENT(target, to);
    CALL(thread, MODULES, "addReads", "(Ljava/lang/Module;Ljava/lang/Module;)V", OBJECT_VALUE(module),
         OBJECT_VALUE(target));
    return outcome(thread);
}

#define PACKAGE_CHANGE(name) \
    { \
        MODULES, name, "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", NULL \
    }

static jvmtiError change_package(jvmtiEnv *env, NamedMethod *change, jobject from, const char *package,
                                 jobject to)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_POINTER(package);
    Object *name = string_from_utf8(thread, package);
    REQUIRE(name, OUT_OF_MEMORY);
    MODULE_ARGUMENT(module, from);
    MODULE_ARGUMENT(target, to);
    call_named(thread, change, (Value[]){OBJECT_VALUE(module), OBJECT_VALUE(name), OBJECT_VALUE(target)});
    return outcome(thread);
}

static jvmtiError add_module_exports(jvmtiEnv *env, jobject from, const char *package, jobject to)
{
    static NamedMethod add_exports = PACKAGE_CHANGE("addExports");
    return change_package(env, &add_exports, from, package, to);
}

static jvmtiError add_module_opens(jvmtiEnv *env, jobject from, const char *package, jobject to)
{
    static NamedMethod add_opens = PACKAGE_CHANGE("addOpens");
    return change_package(env, &add_opens, from, package, to);
}

static jvmtiError add_module_uses(jvmtiEnv *env, jobject reference, jclass service)
{
    JVMTI_ENTER(env, IN_LIVE);
    MODULE_ARGUMENT(module, reference);
    REQUIRE_POINTER(service);
    REQUIRE(class_argument(service), INVALID_CLASS);
    CALL(thread, MODULES, "addUses", "(Ljava/lang/Module;Ljava/lang/Class;)V", OBJECT_VALUE(module),
         OBJECT_VALUE(jni_object(service)));
    return outcome(thread);
}

static jvmtiError add_module_provides(jvmtiEnv *env, jobject reference, jclass service, jclass provider)
{
    JVMTI_ENTER(env, IN_LIVE);
    MODULE_ARGUMENT(module, reference);
    REQUIRE_POINTER(service && provider);
    REQUIRE(class_argument(service) && class_argument(provider), INVALID_CLASS);
    CALL(thread, MODULES, "addProvides", "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V",
         OBJECT_VALUE(module), OBJECT_VALUE(jni_object(service)), OBJECT_VALUE(jni_object(provider)));
    return outcome(thread);
}

/* It is noted first, because the classes that this loads may be transformed too. */
void module_let_read_agents(Thread *thread, const Module *module)
{
    static ObjectMap done;
    Object *object = module->name && phase_is(NULL, IN_START_OR_LIVE) ? module_object(module) : NULL;
    if (!object || object_map_set(&done, object, true))
        return;
    CALL(thread, MODULES, "transformedByAgent", "(Ljava/lang/Module;)V", OBJECT_VALUE(object));
    thread->exception = NULL;
}

void jvmti_install_modules(Offer *offer)
{
    offer->functions.GetAllModules = get_all_modules;
    offer->functions.GetNamedModule = get_named_module;
    offer->functions.IsModifiableModule = is_modifiable_module;
    offer->functions.AddModuleReads = add_module_reads;
    offer->functions.AddModuleExports = add_module_exports;
    offer->functions.AddModuleOpens = add_module_opens;
    offer->functions.AddModuleUses = add_module_uses;
    offer->functions.AddModuleProvides = add_module_provides;
}
