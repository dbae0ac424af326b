/* loaders.h: what the files on loaders, constraints and modules share. */
#ifndef CJVM_LOADERS_LOADERS_H
#define CJVM_LOADERS_LOADERS_H

#include "../metaspace/messages.h"
#include "cache/cache.h"
#include "cjvm/loaders.h"

/* ---- metaspace/symbols.c ---- */

/* Later symbols go into a small table of their own. In the large one each would dirty a page. */
void symbols_freeze(void);
/* At a safepoint: frees the symbols that no other Loader holds. */
void symbols_release(Loader *dying);

/* ---- loader.c ---- */

/* Makes vm->boot_loader. */
void loaders_begin(void);
/* A Loader that keeps one weak hidden class of `loader`, or one version of a class of it. */
Loader *loader_new_keeper(Loader *loader);
bool loader_is_platform(const Loader *loader);

static inline bool loader_is_the_jdks(const Loader *loader)
{
    return loader == vm->boot_loader || loader_is_platform(loader);
}

/* Only within loaders_unload. */
static inline bool loader_is_dying(const Loader *loader)
{
    return !loader->permanent && !loader->marked;
}

/* ---- dictionary.c ---- */

/* Held to change any loader's dictionary or constraints. */
extern INTERNAL pthread_mutex_t dictionary_lock;

/* Checks for duplicates and loader constraints, and enters a class that is not hidden into its loader's
 * dictionary. Returns the class now known by that name. */
Class *loader_record_definition(Thread *thread, Class *cls);
/* The same checks beforehand, so that a refused class costs no metaspace. */
bool loader_may_define(Thread *thread, Loader *loader, const Symbol *name);
/* Checks and enters a class that the loader has been asked for, whoever defined it. */
Class *loader_record_initiation(Thread *thread, Loader *loader, Class *cls);

/* ---- loading.c ---- */

/* class_load for a supertype of a class that is being defined. Detects circularity. */
Class *class_load_super(Thread *thread, Loader *loader, const Symbol *class_name, const Symbol *super_name);

/* ---- boot_path.c ---- */

/* Finds and defines a bootstrap class. NULL, and no exception, if there is none. The name may be loose. */
Class *boot_path_load(Thread *thread, const Symbol *name);

/* ---- constraints.c ---- */

/* Requires that both loaders see the same class for each type in a descriptor (JVMS 5.3.4).
 * Returns the name of a class on which they differ, or NULL. */
const Symbol *loaders_constrain(Loader *first, Loader *second, const Symbol *descriptor);

/* The only class that the loader may load by that name, or NULL if any will do. This and the
 * next need dictionary_lock. */
Class *constraint_required_class(const Loader *loader, const Symbol *name);
/* The loader has loaded `cls`, which now binds the loaders that must agree with it. */
void constraint_bind(const Loader *loader, Class *cls);
void constraints_purge(Loader *loader);

/* ---- modules.c ---- */

void modules_begin(void);
Module *module_new_unnamed(Loader *loader);
/* The module in which the bootstrap loader would put a class of that name. */
Module *boot_module_of(const Symbol *class_name);
/* The run-time package of a class of that name in that loader, made if need be. */
Package *package_of(Loader *loader, const Symbol *class_name);
/* Why `from` may not use the public class `cls`, as a malloc'd message; NULL if it may. */
char *module_access_refusal(const Class *from, const Class *cls);
void modules_purge(Loader *loader);

/* ---- parsing.c ---- */

typedef struct ParsedClass {
    ClassFile file;
    CacheNote note;
} ParsedClass;

/* Whatever the outcome, parsed->file is to be freed. */
bool class_parse(Thread *thread, ClassDefinition *definition, ParsedClass *parsed);
/* Fills in found->parsed, without a Thread. False if the class is damaged. */
bool class_parse_ahead(Loader *loader, const Symbol *name, FoundClass *found);

#endif
