/* assertions.c: the natives through which Class and ClassLoader learn of -ea, -da and -esa. */
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/options.h"

#define DIRECTIVES "java/lang/AssertionStatusDirectives"

static bool names_package(const AssertionOption *option)
{
    return text_ends_with(option->name, "...");
}

/* ---- Class: the answer for one class ---- */

/* How closely an option names a class: by the length of the package, or SIZE_MAX for the class itself.
 * 0 if it does not apply. */
static size_t closeness(const AssertionOption *option, const char *class_name)
{
    size_t length = strlen(option->name);
    if (!names_package(option))
        return strcmp(option->name, class_name) == 0 ? SIZE_MAX : 0;
    if (length == 3)
        return strchr(class_name, '.') ? 0 : length;
    return strncmp(option->name, class_name, length - 2) == 0 ? length : 0;
}

/* The closest option decides, and among equals the last. */
static Value desired_assertion_status(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, 0);
    bool is_system = cls->loader == vm->boot_loader;
    bool enabled = is_system && options.system_assertions;
    if (cls->type != 'L' || options.assertion_count == 0)
        return INT_VALUE(cls->type == 'L' && enabled);
    AUTO_FREE char *name = class_binary_name(cls);
    size_t best = 1;
    for (size_t i = 0; i < options.assertion_count; i++) {
        const AssertionOption *option = &options.assertions[i];
        size_t match = option->name ? closeness(option, name) : !is_system;
        if (match >= best) {
            best = match;
            enabled = option->enabled;
        }
    }
    return INT_VALUE(enabled);
}

/* ---- ClassLoader: all the options, for a loader whose program adds rules of its own ---- */

/* Fills in two fields of *directives with the options for packages, or those for classes. */
static bool list_assertions(Thread *thread, Object **directives, bool packages, uint32_t names_field,
                            uint32_t enabled_field)
{
    int32_t count = 0;
    for (size_t i = 0; i < options.assertion_count; i++)
        count += options.assertions[i].name && names_package(&options.assertions[i]) == packages;
    Object *names = array_new(thread, vm->known.string_array, count);
    ROOT(thread, names);
    Object *enabled = names ? array_new(thread, vm->known.boolean_array, count) : NULL;
    ROOT(thread, enabled);
    if (!enabled)
        return false;

    const AssertionOption *option = options.assertions;
    for (int32_t filled = 0; filled < count; option++) {
        if (!option->name || names_package(option) != packages)
            continue;
        AUTO_FREE char *text =
            checked_format("%.*s", (int)strlen(option->name) - (packages ? 3 : 0), option->name);
        Object *name = string_from_utf8(thread, text);
        if (!name)
            return false;
        array_store_ref(names, filled, name);
        ELEMENTS(bool, enabled)[filled++] = option->enabled;
    }
    field_store_ref(*directives, names_field, names);
    field_store_ref(*directives, enabled_field, enabled);
    return true;
}

static Value retrieve_directives(Thread *thread, Slot *args)
{
    Object *directives = CALL(thread, DIRECTIVES, "<init>", "()V").l;
    ROOT(thread, directives);
    if (!directives ||
        !list_assertions(thread, &directives, false, FIELD(DIRECTIVES, "classes"),
                         FIELD(DIRECTIVES, "classEnabled")) ||
        !list_assertions(thread, &directives, true, FIELD(DIRECTIVES, "packages"),
                         FIELD(DIRECTIVES, "packageEnabled")))
        return VOID_VALUE;
    for (size_t i = 0; i < options.assertion_count; i++)
        if (!options.assertions[i].name)
            FIELD_AT(bool, directives, FIELD(DIRECTIVES, "deflt")) = options.assertions[i].enabled;
    return OBJECT_VALUE(directives);
}

const BuiltinClass assertions_builtins[] = {
    {"java/lang/Class", METHODS({"desiredAssertionStatus0", NULL, desired_assertion_status})},
    {"java/lang/ClassLoader", METHODS({"retrieveDirectives", NULL, retrieve_directives})},
    {0},
};
