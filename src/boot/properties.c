/* properties.c: the system properties that come from the VM. The class library adds the rest. */
#include "steps.h"

#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/natives.h"
#include "cjvm/natives/builtin.h"

/* Where java looks for JNI libraries, on Debian and elsewhere. */
#define LIBRARY_PATH \
    "/usr/java/packages/lib:/usr/lib/" CJVM_MULTIARCH "/jni:/lib/" CJVM_MULTIARCH \
    ":/usr/lib/" CJVM_MULTIARCH ":/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

static void add_default(Command *command, const char *key, const char *value)
{
    if (!options_property(&command->options, key))
        command_add_property(command, key, value);
}

/* "first:second" if there are both, else the one that there is. */
static const char *join_paths(Command *command, const char *first, const char *second)
{
    if (first && second)
        return command_own(command, checked_format("%s:%s", first, second));
    return first ? first : second;
}

void properties_complete(Command *command, bool from_snapshot)
{
    const Options *given = &command->options;
    const char *class_path = getenv("CLASSPATH");
    add_default(command, "java.home", given->java_home);
    add_default(command, "java.class.path", class_path ? class_path : "");
    add_default(command, "java.library.path", join_paths(command, getenv("LD_LIBRARY_PATH"), LIBRARY_PATH));

    const char *libraries = command_own(command, checked_format("%s/lib", given->java_home));
    command_add_property(command, "sun.boot.library.path",
                         join_paths(command, libraries, options_property(given, "sun.boot.library.path")));
    if (given->boot_append)
        command_add_property(command, "jdk.boot.class.path.append", given->boot_append);

    command_add_property(command, "java.vm.specification.name", "Java Virtual Machine Specification");
    command_add_property(command, "java.vm.specification.vendor", "Oracle Corporation");
    command_add_property(command, "java.vm.specification.version",
                         command_own(command, checked_format("%d", given->jdk_version)));
    /* Libraries choose their way by the start of the name, and parse the version as the JDK's. */
    command_add_property(command, "java.vm.name", "OpenJDK 64-Bit cjvm VM");
    command_add_property(command, "java.vm.vendor", "the cjvm authors");
    command_add_property(command, "java.vm.version",
                         command_own(command, checked_format("%s-cjvm-" CJVM_VERSION, given->jdk_release)));
    command_add_property(command, "java.vm.info",
                         from_snapshot ? "interpreted mode, sharing" : "interpreted mode");
    command_add_property(command, "jdk.debug", "release");
}

void system_set_property(Thread *thread, const char *key, const char *value)
{
    Object *texts = string_array_new(thread, (const char *[]){key, value}, 2, string_from_platform);
    if (texts)
        CALL(thread, "java/lang/System", "setProperty",
             "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
             OBJECT_VALUE(array_load_ref(texts, 0)), OBJECT_VALUE(array_load_ref(texts, 1)));
}

/* Gradle and Maven choose among a machine's JDKs by version and by vendor. With the JDK's own vendor, a home
 * could not be told from the JDK that it was made of. */
bool properties_amend(Thread *thread)
{
    if (vm_is_in_home())
        system_set_property(thread, "java.vendor", "cjvm");
    return !thread->exception;
}
