/* builtin.h: native methods that the VM itself provides.
 *
 * A built-in runs in the VM, under a frame of its own, with no JNI transition. It takes precedence
 * over a library's function for the same method, and over RegisterNatives. */
#ifndef CJVM_BUILTIN_H
#define CJVM_BUILTIN_H

#include "cjvm/metaspace.h"

/* `args` are the frame's slots, the receiver first; a long or a double takes two. The collector
 * updates them, so reading an argument again is as good as rooting it. */
typedef Value BuiltinFunction(Thread *thread, Slot *args);

typedef struct Builtin {
    const char *name;
    const char *descriptor;    /* NULL matches any. */
    BuiltinFunction *function; /* NULL does nothing, and returns zero or null. */
} Builtin;

/* The built-ins of one bootstrap class. Both kinds of array end with {0}. */
typedef struct BuiltinClass {
    const char *class_name;
    const Builtin *methods;
} BuiltinClass;

/* Each file defines `const BuiltinClass NAME_builtins[]`, and has a line in builtin_files.h. */

/* A short array of built-ins, written in place. */
#define METHODS(...) ((const Builtin[]){__VA_ARGS__, {0}})

static inline Value builtin_yes(Thread *thread, Slot *args)
{
    return INT_VALUE(true);
}

static inline Object *arg_object(const Slot *args, int slot)
{
    return ref_decode(args[slot]);
}

static inline int32_t arg_int(const Slot *args, int slot)
{
    return (int32_t)args[slot];
}

static inline int64_t arg_long(const Slot *args, int slot)
{
    int64_t value;
    memcpy(&value, &args[slot], sizeof value);
    return value;
}

/* The class whose mirror is in that slot, which is not null. */
static inline Class *arg_class(const Slot *args, int slot)
{
    return class_of_mirror(arg_object(args, slot));
}

/* A binary name as the class file has it, with slashes for dots. In malloc memory. */
static inline char *string_to_internal_name(const Object *string)
{
    return text_replace(string_to_utf8(string), '.', '/');
}

/* Held by the loader. NULL gives NULL. */
static inline const Symbol *symbol_of_string(Loader *loader, const Object *string)
{
    AUTO_FREE char *text = string ? string_to_utf8(string) : NULL;
    return text ? symbol_held_by(loader, text, strlen(text)) : NULL;
}

/* The method that is running: for a function that serves several descriptors. */
static inline Method *builtin_method(const Thread *thread)
{
    return thread->frames.top->code->method;
}

/* For a built-in that takes the place of a method with code (see metaspace/injection.c):
 * runs that code after all. Does nothing if an exception is pending. */
Value call_replaced_method(Thread *thread, const Slot *args);

#endif
