/* loaders.h: what the guard and the stand-ins need of the loaders. Loading itself is in metaspace.h. */
#ifndef CJVM_LOADERS_H
#define CJVM_LOADERS_H

#include "cjvm/metaspace/modules.h"

/* Reads the class file that the bootstrap loader would define by that name. */
ReadResult boot_path_read(const Symbol *name, Resource *resource, const char **source);

void symbols_intern(Loader *loader, const PoolText *texts, size_t count); /* For ParseOptions. */
/* symbol_held_by, for a caller that has the text's hash_bytes. */
const Symbol *symbol_with_hash(Loader *loader, uint32_t hash, const char *text, size_t length);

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

#endif
