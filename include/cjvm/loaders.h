/* loaders.h: what the guard and the stand-ins need of the loaders. Loading itself is in metaspace.h. */
#ifndef CJVM_LOADERS_H
#define CJVM_LOADERS_H

#include "cjvm/metaspace/modules.h"

/* Reads the class file that the bootstrap loader would define by that name. */
ReadResult boot_path_read(const Symbol *name, Resource *resource, const char **source);

void symbols_intern(Loader *loader, const PoolText *texts, size_t count); /* For ParseOptions. */

#endif
