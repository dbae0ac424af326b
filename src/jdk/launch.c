/* launch.c: what booting and launching must know about each JDK. */
#include "guard.h"

#include "cjvm/jdk/run_state.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

#define REFLECTION_FACTORY "jdk/internal/reflect/ReflectionFactory"

static bool read_static(const Class *cls, const char *name, int *value)
{
    const Field *field = class_declared_field(cls, symbol_of(name), NULL);
    if (field)
        *value = value_load(class_mirror(cls), field->offset, field->descriptor->text[0]).i;
    return field;
}

MainForm jdk_main_form(void)
{
    const Class *helper = class_find_loaded(vm->boot_loader, symbol_of("sun/launcher/LauncherHelper"));
    int type = 0, is_static = true, no_arguments = false;
    if (read_static(helper, "mainType", &type)) /* 21 */
        return (MainForm){.is_static = !(type & 2), .takes_arguments = !(type & 1)};
    read_static(helper, "isStaticMain", &is_static); /* 25 */
    read_static(helper, "noArgMain", &no_arguments);
    return (MainForm){.is_static = is_static, .takes_arguments = !no_arguments};
}

const char *jdk_source_launcher(Thread *thread)
{
    Object *loader =
        CALL(thread, "jdk/internal/loader/ClassLoaders", "appClassLoader", "()Ljava/lang/ClassLoader;").l;
    if (!loader)
        return NULL;
    Loader *application = loader_of(loader);
    if (class_try_load(thread, application, symbol_of("com/sun/tools/javac/launcher/SourceLauncher")))
        return "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher";
    thread->exception = NULL;
    if (class_try_load(thread, application, symbol_of("com/sun/tools/javac/launcher/Main")))
        return "jdk.compiler/com.sun.tools.javac.launcher.Main";
    thread->exception = NULL;
    return NULL;
}

/* That launcher passes no -g on, but adds it for a debugger. If it stops doing so, locals only lose their
 * names. */
const char *jdk_argument_for_local_names(const Thread *thread)
{
    StackWalk walk = stack_walk_start(thread);
    stack_walk_next(&walk);
    return walk.method && text_starts_with(walk.method->owner->name->text, "com/sun/tools/javac/launcher/")
               ? "-Xrunjdwp:"
               : NULL;
}

/* The initialisers of these classes read a property for debugging or tuning, and many other classes need
 * them. Running them during the boot lets a snapshot hold those others initialised. A cold boot runs them
 * too, so that the two kinds of start cannot differ. */
static bool initialize_switches(Thread *thread)
{
    static const char names[][40] = {"java/util/Locale",          "java/lang/ThreadLocal",
                                     "java/util/ResourceBundle",  "java/util/Tripwire",
                                     "java/util/stream/Tripwire", REFLECTION_FACTORY};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!class_initialize_boot(thread, names[i]))
            return false;
    const Class *factory = class_find_loaded(vm->boot_loader, symbol_of(REFLECTION_FACTORY));
    Method *configure = class_declared_method(factory, symbol_of("config"), NULL);
    if (configure || (configure = class_declared_method(factory, symbol_of("checkInitted"), NULL)))
        call_method(thread, configure, NULL);
    return !thread->exception;
}

/* JDK 25's PrimitiveClassDescImpl and ConstantDescs need each other, and only the second may go first. On
 * java the first lambda sees to that, but the VM's own lambdas use neither. */
static bool enter_cycle(Thread *thread)
{
    if (!class_try_load(thread, vm->boot_loader, symbol_of("jdk/internal/constant/PrimitiveClassDescImpl")))
        return !thread->exception;
    return class_initialize_boot(thread, "java/lang/constant/ConstantDescs");
}

/* JDK 25 pins the continuation to poll a ReferenceQueue, which java does as it boots. Left until later, the
 * initialiser could overflow a deep stack, and no queue or WeakHashMap would work again. */
static bool prepare_pinning(Thread *thread)
{
    const Class *support =
        class_try_load(thread, vm->boot_loader, symbol_of("jdk/internal/vm/ContinuationSupport"));
    if (!support || !class_declared_method(support, symbol_of("pinIfSupported"), NULL))
        return !thread->exception;
    return class_initialize_boot(thread, "jdk/internal/vm/Continuation");
}

void jdk_prepare_for_agents(Thread *thread)
{
    stand_in_is_on(thread, STAND_IN_short_cut);
    stand_in_is_on(thread, STAND_IN_accessors);
    stand_ins_load_bases(thread);
}

bool jdk_finish_boot(Thread *thread)
{
    if (options.agents.count)
        stand_ins_load_bases(thread);
    return initialize_switches(thread) && enter_cycle(thread) && prepare_pinning(thread);
}
