/* builtin.c: the registry of built-ins.
 *
 * A built-in's number is its place in the tables, so a Method can remember it across a snapshot:
 *
 *     | 1 + file | 8 bits: class | 10 bits: method |
 */
#include "cjvm/natives/native_code.h"

#define BUILTINS(name) extern const BuiltinClass name##_builtins[];
#include "builtin_files.h"
#undef BUILTINS

enum { METHOD_BITS = 10, CLASS_BITS = 8, FILE_SHIFT = METHOD_BITS + CLASS_BITS };

/* A class with built-ins has nothing to register: this stands for its registerNatives. */
static const BuiltinClass no_registration[] = {{"", METHODS({"registerNatives", NULL, NULL})}, {0}};
enum { NO_REGISTRATION = 1 << FILE_SHIFT };

static const BuiltinClass *const files[] = {
    no_registration,
#define BUILTINS(name) name##_builtins,
#include "builtin_files.h"
#undef BUILTINS
};

/* The method's place in a list, or -1. */
static int find_in(const Builtin *list, const Method *method)
{
    for (const Builtin *entry = list; entry->name; entry++)
        if (strcmp(entry->name, method->name->text) == 0 &&
            (!entry->descriptor || strcmp(entry->descriptor, method->descriptor->text) == 0))
            return (int)(entry - list);
    return -1;
}

uint32_t builtin_find(const Method *method)
{
    if (method->owner->loader != vm->boot_loader)
        return 0;
    const Method *wrapper = agents_wrapper_of(method);
    if (wrapper)
        method = wrapper;
    bool class_has_builtins = false;
    for (uint32_t file = 0; file < COUNT_OF(files); file++) {
        for (uint32_t cls = 0; files[file][cls].class_name; cls++) {
            if (strcmp(files[file][cls].class_name, method->owner->name->text) != 0)
                continue;
            class_has_builtins = true;
            int place = find_in(files[file][cls].methods, method);
            if (place >= 0)
                return (file + 1) << FILE_SHIFT | cls << METHOD_BITS | (uint32_t)place;
        }
    }
    return class_has_builtins && find_in(no_registration->methods, method) == 0 ? NO_REGISTRATION : 0;
}

BuiltinFunction *builtin_function(uint32_t number)
{
    const BuiltinClass *file = files[(number >> FILE_SHIFT) - 1];
    const Builtin *methods = file[(number >> METHOD_BITS) & ((1 << CLASS_BITS) - 1)].methods;
    return methods[number & ((1 << METHOD_BITS) - 1)].function;
}
