/* class_cache.h: classes that an earlier run has inflated, parsed, verified and translated.
 *
 * The cache never says which class to load. A loader finds its class file as ever, and the cache is asked for
 * what was made of those very bytes. Whatever depends on other classes is checked or linked again. */
#ifndef CJVM_LOADERS_CLASS_CACHE_H
#define CJVM_LOADERS_CLASS_CACHE_H

#include "cjvm/runtime.h"

/* Until this is called, nothing is looked up or noted. */
void class_cache_open(void);
/* The line of -XX:+PrintClassCache. */
void class_cache_print(void);

/* What a CodeWriter once gave for this method, which has bytecode; or nothing. */
Bytes class_cache_code(const Method *method);

/* Appends a translation of the method that holds no address, and says whether there is one. `earlier` is what
 * the cache has now. */
typedef bool CodeWriter(Method *method, Bytes earlier, Buffer *out);

/* Has a chore add what this run has prepared, if that is worth a process. All threads must have stopped for
 * good. `at_exit` is as in a Chore. */
void class_cache_save(CodeWriter *write_code, bool at_exit);

#endif
