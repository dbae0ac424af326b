/* short_cut.h: between short_cut.c, which defines classes for the JDK's loaders, and class_path.c. */
#ifndef CJVM_METASPACE_SHORT_CUT_H
#define CJVM_METASPACE_SHORT_CUT_H

#include "cjvm/loaders.h"

#define BUILT_IN_LOADER "jdk/internal/loader/BuiltinClassLoader"

/* Reads a class from the first place on the application loader's class path that has it, and returns that
 * place, with its manifest if the class is in a package. NULL leaves the search to the loader. */
Source *class_path_read(Thread *thread, Loader *loader, const Symbol *name, Resource *resource);

#endif
