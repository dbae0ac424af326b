/* boot_layer.c: gives a run from a snapshot the modules that its options ask for.
 *
 * classlib's BootLayer changes the set of modules. The rest of the options only add to a finished graph, and
 * the library's own ModuleBootstrap applies them. */
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

#define BOOT_LAYER "jdk/internal/module/BootLayer"
#define MODULE_BOOTSTRAP "jdk/internal/module/ModuleBootstrap"

bool jdk_prepare_boot_layer(Thread *thread)
{
    /* Its initialiser runs again, so its constants must not be built into the snapshot's hot code. */
    const Class *bootstrap = class_find_loaded(vm->boot_loader, SYMBOL(MODULE_BOOTSTRAP));
    for (uint32_t i = 0; i < bootstrap->field_count; i++)
        bootstrap->fields[i].traits |= TRAIT_VARIES;
    bool suits =
        stand_in_is_on(thread, STAND_IN_boot_layer) && CALL(thread, BOOT_LAYER, "suitsImage", "()Z").i;
    thread->exception = NULL;
    return suits;
}

/* Calls a method of ModuleBootstrap, unless an earlier one has thrown. A descriptor may follow its name. */
static Object *bootstrap_step(Thread *thread, const char *name, Object *argument)
{
    if (thread->exception)
        return NULL;
    const Class *bootstrap = class_find_loaded(vm->boot_loader, SYMBOL(MODULE_BOOTSTRAP));
    const char *descriptor = strchrnul(name, '(');
    Method *method = class_declared_method(bootstrap, symbol_intern(name, (size_t)(descriptor - name)),
                                           *descriptor ? symbol_of(descriptor) : NULL);
    return call_method(thread, method, &OBJECT_VALUE(argument)).l;
}

static Object *boot_layer(Thread *thread)
{
    return thread->exception ? NULL
                             : CALL(thread, "java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;").l;
}

static void apply_options(Thread *thread)
{
    bool concerns_natives = options_have_properties(&options, "jdk.module.enable.native.") ||
                            options_have_properties(&options, "jdk.module.illegal.native.");
    if (concerns_natives)
        bootstrap_step(thread, "<clinit>", NULL);
    Object *added = NULL;
    if (options_have_properties(&options, "jdk.module.addmods.") ||
        options_have_properties(&options, "jdk.module.path") ||
        options_have_properties(&options, "jdk.module.main")) {
        Object *roots = bootstrap_step(thread, "addModules", NULL);
        added = roots ? CALL(thread, BOOT_LAYER, "rebuild",
                             "(Ljava/util/Set;)Ljava/lang/module/Configuration;", OBJECT_VALUE(roots))
                            .l
                      : NULL;
    }
    concerns_natives |= added != NULL;
    if (added)
        bootstrap_step(thread, "checkIncubatingStatus", added);
    if (options_have_properties(&options, "jdk.module.addreads."))
        bootstrap_step(thread, "addExtraReads", boot_layer(thread));
    if (options_have_properties(&options, "jdk.module.addexports.") ||
        options_have_properties(&options, "jdk.module.addopens."))
        bootstrap_step(thread, "addExtraExportsAndOpens", boot_layer(thread));
    if (concerns_natives)
        bootstrap_step(thread, "addEnableNativeAccess(Ljava/lang/ModuleLayer;)V", boot_layer(thread));
}

bool jdk_replay_module_options(Thread *thread)
{
    apply_options(thread);
    if (!thread->exception)
        return true;
    Object *exception = thread->exception;
    ROOT(thread, exception);
    thread->exception = NULL;
    Object *message = string_from_utf8(thread, "Error occurred during initialization of boot layer");
    if (message)
        CALL(thread, "java/lang/System", "logInitException", "(ZZLjava/lang/String;Ljava/lang/Throwable;)V",
             INT_VALUE(false), INT_VALUE(false), OBJECT_VALUE(message), OBJECT_VALUE(exception));
    return false;
}
