/* builtin.h: native methods that the VM itself provides.
 *
 * A built-in runs in the VM, under a frame of its own, with no JNI transition. It takes precedence
 * over a library's function for the same method, and over RegisterNatives. */
#ifndef CJVM_NATIVES_BUILTIN_H
#define CJVM_NATIVES_BUILTIN_H

#include "cjvm/heap.h"
#include "cjvm/jdk.h"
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

/* ---- Arguments and results ---- */

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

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

/* A C pointer that Java keeps in a long. */
static inline void *arg_address(const Slot *args, int slot)
{
    return (void *)arg_long(args, slot);
}

/* The class whose mirror is in that slot, which is not null. */
static inline Class *arg_class(const Slot *args, int slot)
{
    return class_of_mirror(arg_object(args, slot));
}

/* Modified UTF-8, in malloc memory. Null gives NULL. */
static inline char *arg_text(const Slot *args, int slot)
{
    return args[slot] ? string_to_utf8(arg_object(args, slot)) : NULL;
}

/* False, with a NullPointerException, if that slot holds null. */
static inline bool arg_check_not_null(Thread *thread, const Slot *args, int slot)
{
    return args[slot] || THROW(thread, NullPointerException, NULL);
}

/* NULL gives null. */
static inline Value mirror_value(const Class *cls)
{
    return OBJECT_VALUE(cls ? class_mirror(cls) : NULL);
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

/* ---- builtin_support.c ---- */

/* An array of a bootstrap array class, named as in "[Ljava/lang/Thread;". */
Object *boot_array_new(Thread *thread, const char *array_name, int32_t length);
/* A String[] of texts outside the heap, each made by string_from_utf8 or string_from_platform. */
Object *string_array_new(Thread *thread, const char *const *texts, size_t count,
                         Object *(*decode)(Thread *thread, const char *text));
/* An instance on which no constructor has run, with the checks of AllocObject and allocateInstance. */
Object *instance_allocate(Thread *thread, Class *cls);
/* Throws unless the region lies within the array. */
bool array_check_region(Thread *thread, const Object *array, int32_t start, int32_t count);
Object *system_class_loader(Thread *thread);
void yield_processor(Thread *thread);
int available_processor_count(void); /* As Runtime.availableProcessors has it. */

/* For a built-in that takes the place of a method with code (see jdk/injection.c):
 * runs that code after all. Does nothing if an exception is pending. */
Value call_replaced_method(Thread *thread, const Slot *args);

#endif
