/* program.c: finds the main method and calls it (JVMS 5.2). */
#include "steps.h"

#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/thread.h"

#include <stdio.h>

/* On java the command of a source file starts with the class that compiles it, which only the VM can name. */
static void name_source_launcher(Thread *thread, const char *launcher)
{
    AUTO_FREE char *line = checked_format("%s %s", launcher, options_property(&options, "sun.java.command"));
    system_set_property(thread, "sun.java.command", line);
    thread->exception = NULL; /* A security manager may forbid it. */
}

/* The JDK's LauncherHelper loads and checks the class. For the usual faults it prints why, and exits. */
static Class *load_main_class(Thread *thread, const Command *command)
{
    const char *target = command->target;
    LaunchMode mode = command->mode;
    if (mode == LAUNCH_JAR && !main_jar_check(target))
        return NULL;
    if (mode == LAUNCH_SOURCE && !(target = jdk_source_launcher(thread))) {
        fprintf(stderr, "Error: running a source file needs the module jdk.compiler, which %s lacks\n",
                options.java_home);
        return NULL;
    }
    if (mode == LAUNCH_SOURCE)
        name_source_launcher(thread, target);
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
    ROOT(thread, arguments);
    if (arguments && command->request != REQUEST_DRY_RUN) {
        if (options.seeded)
            seeded_run_begin(thread, command);
        call_main(thread, cls, jdk_main_form(), arguments);
    }
    return thread->exception ? EXIT_FAILURE : EXIT_SUCCESS;
}
