/* shelves.h: classes that a snapshot has ready, but that do not count as loaded yet.
 *
 * Each module of the JDK's but java.base keeps its classes on a shelf, where no dictionary or list shows
 * them. The first request for a class of the module opens the shelf, and all of them are loaded at a stroke:
 * their code is linked to each other's, so none can come alone. For the same reason the shelves of the
 * modules that it reads open first. */
#ifndef CJVM_METASPACE_SHELVES_H
#define CJVM_METASPACE_SHELVES_H

#include "cjvm/metaspace/modules.h"

/* ---- Making a snapshot ---- */

/* While this is set, the platform and application loaders do not run for the classes of the JDK's modules.
 * They would work out what depends on the run. */
extern INTERNAL bool shelves_are_being_stocked;

/* The named module of one of the JDK's loaders that has the package of that class, or NULL. */
Module *built_in_module_of(const Symbol *class_name);
/* Loads a class of such a module, with no ProtectionDomain. NULL, and no exception, if there is none. */
Class *shelf_stock(Thread *thread, Module *module, const Symbol *name);
/* Moves every class outside java.base to its module's shelf. */
void shelves_put_away(void);

/* ---- In a run ---- */

/* To be called before a class of that name is looked for on behalf of one of the JDK's loaders. Opens any
 * shelf of its module. It may throw, unless the loader is the bootstrap loader. */
bool shelf_open_for(Thread *thread, const Loader *loader, const Symbol *class_name);
/* The shelves that are not open yet stay shut, and their modules' classes are loaded in the usual way. */
void shelves_lock(void);

#endif
