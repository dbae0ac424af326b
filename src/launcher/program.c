/* program.c: finds the main method and calls it (JVMS 5.2). */
#include "steps.h"

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/thread.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A zip file ends with its directory's end record, of 22 bytes, and a comment of less than 64 KB. */
static bool has_zip_directory(int file)
{
    enum { RECORD_SIZE = 22 };
    off_t size = lseek(file, 0, SEEK_END);
    char *bytes = size < RECORD_SIZE ? MAP_FAILED : mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    bool found = false;
    for (off_t at = size - RECORD_SIZE; !found && at >= 0 && size - at < RECORD_SIZE + 65536; at--)
        found = memcmp(bytes + at, "PK\5\6", 4) == 0;
    munmap(bytes, (size_t)size);
    return found;
}

static bool check_jar(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool valid = file >= 0 && has_zip_directory(file);
    if (file >= 0)
        close(file);
    if (!valid)
        fprintf(stderr, "Error: %s jarfile %s\n", file < 0 ? "Unable to access" : "Invalid or corrupt", path);
    return valid;
}

/* The Main-Class of a manifest that asks nothing more of the launcher, or NULL. */
static const char *plain_main_class(const Manifest *manifest)
{
    static const char requests[][28] = {
        "Launcher-Agent-Class",     "Add-Exports",   "Add-Opens", "Enable-Native-Access",
        "JavaFX-Application-Class", "JavaFX-Version"};
    bool plain = manifest->is_regular && !manifest->has_sections;
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        plain &= !manifest_value(manifest, requests[i]);
    const char *name = plain ? manifest_value(manifest, "Main-Class") : NULL;
    return name && text_is_ascii(name) && !strpbrk(name, " \t") ? name : NULL;
}

void program_inspect_jar(Command *command)
{
    Jar *jar = command->mode == LAUNCH_JAR && command->target ? jar_open(command->target) : NULL;
    if (!jar)
        return;
    AUTO_MANIFEST manifest = {0};
    const char *main_class = jar_read_manifest(jar, &manifest) ? plain_main_class(&manifest) : NULL;
    jar_close(jar);
    if (manifest_value(&manifest, "Launcher-Agent-Class"))
        command->options.share = SHARE_OFF;
    if (main_class) {
        command->mode = LAUNCH_CLASS;
        command->target = command_own(command, checked_format("%s", main_class));
    }
}

/* The JDK's LauncherHelper loads and checks the class. For the usual faults it prints why, and exits. */
static Class *load_main_class(Thread *thread, const Command *command)
{
    const char *target = command->target;
    LaunchMode mode = command->mode;
    if (mode == LAUNCH_JAR && !check_jar(target))
        return NULL;
    if (mode == LAUNCH_SOURCE && !(target = jdk_source_launcher(thread))) {
        fprintf(stderr, "Error: running a source file needs the module jdk.compiler, which %s lacks\n",
                options.java_home);
        return NULL;
    }
    Object *name = string_from_platform(thread, target);
    if (!name)
        return NULL;
    Object *mirror =
        CALL(thread, "sun/launcher/LauncherHelper", "checkAndLoadMain",
             "(ZILjava/lang/String;)Ljava/lang/Class;", INT_VALUE(true), INT_VALUE(mode), OBJECT_VALUE(name))
            .l;
    return mirror ? class_of_mirror(mirror) : NULL;
}

/* The source launcher gets the file before the program's own arguments. */
static Object *make_arguments(Thread *thread, const Command *command)
{
    int32_t first = command->mode == LAUNCH_SOURCE, count = first + (int32_t)command->arguments.count;
    Object *array = array_new(thread, vm->known.string_array, count);
    ROOT(thread, array);
    for (int32_t i = 0; array && i < count; i++) {
        Object *text =
            string_from_platform(thread, i < first ? command->target : command->arguments.items[i - first]);
        if (!text)
            return NULL;
        array_store_ref(array, i, text);
    }
    return array;
}

static Method *find_method(Thread *thread, const Class *cls, const char *name, const char *descriptor)
{
    Method *method = class_find_method(cls, symbol_of(name), symbol_of(descriptor));
    if (!method)
        THROW(thread, NoSuchMethodError, "%s", name);
    return method;
}

static void call_main(Thread *thread, Class *cls, MainForm form, Object *arguments)
{
    ROOT(thread, arguments);
    Method *method =
        find_method(thread, cls, "main", form.takes_arguments ? "([Ljava/lang/String;)V" : "()V");
    if (!method || !class_initialize(thread, cls))
        return;
    if (form.is_static) {
        call_method(thread, method, &OBJECT_VALUE(arguments));
        return;
    }
    Method *constructor = find_method(thread, cls, "<init>", "()V");
    Object *instance = constructor ? instance_new(thread, cls) : NULL;
    ROOT(thread, instance);
    if (instance)
        call_method(thread, constructor, &OBJECT_VALUE(instance));
    if (!thread->exception)
        call_virtual(thread, method, (Value[]){OBJECT_VALUE(instance), OBJECT_VALUE(arguments)});
}

int program_run(Thread *thread, const Command *command)
{
    Class *cls = load_main_class(thread, command);
    if (!cls)
        return EXIT_FAILURE;
    Object *arguments = make_arguments(thread, command);
    if (arguments && command->request != REQUEST_DRY_RUN)
        call_main(thread, cls, jdk_main_form(), arguments);
    return thread->exception ? EXIT_FAILURE : EXIT_SUCCESS;
}
