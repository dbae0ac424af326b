/* library.c: boots the class library.
 *
 * Its first classes depend on each other in circles: a Thread needs a String for its name, and nearly
 * any code may ask for the current Thread. So the VM initialises them in the one order that the library
 * is written for. Then System's three phases do the rest, in Java. */
#include "steps.h"

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/thread.h"
#include "cjvm/tools.h"

static void set_static(Class *cls, const char *name, Value value)
{
    const Field *field = class_declared_field(cls, symbol_of(name), NULL);
    value_store(class_mirror(cls), field->offset, field->descriptor->text[0], value);
}

/* UnsafeConstants sets its fields to zero, and expects the VM to overwrite them before they are read. */
static bool describe_machine(Thread *thread)
{
    Class *constants = class_initialize_boot(thread, "jdk/internal/misc/UnsafeConstants");
    if (!constants)
        return false;
    set_static(constants, "ADDRESS_SIZE0", INT_VALUE(sizeof(void *)));
    set_static(constants, "PAGE_SIZE", INT_VALUE(os_page_size()));
    set_static(constants, "BIG_ENDIAN", INT_VALUE(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
    set_static(constants, "UNALIGNED_ACCESS", INT_VALUE(true));
    return true;
}

/* The properties, the standard streams and the signals that end a program. */
static bool start_system(Thread *thread)
{
    jvmti_start_early(thread);
    CALL(thread, "java/lang/System", "initPhase1", "()V");
    return !thread->exception;
}

/* Until this is done only java.base can be loaded. It prints its own errors. */
static bool start_modules(Thread *thread)
{
    jdk_check_members();
    Value status =
        CALL(thread, "java/lang/System", "initPhase2", "(ZZ)I", INT_VALUE(false), INT_VALUE(false));
    return !thread->exception && status.i == 0;
}

/* The security manager and the system class loader. */
static bool start_loaders(Thread *thread)
{
    jvmti_start(thread);
    CALL(thread, "java/lang/System", "initPhase3", "()V");
    return !thread->exception;
}

bool library_boot(Thread *thread, char **error)
{
    interpreter_prepare();
    if (!stand_ins_check_options(error) || !boot_path_open(error) || !metaspace_bootstrap(thread) ||
        !natives_open(error))
        return false;
    return describe_machine(thread) && class_initialize_boot(thread, "java/lang/String") &&
           class_initialize_boot(thread, "java/lang/System") &&
           class_initialize_boot(thread, "java/lang/Class") &&
           class_initialize_boot(thread, "java/lang/ThreadGroup") && thread_create_main(thread) &&
           class_initialize_boot(thread, "java/lang/Module") &&
           class_initialize_boot(thread, "java/lang/reflect/Method") &&
           class_initialize_boot(thread, "java/lang/ref/Finalizer") && start_system(thread) &&
           exceptions_prepare(thread) && class_initialize_boot(thread, "java/lang/invoke/MethodHandle") &&
           class_initialize_boot(thread, "java/lang/invoke/MemberName") &&
           class_initialize_boot(thread, "java/lang/invoke/MethodHandleNatives") && start_modules(thread) &&
           jdk_finish_boot(thread) && start_loaders(thread);
}
