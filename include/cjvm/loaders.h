/* loaders.h: what the guard and the stand-ins need of the loaders. Loading itself is in metaspace.h. */
#ifndef CJVM_LOADERS_H
#define CJVM_LOADERS_H

#include "cjvm/metaspace/modules.h"

/* Reads the class file that the bootstrap loader would define by that name. */
ReadResult boot_path_read(const Symbol *name, Resource *resource, const char **source);

void symbols_intern(Loader *loader, const PoolText *texts, size_t count); /* For ParseOptions. */

static inline bool symbol_is_permanent(const Symbol *symbol)
{
    return !atomic_load_explicit(&symbol->holders, memory_order_relaxed);
}

/* Reads a class from lib/modules alone. */
ReadResult image_read_class(const Module *module, const Symbol *name, Resource *resource);
bool module_is_patched(const Module *module);
/* The error for READ_TOO_LARGE. */
void throw_class_too_large(Thread *thread, const Symbol *name, const char *source);
Class *dictionary_find(const Loader *loader, const Symbol *name);
bool security_manager_is_set(void);
char *binary_name_of(const Symbol *internal_name); /* With dots for slashes. */

/* ---- Reading ahead on the application's class path ---- */

/* A class file that the VM has found for a loader. Start one as {0}. */
typedef struct FoundClass {
    Resource resource;          /* It may be packed. */
    struct ParsedClass *parsed; /* What has been made of it in advance, or NULL. */
} FoundClass;

void found_class_free(FoundClass *found);

#define AUTO_FOUND __attribute__((cleanup(found_class_free))) FoundClass

/* Says that a jar comes next on the class path, and is never closed. */
void read_ahead_add_jar(const Jar *jar);
/* Says that the application loader has defined a class, and so may soon want those that it names. */
void read_ahead_of(const Class *cls);
/* Hands over that class of that jar, if it is ready. The name may be loose. */
bool read_ahead_take(const Jar *jar, const Symbol *name, FoundClass *found);
/* Between these two, nothing reads a jar or interns a symbol in the background. */
void read_ahead_pause(void);
void read_ahead_resume(void);

#endif
