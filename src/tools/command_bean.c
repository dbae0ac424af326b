/* command_bean.c: the diagnostic commands, as the operations of the DiagnosticCommand bean. */
#include "cjvm/natives/builtin.h"
#include "commands.h"

#include "cjvm/heap.h"

#define STRING "Ljava/lang/String;"
#define COMMAND_INFO "com/sun/management/internal/DiagnosticCommandInfo"
#define ARGUMENT_INFO "com/sun/management/internal/DiagnosticCommandArgumentInfo"

#define STRINGS(thread, ...) \
    string_array_new(thread, (const char *const[]){__VA_ARGS__}, \
                     COUNT_OF(((const char *const[]){__VA_ARGS__})), string_from_utf8)
#define AT(array, index) OBJECT_VALUE(array_load_ref(array, index))

static Value get_commands(Thread *thread, Slot *args)
{
    AUTO_BUFFER names = {0};
    for (const Diagnostic *command = diagnostics; command->name; command++)
        buffer_append(&names, &command->name, sizeof command->name);
    return OBJECT_VALUE(string_array_new(thread, ITEMS(const char *, names), ITEM_COUNT(const char *, names),
                                         string_from_utf8));
}

static Object *argument_info_new(Thread *thread, const Parameter *parameter, int position)
{
    Object *texts = STRINGS(thread, parameter->name, parameter->help, parameter_type_name(parameter));
    if (!texts)
        return NULL;
    return CALL(thread, ARGUMENT_INFO, "<init>", "(" STRING STRING STRING STRING "ZZZI)V", AT(texts, 0),
                AT(texts, 1), AT(texts, 2), OBJECT_VALUE(NULL), INT_VALUE(parameter->required),
                INT_VALUE(parameter_is_option(parameter)), INT_VALUE(parameter->type == '['),
                INT_VALUE(position))
        .l;
}

static Object *argument_list_new(Thread *thread, const Diagnostic *command)
{
    Object *list = CALL(thread, "java/util/ArrayList", "<init>", "()V").l;
    ROOT(thread, list);
    int position = 0;
    for (const Parameter *each = command->parameters; each->name && !thread->exception; each++) {
        Object *info = argument_info_new(thread, each, parameter_is_option(each) ? -1 : position++);
        if (info)
            CALL(thread, "java/util/ArrayList", "add", "(Ljava/lang/Object;)Z", OBJECT_VALUE(list),
                 OBJECT_VALUE(info));
    }
    return thread->exception ? NULL : list;
}

#define WITH_PERMISSION "(" STRING STRING STRING STRING STRING STRING "ZLjava/util/List;)V"

/* A JDK that has a security manager is also told what permission the command needs. */
static Object *command_info_new(Thread *thread, const Diagnostic *command)
{
    const Class *cls = class_load_boot(thread, COMMAND_INFO);
    Object *arguments = cls ? argument_list_new(thread, command) : NULL;
    if (!arguments)
        return NULL;
    ROOT(thread, arguments);
    Object *texts =
        STRINGS(thread, command->name, command->help, command->impact,
                "java.lang.management.ManagementPermission", command->only_looks ? "monitor" : "control");
    if (!texts)
        return NULL;
    if (class_declared_method(cls, vm->init_name, SYMBOL(WITH_PERMISSION)))
        return CALL(thread, COMMAND_INFO, "<init>", WITH_PERMISSION, AT(texts, 0), AT(texts, 1), AT(texts, 2),
                    AT(texts, 3), AT(texts, 4), OBJECT_VALUE(NULL), INT_VALUE(true), OBJECT_VALUE(arguments))
            .l;
    return CALL(thread, COMMAND_INFO, "<init>", "(" STRING STRING STRING "ZLjava/util/List;)V", AT(texts, 0),
                AT(texts, 1), AT(texts, 2), INT_VALUE(true), OBJECT_VALUE(arguments))
        .l;
}

/* The library passes the names that get_commands gave it. */
static Value get_command_infos(Thread *thread, Slot *args)
{
    Object *infos = boot_array_new(thread, "[L" COMMAND_INFO ";", array_length(arg_object(args, 1)));
    ROOT(thread, infos);
    for (int32_t i = 0; !thread->exception && i < array_length(infos); i++) {
        AUTO_FREE char *name = string_to_utf8(array_load_ref(arg_object(args, 1), i));
        Object *info = command_info_new(thread, diagnostic_find(name));
        array_store_ref(infos, i, info);
    }
    return OBJECT_VALUE(infos);
}

/* The library has checked the permission of the first command only, so there may be no other. */
static Value execute(Thread *thread, Slot *args)
{
    AUTO_FREE char *line = arg_text(args, 1);
    AUTO_BUFFER out = {0};
    if (strchr(line, '\n') ? fail_with(&out, "Invalid syntax") : diagnostics_run(thread, line, &out))
        return OBJECT_VALUE(string_from_utf8(thread, out.size ? out.data : ""));
    if (!thread->exception)
        THROW(thread, IllegalArgumentException, "%.*s", (int)out.size - 1, out.data);
    return VOID_VALUE;
}

/* The set of commands never changes, so there is nothing to notify a listener of. */
const BuiltinClass command_bean_builtins[] = {
    {"com/sun/management/internal/DiagnosticCommandImpl",
     METHODS({"getDiagnosticCommands", NULL, get_commands},
             {"getDiagnosticCommandInfo", NULL, get_command_infos},
             {"executeDiagnosticCommand", NULL, execute}, {"setNotificationEnabled", NULL, NULL})},
    {0},
};
