/* loaders.h: what the files on loaders, constraints and modules share. */
#ifndef CJVM_METASPACE_LOADERS_H
#define CJVM_METASPACE_LOADERS_H

#include "cjvm/metaspace/modules.h"

/* Held to change any loader's dictionary or constraints. */
extern INTERNAL pthread_mutex_t dictionary_lock;

/* ---- Tables whose entries are their own keys ---- */

static inline uint32_t pointer_hash(const void *metadata)
{
    return (uint32_t)((uint32_t)meta_encode(metadata) * 0x9e3779b97f4a7c15u >> 32);
}

static inline bool pointer_matches(const void *entry, const void *key)
{
    return entry == key;
}

static inline bool set_contains(const Table *set, const void *metadata)
{
    return table_find(set, pointer_hash(metadata), pointer_matches, metadata);
}

/* ---- symbols.c ---- */

/* At a safepoint: frees the symbols that no other Loader holds. */
void symbols_release(Loader *dying);

/* ---- loader.c ---- */

static inline Object *loader_object(const Loader *loader)
{
    return ref_decode(*loader->object);
}

bool loader_is_application(const Loader *loader);

/* Only within loaders_unload. */
static inline bool loader_is_dying(const Loader *loader)
{
    return !loader->permanent && !loader->marked;
}

/* ---- loading.c ---- */

Class *dictionary_find(const Loader *loader, const Symbol *name);
bool security_manager_is_set(void);

/* ---- boot_path.c ---- */

/* Reads a class from lib/modules alone. */
ReadResult image_read_class(const Module *module, const Symbol *name, Resource *resource);
bool module_is_patched(const Module *module);
/* Finds and defines a bootstrap class. NULL, and no exception, if there is none. */
Class *boot_path_load(Thread *thread, const Symbol *name);

/* ---- constraints.c. The first two need dictionary_lock. ---- */

/* The only class that the loader may load by that name, or NULL if any will do. */
Class *constraint_required_class(const Loader *loader, const Symbol *name);
/* The loader has loaded `cls`, which now binds the loaders that must agree with it. */
void constraint_settle(const Loader *loader, Class *cls);
void constraints_purge(Loader *loader);

/* ---- modules.c ---- */

void modules_begin(void);
Module *module_new_unnamed(Loader *loader);
/* The module in which the bootstrap loader would put a class of that name. */
Module *boot_module_of(const Symbol *class_name);
void modules_purge(Loader *loader);

/* ---- origin.c ---- */

/* classes_describe_origin for one class, with its loader's parent. */
char *class_describe_origin_and_parent(const Class *cls);

#endif
