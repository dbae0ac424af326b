/* short_cut.h: what the files that define classes for the JDK's loaders share. */
#ifndef CJVM_JDK_SHORT_CUT_H
#define CJVM_JDK_SHORT_CUT_H

#include "cjvm/loaders.h"

#define BUILT_IN_LOADER "jdk/internal/loader/BuiltinClassLoader"
#define URL_CLASS_PATH "jdk/internal/loader/URLClassPath"

/* ---- short_cut.c ---- */

/* Whether every kind of place finds a class by this internal name in the same way. */
bool is_plain_name(const char *name);
/* Notes that the loader itself has defined a class from that source, and has found nothing wrong with it. */
void remember_definition(Source *source, const Class *cls);
/* Defines a class if the last one of its package was remembered for the same source. NULL with no exception
 * leaves it to the loader. */
Class *define_like_the_last(Thread *thread, Loader *loader, const Source *source, const Symbol *name,
                            FoundClass *found);

/* ---- class_path.c ---- */

/* Reads a class from the first place on the application loader's class path that has it, and returns that
 * place, with its manifest if the class is in a package. NULL leaves the search to the loader. */
Source *class_path_read(Thread *thread, Loader *loader, const Symbol *name, FoundClass *found);
char *url_name(const Object *url); /* "protocol:file", in malloc memory. */
/* The descriptor of a JarFile, or -1 if it is NULL or closed. */
int jar_file_descriptor(const Object *object);

#endif
