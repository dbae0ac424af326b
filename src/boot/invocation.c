/* invocation.c: JNI's invocation API, by which a C program or the JDK's own launcher makes a VM. */
#include "steps.h"

#include "cjvm/natives.h"
#include "cjvm/thread/turns.h"

#include <dlfcn.h>

/* The JDK's launchers do not say where their JDK is, but their libjli.so is in its lib folder. */
static const char *home_of_launcher(Command *command)
{
    Dl_info library;
    void *function = dlsym(RTLD_DEFAULT, "JLI_Launch");
    const char *slash = function && dladdr(function, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (!slash)
        return NULL;
    return command_own(command,
                       checked_format("%.*s/..", (int)(slash - library.dli_fname), library.dli_fname));
}

static bool parse(Command *command, const JavaVMInitArgs *arguments)
{
    command->options.ignore_unrecognized = arguments->ignoreUnrecognized;
    if (!command_add_variable(command, "JAVA_TOOL_OPTIONS", getenv("JAVA_TOOL_OPTIONS")))
        return false;
    for (jint i = 0; i < arguments->nOptions; i++) {
        const JavaVMOption *option = &arguments->options[i];
        const char *text = command_own(command, checked_format("%s", option->optionString));
        if (strcmp(text, "exit") == 0)
            command->options.exit_hook = (void (*)(int))option->extraInfo;
        else if (strcmp(text, "vfprintf") != 0 && strcmp(text, "abort") != 0 &&
                 !command_add_option(command, text))
            return false;
    }
    return command_add_variable(command, "_JAVA_OPTIONS", getenv("_JAVA_OPTIONS")) && command_finish(command);
}

JNIEXPORT jint JNICALL JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args)
{
    const JavaVMInitArgs *arguments = args;
    if (arguments->version == JNI_VERSION_1_1 || !jni_version_is_known(arguments->version))
        return JNI_EVERSION;
    if (vm_was_attempted())
        return vm_is_running() ? JNI_EEXIST : JNI_ERR;

    Command command;
    command_init(&command);
    bool valid = parse(&command, arguments) && jdk_find(&command, home_of_launcher(&command));
    if (valid && command.options.explore)
        valid = command_fail(&command,
                             "Error: -Xexplore needs cjvm's own launcher. An embedded VM can have -Xseed.");
    command_report(&command);
    if (!valid) {
        command_free(&command);
        return JNI_ERR;
    }
    Thread *thread = vm_create(&command);
    if (!thread)
        return JNI_ERR;
    if (options.reduce_signals) /* There may never be a dispatcher of signals to say so. */
        services_note_lasting_run();
    if (options.seeded)
        schedule_begin(thread, NULL, NULL);
    *pvm = jni_java_vm();
    *penv = thread;
    thread_leave_vm(thread);
    return JNI_OK;
}

JNIEXPORT jint JNICALL JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    bool running = vm_is_running();
    if (running && capacity > 0)
        vms[0] = jni_java_vm();
    if (count)
        *count = running;
    return JNI_OK;
}

/* There are no defaults to fill in, so this only answers whether the version is supported. */
JNIEXPORT jint JNICALL JNI_GetDefaultJavaVMInitArgs(void *args)
{
    JavaVMInitArgs *arguments = args;
    if (arguments->version != JNI_VERSION_1_1)
        return jni_version_is_known(arguments->version) ? JNI_OK : JNI_ERR;
    arguments->version = JNI_VERSION_1_2;
    return JNI_ERR;
}
